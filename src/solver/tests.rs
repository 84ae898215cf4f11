use naga::valid::{Capabilities, ValidationFlags, Validator};

use super::source::{self, Features};
use super::{Cut, shared};

fn sources() -> Vec<(&'static str, String)> {
    let everything = Features {
        structures: [true; 4],
        pairs: true,
        contact: true,
        links: true,
        sensors: true,
        colliders: true,
        self_contact: true,
    };
    let solver = [("solver", source::solver(everything, Cut::GPU)), ("skin", source::skin(Cut::GPU))];
    #[cfg(feature = "app")]
    let solver = solver.into_iter().chain(crate::render::shader_sources());
    Vec::from_iter(solver)
}

fn parse(name: &str, source: &str) -> (naga::Module, naga::valid::ModuleInfo) {
    let module =
        naga::front::wgsl::parse_str(source).unwrap_or_else(|e| panic!("{name}: {}", e.emit_to_string(source)));
    let info = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module);
    let info = info.unwrap_or_else(|e| panic!("{name}: {}", e.emit_to_string(source)));
    (module, info)
}

#[test]
fn rust_and_wgsl_lay_the_structs_out_alike() {
    let (module, _) = parse("solver", &source::solver(Features::default(), Cut::GPU));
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
        let (module, info) = parse(name, &source);
        let options = msl::Options { lang_version: (2, 1), ..Default::default() };
        let (_, metal) = msl::write_string(&module, &info, &options, &msl::PipelineOptions::default()).expect(name);
        assert!(metal.entry_point_names.iter().all(Result::is_ok), "{name}: {:?}", metal.entry_point_names);
        let (mut text, options, pipeline) = (String::new(), hlsl::Options::default(), hlsl::PipelineOptions::default());
        let direct = hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None).expect(name);
        assert!(direct.entry_point_names.iter().all(Result::is_ok), "{name}: {:?}", direct.entry_point_names);
    }
}
