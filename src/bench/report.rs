//! What a benchmark was run on.

use serde::Serialize;

use crate::Result;
use crate::gpu::{Gpu, is_software};
use crate::solver::Schedule;

/// Results, with what they were measured on.
#[derive(Serialize)]
pub struct Report<T> {
    adapter: String,
    backend: String,
    driver: String,
    software: bool,
    schedule: &'static str,
    #[serde(flatten)]
    results: T,
}

impl<T> Report<T> {
    pub fn new(gpu: &Gpu, results: T) -> Result<Self> {
        let info = &gpu.info;
        Ok(Self {
            adapter: info.name.clone(),
            backend: info.backend.to_string(),
            driver: format!("{} {}", info.driver, info.driver_info).trim().into(),
            software: is_software(info),
            schedule: Schedule::of(gpu)?.word(),
            results,
        })
    }

    /// The line above the tables.
    pub fn heading(&self) -> String {
        let kind = if self.software { ": a software driver, not a GPU" } else { "" };
        let is_usual = self.software == (self.schedule == "software");
        let schedule = if is_usual { String::new() } else { format!("; with --schedule {}", self.schedule) };
        let mut parts = vec![self.adapter.as_str(), &self.backend, &self.driver];
        parts.retain(|part| !part.is_empty());
        format!("{}{kind}{schedule}", parts.join(", "))
    }
}
