//! The space inside a balloon or a blob, and the ways out of it.

use glam::Vec3;

use super::particles::Particles;
use super::seams::Seam;
use super::stiffness::{Live, Stiffness};
use super::structures::Structure;
use crate::def::{Checked, Gas, require};
use crate::geometry::{self, area_vector, corners};

/// Pa. No gas is made stiffer than air.
const ATMOSPHERE: f64 = 101_325.0;
/// A sealed gas is this many times as stiff as its membrane, and a blown one as its fan's top
/// pressure. That holds the volume within a few per cent; more would only cost substeps.
const SEALED_MODULUS: f64 = 30.0;
const BLOWN_MODULUS: f64 = 20.0;
/// A surface that has grown or wrinkled pushes the gas harder than `mobility` says, by up to this.
const RATE_MARGIN: f64 = 1.5;
/// A shape that is less thick than this share of its length has no inside.
const MIN_THICKNESS: f64 = 1e-4;

#[derive(Clone)]
pub struct Cavity {
    /// What the particles enclose at rest, m³.
    pub volume: f64,
    /// What they enclose at the start.
    pub starting_volume: f64,
    /// m².
    pub area: f64,
    /// The sum over particles of their squared area over their mass, m⁴/kg.
    pub mobility: f64,
    /// Triangles over the holes and the seams, which have no cloth.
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
    /// `start` has the particles at the start.
    pub fn new(
        structure: &Structure,
        seams: &[Seam],
        body: &Particles,
        start: &[Vec3],
        live: &Live,
        flat: bool,
    ) -> Checked<Self> {
        let count = body.rest.len();
        let (mut caps, mut openings) = (Vec::new(), Vec::new());
        let (mut outlet_area, mut inlet_area) = (0.0, 0.0);
        let areas: Areas = match structure {
            Structure::Shell(shell) => {
                let inverse_masses = body.free_inverse_masses();
                let message = "the two sides of this seam face opposite ways; turn one over, so that both face outward";
                for (index, seam) in seams.iter().enumerate() {
                    require(seam.is_alike, &format!("seam.{index}"), message)?;
                    caps.extend(&seam.bridge);
                }
                for border in geometry::boundary_loops(&[shell.triangles.as_slice(), &caps].concat()) {
                    caps.extend(fan(&border));
                    let inlet = border.iter().all(|&i| inverse_masses[i as usize] == 0.0);
                    let area = fan(&border).map(|t| area_vector(corners(body.rest, t))).sum::<Vec3>();
                    *if inlet { &mut inlet_area } else { &mut outlet_area } += f64::from(area.length());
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
            // The particles run round a ring.
            _ => Box::new(move |points| {
                (0..count)
                    .map(|i| (points[(i + 1) % count] - points[(i + count - 1) % count]).cross(Vec3::Z) / 2.0)
                    .collect()
            }),
        };
        let dimensions = if flat { 2.0 } else { 3.0 };
        let enclosed = |points: &[Vec3]| {
            areas(points).iter().zip(points).map(|(a, p)| f64::from(a.dot(*p))).sum::<f64>() / dimensions
        };
        let shares = areas(body.rest);
        let (volume, area) = (enclosed(body.rest), shares.iter().map(|a| f64::from(a.length())).sum::<f64>());
        let has_inside = volume > MIN_THICKNESS * area * f64::from(body.extent.max_element());
        require(
            has_inside,
            "shape",
            "a balloon needs a shape with an inside, and this one is flat; use `kind = \"cloth\"`",
        )?;
        Ok(Self {
            volume,
            starting_volume: enclosed(start),
            area,
            mobility: shares.iter().zip(body.masses).map(|(a, m)| f64::from(a.length_squared() / m)).sum(),
            caps,
            vented: matches!(live.gas, Some(Gas::Blower(_))),
            openings,
            outlet_area,
            inlet_area,
        })
    }

    /// Fills in the stiffness of what is inside.
    pub fn fit(&self, live: &Live, s: &mut Stiffness) {
        // A sphere of this cloth bursts at half this pressure.
        let membrane = live.material.stretch_stiffness * self.area / (3.0 * self.volume);
        let (modulus, max_pressure, swell) = match live.gas {
            None => (s.liquid, f64::from(f32::MAX), 1.0),
            Some(Gas::Inflation(inflation)) => {
                ((SEALED_MODULUS * membrane).min(ATMOSPHERE), 2.0 * membrane, inflation.max(1.0))
            }
            Some(Gas::Pressure(pressure)) => (0.0, pressure, 1.0),
            Some(Gas::Blower(blower)) => {
                ((BLOWN_MODULUS * blower.max_pressure).min(ATMOSPHERE), blower.max_pressure, 1.0)
            }
        };
        s.gas = modulus / (self.volume * swell);
        s.max_pressure = max_pressure;
        s.gas_rate = s.gas * self.mobility * s.inverse_mass_scale * swell.powf(4.0 / 3.0) * RATE_MARGIN;
    }
}
