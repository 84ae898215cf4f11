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
    Read,
    Write,
}

pub struct Program {
    device: wgpu::Device,
    module: wgpu::ShaderModule,
    groups: Vec<wgpu::BindGroupLayout>,
    layout: wgpu::PipelineLayout,
    pipelines: FxHashMap<Pass, wgpu::ComputePipeline>,
}

impl Program {
    /// `accesses` has a list for each bind group.
    pub fn new(gpu: &Gpu, source: String, accesses: &[&[Access]]) -> Self {
        let entry = |(binding, &access): (u32, &Access)| {
            let ty = match access {
                Access::Uniform => Kind::Uniform,
                _ => Kind::Storage { read_only: access == Access::Read },
            };
            let ty = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
            wgpu::BindGroupLayoutEntry { binding, visibility: wgpu::ShaderStages::COMPUTE, ty, count: None }
        };
        let device = gpu.device.clone();
        let group = |accesses: &&[Access]| {
            let entries: Vec<_> = (0..).zip(*accesses).map(entry).collect();
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
        };
        let groups: Vec<_> = accesses.iter().map(group).collect();
        let bind_group_layouts: &[_] = &groups.iter().map(Some).collect::<Vec<_>>();
        let source = wgpu::ShaderSource::Wgsl(source.into());
        Self {
            module: device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("solver"), source }),
            layout: device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: None,
                bind_group_layouts,
                immediate_size: 0,
            }),
            pipelines: FxHashMap::default(),
            groups,
            device,
        }
    }

    pub fn bind<'a>(
        &self,
        group: usize,
        buffers: impl IntoIterator<Item = wgpu::BufferBinding<'a>>,
    ) -> wgpu::BindGroup {
        let entry =
            |(binding, buffer)| wgpu::BindGroupEntry { binding, resource: wgpu::BindingResource::Buffer(buffer) };
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.groups[group],
            entries: &(0..).zip(buffers).map(entry).collect::<Vec<_>>(),
        })
    }

    /// Runs an entry point, compiling it the first time.
    pub fn dispatch(&mut self, compute: &mut wgpu::ComputePass, pass: Pass, groups: u32) {
        let compile = || {
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(pass),
                layout: Some(&self.layout),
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
