//! Bodies: the things that are simulated.

use glam::{DAffine3, DVec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::contact::Contact;
use super::kind::Kind;
use super::look::LookDef;
use super::material::{Material, MaterialChoice, Preset};
use super::region::Region;
use super::seam::Seam;
use super::selector::Pin;
use super::shape::{Placement, Shape, unit_scale};
use super::spring::{Masses, Repulsion, Spring};
use super::vector::{Angles, Factors, LONGEST, SHORTEST, Vector, Vectors};
use super::wear::Wear;

/// A soft or a rigid body.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[schemars(rename = "Body")]
pub struct BodyDef {
    /// Names it in output, tracks and `--set`. Default: `body1`, `body2`, and so on.
    #[serde(default)]
    pub name: String,
    #[serde(flatten)]
    pub placement: Placement,
    /// How the shape is simulated. Default: `"cloth"` for a sheet or tube, `"network"` for points
    /// or a scaffold, `"rope"` and `"blob"` for those shapes, otherwise `"solid"`.
    pub kind: Option<Kind>,
    /// Cells along the longest side. Twice as many cost a solid about 16 times the time, and cloth
    /// 8 times. Of a rigid body it sets how finely a detailed shape collides. Default: chosen from the kind
    /// and shape.
    #[schemars(range(min = 1, max = 4096))]
    pub resolution: Option<u32>,
    /// A preset's name, or a table of values. Default: `"gummy"`; `"cotton"` for cloth, `"latex"`
    /// for a balloon, `"jelly"` for a blob or with `jiggle`, and `"rubber"` for a rigid body, which takes only the
    /// density and look.
    pub material: Option<MaterialChoice>,
    /// At the start, m/s.
    #[serde(default, with = "Vector")]
    pub velocity: DVec3,
    /// At the start, degrees a second about the centre of mass.
    #[serde(default, with = "Angles")]
    pub spin: DVec3,
    /// Starts it squashed, or mirrored if negative, about its centre. The rest shape is unchanged.
    #[serde(default = "unit_scale", with = "Factors")]
    pub start_scale: DVec3,
    /// Parts that are held in place.
    #[serde(default, rename = "pin")]
    pub pins: Vec<Pin>,
    /// Named parts, whose position and orientation are reported. Each may have its own material and look.
    #[serde(default)]
    pub regions: Vec<Region>,
    /// Cloth and balloons: edges that are sewn together.
    #[serde(default, rename = "seam")]
    pub seams: Vec<Seam>,
    /// `false` lets the body pass through itself, which is faster.
    #[serde(default = "yes")]
    pub self_contact: bool,
    /// No particle moves faster than this, m/s. Default: no limit.
    #[schemars(range(min = 1e-6, max = 1e6))]
    pub max_speed: Option<f64>,

    /// Solids and scaffolds: `false` leaves only the springs along the axes, so that it shears and
    /// collapses.
    #[serde(default = "yes")]
    pub diagonals: bool,
    /// Solids: whether the visible surface or the lattice collides.
    #[serde(default)]
    pub collide_with: CollideWith,
    /// Solids: a shape to show and collide in place of the body's own, placed in the body's frame.
    /// Default: the body's own shape.
    pub skin: Option<Placement>,

    /// Networks made from a mesh: particles nearer than this are joined by springs, m. Their
    /// number grows with its cube. Default: chosen from the spacing of the particles.
    #[schemars(range(min = SHORTEST, max = LONGEST))]
    pub link_distance: Option<f64>,
    /// Points: kg, one number for each point alike or a list. Default: 1.
    pub masses: Option<Masses>,
    /// Points: a starting velocity for each, m/s, added to `velocity`.
    #[serde(default, with = "Vectors")]
    pub velocities: Vec<DVec3>,
    /// Points and scaffolds: the radius of a particle, m. Default: chosen from their spacing.
    #[schemars(range(min = 0, max = LONGEST))]
    pub radius: Option<f64>,
    /// Points: the springs, which are all that acts inside the body.
    #[serde(default)]
    pub springs: Vec<Spring>,
    /// Networks: pushes apart particles that come close. Default: none.
    pub repulsion: Option<Repulsion>,
    /// Networks: letters drawn on the particles, one each, in order. Default: none.
    pub labels: Option<String>,
    /// Networks in a flat scene: draws the convex hull of the particles.
    #[serde(default)]
    pub hull: bool,

    /// Balloons: the gas, as a multiple of the shape's own volume. Below 1 it goes limp; high
    /// values stretch it thin. It fills gradually, and at most doubles in 0.05 s.
    /// Default: 1, unless `pressure` or `blower` is given.
    #[schemars(range(min = 0, max = 1000))]
    pub inflation: Option<f64>,
    /// Balloons: a fixed pressure over the air's, Pa, in place of `inflation`. The skin holds about
    /// `stretch_stiffness` / diameter; above that it swells to three times its size, with a warning.
    #[schemars(range(min = 0, max = 1e9))]
    pub pressure: Option<f64>,
    /// Balloons: a fan that fills it, in place of `inflation`. Air leaves through the holes in
    /// the shape, except those that are pinned all round.
    pub blower: Option<Blower>,
    /// Balloons: kg/m³; helium is 0.17. A gas lighter than the air lifts. Default: the air's.
    #[schemars(range(min = 0, max = 20_000))]
    pub gas_density: Option<f64>,

    /// Blobs: 0 is a liquid, 0.5 jelly and 1 rubber.
    #[serde(default = "usual_firmness")]
    #[schemars(range(min = 0, max = 1))]
    pub firmness: f64,
    /// Blobs: it is drawn towards the cursor in the window.
    #[serde(default)]
    pub follow_cursor: bool,

    /// Rigid bodies: kg, in place of `material.density`. Default: its volume times that density.
    #[schemars(range(min = 1e-12, max = 1e15))]
    pub mass: Option<f64>,
    /// Rigid bodies: the share of its speed that it keeps in a bounce off a collider or another rigid body.
    /// The larger of the two counts.
    #[serde(default)]
    #[schemars(range(min = 0, max = 1))]
    pub restitution: f64,

    #[serde(flatten)]
    pub wear: Wear,
    #[serde(flatten)]
    pub contact: Contact,
    #[serde(flatten)]
    pub look: LookDef,
}

fn yes() -> bool {
    true
}

pub(super) fn usual_firmness() -> f64 {
    0.5
}

/// What a solid collides through.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[serde(rename_all = "snake_case")]
pub enum CollideWith {
    /// Its visible surface.
    #[default]
    Skin,
    /// The outside of its lattice.
    Cage,
}

/// A fan whose flow falls as the pressure rises.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[serde(default)]
pub struct Blower {
    /// Flow against no pressure, m³/s. 0 turns it off.
    #[schemars(range(min = 0, max = 1e6))]
    pub flow: f64,
    /// The pressure at which the flow stops, Pa. Too much stretches the fabric.
    #[schemars(range(min = 0, max = 1e9))]
    pub max_pressure: f64,
}

impl Default for Blower {
    fn default() -> Self {
        Self { flow: 1.0, max_pressure: 200.0 }
    }
}

/// What fills a balloon.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Gas {
    /// A multiple of the shape's volume.
    Inflation(f64),
    /// Pa over the air's pressure.
    Pressure(f64),
    Blower(Blower),
}

impl BodyDef {
    /// The shape at the origin, with every other value at its default.
    pub fn new(shape: Shape) -> Self {
        Self {
            name: String::new(),
            placement: Placement::new(shape),
            kind: None,
            resolution: None,
            material: None,
            velocity: DVec3::ZERO,
            spin: DVec3::ZERO,
            start_scale: unit_scale(),
            pins: Vec::new(),
            regions: Vec::new(),
            seams: Vec::new(),
            self_contact: yes(),
            max_speed: None,
            diagonals: yes(),
            collide_with: CollideWith::default(),
            skin: None,
            link_distance: None,
            masses: None,
            velocities: Vec::new(),
            radius: None,
            springs: Vec::new(),
            repulsion: None,
            labels: None,
            hull: false,
            inflation: None,
            pressure: None,
            blower: None,
            gas_density: None,
            firmness: usual_firmness(),
            follow_cursor: false,
            mass: None,
            restitution: 0.0,
            wear: Wear::default(),
            contact: Contact::default(),
            look: LookDef::default(),
        }
    }

    /// The shape that is seen: its `skin` if it has one.
    pub(crate) fn visible_placement(&self) -> &Placement {
        self.skin.as_ref().unwrap_or(&self.placement)
    }

    /// Where that is put in the world.
    pub(crate) fn visible_pose(&self) -> DAffine3 {
        self.placement.pose() * self.skin.as_ref().map_or(DAffine3::IDENTITY, Placement::pose)
    }

    /// The kind that is given, or else the one that suits the shape.
    pub(crate) fn kind(&self) -> Kind {
        self.kind.unwrap_or(Kind::suiting(&self.placement.shape, false)[0])
    }

    pub(crate) fn is_rigid(&self) -> bool {
        self.kind() == Kind::Rigid
    }

    /// The preset that is named, or else the kind's.
    pub(crate) fn preset(&self) -> Preset {
        let named = self.material.and_then(|choice| choice.table().preset);
        named.unwrap_or(if self.wear.jiggle { Preset::Jelly } else { self.kind().preset() })
    }

    /// The preset's values, with those that are replaced.
    pub(crate) fn material(&self) -> Material {
        let base = self.preset().material();
        self.material.map_or(base, |choice| choice.table().over(base))
    }

    /// Its own material, and those of its regions.
    pub(crate) fn materials(&self) -> impl Iterator<Item = Material> {
        let own = self.material();
        std::iter::once(own).chain(self.regions.iter().filter_map(move |region| region.material(own)))
    }

    /// Whether it is of a kind that can have more than one linear material, and can come apart.
    pub(crate) fn has_elements(&self) -> bool {
        matches!(self.kind(), Kind::Solid | Kind::Cloth | Kind::Balloon | Kind::Rope) && self.diagonals
    }

    /// Whether any of it has a `tear_strain`.
    pub(crate) fn can_tear(&self) -> bool {
        self.materials().any(|material| material.law.tear_strain.is_some())
    }

    /// Whether a blade goes through it.
    pub(crate) fn can_be_cut(&self, flat: bool) -> bool {
        self.has_elements() && self.wear.worn_by.is_none() && !flat
    }

    /// Whether `material` acts on it. Points and scaffolds have only their springs.
    pub(crate) fn has_material(&self) -> bool {
        !matches!(self.placement.shape, Shape::Points(_) | Shape::Scaffold(_))
    }

    /// The gas of a balloon; `None` for the other kinds.
    pub(crate) fn gas(&self) -> Option<Gas> {
        let given = self.blower.map(Gas::Blower).or(self.pressure.map(Gas::Pressure));
        let gas = given.unwrap_or(Gas::Inflation(self.inflation.unwrap_or(1.0)));
        (self.kind() == Kind::Balloon).then_some(gas)
    }

    /// The mass of one of a body's `points`, kg.
    pub(crate) fn point_mass(&self, index: usize) -> f64 {
        match &self.masses {
            None => 1.0,
            Some(Masses::Each(mass)) => *mass,
            Some(Masses::List(masses)) => masses[index],
        }
    }

    /// The rest length of one of `springs`, m: as given, or the distance at the start.
    pub(crate) fn spring_length(&self, index: usize) -> f64 {
        let spring = &self.springs[index];
        spring.length.unwrap_or_else(|| match &self.placement.shape {
            Shape::Points(points) => {
                let [a, b] = spring.ends.map(|end| points[end as usize]);
                ((a - b) * self.placement.scale).length()
            }
            _ => 0.0,
        })
    }

    /// How many of its pins can be moved: all, unless a skeleton moves them.
    pub(crate) fn movable_pins(&self) -> usize {
        if self.wear.worn_by.is_some() { 0 } else { self.pins.len() }
    }

    /// The index in `regions` of the one with this name.
    pub(crate) fn region_index(&self, name: &str) -> Option<usize> {
        self.regions.iter().position(|region| region.name == name)
    }
}
