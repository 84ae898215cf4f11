//! What is in the world at this moment, and where each thing lies in the solver's buffers.
//!
//! A [`World`] takes cooked things in and out, and turns out an [`Input`](crate::solver::Input) for
//! each frame. It knows nothing of scene files, and holds nothing of the GPU's: a clone of it is the
//! CPU's half of a saved state, and the way to try a change that may fail.

mod ancestry;
mod attachment;
mod body;
mod changes;
mod character;
mod collider;
mod frame;
mod grabbing;
mod hand;
mod holds;
mod install;
mod kinematic;
mod material;
mod new;
mod nudge;
mod pacing;
mod parting;
mod revising;
mod shares;
mod state;
mod stirring;
mod wearing;

pub use ancestry::inherited;
pub use body::Body;
pub use character::Character;
pub use collider::Collider;
pub use frame::{Environment, FRAME_ROUNDING};
pub use kinematic::When;
pub use new::{End, MAX_THINGS, NewAttachment, NewBody, NewCollider, NewSkin, Probe, Subject, Thing};
pub use nudge::Nudge;
pub use state::{Roster, Setting, Visible, World};
