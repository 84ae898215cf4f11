//! Puts the shader files together.

use super::cut::Cut;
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
    pub colliders: bool,
    pub self_contact: bool,
}

/// What both the solver and the skins start with.
fn common(cut: Cut) -> String {
    shared::constants()
        + &shared::structs().iter().map(|declared| declared.wgsl()).collect::<String>()
        + if cut.wide { shaders!("common/words64") } else { shaders!("common/words32") }
        + shaders!("common/math", "common/particle", "common/binding")
}

pub fn solver(features: Features, cut: Cut) -> String {
    let [lattice, sheet, shell, springs] = features.structures;
    let switches = [
        ("LATTICE", lattice),
        ("SHEET", sheet),
        ("SHELL", shell),
        ("SPRINGS", springs),
        ("CONTACT", features.contact),
        ("LINKS", features.links),
        ("SENSORS", features.sensors),
        ("COLLIDERS", features.colliders),
        ("SELF_CONTACT", features.self_contact),
    ];
    let in_topology = |name| ["Surface", "Binding", "Anchor", "Link"].contains(&name);
    [
        common(cut),
        shared::structs()
            .iter()
            .filter(|declared| in_topology(declared.name))
            .map(|declared| declared.loader())
            .collect(),
        switches.map(|(name, on)| format!("const HAS_{name} = {on};\n")).concat(),
        format!("const TASK_LANES = {}u;\n", cut.task_lanes()),
        format!("const SLACKNESS = {SLACKNESS:?};\n"),
        shaders!("common/buffers").into(),
        if cut.wide { shaders!("solver/sums64").into() } else { shaders!("solver/sums32").into() },
        shaders!("solver/slots", "solver/air", "solver/gas", "solver/cells", "solver/sheet", "solver/shell").into(),
        shaders!("solver/springs", "solver/forces", "solver/colliders", "solver/impulses", "solver/particles").into(),
        shaders!("solver/points", "solver/closest", "solver/pairs", "solver/trees", "solver/broad").into(),
        shaders!("solver/sift", "solver/narrow", "solver/inside", "solver/bodies", "solver/marks").into(),
        if cut.wide { shaders!("solver/solo").into() } else { String::new() },
    ]
    .concat()
}

pub fn skin(cut: Cut) -> String {
    common(cut) + shaders!("solver/skin")
}
