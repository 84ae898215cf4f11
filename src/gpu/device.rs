//! An open device, and what has gone wrong on it.

use std::fmt::Display;
use std::sync::{Arc, OnceLock};

use super::adapter::{self, Choice, instance};
use super::cache::ShaderCache;
use super::panics;
use super::schedule::ScheduleKind;
use crate::{Error, Result};

/// With these, a software driver moves data twice as fast.
pub const WIDE_FEATURES: wgpu::Features =
    wgpu::Features::SHADER_INT64.union(wgpu::Features::SHADER_INT64_ATOMIC_ALL_OPS);

/// Shaders count bytes in 32 bits. WebAssembly has only 4 GiB in all, and cooking takes several times what it makes.
const MAX_BINDING: u64 = if cfg!(target_family = "wasm") { 512 << 20 } else { u32::MAX as u64 };

const LOST: &str = "it was lost";

/// Whether an adapter runs its shaders on the CPU.
pub fn is_software(info: &wgpu::AdapterInfo) -> bool {
    info.device_type == wgpu::DeviceType::Cpu
}

/// wgpu does not say which compiler it found for DX12. But subgroups need DXC, and with it nearly every GPU has them.
#[cfg(feature = "app")]
pub(super) fn slow_start(backend: wgpu::Backend, features: wgpu::Features) -> Option<&'static str> {
    (backend == wgpu::Backend::Dx12 && !features.contains(wgpu::Features::SUBGROUP)).then_some(
        "DirectX 12 seems to have only its old shader compiler here, which is slow to start; use `--backend vulkan`, \
         or put Microsoft's dxcompiler.dll (1.8.2502 or later) beside wobble.exe",
    )
}

/// A device and its queue.
#[derive(Debug, Clone)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// `None` for a device that an embedder handed over.
    pub adapter: Option<wgpu::Adapter>,
    pub info: wgpu::AdapterInfo,
    /// The one that was asked for.
    pub schedule: Option<ScheduleKind>,
    pub shaders: Arc<ShaderCache>,
    /// The first thing that went wrong on the device.
    fault: Arc<OnceLock<String>>,
}

impl Gpu {
    pub fn open(choice: &Choice) -> Result<Self> {
        Self::open_on(&instance(choice)?, choice, None)
    }

    /// Opens the best adapter that fits the choice and can draw to `surface`.
    pub fn open_on(instance: &wgpu::Instance, choice: &Choice, surface: Option<&wgpu::Surface>) -> Result<Self> {
        pollster::block_on(Self::on_adapter(adapter::choose(instance, choice, surface)?, choice.schedule))
    }

    pub(super) async fn on_adapter(adapter: wgpu::Adapter, schedule: Option<ScheduleKind>) -> Result<Self> {
        let mut wanted = wgpu::Features::TIMESTAMP_QUERY;
        wanted.set(WIDE_FEATURES, is_software(&adapter.get_info()));
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("wobble"),
            required_features: adapter.features() & wanted,
            // The shaders keep to the default limits; large scenes need the adapter's buffer sizes.
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) = adapter.request_device(&descriptor).await.map_err(|cause| {
            Error::NoAdapter(if cfg!(target_family = "wasm") {
                format!("cannot open the GPU: {cause}; update the browser, or start it again")
            } else {
                let name = adapter.get_info().name;
                format!("cannot open {name}: {cause}; update its driver, or choose another with --adapter")
            })
        })?;
        let gpu = Self { adapter: Some(adapter), schedule, ..Self::borrowed(&device, &queue) };
        let fault = gpu.fault.clone();
        device.on_uncaptured_error(Arc::new(move |error| drop(fault.set(error.to_string()))));
        let fault = gpu.fault.clone();
        device.set_device_lost_callback(move |_, cause| {
            let says_nothing_more = cause.is_empty() || cause.contains("lost");
            let _ = fault.set(if says_nothing_more { LOST.into() } else { format!("{LOST} ({cause})") });
        });
        Ok(gpu)
    }

    /// Someone else's device, whose error handlers are left alone.
    pub fn borrowed(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self {
            device: device.clone(),
            queue: queue.clone(),
            adapter: None,
            info: device.adapter_info(),
            schedule: None,
            shaders: Arc::new(ShaderCache::new(device)),
            fault: Arc::default(),
        }
    }

    /// Fails if the device is known to have.
    pub fn check(&self) -> Result<()> {
        self.fault.get().map_or(Ok(()), |fault| Err(self.error(fault)))
    }

    /// Finds out whether the device is lost, which on a borrowed one only its owner is told.
    pub(super) fn probe(&self) -> Result<()> {
        self.check()?;
        // A lost device makes invalid buffers, and raises no error over them.
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("probe"),
            size: wgpu::COPY_BUFFER_ALIGNMENT,
            usage: wgpu::BufferUsages::MAP_WRITE | wgpu::BufferUsages::COPY_SRC,
            mapped_at_creation: true,
        });
        if buffer.get_mapped_range(..).is_err() { Err(self.fail(LOST)) } else { Ok(()) }
    }

    /// Notes a fault that the device will not get over, unless there was an earlier one.
    fn fail(&self, cause: impl Display) -> Error {
        self.error(self.fault.get_or_init(|| cause.to_string()))
    }

    /// Notes that a call to wgpu failed. If the device is lost, that is named as the cause.
    pub(super) fn diagnose(&self, symptom: impl Display) -> Error {
        self.probe().err().unwrap_or_else(|| self.fail(symptom))
    }

    fn error(&self, cause: impl Display) -> Error {
        let remedy = if cfg!(target_family = "wasm") {
            "start again, and if it goes on, try a smaller scene or another browser"
        } else {
            "try a smaller scene, a newer driver, or another --backend or --adapter"
        };
        Error::Device(format!("{} failed: {cause}; {remedy}", self.info.name))
    }

    /// Runs `work` unless the device has failed, and turns a panic over a lost device into an error.
    /// Any other panic goes on.
    ///
    /// wgpu panics if the device is lost in a poll, and in helpers such as `create_buffer_init`
    /// and egui's painter. On a borrowed device with no error handler, it also panics at a write to
    /// a buffer that was made after the loss.
    pub fn guard<T>(&self, work: impl FnOnce() -> T) -> Result<T> {
        self.check()?;
        match panics::catch(work) {
            Ok(value) => self.check().map(|()| value),
            Err(panic) => Err(self.probe().err().unwrap_or_else(|| panic.resume())),
        }
    }

    /// Runs the callbacks of finished work, and waits for as much as `how` asks. Reaching a
    /// timeout that it sets is no error.
    pub fn poll(&self, how: wgpu::PollType) -> Result<()> {
        let may_time_out = matches!(how, wgpu::PollType::Wait { timeout: Some(_), .. });
        match self.guard(|| self.device.poll(how))? {
            Ok(_) => Ok(()),
            Err(wgpu::PollError::Timeout) if may_time_out => Ok(()),
            Err(symptom) => Err(self.diagnose(symptom)),
        }
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default())
    }

    /// Why shaders will take long to compile here, and what helps.
    #[cfg(feature = "app")]
    pub fn slow_start(&self) -> Option<&'static str> {
        slow_start(self.info.backend, self.adapter.as_ref()?.features())
    }

    /// The most bytes that a shader can be given in one buffer.
    pub fn largest_binding(&self) -> u64 {
        let limits = self.device.limits();
        limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(MAX_BINDING)
    }
}
