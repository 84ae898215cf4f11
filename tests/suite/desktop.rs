//! Runs the real window on a display of its own, and works it with xdotool.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use image::{Rgb, RgbImage};

/// The window fills the display.
pub const SIZE: [u32; 2] = [720, 480];
/// The columns that the panel leaves to the scene.
pub const VIEW_WIDTH: u32 = 410;
/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// Ends the process when the test does, however it does.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Desktop {
    viewer: Process,
    _server: Process,
    display: String,
    pub window: String,
    folder: tempfile::TempDir,
}

impl Desktop {
    /// Opens `scene` as `scene.toml` in a folder of its own, and waits until it has loaded.
    pub fn open(scene: &str, flags: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("scene.toml"), scene).unwrap();
        let mut server = Command::new("Xvfb")
            .args(["-displayfd", "1", "-nocursor", "-noreset", "-nolisten", "tcp", "-screen", "0"])
            .arg(format!("{}x{}x24", SIZE[0], SIZE[1]))
            .arg("-fbdir")
            .arg(folder.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .map(Process)
            .expect("the window tests need Xvfb, which scripts/test installs");
        let mut number = String::new();
        BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        let display = format!(":{}", number.trim());
        let viewer = Command::new(env!("CARGO_BIN_EXE_wobble"))
            .arg("scene.toml")
            .args(flags)
            .current_dir(folder.path())
            .env("DISPLAY", &display)
            .env("WINIT_X11_SCALE_FACTOR", "1")
            .env("XDG_RUNTIME_DIR", folder.path())
            .env_remove("WAYLAND_DISPLAY")
            .stderr(File::create(folder.path().join("stderr")).unwrap())
            .spawn()
            .map(Process)
            .unwrap();
        let mut desktop = Self { viewer, _server: server, display, window: String::new(), folder };
        desktop.window = desktop.wait_for("the scene's window", |desktop| {
            Some(desktop.xdo("search --name scene.toml")).filter(|id| !id.is_empty())
        });
        desktop.xdo(&format!("windowfocus --sync {}", desktop.window));
        desktop
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs a chain of xdotool commands and gives what they print.
    pub fn xdo(&self, commands: &str) -> String {
        self.run("xdotool", commands)
    }

    /// Runs a program on the display.
    pub fn run(&self, program: &str, arguments: &str) -> String {
        let output = Command::new(program).args(arguments.split(' ')).env("DISPLAY", &self.display).output();
        let output = output.unwrap_or_else(|_| panic!("the window tests need {program}, which scripts/test installs"));
        String::from_utf8_lossy(&output.stdout).trim().into()
    }

    /// Presses a button at `from` and moves to `to`, without letting go.
    pub fn drag(&self, button: u32, from: [u32; 2], to: [u32; 2]) {
        let ([x0, y0], [x1, y1]) = (from, to);
        self.xdo(&format!("mousemove {x0} {y0} mousedown {button} mousemove {x1} {y1}"));
    }

    /// The display's pixels, from the XWD file that the server draws in.
    pub fn picture(&self) -> RgbImage {
        let file = fs::read(self.path("Xvfb_screen0")).unwrap();
        let field = |index: usize| u32::from_be_bytes(file[4 * index..][..4].try_into().unwrap());
        let (header, row_bytes, colors) = (field(0), field(12), field(19));
        RgbImage::from_fn(SIZE[0], SIZE[1], |x, y| {
            let at = (header + 12 * colors + y * row_bytes + 4 * x) as usize;
            Rgb([file[at + 2], file[at + 1], file[at]])
        })
    }

    pub fn wait_for<T>(&mut self, what: &str, found: impl Fn(&Self) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            if let Some(value) = found(self) {
                return value;
            }
            let is_running = self.viewer.0.try_wait().unwrap().is_none();
            let stderr = self.read("stderr");
            assert!(is_running, "the viewer ended before {what}:\n{stderr}");
            assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}:\n{stderr}");
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    /// The first whole picture that passes. One read in the middle of a redraw does not count.
    pub fn see(&mut self, what: &str, passes: impl Fn(&RgbImage) -> bool) -> RgbImage {
        self.wait_for(what, |desktop| {
            Some(desktop.picture()).filter(|picture| passes(picture) && *picture == desktop.picture())
        })
    }

    /// Presses Esc, checks that the viewer ends well, and gives its stderr.
    pub fn quit(mut self) -> String {
        self.xdo("key Escape");
        self.await_end()
    }

    /// The same for a viewer that has been told to quit.
    pub fn await_end(&mut self) -> String {
        let start = Instant::now();
        while self.viewer.0.try_wait().unwrap().is_none() {
            assert!(start.elapsed() < PATIENCE, "the viewer did not quit");
            std::thread::sleep(Duration::from_millis(50));
        }
        let stderr = self.read("stderr");
        assert!(self.viewer.0.wait().unwrap().success(), "{stderr}");
        stderr
    }
}
