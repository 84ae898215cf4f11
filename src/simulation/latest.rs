//! What a simulation has been asked to watch, and the newest state that has come back.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};

use glam::DVec3;

use super::census::Census;
use super::observer::Positions;
use super::reading::{Extents, Reading};
use super::snapshot::{Detail, Hit, Snapshot};
use crate::gpu::{Gpu, block_on};

/// For this long after a ray, in simulated seconds, watched states bring their positions back. Shorter, a
/// program that asks now and then waits each time. Longer, one ray costs many frames their copying.
const RAY_INTEREST: f64 = 1.0;

pub struct Watching {
    pub detail: Detail,
    /// Whether rays may be cast at the latest state.
    pub has_rays: bool,
    /// For how many more frames positions are read back. A ray renews it, and has only `&self`.
    eager_frames: AtomicU32,
}

impl Watching {
    /// The first frame is eager, so that a program that casts rays from the start never waits.
    pub fn new(detail: Detail, has_rays: bool) -> Self {
        Self { detail, has_rays, eager_frames: AtomicU32::new(1) }
    }

    pub fn note_ray(&self, frame_rate: f64) {
        self.eager_frames.store((RAY_INTEREST * frame_rate).ceil() as u32, Ordering::Relaxed);
    }

    /// Counts a frame, and says what becomes of its positions if it is watched.
    pub fn next_positions(&mut self) -> Positions {
        let frames = self.eager_frames.get_mut();
        match std::mem::replace(frames, frames.saturating_sub(1)) {
            _ if !self.has_rays => Positions::Dropped,
            0 => Positions::Kept,
            _ => Positions::ReadBack,
        }
    }
}

/// The newest watched state, with what it takes to cast a ray at it.
pub struct Latest {
    pub snapshot: Snapshot,
    pub census: Arc<Census>,
    pub extents: Extents,
    /// Of [`Extents::parts`], once they have come back. `None` inside if they cannot.
    pub words: OnceLock<Option<Vec<u32>>>,
    /// The same on the device.
    pub kept: Option<wgpu::Buffer>,
}

impl Latest {
    /// It waits if the words are still on the device.
    pub fn cast_ray(&self, gpu: &Gpu, origin: DVec3, direction: DVec3) -> Option<Hit> {
        let fetch = || {
            let kept = self.kept.as_ref()?;
            // A device that has failed says so at the next poll.
            block_on(gpu.guard_async(gpu.read_words(kept, 0..kept.size()))).ok()
        };
        Reading::new(self.extents, self.words.get_or_init(fetch).as_ref()?).cast_ray(&self.census, origin, direction)
    }
}
