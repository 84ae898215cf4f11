//! The textures that a picture is built in, and the passes that draw them.

use wgpu::{BindingResource, Color, TextureFormat, TextureUsages, TextureView};

use super::pipelines::{DEPTH_FORMAT, LAYER_FORMAT, Pipelines, SAMPLES, smooth_sampler};

/// What the textures' sizes depend on. One that a picture does not need has a single texel.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Sizes {
    pub picture: [u32; 2],
    /// Of the layers that the camera sees.
    pub layers: [u32; 2],
    pub has_clear: bool,
    pub has_inclusions: bool,
    pub has_mirror: bool,
    /// Texels across the lamp's maps, and across each of the sky's.
    pub sun: u32,
    pub sky: u32,
}

/// What one pass draws into, and may read: all the other maps.
pub struct Target {
    label: &'static str,
    color: Option<TextureView>,
    depth: Option<TextureView>,
    /// The depth that it starts with. The camera's is reversed; that of the shadow maps is not.
    farthest: f32,
    maps: wgpu::BindGroup,
}

impl Target {
    /// Clears it. With `resolve`, that is where the picture goes, and nothing else is kept.
    pub fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        clear: Color,
        resolve: Option<&TextureView>,
    ) -> wgpu::RenderPass<'a> {
        let store = if resolve.is_some() { wgpu::StoreOp::Discard } else { wgpu::StoreOp::Store };
        let color = self.color.as_ref().map(|view| wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: resolve,
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(clear), store },
        });
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(self.label),
            color_attachments: &Vec::from_iter(color.map(Some)),
            depth_stencil_attachment: self.depth.as_ref().map(|view| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(self.farthest), store }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_bind_group(1, &self.maps, &[]);
        pass
    }
}

/// In the order in which they are drawn. `maps.wesl` says what each holds.
pub struct Targets {
    pub sizes: Sizes,
    pub sun: Target,
    pub opaque: Target,
    pub tints: Target,
    pub sky: Target,
    pub fronts: Target,
    pub horizons: Target,
    pub occlusion: Target,
    pub far_sides: Target,
    pub backdrop: Target,
    pub inclusions: Target,
    pub mirrored: Target,
    pub picture: Target,
}

impl Targets {
    pub fn new(pipelines: &Pipelines, format: TextureFormat, sizes: Sizes, panorama: Option<&TextureView>) -> Self {
        let device = &pipelines.device;
        let color = |size| texture(device, size, LAYER_FORMAT, 1);
        let depth = |size| texture(device, size, DEPTH_FORMAT, 1);
        let only_if = |is_needed: bool, size| if is_needed { size } else { [1; 2] };
        let halved = |size: [u32; 2]| size.map(|side| side.div_ceil(2));
        let layer = |is_needed| (color(only_if(is_needed, sizes.layers)), depth(only_if(is_needed, sizes.layers)));

        let (sun, sky) = (depth([sizes.sun; 2]), depth([2 * sizes.sky; 2]));
        let opaque = depth(only_if(sizes.has_clear, [sizes.sun; 2]));
        let tints = color(only_if(sizes.has_clear, halved([sizes.sun; 2])));
        let (horizons, occlusion) = (color(halved(sizes.layers)), color(halved(sizes.layers)));
        let (fronts, far_sides, backdrop) = (layer(true), layer(sizes.has_clear), layer(sizes.has_clear));
        let (inclusions, mirrored) = (layer(sizes.has_inclusions), layer(sizes.has_mirror));
        let (no_color, no_depth) = (color([1; 2]), depth([1; 2]));

        let smooth = device.create_sampler(&smooth_sampler());
        let compare = Some(wgpu::CompareFunction::LessEqual);
        let comparison = device.create_sampler(&wgpu::SamplerDescriptor { compare, ..smooth_sampler() });
        let depths = [&sun, &opaque, &sky, &sun, &fronts.1, &backdrop.1];
        let panorama = panorama.unwrap_or(&no_color);
        let colors = [&tints, &fronts.0, &occlusion, &far_sides.0, &backdrop.0, &inclusions.0, &mirrored.0, panorama];
        let target = |label, color: Option<&TextureView>, depth: Option<&TextureView>, farthest| {
            // A pass cannot read what it draws. The blur reads the horizons in its own place.
            let in_place = if color == Some(&occlusion) { &horizons } else { &no_color };
            let depths = depths.map(|view| if Some(view) == depth { &no_depth } else { view });
            let colors = colors.map(|view| if Some(view) == color { in_place } else { view });
            let samplers = [&smooth, &comparison].map(BindingResource::Sampler);
            let views = depths.into_iter().chain(colors).map(BindingResource::TextureView);
            let maps = pipelines.bind(&pipelines.maps_layout, samplers.into_iter().chain(views));
            Target { label, color: color.cloned(), depth: depth.cloned(), farthest, maps }
        };
        let shadow_map = |label, depth| target(label, None, Some(depth), 1.0);
        let plain = |label, color| target(label, Some(color), None, 0.0);
        let seen = |label, (color, depth): &(TextureView, TextureView)| target(label, Some(color), Some(depth), 0.0);
        let multisampled = |format| texture(device, sizes.picture, format, SAMPLES);
        Self {
            sizes,
            sun: shadow_map("shadow map", &sun),
            opaque: shadow_map("opaque shadow map", &opaque),
            tints: plain("shadow tints", &tints),
            sky: shadow_map("sky maps", &sky),
            fronts: seen("fronts", &fronts),
            horizons: plain("horizons", &horizons),
            occlusion: plain("occlusion", &occlusion),
            far_sides: seen("far sides", &far_sides),
            backdrop: seen("backdrop", &backdrop),
            inclusions: seen("inclusions", &inclusions),
            mirrored: seen("mirror image", &mirrored),
            picture: seen("picture", &(multisampled(format), multisampled(DEPTH_FORMAT))),
        }
    }
}

fn texture(device: &wgpu::Device, [width, height]: [u32; 2], format: TextureFormat, sample_count: u32) -> TextureView {
    let read = if sample_count == 1 { TextureUsages::TEXTURE_BINDING } else { TextureUsages::empty() };
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some("render target"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT | read,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}
