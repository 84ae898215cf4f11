//! What can hold a body's particles together. Each structure has its forces in a shader, and here
//! its elements, its constants and its energy.

mod elastic;
mod explicit;
mod fill;
mod lattice;
mod network;
mod plate;
mod rigid;
mod ring;
mod rod;
mod sheet;
mod shell;

pub use elastic::Elastic;
pub use explicit::{Explicit, stored_in};
pub use fill::{Grid, solid_volume};
pub use lattice::{BARRIER, Cell, Lattice, MAX_TORN_PARTICLES, SAMPLES, has_room, sample};
pub use network::{Network, even_out};
pub use plate::Plate;
pub use rigid::Rigid;
pub use ring::Ring;
pub use rod::{Rod, frames};
pub use sheet::{SHEAR_MODULUS, Sheet};
pub use shell::{Shell, membrane_stiffness};

#[derive(Clone)]
pub enum Structure {
    Lattice(Lattice),
    Sheet(Sheet),
    Shell(Shell),
    Network(Network),
    Rod(Rod),
    Explicit(Explicit),
    Ring(Ring),
    Rigid(Rigid),
}

impl std::ops::Deref for Structure {
    type Target = dyn Elastic;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Lattice(lattice) => lattice,
            Self::Sheet(sheet) => sheet,
            Self::Shell(shell) => shell,
            Self::Network(network) => network,
            Self::Rod(rod) => rod,
            Self::Explicit(explicit) => explicit,
            Self::Ring(ring) => ring,
            Self::Rigid(rigid) => rigid,
        }
    }
}

impl Structure {
    pub fn rigid(&self) -> Option<&Rigid> {
        if let Self::Rigid(rigid) = self { Some(rigid) } else { None }
    }

    pub fn is_cloth(&self) -> bool {
        matches!(self, Self::Sheet(_) | Self::Shell(_))
    }

    /// Whether each spring has constants of its own, and is softened by itself.
    pub fn is_explicit(&self) -> bool {
        matches!(self, Self::Explicit(_) | Self::Ring(_))
    }
}
