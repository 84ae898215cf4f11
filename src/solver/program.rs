//! The pipelines of the passes, for each set of features that a world has had.

use rustc_hash::FxHashMap;
use wgpu::BufferBindingType as Kind;

use super::features::Features;
use super::groups::Resource;
use super::pass_row::Group;
use super::passes::Pass;
use super::schedule::Schedule;
use super::source;
use crate::gpu::{Gpu, side_by_side};

pub struct Program {
    gpu: Gpu,
    schedule: Schedule,
    /// In the order of [`Group::ALL`].
    layouts: [(wgpu::BindGroupLayout, wgpu::PipelineLayout); Group::ALL.len()],
    pub tick_layout: wgpu::BindGroupLayout,
    pipelines: FxHashMap<(Features, Pass), wgpu::ComputePipeline>,
}

fn layout_of(device: &wgpu::Device, bindings: &[(u32, Resource)]) -> wgpu::BindGroupLayout {
    let entry = |&(binding, resource): &(u32, Resource)| {
        let ty = match resource {
            Resource::Layout | Resource::Frame => Kind::Uniform,
            Resource::Read(_) | Resource::EditList => Kind::Storage { read_only: true },
            Resource::Write(_) | Resource::Edited => Kind::Storage { read_only: false },
        };
        let ty = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        wgpu::BindGroupLayoutEntry { binding, visibility: wgpu::ShaderStages::COMPUTE, ty, count: None }
    };
    let entries: Vec<_> = bindings.iter().map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

impl Program {
    pub fn new(gpu: &Gpu, schedule: Schedule) -> Self {
        let device = &gpu.device;
        let tick_layout = layout_of(device, &[(0, Resource::Frame)]);
        let layouts = Group::ALL.map(|group| {
            let layout = layout_of(device, &group.bindings(schedule));
            let bind_group_layouts = &[Some(&layout), Some(&tick_layout)];
            let descriptor = wgpu::PipelineLayoutDescriptor { label: None, bind_group_layouts, immediate_size: 0 };
            let of_pipeline = device.create_pipeline_layout(&descriptor);
            (layout, of_pipeline)
        });
        let pipelines = FxHashMap::default();
        Self { gpu: gpu.clone(), schedule, layouts, tick_layout, pipelines }
    }

    pub fn bind<'a>(&self, group: Group, buffer_for: impl Fn(Resource) -> &'a wgpu::Buffer) -> wgpu::BindGroup {
        let entry =
            |(binding, resource)| wgpu::BindGroupEntry { binding, resource: buffer_for(resource).as_entire_binding() };
        self.gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.layouts[group as usize].0,
            entries: &group.bindings(self.schedule).into_iter().map(entry).collect::<Vec<_>>(),
        })
    }

    #[cfg(test)]
    pub fn pipeline_count(&self) -> usize {
        self.pipelines.len()
    }

    /// Compiles those of the passes for which that has not been done.
    pub fn compile(&mut self, features: Features, passes: impl IntoIterator<Item = Pass>) {
        let mut missing = Vec::new();
        for pass in passes.into_iter().filter(|&pass| !self.pipelines.contains_key(&(features, pass))) {
            missing.extend((!missing.contains(&pass)).then_some(pass));
        }
        if missing.is_empty() {
            return;
        }
        let (shaders, schedule) = (&self.gpu.shaders, self.schedule);
        let module = shaders.module("solver", (features, schedule), || source::solver(features, schedule));
        let compile = |pass: Pass| {
            ((features, pass), shaders.compute_pipeline(&module, pass.name(), &self.layouts[pass.group() as usize].1))
        };
        self.pipelines.extend(side_by_side(&self.gpu.device, missing, compile));
    }

    /// Compiles it, if that has not been done.
    pub fn pipeline(&mut self, features: Features, pass: Pass) -> &wgpu::ComputePipeline {
        self.compile(features, [pass]);
        &self.pipelines[&(features, pass)]
    }
}
