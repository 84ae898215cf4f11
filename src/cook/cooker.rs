//! Cooks descriptions, and remembers shapes so that each is cooked once.

use std::sync::Arc;

use glam::DAffine3;
use rayon::prelude::*;

use super::assets::Assets;
use super::body::CookedBody;
use super::collider::{self, CookedCollider};
use super::draft::Context;
use super::estimate::Estimate;
use super::garment::Wearer;
use super::painting::painted;
use super::redrawing;
use super::shape::{CookedShape, recipe};
use super::skin::{self, CookedSkin};
use super::smoothing::Budget;
use super::surface::Meshes;
use super::texturing::Texturing;
use crate::def::{BodyDef, Checked, ColliderDef, Fault, Region, SkinDef};
use crate::geometry::Files;

/// How many of the latest shapes are remembered though no body has them any more.
const SPARE_SHAPES: usize = 16;

/// Every description that it is given has passed its [checks](crate::def::check).
#[derive(Clone)]
pub struct Cooker {
    pub assets: Assets,
    flat: bool,
    meshes: Meshes,
    /// How many bodies, skins and colliders share the triangles of a smooth picture.
    pub things: usize,
    /// By their recipes, oldest first.
    shapes: Vec<(BodyDef, Arc<CookedShape>)>,
}

impl Cooker {
    /// Paths start from `files`.
    pub fn new(files: Files, flat: bool, meshes: Meshes) -> Self {
        Self { assets: Assets::new(files), flat, meshes, things: 1, shapes: Vec::new() }
    }

    fn budget(&self) -> Option<Budget> {
        Budget::among(self.things).filter(|_| self.meshes == Meshes::Smooth)
    }

    /// If it is worn, `def` has been [fitted](Wearer::fit) to its `wearer`.
    pub fn body(&mut self, def: &BodyDef, wearer: Option<&Wearer>) -> Checked<Arc<CookedBody>> {
        self.bodies(&[(def, wearer)]).map(|mut all| all.remove(0)).map_err(|(_, fault)| fault)
    }

    /// Cooks them side by side. A fault comes with the index of the first description that has one.
    pub fn bodies(&mut self, defs: &[(&BodyDef, Option<&Wearer>)]) -> Result<Vec<Arc<CookedBody>>, (usize, Fault)> {
        // Each description's place among the shapes, and for each new shape its first description.
        let (mut places, mut new) = (Vec::new(), Vec::<(usize, BodyDef)>::new());
        for (index, (def, _)) in defs.iter().enumerate() {
            self.load(def).map_err(|fault| (index, fault))?;
            let wanted = recipe(def);
            let mut recipes = self.shapes.iter().map(|(recipe, _)| recipe).chain(new.iter().map(|(_, recipe)| recipe));
            let known = recipes.position(|recipe| *recipe == wanted);
            places.push(known.unwrap_or(self.shapes.len() + new.len()));
            new.extend(known.is_none().then_some((index, wanted)));
        }
        let cook = |(index, recipe): (usize, BodyDef)| {
            let shape = CookedShape::new(&recipe, &self.assets, self.flat).map_err(|fault| (index, fault))?;
            Ok((recipe, Arc::new(shape)))
        };
        // Collected in two steps, so that which fault is reported does not depend on the threads.
        let shapes: Vec<_> = new.into_par_iter().map(cook).collect();
        self.shapes.extend(shapes.into_iter().collect::<Result<Vec<_>, _>>()?);
        let place = |index: usize| {
            let (def, wearer) = defs[index];
            let mut body = CookedBody::new(def, self.shapes[places[index]].1.clone(), &self.assets, self.flat)?;
            if let Some(wearer) = wearer {
                body = body.worn_by(wearer, &self.assets)?;
            }
            Ok(Arc::new(self.dressed(body)))
        };
        let bodies: Vec<_> = (0..defs.len()).into_par_iter().map(|i| place(i).map_err(|fault| (i, fault))).collect();
        let mut later = self.shapes.len();
        self.shapes.retain(|(_, shape)| {
            later -= 1;
            later < SPARE_SHAPES || Arc::strong_count(shape) > 1
        });
        bodies.into_iter().collect()
    }

    /// The body with the mesh that it is to be shown with.
    fn dressed(&self, body: CookedBody) -> CookedBody {
        let mut body = if self.meshes == Meshes::AsGiven { body } else { body.refined() };
        if let Some(surface) = self.budget().and_then(|budget| redrawing::finer(&body, budget)) {
            body.surface = Arc::new(surface);
        }
        if let Some(texturing) = Texturing::of(&body.def.look, &body.def.placement.shape, &self.assets) {
            body.surface = Arc::new(redrawing::textured(&body, &texturing));
        }
        if body.def.regions.iter().any(Region::has_own_look) {
            body.surface = Arc::new(painted(&body));
        }
        body
    }

    /// A copy that remembers only the shapes of these bodies.
    pub fn with_shapes_of(&self, bodies: &[&CookedBody]) -> Self {
        let mut copy = self.clone();
        copy.shapes.retain(|(_, shape)| bodies.iter().any(|body| Arc::ptr_eq(&body.shape, shape)));
        copy
    }

    /// See [`Estimate::new`].
    pub fn estimate(&mut self, def: &BodyDef) -> Option<Estimate> {
        self.load(def).ok()?;
        Estimate::new(Context { def, assets: &self.assets, flat: self.flat })
    }

    fn load(&mut self, def: &BodyDef) -> Checked {
        self.assets.load(&def.placement)?;
        self.assets.load_texture(&def.look)?;
        for (i, placement) in def.regions.iter().enumerate().filter_map(|(i, it)| Some((i, it.within.as_ref()?))) {
            self.assets.load(placement).map_err(|fault| fault.under(format_args!("regions.{i}.within")))?;
        }
        def.skin.as_ref().map_or(Ok(()), |skin| self.assets.load(skin).map_err(|fault| fault.under("skin")))
    }

    /// For a world that has about `crowd` colliders.
    pub fn collider(&mut self, def: &ColliderDef, crowd: usize) -> Checked<Arc<CookedCollider>> {
        if let Some(character) = &def.character {
            self.assets.load_rig(&character.mesh).map_err(|cause| Fault::new("mesh", cause))?;
        }
        self.assets.load(&def.placement)?;
        self.assets.load_texture(&def.look)?;
        collider::cook(def, &self.assets, self.flat, crowd, self.budget()).map(Arc::new)
    }

    /// For a copy of `body` that starts moved by `transform`. The skin is placed on one that is moved by `frame`.
    pub fn skin(
        &mut self,
        def: &SkinDef,
        body: &CookedBody,
        frame: DAffine3,
        transform: DAffine3,
    ) -> Checked<Arc<CookedSkin>> {
        self.assets.load(&def.placement)?;
        self.assets.load_texture(&def.look)?;
        let turn = transform.matrix3.as_mat3();
        skin::cook(def, body, frame.inverse(), turn, &self.assets, self.meshes, self.budget()).map(Arc::new)
    }
}
