//! Links the solver's shader from the files in `shaders/` and four modules that are generated here.
//!
//! | Module | Holds |
//! |---|---|
//! | `package::shared` | The structs and constants of `shared/` |
//! | `package::records` | A loader for each of those structs that lies in `topology` |
//! | `package::config` | The world's features, and the lanes of a task |
//! | `package::main` | The entry points |

use super::features::Features;
use super::passes::Pass;
use super::schedule::Schedule;
use super::software::merged;
use super::{entries, shared};
use crate::cook::{BARRIER, FULL_LOAD};
use crate::shaders::Linker;

/// The shared structs that lie among the plain words of `topology`.
const RECORDS: [&str; 8] = ["Mixture", "Surface", "Inertia", "Binding", "Anchor", "Link", "Capture", "Mesh"];

/// With every generated module but `main`.
pub fn linker(features: Features, schedule: Schedule) -> Linker {
    let structs = shared::structs();
    let declarations = shared::constants()
        + &format!("const COMPRESSION_SHARE = {:?};\n", shared::COMPRESSION_SHARE)
        + &format!("const TOLERANCE = {:?};\n", shared::TOLERANCE)
        + &format!("const FULL_LOAD = {FULL_LOAD:?};\n")
        + &format!("const BARRIER_MODULI = {BARRIER:?};\n")
        + &structs.iter().map(|declared| declared.wgsl()).collect::<String>();
    let loaders = structs.iter().filter(|declared| RECORDS.contains(&declared.name)).map(|declared| declared.loader());
    let records =
        format!("import package::common::topology::duo_at;\nimport package::shared::{{{}}};\n", RECORDS.join(", "))
            + &loaders.collect::<String>();
    let config = features.wgsl()
        + &format!("const TASK_LANES = {}u;\n", schedule.task_lanes())
        + &format!("const HAS_TILES = {};\n", !schedule.long)
        + &format!("const HAS_STRIPS = {};\n", schedule.long && features.has_sheets());
    Linker {
        generated: vec![("shared", declarations), ("records", records), ("config", config)],
        replaced: merged::replaced_modules(schedule),
        conditions: features.conditions(),
    }
}

/// With an entry point for every pass.
pub fn solver(features: Features, schedule: Schedule) -> String {
    let needed = Pass::all().filter(|pass| (pass.row().needed)(features));
    let separate: String = needed.filter_map(|pass| entries::entry_point(pass, schedule)).collect();
    let main = [entries::IMPORTS, merged::IMPORTS, &separate, &merged::entry_points(features, schedule)].concat();
    let mut linker = linker(features, schedule);
    linker.generated.push(("main", main));
    linker.link("main")
}
