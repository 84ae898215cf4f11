// Symplectic Euler:  v += h (f / m + g),  then pins and colliders,  then  x += h v.
//
// A coupled particle, which a contact pair may push, stops half way with a predicted velocity for
// the contact passes, and `finish` moves it once they have run. The others move at once.

import package::common::body_state::damped_at;
import package::common::buffers::{bodies, counter, frame};
import package::common::clock::{gravity, is_first_step, is_slow_step, now, step_time, velocity_kept};
import package::common::copies::other_home;
import package::common::impulses::{Prediction, Push, last_push, set_prediction};
import package::common::math::{ZERO, is_sound, shorten};
import package::common::pairs::{coupled_bit, coupled_word};
import package::common::particles::{Particle, store_particle};
import package::common::surfaces::surface_at;
import package::common::troubles::note_trouble;
import package::config::{HAS_COLLIDERS, HAS_CONTACT};
import package::physics::anchors::{Held, hold};
import package::physics::colliders::{Probe, collide};
import package::physics::damping::{drag_of, dragged};
import package::physics::garments::follow;
import package::shared::{ANCHORED, COLLIDES, CONTACTED, DETECTIONS, HAS_EMBEDDED_POINTS, NON_FINITE, PINNED, WORN};

// What every particle of a body needs in a substep, read once.
struct StepContext {
    body: u32,
    h: f32,
    // The change of velocity that gravity makes, and that a force makes over the inverse mass.
    fall: vec3<f32>,
    give: f32,
    // The share of a velocity that is kept along each axis.
    kept: vec3<f32>,
    // The share that a still holder's drag leaves, and the share that any other takes.
    undragged: f32,
    drag: f32,
    freedom: vec3<f32>,
    inverse_mass_scale: f32,
    // Zero for none.
    max_speed: f32,
    collider_speed: f32,
    // For how many substeps a particle's clearance has to last, or be measured again. With one
    // to spare, a hit is seen in time to ask for shorter substeps.
    foresight: f32,
    // The flags that call for `hold`, and that make a particle wait for `finish`.
    held: u32,
    embedding: u32,
    // Which of the tables that take turns the latest collision detection filled.
    side: u32,
}

fn context_of(body: u32) -> StepContext {
    let h = step_time();
    let drag = drag_of(body, h);
    return StepContext(
        body,
        h,
        gravity() * h,
        bodies[body].inverse_mass_scale * h,
        velocity_kept() * frame.freedom,
        select(1.0, 1.0 - drag.share, drag.is_plain),
        select(drag.share, 0.0, drag.is_plain),
        frame.freedom,
        bodies[body].inverse_mass_scale,
        bodies[body].max_speed,
        frame.collider_speed,
        // Neighbours that measure at the same time keep their lanes in step.
        select(1.0, frame.duration / h, is_first_step()),
        // Tethers and grabs act on slow steps only.
        select(PINNED, ANCHORED, is_slow_step(body)),
        select(0u, CONTACTED, (bodies[body].flags & HAS_EMBEDDED_POINTS) != 0u),
        select(0u, counter(DETECTIONS) & 1u, HAS_CONTACT),
    );
}

// The last of those words that this thread read, and what was in it. Neighbours share a word.
var<private> coupled_seen: vec2<u32>;

// Whether a contact pair or an attachment may push a particle.
fn is_coupled(context: StepContext, i: u32, flags: u32) -> bool {
    if !HAS_CONTACT {
        return false;
    }
    if coupled_seen.x != coupled_word(i, context.side) {
        coupled_seen = vec2(coupled_word(i, context.side), counter(coupled_word(i, context.side)));
    }
    return ((flags & context.embedding) | (coupled_seen.y & coupled_bit(i))) != 0u;
}

struct Outcome {
    particle: Particle,
    pinned: bool,
    sound: bool,
}

// Where a particle ends the substep if it wants to move at `free`, once pins and colliders have spoken.
// It `is_final` unless it is only a prediction.
fn constrain(
    context: StepContext, i: u32, particle: Particle, free: vec3<f32>, collides: bool, is_final: bool,
) -> Outcome {
    let x = particle.position;
    var held = Held(free * context.undragged, x, false);
    if context.drag > 0.0 {
        held.velocity = dragged(context.body, context.drag, now() - damped_at(context.body), x, free);
    }
    if context.max_speed > 0.0 {
        held.velocity = shorten(held.velocity, context.max_speed);
    }
    if (particle.flags & context.held) != 0u {
        held = hold(context.body, i, x, held.velocity);
    }
    @if(characters)
    if (bodies[context.body].flags & WORN) != 0u && !held.pinned {
        held.velocity = follow(context.body, i, x, held.velocity);
    }
    var v = held.velocity;
    var next = held.position;
    var clearance = particle.clearance;
    if HAS_COLLIDERS && (particle.flags & COLLIDES) != 0u && !held.pinned {
        // Colliders are looked at again only once the particle may have used up its distance.
        let travel = context.h * (length(v) + context.collider_speed);
        clearance -= travel;
        if collides && clearance <= travel * context.foresight {
            let surface = surface_at(bodies[context.body].surface);
            // Under a drag, a change of velocity takes more impulse than the mass alone would need.
            let kept = context.undragged * (1.0 - context.drag);
            let mobility = particle.inverse_mass * context.inverse_mass_scale * kept;
            let probe = Probe(x, v, particle.velocity, x, ZERO, false, select(0.0, 1.0 / mobility, is_final));
            let sweep = collide(bodies[context.body].surface, surface, probe);
            v = sweep.velocity;
            next += shorten(sweep.escape, surface.max_bias_velocity * context.h);
            clearance = sweep.clearance - surface.tolerance - context.h * (length(v) + context.collider_speed);
        }
    }
    next += v * select(context.h, 0.0, held.pinned);
    let sound = is_sound(abs(v) + abs(next) + abs(free));
    let kept = select(ZERO, v * context.freedom, sound);
    let moved = Particle(
        select(x, next * context.freedom, sound),
        kept,
        particle.inverse_mass,
        clearance,
        particle.flags,
    );
    return Outcome(moved, held.pinned, sound);
}

fn note_if_broken(body: u32, outcome: Outcome) {
    if !outcome.sound {
        note_trouble(body, NON_FINITE);
    }
}

// Moves a particle, or if it is coupled, predicts its velocity for the contact passes.
fn step_particle(context: StepContext, i: u32, stored: Particle, force: vec3<f32>) {
    let free = (stored.velocity + force * (stored.inverse_mass * context.give) + context.fall) * context.kept;
    var particle = stored;
    particle.velocity = free;
    let coupled = is_coupled(context, i, stored.flags);
    var pushed = Push();
    if coupled {
        pushed = last_push(i);
    }
    let collides = !coupled || pushed.shares > 0.0;
    let outcome = constrain(context, i, particle, free + pushed.change * context.h, collides, !coupled);
    if coupled {
        let split_inverse_mass = select(
            stored.inverse_mass * context.inverse_mass_scale * pushed.shares,
            0.0,
            outcome.pinned,
        );
        set_prediction(i, Prediction(outcome.particle.velocity, split_inverse_mass));
    } else {
        particle = outcome.particle;
        note_if_broken(context.body, outcome);
    }
    store_particle(other_home(i), particle);
}
