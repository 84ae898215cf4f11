//! Wavefront OBJ: one frame a file, with a material library that all the frames share.

use std::io::{self, Write};

use glam::Vec3;

use super::clip::Actor;
use super::names::word;
use super::recording::Recording;
use super::textures::Textures;
use crate::export::Distinct;
use crate::geometry::{Wrap, srgb_from_linear};

/// The first line of every OBJ and MTL file, by which a later bake knows it may replace them.
pub const SIGNATURE: &str = "# Baked by wobble";

/// How the actors of a frame are laid out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// An object for each that the frame shows, with every vertex in the mesh's order.
    Objects,
    /// One object for a point cache to drive. Importers drop vertices that no face uses, which
    /// would shift the cache against the mesh, so both leave them out. It has no normals, which
    /// would stay as they are in the first frame, but marks its smooth faces. It has every actor,
    /// at full size, since the cache needs them all.
    Cache,
}

impl Layout {
    /// The mesh's vertices that are written, in order.
    pub fn vertices(self, actor: &Actor) -> Vec<usize> {
        if self == Self::Objects || actor.is_points() {
            return (0..actor.mesh.positions.len()).collect();
        }
        let corners = actor.draw.triangles.as_flattened().iter();
        let mut used: Vec<usize> = corners.map(|&corner| actor.draw.sources[corner as usize] as usize).collect();
        used.sort_unstable();
        used.dedup();
        used
    }
}

pub fn write_materials(actors: &[Actor], textures: &Textures, file: &mut impl Write) -> io::Result<()> {
    writeln!(file, "{SIGNATURE}")?;
    let mut names = Distinct::default();
    for actor in actors {
        for coat in actor.coats() {
            writeln!(file, "\nnewmtl {}", names.claim(word(&coat.name)))?;
            writeln!(file, "Kd {} {} {}", coat.color.x, coat.color.y, coat.color.z)?;
            // Blender reads the exponent back as this roughness.
            writeln!(file, "Ns {}", 1000.0 * (1.0 - coat.finish.roughness).powi(2))?;
            if let Some(texture) = textures.file_name(&coat) {
                // Not every importer knows the option, so it is written only where it shows.
                let overhangs = actor.draw.uvs.iter().any(|uv| uv.min_element() < 0.0 || uv.max_element() > 1.0);
                let option = if overhangs && coat.sampler().wrap == [Wrap::Clamp; 2] { "-clamp on " } else { "" };
                writeln!(file, "map_Kd {option}{texture}")?;
            }
        }
    }
    Ok(())
}

/// Writes one frame, whose materials are in `STEM.mtl`.
pub fn write_frame(
    recording: &Recording,
    frame: usize,
    layout: Layout,
    stem: &str,
    file: &mut impl Write,
) -> io::Result<()> {
    writeln!(file, "{SIGNATURE}\nmtllib {stem}.mtl")?;
    if layout == Layout::Cache {
        writeln!(file, "o {stem}")?;
    }
    let (mut objects, mut materials) = (Distinct::default(), Distinct::default());
    let mut next = Numbers::FIRST;
    for (index, actor) in recording.actors.iter().enumerate() {
        // Absent actors claim their names too, so that the others' are the same in every frame.
        let name = objects.claim(word(&actor.name));
        let coats = actor.coats();
        let coat_names: Vec<String> = coats.iter().map(|coat| materials.claim(word(&coat.name))).collect();
        if layout == Layout::Objects && !actor.shown.contains(frame) {
            continue;
        }
        let keyword = if layout == Layout::Cache { 'g' } else { 'o' };
        writeln!(file, "{keyword} {name}")?;
        let points = recording.pose(index, frame)?.world_points();
        let corners = write_vertices(actor, &points, layout, &mut next, file)?;
        for (coat, coat_name) in coats.into_iter().zip(coat_names) {
            writeln!(file, "usemtl {coat_name}")?;
            let mut smooth = None;
            for triangle in &actor.draw.triangles[coat.triangles] {
                let curved = is_curved(actor, *triangle);
                if layout == Layout::Cache && smooth.replace(curved) != Some(curved) {
                    writeln!(file, "s {}", u8::from(curved))?;
                }
                let [a, b, c] = triangle.map(|corner| &corners[corner as usize]);
                writeln!(file, "f {a} {b} {c}")?;
            }
        }
    }
    Ok(())
}

/// The numbers that the next position, UV and normal get.
struct Numbers {
    position: usize,
    uv: usize,
    normal: usize,
}

impl Numbers {
    const FIRST: Self = Self { position: 1, uv: 1, normal: 1 };
}

/// Returns how a face refers to each drawn vertex.
fn write_vertices(
    actor: &Actor,
    points: &[Vec3],
    layout: Layout,
    next: &mut Numbers,
    file: &mut impl Write,
) -> io::Result<Vec<String>> {
    let mut numbers = vec![0; points.len()];
    for vertex in layout.vertices(actor) {
        let Vec3 { x, y, z } = points[vertex];
        write!(file, "v {x} {y} {z}")?;
        if let Some(colors) = actor.vertex_colors() {
            let Vec3 { x, y, z } = srgb_from_linear(colors[vertex]);
            write!(file, " {x:.4} {y:.4} {z:.4}")?;
        }
        writeln!(file)?;
        numbers[vertex] = next.position;
        next.position += 1;
    }
    if actor.is_points() {
        return Ok(Vec::new());
    }
    for uv in &actor.draw.uvs {
        writeln!(file, "vt {} {}", uv.x, 1.0 - uv.y)?;
    }
    let normals = match layout {
        Layout::Objects => actor.normals(points),
        Layout::Cache => Vec::new(),
    };
    for Vec3 { x, y, z } in &normals {
        writeln!(file, "vn {x:.4} {y:.4} {z:.4}")?;
    }
    let corner = |(drawn, &source): (usize, &u32)| {
        let (position, uv, normal) = (numbers[source as usize], next.uv + drawn, next.normal + drawn);
        match (actor.draw.uvs.is_empty(), normals.is_empty()) {
            (true, true) => format!("{position}"),
            (false, true) => format!("{position}/{uv}"),
            (true, false) => format!("{position}//{normal}"),
            (false, false) => format!("{position}/{uv}/{normal}"),
        }
    };
    let corners = actor.draw.sources.iter().enumerate().map(corner).collect();
    next.uv += actor.draw.uvs.len();
    next.normal += normals.len();
    Ok(corners)
}

/// Whether a triangle needs smooth shading: it bends, or its corners' normals differ.
fn is_curved(actor: &Actor, triangle: [u32; 3]) -> bool {
    let [a, b, c] = triangle.map(|corner| actor.draw.normals[corner as usize]);
    actor.deforms() || a.dot(b).min(a.dot(c)) < 0.9999
}
