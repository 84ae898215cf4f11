//! Parts of mesh files, and looks that come from them.

use serde_json::json;

use crate::film::picture;
use crate::harness::{Sandbox, assert_says, vectors};

/// Two tetrahedra 0.2 m tall, and a floor 1 m under them.
const SET: &str = "\
o left\nv -1 0 0\nv -0.8 0 0\nv -1 0.2 0\nv -1 0 0.2\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4
o the \"right\" one\nv 1 0 0\nv 1.2 0 0\nv 1 0.2 0\nv 1 0 0.2\nf 5 7 6\nf 5 6 8\nf 5 8 7\nf 6 7 8
o floor\nv -3 -1 -3\nv -3 -1 3\nv 3 -1 3\nv 3 -1 -3\nf 9 10 11 12\n";

const SCENE: &str = r#"
[[body]]
name = "gem"
shape = { mesh = "set.obj" }
parts = ['the "right" one']
resolution = 3
material = "rubber"

[[skin]]
body = "gem"
shape = { mesh = "set.obj" }
parts = ["left"]
position = [2, 0, 0]

[[collider]]
shape = { mesh = "set.obj" }
parts = ["floor"]
"#;

fn with_set() -> Sandbox {
    let sandbox = Sandbox::with_scene(SCENE);
    sandbox.write("set.obj", SET);
    sandbox
}

#[test]
fn a_body_a_skin_and_a_collider_each_take_their_parts_of_one_file() {
    let run = with_set().run("scene.toml", 1.5, 90);
    let start = vectors(&run.first(0)["vertices"]);
    let expected = vectors(&json!([[1, 0, 0], [1.2, 0, 0], [1, 0.2, 0], [1, 0, 0.2]]));
    for found in [start, vectors(&run.frames[0]["skins"][0]["vertices"])] {
        assert!(found.len() == 4 && found.iter().zip(&expected).all(|(a, b)| a.distance(*b) < 1e-5), "{found:?}");
    }
    let lowest = vectors(&run.last(0)["vertices"]).iter().map(|vertex| vertex.y).fold(f64::MAX, f64::min);
    assert!((-1.01..-0.7).contains(&lowest), "{lowest}");
}

#[test]
fn check_lists_the_parts_and_a_wrong_one_is_refused() {
    let sandbox = with_set();
    assert_says(
        &sandbox.wobble(&["check", "scene.toml"]).stdout,
        &[r#"parts of set.obj: "floor", "left", "the \"right\" one""#],
    );
    for (setting, words) in [
        ("gem.parts=['lefft']", "no part called \"lefft\"; did you mean `left`?"),
        ("gem.parts=[]", "gem.parts"),
        ("gem.shape={ sphere = 1 }", "is for mesh files"),
    ] {
        assert_says(&sandbox.refusal(&["check", "scene.toml", "--set", setting]), &[words]);
    }
}

/// A square whose UVs all lie a quarter past the edge of a picture that is red on the left and blue on the right.
fn past_the_edge(sandbox: &Sandbox) {
    let halves = image::RgbImage::from_fn(8, 1, |x, _| if x < 4 { [255, 0, 0] } else { [0, 0, 255] }.into());
    halves.save(sandbox.path("halves.png")).unwrap();
    sandbox.write("tile.mtl", "newmtl tile\nmap_Kd -clamp on halves.png");
    let square = "v -1 0 -1\nv -1 0 1\nv 1 0 1\nv 1 0 -1\nvt 1.25 0.5\nf 1/1 2/1 3/1 4/1";
    sandbox.write("tile.obj", format!("mtllib tile.mtl\nusemtl tile\n{square}"));
}

#[test]
fn a_clamped_texture_and_a_grey_factor_are_drawn_and_baked() {
    let sandbox = Sandbox::with_scene(
        "camera = { position = [0, 1, 0.1], target = [0, 0, 0] }\n[[collider]]\nname = 'tile'\nshape = { mesh = 'tile.obj' }",
    );
    past_the_edge(&sandbox);
    for name in ["a.glb", "a.usda", "a.obj"] {
        sandbox.wobble(&["bake", "scene.toml", "--colliders", "--seconds", "0.04", "-o", name]);
    }
    assert_says(&sandbox.read("a.usda"), &["wrapS = \"clamp\""]);
    assert_says(&sandbox.read("a.mtl"), &["map_Kd -clamp on"]);

    let baked = std::fs::read(sandbox.path("a.glb")).unwrap();
    let mut glb = gltf::Glb::from_slice(&baked).unwrap();
    let mut document: serde_json::Value = serde_json::from_slice(&glb.json).unwrap();
    document["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = json!([0.1, 0.1, 0.1, 1]);
    glb.json = document.to_string().into_bytes().into();
    sandbox.write("dark.glb", glb.to_vec().unwrap());
    let [bright, dark] = ["a.glb", "dark.glb"].map(|name| {
        sandbox.wobble(&[
            "render",
            "scene.toml",
            "--set",
            &format!("tile.shape.mesh={name}"),
            "--size",
            "9x9",
            "-o",
            "a.png",
        ]);
        picture(&sandbox, "a.png").get_pixel(4, 4).0
    });
    assert!(bright[2] / 2 > bright[0] && dark[2] < bright[2] / 2, "{bright:?}, {dark:?}");
}
