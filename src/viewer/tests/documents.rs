use std::fs;

use crate::scene::{Edit, Scene};
use crate::viewer::document::Document;

const BALL: &str = "[[body]]\nname = 'ball'\nshape = { sphere = 1 }\n";

fn friction(value: f64) -> Edit {
    Edit::set("ball", "friction", value)
}

fn friction_in(document: &Document) -> f64 {
    document.scene().bodies[0].contact.friction
}

#[test]
fn a_drag_is_one_step_to_undo_and_a_revert_is_another() {
    let mut document = Document::new(Scene::parse(BALL).unwrap());
    for drag in [[0.6, 0.7], [0.8, 0.9]] {
        drag.into_iter().for_each(|value| document.edit(friction(value)).unwrap());
        document.end_drag();
    }
    assert!(document.edit(friction(-1.0)).is_err());
    let steps = [Document::undo, Document::undo, Document::undo, Document::redo, Document::revert, Document::undo];
    let seen = steps.map(|step| {
        step(&mut document);
        (friction_in(&document), document.is_unsaved())
    });
    assert_eq!(seen, [(0.7, true), (0.5, false), (0.5, false), (0.7, true), (0.5, false), (0.7, true)]);
    assert_eq!(document.unsaved_edits(), None);
}

#[test]
fn unsaved_edits_outlast_a_reload_or_are_named() {
    let mut document = Document::new(Scene::parse(&format!("{BALL}[[collider]]\nshape = 'plane'")).unwrap());
    let [red, rough] = [Edit::set("ball", "color", "red"), Edit::set("ball", "roughness", 1)];
    for edit in [friction(0.7), red, rough, Edit::set("floor", "friction", 0)] {
        document.edit(edit).unwrap();
    }
    let (reloaded, losses) =
        document.carried_over(Scene::parse(&format!("{BALL}color = 'blue'\nroughness = 1")).unwrap());
    assert_eq!(friction_in(&reloaded), 0.7);
    assert_eq!(reloaded.scene().written("ball", "color").unwrap(), "blue");
    assert!(
        matches!(&losses[..], [color, floor] if color.contains("ball.color") && floor.contains("floor")),
        "{losses:?}"
    );
}

#[test]
fn a_new_file_is_saved_into_from_then_on() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut document) = (folder.path().join("new.toml"), Document::new(Scene::parse(BALL).unwrap()));
    document.save(&[], Some(&path)).unwrap();
    document.edit(friction(0.7)).unwrap();
    document.save(&[Edit::set("camera", "fov", 20)], None).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), format!("{BALL}friction = 0.7\n\n[camera]\nfov = 20\n"));
    assert!(!document.is_unsaved());
    document.undo();
    assert!(document.is_unsaved());
}
