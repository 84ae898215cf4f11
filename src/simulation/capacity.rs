//! Refuses bodies that are too fine for the adapter before they are cooked, which could take minutes, and finds
//! resolutions that fit.

use crate::Result;
use crate::cook::{Bound, Cooker, Estimate, MAX_PARTICLES, Meshes, check_particle_count};
use crate::def::{BodyDef, Checked, Fault};
use crate::gpu::Gpu;
use crate::scene::{CookedScene, Scene};
use crate::solver::{Footprint, Limit, Schedule};

/// Resolutions that are offered leave this share of the largest buffer to the things that were not estimated.
const HEADROOM: f64 = 0.1;
/// Their share of those that were asked for is found to within two to the minus this.
const BISECTIONS: u32 = 16;

/// What a device can hold.
pub(super) struct Capacity {
    limit: Limit,
    schedule: Schedule,
}

/// A body that is large enough to have an estimate.
struct Large<'a> {
    /// Among the scene's tables.
    entry: usize,
    def: &'a BodyDef,
    copies: usize,
    estimate: Estimate,
}

/// Cooks a scene for a device, or with `None` for whichever holds most.
pub fn cook_for(scene: Scene, meshes: Meshes, gpu: Option<&Gpu>) -> Result<CookedScene> {
    let capacity = match gpu {
        Some(gpu) => Capacity::new(gpu, Schedule::of(gpu)?),
        None => Capacity::of_any_adapter(),
    };
    let cooker = Cooker::new(scene.files.clone(), scene.world.is_flat(), meshes);
    capacity.cook(scene, cooker, &[])
}

/// Sets of large bodies that are sure to be in the world together: first all that are there at the start, then
/// each of the others by itself.
fn arrivals<'a>(scene: &'a Scene, cooker: &mut Cooker) -> Vec<Vec<Large<'a>>> {
    let mut sets = vec![Vec::new()];
    for (entry, table) in scene.bodies.iter().enumerate() {
        let Some(estimate) = cooker.estimate(table) else { continue };
        match table.copies().filter(|(_, _, life)| life.from == 0.0).count() {
            0 => sets.push(vec![Large { entry, def: table, copies: 1, estimate }]),
            copies => sets[0].push(Large { entry, def: table, copies, estimate }),
        }
    }
    sets
}

impl Capacity {
    pub fn new(gpu: &Gpu, schedule: Schedule) -> Self {
        Self { limit: Limit::of(gpu), schedule }
    }

    /// Of whichever device holds most.
    pub fn of_any_adapter() -> Self {
        Self { limit: Limit::of_any_adapter(), schedule: Schedule::GPU }
    }

    /// See [`CookedScene::new`].
    pub fn cook(&self, scene: Scene, mut cooker: Cooker, earlier: &[&CookedScene]) -> Result<CookedScene> {
        for together in arrivals(&scene, &mut cooker) {
            if let Some((entry, fault)) = self.refusal(&together) {
                return Err(scene.blame(format_args!("body.{entry}"), fault));
            }
        }
        CookedScene::new(scene, cooker, earlier)
    }

    /// Refuses a body that would not fit even by itself.
    pub fn admit(&self, def: &BodyDef, cooker: &mut Cooker) -> Checked {
        let large = cooker.estimate(def).map(|estimate| Large { entry: 0, def, copies: 1, estimate });
        self.refusal(large.as_slice()).map_or(Ok(()), |(_, fault)| Err(fault))
    }

    /// For a scene that passed the estimate narrowly, and then did not fit.
    pub fn advice(&self, cooked: &CookedScene) -> Option<String> {
        let at_start = arrivals(&cooked.scene, &mut cooked.cooker.clone()).swap_remove(0);
        (!self.surely_fits(&at_start, 1.0)).then(|| self.remedy(&at_start))
    }

    /// The largest body's table, and what is wrong, if these cannot fit.
    fn refusal(&self, bodies: &[Large]) -> Option<(usize, Fault)> {
        let counts = |body: &Large| body.estimate.counts(body.estimate.resolution, Bound::Lower);
        let particles = |body: &Large| counts(body).particles * body.copies as f64;
        let largest = bodies.iter().max_by(|a, b| particles(a).total_cmp(&particles(b)))?;
        let total: f64 = bodies.iter().map(particles).sum();
        let cause = match check_particle_count(bodies.iter().map(|body| counts(body).sites).fold(total, f64::max)) {
            Err(fault) => fault.message,
            Ok(()) => {
                let what = format!("about {total:.2e} particles");
                self.limit.excess(&what, self.bytes(bodies, 1.0, Bound::Lower))? + "; lower `resolution`"
            }
        };
        Some((largest.entry, Fault::new("resolution", format!("{cause}. {}", self.remedy(bodies)))))
    }

    /// With each resolution at this share of its own.
    fn bytes(&self, bodies: &[Large], share: f64, bound: Bound) -> u64 {
        let mut footprint = Footprint::new(self.schedule, bound);
        bodies.iter().for_each(|it| footprint.add(&it.estimate, it.resolution(share), it.copies, it.def.self_contact));
        footprint.largest_buffer()
    }

    fn surely_fits(&self, bodies: &[Large], share: f64) -> bool {
        let sites =
            bodies.iter().map(|it| it.estimate.counts(it.resolution(share), Bound::Upper).sites * it.copies as f64);
        let has_room = self.bytes(bodies, share, Bound::Upper) as f64 <= (1.0 - HEADROOM) * self.limit.bytes as f64;
        has_room && sites.sum::<f64>() <= (1.0 - HEADROOM) * MAX_PARTICLES as f64
    }

    fn remedy(&self, bodies: &[Large]) -> String {
        let (mut fits, mut fails) = (0.0, 1.0);
        for _ in 0..BISECTIONS {
            let middle = f64::midpoint(fits, fails);
            *(if self.surely_fits(bodies, middle) { &mut fits } else { &mut fails }) = middle;
        }
        let each = |body: &Large| format!("`resolution = {}` for {:?}", body.resolution(fits), body.def.name);
        format!("There is room with {}", bodies.iter().map(each).collect::<Vec<_>>().join(" and "))
    }
}

impl Large<'_> {
    fn resolution(&self, share: f64) -> u32 {
        ((f64::from(self.estimate.resolution) * share) as u32).max(1)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::simulation::director::Director;
    use crate::simulation::settings::Settings;
    use crate::solver::Memory;

    /// Small, so that what fills it is quick to cook.
    const BINDING: u64 = 8 << 20;

    fn scene(body: &str, resolution: u32) -> Scene {
        Scene::parse(&format!("[[collider]]\nshape = 'plane'\n[[body]]\n{body}\nresolution = {resolution}")).unwrap()
    }

    fn cooker(scene: &Scene) -> Cooker {
        Cooker::new(scene.files.clone(), false, Meshes::AsGiven)
    }

    fn really_fits(capacity: &Capacity, scene: Scene) -> bool {
        let cooked = Arc::new(CookedScene::new(scene.clone(), cooker(&scene), &[]).unwrap());
        let memory = Memory::new(capacity.limit.clone(), capacity.schedule, Default::default());
        let Ok(mut director) = Director::new(cooked.clone(), Settings::new(cooked), memory) else { return false };
        assert!(director.next().sizes.largest_buffer() <= BINDING, "it passed, and is too large");
        true
    }

    #[test]
    #[ignore = "slow"]
    fn what_is_refused_does_not_fit_and_what_is_offered_does() {
        let software = Schedule { long: true, ..Schedule::GPU };
        for (body, schedule) in [
            ("shape = { sheet = [1, 0.7] }", Schedule::GPU),
            ("shape = { box = [1, 0.8, 0.6] }", Schedule::GPU),
            ("shape = { box = [1, 0.8, 0.6] }", software),
            ("shape = { sphere = 1 }\nrepeat = { count = 2, step = [3, 0, 0] }", Schedule::GPU),
            ("shape = { cylinder = { radius = 1, height = 0.1 } }", software),
            ("shape = { sphere = 1 }\nkind = 'balloon'", software),
            ("shape = { capsule = { radius = 0.3, height = 1 } }\nkind = 'cloth'", Schedule::GPU),
        ] {
            let mut capacity = Capacity { limit: Limit::of_any_adapter(), schedule };
            capacity.limit.bytes = BINDING;
            let asked = scene(body, 1000);
            let mut large = arrivals(&asked, &mut cooker(&asked)).remove(0);
            let message = capacity.refusal(&large).unwrap().1.message;
            let offered: u32 = message.split(['=', '`']).find_map(|word| word.trim().parse().ok()).unwrap();
            let is_refused = |&resolution: &u32| {
                large[0].estimate.resolution = resolution;
                capacity.refusal(&large).is_some()
            };
            let refused = (offered..).find(is_refused).unwrap();
            assert!(!really_fits(&capacity, scene(body, refused)), "{body}: {refused}");
            // Between the two, what passes must fit with its lists of work.
            let spare = Vec::from_iter(offered..refused).partition_point(|&it| really_fits(&capacity, scene(body, it)));
            assert!((1..offered as usize / 3).contains(&spare), "{body}: {spare} resolutions from {offered} up fit");
        }
    }
}
