// Makes an attachment take hold of a running body where it is, which only the GPU knows. A workgroup
// fills in the other end of one particle: its place in a kinematic frame, or in another body.

import package::common::body_state::origin_of;
import package::common::buffers::at;
import package::common::edits::{FIRST_RECORD, edited, is_due};
import package::common::embedding::bound_position;
import package::common::math::{FAR, TINY, ZERO, rotate, square, unrotate};
import package::common::particles::{position_of, rotation_of};
import package::records::{ANCHOR_WORDS, BINDING_WORDS, CAPTURE_WORDS, load_binding, load_capture};
import package::shared::{BINDING_PLACE, Binding, Capture, LANES, LINK_REST_LENGTH, NONE};

// A warped cell needs three or four; every other element is linear, and needs one.
const NEWTON_STEPS = 8u;

// Each lane's nearest site, and its squared distance.
var<workgroup> nearest_sites: array<u32, LANES>;
var<workgroup> nearest_squares: array<f32, LANES>;

fn write_place(word: u32, place: vec3<f32>) {
    for (var k = 0u; k < 3u; k++) {
        edited[word + k] = bitcast<u32>(place[k]);
    }
}

fn position_with(site: Binding, place: vec3<f32>) -> vec3<f32> {
    return bound_position(Binding(site.particles, place, site.kind));
}

// The place in an element that is nearest to `p`, by Newton's method. The position is linear in each
// coordinate of the place, so differences give its derivatives exactly.
fn place_in(site: Binding, p: vec3<f32>) -> vec3<f32> {
    var place = site.place;
    var best = vec4(place, FAR);
    for (var step = 0u; step < NEWTON_STEPS; step++) {
        let here = position_with(site, place);
        best = select(best, vec4(place, square(p - here)), square(p - here) < best.w);
        let a = position_with(site, place + vec3(1.0, 0.0, 0.0)) - here;
        let b = position_with(site, place + vec3(0.0, 1.0, 0.0)) - here;
        var c = position_with(site, place + vec3(0.0, 0.0, 1.0)) - here;
        // A flat world's cell has no depth.
        c = select(c, vec3(0.0, 0.0, 1.0), square(c) < TINY);
        let volume = dot(a, cross(b, c));
        if abs(volume) < TINY {
            break;
        }
        place += (p - here) * mat3x3(cross(b, c), cross(c, a), cross(a, b)) / volume;
    }
    return best.xyz;
}

// From a particle to this place on its body, if that is rigid.
fn arm_to(capture: Capture, place: vec3<f32>) -> vec3<f32> {
    return select(ZERO, rotate(rotation_of(capture.particle), place), capture.is_rigid != 0u);
}

fn held_point(capture: Capture) -> vec3<f32> {
    return position_of(capture.particle) + arm_to(capture, capture.place);
}

fn in_other_body(capture: Capture) -> vec3<f32> {
    return (origin_of(capture.body) - origin_of(capture.other_body)) + held_point(capture);
}

fn find_site(capture: Capture, lane: u32) {
    var nearest = 0u;
    var min_square = FAR;
    for (var site = lane; site < capture.site_count; site += LANES) {
        let away = square(bound_position(load_binding(capture.sites + site * BINDING_WORDS)) - in_other_body(capture));
        nearest = select(nearest, site, away < min_square);
        min_square = min(min_square, away);
    }
    nearest_sites[lane] = nearest;
    nearest_squares[lane] = min_square;
}

fn hold_in_body(capture: Capture) {
    var best = 0u;
    for (var lane = 1u; lane < LANES; lane++) {
        best = select(best, lane, nearest_squares[lane] < nearest_squares[best]);
    }
    let site = load_binding(capture.sites + nearest_sites[best] * BINDING_WORDS);
    for (var k = 0u; k < 4u; k++) {
        edited[capture.end + k] = site.particles[k];
    }
    write_place(capture.end + BINDING_PLACE, place_in(site, in_other_body(capture)));
    edited[capture.end + BINDING_PLACE + 3u] = site.kind;
}

fn hold_in_frame(capture: Capture) {
    let shift = (origin_of(capture.body) - capture.base) - capture.position;
    let place = unrotate(capture.rotation, shift + held_point(capture));
    if capture.link == NONE {
        write_place(at.anchors + capture.end * ANCHOR_WORDS, place);
        return;
    }
    let witnessed = (position_of(capture.witness) + position_of(capture.other_witness)) / 2.0;
    let middle = witnessed + arm_to(capture, capture.middle);
    let hangs = length(shift + middle) > capture.reach;
    write_place(capture.end + BINDING_PLACE, select(place, ZERO, hangs));
    edited[capture.link + LINK_REST_LENGTH] = bitcast<u32>(select(0.0, length(place), hangs));
}

fn run(index: u32, lane: u32) {
    let due = is_due(index);
    let capture = load_capture(FIRST_RECORD + select(0u, index, due) * CAPTURE_WORDS);
    find_site(capture, lane);
    workgroupBarrier();
    if !due || lane != 0u {
        return;
    }
    if capture.other_body == NONE {
        hold_in_frame(capture);
    } else {
        hold_in_body(capture);
    }
}
