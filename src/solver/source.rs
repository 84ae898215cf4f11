//! Puts the shader files together.

use super::shared;
use crate::model::SLACKNESS;

macro_rules! shaders {
    ($($name:literal),*) => { concat!($(include_str!(concat!("../../shaders/", $name, ".wgsl")),)*) };
}

/// What a scene has. The shaders leave out the code for the rest.
#[derive(Debug, Clone, Copy, Default)]
pub struct Features {
    /// By [`shared::Body::structure`].
    pub structures: [bool; 4],
    /// Whether any surfaces can meet.
    pub pairs: bool,
    /// Whether there are pairs, links, or points that ride on particles.
    pub contact: bool,
    pub links: bool,
    pub sensors: bool,
}

fn declarations() -> String {
    shared::constants() + &shared::structs().iter().map(|declared| declared.wgsl()).collect::<String>()
}

pub fn solver(features: Features) -> String {
    let [lattice, sheet, shell, springs] = features.structures;
    let switches = [
        ("LATTICE", lattice),
        ("SHEET", sheet),
        ("SHELL", shell),
        ("SPRINGS", springs),
        ("CONTACT", features.contact),
        ("LINKS", features.links),
        ("SENSORS", features.sensors),
    ];
    let in_topology = |name| ["Surface", "Binding", "Anchor", "Link"].contains(&name);
    [
        declarations(),
        shared::structs()
            .iter()
            .filter(|declared| in_topology(declared.name))
            .map(|declared| declared.loader())
            .collect(),
        switches.map(|(name, on)| format!("const HAS_{name} = {on};\n")).concat(),
        format!("const SLACKNESS = {SLACKNESS:?};\n"),
        shaders!("common/math", "common/buffers", "common/binding").into(),
        shaders!("solver/slots", "solver/air", "solver/gas", "solver/cells", "solver/sheet", "solver/shell").into(),
        shaders!("solver/springs", "solver/forces", "solver/colliders", "solver/impulses", "solver/particles").into(),
        shaders!("solver/points", "solver/closest", "solver/pairs", "solver/trees", "solver/narrow").into(),
        shaders!("solver/inside", "solver/bodies", "solver/marks").into(),
    ]
    .concat()
}

pub fn skin() -> String {
    declarations() + shaders!("common/math", "common/binding", "solver/skin")
}
