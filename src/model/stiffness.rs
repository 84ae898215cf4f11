//! From a material to spring constants, and from those to the substeps that they need.
//!
//! A mode of angular frequency w is stable while its *load*, (h w)^2 / 4 plus half of h times its
//! damping rate, is at most 1. A body's *rate* is a bound on w^2 over all its modes.

use std::f64::consts::PI;

use glam::DVec3;

use super::blob;
use super::body::{Body, Spring, Structure};
use super::lattice::Lattice;
use crate::scene::{Blower, Gas, Kind, Material, Scene, Shape, Target, World};

/// Cloth buckles between its particles, so it resists compression with this share of its stiffness.
pub const SLACKNESS: f32 = 0.2;
/// The stiffness of a sheet's diagonals, as a share of its threads'.
const SHEAR: f64 = 0.01;
/// A body whose load would pass this is made softer.
const MOST_LOAD: f64 = 0.8;
/// The longest substep that `"auto"` takes, s: for a material, and for hand-written springs.
const LONGEST_SUBSTEP: [f64; 2] = [1.0 / 600.0, 1.0 / 960.0];
const ATMOSPHERE: f64 = 101_325.0;

/// The settings of a body that can change while it runs.
#[derive(Debug, Clone, Copy)]
pub struct Live {
    pub material: Material,
    pub firmness: f64,
    pub gas: Option<Gas>,
}

impl Live {
    pub fn read(scene: &Scene, body: usize, value: &dyn Fn(Target) -> DVec3) -> Self {
        let spec = &scene.bodies[body];
        let mut material = spec.material();
        for field in spec.kind().material_fields() {
            *material.field_mut(field) = value(Target::Material(body, field)).x;
        }
        let gas = spec.gas().map(|gas| match gas {
            Gas::Inflation(_) => Gas::Inflation(value(Target::Inflation(body)).x),
            Gas::Pressure(_) => Gas::Pressure(value(Target::Pressure(body)).x),
            Gas::Blower(_) => Gas::Blower(Blower {
                flow: value(Target::BlowerFlow(body)).x,
                max_pressure: value(Target::BlowerPressure(body)).x,
            }),
        });
        Self { material, firmness: value(Target::Firmness(body)).x, gas }
    }
}

/// A body's constants as its material asks for them, before any softening.
#[derive(Debug, Clone, Default)]
pub struct Stiffness {
    /// N/m along each axis, for one cell or thread; or in x, what multiplies the springs' weights.
    pub axis: DVec3,
    /// N/m for the diagonals of the faces across x, y and z.
    pub diagonal: DVec3,
    /// The modulus of a cell's volume, and of its barrier, Pa.
    pub bulk: f64,
    pub barrier: f64,
    pub bend: f64,
    /// Springs that each have their own constants.
    pub written: Vec<Spring>,
    /// Pa for each m³ of gas too much.
    pub gas: f64,
    pub most_pressure: f64,
    /// The scene's density over the present one.
    pub lightness: f64,
    /// The rates of the springs, the cells' volume, the gas, and the slow forces, 1/s².
    pub spring_rate: f64,
    pub volume_rate: f64,
    pub gas_rate: f64,
    pub slow_rate: f64,
    /// The fastest that hand-written dampers act, 1/s.
    damper_rate: f64,
    /// An estimate of the slowest wobble, rad/s.
    pub slowest: f64,
    /// The load that `"auto"` aims for. It is higher where the rate is a looser bound.
    aim: f64,
    longest_substep: f64,
}

impl Stiffness {
    pub fn of(scene: &Scene, body: &Body, live: &Live) -> Self {
        let (spec, m) = (&scene.bodies[body.surface], &live.material);
        let is_cloth = matches!(body.kind, Kind::Cloth | Kind::Balloon);
        let lightness =
            if is_cloth { spec.material().area_density / m.area_density } else { spec.material().density / m.density };
        let longest_substep = LONGEST_SUBSTEP[usize::from(!spec.has_material())];
        let mut s = Self { lightness, aim: 0.6, longest_substep, ..Self::default() };
        let length = f64::from(body.extent.max_element());
        s.slowest = if is_cloth {
            PI * (m.stretch_stiffness / m.area_density).sqrt() / length
        } else {
            solid_frequency(body, m, scene.world.is_flat())
        };
        match &body.structure {
            Structure::Lattice(lattice) => s.fit_lattice(lattice, m),
            Structure::Sheet { spacing, .. } => {
                let (a, b) = (f64::from(spacing.x), f64::from(spacing.y));
                s.axis = DVec3::new(b / a, a / b, 0.0) * m.stretch_stiffness;
                s.diagonal = DVec3::splat(SHEAR * m.stretch_stiffness);
                s.bend = m.bend_stiffness;
                s.spring_rate = 4.0 * (s.axis.x + s.axis.y + 2.0 * s.diagonal.z) / (m.area_density * a * b);
                s.slow_rate = 16.0 * s.bend * (a.powi(-2) + b.powi(-2)).powi(2) / m.area_density;
                s.aim = MOST_LOAD;
            }
            Structure::Shell(_) => {
                (s.axis.x, s.bend, s.aim) = (m.stretch_stiffness, m.bend_stiffness, 0.7);
                s.spring_rate = body.unit_rates[0] * s.axis.x * lightness;
                s.slow_rate = body.unit_rates[1] * s.bend * lightness;
            }
            Structure::Springs(_) => {
                s.axis.x = m.young;
                s.spring_rate = body.unit_rates[0] * m.young * lightness;
                if let Shape::Rope(rope) = &spec.placement.shape {
                    let span = f64::from(body.spacing) * (body.rest.len() - 1) as f64;
                    s.bend = m.young * PI * rope.radius.powi(4) / 4.0 / f64::from(body.spacing).powi(3);
                    s.slow_rate = body.unit_rates[1] * m.young * lightness;
                    s.slowest = 11.2 * rope.radius * (m.young / m.density).sqrt() / span.powi(2);
                }
            }
            Structure::Written(springs) if body.kind == Kind::Blob => {
                s.fit_written(body, blob::springs(body, springs, live));
                s.slowest = (9.81 / blob::radius(body)).sqrt() * (1.0 + 6.0 * live.firmness);
            }
            Structure::Written(springs) => s.fit_written(body, springs.clone()),
        }
        if let Some(repulsion) = &spec.repulsion {
            // As if six neighbours pressed on the lightest particle.
            s.slow_rate +=
                12.0 * repulsion.strength * lightness / f64::from(body.masses.iter().copied().fold(f32::MAX, f32::min));
        }
        s.fit_gas(body, live);
        s
    }

    /// Chooses a cell's springs so that it is isotropic with Poisson's ratio 1/4 at any proportions:
    /// the diagonals carry the shear modulus, and the edges make up three times that in tension.
    fn fit_lattice(&mut self, lattice: &Lattice, m: &Material) {
        let cell = lattice.cell.as_dvec3();
        let (volume, squares) = (cell.element_product(), cell * cell);
        let shear = m.young / (2.0 * (1.0 + m.poisson));
        self.axis = if lattice.diagonals { 3.0 * shear } else { m.young } * volume / 4.0 / squares;
        if lattice.diagonals {
            for across in 0..3 {
                let (i, j) = ((across + 1) % 3, (across + 2) % 3);
                // In a flat cell the diagonals alone would be too stiff along it: give up some shear.
                let kept = (1.5 * squares[i].min(squares[j]) / squares[i].max(squares[j])).min(1.0);
                let modulus = kept * shear * volume / 4.0;
                self.diagonal[across] = modulus * (squares[i] + squares[j]) / (squares[i] * squares[j]);
                self.axis[i] -= modulus / squares[j];
                self.axis[j] -= modulus / squares[i];
            }
            self.bulk = 2.0 * shear * m.poisson / (1.0 - 2.0 * m.poisson) - shear;
            self.barrier = 20.0 * shear;
        }
        // The stiffest patterns move neighbours in opposite ways along one, two or all three axes.
        let pattern = |bits: u32| {
            let flips = DVec3::new(f64::from(bits & 1), f64::from(bits >> 1 & 1), f64::from(bits >> 2));
            let across = DVec3::new(flips.y - flips.z, flips.x - flips.z, flips.x - flips.y).abs();
            16.0 * (self.axis.dot(flips) + self.diagonal.dot(across))
        };
        self.spring_rate =
            (1..if lattice.flat { 4 } else { 8 }).map(pattern).fold(0.0, f64::max) / (m.density * volume);
        let gradients = squares.recip().dot(DVec3::new(1.0, 1.0, f64::from(u8::from(!lattice.flat))));
        // Turning a cell right side out takes about the shear modulus, so the substep leaves room for
        // that even where the material has no bulk modulus of its own.
        self.volume_rate = 4.0 * self.bulk.max(if lattice.diagonals { shear } else { 0.0 }) * gradients / m.density;
    }

    fn fit_written(&mut self, body: &Body, springs: Vec<Spring>) {
        let inverse_masses = body.free_inverse_masses();
        let mut sums = vec![[0.0; 2]; inverse_masses.len()];
        for spring in &springs {
            for end in spring.ends {
                sums[end as usize][0] +=
                    2.0 * f64::from(spring.stiffness) * inverse_masses[end as usize] * self.lightness;
                sums[end as usize][1] +=
                    2.0 * f64::from(spring.damping) * inverse_masses[end as usize] * self.lightness;
            }
        }
        self.spring_rate = sums.iter().map(|sum| sum[0]).fold(0.0, f64::max);
        self.damper_rate = sums.iter().map(|sum| sum[1]).fold(0.0, f64::max);
        self.slowest = super::points::slowest_frequency(body, &springs);
        self.axis.x = 1.0;
        self.written = springs;
    }

    /// The gas is made stiff enough to hold its volume within a few per cent, and no stiffer than air.
    fn fit_gas(&mut self, body: &Body, live: &Live) {
        let Some(cavity) = &body.cavity else { return };
        // A sphere of this cloth bursts at half this pressure.
        let membrane = live.material.stretch_stiffness * cavity.area / (3.0 * cavity.volume);
        let (modulus, most, swell) = match live.gas {
            None => (400.0 * blob::own_pressure(body, live), f64::from(f32::MAX), 1.0),
            Some(Gas::Inflation(inflation)) => ((30.0 * membrane).min(ATMOSPHERE), 2.0 * membrane, inflation.max(1.0)),
            Some(Gas::Pressure(pressure)) => (0.0, pressure, 1.0),
            Some(Gas::Blower(blower)) => ((20.0 * blower.max_pressure).min(ATMOSPHERE), blower.max_pressure, 1.0),
        };
        self.gas = modulus / (cavity.volume * swell);
        self.most_pressure = most;
        self.gas_rate = self.gas * cavity.mobility * self.lightness * swell.powf(4.0 / 3.0) * 1.5;
    }

    /// Slow forces look ahead, which counts as damping, so they weigh more.
    fn rate(&self) -> f64 {
        self.spring_rate + self.volume_rate + self.gas_rate + 2.0 * self.slow_rate
    }

    /// The substeps in `duration` seconds that give the body its full stiffness.
    pub fn substeps(&self, duration: f64) -> f64 {
        let per_second =
            (self.rate() / 4.0 / self.aim).sqrt().max(self.damper_rate / 0.7).max(self.longest_substep.recip());
        (per_second * duration - 1e-6).ceil().max(1.0)
    }

    /// The load at a substep of `h` seconds, without damping, before any softening.
    pub fn load(&self, h: f64) -> f64 {
        h * h * self.rate() / 4.0
    }

    /// The share of its stiffness that the body keeps at a substep of `h` seconds.
    pub fn share(&self, h: f64) -> f64 {
        (MOST_LOAD / self.load(h)).min((self.load(h) + h * self.damper_rate / 2.0).recip()).min(1.0)
    }
}

/// The slower of shearing and bending, for a box with the body's moments of inertia.
fn solid_frequency(body: &Body, m: &Material, flat: bool) -> f64 {
    let extent = body.extent.as_dvec3();
    let (length, thickness) =
        (extent.max_element(), if flat { extent.truncate().min_element() } else { extent.min_element() });
    let (shearing, bending) = if body.clamped { (0.5 * PI, 3.52) } else { (0.9 * PI, 22.4) };
    let shear_wave = (m.young / (2.0 * (1.0 + m.poisson)) / m.density).sqrt();
    (shearing * shear_wave / length).min(bending * (m.young / m.density / 12.0).sqrt() * thickness / length.powi(2))
}

/// The substeps of a frame whose stiffest body needs `needed`.
pub fn substeps_for(world: &World, needed: f64) -> u32 {
    world.substeps.fixed().unwrap_or((needed as u32).clamp(1, world.max_substeps.max(1)))
}
