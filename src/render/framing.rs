//! Guesses where a scene will happen, so that the camera can frame it before it does.

use glam::{BVec3, DAffine3, DVec3};

use crate::Result;
use crate::def::{BodySetting, Gas, Look, PoseSetting, Shape, orientation};
use crate::scene::{CookedScene, SceneBody, SceneCollider, Target};
use crate::simulation::{Detail, Simulation};
use crate::world::{When, inherited};

/// More vertices than this say nothing new about a mesh's extent.
const MAX_SAMPLES: usize = 2000;
/// A character is framed as if it were this much larger than in its default pose.
const ROOM_TO_MOVE: f64 = 1.15;
/// A collider that is this many times as large as the action is scenery, and is not framed.
const SCENERY: f64 = 14.0;

/// A box along the axes.
#[derive(Debug, Clone, Copy)]
pub struct Span {
    min: DVec3,
    max: DVec3,
}

impl Span {
    /// Around `points`; around the origin if there are none.
    pub fn of(points: &[DVec3]) -> Self {
        let min = points.iter().copied().reduce(DVec3::min).unwrap_or(DVec3::splat(-0.5));
        let max = points.iter().copied().reduce(DVec3::max).unwrap_or(DVec3::splat(0.5));
        Self { min, max }
    }

    pub fn center(self) -> DVec3 {
        (self.min + self.max) / 2.0
    }

    pub fn size(self) -> DVec3 {
        self.max - self.min
    }

    pub fn corners(self) -> [DVec3; 8] {
        let pick = |i: usize| BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0);
        std::array::from_fn(|i| DVec3::select(pick(i), self.max, self.min))
    }

    pub fn grown(self, by: f64) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    fn overlaps(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }
}

/// A body's box when it appears.
pub fn body_span(body: &SceneBody) -> Span {
    let (cooked, mesh) = (&body.new.cooked, &body.new.cooked.surface.mesh);
    let points: Vec<DVec3> =
        mesh.positions.iter().map(|p| body.new.transform.transform_point3(mesh.origin + p.as_dvec3())).collect();
    let radius = if mesh.triangles.is_empty() { cooked.drawn_radius() } else { 0.0 };
    Span::of(&points).grown(f64::from(radius))
}

/// A collider, and where it is when it appears.
type Placed<'a> = (&'a SceneCollider, DAffine3);

fn placed(cooked: &CookedScene) -> Vec<Placed<'_>> {
    // A parent that was there earlier is taken to have waited, which is near enough for a guess.
    let poses = inherited(&cooked.collider_parents(), |index, above: Option<DAffine3>| {
        above.unwrap_or_default() * first_frame(cooked, &cooked.colliders[index])
    });
    cooked.colliders.iter().zip(poses.into_iter().flatten()).collect()
}

/// Where a collider is when it appears, in its parent's frame.
pub fn first_frame(cooked: &CookedScene, collider: &SceneCollider) -> DAffine3 {
    let time = collider.life.from;
    let tracked = |setting| cooked.scene.track(Target::Collider(collider.entry, setting)).map(|it| it.at(time));
    let position = tracked(PoseSetting::Position).map_or(collider.new.position, |it| it + collider.copy.offset);
    let rotation = tracked(PoseSetting::Rotation).map_or(collider.new.rotation, |it| it + collider.copy.angles);
    DAffine3::from_rotation_translation(orientation(rotation), position)
}

/// What bodies can land on.
struct Ground {
    planes: Vec<DAffine3>,
    others: Vec<Span>,
}

/// A thing and enough of its surroundings to see where it is going.
pub fn around(span: Span) -> Vec<DVec3> {
    span.grown(0.45 * span.size().max_element()).corners().to_vec()
}

/// The bodies, where they will fall or hang, and the colliders that they are likely to meet.
/// It takes in all that will ever appear.
pub fn whole_scene(cooked: &CookedScene) -> Vec<DVec3> {
    let scene = &cooked.scene;
    if let Some(bounds) = scene.world.bounds.filter(|_| scene.world.is_flat()) {
        return vec![bounds.min, bounds.max];
    }
    let placed = placed(cooked);
    let colliders: Vec<Vec<DVec3>> =
        placed.iter().map(|collider| collider_points(cooked, collider)).filter(|points| !points.is_empty()).collect();
    let ground = Ground {
        planes: placed
            .iter()
            .filter(|(it, _)| it.new.cooked.mesh.is_none() && !it.new.cooked.def.sensor)
            .map(|it| it.1)
            .collect(),
        others: colliders.iter().map(|points| Span::of(points)).collect(),
    };
    let mut points: Vec<DVec3> = cooked.bodies.iter().flat_map(|body| path_of(cooked, body, &ground)).collect();
    let characters = placed.iter().filter(|(it, _)| it.new.cooked.character.is_some());
    for span in characters.map(|character| Span::of(&collider_points(cooked, character))) {
        let middle = span.center();
        points.extend(span.corners().map(|corner| middle + (corner - middle) * ROOM_TO_MOVE));
    }
    let mut waiting: Vec<&Vec<DVec3>> = colliders.iter().collect();
    if points.is_empty() {
        return colliders.concat();
    }
    // Twice, because what a body lands on may hand it on to something else.
    let widest = SCENERY * Span::of(&points).size().max_element();
    for _ in 0..2 {
        let action = Span::of(&points);
        let near = action.grown(0.5 * action.size().max_element());
        waiting.retain(|collider| {
            let span = Span::of(collider);
            let matters = span.overlaps(near) && span.size().max_element() < widest;
            if matters {
                points.extend(*collider);
            }
            !matters
        });
    }
    points.extend(foot_of_stairs(&placed, widest));
    points
}

/// The [whole scene](whole_scene), and the things that a program has added, as they are now. It waits for the GPU.
pub async fn whole_world(simulation: &mut Simulation) -> Result<Vec<DVec3>> {
    let cooked = simulation.cooked().clone();
    let mut points = whole_scene(&cooked);
    if simulation.world().names().all(|(_, name)| cooked.has_name(name)) {
        return Ok(points);
    }
    let bodies = simulation.read_async(Detail::Summary).await?.bodies;
    let added = bodies.iter().filter(|body| !cooked.has_name(&body.name));
    let corners: Vec<DVec3> = added.flat_map(|body| around(Span::of(&[body.bounds.0, body.bounds.1]))).collect();
    points.extend(&corners);
    let widest = SCENERY * Span::of(&points).size().max_element();
    let world = simulation.world();
    for collider in world.colliders() {
        let pose = world.collider_pose(collider.id, When::Next);
        match collider.bounds(pose) {
            // A plane, on which the newcomers may land.
            None => {
                let normal = pose.transform_vector3(DVec3::Y);
                let below = |point: &DVec3| *point - (*point - pose.translation).project_onto_normalized(normal);
                points.extend(corners.iter().map(below));
            }
            Some((min, max)) if !cooked.has_name(&collider.name) && (max - min).max_element() < widest => {
                points.extend(Span { min, max }.corners());
            }
            Some(_) => {}
        }
    }
    Ok(points)
}

fn collider_points(cooked: &CookedScene, (collider, pose): &Placed) -> Vec<DVec3> {
    let shown = Look::of_collider(&collider.new.cooked.def, cooked.scene.world.is_flat()).visible;
    let Some(mesh) = collider.new.cooked.mesh.as_ref().filter(|_| shown) else {
        return Vec::new();
    };
    let samples = mesh.positions.iter().step_by(mesh.positions.len() / MAX_SAMPLES + 1);
    samples.map(|point| pose.transform_point3(mesh.origin + point.as_dvec3())).collect()
}

/// Bodies tumble on past the last step.
fn foot_of_stairs(colliders: &[Placed], widest: f64) -> impl Iterator<Item = DVec3> {
    colliders.iter().filter_map(move |(planned, pose)| {
        let collider = &planned.new.cooked.def;
        let Shape::Stairs(stairs) = &collider.placement.shape else { return None };
        let length = f64::from(stairs.steps) * stairs.run;
        let is_plain = collider.placement.size.is_none() && length < widest;
        let foot = DVec3::X * 1.35 * length * collider.placement.scale.x;
        is_plain.then(|| pose.transform_point3(foot))
    })
}

/// A body's corners at the start and where it is likely to end up.
fn path_of(cooked: &CookedScene, planned: &SceneBody, ground: &Ground) -> Vec<DVec3> {
    let (scene, body) = (&cooked.scene, &planned.new.cooked.def);
    let mut span = body_span(planned);
    if let Some(Gas::Inflation(inflation)) = body.gas() {
        let track = scene.track(Target::Body(planned.entry, BodySetting::Inflation));
        let keys = track.into_iter().flat_map(|track| (0..20).map(|s| track.at(f64::from(s)).x));
        let swelling = keys.fold(inflation, f64::max).cbrt() - 1.0;
        span = span.grown(0.5 * swelling.max(0.0) * span.size().max_element());
    }
    let size = span.size().max_element();
    let mut points = span.corners().to_vec();
    let gravity = scene.world.gravity;
    let Some(down) = gravity.try_normalize().filter(|_| planned.new.wearer.is_none()) else {
        points.extend(span.corners().map(|corner| corner + body.velocity));
        return points;
    };
    let depth = |point: &DVec3| point.dot(down);
    let lowest = points.iter().map(depth).fold(f64::MIN, f64::max);
    let drop = ground_depth(cooked, span, down, ground).map(|at| (at - lowest).max(0.0));
    let is_held = !body.pins.is_empty()
        || cooked.attachments.iter().any(|it| it.new.body == planned.new.id && it.life.from == planned.life.from);
    if is_held {
        // What lies level swings down by its own length; what hangs already only sags.
        let height = lowest - points.iter().map(depth).fold(f64::MAX, f64::min);
        let sag = (size - height).max(0.15 * size).min(drop.unwrap_or(f64::MAX));
        points.push(span.center() + down * (sag + height / 2.0));
        return points;
    }
    let drop = drop.unwrap_or(size);
    let (speed, pull) = (body.velocity.dot(down), gravity.length());
    let flight = ((speed * speed + 2.0 * pull * drop).sqrt() - speed) / pull;
    let drift = body.velocity - down * speed;
    for time in [(-speed / pull).max(0.0), flight] {
        let moved = 1.5 * drift * time + down * (speed + 0.5 * pull * time) * time;
        points.extend(span.grown(0.1 * size).corners().map(|corner| corner + moved));
    }
    points
}

/// How far along `down` the first thing under a body lies.
fn ground_depth(cooked: &CookedScene, body: Span, down: DVec3, ground: &Ground) -> Option<f64> {
    let center = body.center();
    let floors = ground.planes.iter().filter_map(|pose| {
        let normal = pose.transform_vector3(DVec3::Y);
        let facing = -normal.dot(down);
        (facing > 0.3).then(|| center.dot(down) + (center - pose.translation).dot(normal) / facing)
    });
    let deepest = |span: Span| span.corners().map(|c| c.dot(down)).into_iter().fold(f64::MIN, f64::max);
    let walls = cooked.scene.world.bounds.map(|walls| deepest(Span::of(&[walls.min, walls.max])));
    let under = ground.others.iter().copied().filter(|span| {
        let fall = down * (deepest(*span) - center.dot(down)).max(0.0);
        Span::of(&[body.min, body.max, body.min + fall, body.max + fall]).overlaps(*span)
    });
    floors.chain(walls).reduce(f64::min).or_else(|| under.map(deepest).reduce(f64::max))
}
