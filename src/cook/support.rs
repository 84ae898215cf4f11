//! How a body is held in place, which decides what its slowest wobble is.

use glam::Vec3;

use super::particles::Particles;

/// Held points that stray less than this share of the spacing from a line still make a hinge.
const HINGE_WIDTH: f32 = 0.3;
/// Held points that are nearer each other than this share of the body's reach act as one.
const MIN_SPAN: f32 = 0.25;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Support {
    Free,
    /// A solid that cannot turn.
    Clamped,
    /// It can swing freely about a point or a hinge.
    Hung(Span),
    /// A rope or cloth between places that are far apart.
    Spanned(Span),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Span {
    /// Two held particles that are far apart, and one far from the line through them. They may be the same.
    pub witnesses: [u32; 3],
    /// Between the first two, m.
    pub length: f32,
    /// From their middle to the furthest particle, m.
    pub reach: f32,
}

impl Support {
    /// `filled` says whether the body is a solid.
    pub fn new(body: &Particles, held: &[u32], filled: bool, flat: bool) -> Self {
        let Some(&any) = held.first() else { return Self::Free };
        let at = |i: u32| body.rest[i as usize];
        let furthest = |distance: &dyn Fn(Vec3) -> f32| {
            held.iter().copied().max_by(|&a, &b| distance(at(a)).total_cmp(&distance(at(b)))).unwrap_or(any)
        };
        let first = furthest(&|p| p.distance(at(any)));
        let second = furthest(&|p| p.distance(at(first)));
        let (line, length) = (at(second) - at(first)).normalize_and_length();
        let aside = |p: Vec3| (p - at(first)).cross(line).length();
        let third = Some(furthest(&aside)).filter(|&i| aside(at(i)) > HINGE_WIDTH * body.spacing);
        let middle = at(first).midpoint(at(second));
        let reach = body.rest.iter().map(|p| p.distance(middle)).fold(body.spacing, f32::max);
        let span = Span { witnesses: [first, second, third.unwrap_or(first)], length, reach };
        match filled {
            true if third.is_some() || (flat && length > 0.0) => Self::Clamped,
            false if length > MIN_SPAN * reach => Self::Spanned(span),
            _ => Self::Hung(span),
        }
    }

    pub fn is_clamped(self) -> bool {
        self == Self::Clamped
    }
}
