//! The kinds of body. Each turns a description into a [`Draft`], and nothing asks for the kind after that.

mod balloon;
mod blob;
mod cloth;
mod network;
mod points;
mod rigid;
pub mod rope;
mod solid;

use super::draft::{Context, Draft};
use crate::def::{Checked, Kind};

pub fn build(context: Context) -> Checked<Draft> {
    match context.def.kind() {
        Kind::Solid => solid::build(context),
        Kind::Cloth => cloth::build(context),
        Kind::Balloon => balloon::build(context),
        Kind::Network => network::build(context),
        Kind::Rope => rope::build(context),
        Kind::Blob => blob::build(context),
        Kind::Rigid => rigid::build(context),
    }
}
