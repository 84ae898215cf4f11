//! Where cloth tears, and where a blade goes through it.
//!
//! A crack runs as fast as sound, which is through most cloth within a frame. So it is not grown an edge at a time. It
//! starts at the worst triangle, and goes on both ways across the stretch for as long as the cloth ahead is taut.

use std::collections::BTreeSet;

use glam::{Quat, Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::cloth::{Crack, edge, is_in_front, open};
use super::knife::Knife;
use super::parted::noise;
use crate::cook::body::CookedBody;
use crate::cook::draping::fans;
use crate::cook::mixture::Weave;
use crate::cook::structures::Shell;
use crate::geometry::{self, area_vector, corners, sides_of};

/// A crack runs on through cloth that has this share of its tear strain, since its tip gathers the load.
const WEAKENED: f32 = 0.5;
/// No piece is torn off that has fewer triangles than this.
const MIN_PIECE: usize = 6;
/// The most places that are tried in one frame.
const MAX_TRIES: usize = 32;
/// A crack takes no edge whose cosine with its heading is less than this.
const MIN_HEADWAY: f32 = 0.25;
/// How far it strays from a straight line, in spacings; and how far that line turns at a step where there are no
/// threads to follow, in radians.
const RAGGEDNESS: f32 = 0.7;
const WANDERING: f32 = 0.2;

struct Cloth<'a> {
    body: &'a CookedBody,
    triangles: &'a [[u32; 3]],
    fans: Vec<Vec<u32>>,
    x: &'a [Vec3],
    overstrain: &'a [Vec3],
}

impl Cloth<'_> {
    fn at_rest(&self, triangle: usize) -> [Vec3; 3] {
        corners(&self.body.rest, self.triangles[triangle])
    }

    fn at_edge(&self, from: u32, to: u32) -> impl Iterator<Item = usize> {
        self.fans[from as usize].iter().map(|&it| it as usize).filter(move |&it| self.triangles[it].contains(&to))
    }

    fn neighbors(&self, particle: u32) -> impl Iterator<Item = u32> {
        self.fans[particle as usize]
            .iter()
            .flat_map(|&it| self.triangles[it as usize])
            .filter(move |&it| it != particle)
    }

    fn is_on_border(&self, particle: u32) -> bool {
        self.neighbors(particle).any(|other| self.at_edge(particle, other).count() == 1)
    }

    /// Its strain along a direction at rest, over its tear strain.
    fn load(&self, triangle: usize, direction: Vec3) -> f32 {
        let (mixture, rest) = (&self.body.shape.mixtures[triangle], self.at_rest(triangle));
        let along = Vec2::from(mixture.threads(rest).map(|thread| thread.dot(direction))).normalize_or_zero();
        let (shares, [a, b, c]) =
            (mixture.along_threads(rest).inverse() * along, corners(self.x, self.triangles[triangle]));
        let now = mixture.tear_strain.map_or(0.0, |it| (((b - a) * shares.x + (c - a) * shares.y).length() - 1.0) / it);
        now.max(self.overstrain[triangle].truncate().dot(along).abs())
    }

    /// Adds the edges of a crack that sets off from a particle.
    fn run(&self, mut from: u32, mut heading: Vec3, edges: &mut BTreeSet<[u32; 2]>) {
        let (rest, spacing) = (&self.body.rest, self.body.shape.spacing);
        let mut drift = 0.0;
        for step in 0.. {
            let first = self.fans[from as usize][0] as usize;
            let normal = area_vector(self.at_rest(first)).normalize();
            let ripple = noise(rest[from as usize] / (2.0 * spacing));
            let turn = if self.body.shape.mixtures[first].weave == Weave::None { WANDERING * ripple.y } else { 0.0 };
            heading = (Quat::from_axis_angle(normal, turn) * heading.reject_from(normal)).normalize_or_zero();
            let (across, way) = (normal.cross(heading), |to: u32| rest[to as usize] - rest[from as usize]);
            let miss = |to: &u32| (drift + way(*to).dot(across) - RAGGEDNESS * spacing * ripple.x).abs();
            let can_open =
                |&to: &u32| way(to).normalize().dot(heading) > MIN_HEADWAY && self.at_edge(from, to).count() == 2;
            let Some(to) = self.neighbors(from).filter(can_open).min_by(|a, b| miss(a).total_cmp(&miss(b))) else {
                return;
            };
            let load = self.at_edge(from, to).map(|it| self.load(it, across)).fold(0.0, f32::max);
            let is_met = self.neighbors(to).any(|other| edges.contains(&edge(to, other)));
            // One edge alone cannot open, so the first each way always goes.
            if step > 0 && load < WEAKENED {
                return;
            }
            edges.insert(edge(from, to));
            if is_met || self.is_on_border(to) {
                return;
            }
            drift += way(to).dot(across);
            from = to;
        }
    }

    /// How many of its pieces would be too small with these edges open, and how many particles it would have.
    fn scraps(&self, edges: &BTreeSet<[u32; 2]>) -> (usize, usize) {
        let (triangles, particles) = open(self.triangles, self.x.len(), edges);
        let (labels, count) = geometry::pieces(particles.len(), &triangles);
        let mut sizes = vec![0; count];
        triangles.iter().for_each(|triangle| sizes[labels[triangle[0] as usize] as usize] += 1);
        (sizes.into_iter().filter(|&size| size < MIN_PIECE).count(), particles.len())
    }
}

/// One crack in each piece that has any of the `seeds`, which come worst first.
pub fn run(body: &CookedBody, shell: &Shell, x: &[Vec3], overstrain: &[Vec3], seeds: &[usize]) -> Crack {
    let cloth = Cloth { body, triangles: &shell.triangles, fans: fans(x.len(), &shell.triangles), x, overstrain };
    let (mut crack, mut relieved, mut tries) = (Crack::default(), Vec::new(), 0);
    let (scraps, mut particles) = cloth.scraps(&crack.edges);
    for &seed in seeds {
        let (triangle, rest) = (shell.triangles[seed], cloth.at_rest(seed));
        let piece = body.pieces.of(triangle[0]);
        if relieved.contains(&piece) || tries >= MAX_TRIES {
            continue;
        }
        let [warp, weft] = body.shape.mixtures[seed].threads(rest);
        let heading = weft * overstrain[seed].x - warp * overstrain[seed].y;
        // A crack that is there already, or a border, is where the next one goes on from.
        let mut starts = triangle;
        starts.sort_by_key(|&particle| !cloth.is_on_border(particle));
        for start in starts {
            tries += 1;
            let mut edges = crack.edges.clone();
            [heading, -heading].into_iter().for_each(|heading| cloth.run(start, heading, &mut edges));
            let (new_scraps, new_particles) = cloth.scraps(&edges);
            if new_scraps == scraps && new_particles > particles {
                (crack.edges, particles) = (edges, new_particles);
                relieved.push(piece);
                break;
            }
        }
    }
    crack
}

/// The edges between triangles that lie on either side of a knife.
pub fn along(shell: &Shell, x: &[Vec3], knife: &Knife) -> Crack {
    let levels: Vec<f32> = x.iter().map(|&point| knife.level(point)).collect();
    let (mut sides, mut edges) = (FxHashMap::default(), BTreeSet::new());
    for &triangle in &shell.triangles {
        let is_in_front = is_in_front(&levels, triangle);
        for [a, b] in sides_of(triangle) {
            let middle = x[a as usize].midpoint(x[b as usize]);
            if *sides.entry(edge(a, b)).or_insert(is_in_front) != is_in_front && knife.covers(middle, 0.0) {
                edges.insert(edge(a, b));
            }
        }
    }
    Crack { edges, levels: Some(levels) }
}
