//! A mesh that is embedded in a body: its own, or a skin's.

use std::sync::{Arc, OnceLock};

use super::binding::Binding;
use super::collision_mesh::CollisionMesh;
use super::draft::Draft;
use super::structures::Structure;
use super::tree::Tree;
use crate::geometry::{DrawMesh, Mesh, corners, longest_edge, subdivide};

/// A mesh is too coarse to show what its particles do if an edge is longer than this many spacings.
const COARSE_EDGE: f32 = 2.0;
/// It is then cut down to edges of these many: in cells, and on cloth, which folds at every edge and
/// lies right on what it covers.
const EDGE_IN_CELLS: f32 = 1.0;
const EDGE_ON_CLOTH: f32 = 0.5;
/// Edges stay longer where a mesh would gain more than about this many triangles.
const MAX_NEW_TRIANGLES: f32 = 1e6;

/// What the visible meshes of a world are for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Meshes {
    /// For figures and for programs, which count on the vertices that they gave.
    AsGiven,
    /// For bakes, and for a window that is drawn by the CPU: no more vertices than it takes to show
    /// what the particles do.
    Refined,
    /// For other pictures: round shapes are round, and cloth and ropes curve between their particles.
    Smooth,
}

pub struct Surface {
    /// At rest, where its description puts it. Its origin is the body's.
    pub mesh: Arc<Mesh>,
    pub draw: Arc<DrawMesh>,
    /// One for each of the mesh's vertices.
    pub bindings: Vec<Binding>,
    /// Whether it is drawn with an inside.
    pub closed: bool,
    /// Whether its vertices follow curves through the particles, and not the straight edges between them.
    pub is_curved: bool,
    pub collision: CollisionMesh,
    /// Built when it is first wanted, since a large body that meets only formulas never needs it.
    pub tree: OnceLock<Arc<Tree>>,
}

impl Surface {
    pub fn tree(&self, flat: bool) -> &Arc<Tree> {
        self.tree.get_or_init(|| Arc::new(Tree::new(&self.collision, flat, self.collision.is_on_rigid_body())))
    }

    /// A copy with more vertices after its own, if it is too coarse to follow a body of this shape.
    /// `bind` embeds all of them; its own keep the bindings that they have.
    pub fn refined(&self, shape: &Draft, bind: impl FnOnce(&Mesh) -> Vec<Binding>) -> Option<Self> {
        let spacing = shape.spacing;
        let wanted = match shape.structure {
            Structure::Lattice(_) => EDGE_IN_CELLS * spacing,
            Structure::Sheet(_) | Structure::Shell(_) => EDGE_ON_CLOTH * spacing,
            // The others have nothing between their particles to embed a point in.
            _ => return None,
        };
        let edges = || self.mesh.triangles.iter().map(|&it| longest_edge(corners(&self.mesh.positions, it)));
        if edges().all(|edge| edge <= COARSE_EDGE * spacing) {
            return None;
        }
        let affordable = (edges().map(|edge| edge * edge).sum::<f32>() / MAX_NEW_TRIANGLES).sqrt();
        let mesh = subdivide(&self.mesh, wanted.max(affordable));
        let mut bindings = bind(&mesh);
        bindings[..self.bindings.len()].copy_from_slice(&self.bindings);
        Some(self.redrawn(mesh, bindings))
    }

    /// A copy that collides as this does, and shows another mesh.
    pub fn redrawn(&self, mesh: Mesh, bindings: Vec<Binding>) -> Self {
        Self {
            draw: Arc::new(DrawMesh::new(&mesh)),
            mesh: Arc::new(mesh),
            bindings,
            closed: self.closed,
            is_curved: self.is_curved,
            collision: self.collision.clone(),
            tree: OnceLock::new(),
        }
    }

    /// Builds the tree now, so that no frame has to.
    pub fn prepare(&self, flat: bool) {
        if !self.collision.faces.is_empty() {
            self.tree(flat);
        }
    }
}
