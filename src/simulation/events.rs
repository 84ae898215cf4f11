//! Contacts that begin and end.

use crate::model::Model;

/// Two named things came into contact or parted; a sensor was entered or left.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// The end of the frame in which they met, or in which they last touched, s.
    pub time: f64,
    /// Whether they met or parted.
    pub kind: EventKind,
    /// Their names: a body or skin, then a later body or skin, or a collider.
    pub between: [String; 2],
}

/// What an [`Event`] reports.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum EventKind {
    /// They touch, and did not in the frame before.
    Begin,
    /// They touched in the frame before, and do not now.
    End,
}

/// The events between two tables that have a bit for each pair of surfaces that touch, in
/// the frame that ends at `time` and the one before.
pub fn between(model: &Model, before: &[u32], after: &[u32], row_words: usize, time: f64) -> Vec<Event> {
    let name = |index: usize| match index.checked_sub(model.surfaces.len()) {
        None => model.surfaces[index].name.clone(),
        Some(collider) => {
            model.colliders.iter().chain(&model.walls).nth(collider).map(|c| c.name.clone()).unwrap_or_default()
        }
    };
    let rate = model.scene.world.frame_rate;
    let earlier = ((time * rate).round() - 1.0) / rate;
    let mut events = Vec::new();
    for (word, (&was, &is)) in before.iter().zip(after).enumerate().filter(|(_, (was, is))| was != is) {
        for bit in (0..32).filter(|bit| (was ^ is) >> bit & 1 == 1) {
            let (kind, time) = if is >> bit & 1 == 1 { (EventKind::Begin, time) } else { (EventKind::End, earlier) };
            events.push(Event { time, kind, between: [name(word / row_words), name(word % row_words * 32 + bit)] });
        }
    }
    events.sort_by(|a, b| a.time.total_cmp(&b.time));
    events
}
