//! Which springs to draw, so that a body of any fineness reads as a grid.
//!
//! The lines of a grid have ranks: every second one has rank 1 or more, every fourth rank 2 or more, and so on.
//! The shader leaves out the ranks whose lines would run together on the screen.

use glam::{UVec3, Vec3};

use super::strokes::{Kind, Stroke};
use crate::cook::{CookedBody, Structure};
use crate::world::World;

/// About as many as a picture has room for. A world with more keeps only its higher ranks.
const MAX_SPRINGS: usize = 500_000;
/// Of a line, in cells.
const WIDTH: f32 = 0.045;
/// A diagonal counts as a rank of this pitch in cells, in a solid and in a single layer, and has this opacity:
/// the grid should come first.
const DIAGONAL_PITCH: f32 = 0.3;
const LAYER_DIAGONAL_PITCH: f32 = 0.45;
const DIAGONAL_OPACITY: f32 = 0.4;
/// The rank of the outermost lines, which are always drawn.
const TOP_RANK: u32 = 12;
/// The cells below the skin over which a solid's lines fade, and those of a surface, which should hide its folds.
const SOLID_FADE: f32 = 1.6;
const SURFACE_FADE: f32 = 0.5;

/// What draws the lines or dots of a body, `width` cells wide.
pub fn pen_for(body: &CookedBody, kind: Kind, width: f32, color: Vec3) -> Stroke {
    let cell = body.shape.spacing;
    let fade = match body.shape.structure {
        Structure::Lattice(_) => SOLID_FADE,
        Structure::Sheet(_) | Structure::Shell(_) => SURFACE_FADE,
        // There are so few that they neither crowd nor need to fade.
        _ => return Stroke::pen(kind, width * cell, color),
    };
    Stroke { cell, fade, ..Stroke::pen(kind, width * cell, color) }
}

/// Every spring, coloured by its strain.
pub fn springs(world: &World) -> Vec<Stroke> {
    lines(world, Kind::Spring, Vec3::ONE, CookedBody::springs)
}

/// The edges of the cells.
pub fn cage(world: &World, color: Vec3) -> Vec<Stroke> {
    let edges = |body: &CookedBody| body.shape.structure.edges(false).into_iter().map(|ends| (ends, 0.0)).collect();
    lines(world, Kind::Plain, color, edges)
}

fn lines(world: &World, kind: Kind, color: Vec3, list: impl Fn(&CookedBody) -> Vec<([u32; 2], f32)>) -> Vec<Stroke> {
    let excess = world.spring_count().div_ceil(MAX_SPRINGS).max(1);
    // Two springs in three are diagonals, and each rank has a quarter of a lattice's lines.
    let min_pitch = if excess == 1 { 0.0 } else { (excess as f32 / 3.0).sqrt().max(1.0).log2().ceil().exp2() };
    let mut strokes = Vec::new();
    for body in world.bodies() {
        let (pen, lines) = (pen_for(&body.cooked, kind, WIDTH, color), list(&body.cooked));
        let line = |&(ends, rest_length): &([u32; 2], f32)| Stroke {
            rest_length,
            ..pen.between(ends.map(|end| body.resident.points.start + end))
        };
        let Some(grid) = Grid::of(&body.cooked, &lines) else {
            strokes.extend(lines.iter().step_by(excess).map(line));
            continue;
        };
        let diagonal_pitch = if grid.last.z == 0 { LAYER_DIAGONAL_PITCH } else { DIAGONAL_PITCH };
        for spring in &lines {
            let rank = grid.rank(spring.0);
            let pitch = rank.map_or(diagonal_pitch, |rank| (1 << rank) as f32);
            if pitch >= min_pitch {
                let opacity = if rank.is_some() { 1.0 } else { DIAGONAL_OPACITY };
                strokes.push(Stroke {
                    cell: min_pitch.max(1.0) * pen.cell,
                    pitch: pitch * pen.cell,
                    ..line(spring).with_opacity(opacity)
                });
            }
        }
    }
    strokes
}

/// Where the particles of a lattice or a sheet are in its grid.
struct Grid {
    places: Vec<UVec3>,
    /// For each particle, how many neighbours it has along each axis.
    neighbors: Vec<[u8; 3]>,
    last: UVec3,
}

impl Grid {
    fn of(body: &CookedBody, lines: &[([u32; 2], f32)]) -> Option<Self> {
        let mut places = vec![UVec3::ZERO; body.rest.len()];
        match &body.shape.structure {
            Structure::Lattice(lattice) => {
                for (cell, corner) in lattice.cells.iter().flat_map(|cell| (0..8).map(move |corner| (cell, corner))) {
                    let side = UVec3::new(corner & 1, corner >> 1 & 1, if lattice.flat { 0 } else { corner >> 2 });
                    places[cell.corners[corner as usize] as usize] = cell.place + side;
                }
            }
            Structure::Sheet(sheet) => {
                (0..).zip(&mut places).for_each(|(i, at)| *at = UVec3::new(i % sheet.counts.x, i / sheet.counts.x, 0));
            }
            _ => return None,
        }
        let last = places.iter().copied().fold(UVec3::ZERO, UVec3::max);
        let mut grid = Self { neighbors: vec![[0; 3]; places.len()], places, last };
        for (ends, _) in lines {
            if let Some(axis) = grid.axis_of(*ends) {
                ends.iter().for_each(|end| grid.neighbors[*end as usize][axis] += 1);
            }
        }
        Some(grid)
    }

    /// `None` for a diagonal.
    fn axis_of(&self, ends: [u32; 2]) -> Option<usize> {
        let differs = self.places[ends[0] as usize].cmpne(self.places[ends[1] as usize]).bitmask();
        differs.is_power_of_two().then(|| differs.ilog2() as usize)
    }

    /// A line lies in two planes of the grid. Inside a body it needs both to be drawn. On a face it needs only the
    /// one that crosses that face, so that a coarse grid still goes all round the body.
    fn rank(&self, ends: [u32; 2]) -> Option<u32> {
        let (axis, place) = (self.axis_of(ends)?, self.places[ends[0] as usize]);
        let across = [(axis + 1) % 3, (axis + 2) % 3];
        let rank_of =
            |i: usize| if place[i] == self.last[i] { TOP_RANK } else { place[i].trailing_zeros().min(TOP_RANK) };
        let is_on_face = |i: usize| ends.iter().any(|end| self.neighbors[*end as usize][i] < 2);
        let [first, second] = across.map(rank_of);
        Some(match across.map(is_on_face) {
            // A sheet, or a flat lattice, is all face.
            _ if self.last.z == 0 => first.min(second),
            [false, false] => first.min(second),
            [true, false] => second,
            [false, true] => first,
            // A step of a slope goes with either plane, but a face that is a plane of the grid is no step.
            [true, true] if first.max(second) == TOP_RANK => first.min(second),
            [true, true] => first.max(second),
        })
    }
}
