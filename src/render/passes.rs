//! The passes of a picture, and what is drawn in each.

use glam::Vec3;
use wgpu::{Color, CommandEncoder, RenderPass};

use super::draw::{Draw, Finish, Layer};
use super::painter::Painter;
use super::shading::Shading;
use super::strokes::Strokes;
use super::targets::{Target, Targets};
use super::viewpoints::Viewpoints;

pub struct Passes<'a> {
    pub painter: Painter<'a>,
    pub targets: &'a Targets,
    pub viewpoints: &'a Viewpoints<wgpu::BindGroup>,
}

impl Passes<'_> {
    /// What the camera's pass of a 3D picture reads.
    pub fn record_layers(&self, encoder: &mut CommandEncoder, background: Vec3, has_sky_maps: bool) {
        self.record_lamp(encoder);
        if has_sky_maps {
            self.record_sky(encoder);
        }
        self.record_occlusion(encoder);
        if self.targets.sizes.has_clear {
            self.record_refraction(encoder, background);
        }
        if self.targets.sizes.has_mirror {
            self.record_mirror(encoder);
        }
    }

    fn record_lamp(&self, encoder: &mut CommandEncoder) {
        let (Targets { sun, opaque, tints, sizes, .. }, lamp) = (self.targets, &self.viewpoints.lamp);
        self.painter.draw_all(&mut begin(encoder, sun, lamp, Color::WHITE), caster);
        if sizes.has_clear {
            self.painter.draw_all(&mut begin(encoder, opaque, lamp, Color::WHITE), |_, finish| {
                finish.is_opaque().then_some(Shading::Caster)
            });
            self.painter.draw_all(&mut begin(encoder, tints, lamp, Color::WHITE), |_, finish| {
                finish.is_clear().then_some(Shading::Tint)
            });
        }
    }

    fn record_sky(&self, encoder: &mut CommandEncoder) {
        let mut pass = self.targets.sky.begin(encoder, Color::WHITE, None);
        let side = self.targets.sizes.sky as f32;
        for (index, viewpoint) in self.viewpoints.sky.iter().enumerate() {
            pass.set_viewport((index % 2) as f32 * side, (index / 2) as f32 * side, side, side, 0.0, 1.0);
            pass.set_bind_group(0, viewpoint, &[]);
            self.painter.draw_all(&mut pass, caster);
        }
    }

    fn record_occlusion(&self, encoder: &mut CommandEncoder) {
        let Self { painter, targets, viewpoints } = self;
        let mut pass = begin(encoder, &targets.fronts, &viewpoints.camera, Color::TRANSPARENT);
        for draw in painter.contents.draws() {
            match painter.finish(draw) {
                // Springs fade by their depth below the skin, even if that is hidden.
                Finish::Section => painter.draw(&mut pass, draw, Shading::SectionFront),
                Finish::Sensor | Finish::Ink => {}
                _ if painter.is_shown(draw) => painter.draw(&mut pass, draw, Shading::Front),
                _ => {}
            }
        }
        drop(pass);
        for (target, shading) in [(&targets.horizons, Shading::Horizon), (&targets.occlusion, Shading::Join)] {
            painter.cover(&mut begin(encoder, target, &viewpoints.camera, Color::WHITE), shading);
        }
    }

    fn record_refraction(&self, encoder: &mut CommandEncoder, background: Vec3) {
        let (Self { painter, targets, .. }, camera) = (self, &self.viewpoints.camera);
        painter.draw_all(&mut begin(encoder, &targets.far_sides, camera, Color::TRANSPARENT), |_, finish| {
            (finish == Finish::Jelly).then_some(Shading::FarSide)
        });
        let mut pass = begin(encoder, &targets.backdrop, camera, opaque_color(background));
        painter.draw_all(&mut pass, |layer, finish| match finish {
            _ if is_inclusion(layer, finish) => Some(Shading::SkinBackdrop),
            _ => finish.is_opaque().then_some(Shading::Backdrop),
        });
        painter.draw_all(&mut pass, |_, finish| (finish == Finish::Plane).then_some(Shading::PlaneBackdrop));
        painter.draw_all(&mut pass, |_, finish| finish.is_clear().then_some(Shading::ClearBackdrop));
        drop(pass);
        if targets.sizes.has_inclusions {
            painter.draw_all(&mut begin(encoder, &targets.inclusions, camera, Color::TRANSPARENT), |layer, finish| {
                is_inclusion(layer, finish).then_some(Shading::Inclusion)
            });
        }
    }

    fn record_mirror(&self, encoder: &mut CommandEncoder) {
        let mut pass = begin(encoder, &self.targets.mirrored, &self.viewpoints.mirror, Color::TRANSPARENT);
        self.painter.draw_all(&mut pass, |_, finish| finish.is_opaque().then_some(Shading::Backdrop));
        self.painter.draw_all(&mut pass, |_, finish| finish.is_clear().then_some(Shading::ClearMirrored));
    }

    /// What is nearest tends to come first, so that less is shaded and then hidden.
    pub fn paint_solid(&self, pass: &mut RenderPass, overlays: &[&Strokes], is_cut_out: bool) {
        let painter = &self.painter;
        let floor = if self.targets.sizes.has_mirror { Shading::Polished } else { Shading::Plane };
        for (own, shading) in [
            (Finish::Jelly, Shading::Jelly),
            (Finish::Film, Shading::Film),
            (Finish::Section, Shading::Section),
            (Finish::Opaque, Shading::Opaque),
            (Finish::Plane, if is_cut_out { Shading::Catcher } else { floor }),
            (Finish::Sensor, Shading::Ghost),
        ] {
            painter.draw_all(pass, |_, finish| (finish == own).then_some(shading));
        }
        painter.contents.outlines.iter().for_each(|(_, strokes)| painter.stroke(pass, strokes, Shading::Stroke));
        overlays.iter().for_each(|strokes| painter.stroke(pass, strokes, Shading::Wire));
        self.paint_letters(pass);
    }

    pub fn paint_flat(&self, pass: &mut RenderPass, overlays: &[&Strokes], is_cut_out: bool) {
        let (painter, views) = (&self.painter, self.painter.views);
        if !is_cut_out {
            painter.draw_all(pass, |layer, _| (layer == Layer::Paper).then_some(Shading::Paper));
        }
        for layer in [Layer::Scenery, Layer::Bodies, Layer::Skins] {
            painter.draw_all(pass, |own, _| (own == layer).then_some(Shading::Flat));
            for (_, strokes) in painter.contents.outlines.iter().filter(|(own, _)| *own == layer) {
                let is_sensor = |draw: &Draw| draw.slot == Some(strokes.slot) && draw.finish == Finish::Sensor;
                let is_hidden = !views.sensors && painter.contents.draws().any(is_sensor);
                if !is_hidden && (views.skin || layer == Layer::Scenery) {
                    painter.stroke(pass, strokes, Shading::Stroke);
                }
            }
        }
        overlays.iter().for_each(|strokes| painter.stroke(pass, strokes, Shading::Stroke));
        self.paint_letters(pass);
    }

    fn paint_letters(&self, pass: &mut RenderPass) {
        self.painter.draw_all(pass, |layer, _| (layer == Layer::Letters).then_some(Shading::Flat));
    }
}

/// Whether a draw may lie within a jelly, as fruit does.
pub fn is_inclusion(layer: Layer, finish: Finish) -> bool {
    layer == Layer::Skins && finish == Finish::Opaque
}

fn caster(_: Layer, finish: Finish) -> Option<Shading> {
    (finish.is_opaque() || finish.is_clear()).then_some(Shading::Caster)
}

fn begin<'a>(
    encoder: &'a mut CommandEncoder,
    target: &Target,
    viewpoint: &wgpu::BindGroup,
    clear: Color,
) -> RenderPass<'a> {
    let mut pass = target.begin(encoder, clear, None);
    pass.set_bind_group(0, viewpoint, &[]);
    pass
}

pub fn opaque_color(color: Vec3) -> Color {
    let [r, g, b] = color.as_dvec3().to_array();
    Color { r, g, b, a: 1.0 }
}
