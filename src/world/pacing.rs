//! The substep that each body's material is fitted to. Where it is longer than the world's, the GPU lets
//! the body take it while no stiffer one is near: see `shaders/common/pace.wesl`.

use std::collections::BTreeSet;

use super::attachment::Hold;
use super::body::Body;
use super::new::End;
use super::state::World;
use crate::def::BodyId;
use crate::solver::tuning::{self, Pace};

/// A body's own substep is at least this many of the world's, or else the world's. A shorter stride would
/// save little, once it has been rounded to fit a round.
const MIN_STRIDE: f64 = 2.5;
/// Strides make every pair dearer, and a hit is answered one substep later. So there are none unless they
/// spare at least this share of the world's steps of particles.
const MIN_SAVING: f64 = 0.5;

impl World {
    /// For each body, in the next frame. `decay` is that of every velocity.
    pub(super) fn paces(&self, air_density: f64, decay: f64) -> Vec<Pace> {
        let (duration, usual, linked) = (self.def.frame_rate.recip(), self.substep(), self.linked_bodies());
        let own_substep = |body: &Body| {
            let stiffness = &body.material.stiffness;
            let own = duration / f64::from(self.def.substeps_for(stiffness.substeps(duration)));
            // The probes of springs and pins, and the far ends of links, go by the world's substep.
            let keeps_step = body.cooked.shape.structure.is_explicit()
                || linked.contains(&body.id)
                || (decay > 0.0 && !body.pins.is_empty());
            if own >= MIN_STRIDE * usual && !keeps_step { own } else { usual }
        };
        let saved: f64 =
            self.bodies().map(|body| body.cooked.rest.len() as f64 * (1.0 - usual / own_substep(body))).sum();
        let has_strides = saved > MIN_SAVING * self.particle_count() as f64;
        let pace = |body: &Body| {
            let h = if has_strides { own_substep(body) } else { usual };
            Pace { duration, h, slow_every: tuning::slow_every(&body.material.stiffness, h), air_density }
        };
        let mut paces: Vec<Pace> = self.bodies().map(pace).collect();
        // Bodies that keep in step also share their slow steps, so that the others can do without those tasks.
        if !has_strides {
            let slow_every = paces.iter().map(|pace| pace.slow_every).min().unwrap_or(1);
            paces.iter_mut().for_each(|pace| pace.slow_every = slow_every);
        }
        paces
    }

    fn linked_bodies(&self) -> BTreeSet<BodyId> {
        let linked = self.attachments.values().filter(|attachment| matches!(attachment.hold, Hold::Linked(_)));
        let other = |end: End| if let End::Body(other) = end { Some(other) } else { None };
        let attached = linked.flat_map(|attachment| other(attachment.to).into_iter().chain([attachment.body]));
        let pinned = self.bodies().filter(|body| body.own_links().next().is_some()).map(|body| body.id);
        let gripped = self.hand.grips().filter(|grip| grip.joint.is_some()).map(|grip| grip.body);
        attached.chain(pinned).chain(gripped).collect()
    }
}
