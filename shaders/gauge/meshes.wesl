// The visible mesh that a measure is about.

import package::gauge::buffers::{catalog, skinned};
import package::gauge_shared::Measure;

fn vertex_of(measure: Measure, vertex: u32) -> vec3<f32> {
    return skinned[measure.first + vertex].xyz;
}

fn corners_of(measure: Measure, triangle: u32) -> mat3x3<f32> {
    let word = measure.list + 3u * triangle;
    return mat3x3(
        vertex_of(measure, catalog[word]),
        vertex_of(measure, catalog[word + 1u]),
        vertex_of(measure, catalog[word + 2u]),
    );
}
