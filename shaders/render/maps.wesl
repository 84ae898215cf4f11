// What the earlier passes of a picture have drawn, and how to find a point in it. `targets.rs` binds these.

import package::render::frame::{TAU, frame};

@group(1) @binding(0) var smooth_sampler: sampler;
@group(1) @binding(1) var comparison: sampler_comparison;
// The lamp's view of all that casts a shadow, and of what is opaque.
@group(1) @binding(2) var sun_map: texture_depth_2d;
@group(1) @binding(3) var opaque_map: texture_depth_2d;
// Four views from the sky, two by two.
@group(1) @binding(4) var sky_maps: texture_depth_2d;
// `sun_map` again: GL cannot read plain values from a texture that it compares.
@group(1) @binding(5) var sun_depths: texture_2d<f32>;
@group(1) @binding(6) var front_depths: texture_2d<f32>;
@group(1) @binding(7) var backdrop_depths: texture_2d<f32>;
// The colour that clear things let through of the lamp's light, and 1 where there are none.
@group(1) @binding(8) var tints: texture_2d<f32>;
// The light that the nearest surface sends to its neighbours. Then 1 if springs may show through it, and 2 if
// it is a face that the cutting plane has opened.
@group(1) @binding(9) var fronts: texture_2d<f32>;
// The share of the ambient light that arrives, and the surface's depth less that of the target.
@group(1) @binding(10) var occlusion: texture_2d<f32>;
// The nearest inner wall of a jelly; see `far_side_fragment`.
@group(1) @binding(11) var far_sides: texture_2d<f32>;
// The scene without the nearest clear surface.
@group(1) @binding(12) var backdrop: texture_2d<f32>;
// The skins that lie within a jelly, and how far within, in m.
@group(1) @binding(13) var inclusions: texture_2d<f32>;
// The scene as the floor mirrors it, turned left to right, and its opacity.
@group(1) @binding(14) var mirrored: texture_2d<f32>;
// A panorama whose levels are ever more blurred; the last is what a matt surface gathers.
@group(1) @binding(15) var panorama: texture_2d<f32>;

// Turning by the golden angle spreads any number of taps evenly over a disc.
const GOLDEN_TURN = mat2x2f(-0.7373688, 0.6754903, -0.6754903, -0.7373688);

// Each pixel turns its taps differently, so that they leave a fine grain instead of bands.
fn first_spoke(pixel: vec2f) -> vec2f {
    let angle = TAU * (frame.noise + 52.9829189 * fract(dot(floor(pixel), vec2f(0.06711056, 0.00583715))));
    return vec2f(cos(angle), sin(angle));
}

// A point's texture coordinates in the picture, and in z its depth: metres from the eye along the view.
fn on_screen(world: vec3f) -> vec3f {
    let clip = frame.clip_from_world * vec4f(world, 1.0);
    let depth = max(clip.w, frame.near);
    return vec3f(vec2f(0.5, -0.5) * clip.xy / depth + 0.5, depth);
}

fn texel_at(uv: vec2f, size: vec2u) -> vec2i {
    return vec2i(clamp(uv, vec2f(0.0), vec2f(0.9999)) * vec2f(size));
}

// The camera's depth buffers hold the near plane's depth over a point's, and 0 where there is nothing.
fn metres_deep(stored: f32) -> f32 {
    return frame.near / max(stored, 1e-5);
}

fn front_depth_at(uv: vec2f) -> f32 {
    return metres_deep(textureLoad(front_depths, texel_at(uv, textureDimensions(front_depths)), 0).r);
}

fn backdrop_depth_at(uv: vec2f) -> f32 {
    return metres_deep(textureLoad(backdrop_depths, texel_at(uv, textureDimensions(backdrop_depths)), 0).r);
}

// The mean of a map over a disc of this radius in pixels.
fn blurred(map: texture_2d<f32>, uv: vec2f, radius: f32, taps: i32) -> vec4f {
    var spoke = radius * vec2f(cos(TAU * frame.noise), sin(TAU * frame.noise));
    var sum = vec4f(0.0);
    for (var tap = 0; tap < taps; tap++) {
        sum += textureSampleLevel(map, smooth_sampler, uv + spoke * sqrt(f32(tap) / f32(taps)) / frame.pixels, 0.0);
        spoke = GOLDEN_TURN * spoke;
    }
    return sum / f32(max(taps, 1));
}
