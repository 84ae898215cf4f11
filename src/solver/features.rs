//! What a world has, or has had. The shaders leave out the code for the rest, and a frame the passes.

use super::shared::{CONTINUUM, CORD, FABRIC, LATTICE, RIGID_BODY, SHEET};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Features {
    /// By `shared::Body::structure`.
    pub structures: [bool; 8],
    /// Whether any surfaces can meet.
    pub pairs: bool,
    /// Whether there are pairs, links or embedded points.
    pub contact: bool,
    pub links: bool,
    pub sensors: bool,
    pub colliders: bool,
    pub self_contact: bool,
    /// Whether any visible mesh curves between its particles.
    pub curves: bool,
    /// Whether the forces between things can be measured.
    pub forces: bool,
    pub characters: bool,
}

impl Features {
    pub const ALL: Self = Self {
        structures: [true; 8],
        pairs: true,
        contact: true,
        links: true,
        sensors: true,
        colliders: true,
        self_contact: true,
        curves: true,
        forces: true,
        characters: true,
    };

    /// All that a program can ask for. Its meshes are never curved.
    pub const OF_LIBRARY: Self = Self { curves: false, ..Self::ALL };

    pub fn has_sheets(self) -> bool {
        self.structures[SHEET as usize]
    }

    pub fn has_rigid(self) -> bool {
        self.structures[RIGID_BODY as usize]
    }

    /// Whether any body is of finite elements.
    pub fn has_elements(self) -> bool {
        [CONTINUUM, FABRIC, CORD].iter().any(|&structure| self.structures[structure as usize])
    }

    /// Whether anything can ask for shorter substeps, so that all the bodies have to keep in step.
    pub fn refines(self) -> bool {
        self.contact || [LATTICE, CONTINUUM, FABRIC].iter().any(|&structure| self.structures[structure as usize])
    }

    /// What holds for `@if`. A driver spends time even on code that a constant rules out, so large parts go by these.
    pub fn conditions(self) -> Vec<&'static str> {
        let [.., continuum, fabric, cord] = self.structures;
        let all = [
            ("elements", self.has_elements()),
            ("continuum", continuum),
            ("fabric", fabric),
            ("cord", cord),
            ("rigid", self.has_rigid()),
            ("forces", self.forces),
            ("characters", self.characters),
        ];
        all.into_iter().filter_map(|(name, holds)| holds.then_some(name)).collect()
    }

    /// The constants that the shaders branch on.
    pub fn wgsl(self) -> String {
        let [lattice, sheet, shell, springs, rigid, continuum, fabric, _] = self.structures;
        let switches = [
            ("LATTICE", lattice),
            ("SHEET", sheet),
            ("SHELL", shell),
            ("SPRINGS", springs),
            ("RIGID", rigid),
            ("CONTINUUM", continuum),
            ("FABRIC", fabric),
            ("ELEMENTS", self.has_elements()),
            ("CONTACT", self.contact),
            ("REFINEMENT", self.refines()),
            ("LINKS", self.links),
            ("SENSORS", self.sensors),
            ("COLLIDERS", self.colliders),
            ("SELF_CONTACT", self.self_contact),
            ("CURVES", self.curves),
        ];
        switches.map(|(name, on)| format!("const HAS_{name} = {on};\n")).concat()
    }
}
