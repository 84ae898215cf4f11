// Finite elements: the cells, triangles and segments of a body that has more than one linear material. Each has a
// mixture of materials, slots for its forces, and some entries of state, which only its own thread writes.

import package::common::buffers::{at, bodies};
import package::common::scratch::{scratch_at, set_scratch};
import package::common::troubles::note_trouble;
import package::shared::{Mixture, OVERSTRAINED};

// The pull that makes cloth or a rope yield grows by this share of its plastic strain, which spreads the flow.
const HARDENING = 0.5;

// What each structure means by them is in `src/cook/mixture.rs`.
fn moduli_of(body: u32, mixture: Mixture) -> vec3<f32> {
    return mixture.own * bodies[body].axis + mixture.moduli * bodies[body].softening;
}

// An element's first entry in `scratch`. It has its worst strain in xyz, and its energy in w.
fn state_of(body: u32, element: u32) -> u32 {
    return at.element_states + bodies[body].states + element * bodies[body].state_size;
}

// `overstrain` is zero below the tear strain. Past it, it is the direction of the stretch at rest, times the strain
// over the tear strain. The worst stays until the CPU has seen it.
fn report(body: u32, state: u32, overstrain: vec3<f32>, energy: f32) {
    var worst = scratch_at(state).xyz;
    if dot(overstrain, overstrain) > dot(worst, worst) {
        worst = overstrain;
        note_trouble(body, OVERSTRAINED);
    }
    set_scratch(state, vec4(worst, energy));
}
