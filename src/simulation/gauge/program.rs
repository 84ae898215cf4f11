//! The gauge's shader, its bindings and its pipelines.

use super::shared;
use crate::gpu::{Gpu, side_by_side};
use crate::solver::{self, Features, Schedule};

/// The uniform, seven buffers to read and one to write, in the order of `gauge/buffers.wesl`.
pub const BINDINGS: usize = 9;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Stage {
    SumTasks,
    SearchTasks,
    FoldTasks,
    PickHit,
}

const ENTRY_POINTS: [&str; 4] = ["sum_tasks", "search_tasks", "fold_tasks", "pick_hit"];

pub fn source(schedule: Schedule) -> String {
    let structs = shared::structs();
    let loaders = structs.iter().filter(|declared| declared.name == "Measure").map(|declared| declared.loader());
    let declarations = structs.iter().map(|declared| declared.wgsl()).chain(loaders).collect::<String>();
    let mut linker = solver::linker(Features::default(), schedule);
    let module = format!("import package::gauge::buffers::duo_at;\n{}{declarations}", shared::constants());
    linker.generated.push(("gauge_shared", module));
    linker.replaced = vec![("common/buffers", "gauge/buffers"), ("common/copies", "gauge/copies")];
    linker.link("gauge/main")
}

pub struct Program {
    gpu: Gpu,
    module: wgpu::ShaderModule,
    group_layout: wgpu::BindGroupLayout,
    layout: wgpu::PipelineLayout,
    /// By [`Stage`].
    pipelines: [Option<wgpu::ComputePipeline>; ENTRY_POINTS.len()],
}

impl Program {
    pub fn new(gpu: &Gpu, schedule: Schedule) -> Self {
        let device = &gpu.device;
        let entries: [_; BINDINGS] = std::array::from_fn(|binding| {
            let ty = match binding {
                0 => wgpu::BufferBindingType::Uniform,
                _ => wgpu::BufferBindingType::Storage { read_only: binding + 1 < BINDINGS },
            };
            let ty = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
            let visibility = wgpu::ShaderStages::COMPUTE;
            wgpu::BindGroupLayoutEntry { binding: binding as u32, visibility, ty, count: None }
        });
        let label = Some("gauge");
        let group_layout =
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
        let bind_group_layouts = &[Some(&group_layout)];
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts,
            immediate_size: 0,
        });
        let module = gpu.shaders.module("gauge", schedule, || source(schedule));
        Self { gpu: gpu.clone(), module, group_layout, layout, pipelines: Default::default() }
    }

    pub fn bind(&self, buffers: [&wgpu::Buffer; BINDINGS]) -> wgpu::BindGroup {
        let entries: [_; BINDINGS] = std::array::from_fn(|binding| wgpu::BindGroupEntry {
            binding: binding as u32,
            resource: buffers[binding].as_entire_binding(),
        });
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout: &self.group_layout, entries: &entries };
        self.gpu.device.create_bind_group(&descriptor)
    }

    /// Compiles those of the stages for which that has not been done.
    pub fn compile(&mut self, stages: &[Stage]) {
        let missing: Vec<usize> =
            stages.iter().map(|&stage| stage as usize).filter(|&stage| self.pipelines[stage].is_none()).collect();
        if missing.is_empty() {
            return;
        }
        let compile =
            |stage: usize| (stage, self.gpu.shaders.compute_pipeline(&self.module, ENTRY_POINTS[stage], &self.layout));
        for (stage, pipeline) in side_by_side(&self.gpu.device, missing, compile) {
            self.pipelines[stage] = Some(pipeline);
        }
    }

    /// Compiles it, if that has not been done.
    pub fn pipeline(&mut self, stage: Stage) -> &wgpu::ComputePipeline {
        self.compile(&[stage]);
        self.pipelines[stage as usize].as_ref().expect("it has just been compiled")
    }

    #[cfg(test)]
    pub fn pipeline_count(&self) -> usize {
        self.pipelines.iter().flatten().count()
    }
}
