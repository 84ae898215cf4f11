// Puts the contact points in world coordinates, for drawing.

import package::common::body_state::origin_of;
import package::common::buffers::{at, bodies};
import package::common::impulses::last_push;
import package::common::marks::set_mark;
import package::common::math::ZERO;
import package::common::particles::{particle_at, position_of};
import package::common::points::{last_outside, point_memory};
import package::common::surfaces::surface_at;
import package::common::topology::word_at;
import package::physics::integration::{context_of, is_coupled};
import package::shared::RIGID;

fn run(index: u32) {
    let point = word_at(at.listed + index * 2u);
    let surface = surface_at(word_at(at.listed + index * 2u + 1u));
    var touching = particle_at(point).clearance < 0.0;
    let is_embedded = point - bodies[surface.owner].first >= bodies[surface.owner].count;
    if (surface.flags & RIGID) != 0u {
        touching = false;
    } else if is_embedded {
        touching = last_outside(point_memory(surface, point)).touched;
    } else if is_coupled(context_of(surface.owner), point, particle_at(point).flags) {
        touching = touching || any(last_push(point).change != ZERO);
    }
    set_mark(point, origin_of(surface.owner) + position_of(point), touching);
}
