// What the gauge binds. It is linked in place of `common/buffers.wesl`, so that the accessors in
// `common` read the solver's buffers and nothing can write them.

import package::common::words::{Duo, Quad};
import package::gauge_shared::{Figure, Query};
import package::shared::Body;

@group(0) @binding(0) var<uniform> query: Query;
@group(0) @binding(1) var<storage, read> particles: array<Quad>;
@group(0) @binding(2) var<storage, read> topology: array<Duo>;
// They have their materials only right after a frame.
@group(0) @binding(3) var<storage, read> bodies: array<Body>;
@group(0) @binding(4) var<storage, read> scratch: array<Quad>;
// The visible meshes' vertices, relative to their body's origin.
@group(0) @binding(5) var<storage, read> skinned: array<vec4<f32>>;
// The triangles of the visible meshes, and the members of regions.
@group(0) @binding(6) var<storage, read> catalog: array<u32>;
// The measures, then each task's measure, then what the probes look at.
@group(0) @binding(7) var<storage, read> table: array<u32>;
// One for each measure, one for a ray's hit, and one for each task.
@group(0) @binding(8) var<storage, read_write> figures: array<Figure>;

// For the generated loader of a measure.
fn duo_at(word: u32) -> vec2<u32> {
    return vec2(table[word], table[word + 1u]);
}
