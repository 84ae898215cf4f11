use egui::{Context, Event, PointerButton, RawInput, Shape, Ui, pos2};
use glam::{DQuat, DVec2, DVec3};

use crate::render::Camera;
use crate::viewer::gizmo::{Gizmo, Handle, Motion};
use crate::viewer::navigation::Viewport;
use crate::viewer::plots::plot;
use crate::viewer::sliders::{Scale, slider};

/// The texts that are painted.
fn show(context: &Context, events: Vec<Event>, mut add: impl FnMut(&mut Ui)) -> Vec<String> {
    let mut output = context.run_ui(RawInput { events, ..Default::default() }, |ui| {
        ui.set_width(280.0);
        add(ui);
    });
    output.textures_delta.clear();
    let text = |shape: &Shape| if let Shape::Text(text) = shape { Some(text.galley.text().to_owned()) } else { None };
    output.shapes.iter().filter_map(|clipped| text(&clipped.shape)).collect()
}

/// The values that a slider gives as it is dragged this far in two moves.
fn drag(scale: &Scale, mut value: f64, points: f32) -> Vec<f64> {
    let (context, mut given) = (Context::default(), Vec::new());
    let at = |share: f32| pos2(140.0 + share * points, 9.0);
    let button = |pos, pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Default::default(),
    };
    let moves = [0.0, 0.5, 1.0].map(|share| Event::PointerMoved(at(share)));
    let [start, half, whole] = moves;
    for event in [start, button(at(0.0), true), half, whole, button(at(1.0), false)] {
        show(&context, vec![event], |ui| given.extend(slider(ui, scale, value)));
        value = given.last().copied().unwrap_or(value);
    }
    given
}

#[test]
fn a_slider_is_fine_and_a_costly_one_waits_for_the_release() {
    let modulus = Scale::wide("Pa", 1e2..=1e7);
    assert!(matches!(drag(&modulus, 6000.0, -30.0)[..], [_, last] if (4100.0..4400.0).contains(&last)));
    assert!(drag(&modulus, 6123.456, 0.0).is_empty());
    assert_eq!(drag(&modulus, 110.0, -100.0), [100.0]);
    assert!(drag(&Scale::wide("Pa", 0.0..=2e4), 0.0, 30.0)[1] > 0.0);
    assert_eq!(drag(&Scale::wide("", 1.0..=64.0).whole().costly(), 6.0, 60.0), [12.0]);
}

#[test]
fn a_plot_has_labels_on_both_axes_whatever_its_values() {
    let ranges =
        [(0.0, 0.0), (5.0, 5.0), (0.0, 4.49), (0.1, 9.9), (-3.0, 3.0), (1e-30, 2e-30), (1000.0, 1000.1), (-1e12, 7e11)];
    for ((low, high), seconds) in ranges.into_iter().zip([0.0, 0.5, 2.3, 10.0].into_iter().cycle()) {
        let context = Context::default();
        let draw = |ui: &mut Ui| plot(ui, "", vec![(String::new(), vec![[1234.0, low], [1234.0 + seconds, high]])]);
        let texts = [(); 2].map(|()| show(&context, Vec::new(), draw));
        let times = texts[1].iter().filter(|text| text.ends_with(" s")).count();
        let values: Vec<f64> = texts[1].iter().filter_map(|text| text.parse().ok()).collect();
        assert!(times >= 2 && values.len() >= 2 && values.is_sorted_by(|a, b| a < b), "{low} to {high}: {texts:?}");
    }
}

#[test]
fn a_handle_is_taken_where_it_is_drawn_and_follows_the_cursor() {
    let gizmo = Gizmo { center: DVec3::new(0.2, 0.1, 0.0), can_move: true, can_turn: true };
    for (position, height) in [(DVec3::new(2.0, 2.0, 3.0), None), (DVec3::Z, Some(2.0))] {
        let camera = Camera::looking(position, height);
        let view = Viewport { camera: &camera, size: DVec2::new(800.0, 600.0) };
        let unit = view.point_size(gizmo.center);
        let drag = |from: DVec3, to: DVec3| {
            let [from, to] = [from, to].map(|offset| view.project(gizmo.center + offset * unit).unwrap());
            let handle = gizmo.handle_at(&view, from)?;
            let [from, to] = [from, to].map(|place| gizmo.reach(&view, handle, place).unwrap());
            Some((handle, gizmo.motion(&view, handle, from, to)))
        };
        let Some((Handle::Arrow(0), Motion::Shift(shift))) = drag(DVec3::X * 80.0, DVec3::X * 180.0) else { panic!() };
        assert!(shift.distance(DVec3::X * 100.0 * unit) < 1e-9);
        let on_ring = DVec3::new(41.0, 41.0, 0.0);
        let turn = DQuat::from_rotation_z(30f64.to_radians());
        assert_eq!(drag(on_ring, turn * on_ring), Some((Handle::Ring(2), Motion::Turn(turn))));
        assert_eq!(drag(DVec3::NEG_X * 120.0, DVec3::ZERO), None);
    }
}
