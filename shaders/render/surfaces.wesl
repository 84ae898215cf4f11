// The surfaces in the picture itself.

import package::render::floor::{floor_color, grid_marks, into_background, marked, mirror_image, polish, polished};
import package::render::frame::{frame, largest, srgb_from_linear, to_target};
import package::render::jelly::{shade_film, shade_jelly};
import package::render::lighting::tone_map;
import package::render::material::{backlight, diffuse_light, material_of, shade};
import package::render::section::{Cap, cut_open};
import package::render::shadows::{Light, light_at};
import package::render::vertices::Surface;

@fragment
fn opaque_fragment(surface: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let material = material_of(surface, front);
    let light = light_at(surface.world, material.normal, surface.clip.xy);
    return to_target(tone_map(shade(material, light) + backlight(material, surface.world)), 1.0);
}

@fragment
fn jelly_fragment(surface: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let material = material_of(surface, front);
    let light = light_at(surface.world, material.normal, surface.clip.xy);
    return to_target(tone_map(shade_jelly(material, surface.world, light, surface.clip.xy)), 1.0);
}

@fragment
fn film_fragment(surface: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let material = material_of(surface, front);
    let light = light_at(surface.world, material.normal, surface.clip.xy);
    let opaque = shade(material, light) + backlight(material, surface.world);
    return to_target(tone_map(shade_film(material, surface.world, opaque, light)), 1.0);
}

// A body while what is under its skin is on show: matt, so that its shape reads and no highlight hides a line.
@fragment
fn section_fragment(surface: Surface, @builtin(front_facing) front: bool) -> Cap {
    let material = material_of(surface, front);
    let section = cut_open(surface, front);
    if section.is_gone {
        discard;
    }
    let light = diffuse_light(material.normal, light_at(surface.world, material.normal, surface.clip.xy));
    let skin = material.color * light * (0.55 + 0.6 * sqrt(material.facing));
    let face = mix(material.color, vec3f(1.0), 0.6) * 0.9;
    return Cap(to_target(tone_map(select(skin, face, section.is_face)), 1.0), section.depth);
}

fn shade_plane(surface: Surface, is_polished: bool) -> vec4f {
    let material = material_of(surface, true);
    let light = light_at(surface.world, material.normal, surface.clip.xy);
    var color = floor_color(material, surface) * diffuse_light(material.normal, light);
    if is_polished {
        color = polished(material, surface.world, color, light);
    }
    return to_target(into_background(tone_map(color), surface.world), 1.0);
}

@fragment
fn plane_fragment(surface: Surface) -> @location(0) vec4f {
    return shade_plane(surface, false);
}

// For a scene with a mirror.
@fragment
fn polished_fragment(surface: Surface) -> @location(0) vec4f {
    return shade_plane(surface, true);
}

// A plane in a picture with a transparent background. Over white, it would be as dark as its shadows make it.
// The colour is premultiplied, and encoded like the bytes that it will be laid over.
@fragment
fn catcher_fragment(surface: Surface) -> @location(0) vec4f {
    let material = material_of(surface, true);
    let open = diffuse_light(material.normal, Light(1.0, vec3f(0.0), vec3f(1.0)));
    let light = diffuse_light(material.normal, light_at(surface.world, material.normal, surface.clip.xy));
    let left = srgb_from_linear(saturate((light + 1e-4) / (open + 1e-4)));
    let shadow = largest(1.0 - left);
    let image = mirror_image(material, surface.world);
    let cover = image.a * polish(material);
    return mix(vec4f(left - (1.0 - shadow), shadow), to_target(tone_map(image.rgb / max(image.a, 1e-3)), 1.0), cover);
}

// Sensors: glass that is denser at its rim.
@fragment
fn ghost_fragment(surface: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let material = material_of(surface, front);
    let rim = 1.0 - material.facing;
    let light = 0.75 + 0.35 * dot(material.normal, frame.to_sun);
    return to_target(material.color * light, saturate(surface.style.w * (0.85 + 0.6 * rim * rim)));
}

@fragment
fn flat_fragment(surface: Surface) -> @location(0) vec4f {
    return to_target(material_of(surface, true).color, surface.style.w);
}

// The sheet that a 2D world is drawn on.
@fragment
fn paper_fragment(surface: Surface) -> @location(0) vec4f {
    return to_target(marked(frame.background, 0.45 * grid_marks(surface.grid, 0.0)), 1.0);
}
