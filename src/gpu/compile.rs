//! Compiles pipelines side by side, since that is most of the wait for a first frame.

/// What `compile` makes of each item, in order.
#[cfg(not(target_family = "wasm"))]
pub fn compile_each<I: Send, T: Send>(
    device: &wgpu::Device,
    items: Vec<I>,
    compile: impl Fn(I) -> T + Send + Sync,
) -> Vec<T> {
    use rayon::prelude::*;
    // GL has one context, and wgpu panics if a thread has to wait long for it.
    if device.adapter_info().backend == wgpu::Backend::Gl {
        return items.into_iter().map(compile).collect();
    }
    items.into_par_iter().map(compile).collect()
}

/// A browser's device stays on its thread.
#[cfg(target_family = "wasm")]
pub fn compile_each<I, T>(_: &wgpu::Device, items: Vec<I>, compile: impl Fn(I) -> T) -> Vec<T> {
    items.into_iter().map(compile).collect()
}
