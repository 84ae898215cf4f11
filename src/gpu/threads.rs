//! Works on a device from several threads, where that is allowed. Compiling pipelines this way shortens the wait for
//! a first frame.

/// What `work` makes of each item, in order.
#[cfg(not(target_family = "wasm"))]
pub fn side_by_side<I: Send, T: Send>(
    device: &wgpu::Device,
    items: Vec<I>,
    work: impl Fn(I) -> T + Send + Sync,
) -> Vec<T> {
    use rayon::prelude::*;
    // GL has one context, and wgpu panics if a thread has to wait long for it.
    if device.adapter_info().backend == wgpu::Backend::Gl {
        return items.into_iter().map(work).collect();
    }
    items.into_par_iter().map(work).collect()
}

/// A browser's device stays on its thread.
#[cfg(target_family = "wasm")]
pub fn side_by_side<I, T>(_: &wgpu::Device, items: Vec<I>, work: impl Fn(I) -> T) -> Vec<T> {
    items.into_iter().map(work).collect()
}
