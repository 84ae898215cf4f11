//! From Bevy's values to wobble's, whose `glam` is another version.

use bevy::mesh::{MeshAccessError, PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;
use wobble::def::{MeshData, Placement, Shape};
use wobble::glam::{DQuat, DVec3};
use wobble::{Error, Result, bridge};

pub fn vector(vector: Vec3) -> DVec3 {
    vector.to_array().map(f64::from).into()
}

/// A place and a turn in the world.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pose {
    pub position: DVec3,
    pub rotation: DQuat,
}

impl Pose {
    /// Where a shape is that has this `placement` in an entity.
    pub fn of(placement: &Placement, entity: &GlobalTransform) -> Self {
        let turn = DQuat::from_array(entity.rotation().to_array().map(f64::from)).normalize();
        Self {
            position: vector(entity.translation()) + turn * placement.position,
            rotation: turn * bridge::angles_to_rotation(placement.rotation),
        }
    }

    pub fn toward(self, other: Self, share: f64) -> Self {
        Self {
            position: self.position.lerp(other.position, share),
            rotation: self.rotation.slerp(other.rotation, share),
        }
    }

    /// Puts a shape here.
    pub fn place(self, placement: &mut Placement) {
        placement.position = self.position;
        placement.rotation = bridge::rotation_to_angles(self.rotation);
    }
}

/// Scales that are this close are the same, as far as the rounding of a turning transform can tell.
const SCALE_ROUNDING: f32 = 1e-4;

pub fn is_same_scale(first: Vec3, second: Vec3) -> bool {
    (first - second).abs().cmple(SCALE_ROUNDING * second.abs()).all()
}

/// Gives a shape its entity's scale.
pub fn scale(placement: &mut Placement, by: Vec3) {
    let is_even = is_same_scale(by, Vec3::splat(by.x));
    match &mut placement.size {
        _ if is_same_scale(by, Vec3::ONE) => {}
        Some(size) if is_even => *size *= f64::from(by.x),
        // A sphere stays one only if its factors are equal.
        _ => placement.scale *= vector(if is_even { Vec3::splat(by.x) } else { by }),
    }
}

pub fn shape(mesh: &Mesh) -> Result<Shape> {
    let refuse = |cause: &str| Error::Input(cause.into());
    let unreadable =
        |_: MeshAccessError| refuse("its mesh is only on the GPU; load it with RenderAssetUsages::default()");
    if mesh.primitive_topology() != PrimitiveTopology::TriangleList {
        return Err(refuse("its mesh is not a list of triangles; convert it to one"));
    }
    let positions = mesh.try_attribute_option(Mesh::ATTRIBUTE_POSITION).map_err(unreadable)?;
    let positions = positions.and_then(VertexAttributeValues::as_float3);
    let positions = positions.ok_or_else(|| refuse("its mesh has no positions as Float32x3; do not compress them"))?;
    let indices: Vec<u32> = match mesh.try_indices_option().map_err(unreadable)? {
        Some(indices) => indices.iter().map(|index| index as u32).collect(),
        None => (0..positions.len() as u32).collect(),
    };
    let mut data = MeshData::new(positions.to_vec(), indices.as_chunks().0.to_vec());
    if let Ok(VertexAttributeValues::Float32x2(uvs)) = mesh.try_attribute(Mesh::ATTRIBUTE_UV_0) {
        data.uvs = uvs.clone();
    }
    Ok(Shape::Mesh(data.into()))
}
