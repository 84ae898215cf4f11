//! How triangles join: edges, holes and pieces.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::ABSENT;

/// One triangle's side of an edge.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Side {
    /// The lower index first.
    pub ends: [u32; 2],
    /// The corner that the side starts from: three times the triangle, plus 0, 1 or 2.
    pub corner: u32,
    /// Whether the triangle runs from the lower index to the higher.
    pub ascending: bool,
}

impl Side {
    pub fn triangle(self) -> usize {
        self.corner as usize / 3
    }

    /// The triangle's corners at each of `ends`.
    pub fn corners(self) -> [u32; 2] {
        let next = self.corner / 3 * 3 + (self.corner + 1) % 3;
        if self.ascending { [self.corner, next] } else { [next, self.corner] }
    }
}

/// The sides of all triangles, sorted by edge.
pub(super) struct Sides(Vec<Side>);

impl Sides {
    pub fn new(triangles: &[[u32; 3]]) -> Self {
        let mut sides = Vec::with_capacity(3 * triangles.len());
        for &triangle in triangles {
            for [from, to] in sides_of(triangle) {
                sides.push(Side {
                    ends: [from.min(to), from.max(to)],
                    corner: sides.len() as u32,
                    ascending: from < to,
                });
            }
        }
        sides.par_sort_unstable_by_key(|side| (u64::from(side.ends[0]) << 32 | u64::from(side.ends[1]), side.corner));
        Self(sides)
    }

    /// The sides that meet at each edge.
    pub fn by_edge(&self) -> impl Iterator<Item = &[Side]> {
        self.0.chunk_by(|a, b| a.ends == b.ends)
    }

    /// Whether as many triangles run each way along every edge, so that the winding number is
    /// whole everywhere.
    pub fn balanced(&self) -> bool {
        self.by_edge().all(|sides| 2 * sides.iter().filter(|side| side.ascending).count() == sides.len())
    }
}

/// A triangle's three sides, in its own direction.
pub fn sides_of([a, b, c]: [u32; 3]) -> [[u32; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

/// Every edge once, lower index first, sorted.
pub fn edges(triangles: &[[u32; 3]]) -> Vec<[u32; 2]> {
    Sides::new(triangles).by_edge().map(|sides| sides[0].ends).collect()
}

/// The vertices around each hole, in the direction that the triangles beside it run. A cap over a
/// hole runs the other way. Holes that touch at a vertex are separate loops.
pub fn boundary_loops(triangles: &[[u32; 3]]) -> Vec<Vec<u32>> {
    let mut starts = Vec::new();
    let mut onward = FxHashMap::<u32, Vec<u32>>::default();
    for sides in Sides::new(triangles).by_edge().filter(|sides| sides.len() % 2 == 1) {
        let [low, high] = sides[0].ends;
        let ascending = 2 * sides.iter().filter(|side| side.ascending).count() > sides.len();
        let (from, to) = if ascending { (low, high) } else { (high, low) };
        starts.push(from);
        onward.entry(from).or_default().push(to);
    }
    let mut loops = Vec::new();
    for start in starts {
        let mut path = vec![start];
        let mut places = FxHashMap::from_iter([(start, 0)]);
        while let Some(next) = onward.get_mut(&path[path.len() - 1]).and_then(Vec::pop) {
            if let Some(&place) = places.get(&next) {
                loops.push(path[place..].to_vec());
                for vertex in path.drain(place + 1..) {
                    places.remove(&vertex);
                }
            } else {
                places.insert(next, path.len());
                path.push(next);
            }
        }
        // Only a one-sided or inconsistently wound surface leaves a path unfinished.
        if path.len() > 2 {
            loops.push(path);
        }
    }
    loops
}

/// The connected piece that each vertex belongs to, and the number of pieces. A vertex that no
/// triangle uses is a piece of its own.
pub fn pieces(vertex_count: usize, triangles: &[[u32; 3]]) -> (Vec<u32>, usize) {
    let mut sets = Sets::new(vertex_count);
    for &[a, b, c] in triangles {
        sets.join(a, b);
        sets.join(a, c);
    }
    sets.labels()
}

/// Renumbers the vertices that `triangles` use from 0, in their order. Returns the kept vertices
/// and each old vertex's new index, or [`ABSENT`].
pub(super) fn drop_unused<T: Copy>(vertices: &[T], triangles: &mut [[u32; 3]]) -> (Vec<T>, Vec<u32>) {
    let mut remap = vec![ABSENT; vertices.len()];
    for &vertex in triangles.as_flattened() {
        remap[vertex as usize] = 0;
    }
    let mut kept = Vec::new();
    for (index, &vertex) in remap.iter_mut().zip(vertices).filter(|(index, _)| **index != ABSENT) {
        *index = kept.len() as u32;
        kept.push(vertex);
    }
    for vertex in triangles.as_flattened_mut() {
        *vertex = remap[*vertex as usize];
    }
    (kept, remap)
}

/// Disjoint sets, each rooted at its lowest member.
pub struct Sets(Vec<u32>);

impl Sets {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    pub fn root(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            let grandparent = self.0[self.0[member as usize] as usize];
            self.0[member as usize] = grandparent;
            member = grandparent;
        }
        member
    }

    pub fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b) as usize] = a.min(b);
    }

    /// Each member's set, numbered from 0 in order of first appearance, and the number of sets.
    pub fn labels(self) -> (Vec<u32>, usize) {
        let (mut labels, mut count) = (self.0, 0);
        for member in 0..labels.len() {
            let parent = labels[member] as usize;
            labels[member] = if parent == member { count } else { labels[parent] };
            count += u32::from(parent == member);
        }
        (labels, count as usize)
    }
}
