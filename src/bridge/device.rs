//! The one device of a process that uses a binding. It stays open, so that each shader is compiled only once.

use std::sync::{Mutex, OnceLock, PoisonError};

use crate::gpu::Gpu;
use crate::simulation::Setup;
use crate::{Error, Result};

/// A forked child inherits the driver's locks and ours without their threads, and would hang on them.
pub fn refuse_fork() -> Result<()> {
    static OWNER: OnceLock<u32> = OnceLock::new();
    if *OWNER.get_or_init(std::process::id) == std::process::id() {
        return Ok(());
    }
    let remedy = "start a fresh process instead, as Python's \"spawn\" method does";
    Err(Error::Device(format!("this process was forked from one that had used the GPU; {remedy}")))
}

/// A setup with that device. One that has failed is replaced. If none opens, starting with the setup will say why.
pub fn shared_setup() -> Result<Setup> {
    static SHARED: Mutex<Option<Gpu>> = Mutex::new(None);
    refuse_fork()?;
    let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
    *shared = shared.take().filter(|gpu| gpu.check().is_ok()).or_else(|| Setup::default().open().ok());
    Ok(Setup { shared: shared.clone(), ..Setup::default() })
}
