//! Wraps a mesh in the picture that its look names. The picture becomes the mesh's one material, so it is
//! drawn and baked as a file's own would be.

use glam::{BVec2, DAffine3, Vec2, Vec3};

use super::assets::Assets;
use crate::def::{Color, LookDef, Shape, TextureScale};
use crate::geometry::{Mesh, Projection, Sampler, SurfaceMaterial, Texture, Tiling, Wrap};

/// The width of a picture on a plane, which has no size of its own, m.
const USUAL_TILE: f64 = 1.0;
/// Coordinates that overhang the picture by less than this are only rounded.
const OVERHANG: f32 = 1e-4;

/// A look's picture, and how it is laid on.
#[derive(Clone)]
pub struct Texturing {
    /// It repeats without end.
    pub texture: Texture,
    /// Linear RGB, which multiplies the picture.
    pub tint: Vec3,
    tiling: Tiling,
}

impl Texturing {
    /// `None` if the look has no texture. It has been [loaded](Assets::load_texture).
    pub fn of(look: &LookDef, shape: &Shape, assets: &Assets) -> Option<Self> {
        let image = assets.texture(look.texture.as_ref()?);
        let pair = |scale: TextureScale, aspect: f32| match scale {
            TextureScale::Uniform(across) => Vec2::new(1.0, aspect) * across as f32,
            TextureScale::Each([across, down]) => Vec2::new(across as f32, down as f32),
        };
        let usual = matches!(shape, Shape::Plane).then_some(TextureScale::Uniform(USUAL_TILE));
        let tiling = match look.texture_size.or(usual) {
            Some(size) => Tiling::Metres(pair(size, image.height() as f32 / image.width() as f32)),
            None => Tiling::Times(look.texture_repeat.map_or(Vec2::ONE, |times| pair(times, 1.0))),
        };
        let texture = Texture { image, sampler: Sampler::default() };
        Some(Self { texture, tint: look.color.map_or(Vec3::ONE, Color::linear), tiling })
    }

    /// How often it repeats in a metre of a plane, along x and z.
    pub fn times_per_metre(&self) -> Vec2 {
        self.tiling.times(Vec2::ONE)
    }

    /// A mesh in the plane y = 0, with a corner of the picture at the origin.
    pub fn on_plane(&self, mesh: &Mesh) -> Mesh {
        let uvs = mesh.positions.iter().map(|point| Vec2::new(point.x, point.z) * self.times_per_metre()).collect();
        self.painted(Mesh { uvs, corner_uvs: mesh.triangles.clone(), ..mesh.clone() })
    }

    /// The mesh of `shape`, which `pose` has turned.
    pub fn on_shape(&self, mesh: &Mesh, shape: &Shape, pose: DAffine3) -> Mesh {
        let mut mesh = mesh.clone();
        if let Some(metres) = matches!(shape, Shape::Mesh(_)).then(|| mesh.metres_per_uv()).flatten() {
            let times = self.tiling.times(Vec2::splat(metres));
            mesh.uvs.iter_mut().for_each(|uv| *uv *= times);
        } else {
            let back = pose.matrix3.transpose().as_mat3();
            let points: Vec<Vec3> = mesh.positions.iter().map(|point| back * *point).collect();
            mesh.project_uvs(&points, projection(shape), self.tiling);
        }
        self.painted(mesh)
    }

    /// A mesh whose vertices are taken to be at these `points`.
    pub fn projected(&self, mut mesh: Mesh, points: &[Vec3], projection: Projection) -> Mesh {
        mesh.project_uvs(points, projection, self.tiling);
        self.painted(mesh)
    }

    fn painted(&self, mesh: Mesh) -> Mesh {
        // A picture that is shown once must not blend its border with the opposite one.
        let overhang = |uv: &Vec2| (uv - 0.5).abs().cmpgt(Vec2::splat(0.5 + OVERHANG));
        let repeats: [bool; 2] = mesh.uvs.iter().map(overhang).fold(BVec2::FALSE, |a, b| a | b).into();
        let wrap = repeats.map(|repeats| if repeats { Wrap::Repeat } else { Wrap::Clamp });
        let texture = Texture { sampler: Sampler { wrap, is_pixelated: false }, ..self.texture.clone() };
        Mesh {
            colors: Vec::new(),
            materials: vec![SurfaceMaterial {
                name: "texture".into(),
                color: Some(self.tint),
                texture: Some(texture),
                ..Default::default()
            }],
            triangle_materials: vec![0; mesh.triangles.len()],
            ..mesh
        }
    }
}

fn projection(shape: &Shape) -> Projection {
    match shape {
        Shape::Sphere(_) => Projection::Capsule { ends: 1.0 },
        Shape::Capsule(capsule) => Projection::Capsule { ends: (2.0 * capsule.radius / capsule.height) as f32 },
        Shape::Cylinder(_) => Projection::Cylinder { taper: 0.0 },
        Shape::Tube(tube) => {
            let top = tube.top_radius.unwrap_or(tube.radius);
            Projection::Cylinder { taper: ((tube.radius - top) / tube.radius.max(top)) as f32 }
        }
        _ => Projection::Box,
    }
}
