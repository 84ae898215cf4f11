//! The shaders, their bindings, and a pipeline for each way of drawing.

use rustc_hash::FxHashMap;
use wgpu::{BindingResource, BindingType, ShaderStages, TextureFormat, VertexStepMode};

use super::{letters, meshes, network, paint, placements};
use crate::geometry::{Sampler, Wrap};
use crate::gpu::compile_each;
use crate::shaders::Linker;

/// The files of `shaders/render` that have entry points.
const SHADERS: [&str; 4] = ["vertices", "surfaces", "strokes", "sky"];

/// Each shader's name and its WGSL.
pub fn sources() -> [(&'static str, String); 4] {
    SHADERS.map(|name| (name, Linker::default().link(&format!("render/{name}"))))
}

/// Every WebGPU adapter has four.
pub const SAMPLES: u32 = 4;
pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
/// Of the backdrop and the shadows' tints.
pub const COLOR_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
pub const MOMENTS_FORMAT: TextureFormat = TextureFormat::Rg32Uint;

/// Where vertices come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Geometry {
    Mesh,
    Plane,
    Network,
    Letters,
    Strokes,
}

/// What becomes of fragments. Each has an entry point in the shaders.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Shading {
    Caster,
    OpaqueBackdrop,
    PlaneBackdrop,
    FarSide,
    Opaque,
    Translucent,
    Plane,
    Ghost,
    Flat,
    Paper,
    Stroke,
    /// A stroke that hides what is behind it.
    Wire,
}

impl Shading {
    fn entry_point(self) -> &'static str {
        match self {
            Self::Caster => "caster_fragment",
            Self::OpaqueBackdrop => "opaque_backdrop_fragment",
            Self::PlaneBackdrop => "plane_backdrop_fragment",
            Self::FarSide => "far_side_fragment",
            Self::Opaque => "opaque_fragment",
            Self::Translucent => "translucent_fragment",
            Self::Plane => "plane_fragment",
            Self::Ghost => "ghost_fragment",
            Self::Flat => "flat_fragment",
            Self::Paper => "paper_fragment",
            Self::Stroke | Self::Wire => "stroke_fragment",
        }
    }

    fn blend(self) -> Option<wgpu::BlendState> {
        let multiply = wgpu::BlendComponent {
            src_factor: wgpu::BlendFactor::Dst,
            dst_factor: wgpu::BlendFactor::Zero,
            operation: wgpu::BlendOperation::Add,
        };
        match self {
            Self::FarSide => Some(wgpu::BlendState { color: multiply, alpha: multiply }),
            Self::Ghost | Self::Flat | Self::Stroke | Self::Wire => Some(wgpu::BlendState::ALPHA_BLENDING),
            _ => None,
        }
    }
}

/// How each geometry can be shaded, with any of the views on.
fn ways(is_flat: bool) -> &'static [(Geometry, &'static [Shading])] {
    use Shading::*;
    if is_flat {
        return &[
            (Geometry::Mesh, &[Flat]),
            (Geometry::Plane, &[Paper]),
            (Geometry::Letters, &[Flat]),
            (Geometry::Strokes, &[Stroke]),
        ];
    }
    &[
        (Geometry::Mesh, &[Caster, OpaqueBackdrop, FarSide, Opaque, Translucent, Ghost]),
        (Geometry::Plane, &[Caster, PlaneBackdrop, Plane]),
        (Geometry::Network, &[Caster, OpaqueBackdrop, Opaque]),
        (Geometry::Letters, &[Flat]),
        (Geometry::Strokes, &[Stroke, Wire]),
    ]
}

pub struct Pipelines {
    pub device: wgpu::Device,
    pub frame_layout: wgpu::BindGroupLayout,
    pub lighting_layout: wgpu::BindGroupLayout,
    pub blur_layout: wgpu::BindGroupLayout,
    albedo_layout: wgpu::BindGroupLayout,
    stroke_layout: wgpu::BindGroupLayout,
    /// In the order of [`SHADERS`].
    modules: [wgpu::ShaderModule; 4],
    format: TextureFormat,
    made: FxHashMap<(Geometry, Shading), wgpu::RenderPipeline>,
}

impl Pipelines {
    /// Compiles every way in which a flat world, or a solid one, can be drawn.
    pub fn new(device: &wgpu::Device, format: TextureFormat, is_flat: bool) -> Self {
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
        let bits = texture(wgpu::TextureSampleType::Uint);
        let depth = texture(wgpu::TextureSampleType::Depth);
        let filter = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let compare = BindingType::Sampler(wgpu::SamplerBindingType::Comparison);
        let mut pipelines = Self {
            device: device.clone(),
            frame_layout: layout("frame", &[buffer(wgpu::BufferBindingType::Uniform), storage]),
            lighting_layout: layout("lighting", &[depth, compare, raw, smooth, bits, filter, smooth]),
            blur_layout: layout("blur", &[raw, bits]),
            albedo_layout: layout("albedo", &[smooth, filter]),
            stroke_layout: layout("strokes", &[storage, storage]),
            modules: sources().map(|(name, wgsl)| {
                let source = wgpu::ShaderSource::Wgsl(wgsl.into());
                device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(name), source })
            }),
            format,
            made: FxHashMap::default(),
        };
        let each =
            ways(is_flat).iter().flat_map(|&(geometry, all)| all.iter().map(move |&shading| (geometry, shading)));
        let make = |(geometry, shading)| ((geometry, shading), pipelines.make(geometry, shading));
        pipelines.made = compile_each(device, each.collect(), make).into_iter().collect();
        pipelines
    }

    /// Binds `resources` in order, from binding 0.
    pub fn bind<const N: usize>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: [BindingResource; N],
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
    pub fn get(&self, geometry: Geometry, shading: Shading) -> &wgpu::RenderPipeline {
        &self.made[&(geometry, shading)]
    }

    /// One direction of the height map's blur.
    pub fn blur(&self, entry_point: &str) -> wgpu::RenderPipeline {
        let [.., module] = &self.modules;
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(entry_point),
            layout: Some(&self.layout(&[Some(&self.blur_layout)])),
            vertex: vertex_stage(module, "cover_vertex", &[]),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(fragment_stage(module, entry_point, &[Some(MOMENTS_FORMAT.into())])),
            multiview_mask: None,
            cache: None,
        })
    }

    fn layout(&self, bind_group_layouts: &[Option<&wgpu::BindGroupLayout>]) -> wgpu::PipelineLayout {
        let descriptor = wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() };
        self.device.create_pipeline_layout(&descriptor)
    }

    fn make(&self, geometry: Geometry, shading: Shading) -> wgpu::RenderPipeline {
        use Shading::*;
        let frame = Some(&self.frame_layout);
        let layout = match shading {
            Caster => self.layout(&[frame]),
            Stroke | Wire => self.layout(&[frame, Some(&self.stroke_layout)]),
            _ => self.layout(&[frame, Some(&self.lighting_layout), Some(&self.albedo_layout)]),
        };
        let is_final = !matches!(shading, Caster | OpaqueBackdrop | PlaneBackdrop | FarSide);
        let cull_mode = match shading {
            Plane | PlaneBackdrop => Some(wgpu::Face::Back),
            FarSide => Some(wgpu::Face::Front),
            _ => None,
        };
        // The camera's depth is reversed; that of the maps is not.
        let compare = match shading {
            Caster => wgpu::CompareFunction::Less,
            _ => wgpu::CompareFunction::GreaterEqual,
        };
        let target = wgpu::ColorTargetState {
            format: if is_final { self.format } else { COLOR_FORMAT },
            blend: shading.blend(),
            write_mask: wgpu::ColorWrites::ALL,
        };
        let [vertices, surfaces, strokes, _] = &self.modules;
        let (vertex, fragment) = if geometry == Geometry::Strokes { (strokes, strokes) } else { (vertices, surfaces) };
        let (entry_point, buffers) = vertex_inputs(geometry);
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(shading.entry_point()),
            layout: Some(&layout),
            vertex: vertex_stage(vertex, entry_point, &buffers),
            primitive: wgpu::PrimitiveState { cull_mode, ..Default::default() },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(!matches!(shading, FarSide | Ghost | Flat | Paper | Stroke)),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: if is_final { SAMPLES } else { 1 }, ..Default::default() },
            fragment: Some(fragment_stage(fragment, shading.entry_point(), &[Some(target)])),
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
fn vertex_inputs(geometry: Geometry) -> (&'static str, Vec<Option<wgpu::VertexBufferLayout<'static>>>) {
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
        placements::Placement, Instance, 8 => Float32x4, 9 => Float32x4, 10 => Float32x4, 11 => Float32x4
    );
    let mesh = vec![
        buffer!(meshes::Vertex, Vertex, 0 => Float32x4, 1 => Float32x3),
        buffer!(paint::Paint, Vertex, 2 => Float32x2, 3 => Unorm8x4, 4 => Unorm8x4, 5 => Float32),
        placement.clone(),
    ];
    match geometry {
        Geometry::Mesh => ("mesh_vertex", mesh),
        Geometry::Plane => ("plane_vertex", mesh),
        Geometry::Network => {
            let grid = buffer!(glam::Vec2, Vertex, 0 => Float32x2);
            let pieces = buffer!(network::Piece, Instance, 1 => Uint32x2, 2 => Float32x4, 3 => Unorm8x4);
            ("network_vertex", vec![grid, pieces])
        }
        Geometry::Letters => {
            let corners = buffer!(letters::Corner, Vertex, 0 => Float32x3, 1 => Uint32, 2 => Unorm8x4);
            ("letter_vertex", vec![corners])
        }
        Geometry::Strokes => ("stroke_vertex", vec![placement]),
    }
}

fn vertex_stage<'a>(
    module: &'a wgpu::ShaderModule,
    entry_point: &'a str,
    buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
) -> wgpu::VertexState<'a> {
    let compilation_options = Default::default();
    wgpu::VertexState { module, entry_point: Some(entry_point), compilation_options, buffers }
}

fn fragment_stage<'a>(
    module: &'a wgpu::ShaderModule,
    entry_point: &'a str,
    targets: &'a [Option<wgpu::ColorTargetState>],
) -> wgpu::FragmentState<'a> {
    let compilation_options = Default::default();
    wgpu::FragmentState { module, entry_point: Some(entry_point), compilation_options, targets }
}
