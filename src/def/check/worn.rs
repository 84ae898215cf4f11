//! The rules for a character, and for a body that one wears.

use std::path::Path;

use glam::DVec3;

use super::ranges;
use super::shape::{self, Owner};
use crate::def::fault::{Checked, forbid, require};
use crate::def::{BodyDef, CharacterDef, Kind};

pub fn character(def: &CharacterDef, flat: bool) -> Checked {
    require(!flat, "", "a character is for 3D scenes; remove it, or `dimensions = 2`")?;
    ranges::numbers("Character", def)?;
    let extension = Path::new(&def.mesh).extension().unwrap_or_default().to_ascii_lowercase();
    let message = "must be a .glb or .gltf file; export the figure as that, or make it a [[collider]]";
    require(extension == "glb" || extension == "gltf", "mesh", message)?;
    let placement = def.placement();
    shape::placement(&placement, Owner::Collider, flat)?;
    shape::look(&def.look, &placement.shape, flat)
}

pub fn wear(def: &BodyDef) -> Checked {
    let wear = &def.wear;
    let is_worn = wear.worn_by.is_some();
    let reason = "is only for a body that a character wears; add `worn_by`";
    for (i, pin) in def.pins.iter().enumerate() {
        let moves = [("position", pin.position != DVec3::ZERO), ("rotation", pin.rotation != DVec3::ZERO)];
        let checked = match is_worn {
            true => forbid(&moves, "a worn body's pins follow the skeleton; remove this"),
            false => forbid(&[("bone", pin.bone.is_some())], format_args!("{reason}, or use an [[attachment]]")),
        };
        checked.map_err(|fault| fault.under(format_args!("pin.{i}")))?;
    }
    if !is_worn {
        for (i, region) in def.regions.iter().enumerate() {
            require(region.max_distance.is_none(), &format!("regions.{i}.max_distance"), reason)?;
        }
        let keys = [
            ("max_distance", wear.max_distance.is_some()),
            ("max_distance_from", wear.max_distance_from.is_some()),
            ("follow_frequency", wear.follow_frequency.is_some()),
            ("jiggle", wear.jiggle),
        ];
        return forbid(&keys, reason);
    }
    let message = "a rigid body cannot be worn; join it to a `bone` with an [[attachment]]";
    require(!def.is_rigid(), "worn_by", message)?;
    require(!wear.jiggle || def.kind() == Kind::Solid, "jiggle", "is only for solids; remove it, or the `kind`")?;
    let is_scaled = wear.max_distance_from.is_none() || wear.max_distance.is_some();
    require(is_scaled, "max_distance_from", "multiplies `max_distance`; give that too")?;
    let motion = [
        ("velocity", def.velocity != DVec3::ZERO),
        ("velocities", !def.velocities.is_empty()),
        ("spin", def.spin != DVec3::ZERO),
        ("start_scale", def.start_scale != DVec3::ONE),
    ];
    forbid(&motion, "a worn body starts as its character does; remove this")
}
