use std::fs;
use std::path::PathBuf;

use glam::DVec3;

use super::{Scene, assert_refused};
use crate::cook::Meshes;
use crate::def::{BodySetting, MaterialField, WorldSetting};
use crate::scene::{Edit, SceneFile, Target};
use crate::simulation::cook_for;

const BEFORE: &str = r#"# My scene

[world]
gravity   = [0, -9.81, 0]   # Earth

[[body]]   # the first
shape = { sphere = 1 }
material = "jelly"  # wobbly

# the second
[[body]]
shape = { sphere = 1 }
material = { young = 1e5 }
"#;

const AFTER: &str = r#"# My scene

[world]
gravity   = [0, -1.62, 0]   # Earth

[[body]]   # the first
shape = { sphere = 1 }
material = { preset = "jelly", young = 20000 }  # wobbly

# the second
[[body]]
shape = { sphere = 1 }
material = { young = 1e5, poisson = 0.3 }

[camera]
position = [1000.123457, 2, 3]
"#;

fn tuned() -> [(Target, DVec3); 4] {
    [
        (Target::World(WorldSetting::Gravity), DVec3::Y * -1.62),
        (Target::Body(0, BodySetting::Material(MaterialField::Young)), DVec3::X * 2e4),
        (Target::Body(1, BodySetting::Material(MaterialField::Poisson)), DVec3::X * (0.1 + 0.2)),
        (Target::CameraPosition, DVec3::new(1_000.123_457, 2.0, 3.0)),
    ]
}

fn with(scene: &Scene, values: &[(Target, DVec3)]) -> Scene {
    values.iter().fold(scene.clone(), |scene, &(target, value)| scene.edited(&scene.setting(target, value)).unwrap())
}

fn save_values(scene: &Scene, values: &[(Target, DVec3)]) -> crate::Result<Scene> {
    SceneFile::of(scene).unwrap().save(&with(scene, values))
}

fn on_disk(bytes: &[u8]) -> (tempfile::TempDir, PathBuf, Scene) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.toml");
    fs::write(&path, bytes).unwrap();
    let scene = Scene::load(&path).unwrap();
    (folder, path, scene)
}

#[test]
fn comments_and_layout_are_kept_over_two_saves() {
    let (folder, path, scene) = on_disk(BEFORE.as_bytes());
    let mut file = SceneFile::of(&scene).unwrap();
    let saved = file.save(&with(&scene, &tuned()[..2])).unwrap();
    file.save(&with(&saved, &tuned()[2..])).unwrap();
    assert_eq!(fs::read_to_string(path).unwrap(), AFTER);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn the_encoding_and_line_ends_are_kept() {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let encodings: [fn(String) -> Vec<u8>; 3] = [
        String::into_bytes,
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        let (_folder, path, scene) = on_disk(&encode(windows(BEFORE)));
        save_values(&scene, &tuned()).unwrap();
        assert_eq!(fs::read(path).unwrap(), encode(windows(AFTER)));
    }
}

#[test]
fn a_change_made_outside_is_never_overwritten() {
    let (_folder, path, scene) = on_disk(BEFORE.as_bytes());
    let edited = BEFORE.replace("Earth", "Home!");
    fs::write(&path, &edited).unwrap();
    assert_refused(save_values(&scene, &tuned()), &["changed since it was loaded"]);
    assert_eq!(fs::read_to_string(path).unwrap(), edited);
}

#[test]
fn nothing_is_written_that_would_not_load() {
    let (_folder, path, mut scene) = on_disk(BEFORE.as_bytes());
    scene.set("body1.kind", "balloon").unwrap();
    assert_refused(save_values(&scene, &[(Target::Body(0, BodySetting::Inflation), DVec3::X)]), &["no longer load"]);
    assert_eq!(fs::read_to_string(path).unwrap(), BEFORE);
}

#[test]
fn a_new_file_finds_its_meshes_and_overwrites_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    let mesh = at("models/it's a tetrahedron.obj");
    fs::create_dir(at("models")).unwrap();
    fs::write(&mesh, "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 1 4 3\n").unwrap();
    let saved_as = |name: &str, scene: &Scene| {
        SceneFile::create(&at(name), scene).unwrap();
        let loaded = Scene::load(at(name)).unwrap();
        let mut named: Vec<String> = loaded.named_files().map(String::from).collect();
        named.dedup();
        assert!(named.iter().all(|path| loaded.files.read(path).is_ok()), "{named:?}");
        named
    };
    let bare = Scene::load_with(&mesh, &["mesh.resolution=2".into()]).unwrap();
    assert_eq!(saved_as("above.toml", &bare), ["models/it's a tetrahedron.obj"]);
    assert_eq!(saved_as("beside/scene.toml", &bare), [mesh.canonicalize().unwrap().to_str().unwrap()]);
    assert_eq!(Scene::load(at("above.toml")).unwrap().bodies[0].resolution, Some(2));

    let add = Edit::Add { list: "collider", table: serde_json::json!({ "name": "rock", "shape": { "mesh": mesh } }) };
    let gallery = Scene::example("staircase").unwrap().edited(&add).unwrap();
    assert_eq!(saved_as("stairs.toml", &gallery), ["meshes/gummy-bear.obj", "models/it's a tetrahedron.obj"]);
    let bearless = gallery.edited(&Edit::Delete(gallery.bodies[0].name.clone())).unwrap();
    assert_eq!(cook_for(bearless, Meshes::AsGiven, None).unwrap().files(), [mesh]);

    assert_refused(SceneFile::create(&at("above.toml"), &gallery).map(drop), &["exists already"]);
    fs::write(at("meshes/gummy-bear.obj"), "mine").unwrap();
    assert_refused(SceneFile::create(&at("again.toml"), &gallery).map(drop), &["gummy-bear.obj", "another folder"]);
    assert_eq!((fs::read(at("meshes/gummy-bear.obj")).unwrap(), at("again.toml").exists()), (b"mine".into(), false));
}
