// Embedded points, which follow a few particles, their nodes: in a cell, on a triangle, beside a rope, or on
// a rigid body.

import package::common::math::{direction, rotate};
import package::common::particles::{position_of, rotation_of};
import package::config::{HAS_CONTINUUM, HAS_RIGID};
import package::shared::{BESIDE_ROPE, Binding, IN_CELL, IN_LOOSE_CELL, ON_RIGID, ON_TRIANGLE};

// Keeps the rotation finite where a rope doubles back on itself.
const MIN_TRANSPORT_DIVISOR = 1e-4;

// Whether it lies in a cell that a crack has parted from its row. It then has 16 bits for each of eight corners, which
// count from a particle in the lower bits of its kind.
fn is_in_loose_cell(binding: Binding) -> bool {
    return HAS_CONTINUUM && binding.kind >= IN_LOOSE_CELL;
}

fn node_count(binding: Binding) -> u32 {
    let is_in_cell = binding.kind == IN_CELL || is_in_loose_cell(binding);
    return select(select(1u, 3u, binding.kind == ON_TRIANGLE), 8u, is_in_cell);
}

fn node_of(binding: Binding, k: u32) -> u32 {
    if is_in_loose_cell(binding) {
        return binding.kind - IN_LOOSE_CELL + ((binding.particles[k >> 1u] >> (16u * (k & 1u))) & 0xffffu);
    }
    let in_cell = binding.kind == IN_CELL;
    return binding.particles[select(k, k >> 1u, in_cell)] + select(0u, k & 1u, in_cell);
}

fn node_weight(binding: Binding, k: u32) -> f32 {
    let t = binding.place;
    switch select(binding.kind, IN_CELL, is_in_loose_cell(binding)) {
        case IN_CELL: {
            let w = select(1.0 - t, t, (vec3(k) & vec3(1u, 2u, 4u)) != vec3(0u));
            return w.x * w.y * w.z;
        }
        case ON_TRIANGLE: {
            return vec3(1.0 - t.x - t.y, t.x, t.y)[k];
        }
        default: {
            return 1.0;
        }
    }
}

// Turns `v` by the smallest rotation that takes one unit vector to another.
fn transport(v: vec3<f32>, before: vec3<f32>, after: vec3<f32>) -> vec3<f32> {
    return v - (before + after) * (dot(v, after) / max(1.0 + dot(before, after), MIN_TRANSPORT_DIVISOR));
}

// A rope has no twist of its own, so a frame is carried along it from its first particle by
// parallel transport (the Bishop frame of Bergou et al. 2008, "Discrete Elastic Rods").
fn beside_rope(binding: Binding) -> vec3<f32> {
    let first = binding.particles.y;
    let last = binding.particles.z;
    var along = vec3(1.0, 0.0, 0.0);
    var across = vec3(0.0, 0.0, 1.0);
    for (var i = first; i <= binding.particles.x; i++) {
        let ahead = position_of(min(i + 1u, last)) - position_of(max(i, first + 1u) - 1u);
        let tangent = direction(ahead);
        across = transport(across, along, tangent);
        across = direction(across - tangent * dot(across, tangent));
        along = tangent;
    }
    return mat3x3(along, cross(across, along), across) * binding.place;
}

fn bound_position(binding: Binding) -> vec3<f32> {
    @if(continuum)
    if is_in_loose_cell(binding) {
        let corner = position_of(node_of(binding, 0u));
        var offset = vec3(0.0);
        for (var k = 1u; k < 8u; k++) {
            offset += (position_of(node_of(binding, k)) - corner) * node_weight(binding, k);
        }
        return corner + offset;
    }
    let p = binding.particles;
    let t = binding.place;
    let a = position_of(p.x);
    switch binding.kind {
        case IN_CELL: {
            let low = mix(a, position_of(p.x + 1u), t.x);
            let high = mix(position_of(p.y), position_of(p.y + 1u), t.x);
            let far_low = mix(position_of(p.z), position_of(p.z + 1u), t.x);
            let far_high = mix(position_of(p.w), position_of(p.w + 1u), t.x);
            return mix(mix(low, high, t.y), mix(far_low, far_high, t.y), t.z);
        }
        case ON_TRIANGLE: {
            let ab = position_of(p.y) - a;
            let ac = position_of(p.z) - a;
            return a + ab * t.x + ac * t.y + direction(cross(ab, ac)) * t.z;
        }
        case BESIDE_ROPE: {
            return a + beside_rope(binding);
        }
        default: {
            if HAS_RIGID && binding.kind == ON_RIGID {
                return a + rotate(rotation_of(p.x), t);
            }
            return a + t;
        }
    }
}
