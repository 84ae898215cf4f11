// Which colliders with a formula are near each body, so that its points need not look at the others.
// `survey_colliders` finds that once a frame.

import package::common::body_state::{body_entry, set_body_entry};
import package::common::buffers::{at, counter, counters, frame};
import package::common::math::FAR;
import package::common::pace::is_asleep;
import package::shared::{SURVEY, SURVEY_WORDS};

// A body's words. Positive floats sort as their bits do, so atomics can take their minimum and maximum.
const USED_WORDS = 0u;
const DISTANCE_TO_REST = 1u;
const OUTREACH = 2u;

struct Survey {
    // A bit for each word of the body's row that is not zero, shared by every 32nd.
    used_words: u32,
    // From the body's centre to the nearest collider that is not in the row.
    distance_to_rest: f32,
}

fn survey_word(body: u32, word: u32) -> u32 {
    return at.surveys + body * SURVEY_WORDS + word;
}

fn survey_of(body: u32) -> Survey {
    return Survey(counter(survey_word(body, USED_WORDS)), bitcast<f32>(counter(survey_word(body, DISTANCE_TO_REST))));
}

// A body's row has a bit for each collider that is near.
fn near_colliders(body: u32, word: u32) -> u32 {
    return counter(at.near_colliders + body * at.collider_words + word);
}

// A sleeping body's survey holds until something in the world moves.
fn needs_survey(body: u32) -> bool {
    return !is_asleep(body) || frame.is_stirred != 0u;
}

// Colliders are near within this distance of the body's centre, plus their own travel.
fn reach_of(body: u32) -> f32 {
    return body_entry(body, SURVEY).x;
}

fn set_reach(body: u32, reach: f32) {
    set_body_entry(body, SURVEY, vec4(reach));
}

fn start_survey(body: u32) {
    atomicStore(&counters[survey_word(body, USED_WORDS)], 0u);
    atomicStore(&counters[survey_word(body, DISTANCE_TO_REST)], bitcast<u32>(f32(FAR)));
}

fn add_to_survey(body: u32, word: u32, near: u32, distance_to_rest: f32) {
    atomicStore(&counters[at.near_colliders + body * at.collider_words + word], near);
    atomicOr(&counters[survey_word(body, USED_WORDS)], u32(near != 0u) << (word % 32u));
    atomicMin(&counters[survey_word(body, DISTANCE_TO_REST)], bitcast<u32>(distance_to_rest));
}

// A skin's points may lie further from the centre than any particle.
fn note_outreach(body: u32, distance: f32) {
    if bitcast<u32>(distance) > counter(survey_word(body, OUTREACH)) {
        atomicMax(&counters[survey_word(body, OUTREACH)], bitcast<u32>(distance));
    }
}

// The most that was noted since this was last called.
fn take_outreach(body: u32) -> f32 {
    return bitcast<f32>(atomicExchange(&counters[survey_word(body, OUTREACH)], 0u));
}
