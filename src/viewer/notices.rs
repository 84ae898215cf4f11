//! What the window has to tell the user.

use std::io::Write;
use std::time::Duration;

use web_time::Instant;

use super::theme::IN_BROWSER;
use crate::Error;

const TOAST_TIME: Duration = Duration::from_secs(3);
/// For news that the user did not ask for, and so is not looking out for.
const LONG_TOAST_TIME: Duration = Duration::from_secs(8);

#[derive(Default)]
pub struct Notices {
    /// A heading and the message. It stays until it is closed or its cause is mended.
    pub error: Option<(String, String)>,
    /// A line of news, and when it goes.
    pub toast: Option<(String, Instant)>,
}

impl Notices {
    pub fn say(&mut self, news: impl Into<String>) {
        self.toast = Some((news.into(), Instant::now() + TOAST_TIME));
    }

    pub fn warn(&mut self, news: impl Into<String>) {
        self.toast = Some((news.into(), Instant::now() + LONG_TOAST_TIME));
    }

    /// Says that the window is on the software driver with this name.
    pub fn no_gpu(&mut self, driver: &str) {
        print(format_args!(
            "note: {driver} is a software driver, which is many times slower than a GPU; if you have one, install \
             its driver, and see that `wobble info` lists it"
        ));
        self.warn(match IN_BROWSER {
            true => "The browser offers no GPU, so this is slow",
            false => "On a software driver, which is slow. See `wobble info`",
        });
    }

    /// Shows an error, and prints it where it can be copied from.
    pub fn fail(&mut self, heading: impl Into<String>, error: &Error) {
        // A drag can be refused in every frame.
        if self.error.as_ref().is_none_or(|(_, shown)| *shown != error.to_string()) {
            print(format_args!("error: {error}"));
        }
        self.error = Some((heading.into(), error.to_string()));
    }
}

/// A line on stderr. The window carries on if the terminal that started it has gone.
pub fn print(line: std::fmt::Arguments) {
    let _ = writeln!(std::io::stderr(), "{line}");
}
