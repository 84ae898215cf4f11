// What every drawing pass knows. "World" positions here are relative to a point near the camera's
// target, so that a scene far from the origin keeps its detail in f32.

struct Frame {
    clip_from_world: mat4x4f,
    // To the lamp's shadow maps and to the sky's: texture coordinates in xy, depth in z.
    sun_from_world: mat4x4f,
    sky_from_world: array<mat4x4f, 4>,
    eye: vec3f,
    // Half the width of what the shadow maps cover, in m.
    map_radius: f32,
    right: vec3f,
    // Metres from the target at which a floor has become background.
    horizon: f32,
    up: vec3f,
    // Metres between the floor's fine lines; 0 for none.
    grid: f32,
    to_sun: vec3f,
    ambient: f32,
    sun_color: vec3f,
    // The tangent of the lamp's angular radius, as far as one picture's shadows have to show it.
    sun_size: f32,
    background: vec3f,
    // The strain at which the colour scale ends.
    strain_limit: f32,
    origin: vec3f,
    // The width of a thin line, in pixels.
    hairline: f32,
    strain_colors: array<vec4f, 5>,
    // Planes, as a normal and an offset. What is behind `cut` is left out. `mirror` is the glossy floor, or zero.
    cut: vec4f,
    mirror: vec4f,
    pixels: vec2f,
    // Half of the view's width and height, one metre from the eye.
    slopes: vec2f,
    // Pixels that one metre covers at a clip w of 1.
    pixels_per_metre: f32,
    // Metres from the eye to the near plane, and to the target.
    near: f32,
    focus: f32,
    // Texels across the lamp's maps.
    sun_texels: f32,
    // Taps that find the casters of a shadow, that soften it, that look for a horizon, and that blur.
    search_taps: i32,
    shadow_taps: i32,
    horizon_taps: i32,
    blur_taps: i32,
    // From 0 to 1, and different in each sample of a picture, so that their grain averages out.
    noise: f32,
    // How far the environment is turned about the vertical, in turns.
    environment_turn: f32,
    // The simulated time, s.
    time: f32,
    // The bits below.
    flags: u32,
}

// The target does not encode to sRGB by itself.
const ENCODES = 1u;
// The springs of bare networks are coloured by strain.
const STRAINED_LINKS = 2u;
// Something lets light through, so `opaque_map` and `tints` are drawn.
const HAS_CLEAR = 4u;
const HAS_SKY_MAPS = 8u;
const HAS_INCLUSIONS = 16u;
const SHOWS_SKIN = 32u;
const IS_FLAT = 64u;

// The picture's own shaders are linked for each quality, since a software driver may run both sides of a branch.
@if(draft) const IS_DRAFT = true;
@if(!draft) const IS_DRAFT = false;

@group(0) @binding(0) var<uniform> frame: Frame;
// World position, and 1 in w where pinned.
@group(0) @binding(1) var<storage, read> particles: array<vec4f>;

// Where one draw stands and how it is styled.
struct Placement {
    @location(8) row_x: vec4f,
    @location(9) row_y: vec4f,
    @location(10) row_z: vec4f,
    // x: opacity. y: the share of white mixed in. z: 1 to colour by strain.
    // For a plane it is how far its square has moved to stay under the camera, in m.
    @location(11) style: vec4f,
}

const TAU = 6.2831853;
const PIN_COLOR = vec3f(0.03, 0.035, 0.05);

fn is_set(flag: u32) -> bool {
    return (frame.flags & flag) != 0u;
}

// How far a point is in front of a plane, m.
fn height_over(plane: vec4f, world: vec3f) -> f32 {
    return dot(plane, vec4f(world, 1.0));
}

fn largest(color: vec3f) -> f32 {
    return max(color.r, max(color.g, color.b));
}

fn place(placement: Placement, point: vec4f) -> vec3f {
    return vec3f(dot(placement.row_x, point), dot(placement.row_y, point), dot(placement.row_z, point));
}

fn srgb_from_linear(color: vec3f) -> vec3f {
    let curve = 1.055 * pow(max(color, vec3f(1e-6)), vec3f(1.0 / 2.4)) - 0.055;
    return select(curve, color * 12.92, color < vec3f(0.0031308));
}

fn linear_from_srgb(color: vec3f) -> vec3f {
    return select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color < vec3f(0.04045));
}

fn to_target(color: vec3f, alpha: f32) -> vec4f {
    return vec4f(select(color, srgb_from_linear(color), is_set(ENCODES)), alpha);
}

// The square root spreads the small strains, where most bodies live, over half of the scale.
fn strain_color(strain: f32) -> vec3f {
    let share = clamp(strain / frame.strain_limit, -1.0, 1.0);
    let along = 2.0 + 2.0 * sign(share) * sqrt(abs(share));
    let low = u32(clamp(along, 0.0, 3.0));
    return mix(frame.strain_colors[low].rgb, frame.strain_colors[low + 1u].rgb, along - f32(low));
}
