// Curves between the particles of cloth and ropes, for pictures. They pass through the particles, since
// those lie right on whatever carries them.
//
// A plain spline overshoots next to a sharp bend, and would dip into the floor there. So there a span
// stays straight if its other end is, and it never sinks below its lower end:
//
//      \   plain                 \   limited
//       o.    .o---o              o-----o---o
//     ====`--'=======           ===============

import package::common::embedding::beside_rope;
import package::common::math::{NEAR_ZERO, ZERO, direction, shorten};
import package::common::particles::position_of;
import package::common::topology::{duo_at, list_of, reals_at};
import package::shared::{Binding, Mesh};

// At a sharp bend, one end of a span bows out at most this many times as far as the other. Less leaves kinks
// in folds, and more rounds a table's edge like a cushion.
const MAX_BOW_RATIO = 4.0;
// A bend is gentle up to the first of these sines of half its angle, and sharp from the second.
const GENTLE_BEND = 0.15;
const SHARP_BEND = 0.35;
// A sharp bend is shaded as round for this share of a span on either side.
const CREASE_WIDTH = 0.15;

// How far the two ends of a cubic turn away from the straight line between them.
struct Bow {
    start: vec3<f32>,
    end: vec3<f32>,
}

fn limited_end(own: vec3<f32>, other: vec3<f32>, span: f32) -> vec3<f32> {
    let sharpness = smoothstep(GENTLE_BEND, SHARP_BEND, length(own) / max(span, NEAR_ZERO));
    return mix(own, shorten(own, MAX_BOW_RATIO * length(other)), sharpness);
}

fn limited(bow: Bow, span: f32) -> Bow {
    return Bow(limited_end(bow.start, bow.end, span), limited_end(bow.end, bow.start, span));
}

// Keeps both inner points of the Bézier curve from `a` to `b` above the lower of the two.
fn floored(bow: Bow, a: vec3<f32>, b: vec3<f32>) -> Bow {
    let lowest = min(a.y, b.y);
    var raised = bow;
    raised.start.y = max(bow.start.y, 2.0 * (lowest - a.y) + (lowest - b.y));
    raised.end.y = max(bow.end.y, 2.0 * (lowest - b.y) + (lowest - a.y));
    return raised;
}

struct CurvePoint {
    position: vec3<f32>,
    // For shading: it turns evenly from one end of the span to the other. The true one would show every
    // particle that has buckled as a lump.
    tangent: vec3<f32>,
}

// A Catmull-Rom span between the middle two of four points in a row. It is number `span` of `spans`, and
// where it is the first or the last, the outer point is not used.
fn spline(points: mat4x3<f32>, span: u32, spans: u32, t: f32) -> CurvePoint {
    let a = points[1];
    let b = points[2];
    let is_first = span == 0u;
    let is_last = span + 1u == spans;
    let start = select(a - 0.5 * (points[0] + b), ZERO, is_first);
    let end = select(b - 0.5 * (a + points[3]), ZERO, is_last);
    let free = Bow(select(start, end, is_first), select(end, start, is_last));
    let bow = limited(free, distance(a, b));
    let raised = floored(bow, a, b);
    let leaving = mix(free.start, bow.start, saturate(t / CREASE_WIDTH));
    let arriving = -mix(free.end, bow.end, saturate((1.0 - t) / CREASE_WIDTH));
    return CurvePoint(mix(a, b, t) + t * (1.0 - t) * mix(raised.start, raised.end, t), b - a + mix(leaving, arriving, t));
}

// The numbers of the four points for that.
fn around(span: u32, spans: u32) -> vec4<u32> {
    return vec4(max(span, 1u) - 1u, span, span + 1u, min(span + 2u, spans));
}

// The same along a row of particles that starts at `first`.
fn along_row(first: u32, span: u32, spans: u32, t: f32) -> CurvePoint {
    let i = first + around(span, spans);
    return spline(mat4x3(position_of(i.x), position_of(i.y), position_of(i.z), position_of(i.w)), span, spans, t);
}

// The weights of a triangle's corners. A point beyond its edge goes as the edge does.
fn weights_of(binding: Binding) -> vec3<f32> {
    let weights = max(vec3(1.0 - binding.place.x - binding.place.y, binding.place.xy), ZERO);
    return weights / (weights.x + weights.y + weights.z);
}

struct SheetPoint {
    // From the point of the triangle to the curved sheet.
    bulge: vec3<f32>,
    // Of any length.
    normal: vec3<f32>,
    // Its column and row, which need not be whole.
    place: vec2<f32>,
}

// A sheet's threads are splines.
fn on_sheet(mesh: Mesh, binding: Binding) -> SheetPoint {
    let weights = weights_of(binding);
    let corners = binding.particles.xyz;
    let columns = mesh.spans_across + 1u;
    let own = corners - mesh.particles;
    let place = vec2(dot(vec3<f32>(own % columns), weights), dot(vec3<f32>(own / columns), weights));
    let cell = min(vec2<u32>(place), vec2(mesh.spans_across, mesh.spans_down) - 1u);
    let t = place - vec2<f32>(cell);
    let rows = mesh.particles + columns * around(cell.y, mesh.spans_down);
    let before = along_row(rows.x, cell.x, mesh.spans_across, t.x);
    let near = along_row(rows.y, cell.x, mesh.spans_across, t.x);
    let far = along_row(rows.z, cell.x, mesh.spans_across, t.x);
    let after = along_row(rows.w, cell.x, mesh.spans_across, t.x);
    let down = spline(mat4x3(before.position, near.position, far.position, after.position), cell.y, mesh.spans_down, t.y);
    let on_triangle = mat3x3(position_of(corners.x), position_of(corners.y), position_of(corners.z)) * weights;
    return SheetPoint(down.position - on_triangle, cross(down.tangent, mix(near.tangent, far.tangent, t.y)), place);
}

// A particle of a shell, now and at rest.
struct ShellNode {
    position: vec3<f32>,
    normal: vec3<f32>,
    rest: vec3<f32>,
    rest_normal: vec3<f32>,
}

fn shell_node(mesh: Mesh, particle: u32) -> ShellNode {
    let own = particle - mesh.particles;
    let position = position_of(particle);
    let ring = list_of(mesh.rings, own);
    var normal = ZERO;
    for (var entry = ring.x; entry < ring.y; entry += 2u) {
        let others = mesh.particles + duo_at(entry);
        normal += cross(position_of(others.x) - position, position_of(others.y) - position);
    }
    let at_rest = mesh.rest_nodes + 8u * own;
    return ShellNode(position, direction(normal), reals_at(at_rest).xyz, reals_at(at_rest + 4u).xyz);
}

// The visible mesh has the curves of the rest shape already, so only the change counts.
fn bow_towards(node: ShellNode, other: ShellNode) -> vec3<f32> {
    let now = dot(node.position - other.position, node.normal);
    return node.normal * (now - dot(node.rest - other.rest, node.rest_normal));
}

// `middle` is the part that each end has in the triangle's inner control point.
fn edge_bulge(a: ShellNode, b: ShellNode, weights: vec2<f32>, middle: f32) -> vec3<f32> {
    let free = limited(Bow(bow_towards(a, b), bow_towards(b, a)), distance(a.position, b.position));
    let bow = floored(free, a.position, b.position);
    let shares = weights * (weights.x * weights.y) + middle;
    return bow.start * shares.x + bow.end * shares.y;
}

// From a point of a shell's triangle to its PN triangle (Vlachos et al. 2001, "Curved PN Triangles").
fn shell_bulge(mesh: Mesh, binding: Binding) -> vec3<f32> {
    let weights = weights_of(binding);
    let a = shell_node(mesh, binding.particles.x);
    let b = shell_node(mesh, binding.particles.y);
    let c = shell_node(mesh, binding.particles.z);
    let middle = 0.5 * weights.x * weights.y * weights.z;
    return edge_bulge(a, b, weights.xy, middle) + edge_bulge(b, c, weights.yz, middle) + edge_bulge(c, a, weights.zx, middle);
}

// Where a vertex is on straight edges between the particles, and where on the curves.
struct Smoothed {
    straight: vec3<f32>,
    curved: vec3<f32>,
    // Only a sheet gives one.
    normal: vec3<f32>,
}

// For a vertex of a rope's own mesh that lies ahead of its particle, on the way to the next.
fn along_rope(mesh: Mesh, binding: Binding) -> Smoothed {
    let particle = binding.particles.x;
    let first = binding.particles.y;
    let t = binding.place.x / mesh.spacing;
    var ring = binding;
    ring.place.x = 0.0;
    let behind = beside_rope(ring);
    ring.particles.x += 1u;
    let outward = mix(behind, beside_rope(ring), t);
    let middle = along_row(first, particle - first, binding.particles.z - first, t).position;
    return Smoothed(
        mix(position_of(particle), position_of(particle + 1u), t) + outward,
        middle + direction(outward) * length(ring.place),
        ZERO,
    );
}
