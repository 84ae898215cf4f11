// The *hard* constraints of one substep: the contacts and joints that have no soft body at either end.
//
// A soft body spreads a hit over many substeps, so one Jacobi step in each is enough for it. A rigid one has to
// stop at once, and pass a load on at once. So its constraints are linearised into this list, and iterated.

import package::common::buffers::{at, counters, pairs};
import package::common::rigid::{HARD_SHARES, Lever, claim_share, push_at};
import package::common::scratch::{quad_of, reals};
import package::common::words::{from_quad, to_quad};
import package::shared::{CONSTRAINT_QUADS, NEW_CONSTRAINTS, PAIR_BLOCK};

// Constraint::kind
// It pushes along its normal, and has friction.
const CONTACT = 0u;
// It pushes and pulls along its normal.
const ROD = 1u;
// It acts in all directions.
const BALL_JOINT = 2u;

struct Constraint {
    kind: u32,
    // The slot of its pair, or the word of its link.
    source: u32,
    // The impulse acts on the first, and its opposite on the second.
    first: Lever,
    second: Lever,
    normal: vec3<f32>,
    friction: f32,
    // What the first one's velocity is to be, relative to the second's, and by how much an impulse of 1 N s may
    // miss that, which makes a spring.
    velocity: vec3<f32>,
    compliance: f32,
    max_impulse: f32,
    // The length of its step, s.
    h: f32,
    impulse: vec3<f32>,
    // Whether it counts among those that share its bodies, and so may act.
    has_share: bool,
    // The impulse as the last iteration found it, before it went on by its momentum.
    found: vec3<f32>,
    // The speed that it has to take away if it is a hit, and otherwise zero.
    hit_speed: f32,
}

// They lie in blocks, as the pairs do.
fn constraint_quad(index: u32, quad: u32) -> u32 {
    return at.constraints + (index / PAIR_BLOCK * CONSTRAINT_QUADS + quad) * PAIR_BLOCK + index % PAIR_BLOCK;
}

fn constraint_at(index: u32) -> Constraint {
    let words = from_quad(pairs[constraint_quad(index, 0u)]);
    let first = reals(pairs[constraint_quad(index, 1u)]);
    let second = reals(pairs[constraint_quad(index, 2u)]);
    let normal = reals(pairs[constraint_quad(index, 3u)]);
    let goal = reals(pairs[constraint_quad(index, 4u)]);
    let impulse = reals(pairs[constraint_quad(index, 5u)]);
    let found = reals(pairs[constraint_quad(index, 6u)]);
    return Constraint(
        words.x,
        words.y,
        Lever(words.z, first.xyz),
        Lever(words.w, second.xyz),
        normal.xyz,
        normal.w,
        goal.xyz,
        goal.w,
        first.w,
        second.w,
        impulse.xyz,
        impulse.w != 0.0,
        found.xyz,
        found.w,
    );
}

// Stores the fields that an iteration changes.
fn set_progress(index: u32, it: Constraint) {
    pairs[constraint_quad(index, 5u)] = quad_of(vec4(it.impulse, f32(it.has_share)));
    pairs[constraint_quad(index, 6u)] = quad_of(vec4(it.found, it.hit_speed));
}

fn claim_shares(it: Constraint) {
    claim_share(it.first.body, HARD_SHARES);
    claim_share(it.second.body, HARD_SHARES);
}

fn push_both(it: Constraint, impulse: vec3<f32>) {
    push_at(it.first, impulse);
    push_at(it.second, -impulse);
}

// Lists it, and applies the impulse that it starts from. There is space for one for each pair and link.
fn add_constraint(it: Constraint) {
    let index = atomicAdd(&counters[NEW_CONSTRAINTS], 1u);
    pairs[constraint_quad(index, 0u)] = to_quad(vec4(it.kind, it.source, it.first.body, it.second.body));
    pairs[constraint_quad(index, 1u)] = quad_of(vec4(it.first.arm, it.max_impulse));
    pairs[constraint_quad(index, 2u)] = quad_of(vec4(it.second.arm, it.h));
    pairs[constraint_quad(index, 3u)] = quad_of(vec4(it.normal, it.friction));
    pairs[constraint_quad(index, 4u)] = quad_of(vec4(it.velocity, it.compliance));
    set_progress(index, it);
    if it.has_share {
        claim_shares(it);
        push_both(it, it.impulse);
    }
}
