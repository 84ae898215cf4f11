//! A triangle mesh as its file gave it, and the same mesh split for drawing.

use std::ops::Range;

use glam::{DAffine3, DVec3, Vec2, Vec3};

use super::texture::Texture;
use super::triangle::{area_vector, bounds_of, corners};

/// Marks a corner that has no UV or no normal.
pub const ABSENT: u32 = u32::MAX;

/// A triangle mesh whose vertices keep the file's order, used or not.
#[derive(Debug, Clone, Default)]
pub struct Mesh {
    /// Subtracted from the file's coordinates, so that a far mesh keeps its detail in f32.
    pub origin: DVec3,
    /// Relative to `origin`.
    pub positions: Vec<Vec3>,
    /// Linear RGB for each position, or empty.
    pub colors: Vec<Vec3>,
    /// Indices into `positions`.
    pub triangles: Vec<[u32; 3]>,
    /// Texture coordinates, with (0, 0) at the top left of the image.
    pub uvs: Vec<Vec2>,
    /// Indices into `uvs` for each triangle, or empty.
    pub corner_uvs: Vec<[u32; 3]>,
    /// For each triangle, or empty: corners of one vertex with the same number are shaded as one
    /// smooth surface. Where it is empty or [`ABSENT`], the angle between faces decides.
    pub corner_smoothing: Vec<[u32; 3]>,
    pub materials: Vec<SurfaceMaterial>,
    /// An index into `materials` for each triangle, or empty.
    pub triangle_materials: Vec<u32>,
    pub groups: Vec<Group>,
}

impl Mesh {
    /// A bare mesh about the origin.
    pub fn new(positions: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Self {
        Self { positions, triangles, ..Self::default() }
    }

    /// The lowest and highest corner, `origin` included. Vertices that no triangle uses do not
    /// count, unless there are no triangles.
    pub fn bounds(&self) -> (DVec3, DVec3) {
        let (min, max) = if self.triangles.is_empty() {
            bounds_of(self.positions.iter().copied())
        } else {
            bounds_of(self.triangles.iter().flat_map(|&triangle| corners(&self.positions, triangle)))
        };
        (self.origin + min.as_dvec3(), self.origin + max.as_dvec3())
    }

    /// Moves the mesh. The translation goes to `origin`; a mirrored mesh still faces outward.
    pub fn transform(&mut self, transform: DAffine3) {
        self.origin = transform.transform_point3(self.origin);
        for position in &mut self.positions {
            *position = transform.transform_vector3(position.as_dvec3()).as_vec3();
        }
        if transform.matrix3.determinant() < 0.0 {
            (0..self.triangles.len()).for_each(|triangle| self.flip(triangle));
        }
    }

    /// The same mesh in the same place, with its positions counted from another origin.
    pub fn rebased(mut self, origin: DVec3) -> Self {
        let shift = (self.origin - origin).as_vec3();
        self.positions.iter_mut().for_each(|position| *position += shift);
        Self { origin, ..self }
    }

    /// The area of all the triangles.
    pub fn area(&self) -> f64 {
        let area = |&triangle| area_vector(corners(&self.positions, triangle)).as_dvec3().length();
        self.triangles.iter().map(area).sum()
    }

    /// Turns one triangle over.
    pub(super) fn flip(&mut self, triangle: usize) {
        for list in [&mut self.triangles, &mut self.corner_uvs, &mut self.corner_smoothing] {
            if let Some(corners) = list.get_mut(triangle) {
                corners.swap(1, 2);
            }
        }
    }
}

/// A named set of triangles: an OBJ group or object, or a glTF node.
#[derive(Debug, Clone)]
pub struct Group {
    pub name: String,
    pub triangles: Vec<Range<u32>>,
}

/// How a part of a mesh looks, according to its file.
#[derive(Debug, Clone, Default)]
pub struct SurfaceMaterial {
    pub name: String,
    /// Linear RGB. It multiplies the texture and the vertices' colours.
    pub color: Option<Vec3>,
    pub texture: Option<Texture>,
}

/// A mesh with its vertices split at UV seams, hard edges and material borders.
#[derive(Debug, Clone, Default)]
pub struct DrawMesh {
    /// For each drawn vertex, its index in [`Mesh::positions`].
    pub sources: Vec<u32>,
    /// For each drawn vertex, the smooth fan that gives it its normal. Vertices split only by a UV
    /// seam or a material border share one.
    pub fans: Vec<u32>,
    /// The normal of each drawn vertex at rest.
    pub normals: Vec<Vec3>,
    /// For each drawn vertex, or empty.
    pub uvs: Vec<Vec2>,
    /// Indices of drawn vertices, sorted by material.
    pub triangles: Vec<[u32; 3]>,
    pub parts: Vec<Part>,
}

/// A run of drawn triangles with one material.
#[derive(Debug, Clone)]
pub struct Part {
    pub triangles: Range<u32>,
    /// An index into [`Mesh::materials`].
    pub material: Option<u32>,
}
