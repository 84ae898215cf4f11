// The bending of a shell. A triangle's curvature follows from the angles at its three edges, of which it takes a
// share each, and its energy is  B |curvature|^2 / 2  for each unit of area. This is the rotation-free triangle of
// Onate and Zarate (2000). Unlike hinges that each act alone, it is as stiff however the surface is cut.
//
// `src/cook/structures/plate.rs` works out the constants.

import package::common::buffers::bodies;
import package::common::math::{TINY, direction, square};
import package::common::slots::write_short;
import package::common::topology::{duo_at, reals_at};
import package::physics::bending::ahead_and_pinned;
import package::shared::{NONE, SIDE_WORDS};

// The squared sine and cosine of a hinge add up to 1, or to 0 if a wing has no area and so no normal.
const COLLAPSED_WING = 0.5;
// Keeps `atan2` off a cosine of exactly zero, where WGSL promises no accuracy.
const ATAN_NUDGE = 1e-7;

// One edge of a triangle, with the triangle beyond it, its wing.
struct Hinge {
    // The triangle's share of how far it is bent, in radians.
    bend: f32,
    // The gradients of that at the triangle's own tip and at the wing's.
    at_tip: vec3<f32>,
    at_wing: vec3<f32>,
    // How far along the edge those two tips are.
    places: vec2<f32>,
}

// The points have a w of 1 if they are pinned.
fn hinge_at(body: u32, side: u32, start: vec4<f32>, end: vec4<f32>, tip: vec4<f32>, look_ahead: f32) -> Hinge {
    let beyond = duo_at(side).y;
    if beyond == NONE {
        return Hinge();
    }
    // The angle at rest, the reach of the levers, and the share.
    let rest = reals_at(side + 4u);
    let wing = ahead_and_pinned(bodies[body].first + beyond, look_ahead);
    let edge = end.xyz - start.xyz;
    let left = tip.xyz - start.xyz;
    let right = wing.xyz - start.xyz;
    let along = direction(edge);
    let left_area = cross(along, left);
    let right_area = cross(right, along);
    let n1 = direction(left_area);
    let n2 = direction(right_area);
    let turn = vec2(dot(cross(n2, n1), along), dot(n1, n2));
    if dot(turn, turn) < COLLAPSED_WING {
        return Hinge();
    }
    let bent = atan2(turn.x, turn.y + select(0.0, ATAN_NUDGE, turn.y == 0.0)) - rest.x;
    // The short way round, or a curved hinge would gain energy by folding through itself.
    let angle = bent - radians(360.0) * round(bent / radians(360.0));
    let places = vec2(dot(left, edge), dot(right, edge)) / max(square(edge), TINY);
    let levers = 1.0 / vec2(length(left_area), length(right_area));
    // A crumpled wing is a short lever, and would be stiffer than the substep allows.
    let ease = min(1.0, rest.y / dot(abs(places - 1.0) + abs(places) + 1.0, levers));
    // A clamped triangle does not bend, so the one beside it takes the whole angle.
    let share = ease * select(rest.z, wing.w, start.w * end.w > 0.0 && tip.w != wing.w);
    return Hinge(angle * share, n1 * (levers.x * share), n2 * (levers.y * share), places);
}

struct Plate {
    hinges: array<Hinge, 3>,
    // From the three bends to the three moments, for a unit stiffness.
    stiffness: mat3x3<f32>,
}

// With its particles where they will be after `look_ahead` seconds.
fn plate_at(body: u32, triangle: u32, look_ahead: f32) -> Plate {
    let sides = bodies[body].plates + (3u * triangle + vec3(0u, 1u, 2u)) * SIDE_WORDS;
    let a = ahead_and_pinned(bodies[body].first + duo_at(sides.x).x, look_ahead);
    let b = ahead_and_pinned(bodies[body].first + duo_at(sides.y).x, look_ahead);
    let c = ahead_and_pinned(bodies[body].first + duo_at(sides.z).x, look_ahead);
    // Each side's own stiffness, and its coupling with the next.
    let x = bitcast<vec2<f32>>(duo_at(sides.x + 8u));
    let y = bitcast<vec2<f32>>(duo_at(sides.y + 8u));
    let z = bitcast<vec2<f32>>(duo_at(sides.z + 8u));
    return Plate(
        array(
            hinge_at(body, sides.x, a, b, c, look_ahead),
            hinge_at(body, sides.y, b, c, a, look_ahead),
            hinge_at(body, sides.z, c, a, b, look_ahead),
        ),
        mat3x3(x.x, x.y, z.y, x.y, y.x, y.y, z.y, y.y, z.x),
    );
}

fn bends_of(plate: Plate) -> vec3<f32> {
    return vec3(plate.hinges[0].bend, plate.hinges[1].bend, plate.hinges[2].bend);
}

// What a moment does to the start of a hinge, its end and the triangle's own tip.
fn hinge_forces(hinge: Hinge, moment: f32) -> mat3x3<f32> {
    let on_end = hinge.at_tip * hinge.places.x + hinge.at_wing * hinge.places.y;
    return mat3x3(hinge.at_tip + hinge.at_wing - on_end, on_end, -hinge.at_tip) * moment;
}

fn write_side(body: u32, side: u32, on_corner: vec3<f32>, on_wing: vec3<f32>) {
    let slots = duo_at(side + 2u);
    write_short(bodies[body].slots + slots.x, on_corner);
    if slots.y != NONE {
        write_short(bodies[body].slots + slots.y, on_wing);
    }
}

fn write_bending(body: u32, triangle: u32, plate: Plate, moments: vec3<f32>) {
    let sides = bodies[body].plates + (3u * triangle + vec3(0u, 1u, 2u)) * SIDE_WORDS;
    let x = hinge_forces(plate.hinges[0], moments.x);
    let y = hinge_forces(plate.hinges[1], moments.y);
    let z = hinge_forces(plate.hinges[2], moments.z);
    write_side(body, sides.x, x[0] + y[2] + z[1], plate.hinges[0].at_wing * -moments.x);
    write_side(body, sides.y, x[1] + y[0] + z[2], plate.hinges[1].at_wing * -moments.y);
    write_side(body, sides.z, x[2] + y[1] + z[0], plate.hinges[2].at_wing * -moments.z);
}

fn plate_forces(body: u32, triangle: u32) {
    let plate = plate_at(body, triangle, bodies[body].look_ahead);
    write_bending(body, triangle, plate, plate.stiffness * bends_of(plate) * bodies[body].bend);
}
