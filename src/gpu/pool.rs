//! The devices that the tests take turns on, since compiling shaders is most of a short test's time.

use std::sync::Mutex;

use super::adapter::Choice;
use super::device::Gpu;

static IDLE: Mutex<Vec<Gpu>> = Mutex::new(Vec::new());

/// A thread has its device to itself, because one device runs one submission at a time.
struct Loan(Gpu);

impl Drop for Loan {
    fn drop(&mut self) {
        IDLE.lock().unwrap().push(self.0.clone());
    }
}

/// For a test that leaves it sound.
pub fn test_gpu() -> Gpu {
    thread_local! {
        static LOAN: Loan = Loan(IDLE.lock().unwrap().pop().unwrap_or_else(|| Gpu::open(&Choice::default()).unwrap()));
    }
    LOAN.with(|loan| loan.0.clone())
}
