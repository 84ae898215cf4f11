//! Scenes with thousands of names, and ones that are too fine to hold.

use glam::DVec3;
use wobble::def::{BodyDef, Shape};
use wobble::{Scene, Simulation};

use crate::harness::{Sandbox, assert_says, number, run};

const CUBE: &str = "[[body]]\nname = 'cube'\nshape = { box = [0.2, 0.2, 0.2] }\nresolution = 2\n";

#[test]
fn each_of_thousands_of_tracks_finds_its_spring() {
    const SPRINGS: usize = 20_000;
    let points: Vec<[usize; 3]> = (0..=SPRINGS).map(|i| [i, 0, 0]).collect();
    let springs = (0..SPRINGS).map(|i| format!("{{ name = 's{i}', ends = [{i}, {}], stiffness = 1 }},\n", i + 1));
    let tracks = (0..SPRINGS).step_by(5).map(|i| {
        let start = if i % 2 == 0 { "" } else { "chain.springs." };
        format!("[[animate]]\ntarget = '{start}s{i}.length'\ntimes = [0]\nvalues = [{}]\n", 1.0 + i as f64 / 1e4)
    });
    let probes = [19_990, 19_995].map(|i| format!("[[probe]]\nname = 'p{i}'\nbody = 'chain'\nspring = 's{i}'\n"));
    let body = format!(
        "[[body]]\nname = 'chain'\nshape = {{ points = {points:?} }}\nsprings = [{}]\n",
        String::from_iter(springs)
    );
    let table = Sandbox::with_scene(&(body + &String::from_iter(tracks.chain(probes))));
    let outcome = table.wobble(&["run", "scene.toml", "--seconds", "0", "--json"]);
    let start: serde_json::Value = serde_json::from_str(&outcome.stdout).unwrap();
    for (probe, squeezed_by) in [(0, 1.999), (1, 1.9995)] {
        let force = number(&start["probes"][probe]["force"]);
        assert!((force.abs() - squeezed_by).abs() < 1e-4, "{force}");
    }
}

#[test]
fn the_last_of_a_long_chain_of_colliders_is_where_all_its_parents_put_it() {
    // Each stands before its parent in the file, and is 1 mm lower than that.
    const LINKS: usize = 4000;
    let link = |i: usize| {
        let shape = if i == LINKS { "'plane'" } else { "{ sphere = 0.01 }" };
        let parent = if i > 1 { format!("parent = 'c{}'", i - 1) } else { String::new() };
        format!("[[collider]]\nname = 'c{i}'\nshape = {shape}\nposition = [0, -0.001, 0]\n{parent}\n")
    };
    let chain: String = (1..=LINKS).rev().map(link).collect();
    let run = run(&format!("{chain}{CUBE}position = [1, -3.89, 0]"), 0.2, 12);
    let height = number(&run.last(0)["center"][1]);
    assert!((height + 3.9).abs() < 0.03, "{height}");

    let circle = Scene::parse(&chain.replace("name = 'c1'\n", "name = 'c1'\nparent = 'c2'\n")).unwrap_err();
    assert_says(&circle.to_string(), &["c2.parent", "lead back"]);
}

#[test]
fn a_body_that_is_too_fine_is_refused_from_an_estimate_with_a_resolution_that_fits() {
    let sandbox = Sandbox::with_scene("[[body]]\nname = 'silk'\nshape = { sheet = [1, 1] }\nresolution = 4096");
    for command in ["run", "check"] {
        let words = ["scene.toml:4", "about 1.68e7 particles", "There is room with `resolution = ", "for \"silk\""];
        assert_says(&sandbox.refusal(&[command, "scene.toml"]), &words);
    }
    let network = ["silk.kind=network", "silk.shape={ sphere = 1 }", "silk.resolution=240"].map(|it| ["--set", it]);
    let refusal = sandbox.refusal(&[&["check", "scene.toml"], network.as_flattened()].concat());
    assert_says(&refusal, &["springs", "try `resolution = 66`"]);
    let mut block = BodyDef::new(Shape::Box(DVec3::ONE));
    block.resolution = Some(300);
    let refusal = Simulation::new(&Scene::parse(CUBE).unwrap()).unwrap().add_body(&block).unwrap_err();
    assert_says(&refusal.to_string(), &["There is room with `resolution = "]);
}
