//! Woven cloth: a rectangular grid of threads.

use glam::{UVec2, Vec2, Vec3Swizzles};

use super::binding::Binding;
use super::body::{Draft, Order, Structure};
use super::hull::Hull;
use super::shapes;
use crate::Result;
use crate::geometry::{self, Mesh};

const USUAL_CELLS: u32 = 24;
/// Half of cloth's usual thickness in contact, as a share of the particles' spacing.
pub const HALF_THICKNESS: f32 = 0.1;
/// A perfectly flat sheet could stand on its edge for ever. It starts this share of its spacing
/// out of true, the same on every run.
const UNEVENNESS: f32 = 1e-4;

pub fn edges(counts: UVec2, diagonals: bool) -> Vec<[u32; 2]> {
    let mut edges = Vec::new();
    for i in 0..counts.element_product() {
        let (east, south) = (i % counts.x + 1 < counts.x, i / counts.x + 1 < counts.y);
        edges.extend(east.then_some([i, i + 1]));
        edges.extend(south.then_some([i, i + counts.x]));
        if diagonals && east && south {
            edges.extend([[i, i + counts.x + 1], [i + 1, i + counts.x]]);
        }
    }
    edges
}

pub fn build(order: Order) -> Result<Draft> {
    let outline = order.mesh(1)?;
    let (low, high) = geometry::bounds_of(outline.positions.iter().copied());
    let size = (high - low).xz();
    let resolution = order.spec.resolution.unwrap_or(USUAL_CELLS);
    order.check_count(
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
        masses.push(area * order.spec.material().area_density as f32);
        point.y += if border.any() { 0.0 } else { random.f32() * UNEVENNESS * spacing.min_element() };
    }
    let hull = Hull { rest: rest.clone(), faces: mesh.triangles.clone(), ..Hull::default() };
    Ok(Draft {
        bindings: (0..rest.len() as u32).map(Binding::at).collect(),
        hull: hull.on_particles().thickened(
            order.spec.contact.thickness,
            HALF_THICKNESS * spacing.min_element(),
            false,
        ),
        structure: Structure::Sheet { counts, spacing },
        spacing: spacing.max_element(),
        exposed: Vec::new(),
        volume: 0.0,
        unit_rates: [0.0; 2],
        rest,
        masses,
        mesh,
    })
}
