//! From a material to spring constants, and from those to the substeps that they need.
//!
//! A mode of angular frequency w is stable while its *load*, (h w)^2 / 4 plus half of h times its
//! damping rate, is at most 1. That is the stability limit of symplectic Euler on a damped
//! oscillator. A body's *rate* is a bound on w^2 over all its modes.

use std::f64::consts::PI;

use glam::DVec3;

use super::particles::Particles;
use crate::def::{Blower, BodyDef, BodySetting, Gas, Material, MaterialField};

/// Cloth buckles between its particles, so it resists compression with this share of its stiffness.
pub const SLACKNESS: f32 = 0.2;
/// A body whose load would pass this is made softer. The rest is left for damping.
pub const MAX_LOAD: f64 = 0.8;
/// The load that stiffness and damping together may reach. The rest is a margin for rounding.
pub const FULL_LOAD: f64 = 0.97;
/// The load that `"auto"` aims for where the rate is a tight bound. Higher costs accuracy in the
/// fastest modes, and lower costs substeps.
const USUAL_LOAD: f64 = 0.6;
/// The longest substep that `"auto"` takes, s. With longer ones a soft body's contacts are coarse.
const LONGEST_SUBSTEP: f64 = 1.0 / 600.0;
/// The share of a relative velocity that explicit dampers may take in one substep. At 1 they overshoot.
const MAX_DAMPER_STEP: f64 = 0.7;
/// Keeps a count of substeps that is whole but for rounding from going up by one.
const ROUNDING: f64 = 1e-6;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spring {
    pub ends: [u32; 2],
    /// m.
    pub rest: f32,
    /// N/m, or for generated springs N/m for each pascal of Young's modulus.
    pub stiffness: f32,
    /// N·s/m.
    pub damping: f32,
}

/// The settings of a body that can change while it runs.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Live {
    pub material: Material,
    pub firmness: f64,
    pub gas: Option<Gas>,
    /// Whether it is the material's values for a surface that count, not those for a volume.
    pub is_sheet: bool,
}

impl Live {
    pub fn of(def: &BodyDef) -> Self {
        let is_sheet = def.kind().material_fields() == MaterialField::SHEET;
        Self { material: def.material(), firmness: def.firmness, gas: def.gas(), is_sheet }
    }

    /// Takes a new value, if the setting is one of these.
    pub fn set(&mut self, setting: BodySetting, value: f64) {
        match (setting, &mut self.gas) {
            (BodySetting::Material(field), _) => *self.material.field_mut(field) = value,
            (BodySetting::Firmness, _) => self.firmness = value,
            (BodySetting::Inflation, Some(Gas::Inflation(old)))
            | (BodySetting::Pressure, Some(Gas::Pressure(old)))
            | (BodySetting::BlowerFlow, Some(Gas::Blower(Blower { flow: old, .. })))
            | (BodySetting::BlowerPressure, Some(Gas::Blower(Blower { max_pressure: old, .. }))) => *old = value,
            _ => {}
        }
    }

    /// Pa, or for a sheet N/m.
    pub fn modulus(&self) -> f64 {
        if self.is_sheet { self.material.stretch_stiffness } else { self.material.young }
    }

    /// Of a wave that stretches it, m/s.
    pub fn wave_speed(&self) -> f64 {
        (self.modulus() / self.density()).sqrt()
    }

    /// kg/m³, or for a sheet kg/m².
    fn density(&self) -> f64 {
        if self.is_sheet { self.material.area_density } else { self.material.density }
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
    pub explicit: Vec<Spring>,
    /// Pa for each m³ of gas too much.
    pub gas: f64,
    pub max_pressure: f64,
    /// The description's density over the present one.
    pub inverse_mass_scale: f64,
    /// The rates of the springs, the cells' volume, the gas, and the slow forces, 1/s².
    pub spring_rate: f64,
    pub volume_rate: f64,
    pub gas_rate: f64,
    pub slow_rate: f64,
    /// The fastest that explicit dampers act, 1/s.
    pub damper_rate: f64,
    /// Added to the material's damping ratio.
    pub viscosity: f64,
    /// The bulk modulus of a liquid inside, Pa.
    pub liquid: f64,
    /// An estimate of the slowest wobble, rad/s.
    pub slowest: f64,
    /// The load that `"auto"` aims for. It is higher where the rate is a looser bound.
    pub aim: f64,
    /// s.
    pub longest_substep: f64,
}

impl Stiffness {
    /// What holds for any structure, which then fills in its own constants. `own` is the density
    /// that the particles' masses stand for, and `clamped` whether pins keep the body from turning.
    pub fn new(body: &Particles, live: &Live, own: &Live, clamped: bool, flat: bool) -> Self {
        let material = &live.material;
        let slowest = if live.is_sheet {
            PI * live.wave_speed() / f64::from(body.extent.max_element())
        } else {
            solid_frequency(body.extent.as_dvec3(), material, clamped, flat)
        };
        Self {
            inverse_mass_scale: own.density() / live.density(),
            slowest,
            aim: USUAL_LOAD,
            longest_substep: LONGEST_SUBSTEP,
            ..Self::default()
        }
    }

    /// Slow forces look ahead, which counts as damping, so they weigh more.
    pub fn rate(&self) -> f64 {
        self.spring_rate + self.volume_rate + self.gas_rate + 2.0 * self.slow_rate
    }

    /// The substeps in `duration` seconds that give the body its full stiffness.
    pub fn substeps(&self, duration: f64) -> f64 {
        let per_second = (self.rate() / 4.0 / self.aim)
            .sqrt()
            .max(self.damper_rate / MAX_DAMPER_STEP)
            .max(self.longest_substep.recip());
        (per_second * duration - ROUNDING).ceil().max(1.0)
    }

    /// The load at a substep of `h` seconds, without damping, before any softening.
    pub fn load(&self, h: f64) -> f64 {
        h * h * self.rate() / 4.0
    }

    /// The share of its stiffness that the body keeps at a substep of `h` seconds.
    pub fn share(&self, h: f64) -> f64 {
        (MAX_LOAD / self.load(h)).min((self.load(h) + h * self.damper_rate / 2.0).recip()).min(1.0)
    }
}

/// The slower of shearing and bending, for a box with these sides. The factors are those of the first
/// mode of an Euler-Bernoulli beam and of a shear beam, clamped at one end or free.
fn solid_frequency(extent: DVec3, m: &Material, clamped: bool, flat: bool) -> f64 {
    let (length, thickness) =
        (extent.max_element(), if flat { extent.truncate().min_element() } else { extent.min_element() });
    let (shearing, bending) = if clamped { (0.5 * PI, 3.52) } else { (0.9 * PI, 22.4) };
    let shear_wave = (m.young / (2.0 * (1.0 + m.poisson)) / m.density).sqrt();
    (shearing * shear_wave / length).min(bending * (m.young / m.density / 12.0).sqrt() * thickness / length.powi(2))
}
