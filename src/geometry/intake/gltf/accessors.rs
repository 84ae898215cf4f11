//! Reads an accessor: interleaved, sparse, or with no view at all, which means zeros.

use gltf::json::accessor::ComponentType;
use gltf::json::validation::{Checked::Valid, USize64};
use gltf::json::{Accessor, Index, buffer};

use super::document::{Document, Sound, size};
use super::values::Values;
use crate::geometry::intake::source::MAX_VERTICES;

impl Document {
    /// The items that an accessor says it has.
    pub fn count(&self, index: Index<Accessor>) -> Sound<usize> {
        Ok(size(self.get(index)?.count))
    }

    pub fn values(&self, index: Index<Accessor>) -> Sound<Values> {
        let (accessor, count) = (self.get(index)?, self.count(index)?);
        let (Valid(component), Valid(shape)) = (accessor.component_type, accessor.type_) else {
            return Err(format!("an unknown type in accessor {index}"));
        };
        if count > MAX_VERTICES {
            return Err(format!("{count} items in accessor {index}, and the limit is {MAX_VERTICES}"));
        }
        let (component, width) = (component.0, shape.multiplicity());
        let mut values = match accessor.buffer_view {
            Some(view) => self.gather(view, accessor.byte_offset.unwrap_or_default(), count, component, width)?,
            None => Values { bytes: vec![0; count * width * component.size()], component, width, normalized: false },
        };
        values.normalized = accessor.normalized;
        if let Some(sparse) = &accessor.sparse {
            let fault = || format!("damaged sparse indices in accessor {index}");
            let Valid(index_type) = sparse.indices.component_type else { return Err(fault()) };
            let changed = size(sparse.count);
            let places =
                self.gather(sparse.indices.buffer_view, sparse.indices.byte_offset, changed, index_type.0, 1)?;
            let items = self.gather(sparse.values.buffer_view, sparse.values.byte_offset, changed, component, width)?;
            let item_bytes = width * component.size();
            for (place, item) in places.indices().zip(items.bytes.chunks(item_bytes)) {
                values.bytes.chunks_mut(item_bytes).nth(place as usize).ok_or_else(fault)?.copy_from_slice(item);
            }
        }
        Ok(values)
    }

    /// Copies `count` items out of a view, without what lies between them.
    fn gather(
        &self,
        view: Index<buffer::View>,
        offset: USize64,
        count: usize,
        component: ComponentType,
        width: usize,
    ) -> Sound<Values> {
        let item_bytes = width * component.size();
        let stride = self.get(view)?.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0);
        let items = self.view(view)?.get(size(offset)..).unwrap_or_default().chunks(stride.unwrap_or(item_bytes));
        let items = items.take(count).map_while(|item| item.get(..item_bytes));
        let values = Values { bytes: items.flatten().copied().collect(), component, width, normalized: false };
        if values.len() < count {
            return Err(format!("an accessor that reaches past the end of view {view}"));
        }
        Ok(values)
    }
}
