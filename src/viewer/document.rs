//! The scene as the user has made it: its earlier versions for undo, and its file.

use std::path::Path;
use std::sync::Arc;

use crate::scene::{Edit, Scene, SceneFile};
use crate::{Error, Result};

struct Version {
    scene: Scene,
    /// What made it of the one before, unless it was loaded or reverted to.
    edit: Option<Edit>,
}

/// A copy is cheap, so a change can be tried on one.
#[derive(Clone)]
pub struct Document {
    versions: Vec<Arc<Version>>,
    /// The one in the window. Those after it can be redone.
    present: usize,
    /// The one that was loaded or last saved.
    saved: Arc<Version>,
    /// The same as its file has it, with the camera that was saved.
    on_file: Arc<Scene>,
    file: Option<SceneFile>,
    /// Whether the drag that made the present version is still going on.
    is_dragging: bool,
}

impl Document {
    pub fn new(scene: Scene) -> Self {
        let (file, on_file) = (SceneFile::of(&scene), Arc::new(scene.clone()));
        let saved = Arc::new(Version { scene, edit: None });
        Self { versions: vec![saved.clone()], present: 0, saved, on_file, file, is_dragging: false }
    }

    pub fn scene(&self) -> &Scene {
        &self.versions[self.present].scene
    }

    pub fn on_file(&self) -> &Scene {
        &self.on_file
    }

    /// `None` for a built-in scene, a bare mesh or an empty stage, until it has been saved.
    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(|file| file.path.as_path())
    }

    /// Until [`Self::end_drag`], further edits of the same value take the place of this one.
    pub fn edit(&mut self, edit: Edit) -> Result<()> {
        let last = &self.versions[self.present];
        let goes_on = self.is_dragging && last.edit.as_ref().is_some_and(|last| edit.replaces(last));
        let base = self.present - usize::from(goes_on);
        let scene = self.versions[base].scene.edited(&edit)?;
        if !scene.reads_as(self.scene()) {
            self.present = base;
            self.push(Arc::new(Version { scene, edit: Some(edit) }));
            self.is_dragging = true;
        }
        Ok(())
    }

    pub fn end_drag(&mut self) {
        self.is_dragging = false;
    }

    fn push(&mut self, version: Arc<Version>) {
        self.versions.truncate(self.present + 1);
        self.versions.push(version);
        self.present += 1;
    }

    pub fn can_undo(&self) -> bool {
        self.present > 0
    }

    pub fn can_redo(&self) -> bool {
        self.present + 1 < self.versions.len()
    }

    pub fn undo(&mut self) {
        self.present -= usize::from(self.can_undo());
        self.end_drag();
    }

    pub fn redo(&mut self) {
        self.present += usize::from(self.can_redo());
        self.end_drag();
    }

    /// Goes back to what was last saved, in a step that can be undone.
    pub fn revert(&mut self) {
        if self.is_unsaved() {
            self.saved = Arc::new(Version { scene: self.saved.scene.clone(), edit: None });
            self.push(self.saved.clone());
        }
    }

    pub fn is_unsaved(&self) -> bool {
        !self.scene().reads_as(&self.saved.scene)
    }

    /// Whether a key has another value than it was saved with. `owner` is as in [`Edit::Set`].
    pub fn is_changed(&self, owner: &str, key: &str) -> bool {
        self.scene().written(owner, key) != self.saved.scene.written(owner, key)
    }

    /// The edits that lead from the saved scene to this one. There are none after an undo past the save.
    pub fn unsaved_edits(&self) -> Option<Vec<&Edit>> {
        if !self.is_unsaved() {
            return Some(Vec::new());
        }
        let so_far = &self.versions[..=self.present];
        let saved = so_far.iter().position(|version| Arc::ptr_eq(version, &self.saved))?;
        so_far[saved + 1..].iter().map(|version| version.edit.as_ref()).collect()
    }

    /// Makes the unsaved edits again in a scene that has been reloaded. Also says which had to give way, and why.
    pub fn carried_over(&self, reloaded: Scene) -> (Self, Vec<String>) {
        let (mut document, mut losses) = (Self::new(reloaded), Vec::new());
        for edit in self.unsaved_edits().unwrap_or_default() {
            if !edit.differs_between(&self.on_file, &document.on_file) {
                losses.extend(document.edit(edit.clone()).err().map(|error| format!("{edit}: {error}")));
                document.end_drag();
            } else if !document.on_file.edited(edit).is_ok_and(|mine| !edit.differs_between(&mine, &document.on_file)) {
                losses.push(format!("{edit}: the file has changed the same value"));
            }
        }
        (document, losses)
    }

    /// Writes it into its file, or into a new one that is its file from then on. The edits of the `view` go into
    /// the file too, and are nothing to undo.
    pub fn save(&mut self, view: &[Edit], new_path: Option<&Path>) -> Result<()> {
        let scene = view.iter().try_fold(self.scene().clone(), |scene, edit| scene.edited(edit))?;
        let on_file = match (new_path, &mut self.file) {
            (Some(path), _) => {
                let (file, on_file) = SceneFile::create(path, &scene)?;
                self.file = Some(file);
                on_file
            }
            (None, Some(file)) => file.save(&scene)?,
            (None, None) => return Err(Error::Output("the scene has no file yet; use Save as".into())),
        };
        self.on_file = Arc::new(on_file);
        self.saved = self.versions[self.present].clone();
        self.end_drag();
        Ok(())
    }
}
