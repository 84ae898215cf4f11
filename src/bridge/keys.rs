//! Scenes and descriptions from trees of a scene file's keys. They pass through the file's own schema, so a new key
//! needs no code here, and a mistake gets the words that it would in a file.

use std::sync::LazyLock;

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::Result;
use crate::def::{self, AttachmentDef, Blade, BodyDef, CharacterDef, ColliderDef, Fault, SkinDef};
use crate::scene::{self, Scene, gallery};

/// A description that is also a table of a scene file.
pub trait Described: DeserializeOwned {
    /// The table's name in the schema.
    const TABLE: &str;
    /// What a message calls one that has no name.
    const NOUN: &str;

    /// The keys that it has. A table has more, which say when things happen.
    fn own_keys() -> &'static Value;
}

macro_rules! described {
    ($($def:ident: $table:literal, $noun:literal;)*) => {$(
        impl Described for $def {
            const TABLE: &str = $table;
            const NOUN: &str = $noun;

            fn own_keys() -> &'static Value {
                static SCHEMA: LazyLock<Value> = LazyLock::new(def::schema::of::<$def>);
                &SCHEMA["properties"]
            }
        }
    )*};
}

described! {
    BodyDef: "Body", "body";
    ColliderDef: "Collider", "collider";
    CharacterDef: "Character", "character";
    SkinDef: "Skin", "skin";
    AttachmentDef: "Attachment", "attachment";
    Blade: "Cut", "blade";
}

/// The description with these keys, for a world that is flat or not.
pub fn describe<D: Described>(keys: Value, is_flat: bool) -> Result<D> {
    let keys = scene::as_in_a_file(keys);
    let blame = |fault: Fault| fault.into_error(keys["name"].as_str().unwrap_or(D::NOUN));
    scene::check_table(&keys, D::TABLE, is_flat).map_err(blame)?;
    let mut given = keys.as_object().into_iter().flat_map(|table| table.keys());
    if let Some(key) = given.find(|key| D::own_keys().get(key).is_none()) {
        let remedy = "give it in the scene, or leave it out and make each call when its time comes";
        return Err(blame(Fault::new(key, format_args!("a running simulation does not take this key; {remedy}"))));
    }
    scene::read_tree(&keys).map_err(blame)
}

/// The scene whose file would have these keys. Its paths start from the working directory.
pub fn scene_of(keys: Value) -> Result<Scene> {
    Scene::of_tree(scene::as_in_a_file(keys))
}

/// As [`Scene::set`], for several values that need only make sense together.
pub fn set_in_scene(scene: &mut Scene, values: Vec<(String, Value)>) -> Result<()> {
    scene.set_trees(values.into_iter().map(|(path, value)| (path, scene::as_in_a_file(value))))
}

/// Adds a table at the end of one of a scene's lists, such as `"body"`. Returns its name, if it has one.
pub fn add_to_scene(scene: &mut Scene, list: &str, keys: Value) -> Result<Option<String>> {
    let place = scene.tree()[list].as_array().map_or(0, Vec::len);
    set_in_scene(scene, vec![(format!("{list}.{place}"), keys)])?;
    Ok(scene.tree()[list][place]["name"].as_str().map(String::from))
}

/// The path with these steps, in quotes where they need them.
pub fn path_of(steps: &[&str]) -> String {
    scene::join_path(steps)
}

/// The JSON Schema of a scene file.
pub fn schema() -> &'static Value {
    scene::schema::root()
}

/// The names of the built-in scenes.
pub fn examples() -> Vec<&'static str> {
    gallery::examples().map(|example| example.name).collect()
}
