//! A region as a part of space, so that any point of a body at rest can be told to be in it or not.

use std::sync::Arc;

use glam::{Affine3A, DAffine3, DVec3, Vec3};

use super::assets::Assets;
use super::selection::{Parts, marks};
use super::shapes;
use crate::def::{Checked, Placement, Selector};
use crate::geometry::{self, Bvh, Mesh, closest_on_triangle, corners};

/// Edges along the longest side of a shape that a region is picked by.
const DETAIL: u32 = 24;
/// A zone reaches this share of the spacing further, so that a face which lies in its border is in it.
const MARGIN: f32 = 2e-3;
/// A point is over marked vertices if they have this much of its weight. The middle of a triangle needs all three.
const MARKED_SHARE: f32 = 0.8;

pub struct Zone {
    /// A point is in it if it passes all of them.
    tests: Vec<Test>,
    /// From the body at rest to where it starts, in which boxes and shapes are given.
    to_start: Affine3A,
    margin: f32,
    flat: bool,
    /// Its border at rest, if one box or shape is all that picks it.
    pub border: Option<Mesh>,
}

enum Test {
    /// The lowest and the highest corner.
    Box(Vec3, Vec3),
    /// What is inside these triangles, at the start or else at rest.
    Inside {
        tree: Bvh,
        is_at_start: bool,
    },
    /// What lies over the marked vertices of a mesh, or between them.
    Over(Bvh, Arc<Mesh>, Vec<bool>),
    /// What is nearer to a marked particle than to any other.
    Nearest(Bvh, Vec<bool>),
    Zone(Arc<Zone>),
}

impl Zone {
    /// What a selector picks, and of that what is `within` a mesh in the world. `to_start` leads from the body at rest
    /// to how it starts, and `earlier` has the zones of the regions that it may name.
    pub fn new(
        selector: &Selector,
        within: Option<Mesh>,
        body: &Parts,
        to_start: Affine3A,
        earlier: &[Arc<Self>],
        flat: bool,
    ) -> Checked<Self> {
        let (origin, to_start) =
            (body.to_world.translation, Affine3A::from_mat3(body.to_world.matrix3.as_mat3()) * to_start);
        let (mut tests, mut borders) = (Vec::new(), Vec::new());
        if let (Some(min), Some(max)) = (selector.min, selector.max) {
            // A box may be as good as endless, which would leave its faces no precision.
            let reach = body.start.iter().map(|p| p.length()).fold(0.0, f32::max) + 2.0 * body.spacing;
            let [low, high] =
                [min, max].map(|it| (it - origin).as_vec3().clamp(Vec3::splat(-reach), Vec3::splat(reach)));
            let (low, high) = if flat { (low.with_z(-reach), high.with_z(reach)) } else { (low, high) };
            tests.push(Test::Box(low, high));
            let block = shapes::block(high - low, glam::UVec3::ONE, false);
            borders.push(Mesh { origin: low.midpoint(high).as_dvec3(), ..block }.rebased(DVec3::ZERO));
        }
        if let Some(mesh) = within {
            let mesh = mesh.rebased(origin);
            tests.push(Test::Inside { tree: Bvh::new(&mesh.positions, &mesh.triangles), is_at_start: true });
            borders.push(Mesh::new(mesh.positions, mesh.triangles));
        }
        let (of_vertices, of_particles) = marks(selector, body)?;
        tests.extend(of_vertices.iter().map(|marked| marked_part(&body.surface.mesh, marked, flat)));
        let points: Vec<[u32; 3]> = (0..body.rest.len() as u32).map(|i| [i; 3]).collect();
        tests.extend(of_particles.map(|marked| Test::Nearest(Bvh::new(body.rest, &points), marked)));
        let named = selector.region.as_ref().and_then(|name| earlier.get(body.def.region_index(name)?));
        tests.extend(named.cloned().map(Test::Zone));

        let mut border = borders.pop().filter(|_| tests.len() == 1 && !flat);
        if let Some(border) = &mut border {
            border.transform(DAffine3::from_cols_array(&to_start.inverse().to_cols_array().map(f64::from)));
            *border = std::mem::take(border).rebased(DVec3::ZERO);
        }
        Ok(Self { tests, to_start, margin: MARGIN * body.spacing, flat, border })
    }

    /// Negative inside it. Its size is at most about the distance from the border, m.
    pub fn level(&self, point: Vec3) -> f32 {
        let at_start = self.to_start.transform_point3(point);
        let level = |test: &Test| match test {
            Test::Box(low, high) => (*low - at_start).max(at_start - *high).max_element() - self.margin,
            // A flat shape has no inside but its own triangles.
            Test::Inside { tree, .. } if self.flat => tree.closest(at_start.with_z(0.0)).distance - self.margin,
            Test::Inside { tree, is_at_start } => {
                signed_distance(tree, if *is_at_start { at_start } else { point }) - self.margin
            }
            Test::Over(tree, mesh, marked) => {
                let triangle = mesh.triangles[tree.closest(point).triangle as usize];
                let weights = closest_on_triangle(point, corners(&mesh.positions, triangle)).1;
                let share = weights.dot(Vec3::from(triangle.map(|vertex| f32::from(marked[vertex as usize]))));
                self.margin * (MARKED_SHARE - share).signum()
            }
            Test::Nearest(tree, marked) => {
                if marked[tree.closest(point).triangle as usize] {
                    -self.margin
                } else {
                    self.margin
                }
            }
            Test::Zone(zone) => zone.level(point),
        };
        self.tests.iter().map(level).fold(f32::MIN, f32::max)
    }

    /// Whether its border runs through triangles, and not along the edges of those that are marked.
    pub fn has_own_border(&self) -> bool {
        self.tests.iter().any(|test| match test {
            Test::Box(..) | Test::Inside { is_at_start: true, .. } => true,
            Test::Zone(zone) => zone.has_own_border(),
            _ => false,
        })
    }
}

/// The shape that a region is picked by, in the world.
pub fn mesh_of(within: &Placement, assets: &Assets, flat: bool) -> Checked<Mesh> {
    let mut mesh = shapes::mesh(assets, within, DETAIL, flat).map_err(|fault| fault.under("within"))?;
    mesh.transform(within.pose());
    Ok(mesh)
}

/// From a closed mesh. It is negative inside.
pub fn signed_distance(tree: &Bvh, point: Vec3) -> f32 {
    tree.closest(point).distance * if tree.winding(point).abs() > 0.5 { -1.0 } else { 1.0 }
}

/// A closed part of a mesh, such as a bone, has what is inside it. Any other has what is nearest to it.
fn marked_part(mesh: &Arc<Mesh>, marked: &[bool], flat: bool) -> Test {
    let is_marked = |triangle: &[u32; 3]| triangle.iter().all(|&i| marked[i as usize]);
    let part =
        geometry::weld(&Mesh::new(mesh.positions.clone(), mesh.triangles.iter().copied().filter(is_marked).collect()));
    if !flat && !part.triangles.is_empty() && geometry::boundary_loops(&part.triangles).is_empty() {
        return Test::Inside { tree: Bvh::new(&part.positions, &part.triangles), is_at_start: false };
    }
    Test::Over(Bvh::new(&mesh.positions, &mesh.triangles), mesh.clone(), marked.to_vec())
}
