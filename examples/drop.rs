use wobble::{Detail, Scene, Simulation};

fn main() -> wobble::Result<()> {
    let scene = Scene::parse(
        "collider = [{ shape = 'plane' }]
         body = [{ shape = { box = [0.1, 0.1, 0.1] }, position = [0, 0.3, 0], material = 'jelly' }]",
    )?;
    let mut simulation = Simulation::new(&scene)?;
    for _ in 0..30 {
        simulation.step()?;
    }
    let cube = &simulation.read(Detail::Full)?.bodies[0];
    println!("centre {:.3}, first vertex {:.3}", cube.center, cube.vertices[0]);
    Ok(())
}
