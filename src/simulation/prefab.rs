//! A body that has been cooked ahead of time.

use std::sync::Arc;

use super::capacity::Capacity;
use crate::Result;
use crate::cook::{CookedBody, Cooker, Live, Meshes, Wearer, advice};
use crate::def::{BodyDef, WorldDef, check, require};
use crate::geometry::Files;

/// A body that is ready to be [added](crate::Simulation::add_copy) any number of times, with no work
/// left for the frame in which that happens. It needs no GPU, so you can make it on another thread.
#[derive(Clone)]
pub struct Prefab {
    pub(super) cooked: Arc<CookedBody>,
    warnings: Vec<String>,
}

impl Prefab {
    /// Cooks a body for worlds with the `dimensions` of this one. The paths of mesh files count from the
    /// working directory.
    pub fn new(def: &BodyDef, world: &WorldDef) -> Result<Self> {
        Self::among(Files::default(), def, world)
    }

    pub(crate) fn among(files: Files, def: &BodyDef, world: &WorldDef) -> Result<Self> {
        let name = if def.name.is_empty() { "body" } else { &def.name };
        let message = "a prefab cannot be worn; add the body with `add_body`, and repeat it with `copy_character`";
        require(def.wear.worn_by.is_none(), "worn_by", message).map_err(|fault| fault.into_error(name))?;
        let mut cooker = Cooker::new(files, world.is_flat(), Meshes::AsGiven);
        let prefab = Self::cook(
            &mut cooker,
            &BodyDef { name: name.into(), ..def.clone() },
            None,
            world,
            Capacity::of_any_adapter(),
        )?;
        prefab.cooked.surface.prepare(world.is_flat());
        Ok(prefab)
    }

    /// `def` has a name.
    pub(super) fn cook(
        cooker: &mut Cooker,
        def: &BodyDef,
        wearer: Option<&Wearer>,
        world: &WorldDef,
        capacity: Capacity,
    ) -> Result<Self> {
        let checked = check::thing_name(&def.name, true).and_then(|()| check::body(def, world.is_flat()));
        let def = &wearer.map_or_else(|| def.clone(), |wearer| wearer.fit(def));
        let checked = checked.and_then(|()| capacity.admit(def, cooker));
        let cooked = checked.and_then(|()| cooker.body(def, wearer)).map_err(|fault| fault.into_error(&def.name))?;
        let slump = advice::slump(&cooked, &def.name, &Live::of(def), world.gravity);
        let doubts = advice::shape(&cooked, &cooker.assets).chain(slump);
        let doubts = doubts.map(|doubt| doubt.under(&def.name).to_string());
        let warnings = std::mem::take(&mut cooker.assets.warnings).into_iter().chain(doubts).collect();
        Ok(Self { cooked, warnings })
    }

    /// What was repaired in its mesh, or is likely to go wrong, each with its remedy.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl std::fmt::Debug for Prefab {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Prefab").field("name", &self.cooked.def.name).finish_non_exhaustive()
    }
}
