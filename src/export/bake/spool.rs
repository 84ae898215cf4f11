//! Where a bake keeps its work until it is written.

use std::io::{Read, Seek, Write};

/// A nameless file, so that memory does not grow with a clip's length, or memory where there is no disk.
pub type Spool = Box<dyn Store>;

pub trait Store: Read + Write + Seek {}

impl<T: Read + Write + Seek> Store for T {}
