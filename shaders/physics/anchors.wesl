// Pins, grabs and tethers. A tether limits a particle's distance from a pin, so that hanging cloth
// does not sag (Kim et al. 2012, "Long Range Attachments").

import package::common::body_state::origin_of;
import package::common::buffers::{at, bodies, kinematics};
import package::common::clock::{hold_time, now, step_time};
import package::common::kinematics::pose_of;
import package::common::math::{direction, rotate, shorten};
import package::common::scratch::set_scratch;
import package::common::targets::{place_at, target_of};
import package::common::topology::word_at;
import package::records::{ANCHOR_WORDS, load_anchor};
import package::shared::{ANCHOR_BITS, LEASH, PIN, PINCH, SKINNED_PIN, TETHER};

// How eagerly a grabbed particle follows the cursor, in 1/s, and its top speed in m/s.
const GRAB_RATE = 25.0;
const GRAB_SPEED = 12.0;
// A pinched particle is more eager than the leashes around it, or they would round off the tip.
const PINCH_RATE = 75.0;
// The share of its error in velocity that a grab mends at a time.
const GRAB_GAIN = 0.5;

struct Held {
    velocity: vec3<f32>,
    // Where a pinned particle ends the substep.
    position: vec3<f32>,
    pinned: bool,
}

// What its pin, tether or grab does to a particle at `x` that wants to move at `v`.
fn hold(body: u32, i: u32, x: vec3<f32>, v: vec3<f32>) -> Held {
    var held = Held(v, x, false);
    let number = word_at(at.info + i) & ANCHOR_BITS;
    // Tethers and grabs look ahead to the next slow step.
    var span = hold_time(body);
    let anchor = load_anchor(at.anchors + (number - 1u) * ANCHOR_WORDS);
    @if(characters)
    if anchor.kind == SKINNED_PIN {
        let it = target_of(i);
        set_scratch(at.reactions + number - 1u, vec4((it.velocity - v) / step_time(), 0.0));
        return Held(it.velocity, place_at(it, now() + step_time()), true);
    }
    let base = kinematics[anchor.kinematic].base - origin_of(body);
    if anchor.kind == TETHER {
        // Its pin stands still, and never lets go.
        let away = x + v * span - (base + kinematics[anchor.kinematic].position + rotate(kinematics[anchor.kinematic].rotation, anchor.place));
        let excess = max(length(away) - anchor.reach * bodies[body].tether_stretch, 0.0);
        held.velocity -= direction(away) * (excess / span);
    } else if now() < kinematics[anchor.kinematic].release {
        let pose = pose_of(anchor.kinematic, now() + step_time());
        let arm = rotate(pose.rotation, anchor.place);
        let goal = base + pose.position + arm;
        if anchor.kind == PIN {
            span = step_time();
            held = Held(
                kinematics[anchor.kinematic].velocity + cross(kinematics[anchor.kinematic].spin, arm),
                goal,
                true,
            );
        } else if anchor.kind == LEASH {
            // It only pulls, and only along the line to the hand, so the particle hangs as it likes.
            let toward = base + pose.position - x;
            let wanted = min((length(toward) - anchor.place.x) * GRAB_RATE, GRAB_SPEED);
            let lacking = wanted - dot(v, direction(toward));
            held.velocity += direction(toward) * clamp(lacking * GRAB_GAIN, 0.0, anchor.reach * span);
        } else {
            // For a grab, `reach` is the most acceleration that the body can take without tearing.
            let wanted = shorten((goal - x) * select(GRAB_RATE, PINCH_RATE, anchor.kind == PINCH), GRAB_SPEED);
            held.velocity += shorten((wanted - v) * GRAB_GAIN, anchor.reach * span);
        }
    }
    set_scratch(at.reactions + number - 1u, vec4((held.velocity - v) / span, 0.0));
    return held;
}
