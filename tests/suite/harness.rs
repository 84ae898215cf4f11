//! Runs the real binary in a temporary folder, and reads what it prints.

use std::path::{Path, PathBuf};
use std::process::Command;

use glam::DVec3;
use serde_json::Value;

/// A temporary folder to run `wobble` in. Relative paths in arguments start there.
pub struct Sandbox(tempfile::TempDir);

/// What a finished command did.
#[derive(Debug)]
pub struct Outcome {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A folder that holds `text` as `scene.toml`.
    pub fn with_scene(text: &str) -> Self {
        let sandbox = Self::new();
        sandbox.write("scene.toml", text);
        sandbox
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, contents).unwrap();
        path
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The command, not yet started.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wobble"));
        command.args(args).current_dir(&self.0);
        // Mesa complains on stderr where this is not set.
        if std::env::var_os("XDG_RUNTIME_DIR").is_none() {
            command.env("XDG_RUNTIME_DIR", std::env::temp_dir());
        }
        command
    }

    /// Runs the command, however it ends.
    pub fn attempt(&self, args: &[&str]) -> Outcome {
        let output = self.command(args).output().unwrap();
        Outcome {
            status: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
        }
    }

    /// Runs a command that must succeed.
    #[track_caller]
    pub fn wobble(&self, args: &[&str]) -> Outcome {
        let outcome = self.attempt(args);
        assert_eq!(outcome.status, Some(0), "{args:?}: {}", outcome.stderr);
        outcome
    }

    /// Runs a command that must be refused as bad input, and returns the message.
    #[track_caller]
    pub fn refusal(&self, args: &[&str]) -> String {
        let outcome = self.attempt(args);
        assert_eq!(outcome.status, Some(2), "{args:?}: {}", outcome.stderr);
        outcome.stderr
    }

    /// `wobble run FILE --json --full` for `seconds`, keeping every `every`th frame.
    #[track_caller]
    pub fn run(&self, file: &str, seconds: f64, every: u32) -> Run {
        let (seconds, every) = (seconds.to_string(), every.to_string());
        Run::from(self.wobble(&["run", file, "--seconds", &seconds, "--every", &every, "--json", "--full"]))
    }
}

/// Simulates the scene `text`, as [`Sandbox::run`] does.
#[track_caller]
pub fn run(text: &str, seconds: f64, every: u32) -> Run {
    Sandbox::with_scene(text).run("scene.toml", seconds, every)
}

/// The output of `wobble run --json`.
pub struct Run {
    pub frames: Vec<Value>,
    pub stderr: String,
}

impl From<Outcome> for Run {
    fn from(outcome: Outcome) -> Self {
        let lines = outcome.stdout.lines();
        Self { frames: lines.map(|line| serde_json::from_str(line).unwrap()).collect(), stderr: outcome.stderr }
    }
}

impl Run {
    /// A body at the start.
    pub fn first(&self, body: usize) -> &Value {
        &self.frames[0]["bodies"][body]
    }

    /// A body at the end.
    pub fn last(&self, body: usize) -> &Value {
        &self.frames[self.frames.len() - 1]["bodies"][body]
    }

    pub fn times(&self) -> Vec<f64> {
        self.frames.iter().map(|frame| number(&frame["time"])).collect()
    }
}

/// Fails on `null`, which is how a number that is not finite is printed.
#[track_caller]
pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a finite number"))
}

/// Reads `[x, y, z]`, or `[x, y]` with z = 0.
#[track_caller]
pub fn vector(value: &Value) -> DVec3 {
    DVec3::new(number(&value[0]), number(&value[1]), value.get(2).map_or(0.0, number))
}

#[track_caller]
pub fn vectors(value: &Value) -> Vec<DVec3> {
    value.as_array().unwrap().iter().map(vector).collect()
}

/// The positions in the text of an OBJ file, in its own order.
pub fn obj_vertices(text: &str) -> Vec<DVec3> {
    let rows = text.lines().filter_map(|line| line.strip_prefix("v "));
    rows.map(|row| DVec3::from_slice(&row.split(' ').map(|word| word.parse().unwrap()).collect::<Vec<_>>())).collect()
}

/// Asserts that a message has every one of `words` in it.
#[track_caller]
pub fn assert_says(message: &str, words: &[&str]) {
    for word in words {
        assert!(message.contains(word), "no {word:?} in: {message}");
    }
}
