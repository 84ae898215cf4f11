// The broad phase: compares the root boxes of all the surfaces, and joins the islands of those that meet.

import package::common::body_state::is_recovering;
import package::common::buffers::{at, counters, kinematics};
import package::common::bvh::{meets, node_at};
import package::common::islands::{DISTURBED_IN, PACED_IN, join, mark};
import package::common::rigid::is_jointed_to;
import package::common::surfaces::surface_at;
import package::shared::{BALL, KINEMATIC, MESH, NONE, SELF_CONTACT};

// A thread fills 32 bits of the table of which surfaces are near enough to look into.
fn run(index: u32) {
    let own = index / at.row_words;
    let a = surface_at(own);
    var near = 0u;
    if a.root != NONE && (a.flags & KINEMATIC) == 0u {
        let root = node_at(a.root);
        // A solid that is turning right side out has to pass through itself.
        let meets_itself = (a.flags & SELF_CONTACT) != 0u && !is_recovering(a.owner);
        let first = index % at.row_words * 32u;
        for (var other = first; other < min(first + 32u, at.surface_count); other++) {
            let b = surface_at(other);
            if b.root == NONE || !meets(node_at(b.root), root.low, root.high) {
                continue;
            }
            let same_body = (b.flags & KINEMATIC) == 0u && a.owner == b.owner;
            var allowed = (a.member & b.touches) != 0u && (b.member & a.touches) != 0u && !same_body;
            @if(rigid) {
                // A formula gives a ball its exact distance, so the collider's edges have nothing to add.
                let has_formula = (b.flags & KINEMATIC) != 0u && kinematics[b.owner].shape != MESH;
                let is_covered = has_formula && (a.flags & BALL) != 0u;
                allowed = allowed && !is_covered && !is_jointed_to(a, other) && !is_jointed_to(b, own);
            }
            @if(characters) {
                allowed = allowed && a.rooted_in != other + 1u;
            }
            near |= u32(select(allowed, meets_itself, other == own)) << (other - first);
            if allowed && (b.flags & KINEMATIC) == 0u {
                if other > own {
                    join(a.owner, b.owner);
                }
            } else if allowed && kinematics[b.owner].speed > 0.0 {
                mark(a.owner, DISTURBED_IN);
                mark(a.owner, PACED_IN);
            }
        }
    }
    atomicStore(&counters[at.neighbors + index], near);
}
