// Where light comes from: one lamp, and either a photographer's studio with a bright ceiling and soft
// boxes, or a panorama.

import package::render::frame::{TAU, frame, largest};
import package::render::maps::{panorama, smooth_sampler};
import package::render_shared::MATT_LEVEL;

// What glass, water and plastic reflect of the light that meets them head on.
const HEAD_ON_REFLECTANCE = 0.04;

@if(environment)
fn panorama_towards(ray: vec3f, level: f32) -> vec3f {
    // Some drivers give no angle for the zero vector.
    let around = fract(0.5 + atan2(ray.x, 1e-6 - ray.z) / TAU + frame.environment_turn);
    let down = 2.0 * acos(clamp(ray.y, -1.0, 1.0)) / TAU;
    return frame.ambient * textureSampleLevel(panorama, smooth_sampler, vec2f(around, down), level).rgb;
}

@if(environment)
fn ambient_light(normal: vec3f) -> vec3f {
    return panorama_towards(normal, MATT_LEVEL);
}

@if(environment)
fn surroundings(ray: vec3f, roughness: f32) -> vec3f {
    return panorama_towards(ray, MATT_LEVEL * roughness);
}

@if(!environment)
fn ambient_light(normal: vec3f) -> vec3f {
    let sky = vec3f(0.48, 0.505, 0.56);
    let bounce = vec3f(0.32, 0.3, 0.285);
    // A weak fill from the camera's side keeps the faces of a box apart in the shade.
    let fill = 0.09 * dot(normal, frame.right);
    return frame.ambient * (mix(bounce, sky, 0.5 + 0.5 * normal.y) + fill);
}

// What a surface of this roughness reflects along a ray, but for the lamp. The soft boxes move with the camera.
@if(!environment)
fn surroundings(ray: vec3f, roughness: f32) -> vec3f {
    let blur = blur_of(roughness);
    let back = cross(frame.right, frame.up);
    let rim = 6.0 * soft_box(ray, normalize(frame.right + 0.35 * frame.up - 0.15 * back), vec2f(0.16, 0.7), blur);
    let top = 1.0 * soft_box(ray, normalize(frame.up - 0.75 * back - 0.3 * frame.right), vec2f(0.55, 0.3), blur + 0.15);
    let room = (0.05 + 0.35 * frame.background) * (0.6 + 0.9 * smoothstep(-0.1 - blur, 0.5 + blur, ray.y));
    return frame.ambient * (rim + top + room);
}

fn blur_of(roughness: f32) -> f32 {
    return 0.02 + 2.0 * roughness * roughness;
}

// A rounded rectangle of light towards `center`, blurred by roughness with its power kept.
fn soft_box(ray: vec3f, center: vec3f, half_size: vec2f, blur: f32) -> f32 {
    let across = normalize(cross(vec3f(1e-4, 1.0, 0.0), center));
    let facing = dot(ray, center);
    let on_box = vec2f(dot(ray, across), dot(ray, cross(center, across))) / max(facing, 0.05);
    let outside = length(max(abs(on_box) - 0.6 * half_size, vec2f(0.0))) - 0.4 * half_size.x;
    let area = half_size.x * half_size.y;
    return saturate(4.0 * facing) * (1.0 - smoothstep(-blur, blur, outside)) * area / (area + 0.6 * blur * blur);
}

// The lamp, as such a surface reflects it.
fn lamp(ray: vec3f, roughness: f32) -> vec3f {
    return 42.0 * frame.sun_color * soft_box(ray, frame.to_sun, vec2f(0.24, 0.3), blur_of(roughness));
}

// Schlick's approximation of Fresnel's law, weaker at a slant on a rough surface.
fn fresnel(facing: f32, roughness: f32) -> f32 {
    let smoothness = 1.0 - roughness;
    return HEAD_ON_REFLECTANCE + 0.7 * pow(1.0 - 0.999 * saturate(facing), 5.0) * smoothness * smoothness;
}

// After the Khronos PBR Neutral curve: colours stay as they were given, and highlights go to white.
fn tone_map(color: vec3f) -> vec3f {
    let knee = 0.76;
    let peak = max(largest(color), knee);
    let squeezed = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
    let whitening = 1.0 - 1.0 / (0.15 * (peak - squeezed) + 1.0);
    return mix(color * squeezed / peak, vec3f(squeezed), whitening);
}
