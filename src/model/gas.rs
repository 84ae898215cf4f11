//! The space inside a balloon or a blob, and the ways out of it.

use glam::Vec3;

use super::body::{Body, Order, Structure};
use crate::Result;
use crate::geometry::{self, area_vector, corners};
use crate::scene::{Gas, Kind};

pub struct Cavity {
    /// What the particles enclose at rest, m³.
    pub volume: f64,
    /// What they enclose at the start.
    pub starting_volume: f64,
    /// m².
    pub area: f64,
    /// The sum over particles of their squared area over their mass, m⁴/kg.
    pub mobility: f64,
    /// Triangles over the holes, which have no cloth.
    pub caps: Vec<[u32; 3]>,
    /// Whether gas passes through the holes.
    pub vented: bool,
    /// The particles around each hole that a blower's air leaves by.
    pub openings: Vec<Vec<u32>>,
    /// The area of those holes, and of the pinned ones that it comes in by, m².
    pub outlet_area: f64,
    pub inlet_area: f64,
}

/// From the particles' positions to each one's share of the surface, as a normal times an area.
type Areas = Box<dyn Fn(&[Vec3]) -> Vec<Vec3>>;

fn fan(border: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    border.windows(2).skip(1).map(|edge| [border[0], edge[1], edge[0]])
}

impl Cavity {
    pub fn of(order: Order, body: &Body) -> Result<Option<Self>> {
        let count = body.rest.len();
        let (mut caps, mut openings, mut hole_areas) = (Vec::new(), Vec::new(), [0.0; 2]);
        let areas: Areas = match (&body.structure, body.kind) {
            (Structure::Shell(shell), Kind::Balloon) => {
                let inverse_masses = body.free_inverse_masses();
                for border in geometry::boundary_loops(&shell.triangles) {
                    caps.extend(fan(&border));
                    let inlet = border.iter().all(|&i| inverse_masses[i as usize] == 0.0);
                    let area = fan(&border).map(|t| area_vector(corners(&body.rest, t))).sum::<Vec3>();
                    hole_areas[usize::from(inlet)] += f64::from(area.length());
                    openings.extend((!inlet).then_some(border));
                }
                let all = [shell.triangles.as_slice(), &caps].concat();
                Box::new(move |points| {
                    let mut areas = vec![Vec3::ZERO; count];
                    for &triangle in &all {
                        triangle
                            .iter()
                            .for_each(|&i| areas[i as usize] += area_vector(corners(points, triangle)) / 3.0);
                    }
                    areas
                })
            }
            (_, Kind::Blob) => Box::new(move |points| {
                (0..count)
                    .map(|i| (points[(i + 1) % count] - points[(i + count - 1) % count]).cross(Vec3::Z) / 2.0)
                    .collect()
            }),
            _ => return Ok(None),
        };
        let dimensions = if order.flat { 2.0 } else { 3.0 };
        let enclosed = |points: &[Vec3]| {
            areas(points).iter().zip(points).map(|(a, p)| f64::from(a.dot(*p))).sum::<f64>() / dimensions
        };
        let shares = areas(&body.rest);
        let (volume, area) = (enclosed(&body.rest), shares.iter().map(|a| f64::from(a.length())).sum::<f64>());
        if volume <= 1e-4 * area * f64::from(body.extent.max_element()) {
            return Err(order.error(
                "shape",
                "a balloon needs a shape with an inside, and this one is flat; use `kind = \"cloth\"`",
            ));
        }
        Ok(Some(Self {
            volume,
            starting_volume: enclosed(&body.start),
            area,
            mobility: shares.iter().zip(&body.masses).map(|(a, m)| f64::from(a.length_squared() / m)).sum(),
            caps,
            vented: matches!(order.spec.gas(), Some(Gas::Blower(_))),
            openings,
            outlet_area: hole_areas[0],
            inlet_area: hole_areas[1],
        }))
    }
}
