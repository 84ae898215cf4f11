//! Triangulates a cross-section, given only the segments of its outline.

use std::collections::BTreeMap;

use glam::Vec2;
use rustc_hash::FxHashMap;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use super::topology::sides_of;

/// A point that is added keeps this share of the spacing from the outline, or it would make slivers.
const CLEARANCE: f32 = 0.45;

/// Fills what `outline` runs anticlockwise round, with triangles about `spacing` across that do so too. Both it and
/// `lines`, which they follow, are pairs of indices into `points`. The points that it needs are added there.
///
/// The outline need not be one loop, or in order, or even closed. No point is put on it, and it is always the whole
/// border of the triangles, so they close the surface that it comes from.
pub fn fill_section(points: &mut Vec<Vec2>, outline: &[[u32; 2]], lines: &[[u32; 2]], spacing: f32) -> Vec<[u32; 3]> {
    let outline = &closed(outline, points);
    let ends = |segment: &[u32; 2]| segment.map(|end| points[end as usize]);
    let (border, inner): (Vec<_>, Vec<_>) = (outline.iter().map(ends).collect(), lines.iter().map(ends).collect());
    let is_inside = |point: Vec2| {
        let crossing = |&[a, b]: &[Vec2; 2]| match (a.y <= point.y, b.y <= point.y) {
            (true, false) => i32::from((b - a).perp_dot(point - a) > 0.0),
            (false, true) => -i32::from((b - a).perp_dot(point - a) < 0.0),
            _ => 0,
        };
        border.iter().map(crossing).sum::<i32>() != 0
    };
    let is_clear = |point: Vec2| {
        border.iter().chain(&inner).all(|&[a, b]| {
            let along = ((point - a).dot(b - a) / a.distance_squared(b).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
            a.lerp(b, along).distance(point) > CLEARANCE * spacing
        })
    };
    let (low, high) = points.iter().fold((Vec2::MAX, Vec2::MIN), |(low, high), p| (low.min(*p), high.max(*p)));
    let counts = ((high - low) / spacing).ceil().max(Vec2::ONE);
    let grid = (1..counts.y as u32).flat_map(|y| (1..counts.x as u32).map(move |x| Vec2::new(x as f32, y as f32)));
    points.extend(grid.map(|step| low + (high - low) * step / counts).filter(|&p| is_inside(p) && is_clear(p)));

    let mut triangulation = ConstrainedDelaunayTriangulation::<Point2<f64>>::new();
    let mut insert = |point: &Vec2| triangulation.insert(Point2::new(point.x.into(), point.y.into())).ok();
    let handles: Vec<_> = points.iter().map(&mut insert).collect();
    for segment in outline.iter().chain(lines) {
        // One that crosses an earlier one is left out.
        if let [Some(a), Some(b)] = segment.map(|end| handles[end as usize]) {
            triangulation.try_add_constraint(a, b);
        }
    }
    let indices: FxHashMap<_, u32> = handles.iter().zip(0..).filter_map(|(it, index)| Some(((*it)?, index))).collect();
    let triangles = triangulation.inner_faces().map(|face| face.vertices().map(|corner| indices[&corner.fix()]));
    let mut triangles: Vec<[u32; 3]> =
        triangles.filter(|it| is_inside(it.iter().map(|&i| points[i as usize]).sum::<Vec2>() / 3.0)).collect();
    triangles.extend(patches(outline, &triangles));
    triangles
}

/// With a segment from each loose end to the nearest loose start.
fn closed(outline: &[[u32; 2]], points: &[Vec2]) -> Vec<[u32; 2]> {
    let mut surplus = vec![0; points.len()];
    for &[from, to] in outline {
        surplus[from as usize] -= 1;
        surplus[to as usize] += 1;
    }
    let mut closed = outline.to_vec();
    while let Some(end) = surplus.iter().position(|&it| it > 0) {
        let distance = |start: &usize| points[*start].distance(points[end]);
        let starts = (0..points.len()).filter(|&start| surplus[start] < 0);
        let Some(start) = starts.min_by(|a, b| distance(a).total_cmp(&distance(b))) else { break };
        surplus[end] -= 1;
        surplus[start] += 1;
        closed.push([end as u32, start as u32]);
    }
    closed
}

/// Fans over what lies between an outline and the border of some triangles. An outline that crosses itself, or has
/// two points in one place, leaves such gaps.
fn patches(outline: &[[u32; 2]], triangles: &[[u32; 3]]) -> Vec<[u32; 3]> {
    let mut onward = BTreeMap::<u32, Vec<u32>>::new();
    let reversed = triangles.iter().flat_map(|&it| sides_of(it)).map(|[from, to]| [to, from]);
    for [from, to] in outline.iter().copied().chain(reversed) {
        match onward.get(&to).and_then(|ends| ends.iter().position(|&end| end == from)) {
            Some(place) => drop(onward.entry(to).or_default().swap_remove(place)),
            None => onward.entry(from).or_default().push(to),
        }
    }
    let mut patches = Vec::new();
    for start in onward.keys().copied().collect::<Vec<_>>() {
        let mut from = start;
        while let Some(to) = onward.get_mut(&from).and_then(Vec::pop) {
            patches.extend((from != start && to != start).then_some([start, from, to]));
            from = to;
        }
    }
    patches
}
