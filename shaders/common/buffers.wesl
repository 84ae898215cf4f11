// What the solver's passes bind. WebGPU allows eight storage buffers, so arrays with the same access
// share one, at the offsets in `at`. Binding 9 differs from pass to pass, and so do others between
// frames: `src/solver/groups.rs` lists them.

import package::common::words::{Duo, Quad};
import package::shared::{Body, Frame, HALTED, KinematicFrame, Layout, Tick};

@group(0) @binding(0) var<uniform> at: Layout;
@group(0) @binding(1) var<uniform> frame: Frame;
// Particles, and the contact points that are embedded in bodies or fixed to colliders.
@group(0) @binding(2) var<storage, read_write> particles: array<Quad>;
// Springs, cells, triangles and trees: whatever does not change as things move.
@group(0) @binding(3) var<storage, read> topology: array<Duo>;
// A slot that no body has holds zeros.
@group(0) @binding(4) var<storage, read> bodies: array<Body>;
// Colliders, and whatever holds particles.
@group(0) @binding(5) var<storage, read> kinematics: array<KinematicFrame>;
// What one pass leaves for another, in entries of four words.
@group(0) @binding(6) var<storage, read_write> scratch: array<Quad>;
// Flags and fixed-point sums, which come out the same in any order.
@group(0) @binding(7) var<storage, read_write> counters: array<atomic<u32>>;
// The contact pairs of this collision detection and of the one before, interleaved.
@group(0) @binding(8) var<storage, read_write> pairs: array<Quad>;
@group(1) @binding(0) var<uniform> tick: Tick;

fn counter(word: u32) -> u32 {
    return atomicLoad(&counters[word]);
}

// A full contact buffer, or a frame that has run out of rounds, stops every pass until the CPU has helped.
fn halted() -> bool {
    return counter(HALTED) != 0u;
}
