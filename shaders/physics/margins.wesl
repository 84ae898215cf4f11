// Speculative margins: how near two features must come for collision detection to pair them.

import package::common::buffers::frame;
import package::common::detection::is_rough;
import package::common::faces::Face;
import package::common::math::FAR;
import package::shared::{HAS_FACE, SOLID, Surface};

// How much wider the sideways margin is between two cloths.
const CLOTH_WIDENING = 2.0;
// And how much wider every margin is while the world is rough.
const ROUGH_WIDENING = 2.0;

// How near the features of two triangles have to come.
struct Margins {
    reach: f32,
    // Two surfaces can only start to cut each other inside a face or two edges, so features that
    // stay more than this to the side of that are left to their neighbours.
    aside: f32,
}

fn margin_of(surface: Surface) -> f32 {
    return surface.speculative_margin * select(1.0, ROUGH_WIDENING, is_rough());
}

fn margins_between(a: Face, b: Face, first: Surface, second: Surface) -> Margins {
    // Rods, balls and outlines are round, and touch from any direction.
    let is_round = frame.freedom.z == 0.0 || (a.owns & HAS_FACE) == 0u
        || ((b.owns & HAS_FACE) == 0u && second.radius > first.tolerance);
    // A solid pushes out whatever gets in, but cloth that has crossed stays so: it gets a wider margin.
    let widening = select(CLOTH_WIDENING, 1.0, ((first.flags | second.flags) & SOLID) != 0u && !is_rough());
    let reach = first.radius + second.radius + margin_of(first) + margin_of(second);
    return Margins(reach, select(widening * max(margin_of(first), margin_of(second)), FAR, is_round));
}
