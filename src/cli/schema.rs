//! `wobble schema`.

use super::output;
use crate::Result;
use crate::scene::schema;

pub fn run() -> Result<()> {
    output::print(format_args!("{:#}", schema::root()))
}
