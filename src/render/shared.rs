//! The numbers that the CPU and the drawing shaders must agree on. The shaders import them from
//! `package::render_shared`.

/// A plane this rough mirrors nothing.
pub const MATT: f32 = 0.6;
/// What a white surface that faces the lamp returns of it.
pub const SUN_STRENGTH: f32 = 0.8;
/// The shadow maps are this many times as deep as they are wide.
pub const MAP_DEPTH: f64 = 6.0;
/// The last level of a panorama, which is blurred as a matt surface sees it.
pub const MATT_LEVEL: usize = 5;

pub fn wgsl() -> String {
    let constants = [
        ("MATT", f64::from(MATT)),
        ("SUN_STRENGTH", f64::from(SUN_STRENGTH)),
        ("MAP_DEPTH", MAP_DEPTH),
        ("MATT_LEVEL", MATT_LEVEL as f64),
    ];
    constants.map(|(name, value)| format!("const {name} = {value:?};\n")).concat()
}
