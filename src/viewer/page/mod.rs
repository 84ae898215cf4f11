//! The viewer in a browser. It runs in a worker, on a canvas that a page has handed over; the page sends it plain
//! events, and keeps the scene's text and files.

mod host;
mod input;
mod workshop;

pub use host::{Page, Turn};
pub use input::Input;
pub use workshop::{Ready, Workshop, text_of_file};
