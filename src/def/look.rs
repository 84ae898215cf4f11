//! Colours, and the keys that say how a thing is drawn.

use std::borrow::Cow;

use glam::Vec3;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize, Serializer};
use serde_with::skip_serializing_none;

use super::suggest::hint;
use super::vector::{LONGEST, SHORTEST};

pub const COLOR_NAMES: [(&str, u32); 14] = [
    ("white", 0xffffff),
    ("black", 0x000000),
    ("gray", 0x8c8c8c),
    ("grey", 0x8c8c8c),
    ("red", 0xe02531),
    ("orange", 0xff8a1c),
    ("yellow", 0xffd22e),
    ("green", 0x3cb94b),
    ("teal", 0x14b0a5),
    ("cyan", 0x38c8ee),
    ("blue", 0x2f76e6),
    ("purple", 0x9152d9),
    ("pink", 0xff7db0),
    ("brown", 0x8a5a35),
];

/// A colour in sRGB, each channel from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "ColorSpelling")]
pub struct Color(pub Vec3);

#[derive(Deserialize)]
#[serde(untagged)]
enum ColorSpelling {
    Text(String),
    Channels([f32; 3]),
}

impl TryFrom<ColorSpelling> for Color {
    type Error = String;

    fn try_from(spelling: ColorSpelling) -> Result<Self, String> {
        match spelling {
            ColorSpelling::Text(text) => Self::parse(&text),
            ColorSpelling::Channels(channels) => Ok(Self(channels.into())),
        }
    }
}

impl Color {
    pub(crate) const WHITE: Self = Self(Vec3::ONE);

    /// From `0xrrggbb`.
    pub fn from_hex(hex: u32) -> Self {
        let [_, r, g, b] = hex.to_be_bytes().map(f32::from);
        Self(Vec3::new(r, g, b) / 255.0)
    }

    /// Reads `#rrggbb`, `#rgb` or a name.
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        if let Some(digits) = text.strip_prefix('#') {
            let full = match digits.len() {
                3 => digits.chars().flat_map(|digit| [digit; 2]).collect(),
                _ => digits.to_owned(),
            };
            let is_hex = full.len() == 6 && full.bytes().all(|digit| digit.is_ascii_hexdigit());
            let hex = u32::from_str_radix(&full, 16).ok().filter(|_| is_hex);
            return hex
                .map(Self::from_hex)
                .ok_or_else(|| format!("{text:?} is not a colour; write six hex digits, as in \"#ff8800\""));
        }
        let named = COLOR_NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
        named.map(|(_, hex)| Self::from_hex(*hex)).ok_or_else(|| {
            let hint = hint(text, COLOR_NAMES.map(|(name, _)| name));
            format!("unknown colour {text:?}; write \"#rrggbb\" or a name: {hint}")
        })
    }

    /// The same colour in linear RGB.
    pub(crate) fn linear(self) -> Vec3 {
        crate::geometry::linear_from_srgb(self.0)
    }
}

impl Serialize for Color {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        let [r, g, b] = self.0.to_array().map(|channel| (channel * 255.0).round() as u8);
        if Self::from_hex(u32::from_be_bytes([0, r, g, b])) == *self {
            output.collect_str(&format_args!("#{r:02x}{g:02x}{b:02x}"))
        } else {
            self.0.to_array().serialize(output)
        }
    }
}

impl JsonSchema for Color {
    fn schema_name() -> Cow<'static, str> {
        "Color".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let channel = json_schema!({ "type": "number", "minimum": 0, "maximum": 1 });
        json_schema!({ "anyOf": [
            { "type": "string", "examples": COLOR_NAMES.map(|(name, _)| name) },
            { "type": "array", "items": channel, "minItems": 3, "maxItems": 3 },
        ] })
    }
}

/// A measure of a texture, across and down the picture.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[serde(untagged)]
pub enum TextureScale {
    /// Across it; the other follows.
    Uniform(#[schemars(range(min = SHORTEST, max = LONGEST))] f64),
    /// Across it, and down it.
    Each(#[schemars(inner(range(min = SHORTEST, max = LONGEST)))] [f64; 2]),
}

/// How a thing is drawn. None of it changes the physics.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[serde(default)]
pub struct LookDef {
    /// Replaces a mesh's own colours, or tints a `texture`. Default: the mesh's, or else a different one for
    /// each body.
    pub color: Option<Color>,
    /// A PNG, JPEG, WebP, BMP or TGA file to wrap it in, relative to the scene file. It replaces a mesh's own
    /// colours. Default: none.
    pub texture: Option<String>,
    /// How many times the texture repeats, or `[across, down]`. Not with `texture_size`. Default: once.
    pub texture_repeat: Option<TextureScale>,
    /// The width of one copy of the texture, or `[width, height]`, m. Default: 1 on a plane; otherwise it
    /// is stretched to fit.
    pub texture_size: Option<TextureScale>,
    /// 0 is glossy, 1 matt. Default: the preset's.
    #[schemars(range(min = 0, max = 1))]
    pub roughness: Option<f32>,
    /// 1 reflects as fabric does, in its own colour and at a slant; 0 as a coat of plastic. Default: 1 for
    /// cotton, silk, denim, their woven forms, hemp and nylon, otherwise 0.
    #[schemars(range(min = 0, max = 1))]
    pub sheen: Option<f32>,
    /// 0 is opaque; 1 lets light through like clear jelly. Default: the preset's.
    #[schemars(range(min = 0, max = 1))]
    pub translucency: Option<f32>,
    /// `false` hides it; it still collides.
    pub visible: bool,
    /// Flat scenes: the colour of a line round it. Default: no line.
    pub outline: Option<Color>,
    /// Flat scenes: the width of that line, m. Default: chosen from the view.
    #[schemars(range(min = 0, max = LONGEST))]
    pub outline_width: Option<f32>,
    /// Flat scenes: `false` leaves the inside empty.
    pub fill: bool,
}

impl Default for LookDef {
    fn default() -> Self {
        Self {
            color: None,
            texture: None,
            texture_repeat: None,
            texture_size: None,
            roughness: None,
            sheen: None,
            translucency: None,
            visible: true,
            outline: None,
            outline_width: None,
            fill: true,
        }
    }
}
