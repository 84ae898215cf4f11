//! The simulation's events as messages, and its warnings in the log.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use wobble::EventKind;

use crate::resource::Wobble;

/// The name of a thing that has gone is kept for this many frames, which is more than can be in flight. The ends of its
/// contacts are still to come.
const FRAMES_KEPT: u64 = 32;

/// Two things met or parted, or a body came apart, which is then both of them. It is a few frames old.
#[derive(Message, Debug, Clone)]
#[non_exhaustive]
pub struct WobbleEvent {
    /// What happened.
    pub kind: EventKind,
    /// In the simulation, s.
    pub time: f64,
    /// `None` for a thing that is no entity's. One may have been despawned since.
    pub entities: [Option<Entity>; 2],
    /// What the simulation calls them.
    pub between: [String; 2],
}

/// Each name's entity, and the last frame in which it had one.
#[derive(Default)]
pub struct Owners(HashMap<String, (Entity, u64)>);

pub fn send(
    mut wobble: ResMut<Wobble>,
    mut owners: Local<Owners>,
    mut contacts: MessageWriter<WobbleEvent>,
    labels: Query<NameOrEntity>,
) {
    let frame = wobble.frame();
    owners.0.retain(|_, (_, seen)| frame.abs_diff(*seen) <= FRAMES_KEPT);
    for (name, entity) in wobble.owned.names() {
        owners.0.entry_ref(name).insert((entity, frame));
    }
    contacts.write_batch(wobble.take_events().into_iter().map(|event| {
        let entities = event.between.each_ref().map(|name| owners.0.get(name).map(|(entity, _)| *entity));
        WobbleEvent { kind: event.kind, time: event.time, entities, between: event.between }
    }));
    for warning in wobble.take_warnings() {
        let named = wobble.owned.names().filter(|(name, _)| warning.contains(&format!("\"{name}\"")));
        let explain = |(name, entity)| Some(format!("; \"{name}\" is the entity {}", labels.get(entity).ok()?));
        warn!("{warning}{}", named.filter_map(explain).collect::<String>());
    }
}
