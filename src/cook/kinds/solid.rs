//! A solid: a lattice that fills a shape and carries it as a skin.

use glam::Vec3;

use crate::cook::collision_mesh::{CollisionMesh, SOLID_MARGIN};
use crate::cook::draft::{Context, Draft, Traits};
use crate::cook::shapes;
use crate::cook::structures::{Grid, Lattice, Structure, solid_volume};
use crate::def::{Checked, CollideWith, Shape};
use crate::geometry::{self, Mesh};

/// Cells along the longest side, unless the description says otherwise.
const USUAL_BOX_CELLS: u32 = 6;
const USUAL_CELLS: u32 = 10;
/// The edges of a collision mesh, in cells. Longer ones let a cell's corner through between them.
const COLLISION_EDGE: f32 = 0.9;
/// A cell is wholly filled above this.
const WHOLE: f32 = 0.999;

/// Enough cells for two across the thinnest side, within reason.
fn usual_cells(size: Vec3, min: u32, flat: bool) -> u32 {
    let thinnest = if flat { size.truncate().min_element() } else { size.min_element() };
    ((2.0 * size.max_element() / thinnest).round() as u32).clamp(min, 2 * USUAL_CELLS)
}

pub fn build(context: Context) -> Checked<Draft> {
    let (def, flat) = (context.def, context.flat);
    let is_box = matches!(def.placement.shape, Shape::Box(_));
    let detail = def.resolution.unwrap_or(USUAL_CELLS).clamp(12, 64) * 2;
    let mut mesh = context.mesh(if is_box { 1 } else { detail })?;
    let (low, high) = geometry::bounds_of(mesh.triangles.iter().flatten().map(|&i| mesh.positions[i as usize]));
    let size = high - low;
    let cells =
        def.resolution.unwrap_or_else(|| usual_cells(size, if is_box { USUAL_BOX_CELLS } else { USUAL_CELLS }, flat));
    let across = size.as_dvec3() / f64::from(size.max_element()) * f64::from(cells) + 1.0;
    context.check_count(across.element_product())?;

    let (grid, volume) = if is_box {
        let counts = shapes::cell_counts(size, cells);
        mesh = Mesh { origin: mesh.origin, ..shapes::block(size, counts, flat) };
        (Grid::full(size, counts, flat), if flat { size.with_z(1.0) } else { size }.as_dvec3().element_product())
    } else {
        (Grid::around(&mesh, size, cells, flat), solid_volume(&mesh, flat))
    };
    let (mut lattice, rest) = Lattice::new(&grid, def.diagonals, flat);
    let cell_volume = lattice.cell.as_dvec3().element_product();
    let share = volume / (lattice.cells.iter().map(|cell| f64::from(cell.fill)).sum::<f64>() * cell_volume);
    let mut masses = vec![0.0; rest.len()];
    // How many wholly filled cells each particle is a corner of.
    let mut buried = vec![0_u8; rest.len()];
    for cell in &mut lattice.cells {
        let whole = cell.fill > WHOLE;
        cell.fill *= share as f32;
        for k in 0..8 {
            masses[cell.corners[k] as usize] +=
                (f64::from(cell.fill) * cell_volume * def.material().density / 8.0) as f32;
            buried[cell.corners[k] as usize] += u8::from(whole);
        }
    }

    let spacing = lattice.cell.max_element();
    if let Some(placement) = &def.skin {
        let mut skin = shapes::mesh(context.assets, placement, detail, flat).map_err(|fault| fault.under("skin"))?;
        skin.transform(placement.pose());
        let shift = (skin.origin - mesh.origin).as_vec3();
        skin.positions.iter_mut().for_each(|p| *p += shift);
        mesh = Mesh { origin: mesh.origin, ..skin };
    }
    let cage_collides = def.collide_with == CollideWith::Cage || (is_box && def.skin.is_none());
    let mut collision = if cage_collides && flat {
        CollisionMesh::outline(&rest, &lattice.outside(&rest).triangles, 0.0)
    } else if cage_collides {
        let outside = geometry::weld(&lattice.outside(&rest));
        CollisionMesh { closed: true, rest: outside.positions, faces: outside.triangles, ..CollisionMesh::default() }
    } else {
        CollisionMesh::around(&mesh, COLLISION_EDGE * spacing, flat)
    };
    if !cage_collides && !flat {
        collision.add_feelers(&mesh, spacing);
    }
    collision.bindings = lattice.embed(lattice.to_grid, None, &collision.rest);
    let mut exposed: Vec<bool> =
        buried.iter().map(|&cells| cage_collides || (cells == 8 && def.skin.is_none())).collect();
    collision.bindings.iter().filter_map(|binding| binding.particle()).for_each(|i| exposed[i as usize] = true);
    // A mesh with no depth keeps its margin from colliders too, or it would vanish into the floor.
    let margin = SOLID_MARGIN * spacing;
    let has_depth = flat || size.min_element() > margin;
    Ok(Draft {
        bindings: lattice.embed(lattice.to_grid, None, &mesh.positions),
        collision: collision.thickened(def.contact.thickness, margin, if has_depth { 0.0 } else { margin }),
        structure: Structure::Lattice(lattice),
        volume: if def.skin.is_some() { solid_volume(&mesh, flat) } else { volume },
        traits: Traits { filled: true, ..Traits::default() },
        rest,
        masses,
        exposed,
        spacing,
        mesh,
    })
}
