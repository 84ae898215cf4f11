// How much of the lamp and of the sky reaches a point.

import package::render::frame::{HAS_CLEAR, HAS_INCLUSIONS, IS_DRAFT, frame, is_set};
import package::render::maps::{
    GOLDEN_TURN, comparison, first_spoke, occlusion, on_screen, opaque_map, sky_maps, smooth_sampler, sun_depths,
    sun_map, tints
};
import package::render_shared::MAP_DEPTH;

// The widest penumbra, as a share of the map's width, and the narrowest, in texels.
const WIDEST = 0.014;
const NARROWEST = 1.8;
// What hides the sky is lit too, and sends on some of that light.
const SKY_SHADOW = 0.8;
// The sky's shadows are blurred over this share of the maps' radius, or those of few samples would show as rays.
const SKY_BLUR = 0.035;

// The light that arrives at a point, as shares of the lamp's and of the ambient light.
struct Light {
    // Straight from the lamp.
    direct: f32,
    // From the lamp, through clear things.
    tinted: vec3f,
    sky: vec3f,
}

fn sun_depth_at(uv: vec2f) -> f32 {
    return textureLoad(sun_depths, vec2i(clamp(uv, vec2f(0.0), vec2f(0.9999)) * frame.sun_texels), 0).r;
}

// 1 inside a map, falling to 0 at its border so that shadows end without an edge.
fn coverage(point: vec3f) -> f32 {
    let off_center = abs(point - 0.5);
    return saturate((0.49 - max(off_center.x, max(off_center.y, off_center.z))) * 20.0);
}

fn to_sun_map(world: vec3f, normal: vec3f) -> vec3f {
    let lift = 3.0 * frame.map_radius / frame.sun_texels;
    return (frame.sun_from_world * vec4f(world + lift * (normal + 0.5 * frame.to_sun), 1.0)).xyz;
}

fn hard_sunlight(world: vec3f, normal: vec3f) -> f32 {
    let point = to_sun_map(world, normal);
    return mix(1.0, textureSampleCompareLevel(sun_map, comparison, point.xy, point.z), coverage(point));
}

// With hard shadows and no occlusion, for what is only seen through something or mirrored.
fn quick_light(world: vec3f, normal: vec3f) -> Light {
    let point = to_sun_map(world, normal);
    var light = Light(hard_sunlight(world, normal), vec3f(0.0), vec3f(1.0));
    if light.direct < 1.0 && is_set(HAS_CLEAR) {
        let tint = textureSampleLevel(tints, smooth_sampler, point.xy, 0.0);
        // A jelly scatters light into the shadows of its inclusions, which if they were sharp would look like copies.
        let scattered = 0.9 * f32(is_set(HAS_INCLUSIONS)) * (1.0 - tint.a);
        let passed = max(textureSampleCompareLevel(opaque_map, comparison, point.xy, point.z), scattered);
        light.tinted = max(passed - light.direct, 0.0) * tint.rgb;
    }
    return light;
}

// A point in the lamp's map. Taps round it follow its own plane, so that a wide filter does not shadow it.
struct Receiver {
    point: vec3f,
    slope: vec2f,
    spoke: vec2f,
}

fn tap_at(receiver: Receiver, offset: vec2f) -> vec3f {
    return receiver.point + vec3f(offset, dot(receiver.slope, offset));
}

// How far the casters within `radius` are from the receiver, in widths of the map; 0 if there are none.
fn gap_to_casters(receiver: Receiver, radius: f32) -> f32 {
    var spoke = radius * receiver.spoke;
    var gaps = 0.0;
    var casters = 0.0;
    for (var tap = 0; tap < frame.search_taps; tap++) {
        let at = tap_at(receiver, spoke * sqrt(f32(tap) / f32(frame.search_taps - 1)));
        let gap = at.z - sun_depth_at(at.xy);
        gaps += max(gap, 0.0);
        casters += f32(gap > 0.0);
        spoke = GOLDEN_TURN * spoke;
    }
    return gaps / max(casters, 1.0) * MAP_DEPTH;
}

// The share of a disc that is in shadow.
fn shadow_within(receiver: Receiver, radius: f32) -> f32 {
    var spoke = radius * receiver.spoke;
    var lit = 0.0;
    for (var tap = 0; tap < frame.shadow_taps; tap++) {
        let at = tap_at(receiver, spoke * spread(tap, frame.shadow_taps));
        lit += textureSampleCompareLevel(sun_map, comparison, at.xy, at.z);
        spoke = GOLDEN_TURN * spoke;
    }
    return 1.0 - lit / f32(frame.shadow_taps);
}

// The colour of that share, which needs fewer taps.
fn tint_within(receiver: Receiver, radius: f32) -> vec3f {
    if IS_DRAFT {
        let tint = textureSampleLevel(tints, smooth_sampler, receiver.point.xy, 0.0);
        return (tint.rgb - tint.a) * textureSampleCompareLevel(opaque_map, comparison, receiver.point.xy, receiver.point.z);
    }
    var spoke = radius * receiver.spoke;
    var sum = vec4f(0.0);
    for (var tap = 0; tap < frame.blur_taps; tap++) {
        let at = tap_at(receiver, spoke * spread(tap, frame.blur_taps));
        let direct = textureSampleCompareLevel(sun_map, comparison, at.xy, at.z);
        // Nothing comes through an opaque thing.
        let passed = textureSampleCompareLevel(opaque_map, comparison, at.xy, at.z);
        sum += vec4f(max(passed - direct, 0.0) * textureSampleLevel(tints, smooth_sampler, at.xy, 0.0).rgb, 1.0 - direct);
        spoke = GOLDEN_TURN * spoke;
    }
    return sum.rgb / max(sum.a, 0.01);
}

// Percentage-closer soft shadows (Fernando 2005): the distance to the casters sets the width of the penumbra.
// Most pixels leave by an early branch, which a software driver's speed depends on.
fn sunlight(world: vec3f, normal: vec3f, pixel: vec2f) -> Light {
    var light = Light(1.0, vec3f(0.0), vec3f(1.0));
    let point = to_sun_map(world, normal);
    let inside = coverage(point);
    if inside > 0.0 && dot(normal, frame.to_sun) > 0.0 {
        let tilt = (frame.sun_from_world * vec4f(normal, 0.0)).xyz;
        let slope = -tilt.xy / (MAP_DEPTH * min(tilt.z * MAP_DEPTH, -0.2 * length(tilt.xy) - 1e-9));
        let receiver = Receiver(point, slope, first_spoke(pixel));
        let widest = min(WIDEST, 0.12 * frame.sun_size);
        let gap = gap_to_casters(receiver, widest);
        if gap > 0.0 {
            let radius = max(min(gap * frame.sun_size, widest), NARROWEST / frame.sun_texels);
            let shadow = inside * shadow_within(receiver, radius);
            light.direct -= shadow;
            if shadow > 0.0 && is_set(HAS_CLEAR) {
                // Light that has been through a lens spreads out as it goes on.
                light.tinted = shadow * tint_within(receiver, radius) / (1.0 + 1.5 * gap);
            }
        }
    }
    return light;
}

// A little denser in the middle than an even disc, for a penumbra without edges.
fn spread(tap: i32, taps: i32) -> f32 {
    let share = (f32(tap) + 0.5) / f32(taps);
    return mix(sqrt(share), share, 0.4);
}

// The share of the lamp's light that is left after its way into a clear body of this thickness.
fn sunlight_inside(world: vec3f, thickness: f32, pixel: vec2f) -> f32 {
    let point = (frame.sun_from_world * vec4f(world, 1.0)).xyz;
    let radius = min(0.08 * thickness / frame.map_radius, 2.0 * WIDEST);
    let fading = 1.1 * 2.0 * frame.map_radius * MAP_DEPTH / thickness;
    let taps = frame.shadow_taps / 2;
    var left = 0.0;
    var spoke = first_spoke(pixel);
    for (var tap = 0; tap < taps; tap++) {
        let offset = spoke * radius * sqrt((f32(tap) + 0.5) / f32(taps));
        left += exp(-fading * max(point.z - sun_depth_at(point.xy + offset), 0.0));
        spoke = GOLDEN_TURN * spoke;
    }
    return mix(0.6, left / f32(taps), coverage(point));
}

// The occlusion map is smaller than the picture. Of the four nearest texels, those count that are on this surface.
fn nearby_occlusion(world: vec3f) -> vec3f {
    let screen = on_screen(world);
    // Where nothing is near, one tap says so.
    let smoothed = textureSampleLevel(occlusion, smooth_sampler, screen.xy, 0.0).rgb;
    if IS_DRAFT || all(smoothed > vec3f(0.97)) {
        return smoothed;
    }
    let size = vec2i(textureDimensions(occlusion));
    let texel = screen.xy * vec2f(size) - 0.5;
    let tolerance = 2.0 * screen.z * frame.slopes.y / f32(size.y);
    let part = fract(texel);
    let corner = vec2i(floor(texel));
    let depth = screen.z - frame.focus;
    let sum = (1.0 - part.x) * (1.0 - part.y) * weighted_occlusion(corner, size, depth, tolerance)
        + part.x * (1.0 - part.y) * weighted_occlusion(corner + vec2i(1, 0), size, depth, tolerance)
        + (1.0 - part.x) * part.y * weighted_occlusion(corner + vec2i(0, 1), size, depth, tolerance)
        + part.x * part.y * weighted_occlusion(corner + vec2i(1, 1), size, depth, tolerance);
    return sum.rgb / sum.a;
}

// A texel times its weight, and the weight, which falls once it is `tolerance` metres off `depth`.
fn weighted_occlusion(texel: vec2i, size: vec2i, depth: f32, tolerance: f32) -> vec4f {
    let found = textureLoad(occlusion, clamp(texel, vec2i(0), size - 1), 0);
    let off = (found.a - depth) / tolerance;
    return vec4f(found.rgb, 1.0) / (1.0 + off * off);
}

// The share of the sky that shows in this sample's four directions. Many samples add up to all of it.
fn open_sky(world: vec3f, normal: vec3f, pixel: vec2f) -> f32 {
    let across = normalize(cross(normal, select(vec3f(0.0, 1.0, 0.0), vec3f(1.0, 0.0, 0.0), abs(normal.y) > 0.7)));
    let surface = mat2x3f(across, cross(normal, across));
    var spoke = SKY_BLUR * frame.map_radius * first_spoke(pixel);
    let lift = 8.0 * frame.map_radius / f32(textureDimensions(sky_maps).x);
    var hidden = 0.0;
    for (var map = 0; map < 4; map++) {
        let beside = world + surface * spoke * sqrt(fract(0.25 * f32(map) + frame.noise));
        spoke = GOLDEN_TURN * spoke;
        let from_world = frame.sky_from_world[map];
        let towards = -normalize(transpose(from_world)[2].xyz);
        let point = (from_world * vec4f(beside + lift * (normal + 0.5 * towards), 1.0)).xyz;
        let uv = 0.5 * (saturate(point.xy) + vec2f(f32(map & 1), f32(map >> 1u)));
        let blocked = 1.0 - textureSampleCompareLevel(sky_maps, comparison, uv, point.z);
        // Over a hemisphere, the cosine has a mean of a half.
        hidden += blocked * coverage(point) * saturate(dot(normal, towards)) * 2.0 / 4.0;
    }
    return saturate(1.0 - SKY_SHADOW * hidden);
}

// All the light that arrives at the nearest surface in a pixel.
fn light_at(world: vec3f, normal: vec3f, pixel: vec2f) -> Light {
    var light = sunlight(world, normal, pixel);
    light.sky = nearby_occlusion(world);
    @if(sampled) {
        light.sky *= open_sky(world, normal, pixel);
    }
    return light;
}
