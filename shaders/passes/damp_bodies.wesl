// Damps each particle towards its body's rigid motion (`physics/damping.wesl`). It also follows the
// origin's shift, adds the frame's kick, copies in the particle's flags, and marks where it is
// when a window of `physics/rest.wesl` starts.

import package::common::body_state::{body_entry, center_of, is_frozen, rigid_motion_of, shift_of};
import package::common::buffers::{at, bodies, frame};
import package::common::copies::other_home;
import package::common::dispatch::Task;
import package::common::impulses::{Prediction, set_prediction};
import package::common::math::{ZERO, is_sound};
import package::common::pace::{is_asleep, pace_of};
import package::common::particles::{particle_at, store_particle};
import package::common::topology::word_at;
import package::common::troubles::note_trouble;
import package::config::{HAS_CONTACT, HAS_SHEET, TASK_LANES};
import package::physics::damping::decayed;
import package::physics::pieces::decayed_in_piece;
import package::physics::rest::{mark_scale, rest_of, set_mark};
import package::shared::{ANCHORED, ANCHOR_BITS, IN_PIECES, KICK, NON_FINITE, SPIN_KICK, STOPPED, TURNED};

fn run(task: Task, lane: u32) {
    // One that has just fallen asleep is still to be stopped.
    let asleep = is_asleep(task.owner);
    if asleep && pace_of(task.owner).asleep_since != frame.number {
        return;
    }
    let shift = shift_of(task.owner);
    let center = center_of(task.owner);
    let rigid = rigid_motion_of(task.owner);
    let kick = body_entry(task.owner, KICK).xyz;
    let spin_kick = body_entry(task.owner, SPIN_KICK).xyz;
    let flags = bodies[task.owner].flags;
    let frozen = is_frozen(task.owner);
    let wants_marks = frame.may_sleep != 0u && !asleep && rest_of(task.owner).time == 0.0;
    let scale = mark_scale(task.owner);
    for (var i = task.first + lane; i < task.first + task.count; i += TASK_LANES) {
        var particle = particle_at(i);
        particle.position -= shift;
        if wants_marks {
            set_mark(i, particle.position, scale);
        }
        let info = word_at(at.info + i);
        particle.flags = (info & ~ANCHOR_BITS) | select(0u, ANCHORED, (info & ANCHOR_BITS) != 0u);
        var v = particle.velocity;
        if rigid.damped_share > 0.0 {
            v = decayed(particle, center, rigid);
        }
        @if(elements)
        if rigid.damped_share > 0.0 && (flags & IN_PIECES) != 0u {
            v = decayed_in_piece(task.owner, i, particle, rigid.damped_share);
        }
        v = select(v, ZERO, (flags & STOPPED) != 0u) + kick;
        if (flags & TURNED) != 0u {
            v += cross(spin_kick, particle.position - center);
        }
        particle.clearance = select(particle.clearance, 0.0, frame.has_new_colliders != 0u);
        if !is_sound(v) {
            note_trouble(task.owner, NON_FINITE);
        }
        particle.velocity = select(ZERO, v, is_sound(v) && !frozen && !asleep);
        store_particle(i, particle);
        // An odd number of substeps starts from the second copy, so as to end in the first.
        if HAS_SHEET {
            store_particle(other_home(i), particle);
        }
        if HAS_CONTACT && frozen {
            set_prediction(i, Prediction());
        }
    }
}
