// Where a ray meets a visible mesh, and which particle is nearest to a point.
//
// Vertices are seen along the ray, which is then a point in a plane. Triangles that share an edge see
// the same two ends, so no ray slips between them.

import package::common::body_state::origin_of;
import package::common::math::{is_sound, max_component, min_component, square};
import package::common::particles::position_of;
import package::gauge::buffers::query;
import package::gauge::meshes::{corners_of, vertex_of};
import package::gauge::reduce::{Value, combine, neutral};
import package::gauge_shared::{FIRST, Measure, NEAREST};

// A few roundings. A fused multiply-add can put a point on an edge just outside both of its triangles.
const EDGE_SLACK = 4e-7;

// The query's point, relative to a body's origin.
fn point_in(body: u32) -> vec3<f32> {
    return (query.point - origin_of(body)) + query.point_rest;
}

// The depth of the ray's start. Depths count from the body's origin, which keeps its front and back apart
// however far away the ray starts.
fn start_depth(body: u32) -> f32 {
    return dot(query.along, point_in(body));
}

// A hit, unless it is behind the ray's start.
fn hit_at(body: u32, x: mat3x3<f32>, depth: f32, item: u32) -> Value {
    if depth >= start_depth(body) && is_sound(x[0] + x[1] + x[2]) {
        return Value(vec4(x[0], depth), vec4(x[1], f32(item)), vec4(x[2], 0.0));
    }
    return neutral(FIRST);
}

fn triangle_hit(measure: Measure, triangle: u32) -> Value {
    let x = corners_of(measure, triangle);
    let start = point_in(measure.body);
    let u = query.across * x - dot(query.across, start);
    let v = query.up * x - dot(query.up, start);
    let products = mat2x3(u.yzx * v.zxy, u.zxy * v.yzx);
    let weights = products[0] - products[1];
    let area = weights.x + weights.y + weights.z;
    let is_inside = all(weights * sign(area) >= -EDGE_SLACK * (abs(products[0]) + abs(products[1])));
    // Seen edge on, the weights are only rounding, and the box has to tell.
    let is_in_box = max(min_component(u), min_component(v)) <= 0.0 && min(max_component(u), max_component(v)) >= 0.0;
    if area != 0.0 && is_inside && is_in_box {
        let depths = query.along * x;
        let depth = clamp(dot(weights, depths) / area, min_component(depths), max_component(depths));
        return hit_at(measure.body, x, depth, triangle);
    }
    return neutral(FIRST);
}

// It counts as a triangle whose corners coincide.
fn vertex_hit(measure: Measure, vertex: u32) -> Value {
    let x = vertex_of(measure, vertex);
    let offset = x - point_in(measure.body);
    if length(vec2(dot(query.across, offset), dot(query.up, offset))) < measure.reach {
        return hit_at(measure.body, mat3x3(x, x, x), dot(query.along, x), vertex);
    }
    return neutral(FIRST);
}

fn search_value(measure: Measure, item: u32) -> Value {
    var value = neutral(FIRST);
    if measure.kind == NEAREST {
        value[0].w = square(position_of(measure.first + item) - point_in(measure.body));
        value[1].w = f32(item);
        return value;
    }
    if item < measure.triangles {
        value = triangle_hit(measure, item);
    }
    if item < measure.vertices {
        value = combine(FIRST, value, vertex_hit(measure, item));
    }
    return value;
}
