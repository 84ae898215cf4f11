//! The game's own renderer, which draws straight from the simulation's vertex buffer.

use wgpu::util::DeviceExt;
use wobble::glam::{Mat4, Vec3};
use wobble::{Mesh, Simulation, wgpu};

pub const EYE: Vec3 = Vec3::new(0.3, 0.5, 1.0);
const RED: Vec3 = Vec3::new(0.8, 0.03, 0.04);
const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

struct Drawn {
    mesh: Mesh,
    indices: wgpu::Buffer,
    uniforms: wgpu::Buffer,
    group: wgpu::BindGroup,
}

pub struct Renderer {
    pipeline: wgpu::RenderPipeline,
    vertices: wgpu::Buffer,
    meshes: Vec<Drawn>,
}

impl Renderer {
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat, simulation: &Simulation) -> Self {
        let module = device.create_shader_module(wgpu::include_wgsl!("shader.wgsl"));
        let attribute = |shader_location, offset| wgpu::VertexAttribute {
            format: wgpu::VertexFormat::Float32x3,
            offset,
            shader_location,
        };
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("soft bodies"),
            layout: None,
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[Some(wgpu::VertexBufferLayout {
                    array_stride: 32,
                    step_mode: wgpu::VertexStepMode::Vertex,
                    attributes: &[attribute(0, 0), attribute(1, 16)],
                })],
            },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(format.into())],
            }),
            primitive: Default::default(),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Less),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let buffer = |contents: &[u8], usage| {
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
        };
        let upload = |mesh: Mesh| {
            let uniforms = buffer(&[0; 80], wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST);
            Drawn {
                group: device.create_bind_group(&wgpu::BindGroupDescriptor {
                    label: None,
                    layout: &pipeline.get_bind_group_layout(0),
                    entries: &[wgpu::BindGroupEntry { binding: 0, resource: uniforms.as_entire_binding() }],
                }),
                indices: buffer(bytemuck::cast_slice(&mesh.indices), wgpu::BufferUsages::INDEX),
                uniforms,
                mesh,
            }
        };
        let shown = |mesh: &Mesh| mesh.visible && !mesh.indices.is_empty();
        Self {
            meshes: simulation.meshes().into_iter().filter(shown).map(upload).collect(),
            vertices: simulation.vertex_buffer().clone(),
            pipeline,
        }
    }

    pub fn draw(
        &self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::Texture,
    ) {
        let depth = device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: target.size(),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: DEPTH,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::WHITE), store: wgpu::StoreOp::Store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth.create_view(&Default::default()),
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Discard }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        let camera = view_projection(target.width() as f32 / target.height() as f32);
        pass.set_pipeline(&self.pipeline);
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        for Drawn { mesh, indices, uniforms, group } in &self.meshes {
            queue.write_buffer(uniforms, 0, bytemuck::bytes_of(&camera));
            queue.write_buffer(uniforms, 64, bytemuck::bytes_of(&RED));
            pass.set_bind_group(0, group, &[]);
            pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..mesh.indices.len() as u32, mesh.vertices.start as i32, 0..1);
        }
    }
}

fn view_projection(aspect: f32) -> Mat4 {
    use wobble::glam::camera::rh::{proj::directx, view};
    directx::perspective(0.7, aspect, 0.05, 20.0) * view::look_at_mat4(EYE, Vec3::Y * 0.1, Vec3::Y)
}
