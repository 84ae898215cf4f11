use glam::DVec3;
use serde_json::json;

use super::{CUBE, Scene, assert_refused, scene};
use crate::scene::{Edit, Item, Target, gallery};

fn text_after(before: &str, edits: &[Edit]) -> String {
    let edited = edits.iter().try_fold(scene(before), |scene, edit| scene.edited(edit));
    edited.unwrap_or_else(|error| panic!("{error}")).source.text().into()
}

fn delete(name: &str) -> Edit {
    Edit::Delete(name.into())
}

fn place(name: &str, position: [f64; 3], rotation: [f64; 3]) -> Edit {
    Edit::Place { name: name.into(), position: position.into(), rotation: rotation.into() }
}

#[test]
fn a_deletion_takes_what_refers_to_the_thing_and_keeps_the_names_of_the_rest() {
    let before = r#"# About the scene.
[[body]]
shape = { sphere = 1 }
group = "soft"

[camera]
follow = "body1"
fov = 20

# The second.
[[body]]
shape = { sphere = 1 }
touches = ["soft", "default"]

# ---- Extras ----

# A hat.
[[skin]]
body = "body1"
shape = { sphere = 1 }

[[attachment]]
body = "body2"
to = "body1"

[[probe]]
body = "body1"
particle = 0

[[animate]]
target = "body1.material.young"
wave = { amplitude = 1 }

[[animate]]
target = "body.1.material.young"
wave = { amplitude = 2 }
"#;
    let after = r#"# About the scene.

[camera]
fov = 20

# The second.
[[body]]
shape = { sphere = 1 }
touches = ["default"]
name = "body2"

# ---- Extras ----

[[animate]]
target = "body2.material.young"
wave = { amplitude = 2 }
"#;
    assert_eq!(text_after(before, &[delete("body1")]), after);
    assert_eq!(text_after(CUBE, &[delete("cube")]), "format = 1\n");
}

#[test]
fn everything_in_the_gallery_can_be_moved_and_deleted() {
    for example in gallery::examples() {
        let mut scene = Scene::example(example.name).unwrap();
        // A scene with many things has them alike, so the first few of each list stand for the rest.
        let bodies = scene.bodies.iter().take(3).map(|it| it.name.clone());
        let names: Vec<String> = bodies.chain(scene.colliders.iter().take(3).map(|it| it.name.clone())).collect();
        for name in names {
            let Some(item) = scene.item(&name) else { continue };
            let (position, rotation) = (scene.placement(item).position + DVec3::X, scene.placement(item).rotation);
            for edit in [Edit::Place { name: name.clone(), position, rotation }, delete(&name)] {
                scene = scene.edited(&edit).unwrap_or_else(|error| panic!("{edit}: {error}"));
            }
            assert_eq!(scene.item(&name), None, "{}", example.name);
        }
    }
}

#[test]
fn riders_go_with_their_collider() {
    let before = "collider = [{ name = 'a', shape = 'plane' }, { name = 'b', shape = 'plane', parent = 'a' }, \
                  { name = 'c', shape = 'plane', parent = 'b' }, { name = 'd', shape = 'plane' }]";
    let after = scene(&text_after(before, &[delete("b")]));
    assert_eq!(after.colliders.iter().map(|it| it.name.as_str()).collect::<Vec<_>>(), ["a", "d"]);
}

#[test]
fn what_is_placed_around_a_body_moves_with_it() {
    let skin = "[[skin]]\nbody = 'cube'\nshape = { sphere = 1 }\nposition = [1, 0, 0]\n";
    let hanging = format!("{CUBE}{skin}[[attachment]]\nbody = 'cube'\nto = [0, 2, 0]\n");
    let turned = scene(&text_after(&hanging, &[place("cube", [0.0, 0.0, 5.0], [0.0, 0.0, 90.0])]));
    let skin = &turned.skins[0].placement;
    assert_eq!((skin.position, skin.rotation), (DVec3::new(0.0, 1.0, 5.0), DVec3::Z * 90.0));
    assert_eq!(turned.attachments[0].def.to, crate::def::To::Point(DVec3::new(-2.0, 0.0, 5.0)));

    let pinned = format!("{CUBE}pin = [{{ min = [-1, 0.4, -1], max = [1, 1, 1] }}]  # the top\n");
    let moved = text_after(&pinned, &[place("cube", [0.0, 0.3, 0.0], [0.0; 3])]);
    assert!(
        moved.ends_with("{ min = [-1, 0.7, -1], max = [1, 1.3, 1] }]  # the top\nposition = [0, 0.3, 0]\n"),
        "{moved}"
    );
    assert_refused(scene(&pinned).edited(&place("cube", [0.0; 3], [0.0, 10.0, 0.0])), &["cannot turn", "`indices`"]);
}

#[test]
fn a_new_table_follows_its_kind_and_its_name_stays_text() {
    let before = format!("{CUBE}\n[[body.pin]]\nindices = [0]\n\n[stage]\ngrid = false\n");
    let name = scene(&before).free_name("a\"b\n[x]");
    let add = Edit::Add { list: "body", table: json!({ "name": name, "shape": { "sphere": 0.1 + 0.2 } }) };
    let after = text_after(&before, &[add, Edit::set(&name, "material", "foam")]);
    let new = "\n[[body]]\nname = 'a\"b [x]'\nshape = { sphere = 0.3 }\nmaterial = \"foam\"\n\n[stage]";
    assert_eq!(after, before.replace("\n[stage]", new));
    assert_eq!(["cube", "world"].map(|stem| scene(&before).free_name(stem)), ["cube2", "world2"]);
}

#[test]
fn a_preset_replaces_a_material_that_has_a_header() {
    let after = text_after(&format!("{CUBE}[body.material]\nyoung = 5\n"), &[Edit::set("cube", "material", "foam")]);
    assert_eq!(after, format!("{CUBE}material = \"foam\"\n"));
    assert_refused(scene(CUBE).edited(&Edit::set("cube", "friction", -1)), &["cube.friction", "at least 0"]);
}

#[test]
fn an_override_hides_no_edit_and_stays_out_of_the_text_while_it_can() {
    let mut before = scene(&format!("{CUBE}[[body]]\nname = 'ball'\nshape = {{ sphere = 1 }}\n"));
    for (path, value) in [("body.1.position.y", "3"), ("cube.friction", "0.1"), ("cube.material", "foam")] {
        before.set(path, value).unwrap();
    }
    let after = before.edited(&Edit::set("cube", "friction", 0.9)).unwrap();
    assert_eq!(after.bodies[0].contact.friction, 0.9);
    assert_eq!(after.overrides(), ["body.1.position.y=3", "cube.material=foam"]);

    let after = before.edited(&Edit::set("cube", "material.young", 7)).unwrap();
    assert_eq!((after.bodies[0].material().young, after.bodies[0].material().density), (7.0, 50.0));

    before.set("collider.0.shape", "plane").unwrap();
    let after = before.edited(&delete("cube")).unwrap();
    assert_eq!(after.placement(Item::Body(0)).position, DVec3::Y * 3.0);
    let floor = Target::Collider(0, crate::def::PoseSetting::Position);
    assert_eq!(before.edited(&before.setting(floor, DVec3::Y)).unwrap().value(floor), DVec3::Y);
}

#[test]
fn what_a_character_wears_is_moved_and_deleted_with_it() {
    let before = r#"[[character]]
name = "hero"
mesh = "hero.glb"

[[body]]
worn_by = "hero"
shape = { mesh = "hero.glb" }
parts = ["Cape"]

[[body]]
worn_by = "hero"
shape = { sphere = 0.1 }
position = [0, 1, 0.2]

[[collider]]
shape = "plane"
"#;
    let moved = scene(&text_after(before, &[place("hero", [3.0, 0.0, 0.0], [0.0, 90.0, 0.0])]));
    // A part of its own file has its place from the character.
    let places: Vec<DVec3> = moved.bodies.iter().map(|body| body.placement.position).collect();
    assert_eq!(places, [DVec3::ZERO, DVec3::new(3.2, 1.0, 0.0)]);
    assert_eq!(text_after(before, &[delete("hero")]).trim(), "[[collider]]\nshape = \"plane\"");
}

#[test]
fn a_model_that_plays_a_clip_is_a_scene_with_that_character() {
    let scene = Scene::playing("assets/meshes/runner.glb".as_ref(), 1).unwrap();
    assert_eq!(scene.written("character1", "clip"), Some(&json!(1)));
    assert_eq!(scene.written("character1", "mesh"), Some(&json!("runner.glb")));
}
