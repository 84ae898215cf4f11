//! The rules for a body's materials: its own, and its regions'.

use super::shape::{self, Owner};
use crate::def::fault::{Checked, at_most_one, forbid, require};
use crate::def::{BodyDef, Kind, MaterialField, MaterialTable, Model, Region, Shape};

pub fn body(def: &BodyDef, flat: bool) -> Checked {
    let own = def.material.map(|choice| choice.table()).unwrap_or_default();
    table(own, def, flat).map_err(|fault| fault.under("material"))?;
    for (i, part) in def.regions.iter().enumerate() {
        region(part, def, flat).map_err(|fault| fault.under(format_args!("regions.{i}")))?;
    }
    Ok(())
}

/// Refuses the keys that would do nothing to this body.
fn table(table: MaterialTable, def: &BodyDef, flat: bool) -> Checked {
    let (kind, own) = (def.kind(), def.kind().material_fields());
    let foreign = MaterialField::BULK.into_iter().chain(MaterialField::SHEET).filter(|field| !own.contains(field));
    let mut given: Vec<_> = foreign.map(|field| (field.key(), table.get(field).is_some())).collect();
    given.push(("shear_stiffness", table.shear_stiffness.is_some() && !kind.is_surface()));
    given.push(("strands", table.strands.is_some() && kind != Kind::Rope));
    let keys: Vec<&str> = own.iter().map(|field| field.key()).collect();
    forbid(&given, format!("does nothing to a {}, which takes {}", kind.noun(), keys.join(", ")))?;

    let tears = ("tear_strain", table.tear_strain.is_some());
    if !def.has_elements() {
        forbid(&[("model", table.is_rubbery()), ("yield_strain", table.yield_strain.is_some()), tears], NO_ELEMENTS)?;
    }
    if flat {
        forbid(&[tears], "does nothing in a flat scene, where nothing tears")?;
    }
    if def.wear.worn_by.is_some() {
        forbid(&[tears], "does nothing to a worn body, which never tears")?;
    }
    at_most_one(&[("model", table.is_rubbery()), ("shear_stiffness", table.shear_stiffness.is_some())])
}

const NO_ELEMENTS: &str = "is only for cloth, balloons, ropes, and solids that have their `diagonals`";

fn region(region: &Region, def: &BodyDef, flat: bool) -> Checked {
    if !def.has_elements() {
        forbid(&[("made_of", region.made_of.is_some())], NO_ELEMENTS)?;
    }
    let has_surface = def.has_material() && !matches!(def.kind(), Kind::Blob | Kind::Network);
    require(has_surface || region.look.is_none(), "look", "is not for networks and blobs; use a `[[skin]]`")?;
    if let Some(placement) = &region.within {
        let has_inside = !matches!(placement.shape, Shape::Sheet(_) | Shape::Polyline(_));
        require(has_inside, "within.shape", "this shape has no inside; use a box, a sphere or a closed mesh")?;
        require(!def.is_rigid(), "within", "is only for soft bodies; pick by `min` and `max`")?;
        shape::placement(placement, Owner::Skin, flat).map_err(|fault| fault.under("within"))?;
    }
    let Some(own) = region.made_of.map(|choice| choice.table()) else { return Ok(()) };
    let is_both = region
        .material(def.material())
        .is_some_and(|material| material.law.model == Model::NeoHookean && own.shear_stiffness.is_some());
    table(own, def, flat)
        .and(forbid(&[("damping_ratio", own.damping_ratio.is_some())], "is the whole body's"))
        .and(require(!is_both, "shear_stiffness", "rubber is not woven; add `model = \"linear\"`, or remove this"))
        .map_err(|fault| fault.under("made_of"))
}
