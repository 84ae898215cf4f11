//! The viewer: plays a scene, and lets people look into it, pull at it and edit it.
//!
//! `App` is all of it that is the same everywhere. Its host gives it input and a surface, and deals with files:
//! `desktop` in a window, and `page` in a browser. Only the site uses this module, so none of it is a promise.

mod app;
mod catalog;
mod clips;
mod clock;
mod commands;
mod cutting;
#[cfg(feature = "app")]
mod desktop;
mod dialog;
mod dispatch;
mod document;
mod drawing;
mod gizmo;
mod history;
mod hud;
mod inspector;
mod loader;
mod mouse;
mod movable;
mod navigation;
mod notices;
#[cfg(target_family = "wasm")]
pub mod page;
mod panel;
mod picking;
mod player;
mod plots;
mod pointer;
mod screen;
mod scrubber;
mod sliders;
mod take;
#[cfg(test)]
mod tests;
mod theme;
mod timeline;

#[cfg(feature = "app")]
pub(crate) use desktop::{Options, run};
pub(crate) use loader::Source;
