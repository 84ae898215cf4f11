//! Turns descriptions into particles, elements, collision meshes and bindings. Nothing here needs a
//! GPU or knows of a world, and nothing changes once it is cooked.

pub mod advice;
mod assets;
mod binding;
mod body;
mod cavity;
mod collider;
mod collision_mesh;
mod cooker;
mod draft;
mod draping;
mod estimate;
mod kinds;
mod particles;
mod rigid_parts;
mod selection;
mod shape;
mod shapes;
mod skin;
mod smoothing;
mod stiffness;
mod structures;
mod support;
mod surface;
mod tethers;
mod texturing;
mod tree;

pub use binding::Binding;
pub use body::{CookedBody, Start};
pub use cavity::Cavity;
pub use collider::{CookedCollider, Formula};
pub use collision_mesh::{CollisionMesh, SOLID_MARGIN, owns};
pub use cooker::Cooker;
pub use draft::{MAX_PARTICLES, check_particle_count};
pub use estimate::{Arrangement, Bound, Estimate};
pub use particles::Selection;
pub use skin::CookedSkin;
pub use stiffness::{FULL_LOAD, Live, SLACKNESS, Spring, Stiffness};
pub use structures::{Cell, Lattice, Rigid, Shell, Structure, stored_in};
pub use support::{Span, Support};
pub use surface::{Meshes, Surface};
pub use tree::{CLUSTER_LEAVES, Tree};
