//! The integration tests, in one binary so that they link once.

mod cli;
mod harness;
mod run;
