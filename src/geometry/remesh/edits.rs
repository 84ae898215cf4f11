//! The four local edits: split, collapse, flip and slide.

use glam::Vec3;

use super::editor::{Editor, MAX_FAN, Witness};
use crate::geometry::topology::sides_of;
use crate::geometry::triangle::{area_vector, closest_on_segment, quality};

impl Editor {
    /// Cuts an edge at `share` of the way along, if it still exists. Returns the new edges.
    pub(super) fn split(&mut self, [a, b]: [u32; 2], share: f32) -> Vec<[u32; 2]> {
        let old: Vec<u32> = self.sharing([a, b]).collect();
        if old.is_empty() {
            return Vec::new();
        }
        let middle = self.positions.len() as u32;
        self.positions.push(self.at(a).lerp(self.at(b), share));
        self.slack.push(self.slack[a as usize].max(self.slack[b as usize]).max(self.new_slack));
        self.fans.push(Vec::new());
        let (mut new, mut edges) = (Vec::new(), vec![[a, middle], [b, middle]]);
        for triangle in old.iter().map(|&index| self.triangles[index as usize]) {
            new.extend([a, b].map(|end| renamed(triangle, end, middle)));
            edges.push([opposite(triangle, [a, b]), middle]);
        }
        self.try_replace(&old, &new, None, false);
        edges
    }

    /// The worst quality among the triangles that merging `from` into `to` would make, or `None`
    /// if that would tear, fold or pinch the surface, or make a new edge longer than `longest`.
    pub(super) fn rate_collapse(&self, from: u32, to: u32, longest: f32) -> Option<f32> {
        let ring = self.ring(from)?;
        let shared = ring.iter().find(|(other, _)| *other == to)?.1;
        let borders: Vec<u32> = ring.iter().filter(|(_, count)| *count != 2).map(|(other, _)| *other).collect();
        match borders[..] {
            [] => {}
            [a, b] if shared != 2 => {
                let (point, a, b) = (self.at(from), self.at(a), self.at(b));
                if a.lerp(b, closest_on_segment(point, a, b)).distance(point)
                    > self.leniency * self.slack[from as usize]
                {
                    return None;
                }
            }
            _ => return None,
        }
        // Edges that are already too long may stay so until they are split.
        let longest = ring
            .iter()
            .map(|&(other, _)| self.length([from, other]))
            .fold(0.0, |most: f32, length| most.max(if length > longest { 1.05 * length } else { longest }));
        let mut common = 0;
        for &(other, _) in ring.iter().filter(|(other, _)| *other != to) {
            if self.sharing([other, to]).next().is_some() {
                common += 1;
            } else if self.length([other, to]) > longest {
                return None;
            }
        }
        if common != shared {
            return None;
        }
        let normal = self.normal(from);
        let mut worst = 1.0f32;
        for triangle in self.fan(from) {
            if triangle.contains(&to) {
                if self.fans[opposite(triangle, [from, to]) as usize].len() == 1 {
                    return None;
                }
                continue;
            }
            let moved = renamed(triangle, from, to);
            let repeats = |index: u32| moved.iter().all(|vertex| self.triangles[index as usize].contains(vertex));
            if self.sharing([moved[0], moved[1]]).any(repeats) || folds(self.face(triangle), self.face(moved), normal) {
                return None;
            }
            worst = worst.min(quality(self.face(moved)));
        }
        Some(worst)
    }

    /// Merges `from` into `to` if the witnesses allow it. The collapse must have been rated.
    pub(super) fn collapse(&mut self, from: u32, to: u32) -> bool {
        let mut old = self.fans[from as usize].clone();
        let mut new: Vec<_> = self
            .fan(from)
            .filter(|triangle| !triangle.contains(&to))
            .map(|triangle| renamed(triangle, from, to))
            .collect();
        // The triangles just beyond the vanishing ones may now be nearest to their witnesses.
        for triangle in self.fan(from).filter(|triangle| triangle.contains(&to)) {
            for index in self.sharing([to, opposite(triangle, [from, to])]) {
                if !old.contains(&index) {
                    old.push(index);
                    new.push(self.triangles[index as usize]);
                }
            }
        }
        self.try_replace(&old, &new, Some(self.witness(from)), true)
    }

    pub(super) fn worst_quality(&self, vertex: u32) -> f32 {
        self.fan(vertex).take(MAX_FAN).map(|triangle| quality(self.face(triangle))).fold(1.0, f32::min)
    }

    fn normal(&self, vertex: u32) -> Vec3 {
        self.fan(vertex).map(|triangle| area_vector(self.face(triangle))).sum::<Vec3>().normalize_or_zero()
    }

    /// Turns an edge to join the two vertices that face it, if their angles sum to well over 180°.
    /// Returns the four edges around it.
    pub(super) fn flip(&mut self, edge: [u32; 2], longest: f32) -> Option<[[u32; 2]; 4]> {
        let old = {
            let mut sharing = self.sharing(edge);
            let old = [sharing.next()?, sharing.next()?];
            sharing.next().is_none().then_some(old)?
        };
        let [first, second] = old.map(|index| self.triangles[index as usize]);
        let [a, b] = if sides_of(first).contains(&edge) { edge } else { [edge[1], edge[0]] };
        let (c, d) = (opposite(first, edge), opposite(second, edge));
        let cosine = |apex: u32| {
            (self.at(a) - self.at(apex)).normalize_or_zero().dot((self.at(b) - self.at(apex)).normalize_or_zero())
        };
        if cosine(c) + cosine(d) > -0.02 || self.length([c, d]) > longest.max(self.length(edge)) {
            return None;
        }
        if !sides_of(second).contains(&[b, a]) || self.sharing([c, d]).next().is_some() {
            return None;
        }
        let new = [[a, d, c], [b, c, d]];
        let normal = (area_vector(self.face(first)) + area_vector(self.face(second))).normalize_or_zero();
        if new.iter().any(|&triangle| area_vector(self.face(triangle)).normalize_or_zero().dot(normal) < 0.5) {
            return None;
        }
        let crossing = closest_on_segment(self.at(c).midpoint(self.at(d)), self.at(a), self.at(b));
        let slack = self.slack[a as usize].min(self.slack[b as usize]).max(self.new_slack);
        let ridge = Witness { point: self.at(a).lerp(self.at(b), crossing), slack };
        // On a flat patch the old edge needs no witness.
        let bent =
            (self.at(c) - self.at(a)).dot(normal).abs().max((self.at(d) - self.at(a)).dot(normal).abs()) > 0.01 * slack;
        self.try_replace(&old, &new, bent.then_some(ridge), true).then_some([[a, c], [c, b], [b, d], [d, a]])
    }

    /// Slides an inner vertex towards the middle of its neighbours, if that improves its worst
    /// triangle.
    pub(super) fn relax(&mut self, vertex: u32, longest: f32) {
        let Some(ring) = self.ring(vertex).filter(|ring| ring.iter().all(|(_, count)| *count == 2)) else {
            return;
        };
        let (start, normal, before) = (self.witness(vertex), self.normal(vertex), self.worst_quality(vertex));
        let middle = ring.iter().map(|&(other, _)| self.at(other)).sum::<Vec3>() / ring.len() as f32;
        let step = (middle - start.point).reject_from_normalized(normal);
        let (old, new): (_, Vec<_>) = (self.fans[vertex as usize].clone(), self.fan(vertex).collect());
        let faces: Vec<_> = new.iter().map(|&triangle| self.face(triangle)).collect();
        for share in [1.0, 0.4] {
            self.positions[vertex as usize] = start.point + share * step;
            if self.worst_quality(vertex) > before
                && ring.iter().all(|&(other, _)| self.length([vertex, other]) <= longest)
                && !faces.iter().zip(&new).any(|(&face, &triangle)| folds(face, self.face(triangle), normal))
                && self.house([Witness { point: self.at(vertex), ..start }].into_iter(), &faces, true).is_some()
                && self.try_replace(&old, &new, Some(start), true)
            {
                return;
            }
        }
        self.positions[vertex as usize] = start.point;
    }
}

/// Whether a changed triangle faces neither as it did nor as its vertex does.
fn folds(before: [Vec3; 3], after: [Vec3; 3], vertex_normal: Vec3) -> bool {
    let normal = area_vector(after).normalize_or_zero();
    normal.dot(area_vector(before).normalize_or_zero()) < 0.4 && normal.dot(vertex_normal) < 0.7
}

fn renamed(triangle: [u32; 3], from: u32, to: u32) -> [u32; 3] {
    triangle.map(|vertex| if vertex == from { to } else { vertex })
}

/// The corner that faces an edge of a triangle.
fn opposite([a, b, c]: [u32; 3], edge: [u32; 2]) -> u32 {
    a ^ b ^ c ^ edge[0] ^ edge[1]
}
