//! The container of a binary glTF: JSON in memory, and the buffer streamed through a spool.

use std::io::{self, BufWriter, Seek, Write};

use glam::Vec3;
use serde_json::{Map, Value, json};

use crate::export::bake::clip::bounds;
use crate::export::bake::spool::Spool;

const FLOAT: u32 = 5126;
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;

/// What the bytes of a buffer view are for.
#[derive(Clone, Copy)]
pub enum Usage {
    Vertices,
    Indices,
    Other,
}

pub struct Container {
    root: Map<String, Value>,
    buffer: BufWriter<Spool>,
    /// Bytes written so far, and where the view being written starts.
    length: u64,
    view_start: u64,
}

impl Container {
    pub fn new(spool: Spool) -> Self {
        let generator = concat!("wobble ", env!("CARGO_PKG_VERSION"));
        let asset = json!({ "version": "2.0", "generator": generator });
        Self {
            root: Map::from_iter([("asset".into(), asset), ("scene".into(), json!(0))]),
            buffer: BufWriter::new(spool),
            length: 0,
            view_start: 0,
        }
    }

    /// Appends to a top-level list and returns the index. Lists start here, as glTF forbids empty
    /// ones.
    pub fn add(&mut self, list: &str, item: Value) -> usize {
        let items = self.root.entry(list).or_insert_with(|| json!([]));
        items.as_array_mut().map_or(0, |items| {
            items.push(item);
            items.len() - 1
        })
    }

    /// Of a list that it has been added to.
    pub fn item(&mut self, list: &str, index: usize) -> &mut Value {
        &mut self.root[list][index]
    }

    /// Makes one node the child of another.
    pub fn adopt(&mut self, parent: usize, child: usize) {
        match &mut self.item("nodes", parent)["children"] {
            Value::Array(children) => children.push(child.into()),
            none => *none = json!([child]),
        }
    }

    pub fn uses_extension(&mut self, name: &str) {
        let used = self.root.get("extensionsUsed").and_then(Value::as_array);
        if !used.is_some_and(|used| used.iter().any(|known| known == name)) {
            self.add("extensionsUsed", json!(name));
        }
    }

    /// Adds to the view that the next [`Self::end_view`] closes.
    pub fn append<T: bytemuck::Pod>(&mut self, values: &[T]) -> io::Result<()> {
        self.length += size_of_val(values) as u64;
        self.buffer.write_all(bytemuck::cast_slice(values))
    }

    pub fn end_view(&mut self, usage: Usage) -> io::Result<usize> {
        let length = self.length - self.view_start;
        let mut view = json!({ "buffer": 0, "byteOffset": self.view_start, "byteLength": length });
        match usage {
            Usage::Vertices => view["target"] = json!(34962),
            Usage::Indices => view["target"] = json!(34963),
            Usage::Other => {}
        }
        self.append(&[0_u8; 3][..(length.next_multiple_of(4) - length) as usize])?;
        self.view_start = self.length;
        Ok(self.add("bufferViews", view))
    }

    /// Closes the view as floats, `width` to an element, with any further accessor `fields`.
    pub fn end_floats(&mut self, width: usize, usage: Usage, mut fields: Value) -> io::Result<usize> {
        fields["count"] = json!((self.length - self.view_start) / (4 * width as u64));
        fields["type"] = json!(["SCALAR", "VEC2", "VEC3", "VEC4"].get(width - 1).unwrap_or(&"MAT4"));
        fields["componentType"] = json!(FLOAT);
        fields["bufferView"] = json!(self.end_view(usage)?);
        Ok(self.add("accessors", fields))
    }

    /// An accessor of `f32`s or of vectors or matrices of them.
    pub fn floats<T: bytemuck::Pod>(&mut self, values: &[T], usage: Usage) -> io::Result<usize> {
        self.append(values)?;
        self.end_floats(size_of::<T>() / 4, usage, json!({}))
    }

    pub fn positions(&mut self, points: &[Vec3]) -> io::Result<usize> {
        let [min, max] = bounds(points).map(|corner| corner.to_array());
        self.append(points)?;
        self.end_floats(3, Usage::Vertices, json!({ "min": min, "max": max }))
    }

    /// Those of a morph target. Where most are zero, only the others are stored.
    pub fn offsets(&mut self, offsets: &[Vec3]) -> io::Result<usize> {
        let moved = (0_u32..).zip(offsets).filter(|(_, offset)| **offset != Vec3::ZERO);
        let (places, values): (Vec<u32>, Vec<Vec3>) = moved.unzip();
        if places.is_empty() || 2 * places.len() > offsets.len() {
            return self.positions(offsets);
        }
        self.append(&places)?;
        let indices = json!({ "bufferView": self.end_view(Usage::Other)?, "componentType": UNSIGNED_INT });
        self.append(&values)?;
        let values = json!({ "bufferView": self.end_view(Usage::Other)? });
        let [min, max] = bounds(offsets).map(|corner| corner.to_array());
        let sparse = json!({ "count": places.len(), "indices": indices, "values": values });
        let count = offsets.len();
        let accessor =
            json!({ "componentType": FLOAT, "type": "VEC3", "count": count, "min": min, "max": max, "sparse": sparse });
        Ok(self.add("accessors", accessor))
    }

    pub fn joints(&mut self, joints: &[[u16; 4]]) -> io::Result<usize> {
        self.append(joints)?;
        let (view, count) = (self.end_view(Usage::Vertices)?, joints.len());
        let accessor = json!({ "bufferView": view, "componentType": UNSIGNED_SHORT, "count": count, "type": "VEC4" });
        Ok(self.add("accessors", accessor))
    }

    pub fn times(&mut self, seconds: &[f32]) -> io::Result<usize> {
        self.append(seconds)?;
        let ends = json!({ "min": [seconds.first()], "max": [seconds.last()] });
        self.end_floats(1, Usage::Other, ends)
    }

    pub fn indices(&mut self, triangles: &[[u32; 3]]) -> io::Result<usize> {
        self.append(triangles)?;
        let accessor = json!({
            "bufferView": self.end_view(Usage::Indices)?,
            "componentType": UNSIGNED_INT,
            "count": 3 * triangles.len(),
            "type": "SCALAR",
        });
        Ok(self.add("accessors", accessor))
    }

    pub fn finish(mut self, file: &mut impl Write) -> io::Result<()> {
        self.add("buffers", json!({ "byteLength": self.length }));
        let mut text = serde_json::to_vec(&self.root)?;
        text.resize(text.len().next_multiple_of(4), b' ');
        let total = u32::try_from(28 + text.len() as u64 + self.length)
            .map_err(|_| io::Error::other("a .glb holds at most 4 GB; use --targets"))?;
        let header = [*b"glTF", 2_u32.to_le_bytes(), total.to_le_bytes(), (text.len() as u32).to_le_bytes(), *b"JSON"];
        file.write_all(header.as_flattened())?;
        file.write_all(&text)?;
        file.write_all([(self.length as u32).to_le_bytes(), *b"BIN\0"].as_flattened())?;
        let mut buffer = self.buffer.into_inner()?;
        buffer.rewind()?;
        io::copy(&mut buffer, file).map(drop)
    }
}
