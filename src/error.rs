//! The one error type of the library.

/// Why something could not be done. Every message names the cause and a remedy.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A scene, a mesh or an argument is wrong. The message gives the file, line and key.
    #[error("{0}")]
    Input(String),
    /// No adapter can run the shaders.
    #[error("{0}")]
    NoAdapter(String),
    /// The device failed or was lost.
    #[error("{0}")]
    Device(String),
    /// A file could not be written.
    #[error("{0}")]
    Output(String),
}

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;
