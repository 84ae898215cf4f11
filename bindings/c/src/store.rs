//! Memory for the answers that C reads through a pointer.

use std::ffi::c_char;

use bumpalo::Bump;
use wobble::glam::DVec3;

use crate::math::WobbleVec3;

/// Holds one answer, until the same question is asked again.
#[derive(Default)]
pub struct Store(Bump);

impl Store {
    /// Drops the last answer.
    pub fn renew(&mut self) -> &Self {
        self.0.reset();
        self
    }

    pub fn one<T>(&self, value: T) -> *const T {
        self.0.alloc(value)
    }

    pub fn array<T: Copy>(&self, items: &[T]) -> *const T {
        if items.is_empty() { std::ptr::null() } else { self.0.alloc_slice_copy(items).as_ptr() }
    }

    pub fn vectors(&self, vectors: &[DVec3]) -> *const WobbleVec3 {
        self.array(&vectors.iter().map(|&vector| vector.into()).collect::<Vec<_>>())
    }

    /// A pointer to each, so that their struct can grow in a later version.
    pub fn list<S, T>(&self, items: &[S], convert: impl Fn(&S, &Self) -> T) -> *const *const T {
        self.array(&items.iter().map(|item| self.one(convert(item, self))).collect::<Vec<_>>())
    }

    pub fn text(&self, text: &str) -> *const c_char {
        self.array(&[text.as_bytes(), &[0]].concat()).cast()
    }
}
