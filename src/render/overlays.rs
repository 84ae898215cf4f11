//! The views of what is under the skin, and of what holds it. Each is built when first shown, since springs
//! can be many.

use std::cell::OnceCell;

use super::Views;
use super::draw::Slot;
use super::paint::linear;
use super::pipelines::Pipelines;
use super::springs::{self, pen_for};
use super::strokes::{Kind, Stroke, Strokes};
use crate::simulation::Simulation;
use crate::solver::Pool;
use crate::world::{End, World};

const CAGE: [u8; 3] = [38, 44, 66];
const PARTICLES: [u8; 3] = [10, 110, 235];
const CONTACTS: [u8; 3] = [255, 0, 170];
const PINS: [u8; 3] = [44, 48, 62];
const ATTACHMENTS: [u8; 3] = [255, 190, 20];
/// The pins of a body thin out to about this many, which would otherwise hide the part that they hold.
const MAX_PINS: usize = 200;

type List = fn(&World) -> Vec<Stroke>;

#[derive(Default)]
pub struct Overlays {
    springs: OnceCell<Option<Strokes>>,
    cage: OnceCell<Option<Strokes>>,
    particles: OnceCell<Option<Strokes>>,
    contacts: OnceCell<Option<Strokes>>,
    pins: OnceCell<Option<Strokes>>,
    /// The first mark of each part that was held when `pins` was built.
    held: Vec<u32>,
}

impl Overlays {
    /// Pins and attachments come and go without a new version of the world.
    pub fn notice_holds(&mut self, world: &World) {
        let held = || world.holds().filter_map(|held| held.marks().next());
        if !held().eq(self.held.iter().copied()) {
            self.held = held().collect();
            self.pins.take();
        }
    }

    /// The strokes that `views` asks for, in drawing order.
    pub fn shown(
        &self,
        simulation: &Simulation,
        pipelines: &Pipelines,
        views: Views,
    ) -> impl Iterator<Item = &Strokes> {
        let particle_buffer = simulation.particle_buffer();
        let layers: [(bool, _, _, List); 5] = [
            (views.springs, &self.springs, particle_buffer, springs::springs),
            (views.cage, &self.cage, particle_buffer, |world| springs::cage(world, linear(CAGE))),
            (views.particles, &self.particles, particle_buffer, particles),
            (views.contacts, &self.contacts, simulation.contact_buffer(), contacts),
            (views.pins, &self.pins, particle_buffer, pins),
        ];
        layers.into_iter().filter(|layer| layer.0).filter_map(move |(_, cell, points, list)| {
            cell.get_or_init(|| Strokes::new(pipelines, Slot::World, points, &list(simulation.world()))).as_ref()
        })
    }
}

fn particles(world: &World) -> Vec<Stroke> {
    let dots = world.bodies().flat_map(|body| {
        let pen = pen_for(&body.cooked, Kind::Particle, 0.2, linear(PARTICLES));
        body.resident.particles().map(move |particle| pen.between([particle; 2]))
    });
    dots.collect()
}

fn contacts(world: &World) -> Vec<Stroke> {
    let spacings = world.bodies().map(|body| body.cooked.shape.spacing);
    let width = 0.35 * spacings.reduce(f32::min).unwrap_or(0.0);
    let pen = Stroke::pen(Kind::Contact, width, linear(CONTACTS));
    (0..world.extent(Pool::Points)).map(|point| pen.between([point; 2])).collect()
}

/// A dot on each particle that a pin or an attachment holds, and a line to a point that a part hangs from.
fn pins(world: &World) -> Vec<Stroke> {
    let mut strokes = Vec::new();
    for held in world.holds() {
        let color = linear(if held.to.is_some() { ATTACHMENTS } else { PINS });
        let rest_length = held.release.map_or(f32::MAX, |time| time as f32);
        let at = |kind, mark: u32| Stroke { rest_length, ..Stroke::pen(kind, 0.0, color).between([mark; 2]) };
        if let (Some(End::Point(point)), Some(middle)) = (held.to, held.middle_mark()) {
            strokes.push(Stroke { anchor: point.as_vec3(), ..at(Kind::Tether, middle) });
        }
        let stride = held.marks().len().div_ceil(MAX_PINS).max(1);
        strokes.extend(held.marks().step_by(stride).map(|mark| at(Kind::Pin, mark)));
    }
    strokes
}
