// Points against planes, boxes, spheres, capsules, cylinders and stairs.
//
// Every shape, and every step of a staircase, is convex, so the plane through its nearest point
// has all of it on one side. A point may close its distance to that plane within the substep and
// no more, so it cannot pass through however thin the shape is. Coulomb friction takes away at most
// the coefficient times what the plane took.

import package::common::body_state::{center_of, origin_of};
import package::common::buffers::{at, frame, kinematics};
import package::common::clock::{now, step_time};
import package::common::kinematics::pose_of;
import package::common::math::{FAR, ZERO, rotate, shorten, unrotate};
import package::common::refinement::{ask_for_substeps, ask_for_watch};
import package::common::surfaces::note_touch;
import package::common::surveys::{near_colliders, survey_of};
import package::common::wrenches::note_impulse;
import package::physics::contact::{MAX_APPROACH, bias_velocity, spacing_for, stray_limit};
import package::physics::shapes::shape_distance;
import package::shared::{MESH, NONE, SENSOR, STAIRS, Surface};

// A contact counts from this many substeps before it closes, since it needs one to claim its share.
const NEAR_SUBSTEPS = 2.0;
// A point looks at all the colliders if it could reach a far one within this many substeps.
const SURVEY_SUBSTEPS = 4.0;
// A collider is near a body if this many frames' travel could bring them together.
const SURVEY_FRAMES = 1.5;

struct Sweep {
    velocity: vec3<f32>,
    // The move that would take the point out of the colliders.
    escape: vec3<f32>,
    // The distance to the nearest collider.
    clearance: f32,
    // Whether it may touch one within `NEAR_SUBSTEPS`.
    near: bool,
}

struct Probe {
    position: vec3<f32>,
    velocity: vec3<f32>,
    // How it is really moving. `velocity` is how it would, if the colliders were not there.
    heading: vec3<f32>,
    // Where the point last was outside the colliders, which tells which side it belongs on.
    outside: vec3<f32>,
    // The change of velocity that the colliders gave it in the last substep.
    carried: vec3<f32>,
    // Whether overlaps are undone through the velocity, for a point that cannot simply be moved.
    pushes: bool,
    // For measuring forces, kg. It is zero if the outcome will not be applied.
    mass: f32,
}

// What the colliders do to one point of the surface `index` in this substep.
fn collide(index: u32, surface: Surface, probe: Probe) -> Sweep {
    let origin = origin_of(surface.owner);
    let survey = survey_of(surface.owner);
    let out = distance(probe.outside, center_of(surface.owner)) + distance(probe.position, probe.outside);
    let far = survey.distance_to_rest - out - frame.collider_speed * now() - surface.rest_offset;
    let is_within = far > surface.tolerance
        + SURVEY_SUBSTEPS * step_time() * (length(probe.velocity) + frame.collider_speed);
    var sweep = Sweep(probe.velocity, ZERO, select(FAR, far, is_within), false);
    var impact = 0.0;
    // The colliders that are left to look at in the word before `word`.
    var wanted = 0u;
    var word = 0u;
    loop {
        for (; wanted == 0u && word < at.collider_words; word++) {
            if !is_within {
                wanted = NONE >> (32u - min(at.collider_count - 32u * word, 32u));
            } else if ((survey.used_words >> (word % 32u)) & 1u) != 0u {
                wanted = near_colliders(surface.owner, word);
            }
        }
        if wanted == 0u {
            break;
        }
        let m = 32u * (word - 1u) + firstTrailingBit(wanted);
        wanted &= wanted - 1u;
        let shape = kinematics[m].shape;
        if shape == MESH || (kinematics[m].member & surface.touches) == 0u
            || (kinematics[m].touches & surface.member) == 0u {
            continue;
        }
        @if(characters)
        if surface.rooted_in == kinematics[m].surface + 1u {
            continue;
        }
        let pose = pose_of(m, now());
        let offset = (origin - kinematics[m].base) + (probe.outside - pose.position);
        let local = unrotate(pose.rotation, offset);
        let moving = kinematics[m].velocity + cross(kinematics[m].spin, offset);
        let size = kinematics[m].size;
        let steps = f32(kinematics[m].steps);
        var treads = vec2(0.0);
        if shape == STAIRS {
            let reach = max(0.5 * size.x, NEAR_SUBSTEPS * step_time() * length(sweep.velocity - moving));
            let span = local.x + vec2(-1.0, 1.0) * (reach + surface.rest_offset);
            treads = clamp(floor(span / size.x), vec2(0.0), vec2(steps - 1.0));
            sweep.clearance = min(sweep.clearance, reach);
        }
        for (var tread = treads.x; tread <= treads.y; tread += 1.0) {
            let nearest = shape_distance(shape, size, local, steps, tread);
            let normal = rotate(pose.rotation, nearest.normal);
            let gap = nearest.distance - surface.rest_offset - kinematics[m].rest_offset
                + dot(normal, probe.position - probe.outside);
            sweep.clearance = min(sweep.clearance, gap);
            let relative = sweep.velocity - moving;
            let normal_speed = dot(relative, normal);
            if gap + NEAR_SUBSTEPS * step_time() * min(normal_speed, 0.0) > surface.tolerance {
                continue;
            }
            let senses = kinematics[m].senses != 0u || (surface.flags & SENSOR) != 0u;
            if gap + step_time() * min(normal_speed, 0.0) < select(surface.tolerance, 0.0, senses) {
                note_touch(index, kinematics[m].surface);
            }
            if senses {
                continue;
            }
            sweep.near = true;
            impact = max(impact, dot(moving - probe.heading, normal));
            sweep.escape += normal * max(-gap - dot(normal, sweep.escape), 0.0);
            let limit = select(0.0, surface.max_bias_velocity, probe.pushes);
            let stop = max(bias_velocity(gap, max(dot(normal, probe.carried), 0.0), limit) - normal_speed, 0.0);
            let grip = sqrt(surface.friction * kinematics[m].friction) * stop;
            let change = normal * stop - shorten(relative - normal * normal_speed, grip);
            sweep.velocity += change;
            let touched = probe.position - normal * surface.rest_offset;
            note_impulse(vec2(index, kinematics[m].surface), touched, change * probe.mass);
        }
    }
    if sweep.near {
        ask_for_substeps(impact / (MAX_APPROACH * spacing_for(surface.tolerance)));
        ask_for_watch(impact / stray_limit(surface));
    }
    return sweep;
}
