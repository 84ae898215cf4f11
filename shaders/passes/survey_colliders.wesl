// Sorts the colliders into those that are near a body and the rest: see `common/surveys.wesl`.

import package::common::body_state::{center_of, origin_of};
import package::common::buffers::{at, bodies, frame, kinematics};
import package::common::islands::{DISTURBED_IN, mark};
import package::common::math::{FAR, unrotate};
import package::common::surveys::{add_to_survey, needs_survey, reach_of};
import package::physics::colliders::SURVEY_FRAMES;
import package::physics::shapes::{box_distance, shape_distance};
import package::shared::{MESH, PLANE, STAIRS};

// Beyond this many times a collider's radius, the ball around it is as good as its formula.
const BALL_RADII = 2.0;

// No more than the distance to the collider `m`, and exact if that is within `reach`. `offset` is from its origin.
fn distance_to(m: u32, offset: vec3<f32>, reach: f32) -> f32 {
    let shape = kinematics[m].shape;
    let size = kinematics[m].size;
    if shape == STAIRS {
        let extent = vec3(0.5 * f32(kinematics[m].steps) * size.xy, size.z);
        return box_distance(unrotate(kinematics[m].rotation, offset) - vec3(extent.xy, 0.0), extent).distance;
    }
    let radius = size.x + size.y + size.z;
    if shape != PLANE && length(offset) > reach + BALL_RADII * radius {
        return length(offset) - radius;
    }
    return shape_distance(shape, size, unrotate(kinematics[m].rotation, offset), 0.0, 0.0).distance;
}

// A thread fills 32 bits of a body's row.
fn run(index: u32) {
    let body = index / at.collider_words;
    let word = index % at.collider_words;
    if bodies[body].count == 0u || !needs_survey(body) {
        return;
    }
    let origin = origin_of(body);
    let center = center_of(body);
    let own_reach = reach_of(body);
    var near = 0u;
    var far = FAR;
    for (var m = 32u * word; m < min(32u * (word + 1u), at.collider_count); m++) {
        if kinematics[m].shape == MESH {
            continue;
        }
        let reach = own_reach + SURVEY_FRAMES * frame.duration * kinematics[m].speed;
        let offset = (origin - kinematics[m].base) + (center - kinematics[m].position);
        let nearest = distance_to(m, offset, reach) - kinematics[m].rest_offset;
        if nearest < reach {
            near |= 1u << (m % 32u);
            if kinematics[m].speed > 0.0 {
                mark(body, DISTURBED_IN);
            }
        } else {
            far = min(far, nearest);
        }
    }
    add_to_survey(body, word, near, far);
}
