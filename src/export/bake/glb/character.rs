//! A character as its file had it: its nodes, skins, parts and morph targets, with its clip sampled at each frame.
//! Only its jiggle is added, as more morph targets or more bones on the parts that have any.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use glam::{DAffine3, Vec3};
use serde_json::json;

use super::meshes::{Morphs, Shape};
use super::writer::Writer;
use crate::export::bake::bones::{Samples, Weights};
use crate::export::bake::clip::Actor;
use crate::export::bake::figure::Figure;
use crate::geometry::{self, DrawMesh, Joint, Posture, RigPart, Trs};

/// A character while its parts are being written.
struct Rigged<'a> {
    /// Among the actors.
    index: usize,
    figure: &'a Figure,
    /// For each frame.
    postures: Arc<[Posture]>,
    /// For each of the rig's nodes that is kept, the file's.
    nodes: BTreeMap<usize, usize>,
    /// Likewise for the skins that have been written.
    skins: BTreeMap<usize, usize>,
}

impl Writer<'_> {
    pub fn character(&mut self, index: usize, figure: &Figure) -> io::Result<()> {
        let (recording, rig) = (self.recording, &figure.cooked.rig);
        let postures = (0..recording.frames()).map(|frame| recording.posture(index, figure, frame)).collect();
        let mut rigged = Rigged { index, figure, postures, nodes: BTreeMap::new(), skins: BTreeMap::new() };
        let parts: Vec<(&RigPart, Actor)> = rig
            .parts
            .iter()
            .filter_map(|part| Some((part, mesh_of(&recording.actors[index], figure, part)?)))
            .collect();

        // The bones are kept, with the nodes that show something and all that is above either.
        let mut is_kept = vec![false; rig.nodes.len()];
        let shown = parts.iter().filter(|(part, _)| part.skin.is_none()).map(|(part, _)| part.node);
        for node in rig.skins.iter().flatten().map(|joint| joint.node).chain(shown) {
            std::iter::successors(Some(node), |&it| rig.nodes[it].parent).for_each(|it| is_kept[it] = true);
        }
        // The scale has a node of its own, since Blender misplaces what hangs from the bones of a scaled armature.
        let name = &recording.actors[index].name;
        let sized = self.moving_node(&format!("{name} size"), Trs::of(figure.cooked.sizing), &[])?;
        let top = self.container.add("nodes", json!({ "name": format!("{name} skeleton") }));
        self.container.adopt(index, sized);
        self.container.adopt(sized, top);
        for (place, node) in rig.nodes.iter().enumerate().filter(|(place, _)| is_kept[*place]) {
            let course: Vec<Trs> = rigged.postures.iter().map(|posture| posture.nodes[place]).collect();
            let own = self.moving_node(&node.name, rig.rest.nodes[place], &course)?;
            self.container.adopt(node.parent.map_or(top, |parent| rigged.nodes[&parent]), own);
            rigged.nodes.insert(place, own);
        }
        parts.into_iter().try_for_each(|(part, mesh)| self.part(&mut rigged, part, mesh))
    }

    fn part(&mut self, rigged: &mut Rigged, part: &RigPart, mut mesh: Actor) -> io::Result<()> {
        let (figure, rig) = (rigged.figure, &rigged.figure.cooked.rig);
        let positions: Vec<Vec3> = rig.vertices.iter().map(|vertex| vertex.position).collect();
        let to_rest = figure.skinning(&figure.cooked.rest, part, part.vertices.start);
        // Its triangles face outward in the default pose. In a mirror's own coordinates they then face inward.
        let shown = mesh.draw.clone();
        if to_rest.matrix3.determinant() < 0.0 {
            Arc::make_mut(&mut mesh.draw).triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        let base = Shape::of(&mesh, positions.clone());
        let mut attributes = self.attributes(&mesh, &base)?;
        let mut morphs = self.own_morphs(rigged, part, &mesh, &base)?;

        let own = |joint: &Joint| Joint { node: rigged.nodes[&joint.node], ..*joint };
        let mut joints: Vec<Joint> = part.skin.iter().flat_map(|&skin| &rig.skins[skin]).map(own).collect();
        let mut weights: Vec<Weights> = rig.vertices.iter().map(|vertex| vertex.weights.clone()).collect();
        let flesh: Vec<usize> = figure.flesh.iter().copied().filter(|vertex| part.vertices.contains(vertex)).collect();
        let flesh_bones = self.budget.bones.filter(|_| !flesh.is_empty());
        if let Some(bones) = flesh_bones {
            if part.skin.is_none() {
                joints.push(own(&Joint { node: part.node, inverse_bind: DAffine3::IDENTITY }));
                weights.fill(vec![(0, 1.0)]);
            }
            let (fitted, more) = self.flesh_bones(rigged, part, &flesh, bones, to_rest)?;
            for (&vertex, fitted) in flesh.iter().zip(fitted) {
                weights[vertex] = fitted.into_iter().map(|(bone, weight)| (joints.len() + bone, weight)).collect();
            }
            joints.extend(more);
        } else if !flesh.is_empty() {
            let recording = self.recording;
            let points =
                |place| Ok(recording.points(rigged.index, place)?.iter().zip(&positions).map(|(a, b)| a + b).collect());
            let metres = to_rest.matrix3.determinant().abs().cbrt() as f32;
            morphs = joined(morphs, self.morphs(rigged.index, &mesh, &base, &points, Some(metres))?);
        }

        let node = if joints.is_empty() {
            self.node_for_mesh(rigged.nodes[&part.node], &mesh.name)
        } else {
            self.add_weights(&mut attributes, &mesh, &weights)?;
            let shared = part.skin.filter(|_| flesh_bones.is_none());
            let known = shared.and_then(|skin| rigged.skins.get(&skin).copied());
            let skin = known.map_or_else(|| self.skin(&joints), Ok)?;
            rigged.skins.extend(shared.map(|shared| (shared, skin)));
            // Players turn the triangles of a mirrored node over by themselves, but not those of a mirrored skin.
            mesh.draw = shown;
            self.skinned_node(&mesh.name, skin)
        };
        let written = self.mesh(&mesh, &attributes, &morphs, node)?;
        self.container.item("nodes", node)["mesh"] = json!(written);
        Ok(())
    }

    /// `node` itself, or a new child if that has a mesh already.
    fn node_for_mesh(&mut self, node: usize, name: &str) -> usize {
        if self.container.item("nodes", node).get("mesh").is_none() {
            return node;
        }
        let child = self.container.add("nodes", json!({ "name": name }));
        self.container.adopt(node, child);
        child
    }

    /// Those that the part has in its file.
    fn own_morphs(&mut self, rigged: &Rigged, part: &RigPart, mesh: &Actor, base: &Shape) -> io::Result<Morphs> {
        let rig = &rigged.figure.cooked.rig;
        let (own, postures, mut targets) = (rig.nodes[part.node].morphs.clone(), rigged.postures.clone(), Vec::new());
        for morph in own.clone() {
            let offset =
                |offsets: &[(usize, Vec3)]| offsets.iter().filter(|it| it.0 == morph).map(|it| it.1).sum::<Vec3>();
            let points = rig.vertices.iter().map(|vertex| vertex.position + offset(&vertex.offsets));
            targets.push(self.target_from(base, &Shape::of(mesh, points.collect()))?);
        }
        Ok(Morphs {
            targets,
            names: rig.morph_names[own.clone()].into(),
            rest: rig.rest.weights[own.clone()].into(),
            weight: Some(Box::new(move |target, frame| postures[frame].weights[own.start + target])),
        })
    }

    /// New bones, which carry the `flesh` of a part in place of its own joints.
    fn flesh_bones(
        &mut self,
        rigged: &Rigged,
        part: &RigPart,
        flesh: &[usize],
        bones: usize,
        to_rest: DAffine3,
    ) -> io::Result<(Vec<Weights>, Vec<Joint>)> {
        let (figure, shown) = (rigged.figure, &self.recording.actors[rigged.index].shown);
        let own = |vertex: usize| figure.cooked.rig.vertices[vertex].position;
        let frame = |place: usize| -> io::Result<Vec<Vec3>> {
            let offsets = self.recording.points(rigged.index, place)?;
            let pose = figure.pose(&rigged.postures[shown.frame(place)]);
            let at = |&it: &usize| figure.skinning(&pose, part, it).transform_point3((own(it) + offsets[it]).into());
            Ok(flesh.iter().map(|vertex| at(vertex).as_vec3()).collect())
        };
        let frames = (0..shown.count()).map(frame).collect::<io::Result<Vec<_>>>()?;
        let rest: Vec<Vec3> = flesh.iter().map(|&it| to_rest.transform_point3(own(it).into()).as_vec3()).collect();
        self.bones(rigged.index, &Samples { rest: &rest, frames: &frames }, bones, to_rest)
    }
}

/// The character with only the triangles of one part, unless those are all hidden.
fn mesh_of(whole: &Actor, figure: &Figure, part: &RigPart) -> Option<Actor> {
    let is_own: Vec<bool> = whole.mesh.triangles.iter().map(|it| part.vertices.contains(&(it[0] as usize))).collect();
    let mesh = geometry::only_triangles(&whole.mesh, &is_own);
    let (name, draw) = (figure.cooked.rig.nodes[part.node].name.clone(), Arc::new(DrawMesh::new(&mesh)));
    (!draw.triangles.is_empty()).then(|| Actor { name, draw, mesh: Arc::new(mesh), ..whole.clone() })
}

/// The targets of the first, and then those of the second.
fn joined(first: Morphs, second: Morphs) -> Morphs {
    let count = first.targets.len();
    let weight = first.weight.zip(second.weight).map(|(earlier, later)| -> Box<dyn Fn(usize, usize) -> f32> {
        Box::new(
            move |target, frame| if target < count { earlier(target, frame) } else { later(target - count, frame) },
        )
    });
    let (targets, names) = ([first.targets, second.targets].concat(), [first.names, second.names].concat());
    Morphs { targets, names, rest: first.rest, weight }
}
