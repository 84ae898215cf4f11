//! Keeps the simulation's things in step with the entities that have them.

use std::collections::VecDeque;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use wobble::def::{AttachmentDef, BodyDef, BodyId, ColliderDef, Placement, Selector, Shape, To};
use wobble::{Prefab, Result, bridge};

use crate::components::{Collider, Part, Pin, SoftBody};
use crate::convert::{self, Pose};
use crate::following::Followed;
use crate::resource::{Body, Follower, Wobble};
use crate::surfaces::Original;

/// How many of the latest bodies are remembered, so that another like one of them needs no cooking.
const PREFABS_KEPT: usize = 16;
/// Of the collider that carries a pin, m. It touches nothing, so any will do.
const ANCHOR_RADIUS: f64 = 0.001;

/// Where entities are, and what they look like.
#[derive(SystemParam)]
pub struct Entities<'w, 's> {
    transforms: TransformHelper<'w, 's>,
    meshes: Query<'w, 's, (Option<&'static Mesh3d>, Option<&'static Original>)>,
    assets: Res<'w, Assets<Mesh>>,
    names: Query<'w, 's, NameOrEntity>,
}

impl Entities<'_, '_> {
    /// As it will be once this update's transforms have been propagated.
    fn global(&self, entity: Entity) -> GlobalTransform {
        self.transforms.compute_global_transform(entity).unwrap_or_default()
    }

    /// `None` until its mesh has loaded.
    fn shape(&self, entity: Entity) -> Option<Result<Shape>> {
        let (mesh, original) = self.meshes.get(entity).ok()?;
        let handle = original.map(|original| &original.0).or(mesh.map(|mesh| &mesh.0))?;
        self.assets.get(handle).map(convert::shape)
    }

    /// A refusal is logged, and never stops the game.
    fn report<T>(&self, entity: Entity, outcome: Result<T>) -> Option<T> {
        let name = || self.names.get(entity).map_or_else(|_| entity.to_string(), |name| name.to_string());
        outcome.inspect_err(|error| error!("wobble cannot use the entity {}: {error}", name())).ok()
    }
}

#[derive(Default)]
pub struct Prefabs(VecDeque<(BodyDef, Prefab)>);

impl Prefabs {
    fn get(&mut self, def: BodyDef, wobble: &Wobble) -> Result<Prefab> {
        if let Some((_, prefab)) = self.0.iter().find(|(known, _)| *known == def) {
            return Ok(prefab.clone());
        }
        let prefab = Prefab::new(&def, bridge::world_of(wobble))?;
        prefab.warnings().iter().for_each(|warning| warn!("{warning}"));
        self.0.push_front((def, prefab.clone()));
        self.0.truncate(PREFABS_KEPT);
        Ok(prefab)
    }
}

/// `None` until its meshes have loaded.
fn describe(entity: Entity, body: &SoftBody, entities: &Entities) -> Option<Result<BodyDef>> {
    let own = if body.takes_mesh { entities.shape(entity)? } else { Ok(body.def.placement.shape.clone()) };
    let cage = match &body.cage {
        Some(cage) => Some(convert::shape(entities.assets.get(cage)?)),
        None => None,
    };
    let describe = || {
        let (mut def, scale) = (body.def.clone(), entities.global(entity).scale());
        def.placement.shape = own?;
        if let Some(cage) = cage {
            def.skin = Some(Placement::new(std::mem::replace(&mut def.placement.shape, cage?)));
        }
        def.skin.iter_mut().chain([&mut def.placement]).for_each(|placement| convert::scale(placement, scale));
        Ok(def)
    };
    Some(describe())
}

pub fn keep_bodies(
    mut commands: Commands,
    mut wobble: ResMut<Wobble>,
    mut prefabs: Local<Prefabs>,
    bodies: Query<(Entity, Ref<SoftBody>, &Transform)>,
    entities: Entities,
) {
    let is_outdated =
        |entity: &Entity, _: &mut _| bodies.get(*entity).ok().is_none_or(|(_, body, _)| body.is_changed());
    for (_, body) in wobble.owned.bodies.extract_if(.., is_outdated).collect::<Vec<_>>() {
        // The game may have removed it already, through the simulation.
        body.into_iter().for_each(|body| drop(wobble.remove_body(body.id)));
    }
    for (entity, body, transform) in &bodies {
        let is_new = !wobble.owned.bodies.contains_key(&entity);
        let Some(def) = is_new.then(|| describe(entity, &body, &entities)).flatten() else { continue };
        let Pose { position, rotation } = Pose::of(&body.def.placement, &entities.global(entity));
        let prefab = def.and_then(|def| prefabs.get(def, &wobble));
        let id = entities.report(entity, prefab.and_then(|prefab| wobble.add_copy(&prefab, position, rotation)));
        let added =
            id.map(|id| Body { id, name: wobble.body_name(id).unwrap_or_default().into(), placed_at: wobble.time() });
        wobble.owned.bodies.insert(entity, added);
        commands.entity(entity).try_insert(Followed(*transform));
    }
}

fn add_follower(wobble: &mut Wobble, mut def: ColliderDef, global: &GlobalTransform) -> Result<Follower> {
    let pose = Pose::of(&def.placement, global);
    pose.place(&mut def.placement);
    let id = wobble.add_collider(&def)?;
    let name = bridge::name_of(wobble, bridge::Bits::to_bits(id))?.into();
    Ok(Follower { id, name, scale: global.scale(), pose, target: pose })
}

fn remove_follower(wobble: &mut Wobble, follower: Option<Follower>) {
    follower.into_iter().for_each(|follower| drop(wobble.remove_collider(follower.id)));
}

pub fn keep_colliders(mut wobble: ResMut<Wobble>, colliders: Query<(Entity, Ref<Collider>)>, entities: Entities) {
    let is_outdated = |entity: &Entity, follower: &mut Option<Follower>| {
        let is_resized = |it: &Follower| !convert::is_same_scale(it.scale, entities.global(*entity).scale());
        colliders.get(*entity).ok().is_none_or(|(_, it)| it.is_changed()) || follower.as_ref().is_some_and(is_resized)
    };
    for (_, follower) in wobble.owned.colliders.extract_if(.., is_outdated).collect::<Vec<_>>() {
        remove_follower(&mut wobble, follower);
    }
    for (entity, collider) in &colliders {
        let global = entities.global(entity);
        if let Some(known) = wobble.owned.colliders.get_mut(&entity) {
            known.iter_mut().for_each(|follower| follower.target = Pose::of(&collider.def.placement, &global));
            continue;
        }
        let mut def = collider.def.clone();
        let Some(shape) =
            (if collider.takes_mesh { entities.shape(entity) } else { Some(Ok(def.placement.shape.clone())) })
        else {
            continue;
        };
        let added = shape.and_then(|shape| {
            def.placement.shape = shape;
            convert::scale(&mut def.placement, global.scale());
            add_follower(&mut wobble, def, &global)
        });
        let added = entities.report(entity, added);
        wobble.owned.colliders.insert(entity, added);
    }
}

fn anchor(is_flat: bool) -> ColliderDef {
    let mut def = ColliderDef::new(if is_flat { Shape::Circle(ANCHOR_RADIUS) } else { Shape::Sphere(ANCHOR_RADIUS) });
    def.contact.touches = Some(Vec::new());
    def
}

fn add_pin(wobble: &mut Wobble, pin: &Pin, body: BodyId, global: &GlobalTransform) -> Result<Follower> {
    let follower = add_follower(wobble, anchor(bridge::is_flat(wobble)), global)?;
    let mut def = AttachmentDef::new(body, To::Collider(follower.id));
    def.stiffness = pin.stiffness;
    def.selector = match &pin.part {
        Part::Picked(selector) => selector.clone(),
        Part::Near(reach) => {
            let (middle, reach) = (follower.pose.position, convert::vector(*reach));
            Selector::in_box(middle - reach, middle + reach)
        }
    };
    wobble.add_attachment(&def).inspect_err(|_| drop(wobble.remove_collider(follower.id)))?;
    Ok(follower)
}

pub fn keep_pins(mut wobble: ResMut<Wobble>, pins: Query<(Entity, Ref<Pin>)>, entities: Entities) {
    let holds = |entity: Entity, body: BodyId| {
        pins.get(entity).is_ok_and(|(_, pin)| !pin.is_changed() && wobble.body(pin.body) == Some(body))
    };
    let outdated: Vec<Entity> = wobble
        .owned
        .pins
        .iter()
        .filter(|(entity, (body, _))| !holds(**entity, *body))
        .map(|(entity, _)| *entity)
        .collect();
    for entity in outdated {
        let follower = wobble.owned.pins.remove(&entity).and_then(|(_, follower)| follower);
        remove_follower(&mut wobble, follower);
    }
    let unplaced = Placement::new(Shape::Plane);
    for (entity, pin) in &pins {
        let global = entities.global(entity);
        if let Some((_, known)) = wobble.owned.pins.get_mut(&entity) {
            known.iter_mut().for_each(|follower| follower.target = Pose::of(&unplaced, &global));
        } else if let Some(body) = wobble.body(pin.body) {
            let added = entities.report(entity, add_pin(&mut wobble, &pin, body, &global));
            wobble.owned.pins.insert(entity, (body, added));
        }
    }
}
