//! Matches the two edges of a seam, point for point.

use glam::{DVec3, Vec3};

use super::binding::Binding;
use crate::def::{Checked, Fault, require};
use crate::geometry;

/// A stretch of a cloth's border, in the direction in which its triangles run. One that goes all the way round
/// ends with its first particle again.
#[derive(Debug, Clone)]
pub struct Edge(pub Vec<u32>);

impl Edge {
    /// What is picked of the border of these triangles.
    pub fn picked(triangles: &[[u32; 3]], is_picked: impl Fn(&u32) -> bool) -> Checked<Self> {
        let mut stretches = Vec::new();
        for mut border in geometry::boundary_loops(triangles) {
            match border.iter().position(|it| !is_picked(it)) {
                Some(gap) => border.rotate_left(gap),
                None => border.push(border[0]),
            }
            stretches.extend(border.split(|it| !is_picked(it)).filter(|it| it.len() > 1).map(<[u32]>::to_vec));
        }
        let count = stretches.len();
        require(
            count < 2,
            "",
            format_args!("this picks {count} stretches of the border; give each a seam of its own"),
        )?;
        stretches
            .pop()
            .map(Self)
            .ok_or_else(|| Fault::new("", "this picks no edge; pick a stretch of the cloth's border"))
    }

    fn is_loop(&self) -> bool {
        self.0.first() == self.0.last()
    }

    /// How far along it each particle is, from 0 to 1.
    fn shares(&self, rest: &[Vec3]) -> Vec<f32> {
        let mut sums = vec![0.0];
        for leg in self.0.windows(2) {
            sums.push(sums[sums.len() - 1] + rest[leg[0] as usize].distance(rest[leg[1] as usize]));
        }
        sums.iter().map(|sum| sum / sums[sums.len() - 1]).collect()
    }

    /// Each way in which it could be gone along, and whether that is backwards.
    fn ways(&self) -> impl Iterator<Item = (Self, bool)> {
        let from = |start: usize| match self.is_loop() {
            true => [&self.0[start..], &self.0[1..=start]].concat(),
            false => self.0.clone(),
        };
        let starts = (0..if self.is_loop() { self.0.len() - 1 } else { 1 }).map(from);
        starts.flat_map(|way| [(Self(way.iter().rev().copied().collect()), true), (Self(way), false)])
    }
}

/// One of a seam's two edges, with its cloth at rest and as it starts in the world.
pub struct Side<'a> {
    pub edge: Edge,
    pub rest: &'a [Vec3],
    pub start: &'a dyn Fn(u32) -> DVec3,
}

/// Each particle of one edge, with the place on the other that is as far along.
pub type Stitches = Vec<(u32, Binding)>;

fn stitch(from: &Edge, from_rest: &[Vec3], to: &Edge, to_rest: &[Vec3]) -> Stitches {
    let marks = to.shares(to_rest);
    let partner = |share: f32| {
        let leg = marks.partition_point(|&mark| mark <= share).clamp(1, marks.len() - 1) - 1;
        let along = (share - marks[leg]) / (marks[leg + 1] - marks[leg]);
        Binding::Triangle([to.0[leg], to.0[leg + 1], to.0[leg + 1]], Vec3::X * along).simplified()
    };
    let all = from.0.iter().copied().zip(from.shares(from_rest).into_iter().map(partner));
    all.skip(from.is_loop().into()).collect()
}

#[derive(Debug, Clone)]
pub struct Seam {
    /// From the first edge to the second, and back.
    pub stitches: Stitches,
    pub returning: Stitches,
    /// Whether the two sides face the same way once they are sewn.
    pub is_alike: bool,
    /// Triangles across the gap between the edges, which face as the first side does. They make sense only in one body.
    pub bridge: Vec<[u32; 3]>,
}

impl Seam {
    /// The edges are matched whichever way makes the stitches shortest.
    pub fn new(first: &Side, second: &Side) -> Self {
        let stitches_to = |way: &Edge| stitch(&first.edge, first.rest, way, second.rest);
        let length = |way: &Edge| {
            let end = |binding: Binding| binding.nodes().map(|(i, w)| (second.start)(i) * f64::from(w)).sum::<DVec3>();
            stitches_to(way)
                .into_iter()
                .map(|(i, binding)| (first.start)(i).distance_squared(end(binding)))
                .sum::<f64>()
        };
        let ways = second.edge.ways().map(|(way, is_backwards)| (length(&way), way, is_backwards));
        let (_, way, is_alike) = ways.min_by(|a, b| a.0.total_cmp(&b.0)).expect("an edge has two directions");

        let (a, b) = (&first.edge.0, &way.0);
        let (along_a, along_b) = (first.edge.shares(first.rest), way.shares(second.rest));
        let (mut i, mut j, mut bridge) = (0, 0, Vec::new());
        while i + 1 < a.len() || j + 1 < b.len() {
            if j + 1 == b.len() || (i + 1 < a.len() && along_a[i + 1] <= along_b[j + 1]) {
                bridge.push([a[i + 1], a[i], b[j]]);
                i += 1;
            } else {
                bridge.push([b[j], b[j + 1], a[i]]);
                j += 1;
            }
        }
        bridge.retain(|[a, b, c]| a != c && b != c);
        Self {
            stitches: stitches_to(&way),
            returning: stitch(&way, second.rest, &first.edge, first.rest),
            is_alike,
            bridge,
        }
    }

    /// Those of a seam within one body that have to be pulled: from the finer edge, and not where the two meet.
    pub fn threads(&self) -> impl Iterator<Item = (u32, Binding)> {
        let finer = if self.returning.len() > self.stitches.len() { &self.returning } else { &self.stitches };
        finer.iter().copied().filter(|(own, partner)| partner.nodes().all(|(i, weight)| i != *own || weight == 0.0))
    }

    /// Puts both edges in one place among the points by which self-contact goes, so that it does not hold them apart.
    pub fn close(&self, rest: &[Vec3], points: &mut [Vec3]) {
        for &(particle, partner) in self.stitches.iter().chain(&self.returning) {
            points[particle as usize] = rest[particle as usize].midpoint(partner.blend(rest));
        }
    }
}
