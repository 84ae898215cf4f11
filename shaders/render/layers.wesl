// The passes that come before the picture, and draw the textures of `maps.wesl`. Their light is linear.

import package::render::floor::{floor_color, into_background};
import package::render::frame::{frame, height_over};
import package::render::jelly::{clouded, dyed, pack_wall, quick_jelly, wall_at};
import package::render::maps::{comparison, front_depth_at, on_screen, opaque_map};
import package::render::material::{diffuse_light, gloss, material_of, plain_material};
import package::render::section::{Cap, cut_open};
import package::render::shadows::quick_light;
import package::render::vertices::Surface;

// Two depths are of one surface if they differ by less than this share.
const SAME_DEPTH = 2e-3;
// What a surface sends on to its neighbours, of the light that it hides from them.
const BOUNCE = 0.3;

// Multiplies the lamp's light by what a clear thing lets through. The wall that it goes in by stands for a whole
// jelly, which as a lens gathers light from its rim.
@fragment
fn tint_fragment(surface: Surface) -> @location(0) vec4f {
    let material = material_of(surface, true);
    let point = (frame.sun_from_world * vec4f(surface.world, 1.0)).xyz;
    let facing = dot(material.normal, frame.to_sun);
    let passed = dyed(material.color, 2.0) * (1.0 - 0.6 * clouded(material.translucency, 1.0)) * (0.2 + 1.1 * facing * facing);
    let sheet = material.translucency * material.translucency * sqrt(material.color);
    let is_reached = textureSampleCompareLevel(opaque_map, comparison, point.xy, point.z);
    return vec4f(mix(vec3f(1.0), select(sheet, passed, material.thickness > 0.0), is_reached), 0.0);
}

@fragment
fn front_fragment(surface: Surface) -> @location(0) vec4f {
    return vec4f(BOUNCE * (1.0 + 0.6 * surface.finish.z) * saturate(surface.color), 0.0);
}

@fragment
fn section_front_fragment(surface: Surface, @builtin(front_facing) front: bool) -> Cap {
    let section = cut_open(surface, front);
    if section.is_gone {
        discard;
    }
    return Cap(vec4f(BOUNCE * saturate(surface.color), 1.0 + f32(section.is_face)), section.depth);
}

@fragment
fn far_side_fragment(surface: Surface) -> @location(0) vec4f {
    return pack_wall(plain_material(surface, true).normal, on_screen(surface.world).z);
}

fn quick_shade(surface: Surface, front: bool) -> vec3f {
    let material = material_of(surface, front);
    let light = quick_light(surface.world, material.normal);
    return material.color * diffuse_light(material.normal, light) + (1.0 - material.sheen) * gloss(material, light);
}

// Also draws the floor's mirror image, which leaves out what is under the floor.
@fragment
fn backdrop_fragment(surface: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let color = quick_shade(surface, front);
    if height_over(frame.mirror, surface.world) < 0.0 {
        discard;
    }
    return vec4f(color, 1.0);
}

fn is_before_far_side(screen: vec3f) -> bool {
    let wall = wall_at(screen.xy);
    return wall.cover > 0.0 && screen.z < wall.depth;
}

// A skin in a jelly is left out of the backdrop, where rays that pass it would meet it a second time.
@fragment
fn skin_backdrop_fragment(surface: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let color = quick_shade(surface, front);
    if is_before_far_side(on_screen(surface.world)) {
        discard;
    }
    return vec4f(color, 1.0);
}

@fragment
fn inclusion_fragment(surface: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let material = material_of(surface, front);
    let screen = on_screen(surface.world);
    let below = screen.z - front_depth_at(screen.xy);
    if below < SAME_DEPTH * screen.z || !is_before_far_side(screen) {
        discard;
    }
    // The jelly's own shadow would dye it a second time.
    var light = quick_light(surface.world, material.normal);
    light.direct = 0.7;
    return vec4f(material.color * diffuse_light(material.normal, light) + 0.5 * gloss(material, light), below);
}

@fragment
fn plane_backdrop_fragment(surface: Surface) -> @location(0) vec4f {
    let material = material_of(surface, true);
    let color = floor_color(material, surface);
    let light = diffuse_light(material.normal, quick_light(surface.world, material.normal));
    return vec4f(into_background(color * light, surface.world), 1.0);
}

// Clear things behind the nearest.
@fragment
fn clear_backdrop_fragment(surface: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let material = material_of(surface, front);
    let screen = on_screen(surface.world);
    if screen.z - front_depth_at(screen.xy) < SAME_DEPTH * screen.z {
        discard;
    }
    return quick_jelly(material, quick_light(surface.world, material.normal));
}

@fragment
fn clear_mirrored_fragment(surface: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let material = material_of(surface, front);
    if height_over(frame.mirror, surface.world) < 0.0 {
        discard;
    }
    return quick_jelly(material, quick_light(surface.world, material.normal));
}
