//! The views of what is inside a body, and of what holds it.

use image::RgbaImage;

use super::{CAMERA, CUBE, Studio, changed, patch};
use crate::render::{Cut, Views};

/// The face z = 0.2 of a cube fills the middle 76 pixels.
const HEAD_ON: &str = "[camera]\nposition = [0, 0.21, 1.2]\ntarget = [0, 0.21, 0]\n[stage]\nbackground = 'white'\n";

fn springs() -> Views {
    Views { springs: true, ..Views::default() }
}

/// How many dark lines cross a row of the picture between two columns.
fn lines_across(picture: &RgbaImage, skin: &RgbaImage, row: u32, columns: std::ops::Range<u32>) -> usize {
    let is_ink: Vec<bool> =
        columns.map(|x| picture.get_pixel(x, row)[0].saturating_add(45) < skin.get_pixel(x, row)[0]).collect();
    is_ink.windows(2).filter(|pair| !pair[0] && pair[1]).count()
}

#[test]
fn a_lattice_of_any_fineness_is_a_grid_with_the_skin_showing_between_its_lines() {
    for (resolution, lines) in [(4, 3), (32, 7)] {
        let mut studio =
            Studio::new(&[HEAD_ON, &CUBE.replace("resolution = 2", &format!("resolution = {resolution}"))]);
        // A cut behind the camera pales the skin as the springs do, and takes nothing away.
        let skin = studio.show(Views { cut: Some(Cut { axis: 2, at: 1.0 }), ..Views::default() });
        let picture = studio.show(springs());
        // Only the nearest layer's lines are dark.
        assert_eq!(lines_across(&picture, &skin, 55, 46..114), lines, "at resolution {resolution}");
        let is_bare = |(x, y): &(u32, u32)| picture.get_pixel(*x, *y)[0].saturating_add(20) > skin.get_pixel(*x, *y)[0];
        let bare = (46..114).flat_map(|x| (26..94).map(move |y| (x, y))).filter(is_bare).count();
        assert!(bare > 68 * 68 * 4 / 10, "{bare} at resolution {resolution}");
    }
}

#[test]
fn a_cut_takes_the_near_side_away_and_shows_the_springs_of_its_face() {
    let mut studio = Studio::new(&[HEAD_ON, &CUBE.replace("resolution = 2", "resolution = 4")]);
    let cut = Some(Cut { axis: 2, at: -0.09 });
    let (face, picture) = (studio.show(Views { cut, ..Views::default() }), studio.show(Views { cut, ..springs() }));
    // What is left is further off, and so is smaller.
    assert_eq!(studio.color_at(&picture, [0.185, 0.26, 0.2]), [255; 4]);
    assert!(studio.color_at(&face, [0.15, 0.26, -0.09])[1] < 245);
    assert_eq!(lines_across(&picture, &face, 53, 55..105), 3);
}

#[test]
fn pins_and_attachments_are_marked_while_they_hold() {
    let plain = Views::default();
    let marked = |studio: &mut Studio| (studio.show(plain), studio.show(Views { pins: true, ..plain }));
    let top = "min = [-1, 0.4, -1], max = [1, 1, 1]";
    let (without, with) = marked(&mut Studio::new(&[CAMERA, CUBE, &format!("pin = [{{ {top} }}]\n")]));
    assert!(changed(&without, &with) > 9 * 15);

    let hung = format!("attachment = [{{ body = 'cube', {top}, to = [0, 0.7, 0], release_at = 0.03 }}]\n");
    let mut studio = Studio::new(&[&hung, CAMERA, &CUBE.replace("#e00000", "blue")]);
    let (without, with) = marked(&mut studio);
    assert!(patch(&without, 0).is_empty() && patch(&with, 0).len() > 9 * 10);
    studio.play(3);
    let (without, with) = marked(&mut studio);
    assert!(without == with);
}
