// Lines with round ends, and dots, between points that stay on the GPU. Six vertices draw one.

import package::render::frame::{
    IS_FLAT, PIN_COLOR, Placement, SHOWS_SKIN, STRAINED_LINKS, frame, height_over, is_set, linear_from_srgb, place,
    strain_color, to_target
};
import package::render::maps::{front_depth_at, fronts, on_screen, texel_at};

struct Stroke {
    // Indices into `points`; the same one twice for a dot.
    ends: vec2u,
    // m. For a hull, the number of particles. For a pin or a tether, the time at which it lets go, s.
    rest_length: f32,
    // m. It is never drawn thinner than a hairline.
    width: f32,
    // The far end of a tether or an arrow.
    anchor: vec3f,
    // sRGB and opacity.
    color: u32,
    kind: u32,
    // Metres between a body's particles, and between lines of this one's rank. A line with no rank has 0 for that.
    cell: f32,
    pitch: f32,
    // It fades out over this many cells below the skin; with 0 it shows at any depth.
    fade: f32,
}

const PLAIN = 0u;
// Always coloured by strain.
const SPRING = 1u;
// Coloured by strain in the strain view.
const LINK = 2u;
// A dot that turns dark where pinned.
const PARTICLE = 3u;
// A dot that is drawn only while it touches.
const CONTACT = 4u;
// The edge of the convex hull that starts at `ends.x`, if any, of the particles from `ends.y` on.
const HULL = 5u;
// A dot of one size on the screen.
const PIN = 6u;
// A line from a point to `anchor`.
const TETHER = 7u;
// Likewise, but nothing hides it; and a wider one to go behind that.
const ARROW = 8u;
const ARROW_RIM = 9u;

// Lines of one rank come into view as they get from this many hairlines apart to half as many again.
const MIN_PITCH = 7.0;
// A spring near rest is darker than the legend, so that it draws the shape and leaves colour to those under load.
const RESTING_SHADE = 0.14;
// In hairlines.
const PIN_WIDTH = 7.0;
const ARROW_WIDTH = 2.4;
const RIM_WIDTH = 4.4;
// What is left of a stroke deep in a body: of a pin or a lone spring, and of one of many while the skin is hidden.
const X_RAY = 0.35;
const X_RAY_WITHOUT_SKIN = 0.1;
// What is left of a lattice's line where it stands clear of the skin.
const CLEAR_OF_SKIN = 0.16;

@group(2) @binding(0) var<storage, read> points: array<vec4f>;
@group(2) @binding(1) var<storage, read> strokes: array<Stroke>;

struct Ink {
    @builtin(position) clip: vec4f,
    // Pixels along and across from the first end, times w; and w, to undo the perspective.
    @location(0) local: vec3f,
    // Length and radius in pixels, and 1 to shade as a ball.
    @location(1) @interpolate(flat) size: vec3f,
    @location(2) @interpolate(flat) color: vec4f,
    @location(3) world: vec3f,
    // In m: how far apart the lines in view are, the depth below the skin over which it fades, and its radius.
    @location(4) @interpolate(flat) lengths: vec3f,
    // What is left of it deep in a body, clear of the skin, and behind anything else.
    @location(5) @interpolate(flat) least: vec3f,
}

fn turn(first: vec2f, second: vec2f) -> f32 {
    return first.x * second.y - first.y * second.x;
}

// The particle after `own` on the hull, or `own` if it is not a corner. A corner sees all the
// others within less than half a turn. Visiting them in a scattered order rules out an inner
// particle after a few steps, so the whole hull costs little more than its corners.
fn next_on_hull(own: u32, first: u32, count: u32) -> u32 {
    let straight = 1e-4;
    let stride = select(7919u, 7907u, count % 7919u == 0u) % count;
    var next = own;
    var farthest = 0.0;
    var right = vec2f(0.0);
    var left = vec2f(0.0);
    var other = 0u;
    for (var visited = 0u; visited < count; visited++) {
        other = (other + stride) % count;
        let between = points[first + other].xy - points[own].xy;
        let span = length(between);
        if span < 1e-9 {
            continue;
        }
        let ray = between / span;
        let past_right = turn(ray, right);
        let past_left = turn(left, ray);
        let opposite = (abs(past_right) <= straight && dot(ray, right) < 0.0) || (abs(past_left) <= straight && dot(ray, left) < 0.0);
        if opposite || (past_right > straight && past_left > straight) {
            return own;
        }
        if next == own || past_left > straight {
            left = ray;
        }
        if next == own || past_right > straight || (past_right >= -straight && span > farthest) {
            right = ray;
            next = first + other;
            farthest = span;
        }
    }
    return next;
}

// Lines that would run together are left out by rank, so that a fine lattice is drawn as a coarser one. Those
// without a rank grow faint, and so do all somewhat as they crowd.
fn legibility(stroke: Stroke, hairlines_per_metre: f32) -> f32 {
    let ranked = smoothstep(MIN_PITCH, 1.5 * MIN_PITCH, stroke.pitch * hairlines_per_metre);
    let unranked = saturate(stroke.cell * hairlines_per_metre / (2.0 * MIN_PITCH));
    let room = saturate(0.4 + stroke.cell * hairlines_per_metre / (5.0 * MIN_PITCH));
    return select(room * select(unranked, ranked, stroke.pitch > 0.0), 1.0, stroke.cell == 0.0);
}

@vertex
fn stroke_vertex(@builtin(vertex_index) index: u32, placement: Placement) -> Ink {
    let stroke = strokes[index / 6u];
    var ends = stroke.ends;
    if stroke.kind == HULL {
        ends.y = next_on_hull(ends.x, ends.y, u32(stroke.rest_length));
    }
    let first = points[ends.x];
    let is_arrow = stroke.kind == ARROW || stroke.kind == ARROW_RIM;
    let second = select(points[ends.y].xyz, stroke.anchor, stroke.kind == TETHER || is_arrow);
    let world_start = place(placement, vec4f(first.xyz, 1.0));
    let world_end = place(placement, vec4f(second, 1.0));
    let start = frame.clip_from_world * vec4f(world_start, 1.0);
    let end = frame.clip_from_world * vec4f(world_end, 1.0);
    let pixels_per_metre = frame.pixels_per_metre * 2.0 / (start.w + end.w);
    let packed = unpack4x8unorm(stroke.color);
    let opacity = packed.a * legibility(stroke, pixels_per_metre / frame.hairline);

    var out: Ink;
    let has_let_go = (stroke.kind == PIN || stroke.kind == TETHER) && frame.time >= stroke.rest_length;
    let absent = (stroke.kind == CONTACT && first.w <= 0.0) || (stroke.kind == HULL && ends.x == ends.y) || has_let_go;
    if absent || opacity <= 0.0 || min(start.w, end.w) <= 0.0 {
        out.clip = vec4f(2.0, 2.0, 0.0, 1.0);
        return out;
    }
    var color = linear_from_srgb(packed.rgb);
    if stroke.kind == SPRING || (stroke.kind == LINK && is_set(STRAINED_LINKS)) {
        let strain = distance(first.xyz, second) / max(stroke.rest_length, 1e-9) - 1.0;
        color = strain_color(strain) * mix(RESTING_SHADE, 1.0, saturate(2.0 * abs(strain) / frame.strain_limit));
    } else if stroke.kind == PARTICLE && first.w > 0.5 {
        color = PIN_COLOR;
    }

    let is_dot = stroke.kind == PARTICLE || stroke.kind == CONTACT || stroke.kind == PIN;
    var hairlines = select(select(1.2, 3.5, is_dot), PIN_WIDTH, stroke.kind == PIN);
    if is_arrow {
        hairlines = select(RIM_WIDTH, ARROW_WIDTH, stroke.kind == ARROW);
    }
    let thinnest = frame.hairline * hairlines;
    let radius = 0.5 * max(stroke.width * pixels_per_metre, thinnest);
    let between = 0.5 * frame.pixels * (end.xy / end.w - start.xy / start.w);
    let span = length(between);
    let along = select(vec2f(1.0, 0.0), between / max(span, 1e-6), span > 1e-6);
    // The corners of two triangles, as bits: 0 1 1 0 1 0 along, and 0 0 1 0 1 1 across.
    let corner = vec2f(vec2u(0x16u >> (index % 6u), 0x34u >> (index % 6u)) & vec2u(1u));
    let outward = (2.0 * corner - 1.0) * (radius + 0.5);
    let anchor = select(start, end, corner.x > 0.5);
    let shift = 2.0 * (along * outward.x + vec2f(-along.y, along.x) * outward.y) / frame.pixels;
    // Depth is reversed: a little more brings a stroke out of the floor that it lies on.
    out.clip = vec4f(anchor.xy + shift * anchor.w, anchor.z * 1.002, anchor.w);
    out.local = vec3f(outward + vec2f(corner.x * span, 0.0), 1.0) * anchor.w;
    out.size = vec3f(span, radius, f32(is_dot && !is_set(IS_FLAT)));
    out.color = vec4f(color, opacity);
    out.world = select(world_start, world_end, corner.x > 0.5);
    let cell = max(stroke.cell, 1e-9);
    let pitch = cell * exp2(ceil(log2(max(1.3 * MIN_PITCH * frame.hairline / (pixels_per_metre * cell), 1.0))));
    out.lengths = vec3f(pitch, max(stroke.fade, 0.5) * pitch, radius / pixels_per_metre);
    let deep = select(select(X_RAY_WITHOUT_SKIN, 0.0, is_set(SHOWS_SKIN)), X_RAY, stroke.fade == 0.0);
    // Only a lattice, which fades over more than a cell, reaches beyond its skin.
    let clear = select(1.0, select(0.4, CLEAR_OF_SKIN, is_set(SHOWS_SKIN)), stroke.fade > 1.0);
    out.least = vec3f(select(deep, 1.0, stroke.kind == CONTACT), clear, X_RAY * f32(stroke.kind == PIN));
    if is_arrow {
        out.least = vec3f(1.0);
    }
    return out;
}

fn inked(ink: Ink, opacity: f32) -> vec4f {
    let local = ink.local.xy / ink.local.z;
    let offset = vec2f(local.x - clamp(local.x, 0.0, ink.size.x), local.y);
    let cover = saturate(ink.size.y + 0.5 - length(offset));
    let shading = 1.25 - 0.6 * length(offset / ink.size.y - vec2f(-0.35, 0.35));
    return to_target(ink.color.rgb * mix(1.0, shading, ink.size.z), ink.color.a * cover * opacity);
}

@fragment
fn stroke_fragment(ink: Ink) -> @location(0) vec4f {
    return inked(ink, 1.0);
}

// A stroke that belongs to a body in 3D. It is strongest at the skin and fades below it, which sets near lines
// apart from inner and far ones. It is faint too where it stands clear of the skin, so that the outline is the body's.
@fragment
fn wire_fragment(ink: Ink) -> @location(0) vec4f {
    let screen = on_screen(ink.world);
    let below = screen.z - front_depth_at(screen.xy);
    let front = textureLoad(fronts, texel_at(screen.xy, textureDimensions(fronts)), 0).a;
    let pitch = ink.lengths.x;
    let radius = ink.lengths.z;
    let height = height_over(frame.cut, ink.world);

    let sunk = saturate((below - radius) / ink.lengths.y);
    let over_skin = max((1.0 - sunk) * (1.0 - sunk), ink.least.x) * mix(1.0, ink.least.y, smoothstep(0.3, 2.2, -below / pitch));
    // A face shows the first layer of springs behind it, and a hint of the next.
    let over_face = max(1.0 - smoothstep(0.95, 1.05, height / pitch), max(0.3 - 0.12 * height / pitch, ink.least.x));
    // Scenery hides what is behind it, with some slack for what lies on it.
    let over_scenery = ink.least.y * (1.0 - smoothstep(2.0, 6.0, below / max(radius, 1e-3 * screen.z)));
    let opacity = select(select(max(over_scenery, ink.least.z), over_skin, front > 0.5), over_face, front > 1.5);
    // Lines that lie in the cutting plane stay.
    return inked(ink, opacity * f32(height > -radius));
}
