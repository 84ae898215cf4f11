//! Status codes and their messages. No panic gets past here.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// How a call went. After any but `WOBBLE_OK`, `wobble_last_error` has the cause and a remedy, and nothing has been
/// written to the call's outputs. Later versions may add errors.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum WobbleStatus {
    WobbleOk = 0,
    /// A scene, a mesh or a value is wrong, or a thing is no longer in its simulation.
    WobbleErrorInput = 1,
    /// No GPU or software driver can run the shaders.
    WobbleErrorNoAdapter = 2,
    /// The device failed or was lost. Destroy its simulations; a new one opens it afresh.
    WobbleErrorDevice = 3,
    /// A pointer is null.
    WobbleErrorNull = 4,
    /// A handle has been destroyed, or was never given out.
    WobbleErrorHandle = 5,
    /// The library is older than the header.
    WobbleErrorVersion = 6,
    /// A fault in wobble. The handle that it happened to can only be destroyed.
    WobbleErrorInternal = 7,
}

pub struct Failure(pub WobbleStatus, pub String);

pub type Outcome<T = ()> = Result<T, Failure>;

impl Failure {
    pub fn input(message: impl Into<String>) -> Self {
        Self(WobbleStatus::WobbleErrorInput, message.into())
    }
}

impl From<wobble::Error> for Failure {
    fn from(error: wobble::Error) -> Self {
        let status = match error {
            wobble::Error::Input(_) => WobbleStatus::WobbleErrorInput,
            wobble::Error::NoAdapter(_) => WobbleStatus::WobbleErrorNoAdapter,
            wobble::Error::Device(_) => WobbleStatus::WobbleErrorDevice,
            _ => WobbleStatus::WobbleErrorInternal,
        };
        Self(status, error.to_string())
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// The body of every function that C calls.
pub fn boundary(work: impl FnOnce() -> Outcome) -> WobbleStatus {
    let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        let message = format!("wobble failed inside: {}; please report this", cause.unwrap_or("no reason was given"));
        Err(Failure(WobbleStatus::WobbleErrorInternal, message))
    });
    let Err(Failure(status, message)) = outcome else { return WobbleStatus::WobbleOk };
    // A thread that is ending has nowhere left to keep it.
    let _ = LAST_ERROR.try_with(|last| last.replace(CString::new(message.replace('\0', " ")).unwrap_or_default()));
    status
}

/// The message of this thread's last error, or "" if it has had none. It lasts until the next.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_with_its_message() {
        let status = boundary(|| panic!("the {} broke", "spring"));
        assert!(matches!(status, WobbleStatus::WobbleErrorInternal));
        assert!(LAST_ERROR.with_borrow(|last| last.to_string_lossy().contains("the spring broke")));
    }
}
