//! Tearing and cutting. The GPU says where a body is strained too far. This finds the crack, and cooks the body again
//! with new particles along it. Each new one is a copy of an old one, and takes a share of its mass, so neither mass
//! nor momentum changes.
//!
//! | File | Job |
//! |---|---|
//! | `cloth_cracks`, `solid_cracks` | Where a crack runs, or a blade goes |
//! | `cloth`, `solid`, `rope` | Parts the elements there |
//! | `cloth_surface`, `solid_surface` | Parts the meshes that ride on them |
//! | `slicer`, `solid_faces` | For that: embeds a point on its side of a solid, and closes the two sides |

mod cloth;
mod cloth_cracks;
mod cloth_surface;
mod knife;
mod parted;
mod rope;
mod slicer;
mod solid;
mod solid_cracks;
mod solid_faces;
mod solid_surface;

use std::sync::Arc;

use glam::Vec3;

use super::binding::Binding;
use super::body::CookedBody;
use super::skin::CookedSkin;
use super::structures::Structure;
use super::surface::Surface;
pub use knife::Knife;
pub use parted::Parted;

/// A body that has come apart, with all it takes to part what rides on it.
pub struct Parting {
    pub parted: Parted,
    wound: Wound,
}

enum Wound {
    Cloth(cloth::Rip),
    Solid(solid::Slice),
    Rope,
}

/// Opens a crack from the worst place of each piece of a body of finite elements, unless that would only chip it.
///
/// Its particles are at `x`. Each element has a zero `overstrain`, or else as `report` in
/// `shaders/common/elements.wesl` has it.
pub fn tear(body: &CookedBody, x: &[Vec3], overstrain: &[Vec3]) -> Option<Parting> {
    let mut seeds: Vec<usize> = (0..overstrain.len()).filter(|&i| overstrain[i] != Vec3::ZERO).collect();
    seeds.sort_by(|&a, &b| overstrain[b].length().total_cmp(&overstrain[a].length()));
    match &body.shape.structure {
        Structure::Shell(shell) => rip(body, cloth_cracks::run(body, shell, x, overstrain, &seeds)),
        Structure::Lattice(lattice) => slice(body, solid_cracks::run(body, lattice, overstrain, &seeds)),
        Structure::Rod(rod) => snap(body, rope::snap(body, rod, &seeds, true)),
        _ => None,
    }
}

/// Cuts a body of finite elements, whose particles are at `x`, if the knife goes through it.
pub fn cut(body: &CookedBody, x: &[Vec3], knife: &Knife) -> Option<Parting> {
    match &body.shape.structure {
        Structure::Shell(shell) => rip(body, cloth_cracks::along(shell, x, knife)),
        Structure::Lattice(lattice) => slice(body, solid_cracks::along(lattice, x, knife)),
        Structure::Rod(rod) => snap(body, rope::snap(body, rod, &rope::crossed(rod, x, knife), false)),
        _ => None,
    }
}

fn rip(body: &CookedBody, crack: cloth::Crack) -> Option<Parting> {
    let (parted, rip) = cloth::part(body, crack)?;
    Some(Parting { parted, wound: Wound::Cloth(rip) }.dressed(body))
}

fn slice(body: &CookedBody, crack: solid::Crack) -> Option<Parting> {
    let (mut parted, mut slice) = solid::part(body, crack)?;
    let mut collision = solid_surface::collision(body, &parted.body, &slice, &body.surface.collision, true);
    // The corner of a cell may lie beyond the cut where the body has nothing.
    if let Some(crack) = slice.without_ghosts(&parted.body, &collision) {
        (parted, slice) = solid::part(body, crack)?;
        collision = solid_surface::collision(body, &parted.body, &slice, &body.surface.collision, true);
    }
    solid::expose_shavings(&mut parted.body, &collision);
    parted.collision = collision;
    Some(Parting { parted, wound: Wound::Solid(slice) }.dressed(body))
}

fn snap(body: &CookedBody, parted: Option<Parted>) -> Option<Parting> {
    Some(Parting { parted: parted?, wound: Wound::Rope }.dressed(body))
}

impl Parting {
    fn dressed(mut self, before: &CookedBody) -> Self {
        let mut surface = self.surface(before, &before.surface, true);
        surface.collision = std::mem::take(&mut self.parted.collision);
        surface.closed &= !matches!(self.wound, Wound::Cloth(_));
        // The two edges of a rip start in one place. Pushed apart, they would only get tangled.
        if let Wound::Solid(_) = self.wound {
            self.parted.body.pieces.set_apart(&mut surface.collision);
        }
        self.parted.body.surface = Arc::new(surface);
        self
    }

    fn surface(&self, before: &CookedBody, surface: &Surface, is_own: bool) -> Surface {
        // A mesh that is much coarser than the elements has nothing to part along.
        let fine =
            (!surface.mesh.is_parted && is_own).then(|| surface.refined(&before.shape, |mesh| before.bind_own(mesh)));
        let surface = fine.as_ref().and_then(Option::as_ref).unwrap_or(surface);
        let (after, mesh, bindings) = (&self.parted.body, &*surface.mesh, &surface.bindings[..]);
        let (mesh, bindings) = match &self.wound {
            Wound::Cloth(rip) => cloth_surface::part(before, after, rip, mesh, bindings),
            Wound::Solid(slice) => solid_surface::visible(before, after, slice, mesh, bindings, is_own),
            Wound::Rope => rope::part_skin(after, mesh, bindings),
        };
        surface.redrawn(mesh, bindings)
    }

    /// What becomes of a skin on the body as it was `before`.
    pub fn skin(&self, before: &CookedBody, skin: &CookedSkin) -> CookedSkin {
        // One that follows single particles goes on doing so.
        if skin.def.bind != crate::def::Bind::Cells {
            return CookedSkin { def: skin.def.clone(), surface: skin.surface.clone() };
        }
        let (mut surface, after) = (self.surface(before, &skin.surface, false), &self.parted.body);
        let old = &skin.surface.collision;
        surface.collision = match &self.wound {
            _ if old.faces.is_empty() => old.clone(),
            Wound::Solid(slice) => solid_surface::collision(before, after, slice, old, false),
            Wound::Cloth(rip) => old.remeshed(|mesh, bindings| cloth_surface::part(before, after, rip, mesh, bindings)),
            Wound::Rope => old.remeshed(|mesh, bindings| rope::part_skin(after, mesh, bindings)),
        };
        CookedSkin { def: skin.def.clone(), surface: Arc::new(surface) }
    }

    /// What becomes of a point that was embedded in the body as it was `before`.
    pub fn binding(&self, before: &CookedBody, binding: Binding) -> Binding {
        match &self.wound {
            Wound::Cloth(_) => self.parted.rebound_on_cloth(before, binding),
            Wound::Solid(slice) => solid_surface::point(before, &self.parted.body, slice, binding),
            Wound::Rope => binding,
        }
    }
}
