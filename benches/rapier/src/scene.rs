//! The part of wobble's scene format that the benchmark scenes use. Any other key is an error, so
//! that the two programs cannot silently be given different work.

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scene {
    pub world: World,
    #[serde(default)]
    pub collider: Vec<Collider>,
    pub body: Vec<Body>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct World {
    pub air_density: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Collider {
    #[serde(rename = "name")]
    _name: Option<String>,
    pub shape: ColliderShape,
    #[serde(default)]
    pub position: [f32; 3],
    pub friction: f32,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum ColliderShape {
    Plane,
    Box([f32; 3]),
    Stairs { steps: u16, rise: f32, run: f32, width: f32 },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Body {
    #[serde(rename = "name")]
    _name: Option<String>,
    pub shape: BodyShape,
    pub kind: Option<Kind>,
    #[serde(default)]
    pub resolution: u16,
    pub material: Material,
    #[serde(default)]
    pub position: [f32; 3],
    /// Degrees about X, then Y, then Z.
    #[serde(default)]
    pub rotation: [f32; 3],
    pub friction: Option<f32>,
    pub self_contact: Option<bool>,
    #[serde(default)]
    pub pin: Vec<Pin>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Rigid,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BodyShape {
    Box([f32; 3]),
    Sphere(f32),
    Sheet([f32; 2]),
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
pub enum Material {
    Solid {
        young: f32,
        poisson: f32,
        density: f32,
    },
    Cloth {
        /// Rapier's cloth has a frequency in place of a stiffness.
        #[serde(rename = "preset")]
        _preset: String,
        area_density: f32,
    },
    Rigid {
        density: f32,
    },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pin {
    pub min: [f32; 3],
    pub max: [f32; 3],
}
