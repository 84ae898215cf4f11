//! Turns a shape of one linear material into finite elements, each with its own mixture of materials.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3};
use rayon::prelude::*;

use super::mixture::{Mixture, Weave, moduli};
use super::shape::CookedShape;
use super::structures::{Lattice, SAMPLES, Shell, Structure, sample};
use super::zone::Zone;
use crate::def::{BodyDef, Checked, Law, Material, Model, Shape, require};
use crate::geometry::{Bvh, Mesh, area_vector, corners};

/// A direction that has less than this of its length in a triangle's plane cannot be its warp.
const MIN_IN_PLANE: f32 = 0.1;

/// Whether a body needs finite elements from the start. Any other gets them when it is first cut.
pub fn needs_elements(def: &BodyDef) -> bool {
    let Law { model, shear_stiffness, yield_strain, tear_strain, .. } = def.material().law;
    let is_woven = shear_stiffness.is_some() && def.kind().is_surface();
    let is_curved = matches!(&def.placement.shape, Shape::Rope(rope) if rope.curved);
    let has_regions = def.materials().count() > 1;
    def.has_elements()
        && (model != Model::Linear || yield_strain.or(tear_strain).is_some() || is_woven || is_curved || has_regions)
}

/// `zones` has one for each region, and `to_body` leads from the shape's coordinates to theirs.
pub fn with_elements(
    plain: &CookedShape,
    def: &BodyDef,
    zones: &[Arc<Zone>],
    to_body: Affine3A,
) -> Checked<CookedShape> {
    let materials: Vec<Material> = def.materials().collect();
    let own: Vec<usize> = (0..def.regions.len()).filter(|&region| def.regions[region].made_of.is_some()).collect();
    let level = |region: usize, point: Vec3| zones[region].level(to_body.transform_point3(point));
    let shares_at = |points: &[Vec3]| {
        let mut shares = vec![0.0; materials.len()];
        for &point in points {
            let material = own.iter().rposition(|&region| level(region, point) < 0.0).map_or(0, |place| place + 1);
            shares[material] += (points.len() as f32).recip();
        }
        shares
    };
    let middle =
        |particles: &[u32]| particles.iter().map(|&i| plain.rest[i as usize]).sum::<Vec3>() / particles.len() as f32;
    let shares: Vec<Vec<f32>> = match &plain.structure {
        Structure::Lattice(lattice) => (lattice.cells.par_iter())
            .map(|cell| {
                let center = middle(&cell.corners);
                if own.iter().all(|&region| level(region, center).abs() > lattice.cell.length() / 2.0) {
                    return shares_at(&[center]);
                }
                shares_at(&(0..SAMPLES).map(|k| cell.binding(sample(k)).blend(&plain.rest)).collect::<Vec<_>>())
            })
            .collect(),
        Structure::Rod(rod) => rod.stretching.springs.iter().map(|it| shares_at(&[middle(&it.ends)])).collect(),
        cloth => cloth.triangles().par_iter().map(|it| shares_at(&[middle(it)])).collect(),
    };
    for (place, region) in own.iter().enumerate() {
        let message = "none of the body's elements lies in this region; enlarge or move it, or raise `resolution`";
        require(shares.iter().any(|it| it[place + 1] > 0.0), &format!("regions.{region}.made_of"), message)?;
    }

    let mut shape = plain.clone();
    shape.mixtures = shares.iter().map(|shares| Mixture::new(&plain.structure, &materials, shares)).collect();
    match &plain.structure {
        Structure::Lattice(lattice) => {
            shape.draft.masses = cell_masses(lattice, &shape.mixtures, plain.rest.len(), def)
        }
        Structure::Rod(rod) => weigh(&mut shape, rod.stretching.springs.iter().map(|it| (it.ends, 1.0))),
        cloth => {
            let triangles = cloth.triangles();
            weigh(&mut shape, triangles.iter().map(|&it| (it, area_vector(corners(&plain.rest, it)).length())));
            lay_threads(&mut shape.mixtures, &plain.rest, &triangles, &plain.mesh, cloth);
            let rings = if let Structure::Shell(shell) = cloth { shell.rings.clone() } else { Vec::new() };
            shape.draft.structure = shell_of(&shape, def, triangles, rings);
        }
    }
    shape.retotal();
    Ok(shape)
}

/// For a shape that has its particles and its mixtures.
pub fn shell_of(shape: &CookedShape, def: &BodyDef, triangles: Vec<[u32; 3]>, rings: Vec<Vec<u32>>) -> Structure {
    let own = moduli(&shape.structure, &def.material());
    let rigidity = |index: usize| shape.mixtures[index].moduli_in(own).z as f32;
    Structure::Shell(Shell::of_elements(&shape.rest, triangles, rings, rigidity))
}

/// Of each of `count` particles, kg.
pub fn cell_masses(lattice: &Lattice, mixtures: &[Mixture], count: usize, def: &BodyDef) -> Vec<f32> {
    let of_corner = (lattice.cell.as_dvec3().element_product() * def.material().density / 8.0) as f32;
    let mut masses = vec![0.0; count];
    for (cell, mixture) in lattice.cells.iter().zip(mixtures) {
        cell.corners.iter().for_each(|&i| masses[i as usize] += cell.fill * mixture.density * of_corner);
    }
    masses
}

/// Gives each particle the mean density of its elements, each of which comes with its size.
fn weigh<const N: usize>(shape: &mut CookedShape, elements: impl Iterator<Item = ([u32; N], f32)>) {
    let mut sums = vec![Vec2::ZERO; shape.rest.len()];
    for ((particles, size), mixture) in elements.zip(&shape.mixtures) {
        particles.iter().for_each(|&i| sums[i as usize] += Vec2::new(mixture.density, 1.0) * size);
    }
    shape.draft.masses.iter_mut().zip(sums).for_each(|(mass, sum)| *mass *= sum.x / sum.y);
}

/// The warp runs along the u of the nearest triangle of the `mesh`, or else along x.
fn lay_threads(mixtures: &mut [Mixture], rest: &[Vec3], triangles: &[[u32; 3]], mesh: &Mesh, plain: &Structure) {
    let has_uvs = !mesh.corner_uvs.is_empty() && !matches!(plain, Structure::Sheet(_));
    let tree = has_uvs.then(|| Bvh::new(&mesh.positions, &mesh.triangles));
    let along_u = |point: Vec3| {
        let nearest = tree.as_ref()?.closest(point).triangle as usize;
        let [a, b, c] = corners(&mesh.positions, mesh.triangles[nearest]);
        let [p, q, r] = mesh.corner_uvs[nearest].map(|uv| mesh.uvs.get(uv as usize).copied());
        ((b - a) * (r?.y - p?.y) - (c - a) * (q?.y - p?.y)).try_normalize()
    };
    for (mixture, &triangle) in mixtures.iter_mut().zip(triangles).filter(|(it, _)| it.weave != Weave::None) {
        let points = corners(rest, triangle);
        let [first, second] = mixture.threads(points);
        let wanted = along_u(points.iter().sum::<Vec3>() / 3.0).into_iter().chain([Vec3::X, Vec3::Y]);
        let mut in_plane = wanted.map(|warp| Vec2::new(warp.dot(first), warp.dot(second)));
        mixture.grain = in_plane.find(|it| it.length() > MIN_IN_PLANE).map_or(Vec2::X, Vec2::normalize);
    }
}
