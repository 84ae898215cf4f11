//! Runs the world on Bevy's device, and copies its vertices into Bevy's meshes without leaving the GPU.
//!
//! The world runs during extraction, the one time at which the render thread is idle. Work that is submitted at any
//! other time fails that thread's resizing of a window.

use bevy::prelude::*;
use bevy::render::MainWorld;
use bevy::render::mesh::allocator::MeshAllocator;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use wobble::wgpu::util::{BufferInitDescriptor, DeviceExt};
use wobble::{Simulation, bridge, wgpu};

use crate::resource::Wobble;

/// As in `copy.wgsl`.
const WORKGROUP_SIZE: u32 = 256;

/// As in `copy.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Transfer {
    local_from_world: [f32; 16],
    world_from_local: [f32; 16],
    first: u32,
    count: u32,
    stride: u32,
    padding: u32,
}

/// A surface that an entity shows.
#[derive(Component)]
pub struct Drawn {
    pub surface: bridge::Surface,
    target: Target,
    transfer: wgpu::Buffer,
}

/// A mesh's vertices, laid out as Bevy has them. They wait here because Bevy's own buffers cannot be written by a shader.
#[derive(Clone)]
struct Target {
    mesh: AssetId<Mesh>,
    vertices: wgpu::Buffer,
    /// In bytes.
    stride: u64,
}

impl Drawn {
    /// `packed` has the vertices of the `mesh`, each starting with its position and its normal.
    pub fn new(
        device: &wgpu::Device,
        surface: bridge::Surface,
        mesh: AssetId<Mesh>,
        packed: &[u8],
        stride: u64,
    ) -> Self {
        let buffer = |contents, usage| {
            device.create_buffer_init(&BufferInitDescriptor { label: Some("wobble"), contents, usage })
        };
        let vertices = buffer(packed, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC);
        let transfer = buffer(&[0; size_of::<Transfer>()], wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST);
        Self { surface, target: Target { mesh, vertices, stride }, transfer }
    }

    fn transfer(&self, global: &GlobalTransform) -> Transfer {
        let vertices = &self.surface.vertices;
        Transfer {
            local_from_world: global.to_matrix().inverse().to_cols_array(),
            world_from_local: global.to_matrix().to_cols_array(),
            first: vertices.start,
            count: vertices.end - vertices.start,
            stride: (self.target.stride / size_of::<f32>() as u64) as u32,
            padding: 0,
        }
    }
}

#[derive(Resource)]
pub struct Copier {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipeline: wgpu::ComputePipeline,
    /// Those that were filled for the frame that is being drawn.
    targets: Vec<Target>,
}

impl Copier {
    pub fn new(device: &RenderDevice, queue: &RenderQueue) -> Self {
        let device = device.wgpu_device().clone();
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some("wobble"),
            layout: None,
            module: &device.create_shader_module(wgpu::include_wgsl!("copy.wgsl")),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        Self { device, queue: wgpu::Queue::clone(queue), pipeline, targets: Vec::new() }
    }

    fn fill(&self, pass: &mut wgpu::ComputePass, simulation: &Simulation, drawn: &Drawn, global: &GlobalTransform) {
        let transfer = drawn.transfer(global);
        self.queue.write_buffer(&drawn.transfer, 0, bytemuck::bytes_of(&transfer));
        let buffers = [&drawn.transfer, simulation.vertex_buffer(), &drawn.target.vertices];
        let entry =
            |(buffer, binding)| wgpu::BindGroupEntry { binding, resource: wgpu::Buffer::as_entire_binding(buffer) };
        let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("wobble"),
            layout: &self.pipeline.get_bind_group_layout(0),
            entries: &buffers.into_iter().zip(0..).map(entry).collect::<Vec<_>>(),
        });
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(transfer.count.div_ceil(WORKGROUP_SIZE), 1, 1);
    }
}

/// Runs the frames that are due, and fills the targets from the last.
pub fn simulate(mut main: ResMut<MainWorld>, mut copier: ResMut<Copier>) {
    let mut targets = Vec::new();
    main.try_resource_scope(|world, mut wobble: Mut<Wobble>| {
        let (mut query, listed) = (world.query::<(&Drawn, &GlobalTransform)>(), wobble.listed_version);
        wobble.record_due((&copier.device, &copier.queue), |simulation, encoder| {
            // A surface that has changed since its mesh was made stays as it was for a frame.
            let present = (listed != Some(simulation.mesh_version())).then(|| bridge::surfaces(simulation));
            let is_current = |drawn: &Drawn| present.as_ref().is_none_or(|all| all.contains(&drawn.surface));
            let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
            pass.set_pipeline(&copier.pipeline);
            for (drawn, global) in query.iter(world).filter(|(drawn, _)| is_current(drawn)) {
                copier.fill(&mut pass, simulation, drawn, global);
                targets.push(drawn.target.clone());
            }
        });
    });
    copier.targets = targets;
}

/// Copies each target to where Bevy has put its mesh.
pub fn copy_to_meshes(copier: Res<Copier>, allocator: Res<MeshAllocator>) {
    let mut encoder = copier.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("wobble") });
    for Target { mesh, vertices, stride } in &copier.targets {
        if let Some(slice) = allocator.mesh_vertex_slice(mesh) {
            encoder.copy_buffer_to_buffer(
                vertices,
                0,
                slice.buffer,
                u64::from(slice.range.start) * stride,
                vertices.size(),
            );
        }
    }
    copier.queue.submit([encoder.finish()]);
}
