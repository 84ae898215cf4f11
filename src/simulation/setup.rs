//! Where and how a simulation runs.

use crate::gpu::{Choice, Gpu, ScheduleKind};
use crate::{Error, Result};

/// WebGPU's default limit, all of which the solver uses.
const STORAGE_BUFFERS: u32 = 8;

/// How to [`start`](crate::Simulation::start) a simulation. Begin with `default` and change what you need.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Setup {
    /// Your own device, which needs no more than WebGPU's default limits. Default: the best adapter.
    pub device: Option<(wgpu::Device, wgpu::Queue)>,
    /// Default: what the variable `WOBBLE_SCHEDULE` says, or else the one that suits the adapter.
    pub schedule: Option<ScheduleKind>,
    /// Compiles the shaders for every kind of body and contact at the start, so that nothing that you add
    /// later has to wait for that. Frames cost a little more.
    /// Default: only for what the scene has.
    pub every_feature: bool,
    /// [Measures the forces](crate::Simulation::measure_forces) between things from the start. Default: `false`.
    pub forces: bool,
    /// Another simulation's, which takes the place of the best adapter.
    pub(crate) shared: Option<Gpu>,
}

impl Setup {
    pub(crate) fn open(&self) -> Result<Gpu> {
        let mut gpu = match &self.device {
            None => self.shared.clone().map_or_else(|| Gpu::open(&Choice::default()), Ok)?,
            Some((device, _)) if device.limits().max_storage_buffers_per_shader_stage < STORAGE_BUFFERS => {
                let cause = format!("the solver needs {STORAGE_BUFFERS} storage buffers in a stage");
                return Err(Error::Device(format!("{cause}; ask for `wgpu::Limits::default()`")));
            }
            Some((device, queue)) => Gpu::borrowed(device, queue),
        };
        gpu.schedule = self.schedule;
        Ok(gpu)
    }
}
