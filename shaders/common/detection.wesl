// When collision detection runs, and how far it looks ahead.
//
// It is offered in every round. One looks ahead to the end of the frame, or only to the next usual offer
// while anything is fast, and less far still while things keep changing course. Another runs when that
// time is up, or if some point has strayed from the path that it assumed.

import package::common::buffers::{counter, frame, halted};
import package::common::clock::this_round;
import package::shared::{HURRIED, STALE};

// Pairs are found this much early, since a new one needs a substep to claim its share before it acts.
const LEAD_SUBSTEPS = 2.0;
// While things change course, it looks this many looks at the pairs ahead. Few paths hold for longer.
const WATCHES_AHEAD = 2.0;

// A world is rough from this many times the usual rate of looks, or of substeps.
const ROUGH_WATCH = 2.0;
const ROUGH_REFINEMENT = 3.0;

// Collision detection then looks further to either side, and takes none of the shortcuts that count on
// things keeping their shape.
fn is_rough() -> bool {
    return this_round.watch_rate * frame.watch_time > ROUGH_WATCH || this_round.refinement > ROUGH_REFINEMENT;
}

// Seconds to look ahead.
fn horizon() -> f32 {
    var ahead = f32(this_round.left) * this_round.h;
    if counter(HURRIED) != 0u {
        ahead = min(ahead, frame.watch_time);
    }
    if this_round.watch_rate > 0.0 {
        ahead = min(ahead, WATCHES_AHEAD / this_round.watch_rate);
    }
    let step = select(this_round.h, min(frame.longest_step, this_round.duration), frame.has_strides != 0u);
    return max(ahead, this_round.duration) + LEAD_SUBSTEPS * step;
}

// Whether the collision detection that is on offer has to run.
fn is_detecting() -> bool {
    return !halted() && counter(STALE) != 0u;
}
