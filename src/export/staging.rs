//! Output files that appear whole and together, or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use tempfile::TempDir;

use crate::{Error, Result};

/// The temporary folders that an interruption must remove. Whoever adds to one of them or moves
/// files out of it holds this lock, so an interruption comes wholly before or after.
static OPEN_FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn open_folders() -> MutexGuard<'static, Vec<PathBuf>> {
    OPEN_FOLDERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Only the program does this. A library leaves signals to its host.
#[cfg(feature = "app")]
fn clean_up_when_interrupted() {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        // Without a handler earlier files are still safe; only the hidden folder would stay.
        let _ = ctrlc::set_handler(|| {
            let folders = open_folders();
            for folder in folders.iter() {
                let _ = fs::remove_dir_all(folder);
            }
            let _ = writeln!(io::stderr(), "\ninterrupted");
            std::process::exit(1);
        });
    });
}

/// A hidden folder beside the output, where files wait until all of them are complete.
///
/// Dropping it, or interrupting the program, removes the folder and leaves earlier files alone.
#[derive(Debug)]
pub struct Staging {
    folder: TempDir,
    output: PathBuf,
    inputs: Vec<PathBuf>,
    /// Where each file waits, and where it goes.
    moves: Vec<(PathBuf, PathBuf)>,
}

/// All the files of one output.
#[derive(Debug, Default)]
pub struct Written {
    pub files: usize,
    pub bytes: u64,
}

impl Staging {
    /// Prepares to write `output` and files next to it, none of which may be one of `inputs`.
    /// Missing folders are created by [`Self::commit`].
    pub fn beside(output: &Path, inputs: &[PathBuf]) -> Result<Self> {
        let target = follow_links(output)?;
        let parent = target.ancestors().skip(1).find(|folder| folder.exists());
        #[cfg(feature = "app")]
        clean_up_when_interrupted();
        let mut folders = open_folders();
        let folder = tempfile::Builder::new()
            .prefix(".wobble-")
            .tempdir_in(parent.unwrap_or(Path::new(".")))
            .map_err(|error| cannot_write(output, &error))?;
        folders.push(folder.path().to_owned());
        Ok(Self {
            folder,
            output: output.to_owned(),
            inputs: inputs.iter().flat_map(fs::canonicalize).collect(),
            moves: Vec::new(),
        })
    }

    /// Refuses a destination that must not be replaced, so that long work can fail before it starts.
    pub fn check(&self, destination: &Path) -> Result<()> {
        let Ok(existing) = fs::metadata(destination) else {
            return Ok(());
        };
        let problem = if !existing.is_file() {
            "it is a folder or a device"
        } else if fs::canonicalize(destination).is_ok_and(|path| self.inputs.contains(&path)) {
            "the scene reads that file"
        } else if existing.permissions().readonly() {
            "it is read-only"
        } else {
            return Ok(());
        };
        Err(Error::Input(format!(
            "cannot write {}: {problem}. Choose another name for the output.",
            destination.display()
        )))
    }

    /// Creates the file that will become `destination`.
    pub fn create(&mut self, destination: &Path) -> Result<File> {
        self.reserve(destination).map(|(file, _)| file)
    }

    /// As [`Self::create`], and also says where the file waits, for another program to fill.
    pub fn reserve(&mut self, destination: &Path) -> Result<(File, PathBuf)> {
        self.check(destination)?;
        let waiting = self.folder.path().join(self.moves.len().to_string());
        let _uninterrupted = open_folders();
        let file = File::create(&waiting).map_err(|error| cannot_write(destination, &error))?;
        self.moves.push((waiting.clone(), follow_links(destination)?));
        Ok((file, waiting))
    }

    /// Creates the file that will become `destination` and has `fill` write all of it.
    pub fn write<T>(
        &mut self,
        destination: &Path,
        fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<T>,
    ) -> Result<T> {
        let mut writer = BufWriter::new(self.create(destination)?);
        fill(&mut writer)
            .and_then(|value| writer.flush().map(|()| value))
            .map_err(|error| cannot_write(destination, &error))
    }

    /// A nameless working file on the output's disk; the system's temporary folder may be memory.
    pub fn scratch(&self) -> Result<File> {
        let _uninterrupted = open_folders();
        tempfile::tempfile_in(self.folder.path()).map_err(|error| self.failed(&error))
    }

    /// The error for a failure to write the output or its working files.
    pub fn failed(&self, cause: &dyn std::fmt::Display) -> Error {
        cannot_write(&self.output, cause)
    }

    /// Puts every file in its place.
    pub fn commit(self) -> Result<Written> {
        let mut written = Written { files: self.moves.len(), bytes: 0 };
        for (waiting, destination) in &self.moves {
            let metadata = make_durable(waiting, destination).and_then(|()| fs::metadata(waiting));
            written.bytes += metadata.map_err(|error| cannot_write(destination, &error))?.len();
        }
        let _uninterrupted = open_folders();
        for (waiting, destination) in &self.moves {
            destination
                .parent()
                .map_or(Ok(()), fs::create_dir_all)
                .and_then(|()| fs::rename(waiting, destination))
                .map_err(|error| cannot_write(destination, &error))?;
        }
        Ok(written)
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        let mut folders = open_folders();
        let _ = fs::remove_dir_all(self.folder.path());
        folders.retain(|folder| folder != self.folder.path());
    }
}

/// A file that replaces another must be on the disk first, and keeps the other's permissions.
fn make_durable(waiting: &Path, destination: &Path) -> io::Result<()> {
    let Ok(earlier) = fs::metadata(destination) else {
        return Ok(());
    };
    File::options().write(true).open(waiting)?.sync_all()?;
    fs::set_permissions(waiting, earlier.permissions())
}

/// Renaming onto a link would replace the link, not the file that the user means.
fn follow_links(path: &Path) -> Result<PathBuf> {
    fs::canonicalize(path).or_else(|_| std::path::absolute(path)).map_err(|error| cannot_write(path, &error))
}

fn cannot_write(path: &Path, cause: &dyn std::fmt::Display) -> Error {
    Error::Output(format!(
        "cannot write {}: {cause}. Check that the folder can be written to and has room.",
        path.display()
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stage(path: &Path, inputs: &[PathBuf]) -> Result<Staging> {
        let mut staging = Staging::beside(path, inputs)?;
        staging.write(path, |file| file.write_all(b"new"))?;
        Ok(staging)
    }

    #[test]
    fn an_earlier_file_stays_until_the_commit_and_nothing_is_left_over() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("clip.gif");
        fs::write(&path, "old").unwrap();

        drop(stage(&path, &[]).unwrap());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);

        stage(&path, &[]).unwrap().commit().unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn a_missing_folder_appears_only_with_its_files() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a/b/clip.gif");
        drop(stage(&path, &[]).unwrap());
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
        stage(&path, &[]).unwrap().commit().unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
    }

    #[test]
    fn an_input_is_never_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let mesh = folder.path().join("bear.obj");
        fs::write(&mesh, "old").unwrap();
        let error = stage(&folder.path().join("./bear.obj"), &[mesh]).unwrap_err();
        assert!(error.to_string().contains("the scene reads"), "{error}");
    }

    #[cfg(unix)]
    #[test]
    fn a_link_is_written_through() {
        let folder = tempfile::tempdir().unwrap();
        let (file, link) = (folder.path().join("file"), folder.path().join("link"));
        fs::write(&file, "old").unwrap();
        std::os::unix::fs::symlink(&file, &link).unwrap();
        stage(&link, &[]).unwrap().commit().unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(&file).unwrap(), b"new");
    }
}
