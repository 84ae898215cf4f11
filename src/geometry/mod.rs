//! Meshes with no physics: reading, repairing, measuring and making them.

mod bundle;
mod bvh;
mod draw;
mod easing;
#[cfg(test)]
mod figures;
mod files;
mod inertia;
mod intake;
mod mesh;
mod orient;
mod outline;
mod panorama;
mod parts;
mod primitives;
mod remesh;
mod report;
mod rig;
mod section;
mod split;
mod srgb;
mod subdivide;
#[cfg(test)]
mod tests;
mod text;
mod texture;
mod topology;
mod triangle;
mod uv;
mod voxels;
mod weld;

pub use bundle::Bundle;
pub use bvh::Bvh;
pub use easing::smoothstep;
pub use files::{Files, decode_text};
pub use inertia::{Spread, outer};
pub use intake::{is_mesh_path, load, load_rig, load_skeleton, load_texture};
pub use mesh::{ABSENT, DrawMesh, Group, Mesh, Part, SurfaceMaterial};
pub use orient::orient;
pub use outline::{Outline, circle, polygon, random_outline};
pub use panorama::Panorama;
pub use parts::{only_triangles, triangles_in_groups, without_unused};
pub use primitives::{
    capsule, capsule_profile, cuboid, cut_profile, cylinder, lathe, sheet, sphere, stairs, strip, tube, tube_profile,
};
pub use remesh::{cloth_surface, contact_surface};
pub use report::Report;
pub use rig::{Joint, Posture, Rig, RigPart, Trs, blend};
pub use section::fill_section;
pub use split::split;
pub use srgb::{linear_from_srgb, srgb_from_linear};
pub use subdivide::{subdivide, subdivide_curved};
pub use text::text;
pub use texture::{Sampler, Texture, Wrap};
pub use topology::{Sets, boundary_loops, edges, pieces, sides_of};
pub use triangle::{area_vector, bounds_of, closest_on_triangle, corners, longest_edge};
pub use uv::{Projection, Tiling};
pub use voxels::{enclosed_volume, voxelize};
pub use weld::{Welded, weld, with_welded_corners};
