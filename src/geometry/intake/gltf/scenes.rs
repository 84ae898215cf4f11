//! Which of a glTF file's scenes is read.

use gltf::json::{Index, Node};
use rustc_hash::FxHashSet;

use super::document::{Document, Sound};
use super::nodes::{Visit, roots, shown};
use super::omissions::label;
use crate::geometry::intake::source::Source;

/// A file may be a library of meshes that nothing places. Each then gets a node at the origin.
pub fn give_nodes_to_bare_meshes(document: &mut Document) {
    let root = &mut document.root;
    if root.nodes.iter().all(|node| node.mesh.is_none()) {
        root.nodes = (0..root.meshes.len() as u32)
            .map(|mesh| Node { mesh: Some(Index::new(mesh)), ..Node::default() })
            .collect();
        root.scenes.clear();
        root.scene = None;
        document.json["nodes"] = vec![serde_json::json!({}); root.nodes.len()].into();
    }
}

/// The nodes of the default scene. If that shows no mesh, those of the first scene that does, and if none does,
/// all the nodes.
pub fn choose(document: &Document, source: &mut Source) -> Sound<Vec<Visit>> {
    let root = &document.root;
    let mut order: Vec<usize> = (0..root.scenes.len()).collect();
    order.sort_by_key(|&index| root.scene.is_none_or(|default| default.value() != index));
    let mut chosen: Option<(String, Vec<Visit>, FxHashSet<usize>)> = None;
    for index in order {
        let visits = shown(document, &root.scenes[index].nodes)?;
        let with_meshes = visits.iter().filter_map(|visit| match *visit {
            Visit::Enter(node) => root.nodes[node].mesh.map(|_| node),
            Visit::Leave(_) => None,
        });
        let (name, with_meshes) = (label("scene", index, &root.scenes[index].name), FxHashSet::from_iter(with_meshes));
        match &chosen {
            None if !with_meshes.is_empty() => chosen = Some((name, visits, with_meshes)),
            Some((first, _, known)) if !with_meshes.is_subset(known) => {
                source.warn(format!("{name} is left out, since only {first} is read; export it as a file of its own"));
            }
            _ => {}
        }
    }
    chosen.map_or_else(|| shown(document, &roots(document)), |(_, visits, _)| Ok(visits))
}
