//! What the copies of one cooked thing have only once in the buffers.

use crate::solver::resident::{Elements, MeshData, Shares, Skinning};

#[derive(Clone, Default)]
pub struct Shared {
    pub elements: Shares<Elements>,
    pub meshes: Shares<MeshData>,
    pub skinnings: Shares<Skinning>,
}
