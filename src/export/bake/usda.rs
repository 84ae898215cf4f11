//! Text USD: time-sampled points in world space, and a time-sampled transform for colliders. What
//! comes or goes has a time-sampled visibility.

use std::fmt::{self, Display};
use std::io::{self, Write};

use glam::{DMat4, Vec3};

use super::clip::{Actor, Coat, Pose, bounds};
use super::names::{identifier, quoted};
use super::recording::Recording;
use super::textures::Textures;
use crate::export::Distinct;
use crate::geometry::Wrap;

pub fn write(
    recording: &Recording,
    name: &str,
    textures: &Textures,
    file: &mut impl Write,
    progress: &dyn Fn(),
) -> io::Result<()> {
    let root = identifier(name);
    let (fps, last_frame) = (recording.timing.fps, recording.timing.last_frame);
    writeln!(
        file,
        r#"#usda 1.0
(
    defaultPrim = "{root}"
    metersPerUnit = 1
    upAxis = "Y"
    startTimeCode = 0
    endTimeCode = {last_frame}
    timeCodesPerSecond = {fps}
    framesPerSecond = {fps}
)

def Xform "{root}"
{{"#
    )?;
    let mut names = Distinct::default();
    for (index, actor) in recording.actors.iter().enumerate() {
        let name = names.claim(identifier(&actor.name));
        let mut prim = Prim { recording, index, actor, path: format!("/{root}/{name}"), file };
        prim.write(&name, textures, progress)?;
    }
    writeln!(file, "}}")
}

/// One actor on its way into the file.
struct Prim<'a, W> {
    recording: &'a Recording,
    index: usize,
    actor: &'a Actor,
    path: String,
    file: &'a mut W,
}

impl<W: Write> Prim<'_, W> {
    fn write(&mut self, name: &str, textures: &Textures, progress: &dyn Fn()) -> io::Result<()> {
        let kind = if self.actor.is_points() { "Points" } else { "Mesh" };
        let shown = quoted(&self.actor.name);
        writeln!(self.file, "    def {kind} \"{name}\" (\n        displayName = {shown}")?;
        writeln!(self.file, "        {BINDS_MATERIAL}\n    )\n    {{")?;
        if self.actor.is_points() {
            self.widths()?;
        } else {
            self.faces()?;
        }
        self.display_color()?;
        self.visibility()?;
        self.motion(progress)?;
        self.materials(textures)?;
        writeln!(self.file, "    }}")
    }

    fn line(&mut self, text: impl Display) -> io::Result<()> {
        writeln!(self.file, "        {text}")
    }

    /// One for each point, since not every importer reads a constant.
    fn widths(&mut self) -> io::Result<()> {
        let widths = List(self.actor.mesh.positions.iter().map(|_| 2.0 * self.actor.finish.point_radius));
        self.line(format_args!("float[] widths = {widths}"))
    }

    fn faces(&mut self) -> io::Result<()> {
        let Actor { draw, finish, .. } = self.actor;
        let corners = draw.triangles.as_flattened();
        let counts = List(draw.triangles.iter().map(|_| 3));
        let vertices = List(corners.iter().map(|&corner| draw.sources[corner as usize]));
        let corners = List(corners.iter());
        self.line("uniform token subdivisionScheme = \"none\"")?;
        self.line(format_args!("uniform bool doubleSided = {}", u8::from(finish.two_sided)))?;
        self.line(format_args!("int[] faceVertexCounts = {counts}"))?;
        self.line(format_args!("int[] faceVertexIndices = {vertices}"))?;
        self.line(format_args!("normal3f[] primvars:normals {FOR_EACH_CORNER}"))?;
        self.line(format_args!("int[] primvars:normals:indices = {corners}"))?;
        if !draw.uvs.is_empty() {
            let uvs = List(draw.uvs.iter().map(|uv| Tuple([uv.x, 1.0 - uv.y])));
            self.line(format_args!("texCoord2f[] primvars:st = {uvs} {FOR_EACH_CORNER}"))?;
            self.line(format_args!("int[] primvars:st:indices = {corners}"))?;
        }
        Ok(())
    }

    fn display_color(&mut self) -> io::Result<()> {
        let (colors, interpolation) = match self.actor.vertex_colors() {
            Some(colors) => (colors, "vertex"),
            None => (std::slice::from_ref(&self.actor.finish.color), "constant"),
        };
        self.line(format_args!(
            "color3f[] primvars:displayColor = {} (interpolation = \"{interpolation}\")",
            vectors(colors)
        ))
    }

    fn visibility(&mut self) -> io::Result<()> {
        let changes = self.actor.shown.changes(self.recording.frames());
        if changes.is_empty() {
            return Ok(());
        }
        self.line("token visibility.timeSamples = {")?;
        for (frame, is_shown) in changes {
            self.line(format_args!("    {frame}: \"{}\",", if is_shown { "inherited" } else { "invisible" }))?;
        }
        self.line("}")
    }

    fn motion(&mut self, progress: &dyn Fn()) -> io::Result<()> {
        let actor = self.actor;
        let rigid = !actor.deforms();
        let frames = self.recording.frames();
        let shapes = if rigid { 1 } else { frames };
        let points = |pose: Pose| {
            if rigid { pose.points } else { pose.world_points() }
        };
        // The extent of points takes in their widths.
        let margin = if actor.is_points() { actor.finish.point_radius } else { 0.0 };
        self.samples("float3[] extent", shapes, |pose| {
            let [low, high] = bounds(&points(pose));
            vectors(&[low - margin, high + margin]).to_string()
        })?;
        self.samples("point3f[] points", shapes, |pose| {
            progress();
            vectors(&points(pose)).to_string()
        })?;
        if !actor.is_points() {
            self.samples("normal3f[] primvars:normals", shapes, |pose| {
                let short = |normal: &Vec3| (normal * 1e4).round() / 1e4;
                let normals: Vec<Vec3> = actor.normals(&points(pose)).iter().map(short).collect();
                vectors(&normals).to_string()
            })?;
        }
        if rigid {
            self.line("uniform token[] xformOpOrder = [\"xformOp:transform\"]")?;
            self.samples("matrix4d xformOp:transform", frames, |pose| {
                let matrix = DMat4::from_rotation_translation(pose.rotation, pose.translation);
                Tuple(matrix.to_cols_array_2d().map(Tuple)).to_string()
            })?;
        }
        Ok(())
    }

    /// An attribute's value in the first `frames` frames, as far as they show the actor; with one, it
    /// is constant.
    fn samples(&mut self, name: &str, frames: usize, value: impl Fn(Pose) -> String) -> io::Result<()> {
        let (recording, actor) = (self.recording, self.index);
        let at = |frame| recording.pose(actor, frame).map(&value);
        if frames == 1 {
            return self.line(format_args!("{name} = {}", at(0)?));
        }
        self.line(format_args!("{name}.timeSamples = {{"))?;
        // One more sample as it goes holds it still, where a loop would draw it towards its return.
        let shown = &self.actor.shown;
        for frame in (0..frames).filter(|&frame| shown.contains(frame) || shown.contains(frame.saturating_sub(1))) {
            self.line(format_args!("    {frame}: {},", at(frame)?))?;
        }
        self.line("}")
    }

    fn materials(&mut self, textures: &Textures) -> io::Result<()> {
        let coats = self.actor.coats();
        let mut names = Distinct::default();
        for coat in &coats {
            let name = names.claim(identifier(&coat.name));
            let path = format!("{}/{name}", self.path);
            self.material(&name, &path, coat, textures.file_name(coat))?;
            if coats.len() == 1 {
                return self.line(format_args!("rel material:binding = <{path}>"));
            }
            let subset = names.claim(format!("{name}_faces"));
            self.line(format_args!(
                r#"def GeomSubset "{subset}" ({BINDS_MATERIAL})
        {{
            uniform token elementType = "face"
            uniform token familyName = "materialBind"
            int[] indices = {}
            rel material:binding = <{path}>
        }}"#,
                List(coat.triangles.clone())
            ))?;
        }
        self.line("uniform token subsetFamily:materialBind:familyType = \"partition\"")
    }

    fn material(&mut self, name: &str, path: &str, coat: &Coat, texture: Option<&str>) -> io::Result<()> {
        let (diffuse, shaders) = match (texture, self.actor.vertex_colors()) {
            (Some(texture), _) => (
                format!(".connect = <{path}/texture.outputs:rgb>"),
                primvar_reader("float2", "st") + &texture_shader(path, texture, coat),
            ),
            (None, Some(_)) => {
                (format!(".connect = <{path}/displayColor.outputs:result>"), primvar_reader("float3", "displayColor"))
            }
            (None, None) => (format!(" = {}", Tuple(coat.color.to_array())), String::new()),
        };
        let roughness = coat.finish.roughness;
        self.line(format_args!(
            r#"def Material "{name}"
        {{
            token outputs:surface.connect = <{path}/surface.outputs:surface>
            def Shader "surface"
            {{
                uniform token info:id = "UsdPreviewSurface"
                color3f inputs:diffuseColor{diffuse}
                float inputs:roughness = {roughness}
                token outputs:surface
            }}{shaders}
        }}"#
        ))
    }
}

const BINDS_MATERIAL: &str = r#"prepend apiSchemas = ["MaterialBindingAPI"]"#;
const FOR_EACH_CORNER: &str = r#"(interpolation = "faceVarying")"#;

fn primvar_reader(kind: &str, primvar: &str) -> String {
    format!(
        r#"
            def Shader "{primvar}"
            {{
                uniform token info:id = "UsdPrimvarReader_{kind}"
                string inputs:varname = "{primvar}"
                {kind} outputs:result
            }}"#
    )
}

fn texture_shader(material: &str, file_name: &str, coat: &Coat) -> String {
    let tint = Tuple(coat.color.extend(1.0).to_array());
    let [wrap_s, wrap_t] = coat.sampler().wrap.map(|wrap| match wrap {
        Wrap::Repeat => "repeat",
        Wrap::Mirror => "mirror",
        Wrap::Clamp => "clamp",
    });
    format!(
        r#"
            def Shader "texture"
            {{
                uniform token info:id = "UsdUVTexture"
                asset inputs:file = @./{file_name}@
                token inputs:sourceColorSpace = "sRGB"
                token inputs:wrapS = "{wrap_s}"
                token inputs:wrapT = "{wrap_t}"
                float4 inputs:scale = {tint}
                float2 inputs:st.connect = <{material}/st.outputs:result>
                float3 outputs:rgb
            }}"#
    )
}

fn vectors(values: &[Vec3]) -> impl Display {
    List(values.iter().map(|value| Tuple(value.to_array())))
}

/// Displays as `[a, b, c]`.
struct List<I>(I);

/// Displays as `(a, b, c)`.
struct Tuple<T, const N: usize>([T; N]);

impl<I: Iterator<Item: Display> + Clone> Display for List<I> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        separated(f, ['[', ']'], self.0.clone())
    }
}

impl<T: Display, const N: usize> Display for Tuple<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        separated(f, ['(', ')'], self.0.iter())
    }
}

fn separated(f: &mut fmt::Formatter, [open, close]: [char; 2], items: impl Iterator<Item: Display>) -> fmt::Result {
    write!(f, "{open}")?;
    for (index, item) in items.enumerate() {
        write!(f, "{}{item}", if index == 0 { "" } else { ", " })?;
    }
    write!(f, "{close}")
}
