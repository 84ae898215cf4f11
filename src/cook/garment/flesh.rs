//! Which of a character's skin a jiggling solid moves. A vertex is skinned as ever, and then takes the straying
//! of the particles around it. That fades out towards the *seam*, where the solid's part of the skin meets the rest.

use glam::Vec3;

use super::worn::Worn;
use crate::cook::character::CookedCharacter;
use crate::def::{Checked, require};
use crate::geometry::{self, ABSENT, Bvh};

/// A vertex within this share of the spacing of the solid's own surface is in it, as those of a part are.
const ON_SURFACE: f32 = 0.02;
/// The width over which it fades, in spacings.
const FADE: f32 = 1.5;

pub struct Flesh {
    /// As [`Garment::skin`](super::Garment::skin).
    pub skin: Vec<(u32, u32, f32)>,
    /// In the character's frame.
    pub seam: Vec<Vec3>,
    /// The character's triangles that are wholly outside the solid.
    pub others: Vec<[u32; 3]>,
}

impl Flesh {
    pub fn new(body: &Worn, character: &CookedCharacter) -> Checked<Self> {
        let (mesh, spacing, welded) = (&character.mesh, body.shape.spacing, geometry::weld(&character.mesh));
        let solid = Bvh::new(&body.in_wearer(&body.surface.mesh.positions), &body.surface.mesh.triangles);
        let within = |&point: &Vec3| solid.closest(point).distance < ON_SURFACE * spacing || solid.winding(point) > 0.5;
        let is_within: Vec<bool> = welded.positions.iter().map(within).collect();
        let mut seam: Vec<u32> = (geometry::edges(&welded.triangles).into_iter())
            .filter(|[a, b]| is_within[*a as usize] != is_within[*b as usize])
            .map(|[a, b]| if is_within[a as usize] { a } else { b })
            .collect();
        seam.sort_unstable();
        seam.dedup();
        let seam: Vec<Vec3> = seam.into_iter().map(|vertex| welded.positions[vertex as usize]).collect();

        let is_moved = |&vertex: &u32| {
            let place = welded.remap[vertex as usize];
            place != ABSENT && is_within[place as usize]
        };
        let vertices: Vec<u32> = (0..mesh.positions.len() as u32).filter(is_moved).collect();
        let back = body.to_wearer.inverse();
        let own = |&vertex: &u32| back.transform_point3(mesh.positions[vertex as usize].as_dvec3()).as_vec3();
        let bindings = body.shape.structure.bind(&body.particles, None, &vertices.iter().map(own).collect::<Vec<_>>());
        let mut skin = Vec::new();
        for (vertex, binding) in vertices.into_iter().zip(bindings) {
            let from_seam = seam.iter().map(|it| it.distance(mesh.positions[vertex as usize])).fold(f32::MAX, f32::min);
            let t = (from_seam / (FADE * spacing)).min(1.0);
            let shares = binding.nodes().map(|(particle, weight)| (vertex, particle, weight * t * t * (3.0 - 2.0 * t)));
            skin.extend(shares.filter(|(.., share)| *share != 0.0));
        }
        let remedy = "make it larger, or place it round the default pose where the character's `position` puts that";
        require(
            !skin.is_empty(),
            "jiggle",
            format_args!("too little of the character's skin lies within it; {remedy}"),
        )?;
        let others = mesh.triangles.iter().copied().filter(|triangle| !triangle.iter().any(is_moved)).collect();
        Ok(Self { skin, seam, others })
    }
}
