use std::collections::BTreeMap;
use std::path::Path;

use naga::valid::{Capabilities, ValidationFlags, Validator};

use super::features::Features;
use super::pass_row::Group;
use super::passes::{self, Pass};
use super::schedule::Schedule;
use super::{sections, shared, source};
use crate::shaders;

/// Every shader that a GPU may be given.
fn sources() -> Vec<(&'static str, String)> {
    let solver = [
        ("solver", source::solver(Features::ALL, Schedule::GPU)),
        ("bare-solver", source::solver(Features::default(), Schedule::GPU)),
        ("gauge", crate::simulation::gauge_source(Schedule::GPU)),
    ];
    #[cfg(feature = "app")]
    let solver = solver.into_iter().chain(crate::render::shader_sources());
    Vec::from_iter(solver)
}

fn parse(name: &str, source: &str, capabilities: Capabilities) -> (naga::Module, naga::valid::ModuleInfo) {
    let module =
        naga::front::wgsl::parse_str(source).unwrap_or_else(|e| panic!("{name}: {}", e.emit_to_string(source)));
    let info = Validator::new(ValidationFlags::all(), capabilities).validate(&module);
    let info = info.unwrap_or_else(|e| panic!("{name}: {}", e.emit_to_string(source)));
    (module, info)
}

#[test]
fn rust_and_wgsl_lay_the_structs_out_alike() {
    let (_, declarations) = &source::linker(Features::default(), Schedule::GPU).generated[0];
    let (module, _) = parse("shared", declarations, Capabilities::default());
    for declared in shared::structs() {
        let found = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(declared.name));
        let Some(naga::TypeInner::Struct { members, span }) = found.map(|(_, ty)| &ty.inner) else {
            panic!("the shader has no struct {}", declared.name)
        };
        let offsets: Vec<usize> = members.iter().map(|member| member.offset as usize).collect();
        assert_eq!(offsets, declared.fields.iter().map(|field| field.2).collect::<Vec<_>>(), "{}", declared.name);
        // Anchors are read word by word, so they need no padding at the end.
        assert!(*span as usize == declared.bytes || declared.name == "Anchor", "{} has {span} bytes", declared.name);
    }
}

#[test]
fn every_shader_translates_to_msl_and_hlsl() {
    use naga::back::{hlsl, msl};
    for (name, source) in sources() {
        let (module, info) = parse(name, &source, Capabilities::default());
        let options = msl::Options { lang_version: (2, 1), ..Default::default() };
        let (_, metal) = msl::write_string(&module, &info, &options, &msl::PipelineOptions::default()).expect(name);
        assert!(metal.entry_point_names.iter().all(Result::is_ok), "{name}: {:?}", metal.entry_point_names);
        let (mut text, options, pipeline) = (String::new(), hlsl::Options::default(), hlsl::PipelineOptions::default());
        let direct = hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None).expect(name);
        assert!(direct.entry_point_names.iter().all(Result::is_ok), "{name}: {:?}", direct.entry_point_names);
    }
}

/// `scripts/test` has Chrome's compiler read the files that this leaves in `WOBBLE_SHADERS`.
#[test]
fn linked_shaders_are_written_out() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = std::env::var_os("WOBBLE_SHADERS").unwrap_or_else(|| temporary.path().into());
    for (name, source) in sources() {
        std::fs::write(Path::new(&folder).join(format!("{name}.wgsl")), source).unwrap();
    }
}

#[test]
fn the_software_schedules_link_and_have_their_merged_passes() {
    for (wide, merged) in [(false, 1), (true, 5)] {
        let schedule = Schedule { long: true, wide, max_solo: 0 };
        for features in [Features::ALL, Features::default()] {
            let (module, _) = parse("solver", &source::solver(features, schedule), Capabilities::all());
            let is_there = |pass: &Pass| module.entry_points.iter().any(|entry| entry.name == pass.name());
            assert_eq!(Pass::all().filter(|pass| pass.is_merged()).filter(is_there).count(), merged);
        }
    }
}

#[test]
fn every_pass_has_a_file_and_a_row() {
    let files: Vec<&str> = shaders::files().filter_map(|(module, _)| module.strip_prefix("passes/")).collect();
    let mut rows: Vec<&str> = Pass::all().filter(|pass| !pass.is_merged()).map(Pass::name).collect();
    rows.sort_unstable();
    assert_eq!(files, rows);
}

#[test]
fn the_architecture_page_is_up_to_date() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/architecture.md");
    let page = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let mut fresh = page.clone();
    for (name, table) in [("passes", passes::markdown()), ("buffers", sections::markdown())] {
        let opening = format!("<!-- table: {name} -->\n");
        let start = fresh.find(&opening).expect(name) + opening.len();
        fresh.replace_range(start..start + fresh[start..].find("<!-- end -->").unwrap(), &table);
    }
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, fresh).unwrap();
    } else {
        assert!(page == fresh, "run: UPDATE_DOCS=1 cargo test --lib page");
    }
}

/// The buffers at binding 9 look alike to wgpu, so it would not notice the wrong one.
#[test]
fn a_pass_uses_only_the_buffer_that_its_row_binds() {
    let (module, info) = parse("solver", &source::solver(Features::ALL, Schedule::GPU), Capabilities::default());
    for (index, entry) in module.entry_points.iter().enumerate() {
        let pass = Pass::all().find(|pass| pass.name() == entry.name).unwrap();
        let file = match pass.group() {
            Group::Forces => "slots",
            Group::Impulses => "sums",
            Group::Candidates => "candidates",
            Group::ParticleMarks | Group::ContactMarks => "marks",
            Group::Skinning | Group::Meshes => "meshes",
            Group::Writes | Group::Captures => "edits",
        };
        for (handle, global) in module.global_variables.iter() {
            let is_own = global.binding.is_some_and(|binding| binding.binding == 9);
            if is_own && !info.get_entry_point(index)[handle].is_empty() {
                assert!(global.name.as_ref().unwrap().contains(file), "{} uses {:?}", entry.name, global.name);
            }
        }
    }
}

/// The modules that a shader names, under any condition.
fn imported(text: &str) -> Vec<String> {
    let module = |path: &str| {
        let path = path.split(['{', ';']).next().unwrap();
        path.rsplit_once("::").unwrap().0.replace("::", "/")
    };
    text.split("import package::").skip(1).map(module).collect()
}

#[test]
fn no_shaders_import_in_a_circle() {
    for schedule in [Schedule::GPU, Schedule { long: true, wide: true, max_solo: 0 }] {
        let linker = source::linker(Features::ALL, schedule);
        let generated = linker.generated.iter().map(|(module, text)| (*module, imported(text)));
        let mut left: BTreeMap<&str, Vec<String>> =
            shaders::files().map(|(module, text)| (module, imported(text))).chain(generated).collect();
        for (usual, other) in &linker.replaced {
            left.insert(usual, vec![(*other).into()]);
        }
        while let Some((&free, _)) = left.iter().find(|(_, imports)| imports.iter().all(|m| !left.contains_key(&**m))) {
            left.remove(free);
        }
        assert!(left.is_empty(), "these are in a circle, or import from one: {:?}", left.keys());
    }
}

#[test]
fn shaders_import_only_from_the_folders_below_them() {
    for (module, text) in shaders::files() {
        let allowed: &[&str] = match module.split('/').next().unwrap() {
            "common" | "software" => &["common"],
            "physics" | "passes" => &["common", "physics"],
            "gauge" => &["common", "physics", "gauge"],
            _ => &["render"],
        };
        for import in imported(text) {
            // The generated modules are in no folder.
            let folder = import.split_once('/').map(|(folder, _)| folder);
            assert!(folder.is_none_or(|folder| allowed.contains(&folder)), "{module} imports {import}");
        }
    }
}
