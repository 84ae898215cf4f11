// Keeps the curves of smooth cloth out of what the cloth lies on. Only its triangles have been kept out
// by the solver, so a curve that bulges from them towards a support would leave a hole in the picture.

import package::common::body_state::origin_of;
import package::common::buffers::{at, counter, frame, kinematics};
import package::common::impulses::last_push;
import package::common::kinematics::pose_of;
import package::common::math::{ZERO, direction, rotate, unrotate};
import package::common::pairs::{coupled_bit, coupled_word};
import package::common::particles::position_of;
import package::common::surveys::near_colliders;
import package::physics::contact::Separation;
import package::physics::shapes::shape_distance;
import package::shared::{DETECTIONS, MESH, Mesh};

// Pushes hold a curve back fully where their weighted directions add up to this along the normal. With less,
// the curve has a step where they end; with more, it dips beside them.
const FULL_PUSH = 0.15;

// Which way the contact pairs pushed a particle in the last substep, or zero.
fn push_on(particle: u32) -> vec3<f32> {
    let is_coupled = (counter(coupled_word(particle, counter(DETECTIONS) & 1u)) & coupled_bit(particle)) != 0u;
    return select(ZERO, direction(last_push(particle).change), is_coupled);
}

fn push_on_triangle(corners: vec3<u32>, weights: vec3<f32>) -> vec3<f32> {
    return mat3x3(push_on(corners.x), push_on(corners.y), push_on(corners.z)) * weights;
}

// From the particles within two cells, since the bottom of a fold may be near a support that it does not touch.
fn push_on_sheet(mesh: Mesh, place: vec2<f32>) -> vec3<f32> {
    let first = max(vec2<u32>(place), vec2(1u)) - 1u;
    let last = min(vec2<u32>(place) + 2u, vec2(mesh.spans_across, mesh.spans_down));
    var push = ZERO;
    for (var row = first.y; row <= last.y; row++) {
        for (var column = first.x; column <= last.x; column++) {
            let weights = 1.0 - 0.5 * abs(vec2<f32>(vec2(column, row)) - place);
            push += push_on(mesh.particles + row * (mesh.spans_across + 1u) + column) * (weights.x * weights.y);
        }
    }
    return push;
}

// Of meshes and other bodies, all that is known here is from which side they `push` near a triangle.
// The `bulge` may go `margin` that way.
fn clear_of_contacts(corners: vec3<u32>, push: vec3<f32>, bulge: vec3<f32>, margin: f32) -> vec3<f32> {
    let start = position_of(corners.x);
    let normal = direction(cross(position_of(corners.y) - start, position_of(corners.z) - start));
    let side = dot(push, normal);
    let away = normal * sign(side);
    return bulge + away * max(-dot(bulge, away) - margin, 0.0) * saturate(abs(side) / FULL_PUSH);
}

// From a collider with a formula, at the end of the frame, to a point of a body.
fn separation_from(collider: u32, body: u32, point: vec3<f32>) -> Separation {
    let pose = pose_of(collider, frame.duration);
    let local = unrotate(pose.rotation, (origin_of(body) - kinematics[collider].base) + (point - pose.position));
    let size = kinematics[collider].size;
    let steps = f32(kinematics[collider].steps);
    let tread = clamp(floor(local.x / size.x), 0.0, max(steps - 1.0, 0.0));
    let nearest = shape_distance(kinematics[collider].shape, size, local, steps, tread);
    return Separation(rotate(pose.rotation, nearest.normal), nearest.distance);
}

// Moves `curved` until it is `margin` from each collider that has a formula, or as far as `straight` is.
// So it never moves by more than the two are apart, even inside a collider that the body does not touch.
fn clear_of_formulas(body: u32, straight: vec3<f32>, curved: vec3<f32>, margin: f32) -> vec3<f32> {
    var point = curved;
    for (var word = 0u; word < at.collider_words; word++) {
        for (var near = near_colliders(body, word); near != 0u; near &= near - 1u) {
            let collider = 32u * word + firstTrailingBit(near);
            if kinematics[collider].shape != MESH && kinematics[collider].senses == 0u {
                let wanted = min(separation_from(collider, body, straight).distance, margin);
                let separation = separation_from(collider, body, point);
                point += separation.normal * max(wanted - separation.distance, 0.0);
            }
        }
    }
    return point;
}
