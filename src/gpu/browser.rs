//! Opening a browser's GPU.

use super::device::Gpu;
use crate::{Error, Result};

impl Gpu {
    /// `name` is for messages and figures: most browsers give wgpu none.
    pub async fn open_in_browser(instance: &wgpu::Instance, name: &str) -> Result<Self> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let adapter = instance.request_adapter(&options).await.map_err(|_| {
            Error::NoAdapter("the browser offers no GPU; turn on its hardware acceleration, or update it".into())
        })?;
        let mut gpu = Self::on_adapter(adapter, None).await?;
        gpu.info.name = name.into();
        Ok(gpu)
    }
}
