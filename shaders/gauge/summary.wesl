// What one item adds to each kind of measure in a summary. `src/simulation/gauge/shared.rs` says what
// the numbers mean.

import package::common::buffers::bodies;
import package::common::math::{ZERO, direction, square};
import package::common::particles::{inverse_mass_of, particle_at, position_of, rigid_spin_of, rotation_of};
import package::common::scratch::scratch_at;
import package::common::topology::{list_of, real, word_at};
import package::gauge::buffers::{catalog, query, table};
import package::gauge::energy::{elastic_energy, explicit_rest_length};
import package::gauge::meshes::{corners_of, vertex_of};
import package::gauge::reduce::{Value, one_column};
import package::gauge_shared::{
    ELASTIC, ENCLOSED, MEMBER_WORDS, MESH_BOUNDS, MOTION, Measure, PARTICLE_BOUNDS, PARTICLE_PROBE, POSE, REGION,
    SPRING_PROBE,
};
import package::shared::EXPLICIT_END_WORDS;

fn two_vectors(first: vec3<f32>, second: vec3<f32>) -> Value {
    return Value(vec4(first, 0.0), vec4(second, 0.0), vec4(0.0));
}

fn motion(point: u32) -> Value {
    let particle = particle_at(point);
    let velocity = vec4(particle.velocity, square(particle.velocity));
    return Value(vec4(particle.position, 1.0), velocity, vec4(0.0)) * (1.0 / particle.inverse_mass);
}

// About the first vertex, since the body's origin may be several of its sizes away.
fn enclosed(measure: Measure, item: u32) -> Value {
    let pivot = vertex_of(measure, 0u);
    var value = Value();
    if item < measure.triangles {
        let x = corners_of(measure, item);
        let normal = cross(x[1] - x[0], x[2] - x[0]);
        value[0] = vec4(normal, dot(x[0] - pivot, normal));
    }
    if item < measure.vertices {
        value[1] = vec4(vertex_of(measure, item) - pivot, 0.0);
    }
    return value;
}

fn triangle_bounds(x: mat3x3<f32>) -> Value {
    return two_vectors(-min(x[0], min(x[1], x[2])), max(x[0], max(x[1], x[2])));
}

// The offsets at rest add up to zero, so the moments are the same about any point. A near one rounds least.
fn region(measure: Measure, member: u32) -> Value {
    let word = measure.list + member * MEMBER_WORDS;
    let x = position_of(measure.first + catalog[word]);
    let arm = x - position_of(measure.first + catalog[measure.list]);
    let rest = bitcast<vec3<f32>>(vec3(catalog[word + 1u], catalog[word + 2u], catalog[word + 3u]));
    return Value(vec4(arm * rest.x, x.x), vec4(arm * rest.y, x.y), vec4(arm * rest.z, x.z));
}

fn particle_probe(point: u32) -> Value {
    let particle = particle_at(point);
    return two_vectors(particle.position, particle.velocity);
}

// The table has one of the spring's particles, and the spring's place among that particle's.
fn spring_probe(measure: Measure) -> Value {
    let local = table[measure.list];
    let word = list_of(bodies[measure.body].elements, local).x + table[measure.list + 1u] * EXPLICIT_END_WORDS;
    let a = particle_at(measure.first + local);
    let b = particle_at(measure.first + word_at(word));
    let span = distance(a.position, b.position);
    let rate = dot(b.velocity - a.velocity, direction(b.position - a.position));
    let force = real(word + 2u) * (span - explicit_rest_length(word)) + real(word + 3u) * rate;
    return one_column(vec4(span, force, 0.0, 0.0));
}

// The table has each held particle, and its anchor.
fn pin_probe(measure: Measure, item: u32) -> Value {
    let word = measure.list + 2u * item;
    let acceleration = scratch_at(query.reactions + table[word + 1u]).xyz;
    return two_vectors(acceleration / inverse_mass_of(measure.first + table[word]), ZERO);
}

fn summary_value(measure: Measure, item: u32) -> Value {
    var value = Value();
    if measure.kind == MOTION {
        value = motion(measure.first + item);
    } else if measure.kind == ELASTIC {
        value = one_column(vec4(elastic_energy(measure.body, item), ZERO));
    } else if measure.kind == ENCLOSED {
        value = enclosed(measure, item);
    } else if measure.kind == MESH_BOUNDS {
        value = triangle_bounds(corners_of(measure, item));
    } else if measure.kind == PARTICLE_BOUNDS {
        let x = position_of(measure.first + item);
        value = two_vectors(-x, x);
    } else if measure.kind == REGION {
        value = region(measure, item);
    } else if measure.kind == PARTICLE_PROBE {
        value = particle_probe(measure.first);
    } else if measure.kind == POSE {
        value = Value(rotation_of(measure.first), vec4(rigid_spin_of(measure.first), 0.0), vec4(0.0));
    } else if measure.kind == SPRING_PROBE {
        value = spring_probe(measure);
    } else {
        value = pin_probe(measure, item);
    }
    return value;
}
