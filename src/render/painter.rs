//! Records draws, and knows what each is in the views that are on.

use super::Views;
use super::contents::Contents;
use super::draw::{Draw, Finish, Layer, Slot};
use super::pipelines::Pipelines;
use super::shading::{Geometry, Shading, Tier};
use super::strokes::Strokes;

pub struct Painter<'a> {
    pub pipelines: &'a Pipelines,
    pub contents: &'a Contents,
    /// For a draw that has no texture.
    pub white: &'a wgpu::BindGroup,
    pub views: Views,
    pub tier: Tier,
}

impl Painter<'_> {
    /// A body's own finish gives way while what is under its skin is on show.
    pub fn finish(&self, draw: &Draw) -> Finish {
        match draw.finish {
            _ if draw.slot != Some(Slot::Bodies) => draw.finish,
            _ if self.views.sees_inside() => Finish::Section,
            _ if self.views.strain => Finish::Opaque,
            own => own,
        }
    }

    pub fn is_shown(&self, draw: &Draw) -> bool {
        match draw.finish {
            Finish::Sensor => self.views.sensors,
            _ => self.views.skin || draw.layer <= Layer::Scenery,
        }
    }

    /// Whether anything on show passes a test of its layer and finish.
    pub fn has(&self, test: impl Fn(Layer, Finish) -> bool) -> bool {
        self.contents.draws().any(|draw| self.is_shown(draw) && test(draw.layer, self.finish(draw)))
    }

    /// Draws whatever is on show, if `shading` gives its layer and finish a way to be drawn.
    pub fn draw_all(&self, pass: &mut wgpu::RenderPass, shading: impl Fn(Layer, Finish) -> Option<Shading>) {
        for draw in self.contents.draws().filter(|draw| self.is_shown(draw)) {
            shading(draw.layer, self.finish(draw)).into_iter().for_each(|shading| self.draw(pass, draw, shading));
        }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, draw: &Draw, shading: Shading) {
        let geometry = if self.finish(draw) == Finish::Jelly { Geometry::Closed } else { draw.geometry };
        pass.set_pipeline(self.pipelines.get(geometry, shading, self.tier));
        pass.set_bind_group(2, draw.texture.as_ref().unwrap_or(self.white), &[]);
        let slot = if self.finish(draw) == Finish::Section { Some(Slot::Pale) } else { draw.slot };
        let placement = slot.map(|slot| self.contents.placements.slice(slot));
        let buffers = draw.buffers.iter().map(|buffer| buffer.slice(..)).chain(placement);
        for (index, buffer) in (0..).zip(buffers) {
            pass.set_vertex_buffer(index, buffer);
        }
        pass.set_index_buffer(draw.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..(draw.indices.size() / 4) as u32, 0, 0..draw.instances);
    }

    pub fn stroke(&self, pass: &mut wgpu::RenderPass, strokes: &Strokes, shading: Shading) {
        pass.set_pipeline(self.pipelines.get(Geometry::Strokes, shading, self.tier));
        pass.set_bind_group(2, &strokes.bindings, &[]);
        pass.set_vertex_buffer(0, self.contents.placements.slice(strokes.slot));
        pass.draw(0..6 * strokes.count, 0..1);
    }

    /// Shades every pixel of the target.
    pub fn cover(&self, pass: &mut wgpu::RenderPass, shading: Shading) {
        pass.set_pipeline(self.pipelines.get(Geometry::Cover, shading, self.tier));
        pass.set_bind_group(2, self.white, &[]);
        pass.draw(0..3, 0..1);
    }
}
