//! The integration tests, in one binary so that they link once.

mod attachments;
mod bake;
mod bench;
mod characters;
mod cli;
mod closed_form;
mod contact;
mod crossings;
#[cfg(target_os = "linux")]
mod desktop;
mod devices;
mod effects;
mod files;
mod film;
mod gallery;
#[cfg(target_os = "linux")]
mod gl;
mod grabbing;
mod harness;
mod imports;
mod large;
mod library;
#[cfg(unix)]
mod manual;
mod materials;
mod parts;
mod physics;
mod properties;
mod reference;
mod rigid;
mod rough;
mod run;
mod sleep;
mod spawning;
mod strides;
mod textures;
mod touching;
mod trial;
#[cfg(target_os = "linux")]
mod window;
mod world;
