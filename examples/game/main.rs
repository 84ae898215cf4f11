//! An application with its own device, encoder and renderer.
//!
//! `cargo run --release --example game -- game.png` plays off screen, prints what happens, and
//! saves the last frame if it is given a path.

mod play;
mod renderer;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let picture = play::play(|news| println!("{news}"))?;
    if let Some(path) = std::env::args_os().nth(1) {
        picture.save(path)?;
    }
    Ok(())
}
