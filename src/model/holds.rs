//! Pins, tethers and attachments.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec3, Vec3};

use super::binding::{self, Binding};
use super::body::{Body, Structure};
use super::{Model, collider_pose, region, starting_value};
use crate::Result;
use crate::scene::{self, Kind, Target};

/// Cloth hangs from points, not from an edge, if no pin holds more particles than this.
const POINT_PIN: usize = 4;

/// A rigid frame that holds particles.
#[derive(Debug, Clone, Copy)]
pub enum Holder {
    /// One of a body's pins, which turns about `center`.
    Pin {
        body: usize,
        pin: usize,
        center: DVec3,
    },
    /// A collider, until a time in seconds.
    Collider {
        collider: usize,
        release: f64,
    },
    Point {
        center: DVec3,
        release: f64,
    },
}

/// Holds one particle to a place in a holder's frame.
#[derive(Debug, Clone, Copy)]
pub struct Anchor {
    pub body: usize,
    pub particle: u32,
    pub holder: usize,
    pub place: Vec3,
    /// For a tether: the distance along the cloth at rest, m. `None` holds the particle fast.
    pub reach: Option<f32>,
}

#[derive(Debug, Clone, Copy)]
pub enum LinkEnd {
    Body(usize, Binding),
    Holder(usize, Vec3),
}

/// Joins a particle to a point of something else.
#[derive(Debug, Clone, Copy)]
pub struct Link {
    pub body: usize,
    pub particle: u32,
    pub other: LinkEnd,
    /// 0 keeps the two in one place.
    pub length: f32,
    /// N/m; `None` is rigid.
    pub stiffness: Option<f32>,
    pub damping: f32,
    /// s.
    pub release: f64,
}

pub fn add(model: &mut Model) -> Result<()> {
    let mut held: Vec<Vec<bool>> = model.bodies.iter().map(|body| vec![false; body.rest.len()]).collect();
    for (index, body) in model.bodies.iter().enumerate() {
        for (pin, selection) in body.pins.iter().enumerate() {
            let holder = model.holders.len();
            model.holders.push(Holder::Pin { body: index, pin, center: body.origin + selection.center.as_dvec3() });
            for &particle in &selection.particles {
                if !std::mem::replace(&mut held[index][particle as usize], true) {
                    let place = body.start[particle as usize] - selection.center;
                    model.anchors.push(Anchor { body: index, particle, holder, place, reach: None });
                }
            }
        }
    }
    for index in 0..model.scene.attachments.len() {
        attach(model, index, &mut held)?;
    }
    let mut lasting = vec![Vec::new(); model.bodies.len()];
    for anchor in &model.anchors {
        if !matches!(model.holders[anchor.holder], Holder::Collider { release, .. } | Holder::Point { release, .. } if release.is_finite())
        {
            lasting[anchor.body].push(model.bodies[anchor.body].rest[anchor.particle as usize]);
        }
    }
    for ((body, spec), points) in model.bodies.iter_mut().zip(&model.scene.bodies).zip(lasting) {
        let is_solid = spec.has_material() && matches!(body.kind, Kind::Solid | Kind::Network);
        body.clamped = is_solid && spans_a_plane(&points, body.spacing, model.scene.world.is_flat());
    }
    for (index, body) in model.bodies.iter().enumerate().filter(|(_, body)| body.kind == Kind::Cloth) {
        let moves =
            |target| matches!(target, Target::PinPosition(body, _) | Target::PinRotation(body, _) if body == index);
        let from_points = body.pins.iter().all(|pin| pin.particles.len() <= POINT_PIN);
        let only_pins = (0..model.scene.attachments.len()).all(|i| model.scene.attachment_ends(i).0 != index);
        if from_points
            && only_pins
            && !body.pins.is_empty()
            && !model.scene.tracks.iter().any(|track| moves(track.target))
        {
            let pinned: Vec<Anchor> = model.anchors.iter().filter(|anchor| anchor.body == index).copied().collect();
            model.anchors.extend(tethers(body, &pinned));
        }
    }
    Ok(())
}

/// Whether holding these points leaves a body no axis to turn about.
fn spans_a_plane(points: &[Vec3], spacing: f32, flat: bool) -> bool {
    let offsets = || points.iter().map(|p| *p - points[0]);
    let line = offsets().max_by(|a, b| a.length().total_cmp(&b.length())).and_then(Vec3::try_normalize);
    line.is_some_and(|line| flat || offsets().any(|offset| offset.cross(line).length() > 0.3 * spacing))
}

fn attach(model: &mut Model, index: usize, held: &mut [Vec<bool>]) -> Result<()> {
    let scene = &model.scene;
    let spec = &scene.attachments[index];
    let (own, to) = scene.attachment_ends(index);
    let body = &model.bodies[own];
    let part = region::select(scene, &format!("attachment.{index}"), &spec.selector, body, &model.surfaces[own])?;
    let world: Vec<DVec3> = part.particles.iter().map(|&i| body.origin + body.start[i as usize].as_dvec3()).collect();
    let release = spec.release_at.unwrap_or(f64::INFINITY);
    let holder = model.holders.len();
    // For each particle: the other end, and how far away it is.
    let ends: Vec<(LinkEnd, f32)> = match to {
        scene::Anchor::Body(other) => {
            let points: Vec<Vec3> = world.iter().map(|p| (*p - model.bodies[other].origin).as_vec3()).collect();
            binding::bind(&model.bodies[other], None, &points)
                .into_iter()
                .map(|b| (LinkEnd::Body(other, b), 0.0))
                .collect()
        }
        scene::Anchor::Collider(collider) => {
            model.holders.push(Holder::Collider { collider, release });
            let back = collider_pose(scene, collider, &|target| starting_value(scene, target)).inverse();
            world.iter().map(|p| (LinkEnd::Holder(holder, back.transform_point3(*p).as_vec3()), 0.0)).collect()
        }
        scene::Anchor::Point(center) => {
            model.holders.push(Holder::Point { center, release });
            // A point away from the part hangs it like a pendulum. One within it holds it in place.
            let middle = body.origin + part.center.as_dvec3();
            let size = world.iter().map(|p| p.distance(middle)).fold(0.1 * f64::from(body.spacing), f64::max);
            let end = |p: &DVec3| match center.distance(middle) > size {
                true => (LinkEnd::Holder(holder, Vec3::ZERO), p.distance(center) as f32),
                false => (LinkEnd::Holder(holder, (*p - center).as_vec3()), 0.0),
            };
            world.iter().map(end).collect()
        }
    };
    let share = (world.len() as f64).recip();
    let (stiffness, damping) = (spec.stiffness.map(|k| (k * share) as f32), (spec.damping * share) as f32);
    for (&particle, (other, length)) in part.particles.iter().zip(ends) {
        match other {
            LinkEnd::Holder(holder, place) if stiffness.is_none() && length == 0.0 => {
                if !std::mem::replace(&mut held[own][particle as usize], true) {
                    model.anchors.push(Anchor { body: own, particle, holder, place, reach: None });
                }
            }
            _ => model.links.push(Link { body: own, particle, other, length, stiffness, damping, release }),
        }
    }
    Ok(())
}

/// Ties every free particle to its nearest pinned one. All of a cloth's weight passes through the
/// few threads at a point, which would stretch more the finer the cloth is cut.
fn tethers(body: &Body, pinned: &[Anchor]) -> Vec<Anchor> {
    let mut neighbors = vec![Vec::new(); body.rest.len()];
    for [a, b] in body.structure.edges(false) {
        neighbors[a as usize].push(b);
        neighbors[b as usize].push(a);
    }
    let distance = |a: u32, b: u32| body.rest[a as usize].distance(body.rest[b as usize]);
    let is_flat = matches!(body.structure, Structure::Sheet { .. });
    // Non-negative floats sort as their bits do.
    let mut queue: BinaryHeap<_> =
        pinned.iter().enumerate().map(|(pin, anchor)| Reverse((0, anchor.particle, pin))).collect();
    let mut reached = vec![false; body.rest.len()];
    let mut tethers = Vec::new();
    while let Some(Reverse((bits, particle, pin))) = queue.pop() {
        if std::mem::replace(&mut reached[particle as usize], true) {
            continue;
        }
        let reach = f32::from_bits(bits);
        tethers.extend((reach > 0.0).then_some(Anchor { particle, reach: Some(reach), ..pinned[pin] }));
        for &next in neighbors[particle as usize].iter().filter(|&&next| !reached[next as usize]) {
            let way = if is_flat { distance(pinned[pin].particle, next) } else { reach + distance(particle, next) };
            queue.push(Reverse((way.to_bits(), next, pin)));
        }
    }
    tethers
}
