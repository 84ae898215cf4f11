//! Springs listed one by one, whose stiffness follows the material's Young's modulus.

use glam::{DVec3, Vec3};

use super::elastic::Elastic;
use super::explicit::stored_in;
use crate::cook::particles::Particles;
use crate::cook::stiffness::{Live, Spring, Stiffness};

/// A particle whose squared frequency is over this times the median is made heavier.
const STIFFEST: f64 = 1.5;

#[derive(Clone)]
pub struct Network {
    pub springs: Vec<Spring>,
    /// The highest squared frequency for a modulus of 1 Pa.
    pub rate: f64,
}

impl Elastic for Network {
    fn edges(&self, _: bool) -> Vec<[u32; 2]> {
        self.springs.iter().map(|spring| spring.ends).collect()
    }

    fn listed(&self) -> Option<&[Spring]> {
        Some(&self.springs)
    }

    fn fit(&self, _: &Particles, live: &Live, s: &mut Stiffness) {
        s.axis.x = live.material.young;
        s.spring_rate = self.rate * live.material.young * s.inverse_mass_scale;
    }

    fn energy(&self, _: &[Vec3], stiffness: &Stiffness, x: &[DVec3], _: &[bool]) -> f64 {
        stiffness.axis.x * stored_in(&self.springs, x)
    }
}

/// Mass scaling: raises the lightest masses so that no particle needs far more substeps than most, and keeps the
/// total. Returns the highest stiffness over mass.
pub fn even_out(masses: &mut [f32], stiffness: &[f64]) -> f64 {
    let rates = |masses: &[f32]| stiffness.iter().zip(masses).map(|(k, &m)| k / f64::from(m)).collect::<Vec<f64>>();
    let total: f64 = masses.iter().map(|&m| f64::from(m)).sum();
    let mut sorted = rates(masses);
    sorted.sort_by(f64::total_cmp);
    let ceiling = STIFFEST * sorted[sorted.len() / 2].max(1e-30);
    masses.iter_mut().zip(stiffness).for_each(|(mass, k)| *mass = mass.max((k / ceiling) as f32));
    let share = (total / masses.iter().map(|&m| f64::from(m)).sum::<f64>()) as f32;
    masses.iter_mut().for_each(|mass| *mass *= share);
    rates(masses).into_iter().fold(0.0, f64::max)
}
