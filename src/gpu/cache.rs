//! What has been compiled on a device, so that a second simulation there, or a reloaded one, does not wait again.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

/// It never forgets, since the shaders come in only so many variants.
#[derive(Debug)]
pub struct ShaderCache {
    device: wgpu::Device,
    modules: Memo<String, wgpu::ShaderModule>,
    compute: Memo<(wgpu::ShaderModule, &'static str), wgpu::ComputePipeline>,
    render: Memo<String, wgpu::RenderPipeline>,
}

impl ShaderCache {
    pub fn new(device: &wgpu::Device) -> Self {
        Self { device: device.clone(), modules: Memo::new(), compute: Memo::new(), render: Memo::new() }
    }

    /// `variant` holds all that the `source` of the module with this `name` depends on.
    pub fn module(&self, name: &str, variant: impl Debug, source: impl FnOnce() -> String) -> wgpu::ShaderModule {
        self.modules.get(format!("{name} {variant:?}"), || {
            let source = wgpu::ShaderSource::Wgsl(source().into());
            self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(name), source })
        })
    }

    /// One entry point must always be given an equal `layout`.
    pub fn compute_pipeline(
        &self,
        module: &wgpu::ShaderModule,
        entry_point: &'static str,
        layout: &wgpu::PipelineLayout,
    ) -> wgpu::ComputePipeline {
        self.compute.get((module.clone(), entry_point), || {
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(entry_point),
                layout: Some(layout),
                module,
                entry_point: Some(entry_point),
                // The shaders write workgroup memory before they read it, and FXC takes seconds over zeroing it.
                compilation_options: wgpu::PipelineCompilationOptions {
                    zero_initialize_workgroup_memory: false,
                    ..Default::default()
                },
                cache: None,
            })
        })
    }

    #[cfg(test)]
    pub fn compute_count(&self) -> usize {
        self.compute.0.lock().unwrap().len()
    }

    /// `variant` holds all that `make` depends on.
    pub fn render_pipeline(
        &self,
        variant: impl Debug,
        make: impl FnOnce() -> wgpu::RenderPipeline,
    ) -> wgpu::RenderPipeline {
        self.render.get(format!("{variant:?}"), make)
    }
}

#[derive(Debug)]
struct Memo<K, V>(Mutex<FxHashMap<K, Arc<OnceLock<V>>>>);

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    fn new() -> Self {
        Self(Mutex::default())
    }

    /// `make` runs outside the lock, so that pipelines compile side by side.
    fn get(&self, key: K, make: impl FnOnce() -> V) -> V {
        let entry = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        entry.get_or_init(make).clone()
    }
}
