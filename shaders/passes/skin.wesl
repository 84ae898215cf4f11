// Moves the vertices of the visible meshes with the particles that they are embedded in, and skins the characters.

import package::common::dispatch::Task;
import package::common::embedding::{bound_position, is_in_loose_cell};
import package::common::math::{ZERO, direction};
import package::common::meshes::{bindings, skinned};
import package::common::particles::position_of;
import package::common::skeletons::skinned_travel;
import package::common::smoothing::{Smoothed, along_rope, on_sheet, shell_bulge, weights_of};
import package::common::targets::target_of;
import package::common::topology::{duo_at, list_of};
import package::config::{HAS_COLLIDERS, HAS_CONTACT, HAS_CURVES, TASK_LANES};
import package::physics::supports::{clear_of_contacts, clear_of_formulas, push_on_sheet, push_on_triangle};
import package::records::load_mesh;
import package::shared::{Binding, Mesh, NONE, NO_CURVES, ON_HINGE, ON_PARTICLE, ROPE_CURVES, SHEET_CURVES};

// How near curved cloth may come to a support, as a share of the spacing. The particles usually rest 0.015 from it.
const CURVE_MARGIN = 0.007;

// As on a triangle, but along a blend of its normal and the next one's: see `src/cook/draping.rs`.
fn on_hinge(binding: Binding) -> vec3<f32> {
    let start = position_of(binding.particles.x);
    let edge = position_of(binding.particles.y) - start;
    let tip = position_of(binding.particles.z) - start;
    let wing = position_of(binding.particles.w) - start;
    let normal = mix(direction(cross(edge, tip)), direction(cross(wing, edge)), f32(binding.kind - ON_HINGE) / 255.0);
    return start + mat3x3(edge, tip, normal) * binding.place;
}

fn binding_of(mesh: Mesh, vertex: u32) -> Binding {
    var binding = bindings[mesh.bindings + vertex];
    if is_in_loose_cell(binding) {
        binding.kind += mesh.particles;
    } else {
        binding.particles += mesh.particles;
    }
    return binding;
}

fn vertex_position(binding: Binding) -> vec3<f32> {
    if binding.kind >= ON_HINGE && !is_in_loose_cell(binding) {
        return on_hinge(binding);
    }
    return bound_position(binding);
}

fn smoothed(body: u32, mesh: Mesh, binding: Binding) -> Smoothed {
    let is_rope = mesh.curves == ROPE_CURVES;
    if is_rope && binding.place.x > 0.0 && binding.particles.x < binding.particles.z {
        return along_rope(mesh, binding);
    }
    let straight = vertex_position(binding);
    var result = Smoothed(straight, straight, ZERO);
    let is_beside_particle = binding.kind == ON_PARTICLE && any(binding.place != ZERO);
    if is_rope || is_beside_particle {
        return result;
    }
    var bulge: vec3<f32>;
    var push: vec3<f32>;
    if mesh.curves == SHEET_CURVES {
        let point = on_sheet(mesh, binding);
        bulge = point.bulge;
        push = push_on_sheet(mesh, point.place);
        result.normal = point.normal;
    } else {
        bulge = shell_bulge(mesh, binding);
        push = push_on_triangle(binding.particles.xyz, weights_of(binding));
    }
    let margin = CURVE_MARGIN * mesh.spacing;
    if HAS_CONTACT {
        bulge = clear_of_contacts(binding.particles.xyz, push, bulge, margin);
    }
    result.curved += bulge;
    if HAS_COLLIDERS {
        result.curved = clear_of_formulas(body, straight, result.curved, margin);
    }
    return result;
}

fn skin_curved(mesh: Mesh, task: Task, lane: u32) {
    for (var vertex = task.first + lane; vertex < task.first + task.count; vertex += TASK_LANES) {
        let point = smoothed(task.owner, mesh, binding_of(mesh, vertex));
        skinned[mesh.skinned + vertex] = vec4(point.curved, 0.0);
        skinned[mesh.straight + vertex] = vec4(point.straight, 0.0);
        if mesh.normals != NONE {
            skinned[mesh.normals + vertex] = vec4(point.normal, 0.0);
        }
    }
}

// How far the jiggling solids in a list have taken a character's vertex from its skinned place.
fn jiggle_of(flesh: u32, vertex: u32) -> vec3<f32> {
    var sum = ZERO;
    let solids = list_of(flesh, 0u);
    for (var solid = solids.x; solid < solids.y; solid += 2u) {
        let first_and_table = duo_at(solid);
        let nodes = list_of(first_and_table.y, vertex);
        for (var node = nodes.x; node < nodes.y; node += 2u) {
            let particle = first_and_table.x + duo_at(node).x;
            sum += (position_of(particle) - target_of(particle).end) * bitcast<f32>(duo_at(node).y);
        }
    }
    return sum;
}

fn skin_character(mesh: Mesh, task: Task, lane: u32) {
    for (var vertex = task.first + lane; vertex < task.first + task.count; vertex += TASK_LANES) {
        let place = skinned_travel(mesh.pose, mesh.bindings, vertex).end;
        skinned[mesh.skinned + vertex] = vec4(place + jiggle_of(task.owner, vertex), 0.0);
    }
}

fn run(task: Task, lane: u32) {
    let mesh = load_mesh(task.record);
    @if(characters)
    if mesh.pose != NONE {
        skin_character(mesh, task, lane);
        return;
    }
    if HAS_CURVES && mesh.curves != NO_CURVES {
        skin_curved(mesh, task, lane);
        return;
    }
    for (var vertex = task.first + lane; vertex < task.first + task.count; vertex += TASK_LANES) {
        skinned[mesh.skinned + vertex] = vec4(vertex_position(binding_of(mesh, vertex)), 0.0);
    }
}
