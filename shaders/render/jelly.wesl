// Clear things. A ray is bent as it goes in, dyed on its way by Beer's law, and bent again or mirrored at the far
// side, which is looked up in the picture (Wyman 2005). What is cloudy in it glows.

import package::render::frame::{HAS_INCLUSIONS, IS_DRAFT, frame, is_set, largest};
import package::render::lighting::{ambient_light, fresnel, lamp, surroundings};
import package::render::maps::{
    GOLDEN_TURN, backdrop, backdrop_depth_at, blurred, far_sides, inclusions, on_screen, smooth_sampler, texel_at
};
import package::render::material::{Material, backlight, diffuse_light, gloss};
import package::render::shadows::{Light, sunlight_inside};

// That of gelatine.
const REFRACTIVE_INDEX = 1.34;
// The share of its colour's depth that light takes on over a mean path. It passes twice to light the floor and return.
const DYE = 0.6;
// Inclusions are shifted as if they lay this share of the thickness deep. Their true depth would tear their outlines.
const INCLUSION_DEPTH = 0.12;

struct Wall {
    // Outward.
    normal: vec3f,
    depth: f32,
    // 0 where there is none.
    cover: f32,
}

// A wall's normal faces away from the eye, so two numbers in a stereographic projection hold it. They and the
// depth can then be filtered, and divided by the cover.
fn pack_wall(normal: vec3f, depth: f32) -> vec4f {
    let away = dot(normal, cross(frame.up, frame.right));
    return vec4f(vec2f(dot(normal, frame.right), dot(normal, frame.up)) / max(1.0 + away, 0.1), depth - frame.focus, 1.0);
}

fn wall_at(uv: vec2f) -> Wall {
    let found = textureSampleLevel(far_sides, smooth_sampler, uv, 0.0);
    let packed = found.xyz / max(found.a, 1e-3);
    let square = dot(packed.xy, packed.xy);
    let normal = 2.0 * (packed.x * frame.right + packed.y * frame.up) + (1.0 - square) * cross(frame.up, frame.right);
    return Wall(normal / (1.0 + square), packed.z + frame.focus, found.a);
}

// What is left of white light after this many mean paths.
fn dyed(color: vec3f, paths: f32) -> vec3f {
    let dye = max(color, vec3f(1e-3));
    // A dye takes away the other colours, and little of its own.
    return pow(dye / sqrt(largest(dye)), vec3f(DYE * paths));
}

// The share of a ray that has met something cloudy after this many mean paths.
fn clouded(translucency: f32, paths: f32) -> f32 {
    return 1.0 - exp(-1.15 * paths * (1.0 - translucency) / max(translucency, 0.01));
}

// What a ray that leaves the far side at `exit` meets. `gap` is how far behind that the backdrop is.
fn beyond(exit: vec3f, ray: vec3f, gap: f32, own: vec3f, blur: f32) -> vec3f {
    let uv = on_screen(exit + gap * ray).xy;
    if IS_DRAFT {
        return textureSampleLevel(backdrop, smooth_sampler, uv, 0.0).rgb;
    }
    // What stands in front of the jelly cannot be seen through it.
    let is_behind = backdrop_depth_at(uv) > own.z;
    return blurred(backdrop, select(own.xy, uv, is_behind), blur, frame.blur_taps).rgb;
}

// The colour of the inclusions times their cover, and the cover.
fn inclusions_at(uv: vec2f, material: Material, glow: vec3f) -> vec4f {
    let size = textureDimensions(inclusions);
    let taps = frame.blur_taps;
    var spoke = vec2f(1.2, 0.0);
    var sum = vec4f(0.0);
    var depths = 0.0;
    for (var tap = 0; tap < taps; tap++) {
        let found = textureLoad(inclusions, texel_at(uv + spoke * sqrt((f32(tap) + 0.5) / f32(taps)) / vec2f(size), size), 0);
        sum += vec4f(found.rgb, f32(found.a > 0.0));
        depths += found.a;
        spoke = GOLDEN_TURN * spoke;
    }
    let paths = 0.4 + depths / (max(sum.a, 1.0) * material.thickness);
    let seen = mix(sum.rgb * dyed(material.color, paths), sum.a * glow, 0.6 * clouded(material.translucency, paths));
    return vec4f(seen, sum.a) / f32(taps);
}

fn shade_jelly(material: Material, world: vec3f, light: Light, pixel: vec2f) -> vec3f {
    let own = on_screen(world);
    let thickness = material.thickness;
    let ray = refract(-material.to_eye, material.normal, 1.0 / REFRACTIVE_INDEX);

    // The way straight through says about where the bent ray ends, and the wall that is seen there says it better.
    let straight = wall_at(own.xy);
    let guess = clamp(straight.depth - own.z, 0.0, 3.0 * thickness) * straight.cover;
    let there = wall_at(on_screen(world + max(guess, 0.5 * thickness) * ray).xy);
    let trust = there.cover * saturate(4.0 * (there.depth - own.z) / thickness);
    let length_inside = mix(guess, clamp(there.depth - own.z, 0.0, 3.0 * thickness), 0.6 * trust);
    let wall = normalize(mix(straight.normal, there.normal, trust) + 0.01 * ray);
    let exit = world + length_inside * ray;
    let paths = 0.25 + length_inside / thickness;

    // Past the critical angle the wall is a mirror, except where it touches something.
    let behind = on_screen(exit);
    let gap = clamp(backdrop_depth_at(behind.xy) - mix(straight.depth, there.depth, trust), 0.0, thickness);
    let cosine = saturate(dot(ray, wall));
    let sine_squared = REFRACTIVE_INDEX * REFRACTIVE_INDEX * (1.0 - cosine * cosine);
    let is_free = smoothstep(0.02, 0.25, gap / thickness);
    let mirror = smoothstep(0.7, 1.15, sine_squared) * is_free;
    let passed = normalize(REFRACTIVE_INDEX * (ray - cosine * wall) + sqrt(max(1.0 - sine_squared, 0.02)) * wall);
    let turned = reflect(ray, wall);
    let blur = frame.hairline * (1.0 + 40.0 * material.roughness * material.roughness + 5.0 * (1.0 - material.translucency));
    // What the jelly lies on is lit only through it, which the backdrop does not know of.
    let through = beyond(exit, passed, gap, own, blur) * mix(0.85 * dyed(material.color, 0.6), vec3f(1.0), is_free);
    let inner_roughness = material.roughness + 0.12;
    let lights = surroundings(turned, inner_roughness) + 0.25 * lamp(turned, inner_roughness);
    let returned = 0.75 * beyond(exit, turned, 0.7 * thickness, own, blur) * dyed(material.color, 0.6);
    var clear = (mix(through, returned, mirror) + (0.05 + 0.2 * mirror) * lights) * dyed(material.color, paths);

    // The lamp's light gathers on the side away from it, as in a lens.
    let inside = sunlight_inside(world + 0.3 * length_inside * ray, thickness, pixel);
    let lens = smoothstep(-0.12, 0.4, dot(ray + material.to_eye, frame.to_sun));
    let glow = (frame.sun_color * inside * (0.65 + 2.2 * lens) + 0.7 * ambient_light(material.normal) * light.sky)
        * material.color * dyed(material.color, 0.5 * paths);
    // Some of it is trapped between the walls, and shows where they mirror and nothing brighter lies behind.
    clear += (0.08 + 0.4 * mirror) * glow * saturate(1.0 - 2.0 * largest(clear));
    clear = mix(clear, glow, clouded(material.translucency, paths));

    if is_set(HAS_INCLUSIONS) {
        let held = inclusions_at(on_screen(world + INCLUSION_DEPTH * thickness * ray).xy, material, glow);
        clear = clear * (1.0 - held.a) + held.rgb;
    }

    // What is barely clear looks as it would if it were opaque.
    let waxy = material.color * diffuse_light(material.normal, light) + backlight(material, world);
    let body = mix(waxy, clear, smoothstep(0.15, 0.6, material.translucency));
    return body * (1.0 - fresnel(material.facing, material.roughness)) + gloss(material, light);
}

// A clear sheet bends no ray.
fn shade_film(material: Material, world: vec3f, opaque: vec3f, light: Light) -> vec3f {
    let blur = frame.hairline * (1.0 + 8.0 * material.roughness);
    let behind = blurred(backdrop, on_screen(world).xy, blur, frame.blur_taps).rgb;
    let clear = behind * sqrt(material.color) + (1.0 - material.sheen) * gloss(material, light);
    return mix(opaque, clear, material.translucency * material.translucency * (0.5 + 0.5 * material.facing));
}

// A clear thing that is itself seen through another, or mirrored: a colour and an opacity.
fn quick_jelly(material: Material, light: Light) -> vec4f {
    let glow = material.color * dyed(material.color, 0.8 * material.facing) * (0.35 + 0.6 * diffuse_light(material.normal, light));
    let clarity = material.translucency * material.translucency * select(0.9, 0.3, material.thickness > 0.0);
    return vec4f(glow + gloss(material, light), 1.0 - clarity);
}
