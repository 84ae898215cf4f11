// Puts in world coordinates, for drawing, the rigid bodies' centres and the places at which they are held.

import package::common::body_state::origin_of;
import package::common::buffers::{at, bodies};
import package::common::marks::set_mark;
import package::common::particles::position_of;
import package::common::rigid::rigid_body;
import package::common::topology::word_at;
import package::physics::links::near_lever;
import package::records::load_link;

// A link's mark is that of its far end's point, which has none of its own.
fn run(index: u32) {
    if index < at.rigid_count {
        let body = rigid_body(index);
        set_mark(bodies[body].first, origin_of(body) + position_of(bodies[body].first), false);
        return;
    }
    let link = load_link(word_at(at.hard_links + index - at.rigid_count));
    set_mark(link.other_point, origin_of(link.body) + position_of(link.point) + near_lever(link).arm, true);
}
