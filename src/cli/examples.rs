//! `wobble examples`.

use super::output;
use crate::Result;
use crate::scene::gallery;

pub fn run() -> Result<()> {
    let rows = gallery::examples().map(|example| vec![example.name.into(), example.description()]);
    output::print(output::table(&rows.collect::<Vec<_>>()))?;
    output::note("\nWatch one with `wobble NAME`, or get a copy to edit with `wobble new NAME`.");
    Ok(())
}
