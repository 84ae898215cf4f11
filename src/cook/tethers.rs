//! Tethers, or long-range attachments (Kim, Chentanez and Müller 2012, "Long range attachments").
//!
//! All of a hanging cloth's weight passes through the few threads at a pinned point, which would
//! stretch more the finer the cloth is cut. So every free particle is tied to its nearest pin.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec3;

use super::particles::Particles;
use super::structures::Structure;

/// Cloth hangs from points, not from an edge, if no pin holds more particles than this.
const POINT_PIN: usize = 4;

#[derive(Debug, Clone, Copy)]
pub struct Tether {
    pub particle: u32,
    /// The pin at the other end, and its particle.
    pub pin: usize,
    pub pinned: u32,
    /// The distance along the cloth at rest, m.
    pub reach: f32,
}

/// None unless the body hangs from points alone.
pub fn tethers(structure: &Structure, body: &Particles) -> Vec<Tether> {
    if body.pins.is_empty() || body.pins.iter().any(|pin| pin.particles.len() > POINT_PIN) {
        return Vec::new();
    }
    let pins = body.pins.iter().enumerate();
    let pinned: Vec<(usize, u32)> =
        pins.flat_map(|(pin, held)| held.particles.iter().map(move |&i| (pin, i))).collect();
    let starts: Vec<u32> = pinned.iter().map(|(_, particle)| *particle).collect();
    let ways = shortest_ways(structure, body.rest, &starts, false).into_iter().filter(|way| way.length > 0.0);
    let tether = |Way { particle, start, length }| {
        let (pin, pinned) = pinned[start];
        Tether { particle, pin, pinned, reach: length }
    };
    ways.map(tether).collect()
}

/// The shortest way through a body to one of its particles.
pub struct Way {
    pub particle: u32,
    /// Where it starts from, as a place in the list of starts.
    pub start: usize,
    /// At rest, m.
    pub length: f32,
}

/// To each particle that edges join to one of the `starts`, nearest first.
pub fn shortest_ways(structure: &Structure, rest: &[Vec3], starts: &[u32], diagonals: bool) -> Vec<Way> {
    let neighbors = structure.neighbors(rest.len(), diagonals);
    let distance = |a: u32, b: u32| rest[a as usize].distance(rest[b as usize]);
    let is_flat = matches!(structure, Structure::Sheet(_));
    // Dijkstra's algorithm. Non-negative floats sort as their bits do.
    let mut queue: BinaryHeap<_> =
        starts.iter().enumerate().map(|(start, &particle)| Reverse((0, particle, start))).collect();
    let mut reached = vec![false; rest.len()];
    let mut ways = Vec::new();
    while let Some(Reverse((bits, particle, start))) = queue.pop() {
        if std::mem::replace(&mut reached[particle as usize], true) {
            continue;
        }
        let length = f32::from_bits(bits);
        ways.push(Way { particle, start, length });
        for &next in neighbors[particle as usize].iter().filter(|&&next| !reached[next as usize]) {
            let way = if is_flat { distance(starts[start], next) } else { length + distance(particle, next) };
            queue.push(Reverse((way.to_bits(), next, start)));
        }
    }
    ways
}
