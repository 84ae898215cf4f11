//! Asking for the forces between things.

use glam::DVec3;

use super::engine::Simulation;
use super::snapshot::{ContactForce, Snapshot};
use crate::def::Fault;
use crate::world::Subject;
use crate::{Error, Result};

impl Simulation {
    /// Measures the force between every two things that touch from the next frame on, or stops doing so. That slows
    /// contact a little, and the first time compiles the shaders again, unless [`Setup`](crate::Setup) has asked for it.
    /// A scene with a probe of a contact always measures them.
    pub fn measure_forces(&mut self, is_wanted: bool) {
        self.wants_forces = is_wanted;
        self.keep_measuring();
    }

    /// For a world that is new, or may have been saved with another wish.
    pub(super) fn keep_measuring(&mut self) {
        let has_probe = self.cooked().probes.iter().any(|probe| probe.subject == Subject::Contact);
        self.director.world.measure_forces(self.wants_forces || has_probe);
    }

    /// Those of the newest frame that has come back, which is a few frames old and costs no wait. It is `None` unless
    /// they are [measured](Self::measure_forces).
    pub fn contact_forces(&self) -> Option<&[ContactForce]> {
        self.world().measures_forces().then_some(&self.log.forces.contacts)
    }

    /// The sum of those on the collider, body or skin with this name, N, and their torque about a point, N·m.
    pub fn force_on(&self, name: &str, about: DVec3) -> Result<(DVec3, DVec3)> {
        if !self.world().measures_forces() {
            return Err(Error::Input("forces are not being measured; call `measure_forces(true)` first".into()));
        }
        let names = || self.world().names().map(|(_, name)| name);
        if names().all(|other| other != name) {
            return Err(Fault::unknown("", "body, skin or collider", name, names()).into_error("force_on"));
        }
        Ok(self.log.forces.total(&[name.into()], None, about))
    }

    /// A snapshot of the newest frame that has come back, with its forces if they are measured.
    pub(super) fn with_forces(&self, mut snapshot: Snapshot) -> Snapshot {
        if self.world().measures_forces() {
            self.log.forces.fill_in(&mut snapshot, &self.cooked().probes, self.world().def.is_flat());
        }
        snapshot
    }
}
