//! What a bake holds: meshes with names, and where they are in each frame.

use std::ops::Range;
use std::sync::Arc;

use glam::{DQuat, DVec3, Vec3};

use super::figure::Figure;
use super::timing::Shown;
use crate::def::BodyId;
use crate::geometry::{DrawMesh, Mesh, Sampler, Texture};

/// A body, a skin, a character or a collider, as it appears in the file.
#[derive(Clone)]
pub struct Actor {
    pub name: String,
    /// The name of the scene's table that it is a copy of, or else its own.
    pub table: String,
    pub mesh: Arc<Mesh>,
    pub draw: Arc<DrawMesh>,
    pub finish: Finish,
    /// Those of its body's regions.
    pub regions: Vec<Finish>,
    pub role: Role,
    /// The actor whose travel is taken out of its own to keep it in place: the character that wears it, or the first
    /// of its body. It may be itself.
    pub leader: usize,
    /// The records for which it is in the world, and the frames that show it. Neither is empty.
    pub records: Range<usize>,
    pub shown: Shown,
}

#[derive(Clone)]
pub enum Role {
    /// It deforms.
    Soft,
    /// A character in a format that has skeletons. Its points are how far its vertices have jiggled.
    Skeleton(Figure),
    /// A rigid body or its skin. Its mesh lies along the body's axes, about the centre of mass.
    Rigid {
        body: BodyId,
    },
    Collider,
}

/// The look that the scene gives an actor.
#[derive(Debug, Clone, Copy)]
pub struct Finish {
    /// Linear RGB.
    pub color: Vec3,
    /// Whether `color` replaces the mesh's own colours and textures.
    pub color_given: bool,
    pub roughness: f32,
    pub translucency: f32,
    pub two_sided: bool,
    /// What bare particles are drawn with, m.
    pub point_radius: f32,
}

/// A run of an actor's drawn triangles that share a material.
pub struct Coat<'a> {
    pub name: String,
    pub triangles: Range<usize>,
    /// Linear RGB, multiplied by the texture and the vertex colours.
    pub color: Vec3,
    pub texture: Option<&'a Texture>,
    pub finish: Finish,
}

impl Coat<'_> {
    pub fn sampler(&self) -> Sampler {
        self.texture.map(|texture| texture.sampler).unwrap_or_default()
    }
}

impl Actor {
    /// Whether it does more than move and turn.
    pub fn deforms(&self) -> bool {
        matches!(self.role, Role::Soft | Role::Skeleton(_))
    }

    /// Whether bones can stand for its deformation. Players skin only triangles.
    pub fn takes_bones(&self) -> bool {
        matches!(self.role, Role::Soft) && !self.is_points()
    }

    /// Whether this is bare particles.
    pub fn is_points(&self) -> bool {
        self.draw.triangles.is_empty()
    }

    /// The colour of each of the mesh's vertices, where those show.
    pub fn vertex_colors(&self) -> Option<&[Vec3]> {
        let shown = !self.finish.color_given && !self.mesh.colors.is_empty();
        shown.then_some(&self.mesh.colors)
    }

    pub fn coats(&self) -> Vec<Coat<'_>> {
        let plain = |triangles| Coat {
            name: self.name.clone(),
            triangles,
            color: match self.vertex_colors() {
                Some(_) => Vec3::ONE,
                None => self.finish.color,
            },
            texture: None,
            finish: self.finish,
        };
        let has_regions = self.mesh.materials.iter().any(|material| material.region.is_some());
        if (self.finish.color_given && !has_regions) || self.is_points() {
            return vec![plain(0..self.draw.triangles.len())];
        }
        let parts = self.draw.parts.iter().filter(|p| !p.triangles.is_empty());
        parts
            .map(|part| {
                let mut coat = plain(part.triangles.start as usize..part.triangles.end as usize);
                if let Some(own) = part.material.map(|m| &self.mesh.materials[m as usize]) {
                    coat.name = format!("{} {}", self.name, own.name).trim_end().into();
                    if let Some(region) = own.region {
                        (coat.name, coat.finish) = (format!("{} region {region}", coat.name), self.regions[region]);
                    }
                    if coat.finish.color_given {
                        return Coat { color: coat.finish.color, ..coat };
                    }
                    coat.texture = own.texture.as_ref().filter(|_| !self.draw.uvs.is_empty());
                    let untinted = coat.texture.map(|_| Vec3::ONE);
                    coat.color = own.color.or(untinted).unwrap_or(coat.color);
                }
                coat
            })
            .collect()
    }

    /// The unit normal of each drawn vertex, with the mesh's vertices at `points`.
    pub fn normals(&self, points: &[Vec3]) -> Vec<Vec3> {
        let draw = &self.draw;
        let fan_count = draw.fans.iter().max().map_or(0, |&last| last as usize + 1);
        let mut sums = vec![DVec3::ZERO; fan_count];
        for triangle in &draw.triangles {
            let [a, b, c] = triangle.map(|v| points[draw.sources[v as usize] as usize].as_dvec3());
            let area = (b - a).cross(c - a);
            for &vertex in triangle {
                sums[draw.fans[vertex as usize] as usize] += area;
            }
        }
        let normal = |&fan: &u32| sums[fan as usize].normalize_or(DVec3::Y).as_vec3();
        draw.fans.iter().map(normal).collect()
    }
}

/// Where an actor is at one moment, as the simulation gives it.
#[derive(Debug, Clone)]
pub enum Placement {
    /// World positions of the mesh's vertices, in the file's order.
    Vertices(Vec<DVec3>),
    /// Where the mesh's own origin is, and how it is turned.
    Rigid(DVec3, DQuat),
    /// The same for a [`Role::Skeleton`], with its points.
    Posed(DVec3, DQuat, Vec<Vec3>),
}

impl Placement {
    /// The placement a `share` of the way to a later one of the same actor.
    pub fn toward(&self, later: &Self, share: f64) -> Self {
        match (self, later) {
            (Self::Vertices(from), Self::Vertices(to)) => {
                Self::Vertices(from.iter().zip(to).map(|(a, b)| a.lerp(*b, share)).collect())
            }
            (Self::Rigid(from, turn), Self::Rigid(to, end)) => {
                Self::Rigid(from.lerp(*to, share), turn.slerp(*end, share))
            }
            (Self::Posed(from, turn, points), Self::Posed(to, end, others)) => {
                let points = points.iter().zip(others).map(|(a, b)| a.lerp(*b, share as f32)).collect();
                Self::Posed(from.lerp(*to, share), turn.slerp(*end, share), points)
            }
            _ => later.clone(),
        }
    }
}

/// An actor in one frame, split into its travel and its shape.
#[derive(Debug, Clone)]
pub struct Pose {
    pub translation: DVec3,
    pub rotation: DQuat,
    /// The mesh's vertices in the actor's own frame.
    pub points: Vec<Vec3>,
}

impl Pose {
    pub fn to_world(&self, point: Vec3) -> DVec3 {
        self.translation + self.rotation * point.as_dvec3()
    }

    pub fn world_points(&self) -> Vec<Vec3> {
        let world = |&point| self.to_world(point).as_vec3();
        self.points.iter().map(world).collect()
    }
}

/// The least and greatest of each coordinate.
pub fn bounds(points: &[Vec3]) -> [Vec3; 2] {
    let first = points.first().copied().unwrap_or_default();
    let grow = |[min, max]: [Vec3; 2], &point: &Vec3| [min.min(point), max.max(point)];
    points.iter().fold([first; 2], grow)
}
