//! Joins primitives into one mesh.

use glam::{DAffine3, DVec2, DVec3, Vec2, Vec3};
use gltf::json::mesh::Primitive;
use gltf::json::{Index, Material};
use rustc_hash::FxHashMap;

use super::document::{Document, Sound};
use super::materials::{self, Coat, unit_color};
use super::nodes::Instances;
use super::omissions::{Omissions, label};
use super::primitive::{Geometry, POSITION};
use crate::geometry::intake::coordinates::{in_range, origin_for, smoothing_number};
use crate::geometry::intake::source::Source;
use crate::geometry::intake::textures::Textures;
use crate::geometry::{ABSENT, Mesh};

/// How a node shapes and places its mesh.
pub struct Placing<'a> {
    /// What messages call the mesh.
    pub label: &'a str,
    /// The weight of each morph target.
    pub morph: &'a [f32],
    /// If it is skinned, these place it instead of `transform`.
    pub joints: Option<&'a [DAffine3]>,
    pub transform: DAffine3,
    pub instances: &'a Instances,
}

#[derive(Default)]
pub struct Builder {
    pub mesh: Mesh,
    pub omissions: Omissions,
    positions: Vec<DVec3>,
    /// The file's materials in the order of the mesh's, and each one's place there.
    coats: Vec<Coat>,
    coat_places: FxHashMap<Option<Index<Material>>, usize>,
    textures: Textures,
}

impl Builder {
    pub fn vertices(&self) -> usize {
        self.positions.len()
    }

    /// The mesh's index for a primitive's material.
    pub fn material(&mut self, document: &Document, primitive: &Primitive, source: &mut Source) -> Sound<usize> {
        if let Some(&place) = self.coat_places.get(&primitive.material) {
            return Ok(place);
        }
        let mut coat = Coat::default();
        if let Some(index) = primitive.material {
            let material = document.get(index)?;
            coat = materials::read(document, material, source, &mut self.textures);
            let owner = label("material", index.value(), &material.name);
            self.omissions.note_material(&document.json["materials"][index.value()], owner);
        }
        self.coat_places.insert(primitive.material, self.coats.len());
        self.coats.push(coat);
        Ok(self.coats.len() - 1)
    }

    /// Appends each instance of a primitive.
    pub fn add(&mut self, geometry: &Geometry, material: usize, placing: &Placing) -> Sound<()> {
        let morphed = geometry.attribute::<3>(POSITION, placing.morph);
        let positions = match self.omissions.or_note(morphed, "morph targets are", placing.label) {
            Some(positions) => positions,
            None => geometry.attribute(POSITION, &[])?.unwrap_or_default(),
        };
        let skinning = placing.joints.map_or(Ok(None), |joints| geometry.skinning(joints));
        let skinning = self.omissions.or_note(skinning, "a skin is", placing.label);
        let normals = self.optional::<3>(geometry, "NORMAL", placing);
        let colors = self.optional::<3>(geometry, "COLOR_0", placing);
        let uvs = self.uvs(geometry, material, placing);
        for instance in 0..placing.instances.count {
            let within = placing.instances.transform(instance);
            let rigid = placing.transform * within;
            let transform = |vertex: usize| skinning.as_ref().map_or(rigid, |skinning| within * skinning[vertex]);
            let first = self.positions.len();
            let place = |(vertex, &position): (usize, &[f64; 3])| transform(vertex).transform_point3(position.into());
            self.positions.extend(positions.iter().enumerate().map(place));
            if !self.positions[first..].iter().copied().all(in_range) {
                return Err("a coordinate that is huge or not a number".into());
            }
            let facing_out = |&[a, b, c]: &[u32; 3]| {
                let is_mirrored = transform(a as usize).matrix3.determinant() < 0.0;
                if is_mirrored { [a, c, b] } else { [a, b, c] }
            };
            let triangles: Vec<[u32; 3]> = geometry.triangles.iter().map(facing_out).collect();

            let mesh = &mut self.mesh;
            if let Some(normals) = &normals {
                let number = |(vertex, &normal): (usize, &[f64; 3])| {
                    smoothing_number(transform(vertex).transform_vector3(normal.into()).as_vec3())
                };
                let numbers: Vec<u32> = normals.iter().enumerate().map(number).collect();
                mesh.corner_smoothing.resize(mesh.triangles.len(), [ABSENT; 3]);
                mesh.corner_smoothing.extend(triangles.iter().map(|corners| corners.map(|it| numbers[it as usize])));
            }
            let tint = placing.instances.tint(instance);
            if colors.is_some() || tint.is_some() {
                let own = |vertex: usize| colors.as_ref().map_or(DVec3::ONE, |colors| colors[vertex].into());
                let color = |vertex| unit_color((own(vertex) * tint.unwrap_or(DVec3::ONE)).as_vec3());
                mesh.colors.resize(first, Vec3::ONE);
                mesh.colors.extend((0..positions.len()).map(color));
            }
            if let Some(uvs) = &uvs {
                mesh.uvs.resize(first, Vec2::ZERO);
                mesh.uvs.extend(uvs);
            }
            mesh.triangles.extend(triangles.iter().map(|corners| corners.map(|vertex| first as u32 + vertex)));
        }
        self.mesh.triangle_materials.resize(self.mesh.triangles.len(), material as u32);
        Ok(())
    }

    /// An attribute that the mesh can do without, if it is damaged.
    fn optional<const N: usize>(
        &mut self,
        geometry: &Geometry,
        name: &str,
        placing: &Placing,
    ) -> Option<Vec<[f64; N]>> {
        self.omissions.or_note(geometry.attribute(name, placing.morph), &format!("{name} is"), placing.label)
    }

    fn uvs(&mut self, geometry: &Geometry, material: usize, placing: &Placing) -> Option<Vec<Vec2>> {
        let name = format!("TEXCOORD_{}", self.coats[material].uv_set);
        let uvs = self.optional::<2>(geometry, &name, placing);
        let coat = &self.coats[material];
        if uvs.is_none() && coat.material.texture.is_some() {
            self.omissions.note(format!("a texture cannot be placed without {name}"), placing.label);
        }
        let moved = uvs?.into_iter().map(|uv| coat.uv_transform.transform_point2(DVec2::from(uv).as_vec2()));
        Some(moved.map(|uv| if uv.is_finite() { uv } else { Vec2::ZERO }).collect())
    }

    /// Fills in the attributes that only some primitives had.
    pub fn finish(self) -> (Mesh, Omissions) {
        let mut mesh = self.mesh;
        mesh.origin = origin_for(self.positions.iter().copied());
        mesh.positions = self.positions.iter().map(|&position| (position - mesh.origin).as_vec3()).collect();
        mesh.materials = self.coats.into_iter().map(|coat| coat.material).collect();
        if !mesh.colors.is_empty() {
            mesh.colors.resize(mesh.positions.len(), Vec3::ONE);
        }
        if !mesh.uvs.is_empty() {
            mesh.uvs.resize(mesh.positions.len(), Vec2::ZERO);
            mesh.corner_uvs = mesh.triangles.clone();
        }
        if !mesh.corner_smoothing.is_empty() {
            mesh.corner_smoothing.resize(mesh.triangles.len(), [ABSENT; 3]);
        }
        (mesh, self.omissions)
    }
}
