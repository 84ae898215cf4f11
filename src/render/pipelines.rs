//! The shaders, their bindings, and a pipeline for each way of drawing.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use wgpu::{BindingResource, BindingType, ShaderStages, TextureFormat, VertexStepMode};

use super::paint::Paint;
use super::shading::{Depth, Geometry, Module, Shading, Tier, ways};
use super::shared;
use super::vertices::{Corner, Piece, Placement, Vertex};
use crate::geometry::{Sampler, Wrap};
use crate::gpu::{Gpu, ShaderCache, side_by_side};
use crate::shaders::Linker;

/// Every WebGPU adapter has four.
pub const SAMPLES: u32 = 4;
pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
/// Of all that is drawn before the picture.
pub const LAYER_FORMAT: TextureFormat = TextureFormat::Rgba16Float;

/// A module's WGSL, for the built-in studio or for light from a panorama.
pub fn source(module: Module, tier: Tier, has_environment: bool) -> String {
    let conditions = tier.condition().into_iter().chain(has_environment.then_some("environment")).collect();
    let generated = vec![("render_shared", shared::wgsl())];
    Linker { generated, conditions, ..Linker::default() }.link(&format!("render/{}", module.name()))
}

pub struct Pipelines {
    pub device: wgpu::Device,
    pub frame_layout: wgpu::BindGroupLayout,
    pub maps_layout: wgpu::BindGroupLayout,
    albedo_layout: wgpu::BindGroupLayout,
    stroke_layout: wgpu::BindGroupLayout,
    has_environment: bool,
    format: TextureFormat,
    shaders: Arc<ShaderCache>,
    made: FxHashMap<(Geometry, Shading), [OnceLock<wgpu::RenderPipeline>; Tier::ALL.len()]>,
}

impl Pipelines {
    /// For every way in which a flat world, or a solid one, can be drawn. None is compiled yet.
    pub fn new(gpu: &Gpu, format: TextureFormat, is_flat: bool, has_environment: bool) -> Self {
        let device = &gpu.device;
        let layout = |label, types: &[BindingType]| {
            let entries = (0..).zip(types).map(|(binding, ty)| {
                let visibility = match ty {
                    BindingType::Buffer { ty: wgpu::BufferBindingType::Uniform, .. } => ShaderStages::VERTEX_FRAGMENT,
                    BindingType::Buffer { .. } => ShaderStages::VERTEX,
                    _ => ShaderStages::FRAGMENT,
                };
                wgpu::BindGroupLayoutEntry { binding, visibility, ty: *ty, count: None }
            });
            let entries = &entries.collect::<Vec<_>>();
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries })
        };
        let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let texture = |sample_type| BindingType::Texture {
            sample_type,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let storage = buffer(wgpu::BufferBindingType::Storage { read_only: true });
        let raw = texture(wgpu::TextureSampleType::Float { filterable: false });
        let smooth = texture(wgpu::TextureSampleType::Float { filterable: true });
        let depth = texture(wgpu::TextureSampleType::Depth);
        let filter = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let compare = BindingType::Sampler(wgpu::SamplerBindingType::Comparison);
        let maps = [&[filter, compare][..], &[depth; 3], &[raw; 3], &[smooth; 8]].concat();
        Self {
            device: device.clone(),
            frame_layout: layout("frame", &[buffer(wgpu::BufferBindingType::Uniform), storage]),
            maps_layout: layout("maps", &maps),
            albedo_layout: layout("albedo", &[smooth, filter]),
            stroke_layout: layout("strokes", &[storage, storage]),
            has_environment,
            format,
            shaders: gpu.shaders.clone(),
            made: ways(is_flat).map(|way| (way, Default::default())).collect(),
        }
    }

    pub fn compile_all(&self, tier: Tier) {
        let compile = |(geometry, shading)| self.get(geometry, shading, tier);
        side_by_side(&self.device, self.made.keys().copied().collect(), compile);
    }

    /// Binds `resources` in order, from binding 0.
    pub fn bind<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entries = (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
        let entries = &entries.collect::<Vec<_>>();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
    }

    pub fn albedo(&self, texture: &wgpu::Texture, sampler: Sampler) -> wgpu::BindGroup {
        let [address_mode_u, address_mode_v] = sampler.wrap.map(|wrap| match wrap {
            Wrap::Repeat => wgpu::AddressMode::Repeat,
            Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
            Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        });
        let sampler = self.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u,
            address_mode_v,
            mag_filter: if sampler.is_pixelated { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear },
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..smooth_sampler()
        });
        let view = texture.create_view(&Default::default());
        self.bind(&self.albedo_layout, [BindingResource::TextureView(&view), BindingResource::Sampler(&sampler)])
    }

    pub fn strokes(&self, points: &wgpu::Buffer, strokes: &wgpu::Buffer) -> wgpu::BindGroup {
        self.bind(&self.stroke_layout, [points.as_entire_binding(), strokes.as_entire_binding()])
    }

    /// One of the [`ways`].
    pub fn get(&self, geometry: Geometry, shading: Shading, tier: Tier) -> &wgpu::RenderPipeline {
        let tier = tier.of(shading.entry_point().map_or(Module::Vertices, |(module, _)| module));
        self.made[&(geometry, shading)][tier as usize].get_or_init(|| {
            let variant = (geometry, shading, tier, self.format, self.has_environment);
            self.shaders.render_pipeline(variant, || self.make(geometry, shading, tier))
        })
    }

    fn module(&self, module: Module, tier: Tier) -> wgpu::ShaderModule {
        let (tier, has_environment) = (tier.of(module), self.has_environment);
        self.shaders.module(module.name(), (tier, has_environment), || source(module, tier, has_environment))
    }

    fn make(&self, geometry: Geometry, shading: Shading, tier: Tier) -> wgpu::RenderPipeline {
        let own = if geometry == Geometry::Strokes { &self.stroke_layout } else { &self.albedo_layout };
        let bind_group_layouts = &[&self.frame_layout, &self.maps_layout, own].map(Some);
        let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() };
        let fragment = shading.entry_point();
        let is_final = fragment.is_some_and(|(module, _)| module.is_final());
        // The camera's depth is reversed; that of the shadow maps is not.
        let compare = match shading.depth() {
            Depth::Ignored => wgpu::CompareFunction::Always,
            _ if shading == Shading::Caster => wgpu::CompareFunction::Less,
            _ => wgpu::CompareFunction::GreaterEqual,
        };
        let targets = &[Some(wgpu::ColorTargetState {
            format: if is_final { self.format } else { LAYER_FORMAT },
            blend: shading.blend(),
            write_mask: wgpu::ColorWrites::ALL,
        })];
        let (module, entry_point, buffers) = vertex_inputs(geometry);
        let fragment = fragment.map(|(module, entry_point)| (self.module(module, tier), entry_point));
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&format!("{shading:?}")),
            layout: Some(&self.device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module: &self.module(module, tier),
                entry_point: Some(entry_point),
                compilation_options: Default::default(),
                buffers: &buffers,
            },
            primitive: wgpu::PrimitiveState { cull_mode: shading.culled(geometry), ..Default::default() },
            depth_stencil: (shading.depth() != Depth::Absent).then(|| wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(shading.depth() == Depth::Written),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: if is_final { SAMPLES } else { 1 }, ..Default::default() },
            fragment: fragment.as_ref().map(|(module, entry_point)| wgpu::FragmentState {
                module,
                entry_point: Some(entry_point),
                compilation_options: Default::default(),
                targets,
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

pub fn smooth_sampler() -> wgpu::SamplerDescriptor<'static> {
    let filter = wgpu::FilterMode::Linear;
    wgpu::SamplerDescriptor { mag_filter: filter, min_filter: filter, ..Default::default() }
}

/// The vertex entry point and its buffers, of which the placement, if any, is the last.
fn vertex_inputs(geometry: Geometry) -> (Module, &'static str, Vec<Option<wgpu::VertexBufferLayout<'static>>>) {
    macro_rules! buffer {
        ($item:ty, $step:ident, $($attributes:tt)+) => {
            Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<$item>() as u64,
                step_mode: VertexStepMode::$step,
                attributes: &const { wgpu::vertex_attr_array![$($attributes)+] },
            })
        };
    }
    let placement = buffer!(
        Placement, Instance, 8 => Float32x4, 9 => Float32x4, 10 => Float32x4, 11 => Float32x4
    );
    let mesh = vec![
        buffer!(Vertex, Vertex, 0 => Float32x4, 1 => Float32x3),
        buffer!(Paint, Vertex, 2 => Float32x2, 3 => Unorm8x4, 4 => Unorm8x4, 5 => Float32),
        placement.clone(),
    ];
    match geometry {
        Geometry::Mesh | Geometry::Closed => (Module::Vertices, "mesh_vertex", mesh),
        Geometry::Plane => (Module::Vertices, "plane_vertex", mesh),
        Geometry::Network => {
            let grid = buffer!(glam::Vec2, Vertex, 0 => Float32x2);
            let pieces = buffer!(Piece, Instance, 1 => Uint32x2, 2 => Float32x4, 3 => Unorm8x4);
            (Module::Vertices, "network_vertex", vec![grid, pieces])
        }
        Geometry::Letters => {
            let corners = buffer!(Corner, Vertex, 0 => Float32x3, 1 => Uint32, 2 => Unorm8x4);
            (Module::Vertices, "letter_vertex", vec![corners])
        }
        Geometry::Strokes => (Module::Strokes, "stroke_vertex", vec![placement]),
        Geometry::Cover => (Module::Occlusion, "cover_vertex", Vec::new()),
    }
}
