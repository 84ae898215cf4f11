//! What bodies are made of. The presets' values are part of the file format and never change.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

/// A material with every field known, whichever kind of body uses it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Material {
    /// Young's modulus, Pa.
    pub young: f64,
    pub poisson: f64,
    /// kg/m³.
    pub density: f64,
    /// N/m.
    pub stretch_stiffness: f64,
    /// N·m.
    pub bend_stiffness: f64,
    /// kg/m².
    pub area_density: f64,
    pub damping_ratio: f64,
    pub law: Law,
}

/// The part of a material that is settled when its body is cooked.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Law {
    pub model: Model,
    /// N/m, if it is woven.
    pub shear_stiffness: Option<f64>,
    pub yield_strain: Option<f64>,
    pub tear_strain: Option<f64>,
    pub strands: u32,
}

impl Law {
    const PLAIN: Self =
        Self { model: Model::Linear, shear_stiffness: None, yield_strain: None, tear_strain: None, strands: 1 };
}

/// How stress grows with a large strain.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[serde(rename_all = "snake_case")]
pub enum Model {
    /// In proportion, as in a spring.
    #[default]
    Linear,
    /// As in rubber, which grows softer as it is stretched, and harder as it is squeezed.
    NeoHookean,
}

/// Names one field of a [`Material`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum MaterialField {
    Young,
    Poisson,
    Density,
    StretchStiffness,
    BendStiffness,
    AreaDensity,
    DampingRatio,
}

impl MaterialField {
    /// The fields that act on a body with a volume.
    pub const BULK: [Self; 4] = [Self::Young, Self::Poisson, Self::Density, Self::DampingRatio];
    /// The fields that act on cloth and balloons.
    pub const SHEET: [Self; 4] = [Self::StretchStiffness, Self::BendStiffness, Self::AreaDensity, Self::DampingRatio];

    /// Its key in a file.
    pub(crate) fn key(self) -> &'static str {
        match self {
            Self::Young => "young",
            Self::Poisson => "poisson",
            Self::Density => "density",
            Self::StretchStiffness => "stretch_stiffness",
            Self::BendStiffness => "bend_stiffness",
            Self::AreaDensity => "area_density",
            Self::DampingRatio => "damping_ratio",
        }
    }
}

impl Material {
    /// The value of one field.
    pub(crate) fn get(mut self, field: MaterialField) -> f64 {
        *self.field_mut(field)
    }

    /// One field, to be changed.
    pub(crate) fn field_mut(&mut self, field: MaterialField) -> &mut f64 {
        match field {
            MaterialField::Young => &mut self.young,
            MaterialField::Poisson => &mut self.poisson,
            MaterialField::Density => &mut self.density,
            MaterialField::StretchStiffness => &mut self.stretch_stiffness,
            MaterialField::BendStiffness => &mut self.bend_stiffness,
            MaterialField::AreaDensity => &mut self.area_density,
            MaterialField::DampingRatio => &mut self.damping_ratio,
        }
    }
}

/// A material by name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[serde(rename_all = "snake_case")]
pub enum Preset {
    Jelly,
    Gummy,
    Rubber,
    Foam,
    Cotton,
    Silk,
    Denim,
    Latex,
    WovenCotton,
    WovenSilk,
    WovenDenim,
    Leather,
    Paper,
    Clay,
    Ball,
    Hemp,
    Nylon,
    Wire,
}

impl Preset {
    /// The thickness, m, that turns this preset's bulk values into a sheet's, or the reverse.
    pub(crate) fn thickness(self) -> f64 {
        match self {
            Self::Jelly | Self::Gummy | Self::Rubber | Self::Foam => 2e-3,
            Self::Cotton | Self::WovenCotton => 0.5e-3,
            Self::Silk | Self::WovenSilk => 0.2e-3,
            Self::Denim | Self::WovenDenim => 1e-3,
            Self::Latex => 0.25e-3,
            Self::Leather => 1.5e-3,
            Self::Paper | Self::Hemp | Self::Nylon | Self::Wire => 0.1e-3,
            Self::Clay | Self::Ball => 2e-3,
        }
    }

    /// All its values.
    pub(crate) fn material(self) -> Material {
        let t = self.thickness();
        // A thin plate: K = E t, B = E t³ / 12 (1 − ν²).
        let bulk = |young: f64, poisson: f64, density: f64, damping_ratio| Material {
            young,
            poisson,
            density,
            stretch_stiffness: young * t,
            bend_stiffness: young * t.powi(3) / (12.0 * (1.0 - poisson * poisson)),
            area_density: density * t,
            damping_ratio,
            law: Law::PLAIN,
        };
        let sheet = |stretch: f64, bend_stiffness, area_density: f64, damping_ratio| Material {
            young: stretch / t,
            poisson: 0.3,
            density: area_density / t,
            stretch_stiffness: stretch,
            bend_stiffness,
            area_density,
            damping_ratio,
            law: Law::PLAIN,
        };
        let woven = |plain: Self, shear, bend_stiffness| Material {
            bend_stiffness,
            law: Law { shear_stiffness: Some(shear), ..Law::PLAIN },
            ..plain.material()
        };
        let yielding = |base, strain| Material { law: Law { yield_strain: Some(strain), ..Law::PLAIN }, ..base };
        let laid = |base, strands| Material { law: Law { strands, ..Law::PLAIN }, ..base };
        match self {
            Self::Jelly => bulk(12e3, 0.45, 1050.0, 0.05),
            Self::Gummy => bulk(120e3, 0.45, 1300.0, 0.08),
            Self::Rubber => bulk(1e6, 0.47, 1100.0, 0.05),
            Self::Foam => bulk(30e3, 0.2, 50.0, 0.2),
            Self::Cotton => sheet(2000.0, 2e-5, 0.15, 0.1),
            Self::Silk => sheet(800.0, 2e-6, 0.05, 0.05),
            Self::Denim => sheet(5000.0, 2e-4, 0.45, 0.15),
            Self::Latex => sheet(300.0, 1e-6, 0.25, 0.05),
            Self::WovenCotton => woven(Self::Cotton, 20.0, 2e-5),
            Self::WovenSilk => woven(Self::Silk, 5.0, 1e-6),
            Self::WovenDenim => woven(Self::Denim, 50.0, 1.7e-4),
            Self::Leather => sheet(12e3, 3e-3, 1.2, 0.3),
            Self::Paper => yielding(sheet(800.0, 3e-4, 0.08, 0.1), 0.04),
            Self::Clay => yielding(bulk(300e3, 0.42, 1700.0, 0.3), 0.02),
            Self::Ball => bulk(2e6, 0.4, 300.0, 0.005),
            Self::Hemp => laid(bulk(80e6, 0.3, 900.0, 0.2), 200),
            Self::Nylon => laid(bulk(50e6, 0.3, 800.0, 0.1), 200),
            Self::Wire => yielding(bulk(400e6, 0.3, 2700.0, 0.1), 0.02),
        }
    }
}

/// What a body is made of.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[serde(untagged)]
pub enum MaterialChoice {
    /// A preset as it is.
    Preset(Preset),
    /// A preset with some of its values replaced.
    Table(MaterialTable),
}

/// A preset with some of its values replaced. Each default is the preset's value.
#[skip_serializing_none]
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct MaterialTable {
    /// Gives the values that are left out, and the look. Default: that of the body's kind.
    pub preset: Option<Preset>,
    /// Young's modulus of a solid, network or rope, Pa. Substeps grow with its square root; past
    /// `max_substeps` the body comes out softer, with a warning.
    #[schemars(range(min = 1e-3, max = 1e13))]
    pub young: Option<f64>,
    /// Poisson's ratio: 0 does not bulge when squeezed, 0.5 would keep its volume exactly. Above
    /// 0.47 it needs many more substeps.
    #[schemars(range(min = 0, max = 0.499))]
    pub poisson: Option<f64>,
    /// kg/m³. A heavy body sags more; a light one needs more substeps.
    #[schemars(range(min = 1e-3, max = 1e6))]
    pub density: Option<f64>,
    /// Of cloth or a balloon, N/m: force per width per strain. Substeps grow with its square root.
    #[schemars(range(min = 1e-6, max = 1e12))]
    pub stretch_stiffness: Option<f64>,
    /// Of cloth or a balloon, N·m. Above about 0.01 it behaves like card.
    #[schemars(range(min = 0, max = 1e9))]
    pub bend_stiffness: Option<f64>,
    /// Of cloth or a balloon, kg/m². Heavier cloth heeds the air less.
    #[schemars(range(min = 1e-6, max = 1e6))]
    pub area_density: Option<f64>,
    /// Of the body's slowest wobble: 0 rings on, 1 returns without a wobble, more creeps back.
    #[schemars(range(min = 0, max = 100))]
    pub damping_ratio: Option<f64>,
    /// How a solid, cloth, balloon or rope takes large strains.
    pub model: Option<Model>,
    /// Of cloth or a balloon, N/m. It makes it woven, with threads along its UVs, or else along x. They stiffen
    /// past 4% of stretch. A hundredth of `stretch_stiffness` drapes as fabric does.
    #[schemars(range(min = 1e-6, max = 1e12))]
    pub shear_stiffness: Option<f64>,
    /// Past this strain it keeps a dent, a bend or a crease. Most presets never yield.
    #[schemars(range(min = 1e-4, max = 10))]
    pub yield_strain: Option<f64>,
    /// Past this stretch it tears: 1 is twice its length. No preset tears.
    #[schemars(range(min = 1e-3, max = 100))]
    pub tear_strain: Option<f64>,
    /// Of a rope. With more it bends that many times as easily, and stretches no more. Most presets have 1.
    #[schemars(range(min = 1, max = 1e6))]
    pub strands: Option<u32>,
}

impl MaterialChoice {
    /// The same choice, written as a table.
    pub(crate) fn table(self) -> MaterialTable {
        match self {
            Self::Preset(preset) => MaterialTable { preset: Some(preset), ..Default::default() },
            Self::Table(table) => table,
        }
    }
}

impl MaterialTable {
    pub(crate) fn get(self, field: MaterialField) -> Option<f64> {
        match field {
            MaterialField::Young => self.young,
            MaterialField::Poisson => self.poisson,
            MaterialField::Density => self.density,
            MaterialField::StretchStiffness => self.stretch_stiffness,
            MaterialField::BendStiffness => self.bend_stiffness,
            MaterialField::AreaDensity => self.area_density,
            MaterialField::DampingRatio => self.damping_ratio,
        }
    }

    /// `base`, with the values that this table gives.
    pub(crate) fn over(self, mut base: Material) -> Material {
        for field in MaterialField::BULK.into_iter().chain(MaterialField::SHEET) {
            *base.field_mut(field) = self.get(field).unwrap_or(base.get(field));
        }
        let law = Law {
            model: self.model.unwrap_or(base.law.model),
            // A sheet is either woven or rubbery, so the one that is asked for takes the place of the preset's.
            shear_stiffness: self.shear_stiffness.or(base.law.shear_stiffness.filter(|_| !self.is_rubbery())),
            yield_strain: self.yield_strain.or(base.law.yield_strain),
            tear_strain: self.tear_strain.or(base.law.tear_strain),
            strands: self.strands.unwrap_or(base.law.strands),
        };
        Material { law, ..base }
    }

    pub(crate) fn is_rubbery(self) -> bool {
        self.model == Some(Model::NeoHookean)
    }

    /// Without the values that can change while a body runs.
    pub(crate) fn fixed_part(self) -> Self {
        let Self { preset, model, shear_stiffness, yield_strain, tear_strain, strands, .. } = self;
        Self { preset, model, shear_stiffness, yield_strain, tear_strain, strands, ..Self::default() }
    }
}
