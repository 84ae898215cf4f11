//! The choice of what to draw.

use glam::{DVec3, DVec4};

/// A plane that opens the bodies. What is on the camera's side of it is left out.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cut {
    /// 0, 1 or 2, for a plane across x, y or z.
    pub axis: usize,
    /// Where it meets that axis, m.
    pub at: f64,
}

impl Cut {
    pub const AXES: [&str; 3] = ["x", "y", "z"];

    /// As a normal that points away from `eye`, and an offset.
    pub(super) fn plane(self, eye: DVec3) -> DVec4 {
        DVec3::AXES[self.axis].extend(-self.at) * (self.at - eye[self.axis]).signum()
    }
}

/// What a picture shows.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Views {
    /// The visible surfaces of the bodies.
    pub skin: bool,
    /// Every spring as a line coloured by its strain.
    pub springs: bool,
    /// Every particle as a dot, dark where pinned.
    pub particles: bool,
    /// The edges of the lattice cells.
    pub cage: bool,
    /// Colours the skin by strain.
    pub strain: bool,
    /// Sensors, as faint glass.
    pub sensors: bool,
    /// A dot wherever a body touches something.
    pub contacts: bool,
    /// A dot wherever a pin or an attachment holds a body.
    pub pins: bool,
    /// An arrow for the force between every two things that touch, if the simulation measures them.
    pub forces: bool,
    pub cut: Option<Cut>,
}

impl Default for Views {
    fn default() -> Self {
        Self {
            skin: true,
            springs: false,
            particles: false,
            cage: false,
            strain: false,
            sensors: true,
            contacts: false,
            pins: false,
            forces: false,
            cut: None,
        }
    }
}

impl Views {
    /// Opens the bodies, and shows their springs unless something else inside them is on show.
    pub fn cut_at(&mut self, cut: Cut) {
        self.cut = Some(cut);
        self.springs |= !(self.particles || self.cage);
    }

    /// Whether something under the skin is on show, so that the skin has to turn pale and matt.
    pub(super) fn sees_inside(self) -> bool {
        self.springs || self.particles || self.cage || self.contacts || self.cut.is_some()
    }
}
