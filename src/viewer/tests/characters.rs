//! The window finds a character where its clip has it, and not where its default pose would be.

use glam::DVec3;
use pollster::FutureExt;

use super::{edit, start, undo};
use crate::render::Camera;
use crate::scene::Edit;
use crate::simulation::Detail;
use crate::viewer::picking::pick;
use crate::viewer::take::Take;
use crate::world::When;

const HERO: &str = "[[character]]\nname = 'hero'\nmesh = 'assets/meshes/runner.glb'\nresolution = 8\n";

fn run(take: &mut Take, camera: &mut Camera, frames: u32) {
    for _ in 0..frames {
        take.run(1).block_on().unwrap();
        camera.update(&mut take.simulation).block_on().unwrap();
    }
}

#[test]
fn a_click_and_a_box_find_the_skin_as_it_is_drawn() {
    let mut take = start(&format!("{HERO}clip = 'twirl'\nposition = [3, 0, 0]"));
    let mut camera = Camera::for_scene(&take.simulation, 1.0);
    let mut under = |frames: u32, places: [DVec3; 2]| {
        run(&mut take, &mut camera, frames);
        let skin = take.simulation.read(Detail::Full).unwrap().characters.remove(0).vertices;
        let world = take.simulation.world();
        let (hero, _) = world.characters().next().unwrap();
        let (low, high) = hero.bounds(world.collider_pose(hero.id, When::Next)).unwrap();
        assert!(low.distance(skin.iter().copied().reduce(DVec3::min).unwrap()) < 1e-4);
        assert!(high.distance(skin.iter().copied().reduce(DVec3::max).unwrap()) < 1e-4);
        places.map(|place| pick(&mut take.simulation, (place, DVec3::NEG_Y), false).block_on().unwrap().is_some())
    };
    // A quarter of a twirl takes his left arm from his side to behind him.
    let places = [DVec3::new(3.6, 5.0, 0.0), DVec3::new(3.0, 5.0, -0.6)];
    assert_eq!(under(0, places), [true, false]);
    assert_eq!(under(24, places), [false, true]);
}

#[test]
fn the_camera_goes_with_a_character_and_finds_it_again_after_an_undo() {
    let track = "[[animate]]\ntarget = 'hero.position'\ntimes = [0, 0.2]\nvalues = [[1, 0, 0], [1, 0, 2]]";
    let mut take = start(&format!("camera.follow = 'hero'\n[[collider]]\nshape = 'plane'\n{HERO}{track}"));
    let mut camera = Camera::for_scene(&take.simulation, 1.0);
    let first = camera.target;
    assert!(first.with_y(0.0).distance(DVec3::X) < 0.2 && (0.3..1.5).contains(&first.y), "{first}");
    let assert_has_followed = |take: &mut Take, camera: &mut Camera| {
        run(take, camera, 60);
        assert!(camera.target.distance(first + 2.0 * DVec3::Z) < 0.01, "{} from {first}", camera.target);
    };
    assert_has_followed(&mut take, &mut camera);

    edit(&mut take, Edit::Delete("hero".into()), false);
    camera.revise(take.simulation.cooked());
    undo(&mut take, false);
    camera.revise(take.simulation.cooked());
    assert_has_followed(&mut take, &mut camera);
    camera.rewind(take.simulation.scene());
    assert!(camera.target.distance(first) < 1e-9);
}
