// How far a pair may give, and the substeps that keep it within that.
//
// One Jacobi step a substep does not hold a contact exactly. Its *cushion* is the depth that it can lose
// and still know which side it belongs on.

import package::common::clock::{step_time, usual_step_time};
import package::common::pairs::{Pair, surfaces_of};
import package::common::refinement::{ask_for_substeps, ask_for_watch};
import package::physics::closest::{Closest, offset_between};
import package::physics::contact::{FORGIVEN_DEPTH, MAX_APPROACH, SOLID_STRAY, THIN_STRAY, rate_for_load, spacing_for};
import package::shared::FORGIVING;

// The most that a thin thing's pair closes in the substep in which it meets, in cushions.
const APPROACH_CUSHIONS = 0.7;
// In spacings. Cloth has almost no thickness against a collider, but comes back from this deep in a hit.
const MIN_CUSHION = 0.08;
const MIN_LOAD_CUSHION = 0.025;
// A load may take this share of the thickness. The rest is for a visible mesh that bulges out of its faces.
const LOADED_SHARE = 0.6;
// The refinements up to which `restraint` spares a thin thing. Less leaves cloth sunk for as long as it is
// loaded. Pairs are most often at odds within one surface, where it is crumpled.
const UNRESTRAINED = 32.0;
const UNRESTRAINED_WITHIN_ONE = 4.0;
// A sunk point's way out holds for features within this many cushions, whose normal has this cosine with it.
const SUNK_REACH = 1.5;
const SUNK_FACING = 0.5;
// A face rocks on a ball whose radius is over this many spacings.
const ROCKS_FROM = 2.0;
// Loads, as `src/cook/stiffness.rs` defines them: of a body's own springs and damping at the usual substep, and of
// rocking for each unit of (h w)^2. That is twice the usual quarter, since a triangle is lower than the spacing.
const OWN_LOAD = 0.9;
const ROCKING_LOAD = 0.5;

fn is_forgiving(pair: Pair) -> bool {
    return (pair.flags & FORGIVING) != 0u;
}

// The force that undoes an overlap grows with the inverse square of the substep. Two pairs that cannot both
// be met would then ask for shorter substeps, and push harder, without end. So past some refinement that
// force is divided by this.
fn restraint(pair: Pair) -> f32 {
    let is_within_one = surfaces_of(pair).x == surfaces_of(pair).y;
    let free = select(select(UNRESTRAINED, UNRESTRAINED_WITHIN_ONE, is_within_one), 1.0, is_forgiving(pair));
    let excess = usual_step_time() / (step_time() * free);
    return max(excess * excess, 1.0);
}

// How far a pair's gap may go below zero before its features cross, or sink too deep to come back.
fn cushion_of(pair: Pair) -> f32 {
    let depth = select(MIN_CUSHION, FORGIVEN_DEPTH, is_forgiving(pair));
    return max(pair.thickness - pair.core, depth * spacing_for(pair.tolerance));
}

// The same under a load, which lasts, and so would show.
fn load_cushion_of(pair: Pair) -> f32 {
    let depth = select(MIN_LOAD_CUSHION, FORGIVEN_DEPTH, is_forgiving(pair));
    return max(LOADED_SHARE * (pair.thickness - pair.core), depth * spacing_for(pair.tolerance));
}

// The rate of substeps that a pair needs if it closes at this speed.
fn rate_for_approach(pair: Pair, speed: f32) -> f32 {
    let most = MAX_APPROACH * spacing_for(pair.tolerance);
    return speed / select(min(most, APPROACH_CUSHIONS * cushion_of(pair)), most, is_forgiving(pair));
}

// As a face that lies on a ball tilts, the contact runs across it by the ball's radius times the angle. That turns it
// back like a spring of stiffness F r / spacing^2, which comes on top of the body's own and has to be stable too.
fn rate_for_rocking(pair: Pair, load: f32) -> f32 {
    let spacing = spacing_for(pair.tolerance);
    let own = 1.0 / usual_step_time();
    let rate = sqrt(OWN_LOAD * own * own + ROCKING_LOAD * max(load, 0.0) * pair.thickness / (spacing * spacing));
    return select(0.0, rate, pair.thickness > ROCKS_FROM * spacing);
}

fn ask_for_what_it_needs(pair: Pair, gap: f32, approach: f32, load: f32) {
    let for_load = rate_for_load(load, gap, load_cushion_of(pair), is_forgiving(pair));
    ask_for_substeps(max(rate_for_approach(pair, approach), max(for_load, rate_for_rocking(pair, load))));
    let stray = select(THIN_STRAY, SOLID_STRAY, is_forgiving(pair));
    ask_for_watch(approach / (stray * spacing_for(pair.tolerance)));
}

// The side that a pair's features belong on: a sunk point's `way_out` if that bears on them, or else `usual`.
fn side_if_sunk(pair: Pair, x: mat4x3<f32>, near: Closest, way_out: vec3<f32>, usual: vec3<f32>) -> vec3<f32> {
    let is_near = length(offset_between(x, near)) < SUNK_REACH * cushion_of(pair);
    return select(usual, way_out, is_near && abs(dot(way_out, near.axis)) > SUNK_FACING);
}
