//! Declares a struct or a constant once, for both Rust and WGSL.

use glam::{UVec3, UVec4, Vec3};

/// A type that has the same bytes in both languages.
pub trait Field {
    /// The WGSL type of one component, and how many there are.
    const SHAPE: (&'static str, usize);
}

impl Field for u32 {
    const SHAPE: (&'static str, usize) = ("u32", 1);
}

impl Field for f32 {
    const SHAPE: (&'static str, usize) = ("f32", 1);
}

impl Field for Vec3 {
    const SHAPE: (&'static str, usize) = ("f32", 3);
}

impl Field for [f32; 4] {
    const SHAPE: (&'static str, usize) = ("f32", 4);
}

impl Field for UVec3 {
    const SHAPE: (&'static str, usize) = ("u32", 3);
}

impl Field for UVec4 {
    const SHAPE: (&'static str, usize) = ("u32", 4);
}

/// A struct as WGSL needs to hear of it.
pub struct Declared {
    pub name: &'static str,
    pub bytes: usize,
    /// The name, shape and byte offset of each.
    pub fields: Vec<(&'static str, (&'static str, usize), usize)>,
}

fn spell((scalar, count): (&str, usize)) -> String {
    if count == 1 { scalar.into() } else { format!("vec{count}<{scalar}>") }
}

impl Declared {
    pub fn wgsl(&self) -> String {
        let fields: Vec<String> =
            self.fields.iter().map(|(name, shape, _)| format!("    {name}: {},\n", spell(*shape))).collect();
        format!("struct {} {{\n{}}}\n", self.name, fields.concat())
    }

    /// For a struct `Name` that is kept among plain words: `NAME_WORDS`, and `load_name(word)`.
    pub fn loader(&self) -> String {
        let field = |&(_, (scalar, count), offset): &(&str, (&str, usize), usize)| {
            let word = |k: usize| format!("bitcast<{scalar}>(duo_at(word + {}u)[{}])", k & !1, k & 1);
            let words: Vec<String> = (offset / 4..offset / 4 + count).map(word).collect();
            format!("{}({})", spell((scalar, count)), words.join(", "))
        };
        let (name, fields) = (self.name, self.fields.iter().map(field).collect::<Vec<_>>().join(", "));
        let (upper, lower, words) = (name.to_uppercase(), name.to_lowercase(), self.bytes / 4);
        assert!(words.is_multiple_of(2), "{name} is read two words at a time");
        format!(
            "const {upper}_WORDS = {words}u;\nfn load_{lower}(word: u32) -> {name} {{ return {name}({fields}); }}\n"
        )
    }
}

/// Defines the structs, and `structs()`, which describes them.
macro_rules! shared_structs {
    ($($(#[$about:meta])* struct $name:ident { $($(#[$note:meta])* $field:ident: $kind:ty,)* })*) => {
        $(
            $(#[$about])*
            #[repr(C)]
            #[derive(Debug, Clone, Copy, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
            pub struct $name { $($(#[$note])* pub $field: $kind,)* }
        )*

        pub fn structs() -> Vec<$crate::solver::declare::Declared> {
            vec![$($crate::solver::declare::Declared {
                name: stringify!($name),
                bytes: size_of::<$name>(),
                fields: vec![$((
                    stringify!($field),
                    <$kind as $crate::solver::declare::Field>::SHAPE,
                    std::mem::offset_of!($name, $field),
                ),)*],
            },)*]
        }
    };
}

/// Defines the constants, and `constants()`, which gives their WGSL.
macro_rules! shared_constants {
    ($($(#[$about:meta])* $name:ident = $value:expr;)*) => {
        $($(#[$about])* pub const $name: u32 = $value;)*

        pub fn constants() -> String {
            [$(format!("const {} = {}u;\n", stringify!($name), $name),)*].concat()
        }
    };
}

pub(crate) use {shared_constants, shared_structs};
