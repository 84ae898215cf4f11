//! A rigid body: one particle at its centre of mass, which also has a rotation and a spin.

use glam::{DQuat, DVec3, Vec3};

use super::elastic::Elastic;
use crate::cook::binding::Binding;
use crate::cook::particles::Particles;
use crate::cook::stiffness::{Live, Stiffness};

#[derive(Clone)]
pub struct Rigid {
    /// From its principal axes, which start at its centre of mass, to the shape's coordinates.
    pub axes: DQuat,
    pub center: DVec3,
    /// Its moments of inertia about those over its mass, m². The one about y lies between the others.
    pub moments: DVec3,
    /// From its centre to its furthest point, m.
    pub radius: f32,
    /// The sides of the box around it along those axes, m.
    pub sides: Vec3,
    /// What it shows the wind on average, m².
    pub frontal_area: f32,
    /// Of a cylinder, along the principal axes. Otherwise it is zero.
    pub rolling_axis: Vec3,
}

impl Rigid {
    /// For a point in the shape's coordinates.
    pub fn place_of(&self, point: Vec3) -> Vec3 {
        (self.axes.inverse() * (point.as_dvec3() - self.center)).as_vec3()
    }

    pub fn bind_all(&self, points: &[Vec3]) -> Vec<Binding> {
        points.iter().map(|&point| Binding::Rigid(self.place_of(point))).collect()
    }

    /// The energy of turning at `spin` rad/s about the principal axes, J/kg.
    pub fn turning_energy(&self, spin: DVec3) -> f64 {
        self.moments.dot(spin * spin) / 2.0
    }
}

impl Elastic for Rigid {
    fn edges(&self, _: bool) -> Vec<[u32; 2]> {
        Vec::new()
    }

    /// Nothing in it vibrates, so it asks nothing of the substep.
    fn fit(&self, _: &Particles, _: &Live, stiffness: &mut Stiffness) {
        stiffness.slowest = 0.0;
    }

    fn energy(&self, _: &[Vec3], _: &Stiffness, _: &[DVec3], _: &[bool]) -> f64 {
        0.0
    }

    fn bind(&self, body: &Particles, _: Option<&[u32]>, points: &[Vec3]) -> Vec<Binding> {
        points.iter().map(|&point| Binding::Rigid(self.place_of(body.to_shape.transform_point3(point)))).collect()
    }

    fn sites(&self, _: &Particles) -> Vec<Binding> {
        vec![Binding::Rigid(Vec3::ZERO)]
    }
}
