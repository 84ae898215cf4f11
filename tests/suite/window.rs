//! The viewer, worked as a person works it.

use std::fs;

use image::RgbImage;

use crate::desktop::{Desktop, SIZE, VIEW_WIDTH};

const RED: usize = 0;
const GREEN: usize = 1;
/// A place in the view with neither a body nor a label.
const EMPTY: [u32; 2] = [40, 380];

/// A red cube that floats in the middle of the view.
const CUBE: &str = r##"# A comment that saving keeps.
[world]
gravity = [0, 0, 0]
velocity_decay = 5

[camera]
position = [0.6, 0.45, 1.8]
target = [0, 0, 0]

[[body]]
name = "cube"
shape = { box = [0.3, 0.3, 0.3] }
resolution = 2
material = { preset = "rubber", young = 30e3 }  # soft
color = "#e00000"
"##;

/// A red blob that floats in a 2D world.
const BLOB: &str = r##"[world]
dimensions = 2
gravity = [0, 0]
velocity_decay = 5

[camera]
height = 2
target = [0, 0]

[[body]]
shape = { blob = { radius = 0.15, points = 16 } }
color = "#e00000"
"##;

/// The pixels of the view in which one channel is far above the others.
fn patch(picture: &RgbImage, channel: usize) -> Vec<[u32; 2]> {
    let stands_out =
        |pixel: [u8; 3]| (0..3).all(|other| other == channel || pixel[channel] > pixel[other].saturating_add(70));
    let pixels = picture.enumerate_pixels();
    let chosen = pixels.filter(|(x, y, pixel)| *x < VIEW_WIDTH && *y > 70 && stands_out(pixel.0));
    chosen.map(|(x, y, _)| [x, y]).collect()
}

/// The middle of a body of that colour, if one is in view.
fn middle(picture: &RgbImage, channel: usize) -> Option<[u32; 2]> {
    let pixels = patch(picture, channel);
    let mean = |axis: usize| pixels.iter().map(|pixel| pixel[axis]).sum::<u32>() / pixels.len() as u32;
    (pixels.len() > 500).then(|| [mean(0), mean(1)])
}

fn is_near(place: Option<[u32; 2]>, goal: [u32; 2], pixels: u32) -> bool {
    place.is_some_and(|[x, y]| x.abs_diff(goal[0]) <= pixels && y.abs_diff(goal[1]) <= pixels)
}

/// The pixels of the view, away from its labels, that differ clearly.
fn changed(before: &RgbImage, after: &RgbImage) -> usize {
    let pairs = before.enumerate_pixels().zip(after.pixels());
    let in_view = pairs.filter(|((x, y, _), _)| *x < VIEW_WIDTH && (70..SIZE[1] - 110).contains(y));
    in_view.filter(|((_, _, old), new)| (0..3).any(|i| old[i].abs_diff(new[i]) > 24)).count()
}

/// Opens a scene with a red body, and gives the first picture of it and the body's place.
fn open(scene: &str, flags: &[&str]) -> (Desktop, RgbImage, [u32; 2]) {
    let mut desktop = Desktop::open(scene, flags);
    // The progress bar is red too, but has no panel beside it.
    let has_panel = |picture: &RgbImage| picture.get_pixel(SIZE[0] - 2, 2).0 == [30, 33, 41];
    let picture = desktop.see("the body", |picture| has_panel(picture) && middle(picture, RED).is_some());
    let place = middle(&picture, RED).unwrap();
    (desktop, picture, place)
}

#[test]
fn orbit_pan_zoom_and_w_each_change_the_picture() {
    let (mut desktop, start, _) = open(CUBE, &["--paused"]);
    desktop.drag(1, EMPTY, [EMPTY[0] + 90, EMPTY[1] + 20]);
    desktop.xdo("mouseup 1");
    let turned = desktop.see("the orbit", |now| changed(&start, now) > 500);

    let [x, y] = middle(&turned, RED).unwrap();
    desktop.drag(3, EMPTY, [EMPTY[0] + 60, EMPTY[1]]);
    desktop.xdo("mouseup 3");
    desktop.see("the pan", |now| is_near(middle(now, RED), [x + 60, y], 6));

    desktop.xdo("click 4 click 4 click 4");
    desktop.see("the zoom", |now| 2 * patch(now, RED).len() > 3 * patch(&turned, RED).len());

    desktop.xdo("key c");
    desktop.see("the scene's camera", |now| changed(&start, now) == 0);
    desktop.xdo("key w");
    desktop.see("the springs", |now| changed(&start, now) > 3000);

    desktop.xdo("key w key s key s");
    let second = desktop.wait_for("two screenshots", |now| image::open(now.path("scene-002.png")).ok());
    assert_eq!([second.width(), second.height()], [VIEW_WIDTH, SIZE[1]]);
    assert_eq!(patch(&second.into_rgb8(), RED), patch(&start, RED));
    desktop.quit();
}

#[test]
fn the_first_drag_and_russian_keys_work_and_a_software_driver_is_named_once() {
    // The pointer starts in the middle of the display, and has not moved since the window opened.
    let (mut desktop, start, [x, y]) = open(CUBE, &["--paused"]);
    desktop.xdo("mousedown 3 mousemove_relative -- -60 0 mouseup 3");
    desktop.see("the pan", |now| is_near(middle(now, RED), [x - 60, y], 8));

    // The keys are given by their places: C, then S with Ctrl.
    desktop.run("setxkbmap", "ru");
    desktop.xdo("key 54");
    desktop.see("the scene's camera", |now| changed(&start, now) == 0);
    desktop.drag(3, EMPTY, [EMPTY[0] + 60, EMPTY[1]]);
    desktop.xdo("mouseup 3 key ctrl+39");
    desktop.wait_for("the save", |now| (now.read("scene.toml") != CUBE).then_some(()));

    fs::write(desktop.path("scene.toml"), CUBE.replace("#e00000", "#00c000")).unwrap();
    desktop.see("the reload", |now| middle(now, GREEN).is_some());
    // Xvfb can only be drawn on in software.
    assert_eq!(desktop.quit().matches("is a software driver").count(), 1);
}

#[test]
fn the_window_survives_shrinking_and_hiding() {
    let (mut desktop, _, place) = open(CUBE, &[]);
    let (window, [width, height]) = (desktop.window.clone(), SIZE);
    desktop.xdo(&format!("windowsize --sync {window} 1 1"));
    desktop.see("the small window", |now| middle(now, RED).is_none());
    desktop.xdo(&format!("windowunmap --sync {window} windowsize {window} {width} {height}"));
    desktop.xdo(&format!("windowmap --sync {window} windowfocus --sync {window}"));
    desktop.see("the cube again", |now| is_near(middle(now, RED), place, 3));
    desktop.xdo("key Tab");
    desktop.see("the cube in the middle", |now| is_near(middle(now, RED), [width / 2, place[1]], 15));
    desktop.quit();
}

#[test]
fn a_grabbed_body_follows_the_mouse_and_r_puts_it_back() {
    let (mut desktop, _, place) = open(CUBE, &[]);
    let goal = [place[0] + 110, place[1] - 70];
    desktop.drag(1, place, goal);
    desktop.see("the cube under the mouse", |now| is_near(middle(now, RED), goal, 45));
    desktop.xdo("mouseup 1 key r");
    desktop.see("the reset", |now| is_near(middle(now, RED), place, 2));
    desktop.quit();
}

#[test]
fn a_blob_can_be_dragged_about() {
    let (mut desktop, _, place) = open(BLOB, &[]);
    let goal = [place[0] - 110, place[1] + 90];
    desktop.drag(1, place, goal);
    desktop.see("the blob under the mouse", |now| is_near(middle(now, RED), goal, 45));
    desktop.xdo("mouseup 1");
    desktop.quit();
}

#[test]
fn a_blob_can_follow_the_cursor() {
    let (mut desktop, ..) = open(&format!("{BLOB}follow_cursor = true\n"), &[]);
    desktop.xdo("mousemove 90 130");
    desktop.see("the blob at the cursor", |now| is_near(middle(now, RED), [90, 130], 25));
    desktop.quit();
}

#[test]
fn a_slider_changes_a_value_that_saving_writes_into_the_file() {
    let (mut desktop, start, _) = open(CUBE, &["--paused"]);
    // The first slider is Young's modulus. Its filled rail starts well inside the panel.
    let is_rail = |picture: &RgbImage, y| {
        (VIEW_WIDTH + 110..VIEW_WIDTH + 130).all(|x| picture.get_pixel(x, y).0 == [232, 72, 98])
    };
    let row = (0..SIZE[1]).find(|y| is_rail(&start, *y)).expect("a slider") + 1;
    desktop.xdo(&format!("mousemove {} {row} click 1", VIEW_WIDTH + 116));
    desktop.see("the slider to move", |now| !is_rail(now, row));
    desktop.drag(3, EMPTY, [EMPTY[0] + 60, EMPTY[1]]);
    desktop.xdo("mouseup 3 key ctrl+s");

    let saved = desktop.wait_for("the save", |now| Some(now.read("scene.toml")).filter(|text| text != CUBE));
    let edited: Vec<&str> = saved.lines().filter(|line| !CUBE.contains(line)).collect();
    let [position, target, material] = edited[..] else { panic!("other lines changed:\n{saved}") };
    assert!(position.starts_with("position = [") && target.starts_with("target = [-0."), "{saved}");
    let young = material.strip_prefix("material = { preset = \"rubber\", young = ");
    let young: f64 = young.and_then(|rest| rest.strip_suffix(" }  # soft")).expect(material).parse().unwrap();
    assert!((100.0..3000.0).contains(&young), "{young}");
    assert!(!desktop.quit().contains("not saved"));
}

#[test]
fn a_good_save_reloads_and_a_broken_one_keeps_the_old_scene() {
    let (mut desktop, _, [x, y]) = open(CUBE, &["--paused"]);
    desktop.drag(3, EMPTY, [EMPTY[0] - 30, EMPTY[1] + 90]);
    desktop.xdo("mouseup 3");
    let place = [x - 30, y + 90];
    desktop.see("the pan", |now| is_near(middle(now, RED), place, 8));

    fs::write(desktop.path("scene.tmp"), CUBE.replace("#e00000", "#00c000")).unwrap();
    fs::rename(desktop.path("scene.tmp"), desktop.path("scene.toml")).unwrap();
    let green = desktop.see("the new colour in the same view", |now| is_near(middle(now, GREEN), place, 8));

    let broken = CUBE.replace("resolution", "resolutoin");
    fs::write(desktop.path("scene.toml"), &broken).unwrap();
    let shown = desktop.see("the error", |now| changed(&green, now) > 10_000);
    assert!(desktop.read("stderr").contains("resolutoin"));
    assert!(is_near(middle(&shown, GREEN), place, 8));

    desktop.xdo("key ctrl+s");
    desktop.wait_for("the refusal", |now| now.read("stderr").contains("cannot save").then_some(()));
    assert_eq!(desktop.read("scene.toml"), broken);

    fs::write(desktop.path("scene.toml"), CUBE).unwrap();
    desktop.see("the mended scene", |now| is_near(middle(now, RED), place, 8) && changed(&green, now) < 15_000);
    desktop.quit();
}
