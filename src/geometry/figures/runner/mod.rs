//! The runner: a stout hero, 1.7 m tall and facing +z, with a skeleton, a cloak and two clips.

mod clips;
mod file;
mod parts;

use glam::Vec3;

pub use file::glb;

/// In the default pose no bone is turned, so a joint is only a place.
pub struct Bone {
    pub name: String,
    pub parent: Option<usize>,
    pub joint: Vec3,
}

const HIPS: Vec3 = Vec3::new(0.0, 0.78, 0.0);
const SPINE: Vec3 = Vec3::new(0.0, 0.95, 0.0);
const CHEST: Vec3 = Vec3::new(0.0, 1.15, 0.0);
const NECK: Vec3 = Vec3::new(0.0, 1.38, 0.0);
/// On its left, which is +x.
const SHOULDER: Vec3 = Vec3::new(0.22, 1.27, 0.0);
const ELBOW: Vec3 = Vec3::new(0.42, 1.09, 0.0);
const WRIST: Vec3 = Vec3::new(0.6, 0.93, 0.0);
const HIP: Vec3 = Vec3::new(0.11, 0.76, 0.0);
const KNEE: Vec3 = Vec3::new(0.11, 0.43, 0.0);
const ANKLE: Vec3 = Vec3::new(0.11, 0.09, 0.0);

/// The ending of a side's names, and what takes a point on the left to that side.
const SIDES: [(&str, Vec3); 2] = [("left", Vec3::ONE), ("right", Vec3::new(-1.0, 1.0, 1.0))];

/// Parents come first.
fn skeleton() -> Vec<Bone> {
    let mut bones: Vec<Bone> = Vec::new();
    let mut chain = |mut parent: Option<usize>, links: Vec<(String, Vec3)>| {
        for (name, joint) in links {
            bones.push(Bone { name, parent, joint });
            parent = Some(bones.len() - 1);
        }
    };
    let trunk = [("hips", HIPS), ("spine", SPINE), ("chest", CHEST), ("head", NECK)];
    chain(None, trunk.map(|(name, joint)| (name.into(), joint)).into());
    let (hips, chest) = (Some(0), Some(2));
    for (side, mirror) in SIDES {
        let sided = |(name, joint): (&str, Vec3)| (format!("{name}_{side}"), joint * mirror);
        chain(chest, [("arm", SHOULDER), ("forearm", ELBOW), ("hand", WRIST)].map(sided).into());
        chain(hips, [("thigh", HIP), ("shin", KNEE), ("foot", ANKLE)].map(sided).into());
    }
    bones
}
