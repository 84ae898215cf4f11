//! Adding characters, posing them, and putting them somewhere else.

use glam::{DAffine3, DMat4, DQuat, DVec3, Mat4};

use super::engine::Simulation;
use super::paths::check_pose;
use super::things::unknown;
use crate::cook::Pose;
use crate::def::{BodyId, CharacterDef, ColliderDef, ColliderId, LARGEST, Reference, angles_of};
use crate::world::{NewBody, NewCollider, When};
use crate::{Error, Result};

/// One bone of a character's skeleton.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Bone {
    /// Its node's name in the file, or `node` and that node's number.
    pub name: String,
    /// The nearest bone above it, by its place in the list.
    pub parent: Option<usize>,
    /// From its own coordinates to the file's, in the default pose.
    pub rest: Mat4,
}

impl Simulation {
    /// Adds a character, which starts its clip now. It is a collider too, so [`move_collider`](Self::move_collider)
    /// moves it, and [`remove_collider`](Self::remove_collider) removes it with all that it wears.
    pub fn add_character(&mut self, def: &CharacterDef) -> Result<ColliderId> {
        self.add_collider(&ColliderDef::of_character(def))
    }

    /// Adds a copy of a character, and of each body that it wears, with nothing to cook. They are named after
    /// their originals, with a number: `hero_1`, `cape_1`. The copy starts its clip now.
    pub fn copy_character(
        &mut self,
        character: impl Into<Reference<ColliderId>>,
        position: DVec3,
        rotation: DQuat,
    ) -> Result<ColliderId> {
        let (original, _) = self.find_character(&character.into())?;
        check_pose(&original.name, position, rotation, false)?;
        let (id, world) = (ColliderId(self.next_id), self.world());
        let (name, number) = self.name_for("", &format!("{}_", original.cooked.def.name))?;
        let mut copy = NewCollider::new(id, name, original.cooked.clone());
        (copy.position, copy.rotation, copy.cue.at) = (position, angles_of(rotation, false), self.time());
        let (mut numbers, mut bodies) = (vec![number], Vec::new());
        for (body, own_id) in world.worn_by(original.id).into_iter().filter_map(|it| world.body(it)).zip(id.0 + 1..) {
            let (name, number) = self.name_for("", &format!("{}_", body.cooked.def.name))?;
            let (cooked, transform) = (body.cooked.clone(), DAffine3::IDENTITY);
            bodies.push(NewBody { id: BodyId(own_id), name, cooked, transform, wearer: Some(id) });
            numbers.push(number);
        }
        self.director.world.change(|world| {
            world.add_colliders([copy]);
            bodies.into_iter().for_each(|body| world.add_body(body));
        })?;
        self.next_id += numbers.len() as u64;
        self.director.names_made.extend(numbers.into_iter().flatten());
        Ok(id)
    }

    /// A character's bones: the joints of its file's skins, in their order there. Without a skin, all its nodes.
    pub fn bones(&self, character: impl Into<Reference<ColliderId>>) -> Result<Vec<Bone>> {
        let rig = &self.find_character(&character.into())?.1.cooked.rig;
        let (bones, rest) = (rig.bones(), rig.matrices(&rig.rest, DAffine3::IDENTITY));
        let bone = |&node: &usize| {
            let mut ancestors = std::iter::successors(rig.nodes[node].parent, |&above| rig.nodes[above].parent);
            let parent = ancestors.find_map(|above| bones.iter().position(|&bone| bone == above));
            Bone { name: rig.nodes[node].name.clone(), parent, rest: DMat4::from(rest[node]).as_mat4() }
        };
        Ok(bones.iter().map(bone).collect())
    }

    /// Poses a character, in place of its clip from now on. It gets there steadily during the next frame.
    ///
    /// There is a matrix for each of its [`bones`](Self::bones), from that one's own coordinates to the file's:
    /// its global transform, without the inverse bind matrix or the character's place and scale.
    pub fn set_bones(&mut self, character: impl Into<Reference<ColliderId>>, matrices: &[Mat4]) -> Result<()> {
        let (collider, character) = self.find_character(&character.into())?;
        let (cooked, name) = (&character.cooked, &collider.name);
        let (rig, bones) = (&cooked.rig, cooked.rig.bones());
        if matrices.len() != bones.len() {
            let cause = format!("\"{name}\" has {} bones, and {} matrices were given", bones.len(), matrices.len());
            return Err(Error::Input(format!("{cause}; give one for each that `bones` lists")));
        }
        let mut given = vec![None; rig.nodes.len()];
        for (&node, matrix) in bones.iter().zip(matrices) {
            if !matrix.to_cols_array().iter().all(|number| f64::from(number.abs()) <= LARGEST) {
                let cause = format!("the matrix of {:?} in \"{name}\" is huge or not a number", rig.nodes[node].name);
                return Err(Error::Input(format!("{cause}; give a finite one")));
            }
            given[node] = Some(cooked.sizing * DAffine3::from_mat4(matrix.as_dmat4()));
        }
        let nodes = rig
            .inherit(cooked.sizing, |node, above| given[node].unwrap_or_else(|| above * rig.rest.nodes[node].matrix()));
        let (id, weights) = (collider.id, character.pose(When::Next).weights.clone());
        self.director.world.set_skeleton(id, Pose { nodes, weights });
        Ok(())
    }

    /// Gives a weight to each of a character's morph targets that has this name. As
    /// [`set_bones`](Self::set_bones) does, it stops the clip.
    pub fn set_morph(&mut self, character: impl Into<Reference<ColliderId>>, name: &str, weight: f32) -> Result<()> {
        let (collider, character) = self.find_character(&character.into())?;
        let names = &character.cooked.rig.morph_names;
        if !names.iter().any(|other| other == name) {
            return Err(unknown("morph target", name, names.iter().map(String::as_str)));
        }
        if !(0.0..=LARGEST).contains(&weight.abs().into()) {
            return Err(Error::Input(format!("the weight of {name:?} is {weight}; give a finite one, such as 0 to 1")));
        }
        let (id, mut pose) = (collider.id, character.pose(When::Next).clone());
        pose.weights.iter_mut().zip(names).filter(|(_, other)| *other == name).for_each(|(own, _)| *own = weight);
        self.director.world.set_skeleton(id, pose);
        Ok(())
    }

    /// Makes a character take at once the place and the pose that it was last given, and puts all that it wears
    /// back at its skinned place. Use it at a cut or a respawn. [`teleport_collider`](Self::teleport_collider)
    /// keeps the folds and their motion instead.
    pub fn reset_character(&mut self, character: impl Into<Reference<ColliderId>>) -> Result<()> {
        let id = self.find_character(&character.into())?.0.id;
        self.director.world.reset_character(id);
        Ok(())
    }
}
