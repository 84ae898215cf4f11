//! What is wrong in a character's scene is named, with its remedy.

use super::{arm, sandbox};
use crate::harness::assert_says;

#[test]
fn mistakes_are_refused_with_the_key_and_what_to_do() {
    let sheet = "[[body]]; shape.sheet = [0.3, 0.3]; position = [0, 0.5, 0.4]";
    let ball = "[[collider]]; shape.sphere = 0.1";
    let cases = [
        ("clip = 'bned'".into(), vec!["clip", "`bend`"]),
        ("clip = 9".into(), vec!["no clip 9", "0 to 3"]),
        ("hide = ['Flga']".into(), vec!["hide", "`Flag`"]),
        ("hide = ['Flag', 'Bar']".into(), vec!["hide"]),
        (format!("{sheet}; worn_by = 'arn'"), vec!["worn_by", "`arm`"]),
        (format!("{sheet}; worn_by = 'ball'; {ball}; name = 'ball'"), vec!["worn_by", "character"]),
        (format!("{sheet}; max_distance = 1"), vec!["max_distance", "worn_by"]),
        (format!("{sheet}; worn_by = 'arm'; jiggle = true"), vec!["jiggle", "solids"]),
        (format!("{sheet}; worn_by = 'arm'; max_distance = 1; max_distance_from = 'red'"), vec!["vertex colours"]),
        (
            format!("{sheet}; worn_by = 'arm'; pin = [{{ indices = [0], bone = 'elbwo' }}]"),
            vec!["pin.0.bone", "`elbow`"],
        ),
        ("[[body]]; shape.sphere = 0.1; position = [5, 0, 0]; worn_by = 'arm'; jiggle = true".into(), vec!["skin"]),
        ("[camera]; follow = 'arn'".into(), vec!["camera.follow", "`arm`"]),
        (format!("{ball}; name = 'ball'; [camera]; follow = 'ball'"), vec!["camera.follow", "body or character"]),
        (format!("{ball}; bone = 'elbow'"), vec!["bone", "parent"]),
        (format!("{ball}; parent = 'arm'; bone = 'knee'"), vec!["bone", "\"knee\""]),
    ];
    let sandbox = sandbox("");
    for (keys, words) in cases {
        sandbox.write("scene.toml", arm::table(&format!("name = 'arm'; {keys}")));
        assert_says(&sandbox.refusal(&["check", "scene.toml"]), &words);
    }
}

#[test]
fn a_garment_that_is_nowhere_near_its_wearer_is_warned_of() {
    let sandbox =
        sandbox(&arm::table("name = 'arm'; [[body]]; shape.sheet = [1, 1]; position = [4, 0, 0]; worn_by = 'arm'"));
    assert_says(&sandbox.wobble(&["check", "scene.toml"]).stderr, &["warning", "from what wears it", "default pose"]);
}

#[test]
fn a_damaged_clip_stops_a_character_but_not_a_plain_body() {
    let sandbox = sandbox(&arm::table(""));
    sandbox.write("arm.gltf", sandbox.read("arm.gltf").replace("\"CUBICSPLINE\"", "\"LINEAR\""));
    assert_says(
        &sandbox.refusal(&["check", "scene.toml"]),
        &["do not match their times", "\"swell\"", "export it again"],
    );
    assert_says(&sandbox.wobble(&["check", "arm.gltf"]).stdout, &["none can be played"]);
}
