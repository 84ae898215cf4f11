//! The character that a body is cooked for.

use std::sync::Arc;

use glam::{DAffine3, DVec3};

use crate::cook::assets::Assets;
use crate::cook::character::CookedCharacter;
use crate::cook::collider::CookedCollider;
use crate::def::{BodyDef, Checked, Placement, Up};

#[derive(Clone)]
pub struct Wearer {
    pub character: Arc<CookedCharacter>,
    /// Where its description puts it.
    pub placement: Placement,
}

impl Wearer {
    /// `None` if it is no character.
    pub fn of(collider: &CookedCollider) -> Option<Self> {
        Some(Self { character: collider.character.clone()?, placement: collider.def.placement.clone() })
    }

    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.character, &other.character) && self.placement == other.placement
    }

    /// The description with what follows from being worn. A part of the character's own file that has no place or
    /// size of its own takes the character's.
    pub fn fit(&self, def: &BodyDef) -> BodyDef {
        let (mut def, own) = (def.clone(), &self.placement);
        if def.placement.is_unplaced_part_of(own) {
            // `size` would go by the part's own box.
            let sizing = self.character.sizing;
            let upright = if own.up == Up::Y { sizing.matrix3.y_axis.y } else { sizing.matrix3.z_axis.y };
            let scale = own.size.map_or(own.scale, |_| DVec3::splat(upright));
            let position = own.pose().transform_point3(sizing.translation);
            def.placement = Placement { scale, up: own.up, position, rotation: own.rotation, ..def.placement };
        }
        if def.wear.jiggle {
            def.look.visible = false;
            def.contact.touches = Some(Vec::new());
            def.self_contact = false;
        }
        def
    }

    /// From the world in which it stands in its default pose to its own frame.
    pub fn back(&self) -> DAffine3 {
        self.placement.pose().inverse()
    }

    /// If a body is made of the character's own file, the triangles that it has from there.
    pub(super) fn own_triangles(&self, def: &BodyDef, assets: &Assets) -> Checked<Option<Vec<[u32; 3]>>> {
        let Some(parts) = def.placement.parts.as_ref().filter(|_| def.placement.shape == self.placement.shape) else {
            return Ok(None);
        };
        let path = &self.character.def.mesh;
        let all = assets.mesh(path, &self.placement).triangles.iter().zip(assets.triangles_in(path, parts, "parts")?);
        Ok(Some(all.filter(|(_, is_own)| *is_own).map(|(triangle, _)| *triangle).collect()))
    }
}
