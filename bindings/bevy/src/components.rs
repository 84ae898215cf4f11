//! What a game puts on its entities. Changing one of these makes its thing anew, and removing it removes that.

use bevy::prelude::*;
use wobble::def::{BodyDef, ColliderDef, MaterialChoice, Preset, Selector, Shape};

/// Makes an entity a body. Its [`Mesh3d`] becomes one that deforms, and its translation follows the centre of mass.
/// Changing its [`Transform`] teleports it.
#[derive(Component, Debug, Clone)]
#[require(Transform)]
pub struct SoftBody {
    /// The keys of a scene file's `[[body]]`. Places in it are in the entity's frame, as scaled.
    pub def: BodyDef,
    /// A mesh to simulate in place of the entity's, which then rides in it as a skin.
    pub cage: Option<Handle<Mesh>>,
    pub(crate) takes_mesh: bool,
}

impl SoftBody {
    /// A solid with the shape of the entity's mesh. It starts once that has loaded.
    pub fn new(material: Preset) -> Self {
        // The shape is replaced.
        let mut def = BodyDef::new(Shape::Plane);
        def.material = Some(MaterialChoice::Preset(material));
        Self { def, cage: None, takes_mesh: true }
    }

    /// A body with one of wobble's shapes, or with a file that wobble reads. The entity gets a mesh for it.
    pub fn shaped(shape: Shape, material: Preset) -> Self {
        Self::from(Self::new(material).def).with(|def| def.placement.shape = shape)
    }

    /// With these changes to its description.
    pub fn with(mut self, change: impl FnOnce(&mut BodyDef)) -> Self {
        change(&mut self.def);
        self
    }
}

impl From<BodyDef> for SoftBody {
    /// With the description's own shape.
    fn from(def: BodyDef) -> Self {
        Self { def, cage: None, takes_mesh: false }
    }
}

/// A rigid shape that follows its entity's transform, and that bodies cannot move.
#[derive(Component, Debug, Clone)]
#[require(Transform)]
pub struct Collider {
    /// The keys of a scene file's `[[collider]]`. Its `position` and `rotation` are in the entity's frame.
    pub def: ColliderDef,
    pub(crate) takes_mesh: bool,
}

impl Collider {
    /// One of wobble's shapes. A plane, a box, a sphere or a capsule costs less than its mesh would.
    pub fn new(shape: Shape) -> Self {
        ColliderDef::new(shape).into()
    }

    /// The entity's mesh, once that has loaded.
    pub fn mesh() -> Self {
        Self { takes_mesh: true, ..Self::new(Shape::Plane) }
    }

    /// With these changes to its description.
    pub fn with(mut self, change: impl FnOnce(&mut ColliderDef)) -> Self {
        change(&mut self.def);
        self
    }
}

impl From<ColliderDef> for Collider {
    fn from(def: ColliderDef) -> Self {
        Self { def, takes_mesh: false }
    }
}

/// Holds a part of another entity's body, and carries it along with this entity's transform.
#[derive(Component, Debug, Clone)]
#[require(Transform)]
pub struct Pin {
    /// It has a [`SoftBody`].
    pub body: Entity,
    /// N/m. Default: rigid.
    pub stiffness: Option<f64>,
    pub(crate) part: Part,
}

#[derive(Debug, Clone)]
pub(crate) enum Part {
    Near(Vec3),
    Picked(Selector),
}

impl Pin {
    /// Holds what lay within `reach` of this entity, along the world's axes, when the body was added or last
    /// teleported.
    pub fn near(body: Entity, reach: Vec3) -> Self {
        Self { body, stiffness: None, part: Part::Near(reach) }
    }

    /// Holds the part that a selector picks, such as some vertices or a region.
    pub fn picking(body: Entity, selector: Selector) -> Self {
        Self { body, stiffness: None, part: Part::Picked(selector) }
    }
}

/// Gives an entity the mesh of the body, skin or character with this name: one of a scene file's, or one that was
/// added through [`Wobble`](crate::Wobble). It is drawn where it is simulated, whatever the entity's transform.
#[derive(Component, Debug, Clone)]
#[require(Transform)]
pub struct Surface(pub String);
