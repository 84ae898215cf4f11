// The part of `damp_bodies` that damps, in the course of a frame.

import package::common::body_state::{center_of, is_frozen, rigid_motion_of};
import package::common::buffers::bodies;
import package::common::clock::is_striding;
import package::common::copies::{home, other_home};
import package::common::dispatch::Task;
import package::common::particles::{particle_at, store_particle};
import package::config::{HAS_SHEET, TASK_LANES};
import package::physics::damping::{decayed, is_damped_often};
import package::physics::pieces::decayed_in_piece;
import package::shared::IN_PIECES;

fn run(task: Task, lane: u32) {
    let rigid = rigid_motion_of(task.owner);
    let center = center_of(task.owner);
    if !is_damped_often(task.owner) || is_frozen(task.owner) || !(rigid.damped_share > 0.0) {
        return;
    }
    for (var i = task.first + lane; i < task.first + task.count; i += TASK_LANES) {
        var particle = particle_at(i);
        var v = decayed(particle, center, rigid);
        @if(elements)
        if (bodies[task.owner].flags & IN_PIECES) != 0u {
            v = decayed_in_piece(task.owner, i, particle, rigid.damped_share);
        }
        particle.velocity = v;
        store_particle(home(i), particle);
        if HAS_SHEET && is_striding() {
            store_particle(other_home(i), particle);
        }
    }
}
