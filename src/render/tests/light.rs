//! Shadows, jelly, reflections, and the finishes of `render`.

use glam::DVec3;
use image::{Rgb, Rgb32FImage, RgbaImage};

use super::{CAMERA, CUBE, FLOOR, SIZE, Studio, changed, patch};
use crate::render::Style;
use crate::render::environment::Environment;
use crate::scene::Scene;

/// The lamp is 45° to the left, so a shadow lies as far to the right as its caster is high.
const SLANTED: &str = "[camera]\nposition = [0.5, 1.2, 3.5]\ntarget = [0.5, 0.3, 0]\n\
                       [stage]\nlight_direction = [1, -1, 0]\ngrid = false\n";

impl Studio {
    /// The colour that a picture has at a point of the world.
    pub(super) fn color_at(&self, picture: &RgbaImage, point: [f64; 3]) -> [i32; 4] {
        let clip = self.camera.clip_from(DVec3::ZERO, 4.0 / 3.0).project_point3(point.into());
        let [x, y] = [(1.0 + clip.x) * f64::from(SIZE[0]), (1.0 - clip.y) * f64::from(SIZE[1])];
        picture.get_pixel((x / 2.0) as u32, (y / 2.0) as u32).0.map(i32::from)
    }
}

fn slab(position: [f64; 3], size: [f64; 3], keys: &str) -> String {
    format!("[[body]]\nshape = {{ box = {size:?} }}\nresolution = 1\nposition = {position:?}\n{keys}\n")
}

const RED_JELLY: &str = "material = 'jelly'\ncolor = '#e02020'";
const FOAM: &str = "material = 'foam'\ncolor = 'white'";

#[test]
fn a_thing_high_up_casts_one_shadow_and_none_straight_down() {
    let mut studio = Studio::new(&[SLANTED, FLOOR, &slab([0.0, 1.0, 0.0], [0.6, 0.1, 0.6], FOAM)]);
    let picture = studio.picture();
    let [open, below, shaded] =
        [[-0.6, 0.0, 0.8], [0.0; 3], [1.0, 0.0, 0.0]].map(|at| studio.color_at(&picture, at)[1]);
    assert!((open - below).abs() <= 3 && shaded + 40 < open, "{open}, {below}, {shaded}");
}

#[test]
fn a_jelly_tints_its_shadow_unless_something_opaque_is_in_the_way() {
    let jelly = slab([-0.2, 1.2, 0.0], [0.5, 0.3, 0.6], RED_JELLY);
    let redness = |others: &str| {
        let mut studio = Studio::new(&[SLANTED, FLOOR, &jelly, others]);
        let picture = studio.picture();
        let [red, green, ..] = studio.color_at(&picture, [1.0, 0.0, 0.0]);
        red - green
    };
    assert!(redness("") > 15, "{}", redness(""));
    for position in [[0.3, 0.7, 0.0], [-0.7, 1.7, 0.0]] {
        let found = redness(&slab(position, [0.9, 0.1, 0.9], FOAM));
        assert!(found < 0, "{found} with a board at {position:?}");
    }
}

#[test]
fn the_floor_darkens_where_a_body_touches_it() {
    let mut studio = Studio::new(&[CAMERA, "[stage]\nlight_intensity = 0\ngrid = false\n", FLOOR, CUBE]);
    let picture = studio.picture();
    let [near, far] = [0.225, 0.45].map(|z| studio.color_at(&picture, [0.0, 0.0, z])[1]);
    assert!(near + 12 < far, "{near} against {far}");
}

#[test]
fn only_a_glossy_floor_mirrors_a_body() {
    let redness = |roughness: f32| {
        let floor = format!("color = 'black'\nroughness = {roughness}\n");
        let mut studio = Studio::new(&[CAMERA, FLOOR, &floor, &CUBE.replace("[0, 0.21", "[0.3, 0.31")]);
        let picture = studio.picture();
        // Its image is at the first of these. The second is where a mirror that was not turned back would have it.
        [0.3, -0.35].map(|x| studio.color_at(&picture, [x, -0.2, 0.2])).map(|[red, green, ..]| red - green)
    };
    let (glossy, matt) = (redness(0.05), redness(0.9));
    assert!(glossy[0] > 15 && glossy[1] < 3 && matt[0] < 3, "{glossy:?}, {matt:?}");
}

#[test]
fn a_jelly_is_deeper_in_colour_where_it_is_thicker() {
    let camera = "[camera]\nposition = [0, 0, 4]\ntarget = [0, 0, 0]\nfov = 20\n[stage]\nlight_intensity = 0\n";
    let green = |depth: f64| {
        // The same box, seen the long way and the short way through.
        let size = [0.8 - depth, 0.4, depth];
        let mut studio = Studio::new(&[camera, &slab([0.0; 3], size, "material = 'jelly'\ncolor = 'orange'")]);
        let picture = studio.picture();
        studio.color_at(&picture, [0.0; 3])[1]
    };
    assert!(green(0.65) + 25 < green(0.15), "{} against {}", green(0.65), green(0.15));
}

#[test]
fn a_fruit_in_a_jelly_is_seen_once_and_whole() {
    let jelly = "[[body]]\nname = 'jelly'\nshape = { sphere = 0.3 }\nresolution = 3\nposition = [0, 0.3, 0]\n\
                 color = '#f0f0f0'\ntranslucency = 0.95\n";
    let fruit = "[[skin]]\nbody = 'jelly'\nshape = { sphere = 0.08 }\nposition = [0.1, 0.3, 0.1]\ncolor = '#00c000'\n";
    let pixels = patch(&Studio::new(&[CAMERA, FLOOR, jelly, fruit]).picture(), 1);
    let extent = |side: fn(&(u32, u32)) -> u32| {
        let (low, high) = (pixels.iter().map(side).min().unwrap(), pixels.iter().map(side).max().unwrap());
        f64::from(high - low + 1)
    };
    let (width, height) = (extent(|at| at.0), extent(|at| at.1));
    // A disc fills 79% of its square.
    assert!(width > 14.0 && (width / height - 1.0).abs() < 0.2, "{width} by {height}");
    assert!(pixels.len() as f64 > 0.68 * width * height);
}

#[test]
fn a_transparent_picture_keeps_the_body_and_its_shadow() {
    let mut studio = Studio::new(&[SLANTED, FLOOR, &slab([0.0, 0.8, 0.0], [0.5, 0.3, 0.6], "material = 'foam'")]);
    let opaque = studio.picture();
    studio.offscreen.style.is_transparent = true;
    let picture = studio.picture();
    let body = [0.0, 0.8, 0.3];
    assert_eq!(studio.color_at(&picture, body), studio.color_at(&opaque, body));
    let [sky, floor, shadow] =
        [[1.5, 1.2, 0.0], [-0.6, 0.0, 0.8], [0.8, 0.0, 0.0]].map(|at| studio.color_at(&picture, at));
    assert_eq!((sky[3], floor[3]), (0, 0));
    assert!((50..150).contains(&shadow[3]) && shadow[..3].iter().all(|channel| *channel < 60), "{shadow:?}");
}

#[test]
fn samples_add_the_shade_of_the_sky_and_repeat_exactly() {
    let mut studio = Studio::new(&[SLANTED, FLOOR, &slab([0.0, 0.8, 0.0], [0.9, 0.1, 1.2], FOAM)]);
    let standard = studio.picture();
    studio.offscreen.style = Style { samples: Some(12), ..Style::default() };
    let high = studio.picture();
    let darkening = |at| studio.color_at(&standard, at)[1] - studio.color_at(&high, at)[1];
    let (below, body) = (darkening([0.0; 3]), darkening([0.0, 0.85, 0.3]));
    assert!(below > 8 && body.abs() < 4, "{below}, {body}");
    assert!(studio.picture() == high);
}

/// An even blue sky with a small orange sun, 45° up towards +x.
fn sunny(scale: f32) -> Rgb32FImage {
    let is_sun = |x, y| (95..97).contains(&x) && (15..17).contains(&y);
    Rgb32FImage::from_fn(128, 64, |x, y| {
        Rgb(if is_sun(x, y) { [600.0, 400.0, 200.0] } else { [0.2, 0.3, 0.6] }.map(|it| it * scale))
    })
}

#[test]
fn a_panorama_in_any_unit_lights_from_its_sun_and_turns_with_it() {
    let folder = tempfile::tempdir().unwrap();
    let scene = |panorama: Rgb32FImage, keys: &str| {
        panorama.save(folder.path().join("sky.hdr")).unwrap();
        let text = [SLANTED, "environment = 'sky.hdr'\n", keys, FLOOR, &slab([0.5, 0.6, 0.0], [0.4, 0.1, 0.6], FOAM)];
        std::fs::write(folder.path().join("scene.toml"), text.concat()).unwrap();
        Scene::load(folder.path().join("scene.toml")).unwrap()
    };
    let sides = |studio: &mut Studio| {
        let picture = studio.picture();
        ([-0.1, 1.1].map(|x| studio.color_at(&picture, [x, 0.0, 0.0])), picture)
    };
    let mut studio = Studio::of(scene(sunny(1.0), ""));
    let lamp = Environment::new(studio.simulation.cooked().environment.as_ref().unwrap()).lamp;
    assert!(lamp.direction.distance(glam::Vec3::new(1.0, 1.0, 0.0).normalize()) < 0.01, "{lamp:?}");
    let ([left, right], picture) = sides(&mut studio);
    assert!(left[0] + 60 < right[0] && left[2] > left[0] + 30, "{left:?}, {right:?}");
    assert_eq!(changed(&picture, &Studio::of(scene(sunny(4096.0), "")).picture()), 0);
    let ([left, right], _) = sides(&mut Studio::of(scene(sunny(1.0), "environment_rotation = 180\n")));
    assert!(right[0] + 60 < left[0], "{left:?}, {right:?}");

    for (panorama, cause) in [(Rgb32FImage::new(8, 8), "twice as wide"), (Rgb32FImage::new(8, 4), "black all over")] {
        let cooked = crate::simulation::cook_for(scene(panorama, ""), crate::cook::Meshes::AsGiven, None);
        let error = cooked.err().unwrap().to_string();
        assert!(error.contains(cause) && error.contains("scene.toml:7"), "{error}");
    }
}

#[test]
fn a_floors_texture_stays_where_it_is_as_the_camera_travels() {
    let folder = tempfile::tempdir().unwrap();
    let halves = RgbaImage::from_fn(64, 64, |x, _| if x < 32 { [255, 0, 0, 255] } else { [0, 0, 255, 255] }.into());
    halves.save(folder.path().join("halves.png")).unwrap();
    let text = [CAMERA, FLOOR, "texture = 'halves.png'\ntexture_size = 0.7\n", &CUBE.replace("0.21", "0.9")].concat();
    std::fs::write(folder.path().join("scene.toml"), text).unwrap();
    let mut studio = Studio::of(Scene::load(folder.path().join("scene.toml")).unwrap());
    for copies in [0.0, 33.0] {
        studio.camera.shift(DVec3::X * 0.7 * copies);
        let picture = studio.picture();
        let [first, second] = [0.25, -0.25].map(|share| studio.color_at(&picture, [0.7 * (copies + share), 0.0, 0.2]));
        assert!(first[0] > first[2] + 80 && second[2] > second[0] + 80, "{first:?}, {second:?}");
    }
}
