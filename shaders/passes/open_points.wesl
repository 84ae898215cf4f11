// Makes the embedded points follow their bodies' origins, and places those that are new.

import package::common::body_state::{center_of, shift_of};
import package::common::buffers::frame;
import package::common::dispatch::Task;
import package::common::embedding::bound_position;
import package::common::pace::is_surface_asleep;
import package::common::particles::particle_at;
import package::common::points::{last_outside, point_binding, point_memory, set_last_outside, store_point};
import package::common::surfaces::surface_at;
import package::common::surveys::note_outreach;
import package::config::{HAS_RIGID, TASK_LANES};
import package::shared::{NONE, RIGID};

fn run(task: Task, lane: u32) {
    if task.owner != NONE && is_surface_asleep(surface_at(task.owner)) {
        return;
    }
    for (var point = task.first + lane; point < task.first + task.count; point += TASK_LANES) {
        // Collision detection places a rigid body's points, and they remember nothing.
        if HAS_RIGID && task.owner != NONE && (surface_at(task.owner).flags & RIGID) != 0u {
            let surface = surface_at(task.owner);
            note_outreach(surface.owner, length(point_binding(task, point).place) + surface.radius);
            continue;
        }
        var particle = particle_at(point);
        if task.owner != NONE {
            let surface = surface_at(task.owner);
            let last = last_outside(point_memory(surface, point));
            var outside = last.position - shift_of(surface.owner);
            if !last.is_known {
                outside = bound_position(point_binding(task, point));
                particle.position = outside;
            }
            particle.clearance = select(particle.clearance, 0.0, !last.is_known || frame.has_new_colliders != 0u);
            set_last_outside(point_memory(surface, point), outside, last.touched);
            note_outreach(surface.owner, distance(outside, center_of(surface.owner)) + surface.rest_offset);
        }
        store_point(point, particle);
    }
}
