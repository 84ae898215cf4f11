//! The `texture` key: in pictures, in bakes and in the library, and its mistakes.

use image::{Rgb, RgbImage};
use wobble::Simulation;
use wobble::def::{BodyDef, Shape, TextureScale, WorldDef};

use crate::devices::shared_setup;
use crate::harness::{Sandbox, assert_says};

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const SHEET: &str = "[[body]]\nshape = { sheet = [1, 1] }\ntexture = 'maps/flag.png'\n";

/// With a picture that is red at the top left, green at the top right and blue below.
fn sandbox(scene: &str) -> Sandbox {
    let sandbox = Sandbox::with_scene(scene);
    let color = |x, y| match (x, y) {
        (..8, ..8) => RED,
        (_, ..8) => GREEN,
        _ => BLUE,
    };
    let path = sandbox.write("maps/flag.png", "");
    RgbImage::from_fn(16, 16, |x, y| Rgb(color(x, y))).save(path).unwrap();
    sandbox
}

#[test]
fn a_picture_is_upright_on_a_body_a_skin_and_a_collider() {
    let sandbox = sandbox(&format!(
        "camera = {{ position = [0, 0, 20], target = [0, 0, 0], fov = 3 }}
         {SHEET}name = 'flag'\nresolution = 2\nrotation = [90, 0, 0]\nposition = [-1.05, 0, 0]
         [[skin]]\nbody = 'flag'\nshape = {{ sphere = 0.5 }}\ntexture = 'maps/flag.png'
         [[collider]]\nshape = {{ box = [1, 1, 1] }}\nposition = [1.05, 0, 0]\ntexture = 'maps/flag.png'"
    ));
    sandbox.wobble(&["render", "scene.toml", "-o", "out.png", "--size", "120x40"]);
    let picture = image::open(sandbox.path("out.png")).unwrap().into_rgb8();
    let strongest = |x: u32, y: u32| (0..3).max_by_key(|&channel| picture.get_pixel(x, y)[channel]).unwrap();
    for x in [20, 60, 100] {
        assert_eq!([strongest(x - 8, 12), strongest(x + 8, 12), strongest(x, 28)], [0, 1, 2], "at {x}");
    }
}

#[test]
fn a_bake_has_the_picture_with_its_tint() {
    let sandbox = sandbox(&format!(
        "{SHEET}color = [1, 0, 1]\n[[collider]]\nshape = 'plane'\ntexture = 'maps/flag.png'\ntexture_size = 4"
    ));
    sandbox.wobble(&["bake", "scene.toml", "-o", "out.obj", "--seconds", "0.1", "--colliders"]);
    let materials = sandbox.read("out.mtl");
    assert_says(&materials, &["Kd 1 0 1", "Kd 1 1 1"]);
    assert_eq!(materials.matches("map_Kd out_texture1.png").count(), 2, "{materials}");
    let [given, baked] = ["maps/flag.png", "out_texture1.png"].map(|it| image::open(sandbox.path(it)).unwrap());
    assert!(given.into_rgb8() == baked.into_rgb8());
    // The plane's square is 20 m wide.
    assert_says(&sandbox.read("out_0000.obj"), &["vt -2.5 3.5"]);
}

#[test]
fn no_output_replaces_a_picture() {
    let sandbox = sandbox(SHEET);
    let before = std::fs::read(sandbox.path("maps/flag.png")).unwrap();
    assert_says(&sandbox.refusal(&["render", "scene.toml", "-o", "maps/flag.png"]), &["flag.png"]);
    assert_eq!(std::fs::read(sandbox.path("maps/flag.png")).unwrap(), before);
}

#[test]
fn a_program_gets_the_coordinates_of_a_repeated_picture() {
    let sandbox = sandbox("");
    let mut def = BodyDef::new(Shape::Sheet([2.0, 1.0]));
    def.look.texture = Some(sandbox.path("maps/flag.png").to_str().unwrap().into());
    def.look.texture_size = Some(TextureScale::Uniform(0.5));
    let mut simulation = Simulation::empty(&WorldDef::default(), &shared_setup()).unwrap();
    simulation.add_body(&def).unwrap();
    let far_corner = simulation.meshes()[0].uvs.iter().fold(glam::Vec2::ZERO, |far, uv| far.max(*uv));
    assert_eq!(far_corner.to_array(), [4.0, 2.0]);
    def.look.texture = Some("absent.png".into());
    assert_says(&simulation.add_body(&def).unwrap_err().to_string(), &["texture", "absent.png", "no such file"]);
}

#[test]
fn a_mistake_is_refused_at_its_line() {
    for (shape, keys, words) in [
        ("{ sphere = 1 }", "texture = 'absent.png'", ["scene.toml:3", "no such file"]),
        ("{ sphere = 1 }", "texture = 'scene.toml'", ["scene.toml:3", "save it as PNG"]),
        ("{ sphere = 1 }", "texture_repeat = 2", ["scene.toml:3", "needs a `texture`"]),
        ("{ sphere = 1 }", "texture = 'maps/flag.png'\ntexture_size = [1, 0]", ["scene.toml:4", "texture_size"]),
        ("{ sphere = 1 }", "texture = 'a.png'\ntexture_repeat = 1\ntexture_size = 1", ["scene.toml:5", "keep one"]),
        ("'plane'", "texture = 'maps/flag.png'\ntexture_repeat = 2", ["scene.toml:4", "give `texture_size`"]),
    ] {
        let sandbox = sandbox(&format!("[[collider]]\nshape = {shape}\n{keys}"));
        assert_says(&sandbox.refusal(&["check", "scene.toml"]), &words);
    }
}
