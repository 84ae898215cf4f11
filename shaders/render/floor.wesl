// Planes: their grid, what they mirror, and how they fade into the background.

import package::render::frame::{frame, height_over};
import package::render::lighting::{fresnel, lamp};
import package::render::maps::{blurred, mirrored, on_screen};
import package::render::material::Material;
import package::render::shadows::Light;
import package::render::vertices::Surface;
import package::render_shared::MATT;

// A polished floor has a thick coat, which reflects this much more than a bare surface.
const POLISH = 0.08;
// The share of the way to the horizon at which a floor starts to fade.
const FADE_START = 0.3;

// The share of a pixel that lines `spacing` apart cover. They fade out before they could shimmer.
fn grid_lines(position: vec2f, pixel: vec2f, spacing: f32, width: f32) -> f32 {
    let distance = abs(fract(position / spacing + 0.5) - 0.5) * spacing / pixel;
    let lines = saturate(0.5 + 0.5 * width - distance) * saturate(spacing / (7.0 * frame.hairline * pixel) - 0.3);
    return max(lines.x, lines.y);
}

// How strongly a floor is marked here: fine lines, and a firmer one every tenth.
fn grid_marks(position: vec2f, checkered: f32) -> f32 {
    let pixel = max(fwidth(position), vec2f(1e-12));
    let spacing = max(frame.grid, 1e-9);
    let fine = grid_lines(position, pixel, spacing, frame.hairline);
    let firm = grid_lines(position, pixel, 10.0 * spacing, 1.2 * frame.hairline);
    // Alternate cells are a shade apart, which still reads where the lines have faded.
    let wave = (0.5 - abs(2.0 * fract(0.5 * position / spacing + 0.25) - 1.0)) * spacing / pixel;
    let sides = clamp(2.0 * wave, vec2f(-1.0), vec2f(1.0));
    let checks = 0.5 + 0.5 * sides.x * sides.y;
    return select(0.0, max(0.45 * fine + 0.2 * checkered * checks, 0.8 * firm), frame.grid > 0.0);
}

// Lines are darker than a light floor and lighter than a dark one.
fn marked(color: vec3f, marks: f32) -> vec3f {
    return mix(color, color * 0.72 + 0.035, marks);
}

// A floor's own colour. A texture takes the place of the grid.
fn floor_color(material: Material, surface: Surface) -> vec3f {
    return marked(material.color, (1.0 - surface.style.x) * grid_marks(surface.grid, 1.0));
}

fn into_background(color: vec3f, world: vec3f) -> vec3f {
    // Perspective crowds the distance together, so it fades by the inverse, which is even on the screen.
    let gone = smoothstep(0.0, 1.0, (1.0 - FADE_START * frame.horizon / max(length(world), 1e-9)) / (1.0 - FADE_START));
    let root = mix(sqrt(max(color, vec3f(0.0))), sqrt(frame.background), gone);
    return root * root;
}

// The share of the light that a floor reflects as a mirror does.
fn polish(material: Material) -> f32 {
    return saturate(1.0 - material.roughness / MATT) * (POLISH + fresnel(material.facing, material.roughness));
}

// The things that the floor mirrors at a point, times their cover, and the cover.
fn mirror_image(material: Material, world: vec3f) -> vec4f {
    let is_the_mirror = dot(material.normal, frame.mirror.xyz) > 0.999
        && abs(height_over(frame.mirror, world)) < 1e-3 * frame.horizon;
    let uv = on_screen(world).xy;
    let blur = frame.hairline * (1.0 + 90.0 * material.roughness * material.roughness);
    return blurred(mirrored, vec2f(1.0 - uv.x, uv.y), blur, select(0, 2 * frame.blur_taps, is_the_mirror));
}

// Lays the floor's reflections over its own colour.
fn polished(material: Material, world: vec3f, diffuse: vec3f, light: Light) -> vec3f {
    let image = mirror_image(material, world);
    let highlight = 0.3 * light.direct * lamp(reflect(-material.to_eye, material.normal), material.roughness);
    return mix(diffuse, image.rgb + (1.0 - image.a) * (frame.background + highlight), polish(material));
}
