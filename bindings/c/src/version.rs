//! Whether a program and the library that it has loaded fit.

use std::ffi::c_char;

use crate::status::{Failure, WobbleStatus, boundary};

/// Goes up whenever a function or a field is added. Nothing is ever taken away or changed.
pub const WOBBLE_API_VERSION: u32 = 1;

/// Call it first, with `WOBBLE_API_VERSION`. It fails if the library lacks something that the header has.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_check_version(api_version: u32) -> WobbleStatus {
    boundary(|| {
        if (1..=WOBBLE_API_VERSION).contains(&api_version) {
            return Ok(());
        }
        let cause =
            format!("the program asks for version {api_version} of the API, and the library has {WOBBLE_API_VERSION}");
        Err(Failure(WobbleStatus::WobbleErrorVersion, format!("{cause}; use the library that came with the header")))
    })
}

/// The library's release, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn wobble_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
