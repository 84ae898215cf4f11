//! Questions about the present state, which wait for the GPU.

use std::sync::Arc;

use glam::DVec3;

use super::engine::Simulation;
use super::gauge::Survey;
use super::measure::Surroundings;
use super::reading::{Extents, Reading};
use super::snapshot::{Detail, Hit, Snapshot};
use crate::Result;
use crate::def::BodyId;
use crate::solver::{Phase, Section};

impl Simulation {
    /// Waits for the frames so far, and takes any later changes to the GPU.
    async fn bring_up_to_date(&mut self) -> Result<()> {
        self.finish_async().await?;
        if self.world().is_ahead() { self.catch_up(self.gpu().encoder()) } else { Ok(()) }
    }

    fn skinning_encoder(&mut self) -> wgpu::CommandEncoder {
        let mut encoder = self.gpu().encoder();
        self.runner.solver.record(&mut encoder, &[Phase::Skinning]);
        encoder
    }

    /// What `read` makes of the whole state.
    pub(super) async fn with_reading<T>(&mut self, read: impl FnOnce(&Self, Reading) -> T) -> Result<T> {
        self.bring_up_to_date().await?;
        let extents = Extents::of(self.world());
        let gpu = self.gpu().clone();
        let encoder = gpu.guard(|| self.skinning_encoder())?;
        let words = gpu.guard_async(self.runner.observer.read(encoder, extents, self.runner.solver.buffers())).await?;
        Ok(read(self, Reading::new(extents, &words)))
    }

    #[doc(hidden)]
    pub async fn read_async(&mut self, detail: Detail) -> Result<Snapshot> {
        self.with_reading(|this, reading| {
            let surroundings = Surroundings::new(&this.director.settings, this.time(), this.world().substep());
            this.with_forces(reading.snapshot(this.world(), &this.cooked().probes, &surroundings, detail))
        })
        .await
    }

    #[doc(hidden)]
    pub async fn cast_ray_async(&mut self, origin: DVec3, direction: DVec3) -> Result<Option<Hit>> {
        self.bring_up_to_date().await?;
        let Some(direction) = direction.try_normalize() else { return Ok(None) };
        let Some(survey) = self.survey()? else {
            let census = self.runner.observer.census(&self.director.world);
            return self.with_reading(|_, reading| reading.cast_ray(&census, origin, direction)).await;
        };
        let gpu = self.gpu().clone();
        let encoder = gpu.guard(|| self.skinning_encoder())?;
        let (gauge, buffers) = (&mut self.runner.observer.gauge, self.runner.solver.buffers());
        gpu.guard_async(gauge.cast_ray(encoder, &survey, buffers, origin, direction)).await
    }

    /// Waits for a body's centre of mass, if it is in the world.
    pub(crate) async fn read_center(&mut self, id: BodyId) -> Result<Option<DVec3>> {
        self.bring_up_to_date().await?;
        let Some(place) = self.world().bodies().position(|body| body.id == id) else { return Ok(None) };
        let Some(survey) = self.survey()? else {
            return Ok(Some(self.read_async(Detail::Summary).await?.bodies[place].center));
        };
        let gpu = self.gpu().clone();
        gpu.guard_async(self.runner.observer.gauge.center(&survey, self.runner.solver.buffers(), place)).await.map(Some)
    }

    /// Waits for the place of one particle, if its body is in the world. It reads nothing else back.
    pub(crate) async fn read_particle(&mut self, id: BodyId, particle: u32) -> Result<Option<DVec3>> {
        self.finish_async().await?;
        let Some(resident) = self.world().body(id).map(|body| &body.resident) else { return Ok(None) };
        let entry = async |section: Section, index: u32| {
            let (buffer, bytes) = self.runner.solver.buffers().part(section, index + 1);
            self.gpu().guard_async(self.gpu().read_words(buffer, bytes.end - 4 * section.stride()..bytes.end)).await
        };
        let point = entry(Section::Points, resident.particles().start + particle).await?;
        let state = entry(Section::BodyStates, resident.slot.start).await?;
        Ok(Some(Reading::of_one(&point, &state).positions(0, &(0..1))[0]))
    }

    /// Of a world that has not changed since its last input. `None` leaves the measuring to the CPU.
    pub(super) fn survey(&mut self) -> Result<Option<Arc<Survey>>> {
        let (world, probes, observer) = (&self.director.world, &self.director.cooked.probes, &mut self.runner.observer);
        let census = observer.census(world);
        self.runner.gpu.guard(|| observer.gauge.survey(world, &census, probes))
    }
}
