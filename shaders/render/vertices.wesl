// The vertex stages of everything that has a surface: meshes, the balls and coils of a bare
// network, and letters.

import package::render::frame::{PIN_COLOR, Placement, STRAINED_LINKS, TAU, frame, is_set, linear_from_srgb, particles, place};

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    // Linear. At a triangle's edge it is extrapolated, and can then be below zero.
    @location(3) color: vec3f,
    @location(4) strain: f32,
    // On a plane, in m.
    @location(5) grid: vec2f,
    // The rest are the same all over a triangle. They are flat because not every GPU interpolates a constant
    // exactly, and the root of `1 - flag` is not a number if the flag comes out a little over 1.
    // Roughness, sheen, translucency, and thickness in m (0 for a sheet).
    @location(6) @interpolate(flat) finish: vec4f,
    // 1 if textured, 1 if the strain is shown in place of the colour, 1 if it is filled, and the opacity.
    @location(7) @interpolate(flat) style: vec4f,
}

struct MeshVertex {
    @location(0) position_and_strain: vec4f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    // sRGB, and translucency.
    @location(3) color: vec4f,
    // Roughness, 1 if textured, sheen, and 1 if it is filled with a lattice.
    @location(4) finish: vec4f,
    @location(5) thickness: f32,
}

@vertex
fn mesh_vertex(vertex: MeshVertex, placement: Placement) -> Surface {
    var out: Surface;
    out.world = place(placement, vec4f(vertex.position_and_strain.xyz, 1.0));
    out.clip = frame.clip_from_world * vec4f(out.world, 1.0);
    out.normal = place(placement, vec4f(vertex.normal, 0.0));
    out.uv = vertex.uv;
    out.color = mix(linear_from_srgb(vertex.color.rgb), vec3f(1.0), placement.style.y);
    out.strain = vertex.position_and_strain.w;
    out.finish = vec4f(vertex.finish.xz, vertex.color.a, vertex.thickness);
    out.style = vec4f(vertex.finish.y, placement.style.z, vertex.finish.w, placement.style.x);
    return out;
}

// A plane is a unit square that its placement stretches to the horizon.
@vertex
fn plane_vertex(vertex: MeshVertex, placement: Placement) -> Surface {
    var out: Surface;
    out.world = place(placement, vec4f(vertex.position_and_strain.xyz, 1.0));
    out.clip = frame.clip_from_world * vec4f(out.world, 1.0);
    out.normal = place(placement, vec4f(vertex.normal, 0.0));
    out.grid = vertex.position_and_strain.xz * length(out.normal);
    // The size of a corner's uv is how often the texture repeats in a metre.
    out.uv = abs(vertex.uv) * (out.grid + placement.style.xz);
    out.style.x = vertex.finish.y;
    out.color = linear_from_srgb(vertex.color.rgb);
    out.finish.x = vertex.finish.x;
    return out;
}

// A ball where both ends are one particle, otherwise a coil (or a rod, with no turns).
struct Piece {
    @location(1) ends: vec2u,
    // Radius of the ball or wire (m), radius of the coil (m), turns, rest length (m).
    @location(2) shape: vec4f,
    // sRGB, and roughness.
    @location(3) color: vec4f,
}

// The centre of the wire, in the spring's own frame with z along it.
fn coil(along: f32, span: f32, shape: vec4f) -> vec3f {
    let wound = saturate((along - 0.02) / 0.96);
    let open = smoothstep(0.0, 0.06, wound) * smoothstep(0.0, 0.06, 1.0 - wound);
    let angle = TAU * shape.z * wound;
    let lead = 0.14 * (saturate(along / 0.02) + saturate((along - 0.98) / 0.02));
    return vec3f(shape.y * open * vec2f(cos(angle), sin(angle)), span * (lead + 0.72 * wound));
}

@vertex
fn network_vertex(@location(0) grid: vec2f, piece: Piece) -> Surface {
    let first = particles[piece.ends.x];
    let around = vec2f(cos(TAU * grid.y), sin(TAU * grid.y));
    var out: Surface;
    out.color = linear_from_srgb(piece.color.rgb);
    out.world = first.xyz - frame.origin;
    if piece.ends.x == piece.ends.y {
        let polar = 0.5 * TAU * grid.x;
        out.normal = vec3f(sin(polar) * around, -cos(polar));
        out.color = select(out.color, PIN_COLOR, first.w > 0.5);
    } else {
        let between = particles[piece.ends.y].xyz - first.xyz;
        let span = max(length(between), 1e-9);
        let axis = select(vec3f(0.0, 1.0, 0.0), between / span, span > 1e-8);
        let side = normalize(cross(axis, select(vec3f(0.0, 0.0, 1.0), vec3f(1.0, 0.0, 0.0), abs(axis.z) > 0.95)));
        let basis = mat3x3f(side, cross(axis, side), axis);
        let tangent = normalize(coil(grid.x + 0.002, span, piece.shape) - coil(grid.x - 0.002, span, piece.shape));
        let angle = TAU * piece.shape.z * saturate((grid.x - 0.02) / 0.96);
        let across = normalize(cross(tangent, vec3f(cos(angle), sin(angle), 0.0)));
        out.normal = basis * (around.x * cross(across, tangent) + around.y * across);
        out.world += basis * coil(grid.x, span, piece.shape);
        out.strain = span / max(piece.shape.w, 1e-9) - 1.0;
        out.style.y = f32(is_set(STRAINED_LINKS));
    }
    out.world += piece.shape.x * out.normal;
    out.clip = frame.clip_from_world * vec4f(out.world, 1.0);
    out.finish.x = piece.color.a;
    return out;
}

// A letter faces the camera; `offset.z` lifts it clear of its particle's ball.
@vertex
fn letter_vertex(@location(0) offset: vec3f, @location(1) particle: u32, @location(2) color: vec4f) -> Surface {
    let center = particles[particle].xyz - frame.origin;
    var out: Surface;
    out.world = center + frame.right * offset.x + frame.up * offset.y + normalize(frame.eye - center) * offset.z;
    out.clip = frame.clip_from_world * vec4f(out.world, 1.0);
    out.color = select(linear_from_srgb(color.rgb), vec3f(1.0), particles[particle].w > 0.5);
    out.style.w = 1.0;
    return out;
}
