//! wobble for C. `include/wobble.h` is generated from these files, comments and all.
//!
//! # Safety
//!
//! Every function has the same terms: a pointer is null, which is refused, or else valid for what its type and its
//! count say; and text ends with a zero.
#![allow(clippy::missing_safety_doc)]
#![expect(clippy::enum_variant_names, reason = "C has one namespace for all constants")]

mod arguments;
mod handles;
mod math;
mod store;

// The header has the functions in this order.
mod version;

mod status;

mod scene;
mod simulation;
mod things;

mod control;
mod meshes;
mod reports;
mod snapshot;

mod characters;
