//! A body with copies of some of its particles.

use std::sync::Arc;

use glam::Vec3;

use crate::cook::binding::Binding;
use crate::cook::body::CookedBody;
use crate::cook::collision_mesh::CollisionMesh;
use crate::cook::draping::Simulated;
use crate::cook::shape::CookedShape;

pub struct Parted {
    pub body: CookedBody,
    /// For each of its particles, and each of its elements, the old one that it was. The old particles come first.
    pub particles: Vec<u32>,
    pub elements: Vec<u32>,
    /// On its way into the body's surface.
    pub(super) collision: CollisionMesh,
}

impl Parted {
    /// `finish` gives the new shape its structure and its masses. It has its particles and mixtures already.
    pub(super) fn new(
        old: &CookedBody,
        particles: Vec<u32>,
        elements: Vec<u32>,
        finish: impl FnOnce(&mut CookedShape),
    ) -> Self {
        fn copies<T: Copy>(values: &[T], sources: &[u32]) -> Vec<T> {
            sources.iter().filter_map(|&source| values.get(source as usize).copied()).collect()
        }
        let mut shape = CookedShape::clone(&old.shape);
        shape.draft.rest = copies(&old.shape.rest, &particles);
        shape.draft.exposed = copies(&old.shape.exposed, &particles);
        shape.mixtures = copies(&old.shape.mixtures, &elements);
        finish(&mut shape);
        shape.retotal();
        let mut body = old.clone();
        body.shape = Arc::new(shape);
        body.rest = copies(&old.rest, &particles);
        body.start = copies(&old.start, &particles);
        body.tethers.clear();
        body.count_pieces();
        Self { body, particles, elements, collision: CollisionMesh::default() }
    }

    /// A point of cloth stays on its triangle, whose corners may be copies now.
    pub(super) fn rebound_on_cloth(&self, before: &CookedBody, binding: Binding) -> Binding {
        let Binding::Triangle(corners, place) = binding else { return binding };
        let old = before.shape.structure.triangles();
        let home = Simulated::new(&before.rest, &old).home_of(binding) as usize;
        let new = self.body.shape.structure.triangles()[home];
        Binding::Triangle(corners.map(|i| old[home].iter().position(|&it| it == i).map_or(i, |k| new[k])), place)
    }
}

/// Smooth noise of about unit size, which changes over about a unit of length.
pub fn noise(point: Vec3) -> Vec3 {
    // Waves along directions that have no simple ratio, so that no grid lines up with them.
    const WAVES: [Vec3; 4] =
        [Vec3::new(2.9, 1.3, -0.7), Vec3::new(-1.1, 3.7, 1.9), Vec3::new(0.8, -2.3, 4.3), Vec3::new(5.3, 3.1, 4.7)];
    let wave =
        |shift: f32| WAVES.iter().zip(1_u8..).map(|(it, k)| (it.dot(point) + shift * f32::from(k)).sin()).sum::<f32>();
    Vec3::new(wave(1.0), wave(2.7), wave(4.9)) / 2.0
}
