//! A bounding volume hierarchy over triangles: nearest point and the winding number.

use std::f32::consts::PI;
use std::ops::Range;

use glam::Vec3;

use super::triangle::{area_vector, bounds_of, closest_on_triangle, corners};

const LEAF_TRIANGLES: usize = 4;
/// A node further away than this many of its radii counts as one dipole in the winding number.
const FAR_RADII: f32 = 2.5;

/// One box of the tree, laid out for WGSL.
///
/// Nodes are stored depth first, so a walk needs no stack: from an inner node whose box is missed
/// go to `first`, and from any other node to the next one.
#[repr(C)]
#[derive(Debug, Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct BvhNode {
    pub min: Vec3,
    /// A leaf's first entry in [`Bvh::order`]; for an inner node, the node after its subtree.
    pub first: u32,
    pub max: Vec3,
    /// A leaf's number of triangles; 0 for an inner node.
    pub count: u32,
}

impl BvhNode {
    fn entries(&self) -> Range<usize> {
        self.first as usize..(self.first + self.count) as usize
    }

    fn distance_squared(&self, point: Vec3) -> f32 {
        point.distance_squared(point.max(self.min).min(self.max))
    }
}

/// A point on a mesh that a query found.
#[derive(Debug, Clone, Copy)]
pub struct SurfacePoint {
    /// An index into the triangles that the tree was built from.
    pub triangle: u32,
    pub distance: f32,
}

/// A node's triangles as seen from afar.
#[derive(Debug, Clone, Copy, Default)]
struct Dipole {
    center: Vec3,
    area: f32,
    area_vector: Vec3,
    far_squared: f32,
}

/// A tree of boxes over a fixed set of triangles.
#[derive(Debug, Clone, Default)]
pub struct Bvh {
    /// Empty for no triangles.
    pub nodes: Vec<BvhNode>,
    /// Triangle indices, in the order that the leaves refer to.
    pub order: Vec<u32>,
    faces: Vec<[Vec3; 3]>,
    dipoles: Vec<Dipole>,
}

impl Bvh {
    /// Builds a balanced tree.
    pub fn new(positions: &[Vec3], triangles: &[[u32; 3]]) -> Self {
        let face = |index: u32| corners(positions, triangles[index as usize]);
        let mut entries: Vec<(Vec3, u32)> =
            (0..triangles.len() as u32).map(|index| (face(index).iter().sum(), index)).collect();
        sort_spatially(&mut entries);
        let order: Vec<u32> = entries.into_iter().map(|(_, index)| index).collect();
        let faces = order.iter().map(|&index| face(index)).collect();
        let mut tree = Self { order, faces, ..Self::default() };
        if !triangles.is_empty() {
            tree.add_node(0..triangles.len());
        }
        tree
    }

    fn add_node(&mut self, entries: Range<usize>) -> (BvhNode, Dipole) {
        let index = self.nodes.len();
        self.nodes.push(bytemuck::Zeroable::zeroed());
        self.dipoles.push(Dipole::default());
        let mut dipole = Dipole::default();
        let mut include = |center: Vec3, area: f32, area_vector: Vec3| {
            dipole.area += area;
            dipole.area_vector += area_vector;
            dipole.center = dipole.center.lerp(center, if dipole.area > 0.0 { area / dipole.area } else { 1.0 });
        };
        let node = if entries.len() <= LEAF_TRIANGLES {
            let faces = &self.faces[entries.clone()];
            for &face in faces {
                let vector = area_vector(face);
                include((face[0] + face[1] + face[2]) / 3.0, vector.length(), vector);
            }
            let (min, max) = bounds_of(faces.as_flattened().iter().copied());
            BvhNode { min, max, first: entries.start as u32, count: entries.len() as u32 }
        } else {
            let middle = entries.start + entries.len() / 2;
            let halves = [self.add_node(entries.start..middle), self.add_node(middle..entries.end)];
            for (_, half) in halves {
                include(half.center, half.area, half.area_vector);
            }
            let [(left, _), (right, _)] = halves;
            BvhNode {
                min: left.min.min(right.min),
                max: left.max.max(right.max),
                first: self.nodes.len() as u32,
                count: 0,
            }
        };
        let radius = (node.max - dipole.center).max(dipole.center - node.min);
        dipole.far_squared = (FAR_RADII * radius).length_squared();
        (self.nodes[index], self.dipoles[index]) = (node, dipole);
        (node, dipole)
    }

    /// The node that follows a node's subtree.
    fn after(&self, index: usize) -> usize {
        let node = &self.nodes[index];
        if node.count == 0 { node.first as usize } else { index + 1 }
    }

    /// The nearest point of the surface. With no triangles, its distance is infinite.
    pub fn closest(&self, point: Vec3) -> SurfacePoint {
        let mut best = SurfacePoint { triangle: 0, distance: f32::INFINITY };
        if !self.nodes.is_empty() {
            self.approach(0, point, &mut best);
        }
        best
    }

    fn approach(&self, index: usize, target: Vec3, best: &mut SurfacePoint) {
        let node = &self.nodes[index];
        if node.count == 0 {
            let gap = |child: usize| (self.nodes[child].distance_squared(target), child);
            let (left, right) = (gap(index + 1), gap(self.after(index + 1)));
            for (gap, child) in if left.0 <= right.0 { [left, right] } else { [right, left] } {
                if gap < best.distance * best.distance {
                    self.approach(child, target, best);
                }
            }
        }
        for entry in node.entries() {
            let distance = closest_on_triangle(target, self.faces[entry]).0.distance(target);
            if distance < best.distance {
                *best = SurfacePoint { triangle: self.order[entry], distance };
            }
        }
    }

    /// The generalised winding number, to within a few hundredths: 1 inside an outward surface,
    /// 0 outside, and in between near a hole.
    pub fn winding(&self, point: Vec3) -> f32 {
        let (mut index, mut angle) = (0, 0.0);
        while let Some(dipole) = self.dipoles.get(index) {
            let offset = dipole.center - point;
            let squared = offset.length_squared();
            if squared > dipole.far_squared {
                angle += dipole.area_vector.dot(offset) / (squared * squared.sqrt());
                index = self.after(index);
            } else {
                for entry in self.nodes[index].entries() {
                    angle += solid_angle(point, self.faces[entry]);
                }
                index += 1;
            }
        }
        angle / (4.0 * PI)
    }
}

/// Orders entries so that halving the list, again and again, halves space along its longest side.
fn sort_spatially(entries: &mut [(Vec3, u32)]) {
    if entries.len() <= LEAF_TRIANGLES {
        return;
    }
    let (min, max) = bounds_of(entries.iter().map(|entry| entry.0));
    let (axis, middle) = ((max - min).max_position(), entries.len() / 2);
    entries.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]).then(a.1.cmp(&b.1)));
    let (left, right) = entries.split_at_mut(middle);
    if middle > 4096 {
        rayon::join(|| sort_spatially(left), || sort_spatially(right));
    } else {
        sort_spatially(left);
        sort_spatially(right);
    }
}

/// The signed solid angle of a triangle, by the formula of Van Oosterom and Strackee.
fn solid_angle(point: Vec3, [a, b, c]: [Vec3; 3]) -> f32 {
    let (a, b, c) = (a - point, b - point, c - point);
    let (la, lb, lc) = (a.length(), b.length(), c.length());
    2.0 * a.dot(b.cross(c)).atan2(la * lb * lc + a.dot(b) * lc + b.dot(c) * la + c.dot(a) * lb)
}
