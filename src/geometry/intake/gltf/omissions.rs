//! Warnings of what a glTF file holds that is not read, and would have changed the mesh or its look.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::compression::{DRACO, MESHOPT};
use super::document::{Document, Sound};
use super::materials::WEBP;
use super::nodes::{INSTANCING, VISIBILITY};
use crate::geometry::intake::statements::quoted;

const SPECULAR_GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";

const READ: [&str; 9] = [
    DRACO,
    MESHOPT[0],
    MESHOPT[1],
    "KHR_mesh_quantization",
    INSTANCING,
    VISIBILITY,
    WEBP,
    "KHR_texture_transform",
    SPECULAR_GLOSSINESS,
];

/// Extensions that lose nothing by being passed over.
const WITHOUT_EFFECT: [&str; 15] = [
    // The scene has its own lights, time and gloss.
    "KHR_lights_punctual",
    "EXT_lights_image_based",
    "KHR_animation_pointer",
    "KHR_materials_specular",
    "KHR_materials_ior",
    // These offer alternatives to what the file shows by default.
    "KHR_materials_variants",
    "MSFT_lod",
    // Notes.
    "KHR_xmp",
    "KHR_xmp_json_ld",
    "EXT_mesh_features",
    "EXT_structural_metadata",
    // These are named where they matter: by a material that glows, or a texture that has no other image.
    "KHR_materials_emissive_strength",
    "KHR_texture_basisu",
    "EXT_texture_avif",
    "MSFT_texture_dds",
];

/// A warning names this many of the meshes or materials that it is about.
const MAX_NAMES: usize = 4;

/// What has been left out, and of which meshes and materials.
#[derive(Default)]
pub struct Omissions {
    of_geometry: BTreeMap<String, BTreeSet<String>>,
    of_looks: BTreeSet<String>,
    materials: BTreeSet<String>,
}

/// `mesh "Body"`, or `mesh 3` if it has no name.
pub fn label(kind: &str, index: usize, name: &Option<String>) -> String {
    format!("{kind} {}", name.as_deref().map_or(index.to_string(), quoted))
}

impl Omissions {
    /// `what` is a sentence that can go on with "in" and the `owner`'s [`label`].
    pub fn note(&mut self, what: impl Into<String>, owner: &str) {
        self.of_geometry.entry(what.into()).or_default().insert(owner.into());
    }

    /// Does without something that is damaged. `subject` names it, with its verb.
    pub fn or_note<T>(&mut self, read: Sound<Option<T>>, subject: &str, owner: &str) -> Option<T> {
        read.unwrap_or_else(|fault| {
            self.note(format!("{subject} left out: the file has {fault}"), owner);
            None
        })
    }

    /// Looks through a material that is in use.
    pub fn note_material(&mut self, material: &Value, owner: String) {
        let (surface, older) = (&material["pbrMetallicRoughness"], &material["extensions"][SPECULAR_GLOSSINESS]);
        let is_positive = |value: &Value| value.as_f64().is_some_and(|number| number > 0.0);
        let glows = material["emissiveFactor"].as_array().is_some_and(|factor| factor.iter().any(is_positive));
        let features = [
            ("normal map", material["normalTexture"].is_object()),
            ("occlusion map", material["occlusionTexture"].is_object()),
            ("roughness map", surface["metallicRoughnessTexture"].is_object()),
            ("glossiness map", older["specularGlossinessTexture"].is_object()),
            ("metalness", is_positive(&surface["metallicFactor"])),
            ("emission", glows),
            ("transparency", material["alphaMode"] == "BLEND"),
            ("alpha cut-out", material["alphaMode"] == "MASK"),
        ];
        for (name, _) in features.into_iter().filter(|(_, is_there)| *is_there) {
            self.of_looks.insert(name.into());
            self.materials.insert(owner.clone());
        }
    }

    pub fn warnings(self, document: &Document) -> Vec<String> {
        let mut warnings: Vec<_> =
            self.of_geometry.into_iter().map(|(what, owners)| format!("{what}, in {}", some_of(owners))).collect();
        if !self.of_looks.is_empty() {
            let features = Vec::from_iter(self.of_looks).join(", ");
            let owners = some_of(self.materials);
            warnings.push(format!("only colours and their textures are drawn, and not the {features} of {owners}"));
        }
        let (required, used) = (&document.root.extensions_required, &document.root.extensions_used);
        let names: BTreeSet<&str> = required.iter().chain(used).map(String::as_str).collect();
        let unread = names.into_iter().filter(|name| !READ.contains(name) && !WITHOUT_EFFECT.contains(name));
        let (of_looks, others): (Vec<_>, Vec<_>) = unread.partition(|name| name.starts_with("KHR_materials_"));
        if !of_looks.is_empty() {
            let names = of_looks.join(", ").escape_debug().to_string();
            warnings
                .push(format!("its materials are drawn without {names}; a scene sets `roughness` and `translucency`"));
        }
        warnings.extend(others.into_iter().map(|name| {
            format!("the extension {} is not read; if the mesh is wrong, export it without that", name.escape_debug())
        }));
        warnings
    }
}

fn some_of(names: BTreeSet<String>) -> String {
    let more = names.len().saturating_sub(MAX_NAMES);
    let listed = Vec::from_iter(names.into_iter().take(MAX_NAMES)).join(", ");
    if more > 0 { format!("{listed} and {more} more") } else { listed }
}
