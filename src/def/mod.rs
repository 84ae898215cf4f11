//! Plain descriptions of what a world holds: bodies, colliders, characters, skins and attachments.
//!
//! Their fields are the keys of a scene file, with the same units and defaults. Keys that several kinds of thing
//! share are grouped, as under `placement` and `look`. Start from `new` or `default` and change what you need; later
//! versions will add fields.
//!
//! ```
//! use wobble::def::{BodyDef, MaterialChoice, Preset, Shape};
//! use wobble::glam::DVec3;
//!
//! let mut ball = BodyDef::new(Shape::Sphere(0.1));
//! ball.placement.position = DVec3::new(0.0, 1.0, 0.0);
//! ball.material = Some(MaterialChoice::Preset(Preset::Jelly));
//! ```

mod appearance;
mod attachment;
mod blade;
mod body;
mod character;
pub(crate) mod check;
mod collider;
mod contact;
mod fault;
mod id;
mod kind;
mod look;
mod material;
mod mesh;
mod region;
pub(crate) mod schema;
mod seam;
mod selector;
mod setting;
mod shape;
mod shape_sizes;
mod skin;
mod spring;
pub(crate) mod suggest;
mod vector;
mod wear;
mod world;

pub(crate) use appearance::Look;
pub use attachment::{AttachmentDef, To};
pub use blade::Blade;
pub(crate) use body::Gas;
pub use body::{Blower, BodyDef, CollideWith};
pub use character::{CharacterCollideWith, CharacterDef, ClipChoice};
pub use collider::ColliderDef;
pub use contact::Contact;
pub(crate) use contact::MAX_GROUPS;
pub(crate) use fault::{Checked, Fault, forbid, require};
pub use id::{AttachmentId, BodyId, ColliderId, Reference, SkinId};
pub use kind::Kind;
#[cfg(test)]
pub(crate) use look::COLOR_NAMES;
pub use look::{Color, LookDef, TextureScale};
pub(crate) use material::{Law, Material, MaterialField};
pub use material::{MaterialChoice, MaterialTable, Model, Preset};
pub use mesh::{MeshData, MeshSource};
pub use region::{Region, RegionLook};
pub use seam::Seam;
pub use selector::{Pin, Selector};
pub(crate) use setting::{BodySetting, Form, PoseSetting, WorldSetting};
pub use shape::{Placement, Shape, Up};
pub(crate) use shape::{angles_of, orientation};
pub use shape_sizes::{Blob, Caps, Column, Layout, Polygon, RandomOutline, Rope, Scaffold, Stairs, Text, Tube};
pub use skin::{Bind, SkinDef};
pub use spring::{Masses, Repulsion, Spring};
pub(crate) use vector::{Angles, FASTEST, LARGEST, LONGEST, Numbers, SHORTEST, Vector};
pub use wear::{ColorChannel, Wear};
pub(crate) use world::EARTH_GRAVITY;
pub use world::{Bounds, Gusts, Substeps, WorldDef};
