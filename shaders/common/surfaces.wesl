// Surfaces, which are what collides: a body's collision mesh, a skin or a collider.

import package::common::body_state::origin_of;
import package::common::buffers::{at, counter, counters, frame, kinematics};
import package::common::clock::round_number;
import package::records::{SURFACE_WORDS, load_surface};
import package::shared::{FIGURE, KINEMATIC, Surface};

fn surface_at(index: u32) -> Surface {
    return load_surface(at.surfaces + index * SURFACE_WORDS);
}

fn surface_origin(surface: Surface) -> vec3<f32> {
    if (surface.flags & KINEMATIC) != 0u {
        return kinematics[surface.owner].base;
    }
    return origin_of(surface.owner);
}

// Whether this is the first collision detection since the surface came or was teleported. What the
// last one says of its slot and its points is then about something else.
fn is_fresh(surface: Surface) -> bool {
    return surface.born == frame.number && round_number() == 0u;
}

// Whether both are characters, or are worn by one. A clip may push an arm through a chest, with cloth between
// them. No force could keep that out, so such a contact gives way, and the cloth comes out again afterwards.
fn give_way(a: Surface, b: Surface) -> bool {
    @if(characters)
    return (a.flags & b.flags & FIGURE) != 0u;
    @else
    return false;
}

fn is_character(surface: Surface) -> bool {
    @if(characters)
    return (surface.flags & (KINEMATIC | FIGURE)) == (KINEMATIC | FIGURE);
    @else
    return false;
}

// Notes that a body or skin touched another surface during this frame.
fn note_touch(soft: u32, other: u32) {
    let word = at.touching + soft * at.row_words + other / 32u;
    let bit = 1u << (other % 32u);
    if (counter(word) & bit) == 0u {
        atomicOr(&counters[word], bit);
    }
}

// A word of a surface's row in the table of those that it has gone deep into. Two tables take turns.
// They lie in tiles of 32 by 32 surfaces, numbered so that none moves when the world grows
// (Szudzik 2006, "An Elegant Pairing Function").
fn tangles_of(surface: u32, word: u32, side: u32) -> u32 {
    let row = surface / 32u;
    let tile = select(row * row + row + word, word * word + row, row < word);
    return at.tangled + (tile * 32u + surface % 32u) * 2u + side;
}

fn note_tangle(a: u32, b: u32, side: u32) {
    atomicOr(&counters[tangles_of(a, b / 32u, side)], 1u << (b % 32u));
    atomicOr(&counters[tangles_of(b, a / 32u, side)], 1u << (a % 32u));
}

fn are_tangled(a: u32, b: u32, side: u32) -> bool {
    return ((counter(tangles_of(a, b / 32u, side)) >> (b % 32u)) & 1u) != 0u;
}
