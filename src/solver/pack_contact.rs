//! Surfaces, contact points, links and trees of boxes, as the shaders read them.

use glam::{UVec4, Vec3};

use super::pack::first_holder;
use super::shared::{self, *};
use super::source::Features;
use super::tree::Forest;
use super::words::{Words, pack_binding};
use crate::geometry::corners;
use crate::model::{self, Hull, LinkEnd, Model, Solid};
use crate::scene::Kind;

/// How far a surface may stray between searches: a share of its spacing, and at least what gravity
/// does in a frame of 1/60 s, m.
const SLACK: [f32; 2] = [0.1, 1e-3];

/// A table of branches by their level.
#[derive(Default)]
pub struct Levels {
    pub word: u32,
    /// How many each level has, from the clusters up.
    pub counts: Vec<u32>,
}

#[derive(Default)]
pub struct Contact {
    /// The points that are not particles: those of skins, of links, then of colliders.
    pub points: Vec<Particle>,
    /// How many of those come before the colliders'.
    pub riding_points: u32,
    pub nodes: usize,
    /// Of the trees of bodies and skins, and of all trees.
    pub levels: [Levels; 2],
    /// Whether some thin surface can meet itself, and so needs looking after more often.
    pub has_thin: bool,
}

fn soft_surface(model: &Model, index: usize) -> Surface {
    let (scene, surface) = (&model.scene, &model.surfaces[index]);
    let (body, spec, hull) = (&model.bodies[surface.body], &scene.bodies[surface.body], &surface.hull);
    let skin = surface.skin.map(|skin| &scene.skins[skin]);
    let contact = skin.map_or(&spec.contact, |skin| &skin.contact);
    let (member, touches) = scene.contact_bits(contact);
    let solid = spec.has_material() && matches!(body.kind, Kind::Solid | Kind::Network) && skin.is_none();
    let self_contact = skin.map_or(spec.self_contact && spec.has_material(), |skin| skin.self_contact);
    let flags = [
        (SENSOR, skin.is_some_and(|skin| skin.sensor)),
        (CLOSED, hull.closed),
        (SOLID, solid),
        (SELF_CONTACT, self_contact),
    ];
    let spacing = if body.kind == Kind::Network {
        body.spacing.max(hull.radius / model::SOLID_MARGIN).min(body.extent.max_element().max(body.spacing))
    } else {
        body.spacing
    };
    Surface {
        owner: surface.body as u32,
        flags: flags.iter().filter(|(_, on)| *on).map(|(flag, _)| flag).sum(),
        root: NONE,
        member,
        touches,
        radius: hull.radius,
        standoff: hull.standoff,
        friction: contact.friction as f32,
        slack: (SLACK[0] * body.spacing).max(SLACK[1].min(0.3 * body.spacing)),
        tolerance: 0.01 * body.spacing,
        parting_limit: (10.0 * spacing).clamp(0.1, 0.75),
        kinship: if solid { 1.2 * spacing } else { 0.0 },
    }
}

fn rigid_surface(model: &Model, index: usize, hull: &Hull) -> Surface {
    let Some(spec) = model.scene.colliders.get(index) else {
        return Surface { owner: index as u32, flags: RIGID, root: NONE, ..Default::default() };
    };
    let (member, touches) = model.scene.contact_bits(&spec.contact);
    Surface {
        owner: index as u32,
        flags: RIGID | if spec.sensor { SENSOR } else { 0 } | if hull.closed { CLOSED } else { 0 },
        root: NONE,
        member,
        touches,
        radius: hull.radius,
        friction: spec.contact.friction as f32,
        tolerance: f32::MAX,
        parting_limit: f32::MAX,
        ..Default::default()
    }
}

/// Which surfaces could ever meet another, or themselves.
fn sociable(surfaces: &[Surface], hulls: &[&Hull]) -> Vec<bool> {
    let can_meet = |i: usize, j: usize| {
        let (a, b) = (&surfaces[i], &surfaces[j]);
        let related =
            if (a.flags | b.flags) & RIGID == 0 { a.owner == b.owner } else { a.flags & b.flags & RIGID != 0 };
        let allowed = a.member & b.touches != 0 && b.member & a.touches != 0 && !related;
        !hulls[i].faces.is_empty()
            && !hulls[j].faces.is_empty()
            && if i == j { a.flags & SELF_CONTACT != 0 } else { allowed }
    };
    (0..surfaces.len()).map(|i| (0..surfaces.len()).any(|j| can_meet(i, j))).collect()
}

/// Numbers the contact points, and notes which particles carry them.
struct Points<'a> {
    model: &'a Model,
    info: &'a mut [u32],
    particles: Vec<Particle>,
    bindings: Vec<shared::Binding>,
    /// For each body: a particle, and a record of a point that rides on it.
    riders: Vec<Vec<(u32, [u32; RIDER_WORDS as usize])>>,
}

impl Points<'_> {
    fn add(&mut self, binding: shared::Binding, position: Vec3, inverse_mass: f32) -> u32 {
        self.bindings.push(binding);
        self.particles.push(Particle { position, inverse_mass, ..Default::default() });
        self.model.particle_count() + self.particles.len() as u32 - 1
    }

    fn on_body(&mut self, surface: usize, binding: model::Binding, at_rest: Vec3, pushed: bool) -> u32 {
        let index = self.model.surfaces[surface].body;
        let body = &self.model.bodies[index];
        let own = binding.particle().filter(|_| surface == index);
        for (particle, _) in binding.carriers().filter(|_| pushed || own.is_none()) {
            self.info[(body.particles.start + particle) as usize] |= CONTACTED;
        }
        if let Some(particle) = own {
            return body.particles.start + particle;
        }
        let inverse_mass: f32 = binding.carriers().map(|(i, weight)| weight.abs() / body.masses[i as usize]).sum();
        let moved: Vec3 =
            binding.carriers().map(|(i, weight)| (body.start[i as usize] - body.rest[i as usize]) * weight).sum();
        let point = self.add(pack_binding(binding, body, surface), at_rest + moved, inverse_mass);
        for (i, weight) in binding.carriers().filter(|(_, weight)| *weight != 0.0) {
            let part = weight / body.masses[i as usize] / inverse_mass;
            self.riders[index].push((i, [point, 0, part.to_bits(), weight.abs().to_bits()]));
        }
        point
    }

    fn on_mover(&mut self, mover: u32, place: Vec3) -> u32 {
        self.add(shared::Binding { particles: UVec4::splat(mover), place, tag: ON_MOVER }, place, 0.0)
    }

    fn link(&mut self, link: &model::Link) -> Link {
        let point = self.on_body(link.body, model::Binding::at(link.particle), Vec3::ZERO, true);
        let (other_point, other_body, mover) = match link.other {
            LinkEnd::Body(body, binding) => (self.on_body(body, binding, Vec3::ZERO, true), body as u32, 0),
            LinkEnd::Holder(holder, place) => {
                let mover = first_holder(self.model) + holder as u32;
                (self.on_mover(mover, place), NONE, mover)
            }
        };
        let (stiffness, release) = (link.stiffness.map_or(0.0, |k| k.max(1e-20)), link.release.min(1e30) as f32);
        Link {
            point,
            other_point,
            body: link.body as u32,
            other_body,
            mover,
            rest_length: link.length,
            stiffness,
            damping: link.damping,
            release,
            unused: 0,
        }
    }
}

pub fn pack(
    model: &Model,
    words: &mut Words,
    at: &mut Layout,
    features: &mut Features,
    bodies: &mut [shared::Body],
    info: &mut [u32],
) -> Contact {
    let flat = model.scene.world.is_flat();
    let colliders = || model.colliders.iter().chain(&model.walls);
    let hulls: Vec<&Hull> =
        model.surfaces.iter().map(|surface| &surface.hull).chain(colliders().map(|c| &c.hull)).collect();
    let soft = model.surfaces.len();
    let mut surfaces: Vec<Surface> = (0..soft).map(|index| soft_surface(model, index)).collect();
    surfaces.extend(colliders().enumerate().map(|(index, collider)| rigid_surface(model, index, &collider.hull)));
    let sociable = sociable(&surfaces, &hulls);
    let has_formulas = colliders().any(|collider| collider.solid != Solid::Mesh);

    let mut points =
        Points { model, info, particles: Vec::new(), bindings: Vec::new(), riders: vec![Vec::new(); bodies.len()] };
    let mut numbers: Vec<Vec<u32>> = vec![Vec::new(); hulls.len()];
    for index in (0..soft).filter(|&index| sociable[index] || has_formulas) {
        let bound = hulls[index].bindings.iter().zip(&hulls[index].rest);
        numbers[index] = bound.map(|(&binding, &rest)| points.on_body(index, binding, rest, sociable[index])).collect();
    }
    at.colliding_points = points.particles.len() as u32;
    let links: Vec<Link> = model.links.iter().map(|link| points.link(link)).collect();
    let riding_points = points.particles.len() as u32;
    for index in (soft..hulls.len()).filter(|&index| sociable[index]) {
        numbers[index] = hulls[index].rest.iter().map(|&place| points.on_mover((index - soft) as u32, place)).collect();
    }
    for (index, (body, riders)) in bodies.iter_mut().zip(points.riders).enumerate() {
        if !riders.is_empty() || links.iter().any(|link| link.body == index as u32 || link.other_body == index as u32) {
            body.flags |= CARRIES_POINTS;
            body.riders = words.push_lists(body.count as usize, riders.into_iter());
        }
    }

    let (mut forest, mut faces, mut rest) = (Forest::default(), Vec::<[u32; FACE_WORDS as usize]>::new(), Vec::new());
    for index in (0..hulls.len()).filter(|&index| sociable[index]) {
        let (hull, numbers) = (hulls[index], &numbers[index]);
        let middles: Vec<Vec3> =
            hull.faces.iter().map(|&face| corners(&hull.rest, face).iter().sum::<Vec3>() / 3.0).collect();
        let owns = hull.ownership(flat, index >= soft);
        surfaces[index].root = forest.nodes;
        for face in forest.plant(&middles) {
            let [a, b, c] = hull.faces[face].map(|point| numbers[point as usize]);
            let [x, y, z] = middles[face].to_array().map(f32::to_bits);
            faces.push([a, b, c, (index as u32) << 16 | owns[face], x, y, z, 0]);
        }
        if surfaces[index].flags & SELF_CONTACT != 0 {
            rest.resize(at.particle_count as usize + at.colliding_points as usize, [0.0; 4]);
            numbers.iter().zip(&hull.rest).for_each(|(&point, &place)| rest[point as usize] = place.extend(0.0).into());
        }
        if index < soft {
            (at.soft_faces, at.soft_clusters) = (faces.len() as u32, forest.levels[0].len() as u32);
        }
    }
    let listed: Vec<[u32; 2]> = (0..)
        .zip(&numbers[..soft])
        .flat_map(|(surface, list)| list.iter().map(move |&point| [point, surface]))
        .collect();

    features.pairs = !faces.is_empty();
    features.links = !links.is_empty();
    features.contact = features.pairs || features.links || riding_points > 0;
    features.sensors = surfaces.iter().any(|surface| surface.flags & SENSOR != 0);
    features.colliders = has_formulas;
    features.self_contact = !rest.is_empty();
    (at.first_collider, at.surface_count) = (soft as u32, surfaces.len() as u32);
    at.row_words = at.surface_count.div_ceil(32);
    at.buckets = if features.pairs { (2 * at.soft_faces).next_power_of_two() } else { 0 };
    at.surfaces = words.push(&surfaces);
    at.bindings = words.push(&points.bindings);
    (at.link_count, at.links) = (links.len() as u32, words.push(&links));
    (at.listed_count, at.listed) = (listed.len() as u32, words.push(&listed));
    (at.faces, at.rest) = (words.push(&faces), words.push(&rest));
    at.level_count = forest.levels.len() as u32;
    let levels = [at.soft_faces, u32::MAX].map(|end| {
        let within = |level: &Vec<[u32; 3]>| level.partition_point(|&[.., face]| face < end);
        let branches = (0..).zip(&forest.levels).flat_map(|(index, level)| {
            level[..within(level)].iter().map(move |&[node, after, face]| (index, [node, after, face, 0]))
        });
        let counts = forest.levels.iter().map(|level| within(level) as u32).collect();
        Levels { word: words.push_lists(forest.levels.len(), branches), counts }
    });
    Contact {
        points: points.particles,
        riding_points,
        nodes: forest.nodes as usize,
        levels,
        has_thin: (0..soft)
            .any(|index| sociable[index] && surfaces[index].flags & (SOLID | SELF_CONTACT) == SELF_CONTACT),
    }
}
