// Gathers each particle's forces and steps it: see `physics/integration.wesl`.

import package::common::body_state::{center_of, is_frozen};
import package::common::buffers::bodies;
import package::common::clock::{gravity, own_step};
import package::common::dispatch::Task;
import package::common::pace::take_turn;
import package::common::particles::{Particle, carry_over, particle_at};
import package::common::slots::{AREA, FORCE, ForceSource, gathered, read_full, read_short, source_of};
import package::config::{
    HAS_ELEMENTS, HAS_FABRIC, HAS_LATTICE, HAS_SHEET, HAS_SHELL, HAS_SPRINGS, HAS_STRIPS, TASK_LANES,
};
import package::physics::cord::take_next_frame;
import package::physics::gas::{advance_gas, pressure_at};
import package::physics::integration::{context_of, step_particle};
import package::physics::sheet::sheet_force;
import package::physics::shell::held_shell_force;
import package::physics::strips::{carry_strip, step_strip};
import package::physics::tiles::summed_lattice_force;
import package::shared::{CONTINUUM, CORD, ENCLOSES, FABRIC, LATTICE, SHEET, SPRINGS};

// Whether any body leaves a force in full for each particle.
const HAS_FULL_FORCES = HAS_SHELL || HAS_FABRIC || HAS_SPRINGS;

fn internal_force(body: u32, source: ForceSource, i: u32, particle: Particle) -> vec3<f32> {
    if HAS_SHEET && !HAS_STRIPS && source.structure == SHEET {
        return (sheet_force(body, i, particle) + read_short(source.slots + i)) * source.ramp;
    }
    @if(elements)
    if source.structure == CONTINUUM || source.structure == CORD {
        @if(cord)
        if source.structure == CORD {
            take_next_frame(body, i - bodies[body].first);
        }
        return gathered(body, bodies[body].slot_starts, i) * source.ramp;
    }
    if HAS_LATTICE && (source.structure == LATTICE || !HAS_FULL_FORCES) {
        return summed_lattice_force(body, source, i) * source.ramp;
    }
    if !HAS_FULL_FORCES {
        return vec3(0.0);
    }
    var force = read_full(body, i, FORCE);
    if (HAS_SHELL || HAS_FABRIC) && source.structure != SPRINGS {
        force += held_shell_force(body, i);
    }
    if HAS_FABRIC && source.structure == FABRIC {
        force += gathered(body, bodies[body].slot_starts, i);
    }
    force *= source.ramp;
    if (bodies[body].flags & ENCLOSES) != 0u {
        // A light gas presses harder at the top than the air outside does: that is its buoyancy.
        let height = particle.position - center_of(body);
        force += read_full(body, i, AREA) * (pressure_at(body, i) - bodies[body].buoyancy * dot(gravity(), height));
        if i == bodies[body].first {
            advance_gas(body);
        }
    }
    return force;
}

fn carry_task(task: Task, lane: u32) {
    for (var i = task.first + lane; i < task.first + task.count; i += TASK_LANES) {
        if HAS_STRIPS && bodies[task.owner].structure == SHEET {
            carry_strip(task.owner, i);
        } else {
            carry_over(i);
        }
    }
}

fn run(task: Task, lane: u32) {
    let body = task.owner;
    if !take_turn(body) {
        if HAS_SHEET && own_step.has_one_copy {
            carry_task(task, lane);
        }
        return;
    }
    if is_frozen(body) {
        return;
    }
    let context = context_of(body);
    let source = source_of(body);
    for (var i = task.first + lane; i < task.first + task.count; i += TASK_LANES) {
        if HAS_STRIPS && source.structure == SHEET {
            step_strip(context, source, i);
        } else if HAS_LATTICE || HAS_FULL_FORCES || HAS_ELEMENTS || !HAS_STRIPS {
            let particle = particle_at(i);
            step_particle(context, i, particle, internal_force(body, source, i, particle));
        }
    }
}
