//! Runs a benchmark scene in Rapier, and prints its time and each soft body's first and last shape as
//! JSON. `benches/compare.py` measures the shapes, in the same way as it does wobble's.

mod scene;

use std::error::Error;
use std::process::ExitCode;
use std::time::Instant;

use rapier3d::prelude::*;
use serde_json::json;

use scene::{BodyShape, ColliderShape, Kind, Material, Scene};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const USAGE: &str = "usage: rapier-peer SCENE.toml SECONDS volume|corotational";

/// wobble's default.
const FRICTION: Real = 0.5;
/// With softer springs or fewer substeps, Rapier's cloth stretches like rubber.
const CLOTH_FREQUENCY: Real = 10_000.0;
const CLOTH_SUBSTEPS: usize = 32;
const CLOTH_EXTRA_SWEEPS: usize = 1;

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

fn run() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [path, seconds, model] = arguments.as_slice() else {
        return Err(USAGE.into());
    };
    let model = match model.as_str() {
        "volume" => SoftBodyCellModel::Volume,
        "corotational" => SoftBodyCellModel::Corotational,
        _ => return Err(USAGE.into()),
    };
    let seconds: Real = seconds.parse().map_err(|_| USAGE)?;
    let text = std::fs::read_to_string(path).map_err(|error| format!("{path}: {error}"))?;
    let scene: Scene = toml::from_str(&text)?;
    if scene.world.air_density != 0.0 {
        return Err("Rapier has no air: set world.air_density = 0".into());
    }

    let mut world = PhysicsWorld::new();
    for part in scene.collider.iter().flat_map(collider_parts) {
        world.insert_collider(part, None);
    }
    let mut handles = Vec::new();
    for body in &scene.body {
        if matches!(body.shape, BodyShape::Sheet(_)) {
            world.integration_parameters.num_solver_iterations = CLOTH_SUBSTEPS;
        }
        if body.kind == Some(Kind::Rigid) {
            let (body, collider) = rigid_body(body)?;
            world.insert(body, collider);
        } else {
            handles.push(world.insert_soft_body(soft_body(body, model)?));
        }
    }

    let shapes = |world: &PhysicsWorld| -> Vec<_> {
        let bodies = handles.iter().map(|&handle| &world.soft_bodies[handle]);
        bodies.map(shape).collect()
    };
    let first = shapes(&world);
    let frames = (seconds / world.integration_parameters.dt).round().max(1.0);
    let clock = Instant::now();
    (0..frames as u64).for_each(|_| world.step());
    let ms_per_frame = clock.elapsed().as_secs_f64() * 1e3 / f64::from(frames);
    let last = shapes(&world);
    println!("{}", json!({ "ms_per_frame": ms_per_frame, "first": first, "last": last }));
    Ok(())
}

fn shape(body: &SoftBody) -> serde_json::Value {
    let vertices: Vec<_> = body.particle_positions().map(|p| p.to_array()).collect();
    json!({ "vertices": vertices, "triangles": body.boundary() })
}

fn collider_parts(collider: &scene::Collider) -> Vec<ColliderBuilder> {
    let cuboid = |size: Vector, center: Vector| {
        ColliderBuilder::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0)
            .translation(center + Vector::from(collider.position))
            .friction(collider.friction)
    };
    match collider.shape {
        ColliderShape::Plane => vec![cuboid(Vector::new(100.0, 1.0, 100.0), Vector::Y * -0.5)],
        ColliderShape::Box(size) => vec![cuboid(size.into(), Vector::ZERO)],
        ColliderShape::Stairs { steps, rise, run, width } => (0..steps)
            .map(|step| {
                let height = Real::from(steps - step) * rise;
                let center = Vector::new((Real::from(step) + 0.5) * run, height / 2.0, 0.0);
                cuboid(Vector::new(run, height, width), center)
            })
            .collect(),
    }
}

fn rotation(body: &scene::Body) -> Rotation {
    let [x, y, z] = body.rotation.map(Real::to_radians);
    Rotation::from_rotation_z(z) * Rotation::from_rotation_y(y) * Rotation::from_rotation_x(x)
}

fn rigid_body(body: &scene::Body) -> Result<(RigidBodyBuilder, ColliderBuilder)> {
    let collider = match (&body.shape, &body.material) {
        (&BodyShape::Box([x, y, z]), &Material::Rigid { density }) => {
            ColliderBuilder::cuboid(x / 2.0, y / 2.0, z / 2.0).density(density)
        }
        (&BodyShape::Sphere(radius), &Material::Rigid { density }) => ColliderBuilder::ball(radius).density(density),
        _ => return Err("a rigid body is a box or a sphere, and its material only a density".into()),
    };
    let pose = Pose::from_parts(body.position.into(), rotation(body));
    Ok((RigidBodyBuilder::dynamic().pose(pose).can_sleep(false), collider.friction(body.friction.unwrap_or(FRICTION))))
}

fn soft_body(body: &scene::Body, model: SoftBodyCellModel) -> Result<SoftBodyBuilder> {
    let builder = unplaced(body, model)?;
    let rotation = rotation(body);
    let place = |&point: &Vector| rotation * point + Vector::from(body.position);
    let points: Vec<Vector> = builder.particle_positions().iter().map(place).collect();
    let is_pinned = |&index: &u32| {
        let point = points[index as usize];
        let holds = |pin: &scene::Pin| point.clamp(pin.min.into(), pin.max.into()) == point;
        body.pin.iter().any(holds)
    };
    let pinned: Vec<u32> = (0..points.len() as u32).filter(is_pinned).collect();
    // Only the template's contact settings count; its shape is replaced by the body's surface.
    let surface = ColliderBuilder::ball(0.05).density(0.0).friction(body.friction.unwrap_or(FRICTION));
    Ok(builder
        .positions(points)
        .pinned_particles(pinned)
        .surface_collider(surface)
        .self_contacts(body.self_contact.unwrap_or(true))
        .can_sleep(false))
}

fn unplaced(body: &scene::Body, model: SoftBodyCellModel) -> Result<SoftBodyBuilder> {
    let cells = |side: Real, longest: Real| (side / longest * Real::from(body.resolution)).round();
    match (&body.shape, &body.material) {
        (&BodyShape::Box(sides), &Material::Solid { young, poisson, density }) => {
            let size = Vector::from(sides);
            let [nx, ny, nz] = sides.map(|side| cells(side, size.max_element()) as usize + 1);
            let material = SoftBodyMaterial { young_modulus: young, poisson_ratio: poisson, ..Default::default() };
            Ok(SoftBodyBuilder::cuboid(Vector::ZERO, size / 2.0, nx, ny, nz)
                .material(material)
                .cell_model(model)
                .mass(density * size.element_product()))
        }
        (&BodyShape::Sheet([x, z]), &Material::Cloth { area_density, .. }) => {
            let [across, along] = [x, z].map(|side| cells(side, x.max(z)));
            let material =
                SoftBodyMaterial { edge_softness: SpringCoefficients::new(CLOTH_FREQUENCY, 1.0), ..Default::default() };
            let sheet = SoftBodyBuilder::cloth(
                Vector::new(-x / 2.0, 0.0, -z / 2.0),
                Vector::X * x / across,
                Vector::Z * z / along,
                across as usize + 1,
                along as usize + 1,
            );
            Ok(sheet.material(material).additional_pgs_iterations(CLOTH_EXTRA_SWEEPS).mass(area_density * x * z))
        }
        _ => Err("a box needs a solid's material, and a sheet a cloth's".into()),
    }
}
