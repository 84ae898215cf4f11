//! What can be added to a scene, and where a new thing goes.

use std::path::Path;

use glam::DVec3;
use serde_json::{Value as Json, json};

use super::theme::IN_BROWSER;
use crate::def::{Form, LARGEST};
use crate::render::Camera;
use crate::scene::{Edit, Scene, written};
use crate::simulation::{Detail, Simulation};
use crate::world::When;
use crate::{Error, Result};

/// A new thing's size, over the height in view.
const SIZE_IN_VIEW: f64 = 0.12;
/// How far a new thing reaches from its middle, with room to spare, over its size.
const CLEARANCE: f64 = 0.8;
/// The places that are tried for it, each half its size further on. More would leave the view.
const MAX_TRIES: u32 = 7;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    Body,
    Collider,
}

#[derive(Debug)]
pub struct Template {
    pub title: &'static str,
    pub role: Role,
    /// What the new thing is called.
    stem: &'static str,
    /// Its table, for a size in metres.
    table: fn(f64) -> Json,
}

const fn body(title: &'static str, stem: &'static str, table: fn(f64) -> Json) -> Template {
    Template { title, role: Role::Body, stem, table }
}

const fn collider(title: &'static str, stem: &'static str, table: fn(f64) -> Json) -> Template {
    Template { title, role: Role::Collider, stem, table }
}

const CRATE: &str = "#b57a3e";
/// kg/m³, that of wood. A heavier thing would crush the others here.
const RIGID_DENSITY: u32 = 500;

fn rigid(shape: Json, color: &str) -> Json {
    json!({ "shape": shape, "kind": "rigid", "material": { "density": RIGID_DENSITY }, "color": color })
}

// Each body has a colour of its own, since the default goes by its place in the file and would change at a deletion.
static SOLID: [Template; 14] = [
    body("Jelly cube", "jelly", |s| json!({ "shape": { "box": [s, s, s] }, "material": "jelly", "color": "red" })),
    body(
        "Gummy ball",
        "ball",
        |s| json!({ "shape": { "sphere": s / 2.0 }, "resolution": 6, "material": "gummy", "color": "orange" }),
    ),
    body(
        "Foam block",
        "foam",
        |s| json!({ "shape": { "box": [1.5 * s, s / 2.0, s] }, "material": "foam", "color": "yellow" }),
    ),
    body(
        "Cloth",
        "cloth",
        |s| json!({ "shape": { "sheet": [3.0 * s, 3.0 * s] }, "resolution": 20, "material": "cotton", "color": "blue" }),
    ),
    body(
        "Balloon",
        "balloon",
        |s| json!({ "shape": { "sphere": s / 2.0 }, "kind": "balloon", "resolution": 8, "inflation": 1.2, "color": "pink" }),
    ),
    body(
        "Rope",
        "rope",
        |s| json!({ "shape": { "rope": { "length": 3.0 * s, "radius": s / 10.0 } }, "color": "teal" }),
    ),
    body("Rigid crate", "crate", |s| rigid(json!({ "box": [s, s, s] }), CRATE)),
    body("Rigid ball", "marble", |s| rigid(json!({ "sphere": s / 2.0 }), "purple")),
    collider("Floor", "floor", |_| json!({ "shape": "plane" })),
    collider("Box", "box", |s| json!({ "shape": { "box": [s, s, s] } })),
    collider("Ramp", "ramp", |s| json!({ "shape": { "box": [4.0 * s, s / 5.0, 2.0 * s] }, "rotation": [0, 0, -15] })),
    collider("Sphere", "sphere", |s| json!({ "shape": { "sphere": s / 2.0 } })),
    collider("Cylinder", "cylinder", |s| json!({ "shape": { "cylinder": { "radius": s / 2.0, "height": s } } })),
    collider(
        "Stairs",
        "stairs",
        |s| json!({ "shape": { "stairs": { "steps": 4, "rise": s / 2.0, "run": s, "width": 4.0 * s } } }),
    ),
];

static FLAT: [Template; 10] = [
    body("Jelly square", "jelly", |s| json!({ "shape": { "box": [s, s] }, "material": "jelly", "color": "red" })),
    body("Gummy disc", "disc", |s| json!({ "shape": { "circle": s / 2.0 }, "material": "gummy", "color": "orange" })),
    body("Blob", "blob", |s| json!({ "shape": { "blob": { "radius": s / 2.0 } }, "color": "green" })),
    body(
        "Rope",
        "rope",
        |s| json!({ "shape": { "rope": { "length": 3.0 * s, "radius": s / 10.0 } }, "color": "teal" }),
    ),
    body("Rigid crate", "crate", |s| rigid(json!({ "box": [s, s] }), CRATE)),
    body("Rigid disc", "marble", |s| rigid(json!({ "circle": s / 2.0 }), "purple")),
    collider("Floor", "floor", |_| json!({ "shape": "plane" })),
    collider("Box", "box", |s| json!({ "shape": { "box": [s, s] } })),
    collider("Ramp", "ramp", |s| json!({ "shape": { "box": [4.0 * s, s / 5.0] }, "rotation": -15 })),
    collider("Circle", "circle", |s| json!({ "shape": { "circle": s / 2.0 } })),
];

pub fn templates(is_flat: bool) -> &'static [Template] {
    if is_flat { &FLAT } else { &SOLID }
}

/// A thing that is to be added.
#[derive(Debug, Clone)]
pub enum Addition {
    Template(&'static Template),
    Mesh(std::path::PathBuf, Role),
}

impl Addition {
    /// Its name, and the edit of `scene` that puts it in the middle of the view, at a size that suits that.
    pub async fn edit(&self, scene: &Scene, simulation: &mut Simulation, camera: &Camera) -> Result<(String, Edit)> {
        let size = one_digit(2.0 * SIZE_IN_VIEW * camera.half_view(1.0).y);
        let (role, name, keys) = match self {
            Self::Template(template) => (template.role, scene.free_name(template.stem), (template.table)(size)),
            Self::Mesh(path, role) => {
                let name = scene.free_name(&path.file_stem().unwrap_or_default().to_string_lossy());
                (*role, name, json!({ "shape": { "mesh": absolute(path)? }, "size": 1.5 * size }))
            }
        };
        let mut table = json!({ "name": name });
        keys.as_object().into_iter().flatten().for_each(|(key, value)| table[key] = value.clone());
        if table["shape"] != "plane" {
            // Stairs stand on their origin, and the others have it in their middle.
            let lift = if table["shape"].get("stairs").is_some() { 0.0 } else { size / 2.0 };
            let position = free_place(simulation, camera, role, size, lift).await?;
            table["position"] = written(Form::Vector(LARGEST), scene.world.is_flat(), position);
        }
        Ok((name, Edit::Add { list: if role == Role::Body { "body" } else { "collider" }, table }))
    }
}

/// A page's files have no folder to start from.
fn absolute(path: &Path) -> Result<String> {
    if IN_BROWSER {
        return Ok(path.to_string_lossy().into());
    }
    let full = std::path::absolute(path).ok().and_then(|path| path.into_os_string().into_string().ok());
    full.ok_or_else(|| Error::Input(format!("cannot read {path:?}; give the path of a mesh file, in Unicode")))
}

fn one_digit(value: f64) -> f64 {
    format!("{value:.0e}").parse().unwrap_or(value)
}

/// Near the camera's target. A body goes above what is there. A collider goes beside it, and `lift` above a floor
/// that is in view.
async fn free_place(simulation: &mut Simulation, camera: &Camera, role: Role, size: f64, lift: f64) -> Result<DVec3> {
    let mut taken: Vec<(DVec3, DVec3)> =
        simulation.read_async(Detail::Summary).await?.bodies.iter().map(|body| body.bounds).collect();
    let (world, mut floor) = (simulation.world(), None::<f64>);
    let poses = world.collider_poses(When::Next);
    for collider in world.colliders().filter(|collider| !collider.cooked.def.sensor) {
        let pose = poses[&collider.id];
        match collider.bounds(pose) {
            Some(bounds) => taken.push(bounds),
            None if pose.matrix3.y_axis.abs_diff_eq(DVec3::Y, 1e-6) => {
                floor = Some(floor.map_or(pose.translation.y, |other| other.max(pose.translation.y)));
            }
            None => {}
        }
    }
    let step = size / 2.0;
    let mut first = (camera.target / step).round() * step;
    if let Some(floor) = floor.or(world.def.bounds.map(|walls| walls.min.y)) {
        let stands = role == Role::Collider && first.y - floor < camera.half_view(1.0).y;
        first.y = if stands { floor + lift } else { first.y.max(floor + size) };
    }
    let way = if role == Role::Body { DVec3::Y } else { DVec3::X };
    let reach = CLEARANCE * size;
    let is_free = |place: &DVec3| {
        taken.iter().all(|(low, high)| (place + reach).cmplt(*low).any() || (place - reach).cmpgt(*high).any())
    };
    let mut places = (0..MAX_TRIES).map(|tries| first + way * step * f64::from(tries));
    Ok(places.find(is_free).unwrap_or(first))
}
