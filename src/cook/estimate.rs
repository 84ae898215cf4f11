//! How much a body will be made of at any resolution, worked out without making it.

use glam::DVec3;

use super::draft::Context;
use super::shapes::cell_counts;
use crate::def::{CollideWith, Kind, Shape};
use crate::geometry::{self, Mesh};

/// A body of a lower resolution is cooked in a moment, so it needs no estimate.
const MIN_RESOLUTION: u32 = 48;
/// Edges along the longest side of a generated shape that is only measured.
const DETAIL: u32 = 24;
/// The vertices that equilateral triangles have for each squared edge of area.
const VERTEX_DENSITY: f64 = 1.155;
/// The triangles of a collision mesh for each squared cell of area: on a box, and at most on any other shape.
const BOX_FACES: f64 = 2.0;
const MAX_FACES: f64 = 3.5;
/// The cells that a surface cuts add at most this many particles for each squared cell of it.
const MAX_SURFACE_PARTICLES: f64 = 2.5;
/// Remeshing, and fitting cells to a shape, leave the count within these shares of the plain figure.
const SHARES: [f64; 2] = [0.8, 1.25];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Arrangement {
    Lattice,
    Sheet,
    Shell,
}

/// Which way an estimate errs.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Bound {
    Lower,
    Upper,
}

#[derive(Debug, Clone, Copy)]
pub struct Counts {
    pub particles: f64,
    /// What counts against the limit on particles: a solid is cut from a grid that fills its box.
    pub sites: f64,
    /// Of its collision mesh.
    pub faces: f64,
    /// The corners of those that lie between particles.
    pub embedded: f64,
}

/// A shape's measures, with its longest side as the unit of length.
#[derive(Debug, Clone, Copy)]
pub struct Estimate {
    pub arrangement: Arrangement,
    /// As the description has it.
    pub resolution: u32,
    sides: DVec3,
    /// Of its surface; a flat solid has none.
    area: f64,
    /// Or in a flat world its area. `None` if it fills its box.
    volume: Option<f64>,
    flat: bool,
    /// It collides through another shape than the one that was measured.
    has_skin: bool,
    /// It collides through its particles.
    is_bare: bool,
}

impl Estimate {
    /// `None` for a body that is small, has limits of its own, or has a fault that cooking will name.
    pub fn new(context: Context) -> Option<Self> {
        let (def, flat) = (context.def, context.flat);
        let resolution = def.resolution.filter(|&resolution| resolution >= MIN_RESOLUTION)?;
        let arrangement = match (def.kind(), &def.placement.shape) {
            (Kind::Solid, _) => Arrangement::Lattice,
            (Kind::Cloth, Shape::Sheet(_)) => Arrangement::Sheet,
            (Kind::Cloth | Kind::Balloon, _) => Arrangement::Shell,
            _ => return None,
        };
        let mesh = context.mesh(DETAIL).ok()?;
        let (low, high) = mesh.bounds();
        let longest = (high - low).max_element();
        // A face that is there twice, as in a two-sided sheet, is simulated once.
        let welded = geometry::weld(&mesh);
        let area = Mesh::new(welded.positions, welded.triangles).area() / longest.powi(2);
        let is_carved = arrangement == Arrangement::Lattice && !matches!(def.placement.shape, Shape::Box(_));
        let volume = is_carved.then(|| if flat { area } else { geometry::enclosed_volume(&mesh) / longest.powi(3) });
        let (sides, area) = ((high - low) / longest, if flat { 0.0 } else { area });
        let has_skin = def.skin.is_some();
        let is_bare = !(is_carved || has_skin) || def.collide_with == CollideWith::Cage;
        Some(Self { arrangement, resolution, sides, area, volume, flat, has_skin, is_bare })
    }

    pub fn counts(&self, resolution: u32, bound: Bound) -> Counts {
        let (cells, share) = (f64::from(resolution), SHARES[bound as usize]);
        let area = self.area * cells * cells;
        let across = cell_counts(self.sides.as_vec3(), resolution).as_dvec3() + 1.0;
        let (particles, faces) = match (self.arrangement, self.volume) {
            (Arrangement::Sheet, _) => (across.x * across.z, 2.0 * (across.x - 1.0) * (across.z - 1.0)),
            (Arrangement::Shell, _) => (share * VERTEX_DENSITY * area, 2.0 * share * VERTEX_DENSITY * area),
            (Arrangement::Lattice, None) => {
                (across.x * across.y * if self.flat { 1.0 } else { across.z }, self.lattice_faces(area, bound))
            }
            (Arrangement::Lattice, Some(volume)) => {
                let inner = share * volume * cells.powi(if self.flat { 2 } else { 3 });
                let outer = if bound == Bound::Upper { MAX_SURFACE_PARTICLES * area } else { 0.0 };
                (inner + outer, self.lattice_faces(area, bound))
            }
        };
        let is_lattice = self.arrangement == Arrangement::Lattice;
        let sites = if is_lattice { (self.sides * cells + 1.0).element_product() } else { particles };
        Counts { particles, sites, faces, embedded: if self.is_bare { 0.0 } else { faces / 2.0 } }
    }

    /// `area` is in squared cells.
    fn lattice_faces(&self, area: f64, bound: Bound) -> f64 {
        match (bound, self.has_skin, self.volume) {
            (Bound::Lower, true, _) => 0.0,
            (_, false, None) => BOX_FACES * area,
            (Bound::Lower, ..) => SHARES[0] * BOX_FACES * area,
            (Bound::Upper, ..) => MAX_FACES * area,
        }
    }
}
