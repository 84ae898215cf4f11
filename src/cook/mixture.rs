//! What one finite element is made of, and the substeps that such elements need.

use glam::{DVec3, Mat2, Vec2, Vec3};

use super::particles::Particles;
use super::stiffness::{Live, Stiffness};
use super::structures::{BARRIER, SHEAR_MODULUS, Structure};
use crate::def::{Material, Model};
use crate::geometry::area_vector;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Weave {
    None,
    /// As a plain sheet's: linear threads, which shear easily.
    Grid,
    /// Its threads buckle when they are pushed, and stiffen when they are pulled.
    Crimped,
}

/// An element's [`moduli`] are `own` times its body's, which may change as it runs, plus these of its regions.
#[derive(Debug, Clone, Copy)]
pub struct Mixture {
    pub own: f32,
    pub moduli: Vec3,
    /// Over its body's.
    pub density: f32,
    /// The rest is that of whichever material it has most of.
    pub is_rubbery: bool,
    pub weave: Weave,
    pub yield_strain: Option<f32>,
    pub tear_strain: Option<f32>,
    /// The cosine and the sine of the angle from a triangle's first edge to its warp.
    pub grain: Vec2,
}

/// | Of | x | y | z |
/// |---|---|---|---|
/// | A solid | Shear modulus | Lamé's first parameter | |
/// | A shell | Stretch stiffness | Shear stiffness, if it is woven | Bending stiffness |
/// | A rope | Young's modulus | The same in bending | |
pub fn moduli(structure: &Structure, m: &Material) -> DVec3 {
    match structure {
        Structure::Lattice(_) => {
            let shear = m.young / (2.0 * (1.0 + m.poisson));
            DVec3::new(shear, 2.0 * shear * m.poisson / (1.0 - 2.0 * m.poisson), 0.0)
        }
        Structure::Rod(_) => DVec3::new(m.young, m.young / f64::from(m.law.strands), 0.0),
        _ => {
            let shear = m.law.shear_stiffness.unwrap_or(SHEAR_MODULUS * m.stretch_stiffness);
            DVec3::new(m.stretch_stiffness, shear, m.bend_stiffness)
        }
    }
}

impl Mixture {
    /// From the share that it has of each material, of which the first is the body's.
    pub fn new(structure: &Structure, materials: &[Material], shares: &[f32]) -> Self {
        let density = |m: &Material| if structure.is_cloth() { m.area_density } else { m.density };
        let parts = || materials.iter().zip(shares.iter().map(|&share| f64::from(share)));
        let law = parts().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(materials[0].law, |(material, _)| material.law);
        let is_rubbery = law.model == Model::NeoHookean;
        Self {
            own: shares[0],
            moduli: parts().skip(1).map(|(m, share)| moduli(structure, m) * share).sum::<DVec3>().as_vec3(),
            density: (parts().map(|(m, share)| density(m) * share).sum::<f64>() / density(&materials[0])) as f32,
            is_rubbery,
            weave: match structure {
                _ if is_rubbery || !structure.is_cloth() => Weave::None,
                _ if law.shear_stiffness.is_some() => Weave::Crimped,
                Structure::Sheet(_) => Weave::Grid,
                _ => Weave::None,
            },
            yield_strain: law.yield_strain.map(|strain| strain as f32),
            tear_strain: law.tear_strain.map(|strain| strain as f32),
            grain: Vec2::X,
        }
    }

    /// In a body that has these.
    pub fn moduli_in(&self, of_body: DVec3) -> DVec3 {
        of_body * f64::from(self.own) + self.moduli.as_dvec3()
    }

    /// The directions of a triangle's warp and weft at rest.
    pub fn threads(&self, triangle: [Vec3; 3]) -> [Vec3; 2] {
        let (first, normal) = ((triangle[1] - triangle[0]).normalize(), area_vector(triangle).normalize());
        let warp = first * self.grain.x + normal.cross(first) * self.grain.y;
        [warp, normal.cross(warp)]
    }

    /// A triangle's two edges from its first corner, as lengths along those.
    pub fn along_threads(&self, triangle: [Vec3; 3]) -> Mat2 {
        let [warp, weft] = self.threads(triangle);
        let edge = |end: Vec3| Vec2::new(warp.dot(end - triangle[0]), weft.dot(end - triangle[0]));
        Mat2::from_cols(edge(triangle[1]), edge(triangle[2]))
    }

    /// A bound on a triangle's stiffness in any way of stretching, N/m.
    pub fn membrane_bound(&self, of_body: DVec3) -> f64 {
        let moduli = self.moduli_in(of_body);
        match self.weave {
            // Rubber that is pulled both ways is twice as stiff.
            Weave::None => moduli.x * if self.is_rubbery { 2.0 } else { 1.0 },
            Weave::Grid | Weave::Crimped => moduli.x.max(2.0 * moduli.y),
        }
    }
}

/// Puts the constants of finite elements in place of those that their structure has filled in.
pub fn fit(structure: &Structure, mixtures: &[Mixture], body: &Particles, live: &Live, s: &mut Stiffness) {
    let own = moduli(structure, &live.material);
    // The squared speed of a wave in the element where that is highest, for some measure of its stiffness.
    let fastest = |stiffness: &dyn Fn(&Mixture, DVec3) -> f64| {
        let each = mixtures.iter().map(|it| stiffness(it, it.moduli_in(own)) / f64::from(it.density));
        each.fold(0.0, f64::max) / live.material.density
    };
    s.axis = own;
    match structure {
        Structure::Lattice(lattice) => {
            // As `physics/continuum.wesl` bounds a cell at rest.
            let slopes = lattice.cell.as_dvec3().powf(-2.0);
            let stiffness = |mixture: &Mixture, moduli: DVec3| {
                let [shear, lame, _] = moduli.to_array();
                let of_volume = if mixture.is_rubbery { lame + shear } else { lame.max(shear) };
                2.0 * shear * slopes.max_element() + of_volume * slopes.element_sum()
            };
            (s.spring_rate, s.volume_rate, s.barrier) = (4.0 * fastest(&stiffness), 0.0, BARRIER * own.x);
        }
        Structure::Shell(shell) => {
            let stiffness = |index: usize| [mixtures[index].membrane_bound(own), mixtures[index].moduli_in(own).z];
            [s.spring_rate, s.slow_rate] =
                shell.rates(body.rest, body.masses, stiffness).map(|it| it * s.inverse_mass_scale);
        }
        Structure::Rod(rod) => {
            let shortest = rod.stretching.springs.iter().map(|it| f64::from(it.rest)).fold(f64::MAX, f64::min);
            // It bends in every substep, and not only in the slow ones.
            let stiffness = |_: &Mixture, moduli: DVec3| moduli.x + moduli.y * (rod.radius / shortest).powi(2);
            (s.spring_rate, s.slow_rate) = (4.0 * fastest(&stiffness) / shortest.powi(2), 0.0);
        }
        _ => unreachable!("no other structure has mixtures"),
    }
}
