//! What `wobble check` says of the insides of mesh files. Names are quoted so that they can be pasted.

use super::output::figure;
use crate::geometry::{self, Files, Mesh};

fn quoted(name: &str) -> String {
    serde_json::json!(name).to_string()
}

/// A line for each kind of thing that keys can name in the file at `path`.
pub fn describe(files: &Files, path: &str, mesh: &Mesh) -> String {
    let mut lists = vec![("parts", mesh.groups.iter().map(|group| quoted(&group.name)).collect::<Vec<_>>())];
    match geometry::load_skeleton(files, path) {
        Ok(Some(rig)) if !(rig.skins.is_empty() && rig.clips.is_empty()) => {
            let clips = rig.clips.iter().enumerate().map(|(index, clip)| {
                let name = if clip.name.is_empty() { index.to_string() } else { quoted(&clip.name) };
                format!("{name} ({} s)", figure(clip.duration()))
            });
            lists.push(("bones", rig.bones().into_iter().map(|node| quoted(&rig.nodes[node].name)).collect()));
            lists.push(("morph targets", rig.morph_names.iter().map(|name| quoted(name)).collect()));
            lists.push(("clips", clips.collect()));
        }
        // Only a character needs them.
        Err(error) => lists.push(("clips", vec![format!("none can be played ({error})")])),
        Ok(_) => {}
    }
    let lists = lists.into_iter().filter(|(_, items)| !items.is_empty());
    lists.map(|(title, items)| format!("{title} of {path}: {}\n", items.join(", "))).collect()
}
