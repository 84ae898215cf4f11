// Plans the rounds of a frame, in one thread.
//
//   usual:   | D s s s s s s s s | D s s s s s s s s |                  D  collision detection on offer
//   a hit:   | D s s s . . . . . | D ssssssss | D ssss.... | D ssssssss |   s  a substep    .  one left out
//
// Explicit integration is sound while nothing moves far in a substep, compared with a cell or with the
// thickness of cloth. Contacts and cells that see this coming to an end ask for shorter substeps
// (`refinement.wesl`). The round then ends early, and the frame takes extra rounds.
//
// The CPU records a guess at the rounds. Those that are not needed do nothing, and if there are too few
// the solver halts until it is given more. So no result depends on the guess.

import package::common::buffers::{counter, counters, frame};
import package::common::clock::{Round, store_round};
import package::common::refinement::{BURST, sustained_refinement};
import package::shared::{
    EXTRA_ROUND, RATIONED, ROUND_END, SUBSTEPS_DONE, SUBSTEPS_LEFT, WANTED_REFINEMENT, WANTED_STRIDE_RATE,
    WANTED_WATCH,
};

// What is granted over what was asked, so that a need that keeps growing does not end every round early.
const HEADROOM = 1.15;
// What is no longer asked for fades to this share in EXTRA_ROUND substeps. Faster, the changes of
// length shake the stiffest modes; slower, a hit costs more.
const FADING = 0.7;
// Keeps a count of substeps that is whole but for rounding from going up by one.
const ROUNDING = 0.99999;

// As `round_length` in `src/solver/plan.rs`.
fn recorded_substeps(number: u32) -> u32 {
    let before = number * frame.round_substeps;
    return select(EXTRA_ROUND, min(frame.round_substeps, frame.substeps - before), before < frame.substeps);
}

// The most refinement that leaves enough of the frame's allowance to finish it.
fn affordable_refinement(it: Round) -> f32 {
    let sustained = sustained_refinement(it.allowance);
    let overspent = max(f32(counter(SUBSTEPS_DONE)) - sustained * it.start / frame.h, 0.0);
    return sustained + BURST * max(sustained - 1.0 - overspent / f32(frame.substeps), 0.0);
}

fn take_wish(word: u32) -> f32 {
    return bitcast<f32>(atomicExchange(&counters[word], 0u));
}

// Grants what has been asked for, and stores the round.
fn plan_round(before: Round) {
    var it = before;
    it.refinement = max(max(it.refinement, HEADROOM * take_wish(WANTED_REFINEMENT)), 1.0);
    it.stride_rate = max(it.stride_rate, HEADROOM * take_wish(WANTED_STRIDE_RATE));
    it.watch_rate = max(it.watch_rate, take_wish(WANTED_WATCH));
    it.watch_rate = select(0.0, it.watch_rate, it.watch_rate * frame.watch_time > 1.0);
    var length = 0u;
    if it.left > 0u {
        let refinement = min(it.refinement, affordable_refinement(it));
        if HEADROOM * refinement < it.refinement {
            atomicStore(&counters[RATIONED], 1u);
        }
        let rest = f32(it.left) * it.h;
        var left = max(u32(ceil(ROUNDING * rest * refinement / frame.h)), 1u);
        // The copies of the particles take turns, and the frame has to end in the first.
        left += (left ^ it.left) & 1u;
        it.h = select(rest / f32(left), it.h, left == it.left);
        it.left = left;
        length = min(recorded_substeps(it.number), left);
        if it.watch_rate > 0.0 {
            length = clamp(u32(1.0 / (it.watch_rate * it.h)), 1u, length);
        }
    }
    it.length = length;
    it.duration = f32(length) * it.h;
    atomicStore(&counters[ROUND_END], length);
    atomicStore(&counters[SUBSTEPS_LEFT], it.left);
    store_round(it);
}

// The round that follows one which had this many substeps, before it is planned.
fn round_after(before: Round, substeps: u32) -> Round {
    var it = before;
    let elapsed = f32(substeps) * it.h;
    let kept = pow(FADING, f32(substeps) / f32(EXTRA_ROUND));
    it.start += elapsed;
    it.left -= substeps;
    it.number++;
    it.refinement *= kept;
    it.watch_rate *= FADING;
    // This one fades with the steps that it has asked for, and not with the world's.
    let strides = min(f32(substeps), elapsed * it.stride_rate);
    it.stride_rate *= pow(FADING, strides / f32(EXTRA_ROUND));
    return it;
}
