//! Tears and cuts. They are made between frames, from the state as it comes back from the GPU.

use std::collections::BTreeSet;

use glam::DVec3;

use super::engine::Simulation;
use super::events::{Event, EventKind};
use super::reading::Reading;
use crate::def::{Blade, BodyId, Reference, check};
use crate::solver::Section;
use crate::solver::resident::Motion;
use crate::{Error, Result};

impl Simulation {
    #[doc(hidden)]
    pub async fn cut_async(&mut self, blade: &Blade) -> Result<Vec<BodyId>> {
        check::blade(blade, self.world().def.is_flat()).map_err(|fault| fault.into_error("blade"))?;
        self.finish_async().await?;
        self.cut_among(blade, |_| true).await
    }

    #[doc(hidden)]
    pub async fn cut_body_async(&mut self, body: &Reference<BodyId>, blade: &Blade) -> Result<bool> {
        check::blade(blade, self.world().def.is_flat()).map_err(|fault| fault.into_error("blade"))?;
        let body = self.find_body(body)?;
        if !body.cooked.def.can_be_cut(body.cooked.flat) {
            let (name, remedy) = (&body.name, "only a solid, cloth, a balloon or a rope that is not worn can");
            return Err(Error::Input(format!("\"{name}\" cannot be cut; {remedy}")));
        }
        let id = body.id;
        self.finish_async().await?;
        self.cut_among(blade, |other| other == id).await.map(|cut| !cut.is_empty())
    }

    /// With no frame in flight.
    async fn cut_among(&mut self, blade: &Blade, is_meant: impl Fn(BodyId) -> bool) -> Result<Vec<BodyId>> {
        let bodies = self.world().bodies().filter(|it| is_meant(it.id) && it.cooked.def.can_be_cut(it.cooked.flat));
        let mut cut = Vec::new();
        for (id, origin, motion) in self.read_motions(&bodies.map(|body| body.id).collect()).await? {
            if self.director.world.cut(id, blade, origin, &motion)? {
                self.note_parting(id, EventKind::Cut);
                cut.push(id);
            }
        }
        Ok(cut)
    }

    /// Whether a report or the scene has called for something to come apart.
    pub(super) fn is_parting_due(&self) -> bool {
        !(self.log.overstrained.is_empty() && self.director.due_cuts.is_empty())
    }

    /// With no frame in flight.
    pub(super) async fn part(&mut self) -> Result<()> {
        let overstrained = std::mem::take(&mut self.log.overstrained);
        for (id, _, motion) in self.read_motions(&overstrained).await? {
            if self.director.world.tear(id, motion)? {
                self.note_parting(id, EventKind::Tear);
            }
        }
        let cooked = self.cooked().clone();
        for index in std::mem::take(&mut self.director.due_cuts) {
            let (cut, meant) = (&cooked.scene.cuts[index], cooked.bodies_to_cut(index));
            if self.cut_among(&cut.blade, |id| meant.as_ref().is_none_or(|ids| ids.contains(&id.0))).await?.is_empty() {
                self.warnings.push(cooked.missed_cut(index));
            }
        }
        Ok(())
    }

    fn note_parting(&mut self, id: BodyId, kind: EventKind) {
        let name = self.body_name(id).unwrap_or_default().to_owned();
        if self.world().is_too_fine_to_part(id) {
            self.warnings
                .push(format!("\"{name}\" has too many particles to come apart any further; lower its `resolution`"));
        }
        self.events.push(Event { time: self.time().max(0.0), kind, between: [name.clone(), name] });
    }

    /// For those of these bodies that are still in the world, each with its origin.
    async fn read_motions(&mut self, ids: &BTreeSet<BodyId>) -> Result<Vec<(BodyId, DVec3, Motion)>> {
        if !ids.is_empty() && self.world().is_ahead() {
            self.catch_up(self.gpu().encoder())?;
        }
        let (gpu, buffers) = (self.gpu(), self.runner.solver.buffers());
        let read = async |section: Section, first: u32, count: u32| {
            let (buffer, bytes) = buffers.part(section, first + count);
            let range = bytes.end - 4 * u64::from(count) * section.stride()..bytes.end;
            if count == 0 { Ok(Vec::new()) } else { gpu.guard_async(gpu.read_words(buffer, range)).await }
        };
        let mut motions = Vec::new();
        for &id in ids {
            let Some(resident) = self.world().body(id).map(|body| &body.resident) else { continue };
            let record = &resident.record;
            let particles = read(Section::Points, record.first, record.count).await?;
            let origin = Reading::of_one(&[], &read(Section::BodyStates, resident.slot.start, 1).await?).origin(0);
            let states = read(Section::ElementStates, record.states, record.element_count * record.state_size).await?;
            let (particles, states) = (bytemuck::pod_collect_to_vec(&particles), bytemuck::pod_collect_to_vec(&states));
            motions.push((id, origin, Motion { particles, states }));
        }
        Ok(motions)
    }
}
