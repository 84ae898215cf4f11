//! Adds a mesh to a scene, steps, pushes, steps, and prints the bits of every particle. `run.c` and
//! `test_same_bits.py` do the same.

use wobble::def::{BodyDef, MaterialChoice, MaterialTable, MeshData, Shape};
use wobble::glam::DVec3;
use wobble::{Detail, Scene, Simulation};

fn main() -> wobble::Result<()> {
    let mut simulation = Simulation::new(&Scene::load("scene.toml")?)?;
    let positions = vec![[0.0, 0.0, 0.0], [0.2, 0.0, 0.0], [0.0, 0.2, 0.0], [0.0, 0.0, 0.2]];
    let triangles = vec![[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];
    let mut def = BodyDef::new(Shape::Mesh(MeshData::new(positions, triangles).into()));
    let mut material = MaterialTable::default();
    material.young = Some(31415.926535897932);
    def.material = Some(MaterialChoice::Table(material));
    def.resolution = Some(4);
    def.placement.position = DVec3::new(0.1, 0.5, -0.05);
    let body = simulation.add_body(&def)?;

    (0..20).try_for_each(|_| simulation.step())?;
    simulation.push_at(body, DVec3::new(0.7, 0.1, 0.0), None)?;
    (0..20).try_for_each(|_| simulation.step())?;
    for body in simulation.read(Detail::Full)?.bodies {
        body.particles.iter().flat_map(DVec3::to_array).for_each(|number| println!("{:016x}", number.to_bits()));
    }
    Ok(())
}
