//! The integration tests, in one binary so that they link once.

mod bake;
mod bench;
mod cli;
mod contact;
#[cfg(target_os = "linux")]
mod desktop;
mod film;
mod gallery;
mod harness;
mod run;
#[cfg(target_os = "linux")]
mod window;
mod attachments;
mod closed_form;
mod effects;
mod library;
#[cfg(unix)]
mod manual;
mod parts;
mod physics;
mod properties;
mod reference;
mod touching;
mod trial;
