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
    /// Cuts every solid, cloth, balloon and rope that crosses the blade's area as it is now, and returns those that it
    /// has cut. It waits for the GPU, and may compile a shader unless [`every_feature`](crate::Setup::every_feature)
    /// is on. Worn bodies are not cut.
    ///
    /// ```
    /// use wobble::def::Blade;
    /// use wobble::glam::DVec3;
    /// use wobble::{Detail, Scene, Simulation};
    ///
    /// let scene = Scene::parse("[[body]]\nshape = { rope = { length = 1 } }\nself_contact = false")?;
    /// let mut simulation = Simulation::new(&scene)?;
    /// simulation.cut(&Blade::swept(DVec3::new(0.0, 1.0, -1.0), DVec3::new(0.0, 1.0, 1.0), DVec3::Y * -2.0))?;
    /// assert_eq!(simulation.read(Detail::Summary)?.bodies[0].pieces, 2);
    /// # Ok::<(), wobble::Error>(())
    /// ```
    pub fn cut(&mut self, blade: &Blade) -> Result<Vec<BodyId>> {
        check::blade(blade, self.world().def.is_flat()).map_err(|fault| fault.into_error("blade"))?;
        self.finish()?;
        self.cut_among(blade, |_| true)
    }

    /// The same for one body. Returns whether the blade went through any of it.
    pub fn cut_body(&mut self, body: impl Into<Reference<BodyId>>, blade: &Blade) -> Result<bool> {
        check::blade(blade, self.world().def.is_flat()).map_err(|fault| fault.into_error("blade"))?;
        let body = self.find_body(&body.into())?;
        if !body.cooked.def.can_be_cut(body.cooked.flat) {
            let (name, remedy) = (&body.name, "only a solid, cloth, a balloon or a rope that is not worn can");
            return Err(Error::Input(format!("\"{name}\" cannot be cut; {remedy}")));
        }
        let id = body.id;
        self.finish()?;
        self.cut_among(blade, |other| other == id).map(|cut| !cut.is_empty())
    }

    /// With no frame in flight.
    fn cut_among(&mut self, blade: &Blade, is_meant: impl Fn(BodyId) -> bool) -> Result<Vec<BodyId>> {
        let bodies = self.world().bodies().filter(|it| is_meant(it.id) && it.cooked.def.can_be_cut(it.cooked.flat));
        let mut cut = Vec::new();
        for (id, origin, motion) in self.read_motions(&bodies.map(|body| body.id).collect())? {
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
    pub(super) fn part(&mut self) -> Result<()> {
        let overstrained = std::mem::take(&mut self.log.overstrained);
        for (id, _, motion) in self.read_motions(&overstrained)? {
            if self.director.world.tear(id, motion)? {
                self.note_parting(id, EventKind::Tear);
            }
        }
        let cooked = self.cooked().clone();
        for index in std::mem::take(&mut self.director.due_cuts) {
            let (cut, meant) = (&cooked.scene.cuts[index], cooked.bodies_to_cut(index));
            if self.cut_among(&cut.blade, |id| meant.as_ref().is_none_or(|ids| ids.contains(&id.0)))?.is_empty() {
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
    fn read_motions(&mut self, ids: &BTreeSet<BodyId>) -> Result<Vec<(BodyId, DVec3, Motion)>> {
        if !ids.is_empty() && self.world().is_ahead() {
            self.catch_up(self.gpu().encoder())?;
        }
        let (gpu, buffers) = (self.gpu(), self.runner.solver.buffers());
        let read = |section: Section, first: u32, count: u32| {
            let (buffer, bytes) = buffers.part(section, first + count);
            let range = bytes.end - 4 * u64::from(count) * section.stride()..bytes.end;
            if count == 0 { Ok(Vec::new()) } else { gpu.guard(|| gpu.read_words(buffer, range))? }
        };
        let motion = |id: BodyId| {
            let Some(resident) = self.world().body(id).map(|body| &body.resident) else { return Ok(None) };
            let record = &resident.record;
            let particles = read(Section::Points, record.first, record.count)?;
            let origin = Reading::of_one(&[], &read(Section::BodyStates, resident.slot.start, 1)?).origin(0);
            let states = read(Section::ElementStates, record.states, record.element_count * record.state_size)?;
            let (particles, states) = (bytemuck::pod_collect_to_vec(&particles), bytemuck::pod_collect_to_vec(&states));
            Ok(Some((id, origin, Motion { particles, states })))
        };
        ids.iter().filter_map(|&id| motion(id).transpose()).collect()
    }
}
