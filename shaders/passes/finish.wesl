// Moves the coupled particles, with the impulses on them and on the points that are embedded in them.

import package::common::body_state::is_frozen;
import package::common::buffers::bodies;
import package::common::copies::home;
import package::common::dispatch::Task;
import package::common::impulses::{Push, set_last_push, summed_impulse};
import package::common::pace::take_turn;
import package::common::particles::{particle_at, store_particle};
import package::common::sums::set_steps;
import package::common::topology::{duo_at, list_of, word_at};
import package::config::TASK_LANES;
import package::physics::integration::{StepContext, constrain, context_of, is_coupled, note_if_broken};
import package::shared::EMBEDDED_WORDS;

fn finish_particle(context: StepContext, i: u32) {
    let body = context.body;
    if context.embedding == 0u && !is_coupled(context, i, 0u) {
        return;
    }
    if context.embedding != 0u && !is_coupled(context, i, particle_at(i).flags) {
        return;
    }
    let particle = particle_at(i);
    var pushed = summed_impulse(i);
    set_steps(i, vec4(0u));
    if (particle.flags & context.embedding) != 0u {
        let embedded = list_of(bodies[body].embedded, i - bodies[body].first);
        for (var word = embedded.x; word < embedded.y; word += EMBEDDED_WORDS) {
            let sum = summed_impulse(word_at(word));
            if sum.shares > 0.0 {
                let parts = bitcast<vec2<f32>>(duo_at(word + 2u));
                pushed.change += sum.change * parts.x;
                pushed.shares += sum.shares * parts.y;
            }
        }
    }
    pushed.change *= context.inverse_mass_scale;
    set_last_push(i, Push(pushed.change / context.h, pushed.shares));
    let outcome = constrain(context, i, particle, particle.velocity + pushed.change, true, true);
    note_if_broken(body, outcome);
    store_particle(home(i), outcome.particle);
}

fn run(task: Task, lane: u32) {
    if !take_turn(task.owner) || is_frozen(task.owner) {
        return;
    }
    let context = context_of(task.owner);
    for (var i = task.first + lane; i < task.first + task.count; i += TASK_LANES) {
        finish_particle(context, i);
    }
}
