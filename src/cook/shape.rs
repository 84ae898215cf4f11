//! The costly half of cooking a body: all that does not depend on where it is, how it moves or what
//! holds it. Bodies that differ only in those share it.

use std::ops::Deref;
use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::assets::Assets;
use super::draft::{Context, Draft};
use super::kinds;
use super::mixture::Mixture;
use super::structures::Structure;
use crate::def::{BodyDef, Checked, Contact, LookDef, Placement, Shape, Wear, require};
use crate::geometry::{DrawMesh, Report};

/// The masses, kg, whose inverses and sums 32-bit floats can hold.
const MASSES: std::ops::Range<f32> = 1e-25..1e25;

#[derive(Clone)]
pub struct CookedShape {
    pub(super) draft: Draft,
    /// One for each of its finite elements, or none if it is all of one linear material.
    pub mixtures: Vec<Mixture>,
    pub draw: Arc<DrawMesh>,
    /// kg.
    pub mass: f64,
    /// Of mass.
    pub center: Vec3,
    /// The sides of a box with the same moments of inertia, m.
    pub extent: Vec3,
    pub spring_count: usize,
    /// What a mesh holds, at the size that it was given.
    pub report: Option<Report>,
}

impl Deref for CookedShape {
    type Target = Draft;

    fn deref(&self) -> &Draft {
        &self.draft
    }
}

/// A description without the keys that its shape does not depend on. Shapes are cooked from this
/// alone, so a key that is not listed here can only keep two bodies from sharing.
pub fn recipe(def: &BodyDef) -> BodyDef {
    BodyDef {
        name: String::new(),
        placement: Placement { position: DVec3::ZERO, rotation: DVec3::ZERO, ..def.placement.clone() },
        velocity: DVec3::ZERO,
        spin: DVec3::ZERO,
        velocities: Vec::new(),
        start_scale: DVec3::ONE,
        pins: Vec::new(),
        regions: Vec::new(),
        seams: Vec::new(),
        restitution: 0.0,
        // Flesh has a material of its own.
        wear: Wear { jiggle: def.wear.jiggle, ..Wear::default() },
        contact: Contact { thickness: def.contact.thickness, ..Contact::default() },
        look: LookDef::default(),
        ..def.clone()
    }
}

/// Its mass, its centre and its extent.
fn totals(draft: &Draft) -> (f64, Vec3, Vec3) {
    let weighted = || draft.rest.iter().zip(draft.masses.iter().map(|&m| f64::from(m)));
    let mass: f64 = weighted().map(|(_, m)| m).sum();
    let center = (weighted().map(|(p, m)| p.as_dvec3() * m).sum::<DVec3>() / mass).as_vec3();
    let spread: DVec3 = weighted().map(|(p, m)| (*p - center).as_dvec3().powf(2.0) * m / mass).sum();
    (mass, center, draft.structure.rigid().map_or((spread * 12.0).powf(0.5).as_vec3(), |rigid| rigid.sides))
}

impl CookedShape {
    pub fn new(recipe: &BodyDef, assets: &Assets, flat: bool) -> Checked<Self> {
        let draft = kinds::build(Context { def: recipe, assets, flat })?;
        let (mass, center, extent) = totals(&draft);
        let is_computable = mass.is_finite() && draft.masses.iter().all(|mass| MASSES.contains(mass));
        require(
            is_computable,
            "",
            "its particles are too light or too heavy to compute with; check its size and density",
        )?;
        let is_mesh = matches!(recipe.visible_placement().shape, Shape::Mesh(_));
        Ok(Self {
            draw: Arc::new(DrawMesh::new(&draft.mesh)),
            mass,
            center,
            extent,
            spring_count: draft.structure.spring_count(),
            report: is_mesh.then(|| Report::new(&draft.mesh)),
            mixtures: Vec::new(),
            draft,
        })
    }

    /// Works out again what follows from its particles and its structure.
    pub(super) fn retotal(&mut self) {
        (self.mass, self.center, self.extent) = totals(&self.draft);
        self.spring_count = self.structure.spring_count();
    }

    /// The first and the last particle of the piece of rope that this one is in.
    pub fn ends_of_rope(&self, particle: u32) -> [u32; 2] {
        let whole = [0, self.rest.len() as u32 - 1];
        match &self.structure {
            Structure::Rod(rod) if self.spring_count < whole[1] as usize => {
                rod.stretches().find(|[_, last]| particle <= *last).unwrap_or(whole)
            }
            _ => whole,
        }
    }
}
