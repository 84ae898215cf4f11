// Gives each drawn vertex its normal and its strain, from the triangles around it.

import package::common::body_state::origin_of;
import package::common::dispatch::Task;
import package::common::math::{TINY, ZERO, direction, square};
import package::common::meshes::{shapes, skinned, vertices};
import package::common::skeletons::pose_origin;
import package::common::topology::{duo_at, list_of, word_at};
import package::config::{HAS_CURVES, TASK_LANES};
import package::records::load_mesh;
import package::shared::{Mesh, NONE, NO_CURVES, Vertex};

// An edge shorter than this at rest, m, would show only rounding as its strain.
const MIN_STRAINED_EDGE = 1e-5;
const MIN_DIVISOR = 1e-12;

fn rest_of(mesh: Mesh, source: u32) -> vec3<f32> {
    let word = mesh.shape + source * 3u;
    return bitcast<vec3<f32>>(vec3(shapes[word], shapes[word + 1u], shapes[word + 2u]));
}

fn skinned_at(mesh: Mesh, source: u32) -> vec3<f32> {
    return skinned[mesh.skinned + source].xyz;
}

fn shade(mesh: Mesh, origin: vec3<f32>, vertex: u32) -> Vertex {
    let source_and_fan = duo_at(mesh.sources + 2u * vertex);
    let fan = list_of(mesh.fans, source_and_fan.y);
    var normal = ZERO;
    var strain = 0.0;
    for (var entry = fan.x; entry < fan.y; entry++) {
        // An entry is where a triangle starts, and which of its corners this vertex is.
        let triangle = mesh.shape + (word_at(entry) >> 2u);
        let corner = word_at(entry) & 3u;
        let a = shapes[triangle + corner];
        let b = shapes[triangle + (corner + 1u) % 3u];
        let c = shapes[triangle + (corner + 2u) % 3u];
        var edge = skinned_at(mesh, b) - skinned_at(mesh, a);
        normal += cross(edge, skinned_at(mesh, c) - skinned_at(mesh, a));
        if HAS_CURVES && mesh.curves != NO_CURVES {
            // Curves are longer than the threads that they stand for.
            edge = skinned[mesh.straight + b].xyz - skinned[mesh.straight + a].xyz;
        }
        let rest = distance(rest_of(mesh, a), rest_of(mesh, b));
        let stretch = select(0.0, length(edge) / max(rest, MIN_DIVISOR) - 1.0, rest > MIN_STRAINED_EDGE);
        strain = select(strain, stretch, abs(stretch) > abs(strain));
    }
    if HAS_CURVES && mesh.normals != NONE {
        normal = skinned[mesh.normals + source_and_fan.x].xyz;
    }
    normal = select(vec3(0.0, 1.0, 0.0), direction(normal), square(normal) > TINY);
    return Vertex(origin + skinned_at(mesh, source_and_fan.x), strain, normal, 0.0);
}

fn run(task: Task, lane: u32) {
    let mesh = load_mesh(task.record);
    @if(characters)
    if mesh.pose != NONE {
        // A skeleton stretches the skin with no force, so that is no strain.
        for (var vertex = task.first + lane; vertex < task.first + task.count; vertex += TASK_LANES) {
            let shaded = shade(mesh, pose_origin(mesh.pose), vertex);
            vertices[mesh.vertices + vertex] = Vertex(shaded.position, 0.0, shaded.normal, 0.0);
        }
        return;
    }
    for (var vertex = task.first + lane; vertex < task.first + task.count; vertex += TASK_LANES) {
        vertices[mesh.vertices + vertex] = shade(mesh, origin_of(task.owner), vertex);
    }
}
