// The visible meshes: `skin` moves their vertices with the particles, and `shade` gives each drawn
// vertex its normal and strain from the triangles around it.

@group(0) @binding(0) var<storage, read> particles: array<Quad>;
@group(0) @binding(1) var<storage, read> scratch: array<Quad>;
@group(0) @binding(2) var<storage, read> bindings: array<Binding>;
// For each drawn vertex: its source vertex, and where its fan starts and ends. Then the fans.
@group(0) @binding(3) var<storage, read> fans: array<u32>;
// The rest position of every source vertex, then every triangle.
@group(0) @binding(4) var<storage, read> shape: array<u32>;
// Relative to the body's origin.
@group(0) @binding(5) var<storage, read_write> skinned: array<vec4<f32>>;
@group(0) @binding(6) var<storage, read_write> vertices: array<Vertex>;

// Between frames every particle is in its own place.
fn home(point: u32) -> u32 {
    return point;
}

@compute @workgroup_size(LANES)
fn skin(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let index = thread_index(group, lane);
    if index < arrayLength(&skinned) {
        skinned[index] = vec4(bound_position(bindings[index]), 0.0);
    }
}

fn rest_of(vertex: u32) -> vec3<f32> {
    return bitcast<vec3<f32>>(vec3(shape[vertex * 3u], shape[vertex * 3u + 1u], shape[vertex * 3u + 2u]));
}

@compute @workgroup_size(LANES)
fn shade(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let index = thread_index(group, lane);
    if index >= arrayLength(&vertices) {
        return;
    }
    let source = fans[index * 3u];
    var normal = ZERO;
    var strain = 0.0;
    for (var entry = fans[index * 3u + 1u]; entry < fans[index * 3u + 2u]; entry++) {
        // An entry is where a triangle starts, and which of its corners this vertex is.
        let triangle = fans[entry] >> 2u;
        let corner = fans[entry] & 3u;
        let a = shape[triangle + corner];
        let b = shape[triangle + (corner + 1u) % 3u];
        let c = shape[triangle + (corner + 2u) % 3u];
        let edge = skinned[b].xyz - skinned[a].xyz;
        normal += cross(edge, skinned[c].xyz - skinned[a].xyz);
        let rest = distance(rest_of(a), rest_of(b));
        let stretch = select(0.0, length(edge) / max(rest, 1e-12) - 1.0, rest > 1e-5);
        strain = select(strain, stretch, abs(stretch) > abs(strain));
    }
    let origin = origin_of(binding_owner(bindings[source]));
    normal = select(vec3(0.0, 1.0, 0.0), direction(normal), square(normal) > TINY);
    vertices[index] = Vertex(origin + skinned[source].xyz, strain, normal, 0.0);
}
