//! The tree of nodes: where each one is, and which of them the file shows.

use glam::{DAffine3, DMat3, DMat4, DQuat, DVec3};
use gltf::json::{Index, Node, Skin};
use serde::Deserialize;
use serde_json::Value;

use super::document::{Document, Sound, extension};
use super::values::Values;
use crate::geometry::Trs;

pub const INSTANCING: &str = "EXT_mesh_gpu_instancing";
pub const VISIBILITY: &str = "KHR_node_visibility";

/// A step of a walk through a tree, depth first.
#[derive(Clone, Copy)]
pub enum Visit {
    Enter(usize),
    Leave(usize),
}

/// Each node once, though a damaged file's may form a cycle. One that is not `wanted` is passed over with all
/// that lies beneath it.
pub fn walk(document: &Document, roots: &[Index<Node>], wanted: impl Fn(&Node) -> bool) -> Sound<Vec<Visit>> {
    let mut seen = vec![false; document.root.nodes.len()];
    let mut visits = Vec::new();
    let mut pending = vec![(None, roots.iter())];
    while let Some((parent, children)) = pending.last_mut() {
        let Some(&child) = children.next() else {
            visits.extend(parent.map(Visit::Leave));
            pending.pop();
            continue;
        };
        let node = document.get(child)?;
        if wanted(node) && !std::mem::replace(&mut seen[child.value()], true) {
            visits.push(Visit::Enter(child.value()));
            pending.push((Some(child.value()), node.children.as_deref().unwrap_or_default().iter()));
        }
    }
    Ok(visits)
}

/// The nodes beneath `roots` that are not hidden.
pub fn shown(document: &Document, roots: &[Index<Node>]) -> Sound<Vec<Visit>> {
    walk(document, roots, |node| {
        extensions(node).and_then(|all| all.get(VISIBILITY)).is_none_or(|it| it["visible"] != false)
    })
}

/// The nodes that are no other's child.
pub fn roots(document: &Document) -> Vec<Index<Node>> {
    let nodes = &document.root.nodes;
    let children: rustc_hash::FxHashSet<_> = nodes.iter().flat_map(|node| node.children.iter().flatten()).collect();
    (0..nodes.len() as u32).map(Index::new).filter(|node| !children.contains(node)).collect()
}

fn extensions(node: &Node) -> Option<&serde_json::Map<String, Value>> {
    node.extensions.as_ref().map(|extensions| &extensions.others)
}

/// A node's place in its parent. The gltf crate rounds these to f32, which is decimetres in a survey.
#[derive(Deserialize)]
pub struct Local {
    matrix: Option<[f64; 16]>,
    translation: Option<[f64; 3]>,
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
}

impl Local {
    pub fn transform(&self) -> DAffine3 {
        self.matrix.map_or_else(|| self.trs().matrix(), affine)
    }

    pub fn trs(&self) -> Trs {
        if let Some(matrix) = self.matrix {
            return Trs::of(affine(matrix));
        }
        let rotation = self.rotation.and_then(|rotation| glam::DVec4::from(rotation).try_normalize());
        Trs {
            translation: self.translation.map_or(DVec3::ZERO, DVec3::from),
            rotation: rotation.map_or(DQuat::IDENTITY, DQuat::from_vec4),
            scale: self.scale.map_or(DVec3::ONE, DVec3::from),
        }
    }
}

/// For each of the file's nodes.
pub fn locals(document: &Document) -> Sound<Vec<Local>> {
    let all = (0..document.root.nodes.len()).map(|index| Local::deserialize(&document.json["nodes"][index]));
    all.collect::<Result<_, _>>().map_err(|error| format!("a damaged node ({error})"))
}

/// For each of a skin's joints.
pub fn inverse_binds(document: &Document, skin: &Skin) -> Sound<Vec<DAffine3>> {
    let inverses = skin.inverse_bind_matrices.map(|index| document.values(index)).transpose()?;
    if inverses.as_ref().is_some_and(|inverses| inverses.width != 16 || inverses.len() < skin.joints.len()) {
        return Err("a skin without an inverse bind matrix for each joint".into());
    }
    let inverse = |index| inverses.as_ref().map_or(DAffine3::IDENTITY, |inverses| affine(inverses.at(index)));
    Ok((0..skin.joints.len()).map(inverse).collect())
}

fn affine(columns: [f64; 16]) -> DAffine3 {
    let matrix = DMat4::from_cols_array(&columns);
    DAffine3::from_mat3_translation(DMat3::from_mat4(matrix), matrix.w_axis.truncate())
}

/// From each node's own coordinates to the file's. Joints count too, whether or not they are shown.
pub struct Pose(Vec<DAffine3>);

impl Pose {
    pub fn new(document: &Document) -> Sound<Self> {
        let mut transforms: Vec<DAffine3> = locals(document)?.iter().map(Local::transform).collect();
        let mut ancestors = Vec::new();
        for visit in walk(document, &roots(document), |_| true)? {
            match visit {
                Visit::Enter(node) => {
                    transforms[node] = *ancestors.last().unwrap_or(&DAffine3::IDENTITY) * transforms[node];
                    ancestors.push(transforms[node]);
                }
                Visit::Leave(_) => _ = ancestors.pop(),
            }
        }
        Ok(Self(transforms))
    }

    pub fn of(&self, node: usize) -> DAffine3 {
        self.0[node]
    }

    /// What each of a skin's joints does to the vertices that it carries.
    pub fn joints(&self, document: &Document, skin: Index<Skin>) -> Sound<Vec<DAffine3>> {
        let skin = document.get(skin)?;
        let joint = |(&node, inverse): (&Index<Node>, _)| document.get(node).map(|_| self.of(node.value()) * inverse);
        skin.joints.iter().zip(inverse_binds(document, skin)?).map(joint).collect()
    }
}

/// The copies of its mesh that a node makes: one, unless it has [`INSTANCING`].
pub struct Instances {
    pub count: usize,
    translations: Option<Values>,
    rotations: Option<Values>,
    scales: Option<Values>,
    colors: Option<Values>,
}

#[derive(Default, Deserialize)]
struct Instancing {
    attributes: std::collections::BTreeMap<String, Index<gltf::json::Accessor>>,
}

impl Instances {
    pub fn of(document: &Document, node: &Node) -> Sound<Self> {
        let Instancing { attributes } = extension(extensions(node), INSTANCING)?.unwrap_or_default();
        let count = attributes.values().next().map_or(Ok(1), |&index| document.count(index))?;
        let read = |name: &str, width: usize| {
            let values = attributes.get(name).map(|&index| document.values(index)).transpose()?;
            if values.as_ref().is_some_and(|values| values.len() != count || values.width < width) {
                return Err(format!("instances without a {name} for each"));
            }
            Ok(values)
        };
        Ok(Self {
            count,
            translations: read("TRANSLATION", 3)?,
            rotations: read("ROTATION", 4)?,
            scales: read("SCALE", 3)?,
            colors: read("_COLOR_0", 3)?,
        })
    }

    /// Within its node.
    pub fn transform(&self, instance: usize) -> DAffine3 {
        let local = Local {
            matrix: None,
            translation: self.translations.as_ref().map(|values| values.at(instance)),
            rotation: self.rotations.as_ref().map(|values| values.at(instance)),
            scale: self.scales.as_ref().map(|values| values.at(instance)),
        };
        local.transform()
    }

    /// What multiplies its vertices' colours.
    pub fn tint(&self, instance: usize) -> Option<DVec3> {
        self.colors.as_ref().map(|values| values.at(instance).into())
    }
}
