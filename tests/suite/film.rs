//! `wobble render` writes pictures and clips, whole or not at all.

use std::fs::{self, File};
use std::io::BufReader;
use std::process::Command;

use image::codecs::gif::GifDecoder;
use image::{AnimationDecoder, RgbaImage};

use crate::harness::{Outcome, Sandbox, assert_says};

const DROP: &str = r#"
[[collider]]
shape = "plane"

[[body]]
shape = { box = [0.5, 0.5, 0.5] }
resolution = 2
position = [0, 1, 0]
color = "red"
"#;

fn arguments(options: &str) -> Vec<&str> {
    let fixed = ["render", "scene.toml", "--size", "81x61"];
    fixed.into_iter().chain(options.split(' ')).collect()
}

fn render(sandbox: &Sandbox, options: &str) -> Outcome {
    sandbox.wobble(&arguments(options))
}

pub fn picture(sandbox: &Sandbox, name: &str) -> RgbaImage {
    image::open(sandbox.path(name)).unwrap().into_rgba8()
}

/// The mean difference of a channel, in levels of 255.
pub fn difference(a: &RgbaImage, b: &RgbaImage) -> f64 {
    let levels = a.iter().zip(b.iter()).map(|(a, b)| f64::from(a.abs_diff(*b)));
    levels.sum::<f64>() / a.len() as f64
}

#[test]
fn stills_numbered_pictures_and_gifs_show_the_same_moments() {
    let sandbox = Sandbox::with_scene(DROP);
    render(&sandbox, "-o still.png --at 0.3");
    render(&sandbox, "-o frames/f.png --at 0.1 --seconds 0.3 --fps 10");
    render(&sandbox, "-o clip.GIF --at 0.1 --seconds 0.3 --fps 10");

    let still = picture(&sandbox, "still.png");
    assert_eq!(still.dimensions(), (81, 61));
    assert_eq!(fs::read_dir(sandbox.path("frames")).unwrap().count(), 3);
    assert!(picture(&sandbox, "frames/f_0002.png") == still);
    let fall = difference(&picture(&sandbox, "frames/f_0000.png"), &still);

    let gif = GifDecoder::new(BufReader::new(File::open(sandbox.path("clip.GIF")).unwrap()));
    let frames = gif.unwrap().into_frames().collect_frames().unwrap();
    assert_eq!(frames.len(), 3);
    let loss = difference(frames[2].buffer(), &still);
    assert!(loss < 1.5 && fall > loss, "loss {loss}, fall {fall}");
}

#[test]
fn an_mp4_of_an_odd_size_holds_every_frame() {
    let sandbox = Sandbox::with_scene(DROP);
    render(&sandbox, "-o clip.mp4 --seconds 0.3 --fps 10");
    let decoded = Command::new("ffmpeg")
        .arg("-i")
        .arg(sandbox.path("clip.mp4"))
        .args("-f rawvideo -pix_fmt rgb24 -".split(' '))
        .output()
        .unwrap();
    assert_eq!(decoded.stdout.len(), 3 * 82 * 62 * 3);
}

#[test]
fn without_ffmpeg_an_earlier_clip_stays_and_the_message_says_what_to_install() {
    let sandbox = Sandbox::with_scene(DROP);
    sandbox.write("clip.mp4", "earlier");
    let mut command = sandbox.command(&arguments("-o clip.mp4"));
    let output = command.env("PATH", sandbox.path("")).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_says(&String::from_utf8_lossy(&output.stderr), &["install ffmpeg", ".gif"]);
    assert_eq!(sandbox.read("clip.mp4"), "earlier");
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn a_clip_that_was_cut_short_does_not_replace_an_earlier_one() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::with_scene(DROP);
    sandbox.write("clip.mp4", "earlier");
    // This ffmpeg finds the disk full after one block, and reports success whatever happens.
    let ffmpeg =
        sandbox.write("bin/ffmpeg", "#!/bin/sh\ntrap '' XFSZ\nulimit -f 1\nPATH=${PATH#*:} ffmpeg \"$@\"\nexit 0\n");
    fs::set_permissions(ffmpeg, fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", sandbox.path("bin").display(), std::env::var("PATH").unwrap());
    let output = sandbox.command(&arguments("-o clip.mp4 --seconds 0.3 --fps 10")).env("PATH", path).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_says(&String::from_utf8_lossy(&output.stderr), &["clip.mp4", "3 frames", "has room"]);
    assert_eq!(sandbox.read("clip.mp4"), "earlier");
}

#[test]
fn a_hash_in_a_name_is_text() {
    let sandbox = Sandbox::with_scene(DROP);
    sandbox.wobble(&["render", "scene.toml", "--size", "8x8", "-o", "out/take #2.png"]);
    sandbox.wobble(&["bake", "scene.toml", "--seconds", "0.04", "-o", "out/take #2.obj"]);
    let mut names: Vec<_> = fs::read_dir(sandbox.path("out")).unwrap().flatten().map(|it| it.file_name()).collect();
    names.sort();
    assert_eq!(names, ["take #2.png", "take #2_0000.obj", "take #2_0001.obj", "take__2.mtl"]);
}

#[cfg(unix)]
#[test]
fn an_interrupted_sequence_leaves_earlier_pictures_and_no_litter() {
    let sandbox = Sandbox::with_scene(DROP);
    sandbox.write("f_0000.png", "earlier");
    let mut command = sandbox.command(&arguments("-o f.png --seconds 1000"));
    let mut child = command.stderr(std::process::Stdio::null()).spawn().unwrap();
    let entries = || fs::read_dir(sandbox.path("")).unwrap().flatten();
    let has_begun = |entry: fs::DirEntry| fs::read_dir(entry.path()).is_ok_and(|f| f.count() > 1);
    while !entries().any(has_begun) {
        assert!(child.try_wait().unwrap().is_none(), "it ended by itself");
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    let interrupt = format!("kill -INT {}", child.id());
    Command::new("sh").args(["-c", &interrupt]).status().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(1));
    assert_eq!(sandbox.read("f_0000.png"), "earlier");
    assert_eq!(entries().count(), 2);
}

#[test]
fn mistaken_options_are_refused_with_a_remedy() {
    let sandbox = Sandbox::with_scene(DROP);
    for (options, words) in [
        ("-o a.jpg", [".png", ".gif"]),
        ("-o a.gif --fps 60", ["50", ".mp4"]),
        ("-o a.gif --fps nan", ["--fps", "such as 30"]),
        ("-o a.gif --seconds 0", ["less than a frame", "--seconds"]),
    ] {
        assert_says(&sandbox.refusal(&arguments(options)), &words);
    }
    for size in ["0x10", "big", "99999x99999"] {
        let message = sandbox.refusal(&["render", "scene.toml", "-o", "a.png", "--size", size]);
        assert_says(&message, &[size, "pixels"]);
    }
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 1);
}

#[test]
fn a_body_is_drawn_only_while_it_is_there() {
    let sandbox = Sandbox::with_scene(&format!("{DROP}spawn_at = 0.1\nremove_at = 0.2"));
    render(&sandbox, "-o f#.png --seconds 0.3 --fps 10");
    let red_pixels = ["f0.png", "f1.png", "f2.png"].map(|name| {
        let is_red = |pixel: &&image::Rgba<u8>| pixel[0] / 2 > pixel[1];
        picture(&sandbox, name).pixels().filter(is_red).count()
    });
    assert!(matches!(red_pixels, [0, many, 0] if many > 30), "{red_pixels:?}");
}

#[test]
fn only_a_transparent_png_has_an_alpha_channel() {
    let sandbox = Sandbox::with_scene(DROP);
    render(&sandbox, "-o plain.png --quality draft");
    render(&sandbox, "-o clear.png --transparent --samples 2");
    assert_eq!(image::open(sandbox.path("plain.png")).unwrap().color(), image::ColorType::Rgb8);
    let clear = picture(&sandbox, "clear.png");
    assert!(clear.get_pixel(0, 0)[3] == 0 && clear.pixels().any(|pixel| pixel[3] == 255 && pixel[0] / 2 > pixel[2]));
    assert_says(&sandbox.refusal(&arguments("-o clear.gif --transparent")), &["only a PNG", "f_####.png"]);
    assert_says(&sandbox.refusal(&arguments("-o cut.png --section w=1")), &["an axis", "z=0.1"]);
}

#[test]
fn a_panorama_from_the_current_folder_lights_a_gallery_scene_and_is_never_overwritten() {
    let sandbox = Sandbox::new();
    let green = RgbaImage::from_pixel(8, 4, [40, 255, 40, 255].into());
    green.save(sandbox.path("it's green.png")).unwrap();
    let command = ["render", "bouncy-cube", "--size", "40x30", "--environment", "it's green.png", "-o"];
    sandbox.wobble(&[&command[..], &["lit.png"]].concat());
    let floor = *picture(&sandbox, "lit.png").get_pixel(2, 28);
    assert!(floor[1] / 2 > floor[0], "{floor:?}");
    sandbox.refusal(&[&command[..], &["it's green.png"]].concat());
    assert_eq!(picture(&sandbox, "it's green.png"), green);
}
