//! Throws random bodies at each other and at colliders, and counts what goes through.

use glam::DVec3;
use wobble::def::{BodyDef, ColliderDef, WorldDef};
use wobble::{BodyState, Checkpoint, Detail, Simulation, Snapshot};

use super::throws::{Body, Kind, TARGETS, Target, Throw};
use crate::crossings::Skin;
use crate::devices::shared_setup;

/// A ball is drawn more finely than it collides. This much of a cell is detail that may overlap.
const DETAIL: f64 = 0.15;

/// One world for all the throws, so that its shaders are compiled once.
struct Pitch {
    simulation: Simulation,
    empty: Checkpoint,
}

#[derive(Debug, Default)]
struct Verdict {
    /// What has gone through what, at the end.
    faults: Vec<String>,
    /// Where the solver says that it gave way.
    warnings: Vec<String>,
}

impl Verdict {
    fn is_across_another(&self) -> bool {
        self.faults.iter().any(|fault| !fault.ends_with("itself"))
    }
}

impl Pitch {
    fn new() -> Self {
        let mut simulation = Simulation::empty(&WorldDef::default(), &shared_setup()).unwrap();
        Self { empty: simulation.save().unwrap(), simulation }
    }

    fn play(&mut self, throw: &Throw) -> Verdict {
        let simulation = &mut self.simulation;
        simulation.restore(&self.empty).unwrap();
        simulation.set_vector("world.gravity", DVec3::NEG_Y * throw.gravity).unwrap();
        for table in &throw.colliders {
            simulation.add_collider(&toml_edit::de::from_str::<ColliderDef>(table).unwrap()).unwrap();
        }
        for body in &throw.bodies {
            simulation.add_body(&toml_edit::de::from_str::<BodyDef>(&body.table()).unwrap()).unwrap();
        }
        let start = simulation.read(Detail::Full).unwrap();
        while simulation.time() < throw.seconds {
            simulation.step().unwrap();
        }
        let end = simulation.read(Detail::Full).unwrap();
        let skins = |state: &Snapshot| -> Vec<Skin> {
            let all = throw.bodies.iter().zip(&state.bodies).zip(simulation.meshes());
            all.map(|((body, state), mesh)| skin_of(body, state, &mesh)).collect()
        };
        let faults = judge(throw, &skins(&start), &skins(&end), &end);
        let mut warnings = simulation.take_warnings();
        // These say beforehand that a body is softer or larger than it should be, and are no mishap.
        warnings.retain(|warning| warning.contains(" s;") || warning.contains(" s,") || warning.contains("frozen"));
        Verdict { faults, warnings }
    }
}

fn skin_of(body: &Body, state: &BodyState, mesh: &wobble::Mesh) -> Skin {
    if body.kind == Kind::Rope {
        return Skin::line(state.particles.clone());
    }
    let skin = Skin::drawn(state, mesh);
    if body.kind == Kind::Ball { skin.shrunk(DETAIL * body.size / f64::from(body.resolution)) } else { skin }
}

fn judge(throw: &Throw, start: &[Skin], end: &[Skin], state: &Snapshot) -> Vec<String> {
    let mut faults = Vec::new();
    let mut note = |count: usize, what: String| faults.extend((count > 0).then(|| format!("{count} {what}")));
    let crossings = |a: &Skin, b: &Skin| a.edges_through(b) + b.edges_through(a);
    for (k, (body, skin)) in throw.bodies.iter().zip(end).enumerate() {
        let name = &state.bodies[k].name;
        note(crossings(skin, &throw.obstacle), format!("edges cross between {name} and the collider"));
        note(if body.is_thin() { skin.edges_through(skin) } else { 0 }, format!("edges of {name} cross itself"));
        if let Some(other) = end.get(1 - k).filter(|_| body.is_closed()) {
            let inside = other.points.iter().filter(|&&point| skin.winding(point).abs() > 0.5).count();
            note(inside, format!("points are inside {name}"));
        }
        if matches!(throw.target, Target::Mesh | Target::BodyOnMesh) {
            note(usize::from(is_under(&throw.obstacle, &skin.points)), format!("{name} is under the mesh"));
        }
    }
    if let [thrown, target] = end {
        note(crossings(thrown, target), "edges cross between the bodies".into());
        if throw.target == Target::Trampoline {
            note(usize::from(is_beyond(&start[1], target, &thrown.points)), "body is through the trampoline".into());
        }
    }
    faults
}

/// Whether all the points are straight under a mesh.
fn is_under(mesh: &Skin, points: &[DVec3]) -> bool {
    let is_covered = |&point: &DVec3| Skin::line(vec![point, point.with_y(-point.y)]).edges_through(mesh) > 0;
    points.iter().all(|point| point.y < 0.0 && is_covered(point))
}

/// Whether all the points are on the lower side of a cloth that lay flat at y = 0 and has kept its rim.
fn is_beyond(flat: &Skin, cloth: &Skin, points: &[DVec3]) -> bool {
    let is_in_pocket = |point: DVec3| (cloth.winding(point) - flat.winding(point)).abs() > 0.5;
    let is_within_rim = |point: DVec3| point.x.abs().max(point.z.abs()) < flat.points[0].x.abs();
    points.iter().all(|&point| (point.y < 0.0) != is_in_pocket(point) && is_within_rim(point))
}

/// Plays these seeds, and prints what went wrong. Returns each one's verdict.
fn play(seeds: impl Iterator<Item = u64>) -> Vec<(Target, Verdict)> {
    let mut pitch = Pitch::new();
    let play = |seed| {
        let throw = Throw::new(seed);
        let verdict = pitch.play(&throw);
        if !verdict.faults.is_empty() || !verdict.warnings.is_empty() {
            println!("Seed {seed}: {verdict:?}\n{}", throw.scene());
        }
        (throw.target, verdict)
    };
    seeds.map(play).collect()
}

#[test]
fn nothing_that_is_thrown_goes_through() {
    let verdicts = play(1..9);
    assert!(verdicts.iter().all(|(_, verdict)| verdict.faults.is_empty()));
}

/// The tally on the contact page. `THROWS=7,2000..3000` asks for other seeds.
#[test]
#[ignore = "it takes ten minutes on a software driver"]
fn a_thousand_throws() {
    let seeds = std::env::var("THROWS").unwrap_or("0..1000".into());
    let verdicts = play(seeds.split(',').flat_map(|some| match some.split_once("..") {
        Some((first, end)) => first.parse().unwrap()..=end.parse::<u64>().unwrap() - 1,
        None => some.parse().unwrap()..=some.parse().unwrap(),
    }));
    println!("| Thrown at | Scenes | Warned | End across another | Of those, unwarned | End across only themselves |");
    for target in TARGETS {
        let count =
            |is_counted: fn(&Verdict) -> bool| verdicts.iter().filter(|it| it.0 == target && is_counted(&it.1)).count();
        let (all, warned) = (count(|_| true), count(|it| !it.warnings.is_empty()));
        let across = count(Verdict::is_across_another);
        let silent = count(|it| it.is_across_another() && it.warnings.is_empty());
        let tangled = count(|it| !it.faults.is_empty()) - across;
        println!("| {target:?} | {all} | {warned} | {across} | {silent} | {tangled} |");
    }
    let across = verdicts.iter().filter(|it| it.1.is_across_another()).count();
    assert!(across <= verdicts.len() / 50, "more than one in fifty ends across another");
}
