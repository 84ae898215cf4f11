//! Lines of text as outlines.
//!
//! Each glyph is traced from its signed distance rather than copied. That merges the overlapping
//! strokes that many fonts have, and lets thin strokes be thickened.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};
use ttf_parser::{Face, GlyphId, OutlineBuilder};

use super::Outline;
use super::outline::{segments, winding};
use super::triangle::{bounds_of, closest_on_segment};
use crate::{Error, Result};

const MAX_CHARACTERS: usize = 1000;
/// In ems: added to both sides of the built-in font's strokes, since thin soft letters collapse.
const THICKENING: f32 = 0.046;
/// In ems: the spacing of the distance samples, and how far an outline may stray from them.
const GRAIN: f32 = 1.0 / 100.0;
const TOLERANCE: f32 = 0.002;
/// Straight pieces for each curve of a glyph.
const CURVE_STEPS: u32 = 8;

/// The outline of `string`, centred on the origin, with capitals `height` tall. `font` is a
/// TrueType or OpenType file; without one, a bold rounded face is used.
pub fn text(string: &str, height: f32, font: Option<&[u8]>) -> Result<Outline> {
    if string.chars().count() > MAX_CHARACTERS {
        return Err(Error::Input(format!("the text has more than {MAX_CHARACTERS} characters; shorten it")));
    }
    let face = Face::parse(font.unwrap_or(epaint_default_fonts::UBUNTU_LIGHT), 0)
        .map_err(|error| Error::Input(format!("the font cannot be read ({error}); give a .ttf or .otf file")))?;
    let thickening = if font.is_some() { 0.0 } else { THICKENING };
    let em = f32::from(face.units_per_em());
    let mut traced = BTreeMap::new();
    let mut loops: Vec<Vec<Vec2>> = Vec::new();
    for (row, line) in string.lines().enumerate() {
        let first = loops.len();
        let mut pen = Vec2::new(0.0, -(row as f32) * (1.15 + 2.0 * thickening));
        for letter in line.chars() {
            let glyph = face.glyph_index(if letter.is_whitespace() { ' ' } else { letter }).ok_or_else(|| {
                Error::Input(format!("the font has no {letter:?}; set `font` to a font file that has it"))
            })?;
            let borders = traced.entry(glyph).or_insert_with(|| trace(&strokes(&face, glyph), thickening));
            loops.extend(borders.iter().map(|border| border.iter().map(|&point| point + pen).collect()));
            pen.x += f32::from(face.glyph_hor_advance(glyph).unwrap_or(0)) / em + 2.0 * thickening;
        }
        loops[first..].iter_mut().flatten().for_each(|point| point.x -= 0.5 * pen.x);
    }
    if loops.is_empty() {
        return Err(Error::Input("the text has nothing to draw; give it at least one letter".into()));
    }
    let capital = face.glyph_index('H').and_then(|glyph| face.glyph_bounding_box(glyph));
    let capital = capital.filter(|bounds| bounds.y_max > 0).map_or(0.7, |bounds| f32::from(bounds.y_max) / em);
    let (min, max) = extent(&loops);
    for point in loops.iter_mut().flatten() {
        *point = (*point - min.midpoint(max)) * height / (capital + 2.0 * thickening);
    }
    Ok(Outline { loops })
}

fn extent(loops: &[Vec<Vec2>]) -> (Vec2, Vec2) {
    let (min, max) = bounds_of(loops.iter().flatten().map(|point| point.extend(0.0)));
    (min.truncate(), max.truncate())
}

/// A glyph's contours as polygons, in ems.
fn strokes(face: &Face, glyph: GlyphId) -> Vec<Vec<Vec2>> {
    let mut pen = Pen::default();
    face.outline_glyph(glyph, &mut pen);
    // The clamp bounds the work that a damaged font can ask for.
    let in_ems = |point: Vec2| (point / f32::from(face.units_per_em())).clamp(Vec2::splat(-4.0), Vec2::splat(4.0));
    pen.contours.into_iter().map(|contour| contour.into_iter().map(in_ems).collect()).collect()
}

#[derive(Default)]
struct Pen {
    contours: Vec<Vec<Vec2>>,
}

impl Pen {
    /// Draws the Bézier curve from the current point through `controls`.
    fn curve(&mut self, controls: &[Vec2]) {
        let Some(contour) = self.contours.last_mut() else {
            return;
        };
        let start = contour[contour.len() - 1];
        let steps = if controls.len() == 1 { 1 } else { CURVE_STEPS };
        for step in 1..=steps {
            let mut points = [&[start], controls].concat();
            while points.len() > 1 {
                points = points.windows(2).map(|pair| pair[0].lerp(pair[1], step as f32 / steps as f32)).collect();
            }
            contour.push(points[0]);
        }
    }
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.contours.push(vec![Vec2::new(x, y)]);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.curve(&[Vec2::new(x, y)]);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.curve(&[Vec2::new(x1, y1), Vec2::new(x, y)]);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.curve(&[Vec2::new(x1, y1), Vec2::new(x2, y2), Vec2::new(x, y)]);
    }

    fn close(&mut self) {}
}

fn distance_to_segment(point: Vec2, a: Vec2, b: Vec2) -> f32 {
    a.lerp(b, closest_on_segment(point.extend(0.0), a.extend(0.0), b.extend(0.0))).distance(point)
}

/// The borders of all that is inside `strokes` or within `thickening` of them, by marching squares.
fn trace(strokes: &[Vec<Vec2>], thickening: f32) -> Vec<Vec<Vec2>> {
    let (min, max) = extent(strokes);
    let reach = thickening + 2.0 * GRAIN;
    let origin = min - reach - 0.37 * GRAIN;
    let nodes = ((max + reach - origin) / GRAIN).as_ivec2() + 2;
    let place = |node: IVec2| origin + GRAIN * node.as_vec2();
    let index = |node: IVec2| (node.y * nodes.x + node.x) as usize;
    let span =
        |low: IVec2, high: IVec2| (low.y..high.y).flat_map(move |y| (low.x..high.x).map(move |x| IVec2::new(x, y)));

    let mut field = vec![reach; nodes.element_product() as usize];
    for (a, b) in strokes.iter().flat_map(|stroke| segments(stroke)) {
        let node = |point: Vec2| ((point - origin) / GRAIN).as_ivec2();
        for node in span(node(a.min(b) - reach).max(IVec2::ZERO), (node(a.max(b) + reach) + 1).min(nodes)) {
            field[index(node)] = field[index(node)].min(distance_to_segment(place(node), a, b));
        }
    }
    for node in span(IVec2::ZERO, nodes) {
        let inside = strokes.iter().map(|stroke| winding(stroke, place(node))).sum::<i32>() != 0;
        let distance = &mut field[index(node)];
        *distance = if inside { -*distance } else { *distance } - thickening;
    }

    // From the grid edge where a border enters a square to the one where it leaves, inside on its left.
    let mut onward = BTreeMap::new();
    for square in span(IVec2::ZERO, nodes - 1) {
        let corner = |turn: usize| square + [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y][turn % 4];
        let inside = |turn: usize| field[index(corner(turn))] < 0.0;
        for start in (0..4).filter(|&turn| inside(turn) && !inside(turn + 1)) {
            let end = (start + 1..start + 4).find(|&turn| inside(turn + 1)).unwrap_or(start);
            let (inner, outer) = (corner(start), corner(start + 1));
            let share = field[index(inner)] / (field[index(inner)] - field[index(outer)]);
            let point = place(inner).lerp(place(outer), share.clamp(0.01, 0.99));
            onward.insert([index(inner), index(outer)], (point, [index(corner(end + 1)), index(corner(end))]));
        }
    }
    let mut borders = Vec::new();
    while let Some((_, (first, mut next))) = onward.pop_first() {
        let mut border = vec![first];
        while let Some((point, after)) = onward.remove(&next) {
            border.push(point);
            next = after;
        }
        border.push(first);
        let mut simple = Vec::new();
        simplify(&border, &mut simple);
        borders.extend((simple.len() >= 3).then_some(simple));
    }
    borders
}

/// Appends the points of a path that matter, all but its last, by Douglas and Peucker's method.
fn simplify(path: &[Vec2], kept: &mut Vec<Vec2>) {
    let gaps = path.iter().map(|&point| distance_to_segment(point, path[0], path[path.len() - 1]));
    match gaps.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)) {
        Some((furthest, gap)) if gap > TOLERANCE => {
            simplify(&path[..=furthest], kept);
            simplify(&path[furthest..], kept);
        }
        _ => kept.push(path[0]),
    }
}
