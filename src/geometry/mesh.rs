//! A triangle mesh as its file gave it, and the same mesh split for drawing.

use std::borrow::Cow;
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
    /// Whether vertices in one place are apart on purpose, as on the two sides of a tear.
    pub is_parted: bool,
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

    /// The material of a triangle, if it has one.
    pub fn material_of(&self, triangle: usize) -> Option<&SurfaceMaterial> {
        self.materials.get(*self.triangle_materials.get(triangle)? as usize)
    }

    /// The triangles that do not lie inside it.
    pub fn outer_triangles(&self) -> Cow<'_, [[u32; 3]]> {
        if !self.materials.iter().any(|material| material.is_inner) {
            return Cow::Borrowed(&self.triangles);
        }
        let is_outer = |index: &usize| !self.material_of(*index).is_some_and(|material| material.is_inner);
        (0..self.triangles.len()).filter(is_outer).map(|index| self.triangles[index]).collect()
    }

    /// The index of a material that is as `base`, or else plain, but belongs to this region. It is added if need be.
    pub fn material_in(&mut self, base: Option<&SurfaceMaterial>, region: Option<usize>, is_inner: bool) -> u32 {
        let wanted = SurfaceMaterial { region, is_inner, ..base.cloned().unwrap_or_default() };
        let key = |it: &SurfaceMaterial| (it.color, it.texture.is_some(), it.region, it.is_inner);
        let known = self.materials.iter().position(|it| it.name == wanted.name && key(it) == key(&wanted));
        self.triangle_materials.resize(self.triangles.len(), ABSENT);
        known.unwrap_or_else(|| {
            self.materials.push(wanted);
            self.materials.len() - 1
        }) as u32
    }

    /// With only these triangles, and no groups.
    pub fn keeping(self, kept: &[usize]) -> Self {
        fn pick<T: Copy>(all: &[T], kept: &[usize]) -> Vec<T> {
            kept.iter().filter_map(|&index| all.get(index).copied()).collect()
        }
        Self {
            triangles: pick(&self.triangles, kept),
            corner_uvs: pick(&self.corner_uvs, kept),
            corner_smoothing: pick(&self.corner_smoothing, kept),
            triangle_materials: pick(&self.triangle_materials, kept),
            groups: Vec::new(),
            ..self
        }
    }

    /// Adds a vertex with the colour of an earlier one.
    pub fn push_vertex(&mut self, position: Vec3, like: u32) -> u32 {
        self.colors.extend(self.colors.get(like as usize).copied());
        self.positions.push(position);
        self.positions.len() as u32 - 1
    }

    /// Adds a triangle, all of which shows one place of the texture.
    pub fn push_triangle(&mut self, triangle: [u32; 3], material: u32, uv: u32) {
        self.triangle_materials.resize(self.triangles.len(), ABSENT);
        self.triangle_materials.push(material);
        self.corner_uvs.extend((!self.corner_uvs.is_empty()).then_some([uv; 3]));
        self.corner_smoothing.extend((!self.corner_smoothing.is_empty()).then_some([ABSENT; 3]));
        self.triangles.push(triangle);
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
    /// The region of a body whose look takes its place.
    pub region: Option<usize>,
    /// Whether it is on a border between regions, inside the body.
    pub is_inner: bool,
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
