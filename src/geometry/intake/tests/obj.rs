use glam::{DVec3, Vec2, Vec3};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::{assert_refused_or_sound, load_files, png, refusal, seeded};
use crate::geometry::{DrawMesh, Mesh, cuboid, enclosed_volume};

/// A chevron, extruded. A fan from the first corner of either cap would spill outside it.
const CHEVRON: &str = "\
v 0 0 0.5\nv 1 1 0.5\nv 2 0 0.5\nv 1 2 0.5\nv 0 0 0\nv 1 1 0\nv 2 0 0\nv 1 2 0\nv 9 9 9
f 1 2 3 4\nf 5 8 7 6\nf 1 5 6 2\nf 2 6 7 3\nf 3 7 8 4\nf 4 8 5 1\n";

fn read(text: impl AsRef<[u8]>) -> Mesh {
    load_files(&[("Shape.OBJ", text.as_ref())]).unwrap().mesh
}

#[test]
fn concave_faces_are_cut_inside_their_outline() {
    let mesh = read(CHEVRON);
    assert!((mesh.area() - (2.0 + 2f64.sqrt() + 5f64.sqrt())).abs() < 1e-5);
    assert!((enclosed_volume(&mesh) - 0.5).abs() < 1e-6);
    let comb = "v 0 3 0\nv 0 0 0\nv 1 0 0\nv 3 0 0\nv 3 3 0\nv 2 3 0\nv 2 1 0\nv 1 1 0\nv 1 3 0\n";
    for (face, side) in [("f 1 2 3 4 5 6 7 8 9", 1.0), ("f 9 8 7 6 5 4 3 2 1", -1.0)] {
        let mesh = read(format!("{comb}{face}"));
        assert_eq!((mesh.triangles.len(), mesh.area()), (7, 7.0));
        assert!(DrawMesh::new(&mesh).normals.iter().all(|normal| normal.z == side));
    }
}

#[test]
fn vertices_keep_the_order_of_the_file_used_or_not() {
    let mesh = read("v 9 9 9\nf 4 3 2\nv 0 0 0\nv 1 0 0\nv 0 1 0\ng other\nf -3 -2 -1\n");
    assert_eq!(mesh.positions, [Vec3::splat(9.0), Vec3::ZERO, Vec3::X, Vec3::Y]);
    assert_eq!(mesh.triangles, [[3, 2, 1], [1, 2, 3]]);
}

#[test]
fn a_far_mesh_keeps_its_detail() {
    let mesh = read("v 5000000.001 0 0\nv 5000000.002 0 0\nv 5000000.001 0.001 0\nf 1 2 3");
    assert!((mesh.area() / 5e-7 - 1.0).abs() < 1e-4);
    assert!(mesh.bounds().0.abs_diff_eq(DVec3::new(5_000_000.001, 0.0, 0.0), 1e-7));
}

#[test]
fn groups_colours_and_materials_are_kept() {
    let text = "mtllib C:\\work\\my look.mtl\nv 0 0 0 255 0 0\nv 1 0 0\nv 1 1 0 0 0 255 255\nv 0 1 0\nvt 0.25 1\n\
        o body\nf 1 2 3\ng left ear\nusemtl Material #25\nf 1 2 3 4\ng right\nusemtl skin\nf 1/1 3/1 4/1\nusemtl lost\nf 1 2 4";
    let library = "newmtl Material #25\r\nKd 0,5 0,5 0\r\nNs junk\r\nnewmtl skin\r\nKd 0 0 0\r\nmap_Kd -s 2 2 1 -clamp on maps\\My Skin.PNG";
    let files = [
        ("models/a.obj", text.as_bytes()),
        ("models/my look.mtl", library.as_bytes()),
        ("models/maps/my skin.png", &png()),
    ];
    let loaded = load_files(&files).unwrap();
    let mesh = &loaded.mesh;
    assert_eq!(mesh.colors, [Vec3::X, Vec3::ONE, Vec3::Z, Vec3::ONE]);
    let groups: Vec<_> = mesh.groups.iter().map(|group| (&*group.name, group.triangles[0].clone())).collect();
    assert_eq!(groups, [("body", 0..5), ("ear", 1..3), ("left", 1..3), ("left ear", 1..3), ("right", 3..5)]);
    assert_eq!(mesh.triangle_materials, [0, 1, 1, 2, 3]);
    assert_eq!((&*mesh.materials[1].name, mesh.materials[1].color), ("Material #25", Some(Vec3::new(0.5, 0.5, 0.0))));
    assert_eq!(mesh.materials[2].texture.as_ref().unwrap().image.dimensions(), (2, 3));
    assert_eq!(mesh.uvs[mesh.corner_uvs[3][0] as usize], Vec2::new(0.5, -1.0));
    assert!(matches!(&loaded.warnings[..], [warning] if warning.contains("\"lost\"")));
    assert!(loaded.files.iter().any(|file| file.ends_with("my skin.png")));
}

#[test]
fn a_grey_counts_unless_the_vertices_have_colours() {
    let color = |vertex: &str| {
        let text = format!("mtllib a.mtl\nusemtl grey\nv 0 0 0 {vertex}\nv 1 0 0\nv 0 1 0\nf 1 2 3");
        load_files(&[("a.obj", text.as_bytes()), ("a.mtl", b"newmtl grey\nKd 0,5")]).unwrap().mesh.materials[0].color
    };
    assert_eq!([color(""), color("1 0 0")], [Some(Vec3::splat(0.5)), None]);
}

#[test]
fn a_missing_library_or_texture_is_a_warning() {
    let text = format!("mtllib look.mtl\nusemtl red\n{CHEVRON}");
    let alone = load_files(&[("a.obj", text.as_bytes())]).unwrap();
    assert!(matches!(&alone.warnings[..], [warning] if warning.contains("look.mtl")));
    let bare =
        load_files(&[("a.obj", text.as_bytes()), ("look.mtl", b"newmtl red\nKd 1 0 0\nmap_Kd gone.png")]).unwrap();
    assert!(matches!(&bare.warnings[..], [warning] if warning.contains("gone.png")));
    assert_eq!(bare.mesh.materials[0].color, Some(Vec3::X));
}

#[test]
fn the_files_normals_decide_which_edges_are_hard() {
    let roof = "v 0 0 0\nv 0 0 1\nv 1 -0.1 0\nv -1 -0.1 0\nvn 0.1 1 0\nvn -0.1 1 0\nvn 0.1 1 0\nvn nan nan nan\n";
    let drawn = |second: u32| {
        let faces = format!("f 1//1 2//1 3//1\nf 2//{second} 1//{second} 4//{second}");
        DrawMesh::new(&read(format!("{roof}{faces}"))).sources.len()
    };
    assert_eq!([drawn(2), drawn(3), drawn(4)], [6, 4, 4]);
}

#[test]
fn broken_files_are_refused_with_their_line_and_cause() {
    let cases = [
        (String::new(), "empty"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:00\n".into(), "LFS"),
        ("<!DOCTYPE html>\n<html>".into(), "web page"),
        ("v 0 0 0\nv 1 0 0\nl 1 2".into(), "no faces"),
        ("v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3".into(), "area"),
        (CHEVRON.replace("v 2 0 0.5", "v 2 nan 0.5"), ":3: the coordinate \"nan\""),
        (CHEVRON.replace("v 2 0 0.5", "v 2 1e30 0.5"), ":3: a coordinate is beyond"),
        (CHEVRON.replace("v 2 0 0.5", "v 2 0"), ":3: a vertex needs 3"),
        (format!("{CHEVRON}f 1 2 \\\n 3\nf 1 2 10"), ":18: a face uses vertex 10, but the file has 9"),
        (format!("{CHEVRON}f 0 1 2").replace('\n', "\r"), ":16: \"0\" is not a vertex"),
    ];
    for (text, expected) in cases {
        let message = refusal("broken.obj", text.as_bytes());
        assert!(message.contains(expected), "{message}");
    }
    assert!(refusal("model.fbx", b"Kaydara").contains(".glb"));
}

#[test]
fn too_many_triangles_are_refused_before_they_are_stored() {
    let text = format!("{CHEVRON}f{}", " 1".repeat(10_000_000));
    assert!(refusal("huge.obj", text.as_bytes()).contains("10000010 triangles and the limit is 10000000"));
}

/// Ways to save the same file. Those that work on lines come first.
const RESPELLINGS: [fn(String) -> String; 12] = [
    |text| text.replace('.', ","),
    |text| text.replace("\nf", "\ng part\nusemtl red\ns off\nl 1 2 3\np 1\nf"),
    |text| text.replace("\nv ", "\nvt 0.5\nvn -nan(ind) 0 0\nV "),
    |text| text.replace("\nf ", "\nf \\\n"),
    |text| text.replace('\n', " # modèle\n"),
    |text| format!("# saved in C:\\models\\\n{text}"),
    |text| text.replace('\n', " \n\n  "),
    |text| text.replace(' ', "\t "),
    |text| text.trim_end().into(),
    |text| text + "\n\u{1a}\0\0",
    |text| text.replace('\n', "\r\n"),
    |text| text.replace("\r\n", "\n").replace('\n', "\r"),
];

const ENCODINGS: [fn(String) -> Vec<u8>; 5] = [
    |text| text.into(),
    |text| format!("\u{feff}{text}").into(),
    |text| text.chars().map(|letter| letter as u8).collect(),
    |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
];

const SCRAPS: [&str; 30] = [
    "\nv ",
    "\nvt ",
    "\nvn ",
    "\nf ",
    "\ng ",
    "\no ",
    "\ns ",
    "\nusemtl ",
    "\nmtllib ",
    "\n",
    " ",
    "\\",
    "#",
    "/",
    "//",
    "-",
    "0",
    "1",
    " 2 ",
    " -1 ",
    "9",
    ".",
    ",",
    "e38",
    "nan",
    "99999999999999999999",
    "é",
    "\u{feff}",
    "\u{2028}",
    "\0",
];

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_spelling_reads_alike(
        size in prop::array::uniform3(0.01f32..100.0),
        backwards: bool,
        suffix in select(&["", " 1.0", " 1 0.5 0", " 1 0.5 0 1"][..]),
        chosen: [bool; 12],
        encode in select(&ENCODINGS[..]),
    ) {
        let shape = cuboid(size.into(), [2, 1, 1].into());
        let first = if backwards { -(shape.positions.len() as i64) } else { 1 };
        let vertices = shape.positions.iter().map(|at| format!("v {} {:e} {:+}{suffix}\n", at.x, at.y, at.z));
        let faces = shape.triangles.iter().map(|triangle| {
            let [a, b, c] = triangle.map(|vertex| i64::from(vertex) + first);
            format!("f {a} {b}/ {c}//\n")
        });
        let respellings = RESPELLINGS.iter().zip(chosen).filter(|(_, chosen)| *chosen);
        let mesh = read(encode(respellings.fold(vertices.chain(faces).collect(), |text, (respell, _)| respell(text))));
        prop_assert_eq!(mesh.positions, shape.positions);
        prop_assert_eq!(mesh.triangles, shape.triangles);
    }

    #[test]
    fn a_damaged_file_never_panics(
        edits in prop::collection::vec((any::<Index>(), 0..3usize, select(&SCRAPS[..])), 1..6),
    ) {
        let mut bytes = format!("vt 0 1\nvn 0 0 1\n{CHEVRON}f 1/1/1 6/1/1 3/1/1 8 5 9\n").into_bytes();
        for (place, removed, scrap) in edits {
            let at = place.index(bytes.len() - removed);
            bytes.splice(at..at + removed, scrap.bytes());
        }
        assert_refused_or_sound("a.obj", &bytes);
    }

    #[test]
    fn any_faces_give_a_sound_mesh(faces in prop::collection::vec(prop::collection::vec(1..10u32, 3..12), 1..5)) {
        let line = |face: &Vec<u32>| format!("f {}\n", face.iter().map(u32::to_string).collect::<Vec<_>>().join(" "));
        let mesh = read(CHEVRON.to_owned() + &faces.iter().map(line).collect::<String>());
        super::assert_sound(&mesh);
    }

    #[test]
    fn a_damaged_library_is_never_an_error(
        scraps in prop::collection::vec(select(&["\nnewmtl ", "a", "\nKd ", "\nmap_Kd ", "-s ", "-o", " 1e300", " 0,5", " nan", "\\", " # ", "é", " "][..]), 0..16),
    ) {
        let text = format!("mtllib a.mtl\nusemtl a\nvt 1 1\n{CHEVRON}");
        let loaded = load_files(&[("a.obj", text.as_bytes()), ("a.mtl", scraps.concat().as_bytes())]).unwrap();
        super::assert_sound(&loaded.mesh);
    }
}
