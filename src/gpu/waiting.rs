//! Waiting for the GPU, on a thread that may block and in a browser, where nothing may.
//!
//! Whatever waits is an `async fn`. Outside a browser its wait blocks the thread, so its future is ready at the first
//! poll and needs no runtime. In a browser it yields to the event loop, which runs wgpu's callbacks.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::Poll;

use super::device::Gpu;
use crate::Result;

pub use platform::{await_callback, block_on, callback_has_run};

#[cfg(not(target_family = "wasm"))]
mod platform {
    use std::time::{Duration, Instant};

    /// How long another thread may be held up between taking a callback and running it.
    const CALLBACK_PATIENCE: Duration = Duration::from_secs(2);

    /// The result of something that waits for the GPU.
    pub fn block_on<T>(work: impl Future<Output = crate::Result<T>>) -> crate::Result<T> {
        pollster::block_on(work)
    }

    /// Whether the callback of work that is done has run. Any thread that polls or submits takes all the callbacks
    /// that are due, so on a shared device a wait can end just before one of them has.
    pub async fn await_callback(has_run: impl Fn() -> bool) -> bool {
        let mut since = None;
        while !has_run() {
            if since.get_or_insert_with(Instant::now).elapsed() > CALLBACK_PATIENCE {
                return false;
            }
            std::thread::yield_now();
        }
        true
    }

    /// Nothing sleeps here.
    pub fn callback_has_run() {}
}

#[cfg(target_family = "wasm")]
mod platform {
    use std::cell::RefCell;
    use std::task::{Context, Poll, Waker};

    use crate::{Error, Result};

    thread_local! {
        static SLEEPERS: RefCell<Vec<Waker>> = const { RefCell::new(Vec::new()) };
    }

    /// The result of something that might have waited for the GPU, and did not have to.
    pub fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
        match std::pin::pin!(work).poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(outcome) => outcome,
            Poll::Pending => Err(Error::Device(
                "this call has to wait for the GPU, which a browser does not allow; use the JavaScript package".into(),
            )),
        }
    }

    /// Sleeps until the callback of submitted work has run. It always does, also on a lost device.
    pub async fn await_callback(has_run: impl Fn() -> bool) -> bool {
        let look = |context: &mut Context| {
            if has_run() {
                return Poll::Ready(true);
            }
            SLEEPERS.with_borrow_mut(|sleepers| sleepers.push(context.waker().clone()));
            Poll::Pending
        };
        std::future::poll_fn(look).await
    }

    /// Every callback that is awaited ends with this.
    pub fn callback_has_run() {
        SLEEPERS.take().into_iter().for_each(Waker::wake);
    }
}

/// Stands for all the work that had been submitted when it was made.
pub struct Fence(Arc<AtomicBool>);

impl Fence {
    pub fn new(gpu: &Gpu) -> Self {
        let is_done = Arc::new(AtomicBool::new(false));
        let flag = is_done.clone();
        gpu.queue.on_submitted_work_done(move || {
            flag.store(true, Ordering::Release);
            callback_has_run();
        });
        Self(is_done)
    }

    pub fn is_done(&self) -> bool {
        self.0.load(Ordering::Acquire)
    }
}

impl Gpu {
    /// Waits until all submitted work is done.
    pub async fn wait(&self) -> Result<()> {
        // In a browser a poll returns at once.
        if cfg!(target_family = "wasm") {
            let fence = Fence::new(self);
            await_callback(|| fence.is_done()).await;
        }
        self.poll(wgpu::PollType::wait_indefinitely())
    }

    /// As [`Self::guard`], for work that waits.
    pub async fn guard_async<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let mut work = pin!(work);
        std::future::poll_fn(|context| {
            self.guard(|| work.as_mut().poll(context)).unwrap_or_else(|error| Poll::Ready(Err(error)))
        })
        .await
    }
}
