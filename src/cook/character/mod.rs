//! What makes a collider a character: its skeleton, the skin that is drawn, and the surface or capsules that
//! collide. All its copies share it.

mod capsules;
mod patch;
mod playback;
mod terms;

use std::sync::Arc;

use glam::{BVec3, DAffine3, DVec3, Vec3};

pub use capsules::Capsule;
pub use patch::Patch;
pub use playback::{Cue, Playback};
pub use terms::{Pose, Term};

use super::assets::Assets;
use super::collision_mesh::CollisionMesh;
use super::shapes;
use super::texturing::Texturing;
use crate::def::{CharacterCollideWith, CharacterDef, Checked, Fault, require};
use crate::geometry::{self, DrawMesh, Mesh, Rig, Trs};

/// Half its usual thickness, as a share of an edge of the surface that collides. It covers the skin where that
/// bulges out of the coarser copy.
const HALF_THICKNESS: f32 = 0.2;
/// A loop that ends nearer to its start than this, m, ends where it started.
const MIN_STRIDE: f64 = 1e-3;
/// A loop has a cut if, apart from that, some of its last pose is this share of the character's size from the first.
/// Swept through in one frame, that would whip a cape into a knot.
const CUT: f64 = 0.25;

pub struct CookedCharacter {
    pub def: CharacterDef,
    pub rig: Arc<Rig>,
    pub playback: Playback,
    /// How far one lap of its clip travels, in its own frame. `None` if the clip has a cut where it comes round.
    pub stride: Option<DVec3>,
    /// From the file's coordinates to its own frame.
    pub sizing: DAffine3,
    /// The default pose.
    pub rest: Pose,
    /// In that pose. It has all the file's vertices, and the triangles that are not hidden.
    pub mesh: Arc<Mesh>,
    pub draw: Arc<DrawMesh>,
    /// For each of the mesh's vertices, and for each point of the surface that collides.
    pub vertices: Vec<Vec<Term>>,
    pub points: Vec<Vec<Term>>,
    pub capsules: Vec<Capsule>,
    /// The nodes that carry something, each with the box round that in its own coordinates.
    boxes: Vec<(usize, [Vec3; 2])>,
    /// The furthest that each morph target moves anything, m.
    morph_reaches: Vec<f32>,
}

impl CookedCharacter {
    /// With the surface that collides, in the default pose. Its files have been loaded.
    pub fn new(def: &CharacterDef, assets: &Assets) -> Checked<(Self, CollisionMesh)> {
        let (placement, rig) = (def.placement(), assets.rig(&def.mesh).clone());
        let playback = Playback::new(def, &rig)?;
        let sizing = shapes::sizing(&placement, assets.mesh(&def.mesh, &placement).bounds(), false);
        let whole = shapes::mesh(assets, &placement, 1, false).map_err(|fault| Fault::new("mesh", fault.message))?;
        let mut mesh = geometry::only_triangles(&whole.rebased(DVec3::ZERO), &shown(def, assets)?);
        require(mesh.area() > 0.0, "hide", "nothing of the character is left; hide less of it")?;
        if let Some(texturing) = Texturing::of(&def.look, &placement.shape, assets) {
            mesh = texturing.on_shape(&mesh, &placement.shape, DAffine3::IDENTITY);
        }
        let (rest, vertices) = (Pose::new(&rig, &rig.rest, sizing), terms::of_vertices(&rig));

        let (low, high) = mesh.bounds();
        let edge = (high - low).max_element() as f32 / def.resolution as f32;
        let (mut collision, mut points) = even_copy(&mesh, &vertices, edge);
        let rest_offset = def.contact.thickness.map_or(HALF_THICKNESS * edge, |thickness| thickness as f32 / 2.0);
        let (boxes, morph_reaches) = extents(&points, &rest);
        let mut capsules = Vec::new();
        if def.collide_with == CharacterCollideWith::Capsules {
            let (places, terms) = (std::mem::take(&mut collision).rest, std::mem::take(&mut points));
            capsules = capsules::fit(&rig, &places, &terms);
        }
        let mut character = Self {
            def: def.clone(),
            draw: Arc::new(DrawMesh::new(&mesh)),
            mesh: Arc::new(mesh),
            rig,
            playback,
            stride: None,
            sizing,
            rest,
            vertices,
            points,
            capsules,
            boxes,
            morph_reaches,
        };
        character.stride = character.find_stride((high - low).max_element());
        Ok((character, CollisionMesh { radius: rest_offset, rest_offset, ..collision }))
    }

    /// For a character of this `size`, m.
    fn find_stride(&self, size: f64) -> Option<DVec3> {
        let [first, last] = [0.0, self.playback.duration].map(|time| self.pose_at(time));
        let stride = self.middle(&last) - self.middle(&first);
        let jump = self.farthest([(DAffine3::from_translation(stride), &first), (DAffine3::IDENTITY, &last)]);
        (jump <= CUT * size).then_some(if stride.length() > MIN_STRIDE { stride } else { DVec3::ZERO })
    }

    /// The most that any of it moves from one frame and pose to another, m. No point moves further than the corners
    /// of the boxes that its nodes carry, together with its morph targets.
    pub fn farthest(&self, [(first, now), (second, next)]: [(DAffine3, &Pose); 2]) -> f64 {
        let moves = self.boxes.iter().flat_map(|&(node, [low, high])| {
            let (from, to) = (first * now.nodes[node], second * next.nodes[node]);
            let corner = move |k: u8| Vec3::select(BVec3::new(k & 1 != 0, k & 2 != 0, k & 4 != 0), high, low);
            (0..8)
                .map(move |k| corner(k).as_dvec3())
                .map(move |p| from.transform_point3(p).distance(to.transform_point3(p)))
        });
        let changes = now.weights.iter().zip(&next.weights).map(|(a, b)| (a - b).abs());
        let morphing: f32 = changes.zip(&self.morph_reaches).map(|(change, reach)| change * reach).sum();
        moves.fold(0.0, f64::max) + f64::from(morphing)
    }

    /// At a time in its clip.
    pub fn pose_at(&self, time: f64) -> Pose {
        Pose::new(&self.rig, &self.playback.posture(&self.rig, time), self.sizing)
    }

    /// The corners of those that are shown, in its frame.
    pub fn triangles(&self, pose: &Pose) -> impl Iterator<Item = [DVec3; 3]> + use<'_> {
        let places: Vec<DVec3> = self.vertices.iter().map(|terms| pose.place(terms)).collect();
        self.mesh.triangles.iter().map(move |&triangle| triangle.map(|vertex| places[vertex as usize]))
    }

    /// These triangles of its vertices.
    pub fn patch(&self, triangles: Vec<[u32; 3]>) -> Patch<'_> {
        Patch::new(&self.mesh.positions, &self.vertices, triangles)
    }

    /// The node that a `bone` key names.
    pub fn bone(&self, name: &str) -> Checked<usize> {
        let names = || self.rig.bones().into_iter().map(|node| self.rig.nodes[node].name.as_str());
        let node = self.rig.node_called(name).ok_or_else(|| Fault::unknown("bone", "bone", name, names()))?;
        require(self.rest.can_carry(node), "bone", "this bone is scaled to nothing in the default pose; name another")?;
        Ok(node)
    }

    /// In the character's frame, the frame that rides on a node. In the default pose it stands at the node's joint
    /// and has the character's own axes. It is never scaled.
    pub fn frame_on(&self, node: usize, pose: &Pose) -> DAffine3 {
        let turn = Trs::of(pose.nodes[node] * self.rest.nodes[node].inverse()).rotation;
        DAffine3::from_rotation_translation(turn, pose.nodes[node].translation)
    }

    /// Likewise the frame of a capsule.
    pub fn frame_of(&self, capsule: &Capsule, pose: &Pose) -> DAffine3 {
        let joint = self.rest.nodes[capsule.node].translation;
        self.frame_on(capsule.node, pose) * DAffine3::from_translation(-joint) * capsule.pose
    }

    /// The middle of the bones that carry something, in its frame.
    pub fn middle(&self, pose: &Pose) -> DVec3 {
        let sum: DVec3 = self.boxes.iter().map(|(node, _)| pose.nodes[*node].translation).sum();
        sum / self.boxes.len().max(1) as f64
    }
}

/// For each of the file's triangles.
fn shown(def: &CharacterDef, assets: &Assets) -> Checked<Vec<bool>> {
    let mut shown: Vec<bool> = assets.triangles_in(&def.mesh, &def.hide, "hide")?.iter().map(|it| !it).collect();
    if let Some(parts) = &def.parts {
        shown.iter_mut().zip(assets.triangles_in(&def.mesh, parts, "parts")?).for_each(|(shown, kept)| *shown &= kept);
    }
    Ok(shown)
}

/// A surface with edges of about this length, and the terms of its points. Each piece is copied by itself, so that
/// a point takes its weights from its own piece where two overlap.
fn even_copy(mesh: &Mesh, vertices: &[Vec<Term>], edge: f32) -> (CollisionMesh, Vec<Vec<Term>>) {
    let welded = geometry::weld(mesh);
    let (labels, count) = geometry::pieces(welded.positions.len(), &welded.triangles);
    let mut pieces = vec![Vec::new(); count];
    for &triangle in &mesh.triangles {
        if let Some(&piece) = labels.get(welded.remap[triangle[0] as usize] as usize) {
            pieces[piece as usize].push(triangle);
        }
    }
    // It is closed in that its faces stop only what is in front of them.
    let (mut surface, mut terms) = (CollisionMesh { closed: true, ..CollisionMesh::default() }, Vec::new());
    for triangles in pieces {
        let (low, high) = geometry::bounds_of(triangles.as_flattened().iter().map(|&i| mesh.positions[i as usize]));
        // Buttons and teeth would only add faces.
        if count > 1 && (high - low).max_element() < edge {
            continue;
        }
        let (points, faces) = geometry::contact_surface(&mesh.positions, &triangles, edge);
        let (first, patch) = (surface.rest.len() as u32, Patch::new(&mesh.positions, vertices, triangles));
        surface.faces.extend(faces.iter().map(|face| face.map(|point| first + point)));
        for nearest in points.into_iter().map(|point| patch.nearest(point)) {
            surface.rest.push(nearest.position);
            terms.push(nearest.terms);
        }
    }
    (surface, terms)
}

/// The boxes and the reaches of [`CookedCharacter`], for these points.
fn extents(points: &[Vec<Term>], rest: &Pose) -> (Vec<(usize, [Vec3; 2])>, Vec<f32>) {
    let (mut carried, mut reaches) = (vec![Vec::new(); rest.nodes.len()], vec![0.0_f32; rest.weights.len()]);
    for term in points.iter().flatten() {
        match term.morph {
            None => carried[term.node as usize].push(term.vector.truncate() / term.vector.w),
            Some(morph) => {
                let reach = rest.place(&[Term { morph: None, ..*term }]).length() as f32;
                reaches[morph as usize] = reaches[morph as usize].max(reach);
            }
        }
    }
    let used = carried.into_iter().enumerate().filter(|(_, points)| !points.is_empty());
    (used.map(|(node, points)| (node, geometry::bounds_of(points).into())).collect(), reaches)
}
