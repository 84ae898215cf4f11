//! A body that tears has another mesh after each tear, and no format but OBJ lets a mesh change. So each of its
//! *stages* is an actor of its own, which comes as the last one goes.
//!
//! A bake has to know its actors before it starts. It finds them in a rehearsal, which the run repeats bit for bit.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::clip::Actor;
use super::timing::{Timing, steps_until};
use crate::geometry::{DrawMesh, Mesh};
use crate::simulation::Simulation;
use crate::world::Thing;
use crate::{Error, Result};

struct Stage {
    /// The steps after which it is there.
    from: u64,
    mesh: Arc<Mesh>,
    draw: Arc<DrawMesh>,
}

/// An actor, with the thing that it shows and the steps after which it does.
pub type Staged = (Thing, Range<u64>, Actor);

/// Runs to the end of a clip, and goes back to the start. Returns an actor for each stage that some frame shows.
pub async fn rehearse(
    simulation: &mut Simulation,
    actors: Vec<Staged>,
    timing: Timing,
    stepped: &dyn Fn() -> Result<()>,
) -> Result<Vec<Staged>> {
    let step = simulation.frame_time();
    let last = timing.times().last().map_or(0, |time| steps_until(time, step).0);
    let mut stages = BTreeMap::<Thing, Vec<Stage>>::new();
    loop {
        for visible in simulation.world().visibles().filter(|it| it.surface.mesh.is_parted) {
            let (own, surface) = (stages.entry(visible.thing).or_default(), visible.surface);
            if own.last().is_none_or(|stage| !Arc::ptr_eq(&stage.mesh, &surface.mesh)) {
                own.push(Stage { from: simulation.frame(), mesh: surface.mesh.clone(), draw: surface.draw.clone() });
            }
        }
        // One step more, since a frame may be blended from the two on either side of it.
        if simulation.frame() > last {
            break;
        }
        simulation.step_async().await?;
        stepped()?;
    }
    // They would all come again.
    simulation.take_warnings();
    simulation.reset_async().await?;

    let (mut staged, mut firsts) = (Vec::new(), Vec::new());
    for (thing, _, actor) in actors {
        let own = stages.remove(&thing).unwrap_or_default();
        if timing.in_place.is_some() && !own.is_empty() {
            let cause = format!("--in-place: {:?} comes apart, so it has no one place to stay in", actor.name);
            return Err(Error::Input(format!("{cause}. Leave out the flag, or end the clip before the tear.")));
        }
        firsts.push(staged.len());
        let whole = Stage { from: 0, mesh: actor.mesh.clone(), draw: actor.draw.clone() };
        let ends: Vec<u64> = own.iter().map(|stage| stage.from).chain([u64::MAX]).collect();
        for (Stage { from, mesh, draw }, until) in std::iter::once(whole).chain(own).zip(ends) {
            let within = timing.records_within(from..until, step);
            let records = within.start.max(actor.records.start)..within.end.min(actor.records.end);
            if !records.is_empty() && timing.shown(&records).count() > 0 {
                let number = staged.len() - firsts[firsts.len() - 1] + 1;
                let name = if number == 1 { actor.name.clone() } else { format!("{} stage {number}", actor.name) };
                let shown = timing.shown(&records);
                staged.push((thing, from..until, Actor { name, mesh, draw, shown, records, ..actor.clone() }));
            }
        }
    }
    staged.iter_mut().for_each(|(_, _, actor)| actor.leader = firsts[actor.leader]);
    Ok(staged)
}
