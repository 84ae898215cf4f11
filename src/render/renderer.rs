//! Keeps what drawing needs from one picture to the next, and brings it up to date for each.

use super::arrows::arrows;
use super::contents::Contents;
use super::draw::{Finish, filled};
use super::environment::{Environment, Lamp};
use super::frame::{self, Canvas, Frame};
use super::painter::Painter;
use super::passes::{Passes, is_inclusion, opaque_color};
use super::pipelines::Pipelines;
use super::shading::Tier;
use super::targets::{Sizes, Targets};
use super::viewpoints::Viewpoints;
use super::{Camera, Quality, Views, framing, mirror, paint};
use crate::geometry::srgb_from_linear;
use crate::gpu::is_software;
use crate::simulation::Simulation;

/// Texels across the lamp's shadow maps, on a GPU and on a software driver. The sky's have half as many.
const SUN_TEXELS: u32 = 2048;
const SOFTWARE_SUN_TEXELS: u32 = 1024;

/// Draws one simulation, again and again.
pub struct Renderer {
    pipelines: Pipelines,
    format: wgpu::TextureFormat,
    targets: Option<Targets>,
    frames: Viewpoints<wgpu::Buffer>,
    viewpoints: Viewpoints<wgpu::BindGroup>,
    environment: Option<(Lamp, wgpu::TextureView)>,
    white: wgpu::BindGroup,
    contents: Contents,
    /// Of all that the scene will have, m.
    diagonal: f32,
    /// Metres between the floor's lines.
    pub grid: f64,
    pub quality: Quality,
    /// Leaves the background transparent, and of planes only the shadows. Colours are then premultiplied.
    pub is_cut_out: bool,
}

impl Renderer {
    /// For targets of this format. It compiles each pipeline when a picture first needs it.
    pub fn new(simulation: &Simulation, format: wgpu::TextureFormat) -> Self {
        let (gpu, is_flat) = (simulation.gpu(), simulation.world().def.is_flat());
        let device = &gpu.device;
        let environment = simulation.cooked().environment.as_deref().filter(|_| !is_flat).map(Environment::new);
        let pipelines = Pipelines::new(gpu, format, is_flat, environment.is_some());
        let diagonal = framing::Span::of(&framing::whole_scene(simulation.cooked())).size().length().max(1e-3);
        let white = image::RgbaImage::from_pixel(1, 1, [u8::MAX; 4].into());
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let frames = Viewpoints::<()>::default().map(|()| filled::<Frame>(device, "frame", usage, &[]));
        Self {
            format,
            targets: None,
            viewpoints: bind(&frames, simulation, &pipelines),
            frames,
            environment: environment.map(|it| (it.lamp, it.upload(device, &gpu.queue))),
            white: pipelines.albedo(&paint::upload(device, &gpu.queue, &white), Default::default()),
            contents: Contents::new(simulation, &pipelines, diagonal as f32, None),
            diagonal: diagonal as f32,
            grid: 10f64.powf((diagonal / 12.0).log10().round()),
            quality: Quality::Standard,
            is_cut_out: false,
            pipelines,
        }
    }

    /// Compiles all that any view can need, so that no picture in a window has to.
    pub fn prepared(self) -> Self {
        self.pipelines.compile_all(Tier::Standard);
        if is_software(&self.pipelines.device.adapter_info()) {
            self.pipelines.compile_all(Tier::Draft);
        }
        self
    }

    /// Records a picture into this many pixels at the top left of `target`; the rest get the background.
    /// Submit it before recording another.
    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        simulation: &mut Simulation,
        (target, [width, height]): (&wgpu::Texture, [u32; 2]),
        camera: &Camera,
        views: Views,
    ) {
        simulation.record_surfaces(encoder);
        if simulation.mesh_version() != self.contents.version {
            self.contents = Contents::new(simulation, &self.pipelines, self.diagonal, Some(&mut self.contents));
            self.viewpoints = bind(&self.frames, simulation, &self.pipelines);
        }
        if views.pins {
            self.contents.overlays.notice_holds(simulation.world());
        }
        let pixels = [width.clamp(1, target.width()), height.clamp(1, target.height())];
        let mirror = mirror::plane(simulation.world(), camera.position);
        let sizes = self.sizes(simulation, target, pixels, views, mirror.is_some());
        let (lamp, panorama) = self.environment.as_ref().map(|(lamp, panorama)| (*lamp, panorama)).unzip();
        let encodes = !self.format.is_srgb();
        let canvas = Canvas { pixels, encodes, quality: self.quality, sizes, grid: self.grid, mirror, lamp };
        let frames = frame::viewpoints(simulation, camera, views, &canvas);
        for (buffer, frame) in self.frames.iter().zip(frames.iter()) {
            simulation.gpu().queue.write_buffer(buffer, 0, bytemuck::bytes_of(frame));
        }
        self.contents.placements.update(simulation, &frames.camera, views, self.grid);

        let targets = self.targets.take().filter(|targets| targets.sizes == sizes);
        let targets = targets.unwrap_or_else(|| Targets::new(&self.pipelines, self.format, sizes, panorama));
        let passes = Passes { painter: self.painter(views), targets: &targets, viewpoints: &self.viewpoints };
        let (is_flat, background) = (simulation.world().def.is_flat(), frames.camera.background);
        if !is_flat {
            passes.record_layers(encoder, background, self.quality.sample().is_some());
        }
        let clear = match self.is_cut_out {
            true => wgpu::Color::TRANSPARENT,
            false => opaque_color(if encodes { srgb_from_linear(background) } else { background }),
        };
        let mut pass = targets.picture.begin(encoder, clear, Some(&target.create_view(&Default::default())));
        pass.set_viewport(0.0, 0.0, pixels[0] as f32, pixels[1] as f32, 0.0, 1.0);
        pass.set_bind_group(0, &self.viewpoints.camera, &[]);
        let arrows = views.forces.then(|| arrows(simulation, &self.pipelines, camera.position)).flatten();
        let overlays: Vec<_> =
            self.contents.overlays.shown(simulation, &self.pipelines, views).chain(&arrows).collect();
        match is_flat {
            true => passes.paint_flat(&mut pass, &overlays, self.is_cut_out),
            false => passes.paint_solid(&mut pass, &overlays, self.is_cut_out),
        }
        self.targets = Some(targets);
    }

    fn painter(&self, views: Views) -> Painter<'_> {
        let Self { pipelines, contents, white, .. } = self;
        Painter { pipelines, contents, white, views, tier: self.quality.tier() }
    }

    fn sizes(
        &self,
        simulation: &Simulation,
        target: &wgpu::Texture,
        pixels: [u32; 2],
        views: Views,
        has_mirror: bool,
    ) -> Sizes {
        let painter = self.painter(views);
        let is_flat = simulation.world().def.is_flat();
        let sun = if is_software(&simulation.gpu().info) { SOFTWARE_SUN_TEXELS } else { SUN_TEXELS };
        Sizes {
            picture: [target.width(), target.height()],
            layers: if is_flat { [1; 2] } else { pixels.map(|side| side.div_ceil(self.quality.coarseness())) },
            has_clear: painter.has(|_, finish| finish.is_clear()),
            has_inclusions: painter.has(|_, finish| finish == Finish::Jelly) && painter.has(is_inclusion),
            has_mirror,
            sun: if is_flat { 1 } else { sun },
            sky: if is_flat || self.quality.sample().is_none() { 1 } else { sun / 2 },
        }
    }
}

fn bind(
    frames: &Viewpoints<wgpu::Buffer>,
    simulation: &Simulation,
    pipelines: &Pipelines,
) -> Viewpoints<wgpu::BindGroup> {
    frames.map(|frame| {
        let resources = [frame, simulation.particle_buffer()].map(wgpu::Buffer::as_entire_binding);
        pipelines.bind(&pipelines.frame_layout, resources)
    })
}
