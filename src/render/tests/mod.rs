//! Pictures of small scenes, and what must be in them.

mod light;
mod springs;

use std::sync::Arc;

use glam::DVec3;
use image::RgbaImage;

use super::{Camera, Cut, Offscreen, Views};
use crate::gpu::{block_on, test_gpu};
use crate::scene::Scene;
use crate::simulation::Simulation;

const SIZE: [u32; 2] = [160, 120];
const FLOOR: &str = "[[collider]]\nshape = 'plane'\n";
const CUBE: &str = "[[body]]\nname = 'cube'\nshape = { box = [0.4, 0.4, 0.4] }\nresolution = 2\n\
                    position = [0, 0.21, 0]\nmaterial = 'foam'\ncolor = '#e00000'\n";
const CAMERA: &str = "[camera]\nposition = [0.9, 0.9, 1.5]\ntarget = [0, 0.15, 0]\n";
/// Two metres in view, so 60 pixels a metre, with the origin in the middle.
const PAPER: &str = "[world]\ndimensions = 2\n[camera]\nheight = 2\ntarget = [0, 0]\n\
                     [stage]\nbackground = 'white'\ngrid = false\n";

struct Studio {
    simulation: Simulation,
    offscreen: Offscreen,
    camera: Camera,
}

impl Studio {
    fn of(scene: Scene) -> Self {
        let cooked = Arc::new(crate::simulation::cook_for(scene, crate::cook::Meshes::Refined, None).unwrap());
        let simulation = block_on(Simulation::from_cooked(cooked, test_gpu())).unwrap();
        let offscreen = block_on(Offscreen::new(&simulation, SIZE)).unwrap();
        Self { camera: Camera::for_scene(&simulation, 4.0 / 3.0), simulation, offscreen }
    }

    fn new(parts: &[&str]) -> Self {
        Self::of(Scene::parse(&parts.concat()).unwrap())
    }

    fn play(&mut self, frames: u32) {
        for _ in 0..frames {
            self.simulation.step().unwrap();
            block_on(self.camera.update(&mut self.simulation)).unwrap();
        }
    }

    fn show(&mut self, views: Views) -> RgbaImage {
        block_on(self.offscreen.picture(&mut self.simulation, &self.camera, views)).unwrap()
    }

    fn picture(&mut self) -> RgbaImage {
        self.show(Views::default())
    }
}

fn changed(before: &RgbaImage, after: &RgbaImage) -> usize {
    let pairs = before.pixels().zip(after.pixels());
    pairs.filter(|(old, new)| (0..3).any(|i| old[i].abs_diff(new[i]) > 6)).count()
}

/// The pixels in which one channel is far above the others.
fn patch(picture: &RgbaImage, channel: usize) -> Vec<(u32, u32)> {
    let pixels = picture.enumerate_pixels().filter(|(_, _, pixel)| {
        (0..3).all(|other| other == channel || pixel[channel] > pixel[other].saturating_add(50))
    });
    pixels.map(|(x, y, _)| (x, y)).collect()
}

fn is_wholly_in_view(pixels: &[(u32, u32)]) -> bool {
    let is_inside = |(x, y): &(u32, u32)| (1..SIZE[0] - 1).contains(x) && (1..SIZE[1] - 1).contains(y);
    pixels.len() > 40 && pixels.iter().all(is_inside)
}

#[test]
fn every_view_changes_the_picture_and_leaves_no_trace() {
    let sensor = "[[collider]]\nshape = { sphere = 0.15 }\nposition = [0.45, 0.2, 0]\nsensor = true\n";
    let mut studio = Studio::new(&[CAMERA, FLOOR, sensor, CUBE]);
    studio.simulation.measure_forces(true);
    studio.play(20);
    let plain = Views::default();
    let mut pictures = vec![studio.picture()];
    for views in [
        Views { skin: false, ..plain },
        Views { springs: true, ..plain },
        Views { particles: true, ..plain },
        Views { cage: true, ..plain },
        Views { strain: true, ..plain },
        Views { sensors: false, ..plain },
        Views { contacts: true, ..plain },
        Views { forces: true, ..plain },
        Views { cut: Some(Cut { axis: 2, at: 0.0 }), ..plain },
    ] {
        let picture = studio.show(views);
        assert!(pictures.iter().all(|other| changed(other, &picture) > 30), "{views:?}");
        pictures.push(picture);
    }
    assert!(studio.picture() == pictures[0]);
}

#[test]
fn every_look_key_changes_the_picture() {
    let scene = Scene::parse(&[CAMERA, FLOOR, CUBE].concat()).unwrap();
    let plain = Studio::of(scene.clone()).picture();
    assert!(Studio::of(scene.clone()).picture() == plain);
    for (key, value) in [
        ("cube.roughness", "0.1"),
        ("cube.sheen", "1"),
        ("cube.translucency", "0.8"),
        ("cube.visible", "false"),
        ("collider.0.color", "blue"),
        ("stage.light_direction", "[-1, -1, 0]"),
        ("stage.light_color", "yellow"),
        ("stage.light_intensity", "0.3"),
        ("stage.ambient", "0.3"),
        ("stage.grid", "false"),
        ("camera.fov", "60"),
    ] {
        let mut scene = scene.clone();
        scene.set(key, value).unwrap();
        assert!(changed(&plain, &Studio::of(scene).picture()) > 100, "{key}");
    }
}

#[test]
fn a_body_shades_the_floor_on_the_side_away_from_the_light() {
    let stage = "[camera]\nposition = [0, 3, 0.01]\ntarget = [0, 0, 0]\n\
                 [stage]\nlight_direction = [1, -1, 0]\ngrid = false\n";
    let picture = Studio::new(&[stage, FLOOR, CUBE]).picture();
    let [lit, shaded] = [55, 105].map(|x| picture.get_pixel(x, 60)[1]);
    assert!(shaded + 40 < lit, "{shaded} against {lit}");
}

#[test]
fn stretched_is_red_and_squashed_is_blue() {
    for (scale, channel) in [(1.3, 0), (0.7, 2)] {
        let start = format!("start_scale = [{scale}, {scale}, {scale}]\n");
        let mut studio = Studio::new(&[CAMERA, CUBE, &start]);
        for views in
            [Views { strain: true, ..Views::default() }, Views { springs: true, skin: false, ..Views::default() }]
        {
            let picture = studio.show(views);
            assert!(patch(&picture, channel).len() > 200 && patch(&picture, 2 - channel).is_empty());
        }
    }
}

#[test]
fn a_mesh_shows_its_own_colours_unless_the_scene_gives_one() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    let halves = RgbaImage::from_fn(8, 8, |_, y| if y < 4 { [0, 0, 255, 255] } else { [0, 255, 0, 255] }.into());
    halves.save(folder.path().join("halves.png")).unwrap();
    write("card.mtl", "newmtl red\nKd 1 0 0\nnewmtl halves\nmap_Kd halves.png\n");
    write(
        "card.obj",
        "mtllib card.mtl\nv -1 0 0\nv 0 0 0\nv 1 0 0\nv -1 1 0\nv 0 1 0\nv 1 1 0\n\
         vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl red\nf 1 2 5 4\nusemtl halves\nf 2/1 3/2 6/3 5/4\n",
    );
    let picture = |keys: &str| {
        let camera = "[camera]\nposition = [0, 0.5, 3]\ntarget = [0, 0.5, 0]\n";
        write("card.toml", &format!("{camera}[[body]]\nshape = {{ mesh = 'card.obj' }}\nkind = 'cloth'\n{keys}"));
        Studio::of(Scene::load(folder.path().join("card.toml")).unwrap()).picture()
    };
    let own = picture("");
    for (channel, place) in [(0, (50, 60)), (2, (110, 45)), (1, (110, 75))] {
        assert!(patch(&own, channel).contains(&place), "channel {channel}");
    }
    let given = picture("color = 'green'");
    assert!(patch(&given, 0).is_empty() && patch(&given, 1).contains(&(50, 60)));
}

#[test]
fn the_automatic_camera_sees_a_body_before_and_after_its_fall() {
    let mut studio = Studio::new(&[FLOOR, &CUBE.replace("0.21", "2")]);
    assert!(is_wholly_in_view(&patch(&studio.picture(), 0)));
    studio.play(40);
    assert!(is_wholly_in_view(&patch(&studio.picture(), 0)));
}

#[test]
fn the_camera_follows_a_body_and_its_tracks() {
    let drifting = "[world]\ngravity = [0, 0, 0]\nair_density = 0\n[camera]\nfollow = 'cube'\n";
    let mut studio = Studio::new(&[drifting, CUBE, "velocity = [1.5, 0, 0]\n"]);
    studio.play(90);
    assert!(is_wholly_in_view(&patch(&studio.picture(), 0)));

    let track = "[[animate]]\ntarget = 'camera.position'\ntimes = [0, 1]\nvalues = [[0, 1, 2], [2, 1, 2]]\n";
    let mut studio = Studio::new(&[CUBE, track]);
    studio.play(30);
    assert!(studio.camera.position.distance(DVec3::new(1.0, 1.0, 2.0)) < 1e-6);
}

#[test]
fn a_scene_a_kilometre_away_looks_the_same() {
    let near = Studio::new(&[FLOOR, CUBE]).picture();
    let far = Studio::new(&[FLOOR, &CUBE.replace("[0, 0.21, 0]", "[1000, 0.21, -1000]")]).picture();
    assert!(changed(&near, &far) < 200);
}

#[test]
fn a_flat_world_is_drawn_to_scale_in_the_colours_given() {
    let blob = "[[body]]\nshape = { blob = { radius = 0.5, points = 48 } }\ncolor = '#3366cc'\n\
                outline = '#cc0000'\noutline_width = 0.1\n";
    let picture = Studio::new(&[PAPER, blob]).picture();
    let row = |picture: &RgbaImage| [80, 110, 116].map(|x| picture.get_pixel(x, 60).0);
    let (red, white) = ([204, 0, 0, 255], [255; 4]);
    assert_eq!(row(&picture), [[51, 102, 204, 255], red, white]);
    assert_eq!(row(&Studio::new(&[PAPER, blob, "fill = false\n"]).picture()), [white, red, white]);
}

#[test]
fn a_hull_joins_only_the_outer_points_and_letters_mark_each() {
    let points = "[[body]]\nradius = 0.15\ncolor = 'blue'\noutline = '#cc0000'\noutline_width = 0.05\n\
                  shape = { points = [[-1, -0.7], [0, -0.7], [1, -0.7], [0, 0], [1, 0.7], [-1, 0.7]] }\n";
    let picture = Studio::new(&[PAPER, points, "hull = true\n"]).picture();
    let hull = patch(&picture, 0);
    assert!([(20, 60), (140, 60), (80, 18), (50, 102), (110, 102)].iter().all(|at| hull.contains(at)));
    assert!(!hull.iter().any(|(x, y)| (25..135).contains(x) && (23..97).contains(y)));
    let lettered = Studio::new(&[PAPER, points, "hull = true\nlabels = 'ABCDEF'\n"]).picture();
    assert!(changed(&picture, &lettered) > 6 * 20);
}

/// A software driver interpolates a constant exactly, so no picture here would show what goes wrong on a GPU.
#[test]
fn only_what_varies_over_a_triangle_is_interpolated() {
    let wgsl = super::shader_sources().into_iter().find(|(name, _)| *name == "surfaces").unwrap().1;
    let module = naga::front::wgsl::parse_str(&wgsl).unwrap();
    let input = module.entry_points[0].function.arguments[0].ty;
    let naga::TypeInner::Struct { members, .. } = &module.types[input].inner else { panic!("not a struct") };
    let is_smooth = |member: &&naga::StructMember| matches!(member.binding, Some(naga::Binding::Location { interpolation, .. }) if interpolation != Some(naga::Interpolation::Flat));
    let smooth: Vec<_> = members.iter().filter(is_smooth).filter_map(|member| member.name.as_deref()).collect();
    assert_eq!(smooth, ["world", "normal", "uv", "color", "strain", "grid"]);
}
