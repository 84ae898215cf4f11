//! glTF and GLB: every mesh of the default scene, in its default pose, as one, and what animates it.

mod accessors;
mod builder;
mod compression;
mod document;
mod materials;
mod nodes;
mod omissions;
mod primitive;
mod rigging;
mod scenes;
mod values;

use std::ops::Range;

use gltf::json::validation::Checked::Valid;
use gltf::json::{Index, Node};
use rustc_hash::{FxHashMap, FxHashSet};

use super::source::{Source, limit_passed};
use crate::geometry::{Group, Mesh, Rig};
use crate::{Error, Result};
use builder::{Builder, Placing};
use document::{Document, Sound};
use nodes::{Instances, Pose, Visit};
use omissions::label;
use primitive::{Geometry, declared_size};

pub(super) fn read(source: &mut Source, bytes: &[u8]) -> Result<Mesh> {
    let (document, visits) = open(source, bytes)?;
    build(&document, &visits, source).map_err(|fault| damaged(source, fault))
}

pub(super) fn read_rig(source: &mut Source, bytes: &[u8], with_vertices: bool) -> Result<Rig> {
    let (document, visits) = open(source, bytes)?;
    rigging::read(&document, if with_vertices { &visits } else { &[] }).map_err(|fault| damaged(source, fault))
}

fn damaged(source: &Source, fault: String) -> Error {
    source.error(format!("it has {fault}; export it again"))
}

/// With the nodes that are read.
fn open(source: &mut Source, bytes: &[u8]) -> Result<(Document, Vec<Visit>)> {
    let mut document = Document::open(source, bytes)?;
    scenes::give_nodes_to_bare_meshes(&mut document);
    let visits = scenes::choose(&document, source).map_err(|fault| damaged(source, fault))?;
    let (vertices, triangles) = total_size(&document, &visits).map_err(|fault| damaged(source, fault))?;
    source.check_limits(vertices, triangles)?;
    Ok((document, visits))
}

/// The vertices and triangles that the file says it has, with every instance.
fn total_size(document: &Document, visits: &[Visit]) -> Sound<(usize, usize)> {
    let (mut vertices, mut triangles) = (0_usize, 0_usize);
    for visit in visits {
        let Visit::Enter(index) = *visit else { continue };
        let node = &document.root.nodes[index];
        let Some(mesh) = node.mesh else { continue };
        let copies = Instances::of(document, node)?.count;
        for primitive in &document.get(mesh)?.primitives {
            let (own_vertices, own_triangles) = declared_size(document, primitive)?.unwrap_or_default();
            vertices = vertices.saturating_add(own_vertices.saturating_mul(copies));
            triangles = triangles.saturating_add(own_triangles.saturating_mul(copies));
        }
    }
    Ok((vertices, triangles))
}

fn build(document: &Document, visits: &[Visit], source: &mut Source) -> Sound<Mesh> {
    let pose = Pose::new(document)?;
    let mut builder = Builder::default();
    // The triangles of each node's mesh, or of all that lies beneath a node which has none.
    let mut runs = vec![0..0; document.root.nodes.len()];
    for &visit in visits {
        let end = builder.mesh.triangles.len() as u32;
        match visit {
            Visit::Enter(node) => {
                add_mesh(&mut builder, document, &pose, node, source)?;
                runs[node] = end..builder.mesh.triangles.len() as u32;
            }
            Visit::Leave(node) if document.root.nodes[node].mesh.is_none() => runs[node].end = end,
            Visit::Leave(_) => {}
        }
    }
    let (mesh, omissions) = builder.finish();
    omissions.warnings(document).into_iter().for_each(|warning| source.warn(warning));
    Ok(Mesh { groups: groups(document, visits, &runs), ..mesh })
}

/// Adds a node's mesh, if it has one.
fn add_mesh(builder: &mut Builder, document: &Document, pose: &Pose, index: usize, source: &mut Source) -> Sound<()> {
    let node = &document.root.nodes[index];
    let Some(mesh_index) = node.mesh else { return Ok(()) };
    let mesh = document.get(mesh_index)?;
    let label = label("mesh", mesh_index.value(), &mesh.name);
    let joints = node.skin.map(|skin| pose.joints(document, skin)).transpose();
    let joints = builder.omissions.or_note(joints, "a skin is", &label);
    let placing = Placing {
        label: &label,
        morph: node.weights.as_deref().or(mesh.weights.as_deref()).unwrap_or_default(),
        joints: joints.as_deref(),
        transform: pose.of(index),
        instances: &Instances::of(document, node)?,
    };
    for (number, primitive) in mesh.primitives.iter().enumerate() {
        if declared_size(document, primitive)?.is_none() {
            if primitive.attributes.contains_key(&Valid(gltf::Semantic::Positions)) {
                builder.omissions.note("points and lines are left out", &label);
            }
            continue;
        }
        let blame = |fault| format!("{fault}, in {label}");
        let json = &document.json["meshes"][mesh_index.value()]["primitives"][number];
        let geometry = Geometry::new(document, primitive, json).map_err(blame)?;
        // A Draco stream can hold more than its accessors say.
        let total = |before: usize, each: usize| before.saturating_add(each.saturating_mul(placing.instances.count));
        let triangles = total(builder.mesh.triangles.len(), geometry.triangles.len());
        limit_passed(total(builder.vertices(), geometry.vertices), triangles).map_or(Ok(()), Err)?;
        let material = builder.material(document, primitive, source)?;
        builder.add(&geometry, material, &placing).map_err(blame)?;
    }
    Ok(())
}

/// A group for each name. A node with a mesh and no name goes by its mesh's. A node without a mesh stands for all
/// that lies beneath it, unless it is a bone or a mesh has its name.
fn groups(document: &Document, visits: &[Visit], runs: &[Range<u32>]) -> Vec<Group> {
    let root = &document.root;
    let name_of = |node: &'_ Node| {
        let of_mesh = node.mesh.and_then(|mesh| root.get(mesh)?.name.clone());
        node.name.clone().or(of_mesh).filter(|name| !name.is_empty())
    };
    let of_meshes: FxHashSet<String> = root.nodes.iter().filter(|it| it.mesh.is_some()).filter_map(name_of).collect();
    let bones: FxHashSet<&Index<Node>> = root.skins.iter().flat_map(|skin| &skin.joints).collect();
    let mut groups = Vec::new();
    let mut places = FxHashMap::default();
    for visit in visits {
        let Visit::Enter(index) = *visit else { continue };
        let node = &root.nodes[index];
        let Some(name) = name_of(node).filter(|_| !runs[index].is_empty()) else { continue };
        if node.mesh.is_some() || !(bones.contains(&Index::new(index as u32)) || of_meshes.contains(&name)) {
            let place = *places.entry(name.clone()).or_insert_with(|| {
                groups.push(Group { name, triangles: Vec::new() });
                groups.len() - 1
            });
            groups[place].triangles.push(runs[index].clone());
        }
    }
    groups
}
