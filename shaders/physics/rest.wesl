// When a body is still enough to sleep: for a whole window of time its fastest particle has been slow,
// and no faster than in the window before. So a body that is only beginning to slide or topple stays awake.

import package::common::body_state::{body_entry, set_body_entry};
import package::common::buffers::{bodies, frame};
import package::common::math::NEAR_ZERO;
import package::shared::REST;

// Seconds. In a shorter one, the turning point of a slow swing could pass for rest.
const WINDOW = 0.5;
// Slow is this share of the particles' spacing in a second. More stops a wobble that can still be seen,
// and less is lost in the jitter of contacts.
const SLOW_SPACINGS = 0.01;
// And no more than gravity gives in this time, s. Where there is none, nothing slows a drifting body,
// and it must drift on.
const SLOW_FALL = 1e-3;
// Nor more than this share of the speed at which `velocity_decay` lets things sink.
const SLOW_SINKING = 0.1;
// The share of that speed by which one window may exceed the last.
const MAX_GROWTH = 0.2;

struct Rest {
    // The seconds of this window so far, and the highest speeds in it and in the last, m/s.
    time: f32,
    peak: f32,
    last_peak: f32,
    is_restful: bool,
}

fn rest_of(body: u32) -> Rest {
    let entry = body_entry(body, REST);
    return Rest(entry.x, entry.y, entry.z, entry.w != 0.0);
}

fn is_restful(body: u32) -> bool {
    return rest_of(body).is_restful;
}

// Once a frame. `speed` is that of its fastest particle.
fn judge_rest(body: u32, speed: f32, is_troubled: bool) {
    let fall_time = min(SLOW_FALL, SLOW_SINKING * frame.h / max(1.0 - frame.velocity_kept, NEAR_ZERO));
    let slow = min(SLOW_SPACINGS * bodies[body].spacing, fall_time * length(frame.gravity));
    var rest = rest_of(body);
    rest.time += frame.duration;
    rest.peak = max(rest.peak, speed);
    let is_steady = rest.peak <= rest.last_peak + MAX_GROWTH * slow;
    rest.is_restful = rest.is_restful && is_steady;
    if !(speed <= slow) || is_troubled || frame.may_sleep == 0u {
        rest = Rest(0.0, 0.0, slow, false);
    } else if rest.time >= WINDOW {
        rest = Rest(0.0, 0.0, rest.peak, is_steady);
    }
    set_body_entry(body, REST, vec4(rest.time, rest.peak, rest.last_peak, f32(rest.is_restful)));
}
