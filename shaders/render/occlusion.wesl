// Ambient occlusion from the picture's own depths: how high the horizon stands round each point (Bavoil,
// Sainz and Dimitrov 2008). The pixels of a 4 by 4 block look in different directions, and a blur joins them.

import package::render::frame::{HAS_SKY_MAPS, TAU, frame, is_set};
import package::render::maps::{front_depths, fronts, metres_deep, occlusion};
import package::render::shadows::weighted_occlusion;

// How far a thing darkens its surroundings, as a share of the shadow maps' radius. With the sky's maps
// only the crevices that those miss are left to do.
const REACH = 0.16;
const REACH_WITH_SKY_MAPS = 0.04;
// The sine of the lowest horizon that counts, so that the facets of a mesh do not show.
const BIAS = 0.08;
// The picture shows only part of what stands round a point, so what it does show counts for more.
const STRENGTH = 2.6;
// How much more still it counts where two things touch.
const CONTACT = 2.0;
// In distances to the target. What is further off is left as it is.
const FARTHEST = 3.0;
const DIRECTIONS = 3;
const BLOCK = 4;

@vertex
fn cover_vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index & 1u) * 4.0 - 1.0, f32(index >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

// The nearest surface in a texel: right, down and away from the eye.
fn point_at(wanted: vec2i, size: vec2i) -> vec3f {
    let texel = clamp(wanted, vec2i(0), size - 1);
    let way = (2.0 * (vec2f(texel) + 0.5) / vec2f(size) - 1.0) * frame.slopes;
    return vec3f(way, 1.0) * metres_deep(textureLoad(front_depths, texel, 0).r);
}

// Along the surface, on the side where neither it nor the picture ends. That is asked of the texels and not of their
// points: a GPU that fuses multiplications may give one texel two points that differ in the last bit.
fn tangent(center: vec2i, way: vec2i, size: vec2i, point: vec3f) -> vec3f {
    let before = point_at(center - way, size);
    let after = point_at(center + way, size);
    let is_after_nearer = all(center + way < size) && abs(after.z - point.z) < abs(point.z - before.z);
    let takes_after = any(center < way) || is_after_nearer;
    return select(point - before, after - point, takes_after);
}

@fragment
fn horizon_fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let size = vec2i(textureDimensions(front_depths));
    let center = min(2 * vec2i(pixel.xy), size - 1);
    let point = point_at(center, size);
    if point.z > FARTHEST * frame.focus {
        return vec4f(0.0, 0.0, 0.0, (FARTHEST - 1.0) * frame.focus);
    }
    let across = tangent(center, vec2i(1, 0), size, point);
    let down = tangent(center, vec2i(0, 1), size, point);
    let area = cross(down, across);
    let normal = area / max(length(area), 1e-30);

    let reach = frame.map_radius * select(REACH, REACH_WITH_SKY_MAPS, is_set(HAS_SKY_MAPS));
    let texels = min(reach / (2.0 * point.z * frame.slopes.y), 0.5) * f32(size.y);
    let cell = vec2i(pixel.xy) % BLOCK;
    // Neighbours get places far apart, in a row and in a column.
    let place = BLOCK * ((cell.x + 2 * cell.y + cell.y / 2) % BLOCK) + cell.y;
    let first_angle = (f32(place) / f32(BLOCK * BLOCK) + frame.noise) * TAU / f32(DIRECTIONS);
    var hidden = vec3f(0.0);
    for (var direction = 0; direction < DIRECTIONS; direction++) {
        let angle = first_angle + f32(direction) * TAU / f32(DIRECTIONS);
        let way = vec2f(cos(angle), sin(angle));
        let start = fract(f32(place * 7 + direction * 5) / f32(BLOCK * BLOCK) + 7.0 * frame.noise);
        var highest = 0.0;
        var occluder = center;
        for (var tap = 0; tap < frame.horizon_taps; tap++) {
            // Denser near the point, where things touch.
            let share = (f32(tap) + start) / f32(frame.horizon_taps);
            let texel = clamp(center + vec2i(round(way * (1.0 + texels * share * share))), vec2i(0), size - 1);
            let ray = point_at(texel, size) - point;
            let span = max(length(ray), 1e-12);
            let rise = (dot(ray, normal) / span - BIAS) * saturate(1.0 - span / reach) * (1.0 + CONTACT / (1.0 + 25.0 * span / reach));
            // At the picture's edge a tap can come back to the point itself, and its ray is then only rounding.
            let is_higher = rise > highest && any(texel != center);
            occluder = select(occluder, texel, is_higher);
            highest = select(highest, rise, is_higher);
        }
        let bounced = textureLoad(fronts, occluder, 0).rgb;
        hidden += highest * (1.0 - bounced);
    }
    return vec4f(hidden / f32(DIRECTIONS), point.z - frame.focus);
}

// The step in depth to the next texel, on the side where the surface does not end.
fn depth_step(center: vec2i, way: vec2i, size: vec2i, depth: f32) -> f32 {
    let after = textureLoad(occlusion, min(center + way, size - 1), 0).a - depth;
    let before = depth - textureLoad(occlusion, max(center - way, vec2i(0)), 0).a;
    return select(before, after, abs(after) < abs(before));
}

@fragment
fn join_fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let size = vec2i(textureDimensions(occlusion));
    let center = vec2i(pixel.xy);
    let depth = textureLoad(occlusion, center, 0).a;
    let slope = vec2f(depth_step(center, vec2i(1, 0), size, depth), depth_step(center, vec2i(0, 1), size, depth));
    let tolerance = 8.0 * (depth + frame.focus) * frame.slopes.y / f32(size.y);
    var sum = vec4f(0.0);
    for (var tap = 0; tap < BLOCK * BLOCK; tap++) {
        let offset = vec2i(tap % BLOCK, tap / BLOCK) - BLOCK / 2;
        sum += weighted_occlusion(center + offset, size, depth + dot(slope, vec2f(offset)), tolerance);
    }
    return vec4f(exp(-STRENGTH * sum.rgb / sum.a), depth);
}
