//! Chooses what of a scene to bake, from all that it will ever have.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{BVec3, DAffine3, DVec3, UVec2, Vec2};

use super::clip::{Actor, Finish, Role};
use super::figure::Figure;
use super::timing::Timing;
use crate::cook::{CookedBody, Surface};
use crate::def::{BodyId, Look, suggest};
use crate::geometry::{self, DrawMesh, Mesh};
use crate::scene::{CookedScene, Life, Planned, SceneBody, SceneCollider};
use crate::world::{NewSkin, Thing};
use crate::{Error, Result};

/// A plane has no edges; the square that stands for it is at least this wide, in metres.
const PLANE_WIDTH: f64 = 20.0;
/// And this many times as wide as the furthest body starts from the origin.
const PLANE_REACHES: f64 = 4.0;

/// What a bake is asked for.
#[derive(Clone, Copy)]
pub struct Choice<'a> {
    pub names: &'a [String],
    pub colliders: bool,
    /// Whether the format can hold a character's skeleton.
    pub has_skeletons: bool,
    pub timing: Timing,
}

/// Whatever `names` lists, with the visible things that those carry or wear; without names, all visible bodies,
/// skins and characters. `colliders` adds the visible ones that are not sensors. What no frame shows is left out.
pub fn choose(cooked: &CookedScene, choice: Choice) -> Result<Vec<(Thing, Actor)>> {
    let Choice { names, colliders, .. } = choice;
    let bodies = cooked.bodies.iter().map(|body| Candidate::of_body(cooked, body));
    let skins = cooked.skins.iter().map(|skin| Candidate::of_skin(cooked, skin));
    let scenery = cooked.colliders.iter().map(|collider| Candidate::of_collider(cooked, collider));
    let all: Vec<Candidate> = bodies.chain(skins).chain(scenery).collect();
    check_names(cooked, &all, names)?;

    let is_named = |candidate: &Candidate| names.iter().any(|name| candidate.answers_to(name));
    let comes_along = |candidate: &Candidate| match candidate.source {
        // The list is in the order of the ids.
        Source::Body(_, body) => {
            let wearer = cooked.bodies[body.0 as usize].new.wearer;
            names.is_empty()
                || is_named(&all[body.0 as usize])
                || wearer.is_some_and(|it| is_named(&all[it.0 as usize]))
        }
        Source::Collider(collider) if collider.new.cooked.character.is_some() => names.is_empty(),
        Source::Collider(collider) => colliders && !collider.new.cooked.def.sensor,
    };
    let wanted = all.iter().filter(|it| is_named(it) || (it.look.visible && comes_along(it)));
    let mut chosen: Vec<(Thing, Actor)> = wanted.map(|it| (it.thing, it.actor(cooked, choice))).collect();
    let scene = cooked.scene.name();
    if chosen.is_empty() {
        return Err(Error::Input(match cooked.bodies.is_empty() {
            true => format!("{scene} has no body to bake. Add a [[body]], or bake its colliders with --colliders."),
            false => format!("{scene} has no visible body to bake. Name a hidden one with --body."),
        }));
    }

    const REMEDY: &str = "Change --start, --seconds or --fps; `wobble check` says when each thing is there.";
    chosen.retain(|(_, actor)| actor.shown.count() > 0);
    let is_missing = |name: &&String| !chosen.iter().any(|(_, actor)| actor.name == **name || actor.table == **name);
    if let Some(name) = names.iter().find(is_missing) {
        return Err(Error::Input(format!("--body: {name:?} is not there in any frame of this clip. {REMEDY}")));
    }
    if chosen.is_empty() {
        return Err(Error::Input(format!("no visible body of {scene} is there in any frame of this clip. {REMEDY}")));
    }
    find_leaders(cooked, &mut chosen);
    Ok(chosen)
}

/// See [`Actor::leader`].
fn find_leaders(cooked: &CookedScene, chosen: &mut [(Thing, Actor)]) {
    let places: BTreeMap<Thing, usize> = chosen.iter().enumerate().map(|(place, (thing, _))| (*thing, place)).collect();
    let mut firsts = BTreeMap::new();
    for (place, (thing, actor)) in chosen.iter_mut().enumerate() {
        let body = match *thing {
            Thing::Body(id) => Some(id),
            Thing::Skin(id) => Some(cooked.skins[id.0 as usize - cooked.bodies.len()].new.body),
            Thing::Collider(_) => None,
        };
        let wearer = body.and_then(|body| places.get(&Thing::Collider(cooked.bodies[body.0 as usize].new.wearer?)));
        actor.leader = wearer.copied().or(body.map(|body| *firsts.entry(body).or_insert(place))).unwrap_or(place);
    }
}

/// The vertices of a character that the bodies which it wears make jiggle.
fn flesh_of(cooked: &CookedScene, character: &SceneCollider) -> Vec<usize> {
    let worn = cooked.bodies.iter().filter(|body| body.new.wearer == Some(character.new.id));
    let skins = worn.filter_map(|body| body.new.cooked.garment.as_ref()).flat_map(|garment| &garment.skin);
    BTreeSet::from_iter(skins.map(|&(vertex, ..)| vertex as usize)).into_iter().collect()
}

fn check_names(cooked: &CookedScene, all: &[Candidate], names: &[String]) -> Result<()> {
    let Some(name) = names.iter().find(|name| !all.iter().any(|it| it.answers_to(name))) else { return Ok(()) };
    // Copies are not offered, since they would crowd out the other names.
    let mut tables: Vec<&str> = all.iter().map(|it| it.table).collect();
    tables.dedup();
    let hint = suggest::hint(name, tables);
    Err(Error::Input(format!("--body: {} has nothing named {name:?}; {hint}", cooked.scene.name())))
}

/// A body, a skin or a collider that could be baked.
struct Candidate<'a> {
    thing: Thing,
    name: &'a str,
    /// The name that it shares with the other copies of its table.
    table: &'a str,
    life: Life,
    look: Look,
    source: Source<'a>,
}

#[derive(Clone, Copy)]
enum Source<'a> {
    /// A body's own surface or a skin's, with the body that carries it.
    Body(&'a Surface, BodyId),
    Collider(&'a SceneCollider),
}

impl<'a> Candidate<'a> {
    fn of_body(cooked: &'a CookedScene, body: &'a SceneBody) -> Self {
        Self {
            thing: Thing::Body(body.new.id),
            name: &body.new.name,
            table: &cooked.scene.bodies[body.entry].name,
            life: body.life,
            look: Look::of_body(&body.new.cooked.def, body.new.id),
            source: Source::Body(&body.new.cooked.surface, body.new.id),
        }
    }

    fn of_skin(cooked: &'a CookedScene, skin: &'a Planned<NewSkin>) -> Self {
        Self {
            thing: Thing::Skin(skin.new.id),
            name: &skin.new.name,
            table: &cooked.scene.skins[skin.entry].name,
            life: skin.life,
            look: Look::of_skin(&skin.new.cooked.def, skin.new.id),
            source: Source::Body(&skin.new.cooked.surface, skin.new.body),
        }
    }

    fn of_collider(cooked: &'a CookedScene, collider: &'a SceneCollider) -> Self {
        Self {
            thing: Thing::Collider(collider.new.id),
            name: &collider.new.name,
            table: &cooked.scene.colliders[collider.entry].name,
            life: collider.life,
            look: Look::of_collider(&collider.new.cooked.def, cooked.scene.world.is_flat()),
            source: Source::Collider(collider),
        }
    }

    fn answers_to(&self, name: &str) -> bool {
        name == self.name || name == self.table
    }

    fn actor(&self, cooked: &CookedScene, Choice { timing, has_skeletons, .. }: Choice) -> Actor {
        let (mesh, draw, role, two_sided) = match self.source {
            Source::Body(surface, body) => {
                let carrier = &cooked.bodies[body.0 as usize].new.cooked;
                let (mesh, role) = match carrier.rigid() {
                    Some(_) => (Arc::new(about_center(&surface.mesh, carrier)), Role::Rigid { body }),
                    None => (Arc::clone(&surface.mesh), Role::Soft),
                };
                (mesh, Arc::clone(&surface.draw), role, !surface.closed)
            }
            Source::Collider(collider) => {
                let mesh = collider.new.cooked.mesh.clone().unwrap_or_else(|| {
                    let (square, texturing) = (square_for_plane(cooked), collider.new.cooked.texturing.as_ref());
                    Arc::new(texturing.map(|texturing| texturing.on_plane(&square)).unwrap_or(square))
                });
                let draw = Arc::new(DrawMesh::new(&mesh));
                let role = match collider.new.cooked.character.clone() {
                    Some(character) if has_skeletons => Role::Skeleton(Figure {
                        cooked: character,
                        cue: collider.new.cue,
                        flesh: flesh_of(cooked, collider),
                    }),
                    Some(_) => Role::Soft,
                    None => Role::Collider,
                };
                (mesh, draw, role, true)
            }
        };
        let records = timing.records_within(cooked.frames_of(self.life), cooked.scene.world.frame_rate.recip());
        let point_radius = match (self.source, &role) {
            (Source::Body(_, body), Role::Soft) => cooked.bodies[body.0 as usize].new.cooked.drawn_radius(),
            _ => 0.0,
        };
        let finish = |Look { color, color_given, roughness, translucency, .. }| Finish {
            color,
            color_given,
            roughness,
            translucency,
            two_sided,
            point_radius,
        };
        let regions = match self.thing {
            Thing::Body(id) => &cooked.bodies[id.0 as usize].new.cooked.def.regions[..],
            _ => &[],
        };
        Actor {
            name: self.name.into(),
            table: self.table.into(),
            mesh,
            draw,
            finish: finish(self.look),
            regions: regions.iter().map(|region| finish(self.look.in_region(region))).collect(),
            role,
            leader: 0,
            shown: timing.shown(&records),
            records,
        }
    }
}

/// A mesh that a body carries, without that body's `rotation` and with its centre of mass for the origin.
fn about_center(mesh: &Mesh, body: &CookedBody) -> Mesh {
    let pose = DAffine3 { translation: body.origin + body.center.as_dvec3(), ..body.def.placement.pose() };
    let mut mesh = mesh.clone();
    mesh.transform(pose.inverse());
    mesh.rebased(DVec3::ZERO)
}

fn square_for_plane(cooked: &CookedScene) -> Mesh {
    let bodies = cooked.bodies.iter().map(|body| reach(&body.new.cooked.surface.mesh, body.new.transform));
    let skins = cooked.skins.iter().map(|skin| {
        let carrier = &cooked.bodies[skin.new.body.0 as usize];
        reach(&skin.new.cooked.surface.mesh, carrier.new.transform)
    });
    let width = PLANE_WIDTH.max(PLANE_REACHES * bodies.chain(skins).fold(0.0, f64::max));
    geometry::sheet(Vec2::splat(width as f32), UVec2::ONE)
}

/// How far the box around a mesh, once moved, reaches from the origin along any axis.
fn reach(mesh: &Mesh, transform: DAffine3) -> f64 {
    let (min, max) = mesh.bounds();
    let corner = |bits: u8| DVec3::select(BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0), max, min);
    (0..8).map(|bits| transform.transform_point3(corner(bits)).abs().max_element()).fold(0.0, f64::max)
}
