//! The devices that the tests take turns on, since compiling shaders is most of a short test's time.

use std::sync::Mutex;

use wobble::{Scene, Setup, Simulation};

static IDLE: Mutex<Vec<Setup>> = Mutex::new(Vec::new());

/// A thread has its device to itself, because one device runs one submission at a time.
struct Loan(Setup);

impl Drop for Loan {
    fn drop(&mut self) {
        IDLE.lock().unwrap().push(self.0.clone());
    }
}

fn open() -> Setup {
    Simulation::new(&Scene::parse("format = 1").unwrap()).unwrap().shared_setup()
}

/// As the default, but on a device that earlier tests have used.
pub fn shared_setup() -> Setup {
    thread_local! {
        static LOAN: Loan = Loan(IDLE.lock().unwrap().pop().unwrap_or_else(open));
    }
    LOAN.with(|loan| loan.0.clone())
}
