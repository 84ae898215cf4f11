//! Edits repeated over a whole surface.

use std::collections::BinaryHeap;

use super::Editor;
use crate::geometry::edges;
use crate::geometry::topology::sides_of;
use crate::geometry::triangle::{closest_on_segment, quality};

impl Editor {
    fn edges(&self) -> Vec<[u32; 2]> {
        edges(&self.triangles().collect::<Vec<_>>())
    }

    /// Halves edges, the longest first, until none passes `longest`.
    pub fn split_long_edges(&mut self, longest: f32) {
        // Positive floats sort as their bits do.
        let entry =
            |editor: &Self, edge| (editor.length(edge) > longest).then(|| (editor.length(edge).to_bits(), edge));
        let mut queue: BinaryHeap<_> = self.edges().into_iter().filter_map(|edge| entry(self, edge)).collect();
        while let Some((_, edge)) = queue.pop() {
            for new in self.split(edge, 0.5) {
                queue.extend(entry(self, new));
            }
        }
    }

    /// Splits long edges in stages, flipping in between, so that a sliver does not multiply.
    pub fn refine(&mut self, longest: f32) {
        let mut stage = self.triangles().flat_map(sides_of).map(|edge| self.length(edge)).fold(0.0, f32::max);
        while longest > 0.0 && stage.is_finite() && stage > longest {
            self.flip_to_delaunay(longest);
            stage = (0.6 * stage).max(longest);
            self.split_long_edges(stage);
        }
        self.flip_to_delaunay(longest);
    }

    /// Collapses edges under `shortest`, the shortest first, wherever the shape allows.
    pub fn collapse_short_edges(&mut self, shortest: f32, longest: f32) {
        let mut unsettled = vec![true; self.positions.len()];
        loop {
            let mut short = self.edges();
            short.retain(|&edge| edge.iter().any(|&end| unsettled[end as usize]) && self.length(edge) < shortest);
            if short.is_empty() {
                return;
            }
            short.sort_by_cached_key(|&edge| self.length(edge).to_bits());
            unsettled.fill(false);
            for [a, b] in short {
                // One collapse a round at each vertex thins the surface evenly.
                if unsettled[a as usize] || unsettled[b as usize] {
                    continue;
                }
                let rate = |from, to| {
                    let worst = self.rate_collapse(from, to, longest)?;
                    (worst >= 0.25 || worst >= 0.7 * self.worst_quality(from)).then_some((worst, from, to))
                };
                let mut ways = [rate(a, b), rate(b, a)];
                if ways[0] < ways[1] {
                    ways.swap(0, 1);
                }
                if let Some((_, _, to)) = ways.into_iter().flatten().find(|&(_, from, to)| self.collapse(from, to)) {
                    unsettled[to as usize] = true;
                }
            }
        }
    }

    /// Flips edges until the triangles are as round as their vertices allow.
    pub fn flip_to_delaunay(&mut self, longest: f32) {
        let mut pending = self.edges();
        // On a curved surface flips can go round in circles.
        let mut budget = 20 * pending.len();
        while let Some(edge) = pending.pop().filter(|_| budget > 0) {
            if let Some(around) = self.flip(edge, longest) {
                pending.extend(around);
                budget -= 1;
            }
        }
    }

    /// Slides the vertices whose worst triangle has a quality under `good`.
    pub fn relax_poor_vertices(&mut self, good: f32, longest: f32) {
        for vertex in 0..self.positions.len() as u32 {
            if self.worst_quality(vertex) < good {
                self.relax(vertex, longest);
            }
        }
    }

    /// Cuts each flat, wide triangle under its apex, which leaves a short edge to collapse.
    pub fn split_caps(&mut self) {
        let slivers: Vec<_> = self.triangles().filter(|&triangle| quality(self.face(triangle)) < 0.25).collect();
        for [a, b, c] in slivers {
            for [from, to, apex] in [[a, b, c], [b, c, a], [c, a, b]] {
                let share = closest_on_segment(self.at(apex), self.at(from), self.at(to));
                if (0.15..0.85).contains(&share)
                    && self.length([from, to]) > self.length([from, apex]).max(self.length([to, apex]))
                {
                    self.split([from, to], share);
                }
            }
        }
    }
}
