//! An array of vectors or matrices, in any of the number types that glTF stores.

use bytemuck::pod_read_unaligned as read;
use gltf::json::accessor::ComponentType;

pub struct Values {
    /// Little-endian, with no gaps.
    pub bytes: Vec<u8>,
    pub component: ComponentType,
    /// The numbers in each item.
    pub width: usize,
    /// Whether an integer stands for its share of the largest that its type has.
    pub normalized: bool,
}

impl Values {
    pub fn len(&self) -> usize {
        self.bytes.len() / (self.width * self.component.size())
    }

    /// The first numbers of an item, which has at least that many.
    pub fn at<const N: usize>(&self, item: usize) -> [f64; N] {
        std::array::from_fn(|lane| self.number(item * self.width + lane))
    }

    /// The numbers of all the items, in a row.
    pub fn all(&self) -> Vec<f32> {
        (0..self.len() * self.width).map(|index| self.number(index) as f32).collect()
    }

    /// Each item's first number, as an index.
    pub fn indices(&self) -> impl Iterator<Item = u32> {
        (0..self.len()).map(|item| self.at::<1>(item)[0] as u32)
    }

    fn number(&self, index: usize) -> f64 {
        let size = self.component.size();
        let bytes = &self.bytes[index * size..][..size];
        let (value, largest): (f64, f64) = match self.component {
            ComponentType::F32 => return f32::from_le_bytes(read(bytes)).into(),
            ComponentType::I8 => (i8::from_le_bytes(read(bytes)).into(), i8::MAX.into()),
            ComponentType::U8 => (bytes[0].into(), u8::MAX.into()),
            ComponentType::I16 => (i16::from_le_bytes(read(bytes)).into(), i16::MAX.into()),
            ComponentType::U16 => (u16::from_le_bytes(read(bytes)).into(), u16::MAX.into()),
            ComponentType::U32 => (u32::from_le_bytes(read(bytes)).into(), u32::MAX.into()),
        };
        if self.normalized { (value / largest).max(-1.0) } else { value }
    }
}
