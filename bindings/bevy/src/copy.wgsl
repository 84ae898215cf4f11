// Writes a surface's positions and normals into the vertices of a Bevy mesh, in its entity's own frame.

struct Transfer {
    local_from_world: mat4x4<f32>,
    world_from_local: mat4x4<f32>,
    // The surface's place among the solver's vertices.
    first: u32,
    count: u32,
    // The floats in one of Bevy's vertices, of which the position and the normal are the first six.
    stride: u32,
}

struct Vertex {
    position: vec3<f32>,
    normal: vec3<f32>,
}

@group(0) @binding(0) var<uniform> transfer: Transfer;
@group(0) @binding(1) var<storage, read> solved: array<Vertex>;
@group(0) @binding(2) var<storage, read_write> floats: array<f32>;

fn store(at: u32, vector: vec3<f32>) {
    floats[at] = vector.x;
    floats[at + 1u] = vector.y;
    floats[at + 2u] = vector.z;
}

@compute @workgroup_size(256)
fn copy_vertices(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= transfer.count {
        return;
    }
    let vertex = solved[transfer.first + id.x];
    let at = id.x * transfer.stride;
    store(at, (transfer.local_from_world * vec4(vertex.position, 1.0)).xyz);
    // Bevy takes a normal to the world by the inverse transpose, and then normalises it. The transpose undoes that.
    store(at + 3u, (vec4(vertex.normal, 0.0) * transfer.world_from_local).xyz);
}
