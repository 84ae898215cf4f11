//! The passes of a picture, and what is drawn in each.

use glam::Vec3;

use super::contents::Contents;
use super::draw::{Draw, Finish, Layer, Slot, filled};
use super::frame::{Canvas, Frame};
use super::pipelines::{Geometry, Pipelines, Shading};
use super::strokes::Strokes;
use super::targets::{SKY_TEXELS, ShadowMaps, Targets};
use super::{Camera, Views, framing, paint};
use crate::geometry::srgb_from_linear;
use crate::simulation::Simulation;
use crate::world::When;

/// Draws one simulation, again and again.
pub struct Renderer {
    pipelines: Pipelines,
    format: wgpu::TextureFormat,
    maps: ShadowMaps,
    targets: Targets,
    /// For the camera, the sun and the sky.
    frames: [(wgpu::Buffer, wgpu::BindGroup); 3],
    white: wgpu::BindGroup,
    contents: Contents,
    /// Of all that the scene will have, m.
    diagonal: f32,
    /// Metres between the floor's lines.
    pub grid: f64,
    /// Makes shadows grainier and the picture quicker.
    pub is_draft: bool,
}

impl Renderer {
    /// For targets of this format and size, which may change later.
    pub fn new(simulation: &Simulation, format: wgpu::TextureFormat, size: [u32; 2]) -> Self {
        let (gpu, is_flat) = (simulation.gpu(), simulation.world().def.is_flat());
        let device = &gpu.device;
        let pipelines = Pipelines::new(device, format, is_flat);
        let sun_texels = match gpu.info.device_type {
            _ if is_flat => 1,
            wgpu::DeviceType::Cpu => 1024,
            _ => 2048,
        };
        let maps = ShadowMaps::new(&pipelines, sun_texels);
        let diagonal = framing::Span::of(&framing::whole_scene(simulation.cooked())).size().length().max(1e-3);
        let white = image::RgbaImage::from_pixel(1, 1, [u8::MAX; 4].into());
        Self {
            format,
            targets: Targets::new(&pipelines, &maps, format, size),
            maps,
            frames: frames(simulation, &pipelines),
            white: pipelines.albedo(&paint::upload(device, &gpu.queue, &white), Default::default()),
            contents: Contents::new(simulation, &pipelines, diagonal as f32, None),
            diagonal: diagonal as f32,
            grid: 10f64.powf((diagonal / 12.0).log10().round()),
            is_draft: false,
            pipelines,
        }
    }

    /// Records a picture into the first `width` columns of `target`; the rest get the background.
    /// Submit it before recording another.
    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        simulation: &mut Simulation,
        (target, width): (&wgpu::Texture, u32),
        camera: &Camera,
        views: Views,
    ) {
        let size = [target.width(), target.height()];
        if size != self.targets.size {
            self.targets = Targets::new(&self.pipelines, &self.maps, self.format, size);
        }
        simulation.record_surfaces(encoder);
        if simulation.version() != self.contents.version {
            self.contents = Contents::new(simulation, &self.pipelines, self.diagonal, Some(&mut self.contents));
            self.frames = frames(simulation, &self.pipelines);
        }
        let scene = simulation.scene();
        let canvas = Canvas {
            pixels: [width.clamp(1, size[0]), size[1]],
            encode: !self.format.is_srgb(),
            is_draft: self.is_draft,
            map_sizes: [self.maps.sun_texels, SKY_TEXELS],
        };
        let frame = Frame::new(scene, camera, views, canvas, self.grid);
        let [sun, sky] = frame.for_maps();
        for ((buffer, _), frame) in self.frames.iter().zip([frame, sun, sky]) {
            simulation.gpu().queue.write_buffer(buffer, 0, bytemuck::bytes_of(&frame));
        }
        self.contents.placements.update(simulation, &frame, views, self.grid);

        let is_flat = scene.world.is_flat();
        if !is_flat {
            self.record_shadows(encoder, simulation, views);
            self.record_backdrop(encoder, frame.background, views);
        }
        let background = if canvas.encode { srgb_from_linear(frame.background) } else { frame.background };
        let view = target.create_view(&Default::default());
        let mut pass = self.targets.picture.begin(encoder, "picture", clear(background), Some(&view));
        pass.set_viewport(0.0, 0.0, canvas.pixels[0] as f32, canvas.pixels[1] as f32, 0.0, 1.0);
        pass.set_bind_group(0, &self.frames[0].1, &[]);
        let overlays = self.contents.overlays.shown(simulation, &self.pipelines, views).collect::<Vec<_>>();
        if is_flat {
            self.paint_flat(&mut pass, views);
            overlays.iter().for_each(|strokes| self.stroke(&mut pass, strokes, Shading::Stroke));
        } else {
            self.paint_solid(&mut pass, views, &overlays);
        }
        self.draw_all(&mut pass, &self.targets.lighting, views, |draw| {
            (draw.layer == Layer::Letters).then_some(Shading::Flat)
        });
    }

    fn record_shadows(&self, encoder: &mut wgpu::CommandEncoder, simulation: &Simulation, views: Views) {
        let world = simulation.world();
        let is_floor = |draw: &Draw| match draw.slot {
            Some(Slot::Collider(index)) => world
                .colliders()
                .nth(index)
                .is_some_and(|it| world.collider_pose(it.id, When::Next).matrix3.y_axis.y > 0.5),
            _ => true,
        };
        for (map, frame, with_floors) in [(&self.maps.sun, 1, false), (&self.maps.sky, 2, true)] {
            let mut pass = map.begin(encoder, "shadow map", (wgpu::Color::TRANSPARENT, 1.0), None);
            pass.set_bind_group(0, &self.frames[frame].1, &[]);
            for draw in self.shown(views).filter(|draw| draw.layer != Layer::Letters) {
                let casts = match draw.finish {
                    Finish::Plane => with_floors && is_floor(draw),
                    finish => finish != Finish::Sensor,
                };
                if casts {
                    self.draw(&mut pass, draw, Shading::Caster, views);
                }
            }
        }
        self.maps.blur_sky(encoder);
    }

    fn record_backdrop(&self, encoder: &mut wgpu::CommandEncoder, background: Vec3, views: Views) {
        let is_translucent = |draw: &Draw| solid_shading(draw, views) == Some(Shading::Translucent);
        if !self.shown(views).any(is_translucent) {
            return;
        }
        let Targets { backdrop, backdrop_lighting, .. } = &self.targets;
        let mut pass = backdrop.begin(encoder, "backdrop", clear(background.map(f32::sqrt)), None);
        pass.set_bind_group(0, &self.frames[0].1, &[]);
        self.draw_all(&mut pass, backdrop_lighting, views, |draw| match solid_shading(draw, views)? {
            Shading::Opaque => Some(Shading::OpaqueBackdrop),
            Shading::Plane => Some(Shading::PlaneBackdrop),
            _ => None,
        });
        self.draw_all(&mut pass, backdrop_lighting, views, |draw| {
            (draw.finish == Finish::Jelly).then_some(Shading::FarSide)
        });
    }

    /// What is nearest tends to come first, so that less is shaded and then hidden. Glass comes
    /// after the overlays: paling those behind it is what gives a lattice its depth.
    fn paint_solid(&self, pass: &mut wgpu::RenderPass, views: Views, overlays: &[&Strokes]) {
        for shading in [Shading::Translucent, Shading::Opaque, Shading::Plane, Shading::Ghost] {
            if shading == Shading::Ghost {
                overlays.iter().for_each(|strokes| self.stroke(pass, strokes, Shading::Wire));
            }
            self.draw_all(pass, &self.targets.lighting, views, |draw| {
                solid_shading(draw, views).filter(|own| *own == shading)
            });
        }
        self.contents.outlines.iter().for_each(|(_, strokes)| self.stroke(pass, strokes, Shading::Stroke));
    }

    fn paint_flat(&self, pass: &mut wgpu::RenderPass, views: Views) {
        for layer in [Layer::Paper, Layer::Scenery, Layer::Bodies, Layer::Skins] {
            let shading = if layer == Layer::Paper { Shading::Paper } else { Shading::Flat };
            let lighting = &self.targets.lighting;
            self.draw_all(pass, lighting, views, |draw| (draw.layer == layer).then_some(shading));
            for (_, strokes) in self.contents.outlines.iter().filter(|(own, _)| *own == layer) {
                let is_sensor = |draw: &Draw| draw.slot == Some(strokes.slot) && draw.finish == Finish::Sensor;
                let is_hidden = !views.sensors && self.contents.draws().any(is_sensor);
                if !is_hidden && (views.skin || layer == Layer::Scenery) {
                    self.stroke(pass, strokes, Shading::Stroke);
                }
            }
        }
    }

    fn shown(&self, views: Views) -> impl Iterator<Item = &Draw> {
        self.contents.draws().filter(move |draw| match draw.finish {
            Finish::Sensor => views.sensors,
            _ => views.skin || draw.layer <= Layer::Scenery,
        })
    }

    /// Draws whatever `shading` gives a way to draw.
    fn draw_all(
        &self,
        pass: &mut wgpu::RenderPass,
        lighting: &wgpu::BindGroup,
        views: Views,
        shading: impl Fn(&Draw) -> Option<Shading>,
    ) {
        for (draw, shading) in self.shown(views).filter_map(|draw| Some((draw, shading(draw)?))) {
            pass.set_bind_group(1, lighting, &[]);
            pass.set_bind_group(2, draw.texture.as_ref().unwrap_or(&self.white), &[]);
            self.draw(pass, draw, shading, views);
        }
    }

    fn draw(&self, pass: &mut wgpu::RenderPass, draw: &Draw, shading: Shading, views: Views) {
        pass.set_pipeline(self.pipelines.get(draw.geometry, shading));
        let slot = if is_glass(draw, views) { Some(Slot::Glass) } else { draw.slot };
        let placement = slot.map(|slot| self.contents.placements.slice(slot));
        let buffers = draw.buffers.iter().map(|buffer| buffer.slice(..)).chain(placement);
        for (index, buffer) in (0..).zip(buffers) {
            pass.set_vertex_buffer(index, buffer);
        }
        pass.set_index_buffer(draw.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..(draw.indices.size() / 4) as u32, 0, 0..draw.instances);
    }

    fn stroke(&self, pass: &mut wgpu::RenderPass, strokes: &Strokes, shading: Shading) {
        pass.set_pipeline(self.pipelines.get(Geometry::Strokes, shading));
        pass.set_bind_group(1, &strokes.bindings, &[]);
        pass.set_vertex_buffer(0, self.contents.placements.slice(strokes.slot));
        pass.draw(0..6 * strokes.count, 0..1);
    }
}

fn frames(simulation: &Simulation, pipelines: &Pipelines) -> [(wgpu::Buffer, wgpu::BindGroup); 3] {
    [(); 3].map(|()| {
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let buffer = filled::<Frame>(&pipelines.device, "frame", usage, &[]);
        let resources = [&buffer, simulation.particle_buffer()].map(wgpu::Buffer::as_entire_binding);
        let bindings = pipelines.bind(&pipelines.frame_layout, resources);
        (buffer, bindings)
    })
}

fn is_glass(draw: &Draw, views: Views) -> bool {
    views.sees_inside() && draw.slot == Some(Slot::Bodies)
}

/// How a 3D picture shades a draw. Letters come later, on top of the overlays.
fn solid_shading(draw: &Draw, views: Views) -> Option<Shading> {
    match draw.finish {
        _ if draw.layer == Layer::Letters => None,
        _ if is_glass(draw, views) => Some(Shading::Ghost),
        Finish::Opaque => Some(Shading::Opaque),
        Finish::Jelly | Finish::Film => Some(Shading::Translucent),
        Finish::Plane => Some(Shading::Plane),
        Finish::Sensor => Some(Shading::Ghost),
    }
}

/// A background, and the far end of the camera's reversed depth.
fn clear(color: Vec3) -> (wgpu::Color, f32) {
    let [r, g, b] = color.as_dvec3().to_array();
    (wgpu::Color { r, g, b, a: 1.0 }, 0.0)
}
