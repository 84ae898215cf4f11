//! A shader's pipelines over one layout of buffers.

use rustc_hash::FxHashMap;
use wgpu::BufferBindingType as Kind;

use super::passes::Pass;
use super::shared::FOLD;
use crate::gpu::Gpu;

/// How a shader binds a buffer.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Uniform,
    /// A small uniform, chosen by an offset at each dispatch.
    Tick,
    Read,
    Write,
}

pub struct Program {
    device: wgpu::Device,
    module: wgpu::ShaderModule,
    accesses: &'static [Access],
    layout: wgpu::BindGroupLayout,
    pipelines: FxHashMap<Pass, wgpu::ComputePipeline>,
}

impl Program {
    pub fn new(gpu: &Gpu, source: String, accesses: &'static [Access]) -> Self {
        let entry = |(binding, &access): (u32, &Access)| {
            let ty = match access {
                Access::Uniform | Access::Tick => Kind::Uniform,
                _ => Kind::Storage { read_only: access == Access::Read },
            };
            let ty =
                wgpu::BindingType::Buffer { ty, has_dynamic_offset: access == Access::Tick, min_binding_size: None };
            wgpu::BindGroupLayoutEntry { binding, visibility: wgpu::ShaderStages::COMPUTE, ty, count: None }
        };
        let entries: Vec<_> = (0..).zip(accesses).map(entry).collect();
        let device = gpu.device.clone();
        let source = wgpu::ShaderSource::Wgsl(source.into());
        Self {
            module: device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("solver"), source }),
            layout: device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries }),
            pipelines: FxHashMap::default(),
            accesses,
            device,
        }
    }

    pub fn bind(&self, buffers: &[&wgpu::Buffer]) -> wgpu::BindGroup {
        let entries: Vec<_> = (0..)
            .zip(buffers.iter().zip(self.accesses))
            .map(|(binding, (buffer, &access))| {
                let size = wgpu::BufferSize::new(if access == Access::Tick { 16 } else { 0 });
                wgpu::BindGroupEntry {
                    binding,
                    resource: wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size }),
                }
            })
            .collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.layout,
            entries: &entries,
        })
    }

    /// Runs an entry point, compiling it the first time.
    pub fn dispatch(&mut self, compute: &mut wgpu::ComputePass, pass: Pass, groups: u32) {
        let compile = || {
            let layouts = [Some(&self.layout)];
            let descriptor =
                wgpu::PipelineLayoutDescriptor { label: None, bind_group_layouts: &layouts, immediate_size: 0 };
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(pass),
                layout: Some(&self.device.create_pipeline_layout(&descriptor)),
                module: &self.module,
                entry_point: Some(pass),
                compilation_options: wgpu::PipelineCompilationOptions::default(),
                cache: None,
            })
        };
        compute.set_pipeline(self.pipelines.entry(pass).or_insert_with(compile));
        compute.dispatch_workgroups(groups.min(FOLD), groups.div_ceil(FOLD), 1);
    }
}

/// Makes the solver's buffers, and refuses any that the adapter could not bind.
pub struct Allocator<'a> {
    pub gpu: &'a Gpu,
}

impl Allocator<'_> {
    /// `remedy` says which setting makes `what` smaller.
    pub fn check(&self, what: &str, bytes: u64, remedy: &str) -> crate::Result<()> {
        let most = self.gpu.largest_binding();
        let mebibytes = |bytes: u64| bytes.div_ceil(1 << 20);
        let cause = || {
            format!(
                "{what} need {} MiB, and {} binds at most {} MiB",
                mebibytes(bytes),
                self.gpu.info.name,
                mebibytes(most)
            )
        };
        if bytes <= most { Ok(()) } else { Err(crate::Error::Input(format!("{}; {remedy}", cause()))) }
    }

    /// A storage buffer of zeros. It is never empty, and holds at least `record` bytes.
    pub fn zeros(&self, label: &str, bytes: u64, record: usize) -> wgpu::Buffer {
        use wgpu::BufferUsages as Usage;
        self.buffer(label, bytes.max(record as u64), Usage::STORAGE | Usage::VERTEX | Usage::COPY_SRC)
    }

    pub fn filled<T: bytemuck::Pod>(&self, label: &str, records: &[T]) -> wgpu::Buffer {
        let buffer = self.zeros(label, size_of_val(records) as u64, size_of::<T>());
        self.gpu.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(records));
        buffer
    }

    pub fn uniform<T: bytemuck::Pod>(&self, label: &str, records: &[T]) -> wgpu::Buffer {
        let buffer = self.buffer(label, size_of_val(records) as u64, wgpu::BufferUsages::UNIFORM);
        self.gpu.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(records));
        buffer
    }

    fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        self.gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }
}
