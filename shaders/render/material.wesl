// What a point of a surface is made of, and how one that is not clear returns light.

import package::render::frame::{frame, largest, strain_color};
import package::render::lighting::{ambient_light, fresnel, lamp, surroundings};
import package::render::shadows::{Light, hard_sunlight};
import package::render::vertices::Surface;
import package::render_shared::SUN_STRENGTH;

@group(2) @binding(0) var albedo_map: texture_2d<f32>;
@group(2) @binding(1) var albedo_sampler: sampler;

struct Material {
    color: vec3f,
    roughness: f32,
    sheen: f32,
    translucency: f32,
    // The mean length of a path through it, m; 0 for a sheet.
    thickness: f32,
    // On the side that is seen: both are lit as the outside.
    normal: vec3f,
    to_eye: vec3f,
    // The cosine between those two.
    facing: f32,
}

// Without the texture, for passes that need only a rough colour.
fn plain_material(surface: Surface, front: bool) -> Material {
    let outward = surface.normal / max(length(surface.normal), 1e-12);
    let normal = select(-outward, outward, front);
    let to_eye = normalize(frame.eye - surface.world);
    let color = max(surface.color, vec3f(0.0));
    let finish = surface.finish;
    return Material(color, finish.x, finish.y, finish.z, finish.w, normal, to_eye, saturate(dot(normal, to_eye)));
}

fn material_of(surface: Surface, front: bool) -> Material {
    let step_x = dpdx(surface.uv);
    let step_y = dpdy(surface.uv);
    var material = plain_material(surface, front);
    if surface.style.x > 0.5 {
        material.color *= textureSampleGrad(albedo_map, albedo_sampler, surface.uv, step_x, step_y).rgb;
    }
    if surface.style.y > 0.5 {
        material.color = strain_color(surface.strain);
        material.translucency = 0.0;
    }
    return material;
}

fn diffuse_light(normal: vec3f, light: Light) -> vec3f {
    let sun = SUN_STRENGTH * saturate(dot(normal, frame.to_sun)) * frame.sun_color;
    return sun * (light.direct + light.tinted) * (0.5 + 0.5 * light.sky) + ambient_light(normal) * light.sky;
}

fn mirrored_light(material: Material, roughness: f32, light: Light) -> vec3f {
    let ray = reflect(-material.to_eye, material.normal);
    let lit = light.direct * saturate(4.0 * dot(material.normal, frame.to_sun));
    return lit * lamp(ray, roughness) + light.sky * surroundings(ray, roughness);
}

// The share of light that a smooth coat reflects, as white.
fn coat(material: Material) -> f32 {
    return fresnel(material.facing, material.roughness) * (1.0 - 0.7 * material.roughness);
}

fn gloss(material: Material, light: Light) -> vec3f {
    return coat(material) * mirrored_light(material, material.roughness, light);
}

// Fabric has no coat. Smooth threads reflect in their own colour, which makes satin bright along a fold and
// deep beside it. The loose fibres of rough ones catch light at a slant.
fn fabric(material: Material, diffuse: vec3f, reflected: vec3f, light: Light) -> vec3f {
    let luster = saturate(1.7 - 2.0 * material.roughness);
    let fibre = mix(material.color, sqrt(material.color * largest(material.color)), 0.55);
    let satin = 0.3 * fibre * reflected;
    let slant = 1.0 - material.facing;
    let nap = 0.42 * slant * slant * slant * sqrt(material.color) * (diffuse_light(material.normal, light) + 0.3 * light.sky);
    return diffuse * (0.9 - 0.42 * luster) + luster * satin + nap;
}

// The lamp's light that comes through from behind, as through a balloon or a curtain.
fn backlight(material: Material, world: vec3f) -> vec3f {
    if material.translucency == 0.0 {
        return vec3f(0.0);
    }
    let behind = saturate(-dot(material.normal, frame.to_sun)) * hard_sunlight(world, -material.normal);
    // Some of it wanders round inside a closed shape, and fills its shade.
    let through = SUN_STRENGTH * behind + select(0.0, 0.35 * material.facing, material.thickness > 0.0);
    return material.color * sqrt(material.color) * frame.sun_color * through * sqrt(material.translucency);
}

// The light that leaves an opaque surface for the eye.
fn shade(material: Material, light: Light) -> vec3f {
    // Light that a strong colour bounces between its own folds deepens it instead of greying it.
    let bounced = 0.2 * frame.ambient * material.color * (1.0 - light.sky);
    let diffuse = material.color * (diffuse_light(material.normal, light) + bounced);
    // Threads blur a reflection even if they are smooth.
    let reflected = mirrored_light(material, mix(material.roughness, 0.25 + 0.65 * material.roughness, material.sheen), light);
    return mix(diffuse + coat(material) * reflected, fabric(material, diffuse, reflected, light), material.sheen);
}
