// The fragment stages of everything that has a surface.

import package::render::frame::{frame, strain_color, to_target};
import package::render::lighting::{SUN_STRENGTH, ambient_light, reflection, tone_map};
import package::render::shadows::{hard_sunlight, skylight, smooth_sampler, sunlight, sunlight_inside};
import package::render::vertices::Surface;

// The scene without the near side of translucent things, at half size: what shows through them.
@group(1) @binding(6) var backdrop: texture_2d<f32>;
@group(2) @binding(0) var albedo_map: texture_2d<f32>;
@group(2) @binding(1) var albedo_sampler: sampler;

fn albedo(surface: Surface) -> vec3f {
    let step_x = dpdx(surface.uv);
    let step_y = dpdy(surface.uv);
    var color = max(surface.color, vec3f(0.0));
    if surface.finish.z > 0.5 {
        color *= textureSampleGrad(albedo_map, albedo_sampler, surface.uv, step_x, step_y).rgb;
    }
    if surface.shows_strain > 0.5 {
        color = strain_color(surface.strain);
    }
    return color;
}

// Both sides of a surface are lit as its outside.
fn facing_normal(surface: Surface, front: bool) -> vec3f {
    let normal = surface.normal / max(length(surface.normal), 1e-12);
    return select(-normal, normal, front);
}

fn diffuse_light(normal: vec3f, sun: vec4f, sky: f32) -> vec3f {
    let direct = SUN_STRENGTH * saturate(dot(normal, frame.to_sun)) * frame.sun_color;
    return direct * (sun.a * (0.75 + 0.25 * sky) + sun.rgb) + ambient_light(normal) * sky;
}

fn quick_light(world: vec3f, normal: vec3f) -> vec3f {
    return diffuse_light(normal, vec4f(0.0, 0.0, 0.0, hard_sunlight(world, normal)), 1.0);
}

@fragment
fn opaque_fragment(surface: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let color = albedo(surface);
    let normal = facing_normal(surface, front);
    let to_eye = normalize(frame.eye - surface.world);
    let sun = sunlight(surface.world, normal, surface.clip.xy);
    let sky = skylight(surface.world, normal);
    let lit = sun.a * saturate(4.0 * dot(normal, frame.to_sun));
    // Light that a strong colour bounces between its own folds deepens it instead of greying it.
    let shade = color * (diffuse_light(normal, sun, sky) + 0.25 * frame.ambient * color * (1.0 - sky));
    // The fibres of a rough surface catch light at a slant, which is what shows the folds of a cloth.
    let slant = 1.0 - saturate(dot(normal, to_eye));
    let nap = smoothstep(0.8, 0.9, surface.finish.x);
    let sheen = mix(shade, shade * 0.82 + 0.4 * slant * slant * slant * sqrt(shade) * sky, nap);
    return to_target(tone_map(sheen + reflection(normal, to_eye, surface.finish.x, lit, sky * sqrt(color))), 1.0);
}

// Four taps, because jelly is cloudy and the backdrop has no anti-aliasing.
fn seen_through(uv: vec2f, blur: f32) -> vec3f {
    let a = vec2f(1.0, 0.4) * blur / frame.pixels;
    let b = vec2f(-0.4, 1.0) * blur / frame.pixels;
    let sum = textureSampleLevel(backdrop, smooth_sampler, uv + a, 0.0) + textureSampleLevel(backdrop, smooth_sampler, uv - a, 0.0)
        + textureSampleLevel(backdrop, smooth_sampler, uv + b, 0.0) + textureSampleLevel(backdrop, smooth_sampler, uv - b, 0.0);
    return sum.rgb * sum.rgb / 16.0;
}

@fragment
fn translucent_fragment(surface: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let color = max(albedo(surface), vec3f(1e-3));
    let translucency = select(surface.translucency, 0.0, surface.shows_strain > 0.5);
    let thickness = surface.finish.y;
    let normal = facing_normal(surface, front);
    let to_eye = normalize(frame.eye - surface.world);
    let facing = saturate(dot(normal, to_eye));
    let sunward = dot(normal, frame.to_sun);
    let sun = sunlight(surface.world, normal, surface.clip.xy);
    let sky = skylight(surface.world, normal);
    var shade = color * diffuse_light(normal, sun, sky);

    let bent = refract(-to_eye, normal, 0.75) + to_eye;
    let exit = frame.clip_from_world * vec4f(surface.world + 0.8 * thickness * bent, 1.0);
    let behind = seen_through(vec2f(0.5, -0.5) * exit.xy / exit.w + 0.5, frame.hairline * (1.5 + 8.0 * surface.finish.x));
    if thickness > 0.0 {
        // The lamp's light gathers on the side away from it, as in a lens.
        let inside = sunlight_inside(surface.world, normal, thickness);
        let lens = smoothstep(-0.12, 0.4, dot(bent, frame.to_sun));
        let glow = frame.sun_color * inside * (0.5 + 3.6 * lens) + 0.65 * ambient_light(normal) * sky;
        // Long paths deepen the colour and short ones pale it, as with any dye.
        let scattered = pow(color, vec3f(1.9 - 0.7 * lens - 0.3 * inside)) * glow;
        let transmitted = behind * pow(color, vec3f(1.45 - 0.7 * facing)) * (0.9 + 0.75 * facing);
        let jelly = mix(scattered, transmitted, 0.8 * pow(translucency, 0.6));
        shade = mix(shade, jelly, saturate(1.5 * translucency));
    } else {
        let backlight = SUN_STRENGTH * saturate(-sunward) * hard_sunlight(surface.world, -normal);
        shade += color * sqrt(color) * frame.sun_color * backlight * sqrt(translucency);
        shade = mix(shade, behind * sqrt(color), translucency * translucency * (0.5 + 0.5 * facing));
    }
    let lit = sun.a * saturate(4.0 * sunward);
    return to_target(tone_map(shade + reflection(normal, to_eye, surface.finish.x, lit, sky * sqrt(color))), 1.0);
}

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

fn into_background(color: vec3f, world: vec3f) -> vec3f {
    return mix(color, frame.background, smoothstep(0.15, 1.0, length(world) / frame.horizon));
}

@fragment
fn plane_fragment(surface: Surface) -> @location(0) vec4f {
    let color = marked(surface.color, grid_marks(surface.uv, 1.0));
    let normal = normalize(surface.normal);
    let sun = sunlight(surface.world, normal, surface.clip.xy);
    var shade = color * diffuse_light(normal, sun, skylight(surface.world, normal));
    if surface.finish.x < 0.6 {
        let gloss = 1.0 - surface.finish.x / 0.6;
        shade += gloss * reflection(normal, normalize(frame.eye - surface.world), surface.finish.x, sun.a, vec3f(1.0));
    }
    return to_target(into_background(tone_map(shade), surface.world), 1.0);
}

// The backdrop holds square roots, which keeps the darks in 8 bits and still multiplies.
@fragment
fn opaque_backdrop_fragment(surface: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    return vec4f(sqrt(albedo(surface) * quick_light(surface.world, facing_normal(surface, front))), 1.0);
}

@fragment
fn plane_backdrop_fragment(surface: Surface) -> @location(0) vec4f {
    let color = marked(surface.color, grid_marks(surface.uv, 1.0)) * quick_light(surface.world, normalize(surface.normal));
    return vec4f(sqrt(into_background(color, surface.world)), 1.0);
}

// Multiplies the backdrop by a body's far side, which mirrors more than it passes at a slant.
@fragment
fn far_side_fragment(surface: Surface) -> @location(0) vec4f {
    let normal = facing_normal(surface, false);
    let facing = saturate(dot(normal, normalize(frame.eye - surface.world)));
    let passed = pow(max(surface.color, vec3f(1e-3)), vec3f(0.42 - 0.3 * facing));
    return vec4f(passed * (0.72 + 0.2 * facing + 0.08 * dot(normal, frame.to_sun)), 1.0);
}

@fragment
fn caster_fragment(surface: Surface) -> @location(0) vec4f {
    return vec4f(sqrt(surface.translucency) * surface.translucency * surface.color * 1.15, 1.0);
}

// Sensors, and skins while what is under them is on show: glass that is denser at its rim.
@fragment
fn ghost_fragment(surface: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let color = albedo(surface);
    let normal = facing_normal(surface, front);
    let rim = 1.0 - saturate(dot(normal, normalize(frame.eye - surface.world)));
    let light = 0.75 + 0.35 * dot(normal, frame.to_sun);
    return to_target(color * light, saturate(surface.finish.w * (0.85 + 0.6 * rim * rim)));
}

@fragment
fn flat_fragment(surface: Surface) -> @location(0) vec4f {
    return to_target(albedo(surface), surface.finish.w);
}

// The sheet that a 2D world is drawn on.
@fragment
fn paper_fragment(surface: Surface) -> @location(0) vec4f {
    return to_target(marked(frame.background, 0.45 * grid_marks(surface.uv, 0.0)), 1.0);
}
