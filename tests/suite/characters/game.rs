//! A program poses, moves and copies characters.

use glam::{DQuat, DVec3, Mat4};
use wobble::def::{BodyDef, CharacterDef, Kind, Shape};
use wobble::{ScheduleKind, Snapshot};

use super::{CLOAK, HERO, arm, sandbox, start, start_in};
use crate::harness::assert_says;
use crate::trial::{Trial, farthest};

fn shifted(state: &Snapshot, by: impl Fn(DVec3) -> DVec3) -> Vec<DVec3> {
    state.bodies[0].particles.iter().map(|&point| by(point)).collect()
}

#[test]
fn joints_and_morphs_that_are_set_take_the_place_of_the_clip() {
    let mut trial = start(&arm::table("name = 'arm'; clip = 'stride'; scale = 2"));
    let joints = trial.0.bones("arm").unwrap();
    let names: Vec<_> = joints.iter().map(|joint| (joint.name.as_str(), joint.parent)).collect();
    assert_eq!(names, [("shoulder", None), ("elbow", Some(0))]);

    let bent = [joints[0].rest, joints[1].rest * Mat4::from_rotation_z(-30f32.to_radians())];
    trial.0.set_bones("arm", &bent).unwrap();
    trial.0.set_morph("arm", "swollen", 0.5).unwrap();
    let wanted: Vec<_> = arm::posed(-30.0, 0.5).iter().map(|point| point * 2.0).collect();
    assert!(farthest(&trial.at(0.1).characters[0].vertices, &wanted) < 1e-5);

    assert_says(&trial.0.set_bones("arm", &bent[..1]).unwrap_err().to_string(), &["2 bones", "1 matrices"]);
    assert_says(&trial.0.set_bones("arm", &[Mat4::NAN; 2]).unwrap_err().to_string(), &["shoulder", "finite"]);
    assert_says(&trial.0.set_morph("arm", "swolen", 1.0).unwrap_err().to_string(), &["swollen"]);
}

#[test]
fn a_program_adds_and_dresses_a_character_as_a_scene_does() {
    let (sandbox, mut trial) = (sandbox(""), start(&arm::table("position = [9, 0, 0]")));
    let path = sandbox.path("hero.glb").display().to_string();
    let mut hero = CharacterDef::new(&path);
    (hero.clip, hero.looped, hero.hide) = (Some("run".into()), true, vec!["Cloak".into()]);
    let mut cloak = BodyDef::new(Shape::Mesh(path.as_str().into()));
    (cloak.kind, cloak.resolution, cloak.placement.parts) = (Some(Kind::Cloth), Some(10), Some(hero.hide.clone()));
    cloak.wear.worn_by = Some(trial.0.add_character(&hero).unwrap().into());
    let cloak = trial.0.add_body(&cloak).unwrap();
    let from_scene = start(&format!("{HERO}clip = 'run'\n{CLOAK}")).at(0.1);
    assert!(farthest(&trial.at(0.1).bodies[0].particles, &from_scene.bodies[0].particles) < 1e-3);
    assert_says(&trial.0.teleport(cloak, DVec3::X, DQuat::IDENTITY).unwrap_err().to_string(), &["reset_character"]);
}

#[test]
fn a_teleport_keeps_the_drape_a_reset_drops_it_and_a_restore_repeats_it() {
    let mut trial = start(&format!("{HERO}{CLOAK}"));
    let (first, saved) = (trial.now(), trial.at(0.4).time);
    let state = trial.0.save().unwrap();
    let stayed = trial.at(saved + 0.05);
    let (place, turn) = (DVec3::new(40.0, 0.0, -7.0), DQuat::from_rotation_y(2.0));
    let from_saved = |trial: &mut Trial, change: &dyn Fn(&mut Trial), frames: f64| {
        trial.0.restore(&state).unwrap();
        change(trial);
        trial.at(saved + frames / 60.0).bodies.remove(0).particles
    };
    assert_eq!(from_saved(&mut trial, &|_| {}, 3.0), stayed.bodies[0].particles);

    let teleport = |trial: &mut Trial| trial.0.teleport_collider("hero", place, turn).unwrap();
    let miss = farthest(&from_saved(&mut trial, &teleport, 3.0), &shifted(&stayed, |it| place + turn * it));
    assert!(miss < 2e-3, "{miss}");

    let reset = |trial: &mut Trial| {
        trial.0.move_collider("hero", place, turn).unwrap();
        trial.0.reset_character("hero").unwrap();
    };
    let miss = farthest(&from_saved(&mut trial, &reset, 1.0), &shifted(&first, |it| place + turn * it));
    assert!(miss < 5e-3 && farthest(&first.bodies[0].particles, &stayed.bodies[0].particles) > 0.05, "{miss}");
}

#[test]
#[ignore = "slow"]
fn a_dash_beyond_the_felt_speed_moves_the_cloak_as_that_speed_does() {
    let lag = |keys: &str, speed: f64| {
        let track =
            format!("[[animate]]\ntarget = 'hero.position'\ntimes = [0, 1]\nvalues = [[0, 0, 0], [0, 0, {speed}]]");
        let state = start_in(&sandbox(&format!("{HERO}{keys}\n{CLOAK}{track}")), ScheduleKind::Software).at(0.5);
        state.bodies[0].center - DVec3::Z * speed * 0.5
    };
    let (slow, limited, fast) = (lag("", 1.0), lag("max_felt_speed = 1", 30.0), lag("", 8.0));
    assert!(slow.distance(limited) < 0.01 && slow.distance(fast) > 0.1, "{slow}, {limited}, {fast}");
}

#[test]
fn a_turn_beyond_the_felt_spin_takes_the_cloak_along() {
    let track = "[[animate]]\ntarget = 'hero.rotation'\ntimes = [0, 0.1]\nvalues = [[0, 0, 0], [0, 180, 0]]";
    let cloak = |track: &str| start(&format!("{HERO}max_felt_spin = 0\n{CLOAK}{track}")).at(0.15);
    let turned_back = shifted(&cloak(track), |it| it * DVec3::new(-1.0, 1.0, -1.0));
    assert!(farthest(&turned_back, &cloak("").bodies[0].particles) < 5e-3);
}

#[test]
fn a_copy_comes_dressed_and_goes_with_what_it_wears() {
    let mut trial = start(&format!("{HERO}clip = 'run'\n{CLOAK}"));
    let aside = DVec3::X * 5.0;
    let copy = trial.0.copy_character("hero", aside, DQuat::IDENTITY).unwrap();
    let state = trial.at(0.1);
    assert_eq!([&state.characters[1].name, &state.bodies[1].name], ["hero_1", "cloak_1"]);
    assert!(farthest(&state.bodies[1].particles, &shifted(&state, |it| it + aside)) < 5e-3);
    trial.0.remove_collider(copy).unwrap();
    let state = trial.at(0.15);
    assert_eq!((state.characters.len(), state.bodies.len()), (1, 1));
}
