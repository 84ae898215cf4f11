//! The viewer, worked as a person works it.

use std::fs;

use image::RgbImage;

use crate::desktop::{Desktop, SIZE, VIEW_WIDTH};

const RED: usize = 0;
const GREEN: usize = 1;
/// A place in the view with neither a body nor a label.
const EMPTY: [u32; 2] = [40, 340];
/// The row of the timeline.
const TIMELINE: u32 = SIZE[1] - 24;
/// Colours of the window: a selected button, a slider's bar, the line of a pull, and the knob of a rewound timeline.
const SELECTED: [u8; 3] = [232, 72, 98];
const BAR: [u8; 3] = [142, 54, 74];
const PULL: [u8; 3] = [255, 222, 70];
const REWOUND: [u8; 3] = [255, 196, 84];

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
    let in_view = pairs.filter(|((x, y, _), _)| *x < VIEW_WIDTH && (70..SIZE[1] - 120).contains(y));
    in_view.filter(|((_, _, old), new)| (0..3).any(|i| old[i].abs_diff(new[i]) > 24)).count()
}

/// The first row in which a column has this colour.
fn row_of(picture: &RgbImage, x: u32, color: [u8; 3]) -> Option<u32> {
    (0..SIZE[1]).find(|&y| picture.get_pixel(x, y).0 == color)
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
fn a_grab_shows_its_pull_and_can_be_scrubbed_through_and_reset() {
    let (mut desktop, _, place) = open(CUBE, &[]);
    let ([x, y], goal) = (place, [place[0] + 110, place[1] - 70]);
    // In a pause the body stays behind, so the line has a length.
    desktop.xdo(&format!("mousemove {x} {y} mousedown 1 key space mousemove {} {}", goal[0], goal[1]));
    desktop.see("the pull", |now| row_of(now, x + 88, PULL).is_some_and(|row| row.abs_diff(y - 56) <= 3));
    desktop.xdo("key space");
    desktop.see("the cube under the mouse", |now| is_near(middle(now, RED), goal, 45));

    desktop.xdo("mouseup 1 key Left");
    desktop.see("the step back", |now| (0..VIEW_WIDTH).any(|x| now.get_pixel(x, TIMELINE).0 == REWOUND));
    desktop.drag(1, [VIEW_WIDTH / 2, TIMELINE], [0, TIMELINE]);
    desktop.see("the start", |now| is_near(middle(now, RED), place, 2));
    desktop.xdo(&format!("mousemove {VIEW_WIDTH} {TIMELINE} mouseup 1"));
    desktop.see("the grab again", |now| is_near(middle(now, RED), goal, 45));
    desktop.xdo("key r");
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
fn a_scene_is_edited_undone_and_saved_on_the_way_out() {
    let (mut desktop, start, _) = open(CUBE, &["--paused"]);
    // The gizmo's white dot is at the cube's centre, which is the camera's target.
    let [x, y] = [VIEW_WIDTH / 2, SIZE[1] / 2];
    let has_gizmo_at = |picture: &RgbImage, x| picture.get_pixel(x, y).0 == [255; 3];
    desktop.xdo(&format!("mousemove {} {} click 1", x - 20, y + 20));
    desktop.see("the gizmo", |now| has_gizmo_at(now, x));
    desktop.drag(1, [x, y], [x + 40, y]);
    desktop.see("the first half of the move", |now| row_of(now, x + 40, PULL).is_some());
    desktop.xdo(&format!("mousemove {} {y} mouseup 1 mousemove {} {}", x + 90, EMPTY[0], EMPTY[1]));
    desktop.see("the move", |now| has_gizmo_at(now, x + 90));
    desktop.xdo("key ctrl+z");
    desktop.see("the whole move undone", |now| has_gizmo_at(now, x));
    desktop.xdo("key ctrl+y");
    desktop.see("the move redone", |now| has_gizmo_at(now, x + 90));

    // The first slider is Young's modulus.
    let (left, bar) = (VIEW_WIDTH + 16, VIEW_WIDTH + 194);
    let slider = row_of(&start, bar, BAR).expect("a slider") + 1;
    desktop.drag(1, [bar, slider + 8], [bar - 60, slider + 8]);
    desktop.xdo("mouseup 1");
    let tuned = desktop.see("the slider to move", |now| now.get_pixel(bar, slider).0 != BAR);

    // "Add body" is above the button of the selected body, and its menu hides that.
    let button = row_of(&tuned, left, SELECTED).expect("the cube's button");
    desktop.xdo(&format!("mousemove {left} {} click 1", button - 14));
    desktop.see("the menu", |now| now.get_pixel(left, button + 2).0 != SELECTED);
    desktop.xdo(&format!("mousemove {} {} click 1", left + 20, button + 60));
    let added = desktop.see("the new body", |now| changed(&tuned, now) > 3000);

    desktop.xdo("key Escape");
    desktop.see("the question", |now| changed(&added, now) > 50_000);
    assert_eq!(desktop.read("scene.toml"), CUBE);
    desktop.xdo("key Return");
    assert!(!desktop.await_end().contains("not saved"));

    let saved = desktop.read("scene.toml");
    let (cube, foam) = saved.split_once("\n[[body]]\nname = \"foam\"\n").expect(&saved);
    let edited: Vec<&str> = cube.lines().filter(|line| !CUBE.contains(line)).collect();
    let [material, position] = edited[..] else { panic!("other lines changed:\n{saved}") };
    assert!(
        cube.starts_with("# A comment") && position.starts_with("position = [0.") && foam.contains("shape"),
        "{saved}"
    );
    let young = material.strip_prefix("material = { preset = \"rubber\", young = ");
    let young: f64 = young.and_then(|rest| rest.strip_suffix(" }  # soft")).expect(material).parse().unwrap();
    assert!((14e3..16e3).contains(&young), "{young}");
    wobble::Scene::load(desktop.path("scene.toml")).unwrap();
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
