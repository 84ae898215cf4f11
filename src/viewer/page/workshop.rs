//! A page's long jobs. They need the device, but not the scene that is running.

use std::path::Path;

use serde_json::Value;

use crate::Result;
use crate::bench::{Effort, Report, Suite, table};
use crate::bridge::{Progress, bake_in_memory};
use crate::geometry::{Bundle, decode_text};
use crate::gpu::Gpu;
use crate::scene::{Scene, is_mesh_name};
use crate::simulation::Setup;
use crate::viewer::loader::{self, Loaded, STAGES, Source, Start};

#[derive(Clone)]
pub struct Workshop {
    pub(super) gpu: Gpu,
    pub(super) format: wgpu::TextureFormat,
}

/// A scene that can be [played](super::Page::play).
pub struct Ready {
    pub(super) source: Source,
    pub(super) loaded: Loaded,
}

impl Workshop {
    pub fn device(&self) -> &wgpu::Device {
        &self.gpu.device
    }

    /// Messages call the scene `name`. `report` hears of each stage, and of the share that is done.
    pub async fn load(&self, name: String, text: String, files: Bundle, report: impl Fn(&str, f64)) -> Result<Ready> {
        let source = Source::Text { name, text, files };
        let reach = |stage: usize| report(STAGES[stage], (stage as f64 + 0.5) / STAGES.len() as f64);
        let loaded = loader::load(&source, Start::Afresh, (self.gpu.clone(), self.format), drop, reach).await?;
        // The browser compiles the pipelines after they have been asked for.
        self.gpu.wait().await?;
        Ok(Ready { source, loaded })
    }

    /// The `keys` are the flags of `wobble bake`.
    pub async fn bake(&self, scene: &Scene, name: &str, keys: Value, progress: &mut dyn Progress) -> Result<Vec<u8>> {
        let setup = Setup { shared: Some(self.gpu.clone()), ..Setup::default() };
        bake_in_memory(scene, name, keys, &setup, progress).await
    }

    /// What `wobble bench --quick` prints. `starting` hears the name of each part.
    pub async fn benchmark(&self, starting: &dyn Fn(&str)) -> Result<String> {
        let suite = Suite::run(&self.gpu, &Effort::QUICK, starting).await?;
        let tables = table::suite(&suite);
        Ok(format!("{}\n\n{tables}", Report::new(&self.gpu, suite)?.heading()))
    }
}

/// For the editor: that of a scene file in any encoding, or of a scene that throws a mesh down the stairs.
pub fn text_of_file(path: &str, bytes: &[u8]) -> Result<String> {
    match is_mesh_name(Path::new(path)) {
        true => Ok(Scene::around_bundled_mesh(path, &Bundle::default())?.text().into()),
        false => Ok(decode_text(bytes)),
    }
}
