// How a rigid body turns when nothing acts on it.
//
// Its angular momentum L stays as it is, and its energy is a sum of three terms, each of which alone would make a
// steady turn: about L, and about two of the principal axes. Taking those turns one after another solves Euler's
// equations, exactly for a symmetric top, and with no drift of the energy for any other (McLachlan 1993, "Explicit
// Lie-Poisson integration and the Euler equations").

import package::common::buffers::bodies;
import package::common::math::{rotate, turned, unrotate};
import package::records::load_inertia;
import package::shared::Inertia;

struct Turning {
    rotation: vec4<f32>,
    spin: vec3<f32>,
}

fn inertia_of(body: u32) -> Inertia {
    return load_inertia(bodies[body].elements);
}

// A turn about one of the body's own axes, at `rate` times the momentum along it.
fn about_axis(rotation: vec4<f32>, axis: vec3<f32>, momentum: vec3<f32>, rate: f32) -> vec4<f32> {
    let along = rotate(rotation, axis);
    return turned(rotation, along * (dot(along, momentum) * rate));
}

fn tumbled(moments: vec3<f32>, start: Turning, time: f32) -> Turning {
    // The moment about y lies between the others, which keeps the other two turns small.
    let excess = moments / moments.y - 1.0;
    let momentum = start.spin + rotate(start.rotation, excess * unrotate(start.rotation, start.spin));
    let lack = moments.y / moments - 1.0;
    var rotation = about_axis(start.rotation, vec3(1.0, 0.0, 0.0), momentum, 0.5 * time * lack.x);
    rotation = about_axis(rotation, vec3(0.0, 0.0, 1.0), momentum, time * lack.z);
    rotation = about_axis(rotation, vec3(1.0, 0.0, 0.0), momentum, 0.5 * time * lack.x);
    rotation = turned(rotation, momentum * time);
    return Turning(rotation, momentum + rotate(rotation, lack * unrotate(rotation, momentum)));
}

// By how much a point's mean velocity through a step of `h` seconds differs from that at its start.
fn bend_of_path(moments: vec3<f32>, start: Turning, arm: vec3<f32>, h: f32) -> vec3<f32> {
    let local = unrotate(start.rotation, start.spin);
    let acceleration = rotate(start.rotation, cross(moments * local, local) / moments);
    return 0.5 * h * (cross(start.spin, cross(start.spin, arm)) + cross(acceleration, arm));
}
