// Whether a body steps at all, and how often. Its island decides both: see `passes/find_islands.wesl`.
//
// The world's substep suits its stiffest body. An island of softer ones *strides*: it cuts each round
// into fewer steps, and takes each during the world's substep in which that step ends.
//
//   the world:  | s s s s s s s s |      | s s s s s . . . |   a round that ends early
//   an island:  | . . . S . . . S |      | . . . S s . . . |
//
// So it is never ahead of the world, and can always catch up in a round's last substep.

import package::common::buffers::{bodies, counter, frame, scratch};
import package::common::clock::{OwnStep, own_step, this_round};
import package::common::tick::substep;
import package::common::words::{from_quad, to_quad};
import package::shared::{BODY_STATE, DETECTIONS, KINEMATIC, NONE, PACE, ROUND_END, ROUSED, Surface};

const AWAKE = 0u;
// Its whole island is at rest, and falls asleep as the next frame opens.
const DROWSY = 1u;
const ASLEEP = 2u;

// Catching up can make a step longer than planned by a part of a substep, unless the steps end where
// substeps do. The plan keeps this much in hand.
const SPARE_SUBSTEPS = 0.5;
// Keeps a count that is whole but for rounding from being off by one. No round has over 256 substeps.
const ROUNDING = 1e-3;

struct Pace {
    // The longest usual substep that every body of its island can take, s.
    longest_step: f32,
    state: u32,
    // The `Frame::number` in which it fell asleep.
    asleep_since: u32,
    // The number of the collision detection that woke it, counted from 1.
    woken_by: u32,
}

fn pace_of(body: u32) -> Pace {
    let words = from_quad(scratch[body * BODY_STATE + PACE]);
    return Pace(bitcast<f32>(words.x), words.y, words.z, words.w);
}

fn set_pace(body: u32, pace: Pace) {
    let words = vec4(bitcast<u32>(pace.longest_step), pace.state, pace.asleep_since, pace.woken_by);
    scratch[body * BODY_STATE + PACE] = to_quad(words);
}

fn is_asleep(body: u32) -> bool {
    return pace_of(body).state == ASLEEP;
}

fn is_surface_asleep(surface: Surface) -> bool {
    return (surface.flags & KINEMATIC) == 0u && is_asleep(surface.owner);
}

// Whether a body is asleep once this frame has opened.
fn opens_asleep(body: u32) -> bool {
    return pace_of(body).state != AWAKE && (bodies[body].flags & ROUSED) == 0u;
}

// Whether it was asleep when this collision detection began. One that overflows is run again, and has
// to do the same although it has woken the body by then.
fn was_asleep(body: u32) -> bool {
    return is_asleep(body) || pace_of(body).woken_by == counter(DETECTIONS) + 1u;
}

// How many steps an island with this pace takes in this round. The counts here are whole numbers in
// floats, since dividing integers is slow.
fn steps_in_round(longest_step: f32) -> f32 {
    let allowed = longest_step / max(longest_step * this_round.stride_rate, 1.0);
    let fewest = max(ceil(this_round.duration / allowed - ROUNDING), 1.0);
    let is_aligned = fract(f32(this_round.length) / fewest + ROUNDING) < 2.0 * ROUNDING;
    let with_spare = ceil(this_round.duration / max(allowed - SPARE_SUBSTEPS * this_round.h, this_round.h));
    return select(with_spare, fewest, is_aligned);
}

// Sets the clock to that of such an island, and returns whether it steps in this substep.
fn stride(longest_step: f32) -> bool {
    own_step.longest = longest_step;
    let steps = steps_in_round(longest_step);
    let substeps = f32(this_round.length);
    if 2.0 * steps > substeps {
        return true;
    }
    // The steps that it has taken by the start of the last substep, of this one and of the next.
    let k = f32(substep());
    let done = floor(vec3(k - 1.0, k, k + 1.0) * (steps / substeps) + ROUNDING);
    let h = this_round.duration / steps;
    let is_last = substep() + 1u == counter(ROUND_END);
    own_step.index = u32(done.y);
    own_step.start = done.y * h;
    own_step.h = select(h, (k + 1.0) * this_round.h - own_step.start, is_last && k + 1.0 < substeps);
    let is_due = is_last || done.z > done.y;
    own_step.has_one_copy = !is_due && done.y > done.x;
    return is_due;
}

// Whether a body steps in this substep. The clock is then its own, or for NONE the world's.
fn take_turn(body: u32) -> bool {
    own_step = OwnStep();
    if body == NONE {
        return true;
    }
    let pace = pace_of(body);
    return pace.state != ASLEEP && (frame.has_strides == 0u || stride(pace.longest_step));
}
