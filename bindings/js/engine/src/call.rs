//! The calls that take plain values and give records. Each reads its arguments, and makes one call of the library.

use wasm_bindgen::JsValue;
use wobble::bridge::{self, Bits, Kind, Surface};
use wobble::glam::{DVec3, Mat4};
use wobble::{Detail, Error, Result, Simulation};

use crate::arguments::Arguments;
use crate::records::{self, Recorder, each};

pub async fn call(simulation: &mut Simulation, method: &str, given: &Arguments) -> Result<JsValue> {
    let record = Recorder { space: given.space };
    Ok(match method {
        "addBody" => added(Kind::Body, simulation.add_body(&given.described()?)?, simulation),
        "addCollider" => added(Kind::Collider, simulation.add_collider(&given.described()?)?, simulation),
        "addCharacter" => added(Kind::Collider, simulation.add_character(&given.described()?)?, simulation),
        "addSkin" => added(Kind::Skin, simulation.add_skin(&given.described()?)?, simulation),
        "addAttachment" => {
            let id = simulation.add_attachment(&given.described()?)?;
            records::thing(Kind::Attachment, id.to_bits(), given.values["keys"]["name"].as_str().unwrap_or_default())
        }
        "copyCharacter" => {
            let id = simulation.copy_character(given.name("character")?, given.position()?, given.rotation()?)?;
            added(Kind::Collider, id, simulation)
        }
        "find" => {
            let name = given.name("name")?;
            Kind::ALL.into_iter().find_map(|kind| Some(records::thing(kind, kind.find(simulation, name)?, name))).into()
        }
        "pose" => {
            let (position, rotation) = simulation.pose(given.name("collider")?)?;
            record.pose(position, rotation)
        }
        "castRay" | "grab" => {
            let (origin, direction) = match given.vector("origin")? {
                // From in front of the plane, as the viewer's camera looks.
                point if given.space.is_flat && !given.has("direction") => (point + DVec3::Z, DVec3::NEG_Z),
                origin => (origin, given.vector("direction")?),
            };
            let hit = simulation.cast_ray_async(origin, direction).await?;
            if let Some(hit) = hit.as_ref().filter(|_| method == "grab") {
                simulation.grab_async(hit).await?;
            }
            hit.map(|hit| record.hit(&hit, added(Kind::Body, hit.id, simulation))).into()
        }
        "cut" => {
            let ids = match given.has("body").then(|| given.name("body")).transpose()? {
                None => simulation.cut_async(&given.described()?).await?,
                Some(name) => {
                    let is_cut = simulation.cut_body_async(&name.into(), &given.described()?).await?;
                    Vec::from_iter(simulation.body_id(name).filter(|_| is_cut))
                }
            };
            each(&ids, |id| added(Kind::Body, *id, simulation))
        }
        "bones" => each(&simulation.bones(given.name("character")?)?, records::bone),
        "read" => {
            let detail = if given.get("full", "true or false")? { Detail::Full } else { Detail::Summary };
            record.snapshot(&simulation.read_async(detail).await?)
        }
        "meshes" => each(&Surface::read_all(simulation).await?, records::mesh),
        "structure" => records::structure(&bridge::structure(simulation, &given.name("body")?.into())?),
        "takeEvents" => each(&simulation.take_events(), records::event),
        "forceOn" => {
            if simulation.contact_forces().is_none() {
                return Err(Error::Input("forces are not being measured; start with { forces: true }".into()));
            }
            let about = given.maybe_vector("about")?.unwrap_or_default();
            record.load(simulation.force_on(given.name("thing")?, about)?)
        }
        _ => order(simulation, method, given).await.map(|()| JsValue::UNDEFINED)?,
    })
}

/// Those that give nothing.
async fn order(simulation: &mut Simulation, method: &str, given: &Arguments) -> Result<()> {
    match method {
        "step" => {
            for _ in 0..given.get::<u32>("frames", "a whole number from 0 on")? {
                simulation.step_async().await?;
            }
            // Events and forces are then those of the last frame, however fast the GPU is.
            simulation.finish_async().await?;
        }
        "reset" => simulation.reset_async().await?,
        "removeBody" => simulation.remove_body(given.name("body")?)?,
        "removeCollider" => simulation.remove_collider(given.name("collider")?)?,
        "removeSkin" => simulation.remove_skin(id_of(Kind::Skin, simulation, given)?)?,
        "removeAttachment" => simulation.remove_attachment(id_of(Kind::Attachment, simulation, given)?)?,
        "set" => match given.get::<String>("path", "text")? {
            path if given.values["value"].is_array() => simulation.set_vector(&path, given.vector("value")?)?,
            path => simulation.set(&path, given.get("value", "a finite number or a vector")?)?,
        },
        "moveCollider" if given.has("rotation") => {
            simulation.move_collider(given.name("collider")?, given.position()?, given.rotation()?)?;
        }
        "moveCollider" => {
            let name = given.name("collider")?;
            simulation.pose(name)?;
            simulation.set_vector(&bridge::path_of(&[name, "position"]), given.position()?)?;
        }
        "teleportCollider" => {
            simulation.teleport_collider(given.name("collider")?, given.position()?, given.rotation()?)?
        }
        "movePin" => {
            let pin = given.get("pin", "a whole number from 0 on")?;
            simulation.move_pin(given.name("body")?, pin, given.position()?, given.rotation()?)?;
        }
        "teleport" => simulation.teleport(given.name("body")?, given.position()?, given.rotation()?)?,
        "setVelocity" => simulation.set_velocity(given.name("body")?, given.vector("velocity")?, given.spin()?)?,
        "push" => simulation.push_at(given.name("body")?, given.vector("impulse")?, given.maybe_vector("at")?)?,
        "dragTo" => simulation.drag_to(given.vector("point")?),
        "release" => simulation.release(),
        "setCursor" => simulation.set_cursor(given.maybe_vector("point")?),
        "setBones" => {
            let matrices: Vec<[f32; 16]> = given.get("matrices", "16 finite numbers for each bone")?;
            simulation
                .set_bones(given.name("character")?, &Vec::from_iter(matrices.iter().map(Mat4::from_cols_array)))?;
        }
        "setMorph" => {
            let (morph, weight) = (given.get::<String>("name", "text")?, given.get("weight", "a finite number")?);
            simulation.set_morph(given.name("character")?, &morph, weight)?;
        }
        "resetCharacter" => simulation.reset_character(given.name("character")?)?,
        "measureForces" => simulation.measure_forces(given.get("wanted", "true or false")?),
        _ => return Err(Error::Input(format!("a simulation has no call {method:?}; build the package again"))),
    }
    Ok(())
}

/// The record of a thing that is in the world.
pub fn added(kind: Kind, id: impl Bits, simulation: &Simulation) -> JsValue {
    let bits = id.to_bits();
    records::thing(kind, bits, bridge::name_of(simulation, bits).unwrap_or_default())
}

/// An attachment may have no name, so the `id` of a `Thing` comes first.
fn id_of<Id: Bits>(kind: Kind, simulation: &Simulation, given: &Arguments) -> Result<Id> {
    let name = given.name(kind.word())?;
    let own = given.values["id"].as_str().and_then(|digits| digits.parse().ok());
    let missing = || Error::Input(format!("there is no {} {name:?}; give one that is in the world", kind.word()));
    own.or_else(|| kind.find(simulation, name)).map(Id::from_bits).ok_or_else(missing)
}
