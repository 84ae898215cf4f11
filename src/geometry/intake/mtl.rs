//! The materials of an OBJ file: diffuse colours and textures.

use std::fmt::Write;

use glam::{Affine2, Vec2, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::source::{Source, file_name};
use super::statements::{number, quoted, split_word, statements};
use super::textures::Textures;
use crate::geometry::{Mesh, Sampler, SurfaceMaterial, Texture, Wrap, decode_text};

/// A colour whose channels differ by no more than this is a grey.
const GREY: f32 = 0.01;

/// Gives a mesh its materials. `uses` are the triangles from which each name applies.
pub(super) fn apply(source: &mut Source, mesh: &mut Mesh, libraries: &[String], uses: &[(u32, String)]) {
    if uses.is_empty() {
        return;
    }
    let (defined, complete) = read_libraries(source, libraries);
    let first = (0, String::new());
    let uses: Vec<_> = [&first].into_iter().chain(uses).collect();
    let ends = uses.iter().skip(1).map(|(start, _)| *start).chain([mesh.triangles.len() as u32]);
    let mut indices = FxHashMap::default();
    let mut textures = Textures::default();
    let mut placements = Vec::new();
    for ((_, name), end) in uses.iter().zip(ends).filter(|((start, _), end)| start < end) {
        let index = *indices.entry(name).or_insert_with(|| {
            let mut material = SurfaceMaterial { name: name.clone(), ..SurfaceMaterial::default() };
            let mut placement = Affine2::IDENTITY;
            if let Some((library, definition)) = defined.get(name) {
                if let Some(map) = &definition.diffuse_texture {
                    let (file, sampler);
                    (file, placement, sampler) = texture_options(map);
                    let image = textures.file(source, library, file).filter(|_| !mesh.uvs.is_empty());
                    material.texture = image.map(|image| Texture { image, sampler });
                }
                // Exporters leave a meaningless grey or black beside a texture or vertex colours.
                let is_grey = |color: Vec3| color.max_element() - color.min_element() <= GREY;
                let is_meant =
                    |color: &Vec3| material.texture.is_none() && (mesh.colors.is_empty() || !is_grey(*color));
                let color = definition.diffuse.map(Vec3::from).filter(is_meant);
                material.color = color.map(|color| color.clamp(Vec3::ZERO, Vec3::ONE));
            } else if complete && !matches!(name.as_str(), "" | "None" | "(null)" | "default") {
                source.warn(format!("the material {} is in no MTL file; it is drawn plain", quoted(name)));
            }
            mesh.materials.push(material);
            placements.push(placement);
            mesh.materials.len() as u32 - 1
        });
        mesh.triangle_materials.resize(end as usize, index);
    }
    place_textures(mesh, &placements);
}

/// Each material with the path of its file, and whether there were files and all could be read.
fn read_libraries(source: &mut Source, names: &[String]) -> (FxHashMap<String, (String, tobj::Material)>, bool) {
    let mut defined = FxHashMap::default();
    let mut complete = !names.is_empty();
    let mut seen = FxHashSet::default();
    for name in names.iter().flat_map(|line| library_names(line)).filter(|&name| seen.insert(name)) {
        // An OBJ and its MTL are often renamed together, which leaves the old name inside.
        let own = file_name(source.path);
        let namesake = format!("{}.mtl", own.rsplit_once('.').map_or(own, |(stem, _)| stem));
        let found = source.read_beside(source.path, name);
        match found.or_else(|error| source.read_beside(source.path, &namesake).map_err(|_| error)) {
            Ok((path, bytes)) => {
                let text = normalize(&decode_text(&bytes));
                for material in tobj::load_mtl_buf(&mut text.as_bytes()).unwrap_or_default().0 {
                    defined.insert(material.name.clone(), (path.clone(), material));
                }
            }
            Err(error) => {
                source.warn(format!("its materials are drawn plain: {error}"));
                complete = false;
            }
        }
    }
    (defined, complete)
}

/// One `mtllib` may list several files, and a name may have spaces.
fn library_names(line: &str) -> Vec<&str> {
    let lower = line.to_ascii_lowercase();
    let ends = lower.match_indices(".mtl ").map(|(at, _)| at + 4).chain([line.len()]);
    let names = ends.scan(0, |start, end| Some(&line[std::mem::replace(start, end)..end]));
    names.map(|name| name.trim().trim_matches('"')).filter(|name| !name.is_empty()).collect()
}

/// Keeps only the statements that are used, spelled so that tobj accepts them.
fn normalize(text: &str) -> String {
    let mut clean = String::new();
    for statement in statements(text).filter(|statement| !statement.rest().is_empty()) {
        let numbers: Vec<f64> = statement.words().map_while(number).collect();
        // Writing to a `String` cannot fail.
        let _ = match (&*statement.keyword(), &numbers[..]) {
            ("newmtl", _) => writeln!(clean, "newmtl {}", statement.rest()),
            ("map_kd", _) => writeln!(clean, "map_Kd {}", statement.rest()),
            ("kd", [red, green, blue, ..]) => {
                let scale = if red.max(*green).max(*blue) > 2.0 { 255.0 } else { 1.0 };
                writeln!(clean, "Kd {} {} {}", red / scale, green / scale, blue / scale)
            }
            ("kd", [grey, ..]) => writeln!(clean, "Kd {grey} {grey} {grey}"),
            _ => Ok(()),
        };
    }
    clean
}

/// Splits a `map_Kd` into its file, what its `-s` and `-o` options do to UVs, and what `-clamp` asks for.
fn texture_options(mut rest: &str) -> (&str, Affine2, Sampler) {
    let mut sampler = Sampler::default();
    let (mut scale, mut offset) = (Vec2::ONE, Vec2::ZERO);
    while let (option, after) = split_word(rest)
        && option.starts_with('-')
        && !after.is_empty()
    {
        rest = after;
        if (option, split_word(rest).0) == ("-clamp", "on") {
            sampler.wrap = [Wrap::Clamp; 2];
        }
        let mut count = 0;
        while let Some(value) = number(split_word(rest).0) {
            match option {
                "-s" if count < 2 => scale[count] = value.clamp(-1e6, 1e6) as f32,
                "-o" if count < 2 => offset[count] = value.clamp(-1e6, 1e6) as f32,
                _ => {}
            }
            (rest, count) = (split_word(rest).1, count + 1);
        }
        if count == 0 {
            rest = split_word(rest).1;
        }
    }
    // The file's v runs up the image and the mesh's runs down.
    let offset = Vec2::new(offset.x, 1.0 - scale.y - offset.y);
    (rest.trim_matches('"'), Affine2::from_scale_angle_translation(scale, 0.0, offset), sampler)
}

fn place_textures(mesh: &mut Mesh, placements: &[Affine2]) {
    for (corners, &material) in mesh.corner_uvs.iter_mut().zip(&mesh.triangle_materials) {
        let placement = placements[material as usize];
        if placement != Affine2::IDENTITY {
            for corner in corners {
                mesh.uvs.push(placement.transform_point2(mesh.uvs[*corner as usize]));
                *corner = mesh.uvs.len() as u32 - 1;
            }
        }
    }
}
