//! Gives each entity that shows a surface a mesh of its own, whose positions and normals the GPU then fills in.

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::mesh::{Indices, PrimitiveTopology, VertexAttributeValues};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::renderer::RenderDevice;
use wobble::bridge;

use crate::components::{SoftBody, Surface};
use crate::drawing::Drawn;
use crate::resource::Wobble;

/// The mesh that an entity had, and gets back.
#[derive(Component)]
pub struct Original(pub Handle<Mesh>);

fn mesh_of(surface: &bridge::Surface, original: Option<&Mesh>) -> Mesh {
    let blank = vec![[0.0_f32; 3]; surface.vertices.len()];
    let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, blank.clone())
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, blank)
        .with_inserted_indices(Indices::U32(surface.indices.clone()));
    if !surface.uvs.is_empty() {
        mesh.insert_attribute(Mesh::ATTRIBUTE_UV_0, surface.uvs.iter().map(|uv| uv.to_array()).collect::<Vec<_>>());
    }
    if let Some(Ok(VertexAttributeValues::Float32x4(colors))) =
        original.map(|it| it.try_attribute(Mesh::ATTRIBUTE_COLOR))
    {
        // A vertex that a tear has added has no colour in the original.
        let color = |&source: &u32| colors.get(source as usize).copied().unwrap_or([1.0; 4]);
        mesh.insert_attribute(Mesh::ATTRIBUTE_COLOR, surface.sources.iter().map(color).collect::<Vec<_>>());
    }
    mesh
}

type Shown<'a> =
    (Entity, Option<&'a Surface>, Option<&'a Drawn>, Option<&'a Mesh3d>, Option<&'a Original>, Has<SoftBody>);
type MayShow = Or<(With<SoftBody>, With<Surface>, With<Drawn>, With<Original>)>;

pub fn keep_meshes(
    mut commands: Commands,
    mut wobble: ResMut<Wobble>,
    device: Res<RenderDevice>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut listed: Local<HashMap<String, bridge::Surface>>,
    shown: Query<Shown, MayShow>,
) {
    let version = wobble.mesh_version();
    let is_relisted = wobble.listed_version.replace(version) != Some(version);
    if is_relisted {
        let drawable = bridge::surfaces(&wobble).into_iter().filter(|surface| !surface.indices.is_empty());
        *listed = drawable.map(|surface| (surface.name.clone(), surface)).collect();
    }
    for (entity, named, drawn, mesh, original, is_body) in &shown {
        let own = wobble.owned.bodies.get(&entity).and_then(|body| Some(&body.as_ref()?.name));
        let surface = own.or(named.map(|named| &named.0)).and_then(|name| listed.get(name));
        let mut entity = commands.entity(entity);
        let Some(surface) = surface else {
            // Bevy stops drawing an entity whose mesh is removed, even if it gets another in the same update.
            match original.filter(|_| !is_body && named.is_none()) {
                Some(original) => {
                    entity.remove::<(Drawn, NoFrustumCulling, Original)>().insert(Mesh3d(original.0.clone()))
                }
                None if drawn.is_some() => entity.remove::<(Drawn, NoFrustumCulling, Mesh3d)>(),
                None => &mut entity,
            };
            continue;
        };
        if drawn.is_some_and(|it| if is_relisted { it.surface == *surface } else { it.surface.name == surface.name }) {
            continue;
        }
        let first = mesh.filter(|_| drawn.is_none()).map(|mesh| &mesh.0);
        let original = original.map(|original| &original.0).or(first);
        let new = mesh_of(surface, original.and_then(|handle| meshes.get(handle)));
        let (packed, stride) = (new.create_packed_vertex_buffer_data(), new.get_vertex_size());
        let handle = meshes.add(new);
        let drawn = Drawn::new(device.wgpu_device(), surface.clone(), handle.id(), &packed, stride);
        // Its box is known only some frames late, so it would flicker at the edges of the view.
        entity.insert((Mesh3d(handle), drawn, NoFrustumCulling));
        original.into_iter().for_each(|original| _ = entity.insert(Original(original.clone())));
    }
}
