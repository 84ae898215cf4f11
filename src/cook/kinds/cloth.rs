//! Cloth: a woven sheet if its shape is one, and otherwise a shell over an even copy of its mesh.

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

use crate::cook::binding::Binding;
use crate::cook::collision_mesh::CollisionMesh;
use crate::cook::draft::{Context, Draft, Traits, mean_edge};
use crate::cook::draping::drape;
use crate::cook::shapes;
use crate::cook::structures::{Sheet, Shell, Structure};
use crate::def::{Checked, Fault, Shape};
use crate::geometry::{self, Mesh, area_vector, corners};

/// Cells along the longest side, unless the description says otherwise.
const USUAL_SHEET_CELLS: u32 = 24;
const USUAL_CELLS: u32 = 16;
/// Without a `resolution`, a mesh keeps its own edges if it has between these many along its
/// longest side.
const MIN_OWN_CELLS: f32 = 12.0;
const MAX_OWN_CELLS: f32 = 32.0;
/// A perfectly flat sheet could stand on its edge for ever. It starts this share of its spacing
/// out of true, the same on every run.
const UNEVENNESS: f32 = 1e-4;
/// A triangle with less area than this, in squared edges, would be stiff without bound.
const MIN_AREA: f32 = 1e-4;
/// The vertices that equilateral triangles have for each squared edge of area, rounded up.
const VERTEX_DENSITY: f64 = 1.2;

pub fn build(context: Context) -> Checked<Draft> {
    let mut draft = if let Shape::Sheet(_) = context.def.placement.shape { woven(context) } else { shell(context) }?;
    // Cloth has two sides even when it is closed; only gas keeps things out.
    draft.collision.closed = false;
    draft.traits.tethered = true;
    Ok(draft)
}

fn woven(context: Context) -> Checked<Draft> {
    let outline = context.mesh(1)?;
    let (low, high) = geometry::bounds_of(outline.positions.iter().copied());
    let size = (high - low).xz();
    let resolution = context.def.resolution.unwrap_or(USUAL_SHEET_CELLS);
    context.check_count(
        (size.as_dvec2() / f64::from(size.max_element()) * f64::from(resolution) + 1.0).element_product(),
    )?;
    let cells = shapes::cell_counts(size.extend(0.0), resolution).xy();
    let mesh = Mesh { origin: outline.origin, ..geometry::sheet(size, cells) };
    let (counts, spacing) = (cells + 1, size / cells.as_vec2());

    let mut random = fastrand::Rng::with_seed(1);
    let mut rest = mesh.positions.clone();
    let mut masses = Vec::new();
    for (i, point) in (0_u32..).zip(&mut rest) {
        let place = UVec2::new(i % counts.x, i / counts.x);
        let border = place.cmpeq(UVec2::ZERO) | place.cmpeq(cells);
        let area = Vec2::select(border, spacing / 2.0, spacing).element_product();
        masses.push(area * context.def.material().area_density as f32);
        point.y += if border.any() { 0.0 } else { random.f32() * UNEVENNESS * spacing.min_element() };
    }
    let collision = CollisionMesh { rest: rest.clone(), faces: mesh.triangles.clone(), ..CollisionMesh::default() };
    Ok(Draft {
        bindings: (0..rest.len() as u32).map(Binding::at).collect(),
        collision: collision.on_particles().thickened_as_cloth(context.def.contact.thickness, spacing.min_element()),
        structure: Structure::Sheet(Sheet { counts, spacing }),
        spacing: spacing.max_element(),
        exposed: Vec::new(),
        volume: 0.0,
        traits: Traits::default(),
        rest,
        masses,
        mesh,
    })
}

/// Drops the triangles with no area, and the vertices that are then unused.
fn compact(rest: &[Vec3], triangles: Vec<[u32; 3]>, edge: f32) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let sound = |t: &[u32; 3]| area_vector(corners(rest, *t)).length() > MIN_AREA * edge * edge;
    let mut triangles: Vec<[u32; 3]> = triangles.into_iter().filter(sound).collect();
    let mut used: Vec<u32> = triangles.concat();
    used.sort_unstable();
    used.dedup();
    triangles.iter_mut().flatten().for_each(|i| *i = used.partition_point(|other| other < i) as u32);
    (used.iter().map(|&i| rest[i as usize]).collect(), triangles)
}

pub fn shell(context: Context) -> Checked<Draft> {
    let def = context.def;
    let is_tube = matches!(def.placement.shape, Shape::Tube(_));
    let is_even = is_tube || matches!(def.placement.shape, Shape::Sphere(_));
    let cells = def.resolution.unwrap_or(USUAL_CELLS);
    let coarse = context.mesh(USUAL_CELLS)?;
    let (low, high) = coarse.bounds();
    let longest = (high - low).max_element();
    context.check_count(VERTEX_DENSITY * coarse.area() * (f64::from(cells) / longest).powi(2))?;
    let mesh = if is_even { context.mesh(cells)? } else { coarse };

    let welded = geometry::weld(&mesh);
    let own_edge = mean_edge(&mesh, welded.triangles.len());
    let edge = match def.resolution {
        _ if is_even => own_edge,
        None if matches!(def.placement.shape, Shape::Mesh(_)) => {
            own_edge.clamp(longest as f32 / MAX_OWN_CELLS, longest as f32 / MIN_OWN_CELLS)
        }
        _ => longest as f32 / cells as f32,
    };
    let (rest, triangles) =
        if is_even { (welded.positions, welded.triangles) } else { geometry::cloth_surface(&welded, edge) };
    let (rest, triangles) = compact(&rest, triangles, edge);
    if triangles.is_empty() {
        return Err(Fault::new(
            "shape",
            "the shape has no area to make cloth of; raise `resolution`, or use a mesh with faces",
        ));
    }

    let areas: Vec<f64> = triangles.iter().map(|&t| f64::from(area_vector(corners(&rest, t)).length())).collect();
    let density = def.material().area_density * mesh.area() / areas.iter().sum::<f64>();
    let mut masses = vec![0.0; rest.len()];
    for (triangle, area) in triangles.iter().zip(areas) {
        triangle.iter().for_each(|&i| masses[i as usize] += (area * density / 3.0) as f32);
    }
    let collision = CollisionMesh::of_triangles(rest.clone(), triangles.clone());
    let rings = if is_tube { rings(&rest) } else { Vec::new() };
    Ok(Draft {
        bindings: drape(&mesh, &rest, &triangles, edge),
        volume: 0.0,
        collision: collision.on_particles().thickened_as_cloth(def.contact.thickness, edge),
        structure: Structure::Shell(Shell::new(&rest, triangles, rings, &mut masses)),
        spacing: edge,
        exposed: Vec::new(),
        traits: Traits::default(),
        rest,
        masses,
        mesh,
    })
}

fn rings(rest: &[Vec3]) -> Vec<Vec<u32>> {
    let mut order: Vec<u32> = (0..rest.len() as u32).collect();
    let key = |&i: &u32| (rest[i as usize].y, rest[i as usize].z.atan2(rest[i as usize].x));
    order.sort_by(|a, b| key(a).0.total_cmp(&key(b).0).then(key(a).1.total_cmp(&key(b).1)));
    let rings: Vec<Vec<u32>> = order.chunk_by(|a, b| key(a).0 == key(b).0).map(<[u32]>::to_vec).collect();
    // The first and last are the ends, with their caps.
    rings[1..rings.len().max(2) - 1].iter().filter(|ring| ring.len() > 2).cloned().collect()
}
