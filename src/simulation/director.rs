//! The CPU's half of a simulation: it follows the scene's timetable and tracks, and turns out inputs.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::DVec3;

use super::settings::Settings;
use super::timetable::{Cue, Timetable};
use crate::Result;
use crate::cook::advice;
use crate::def::WorldSetting;
use crate::scene::{CookedScene, Target};
use crate::solver::{Input, Memory};
use crate::world::{Environment, Setting, Thing, World};

/// While a scene settles, velocities also decay at this rate, 1/s. Much more, and things fall too
/// slowly to come to rest in time.
const SETTLING_DECAY: f64 = 3.0;

#[derive(Clone)]
pub struct Director {
    pub cooked: Arc<CookedScene>,
    timetable: Arc<Timetable>,
    pub world: World,
    pub settings: Settings,
    /// Frames since time 0; negative while the scene settles.
    pub frame: i64,
    /// For each stem of the names that were made up, the last number that followed it.
    pub names_made: BTreeMap<String, u64>,
    /// The scene's cuts whose time has come, and which have not been made yet.
    pub due_cuts: Vec<usize>,
    /// The scene's tables that are known to be softer than asked.
    softened: BTreeSet<usize>,
}

impl Director {
    /// With what the scene has at its start. `memory` is empty.
    pub fn new(cooked: Arc<CookedScene>, settings: Settings, memory: Memory) -> Result<Self> {
        let def = &cooked.scene.world;
        let frame = -(def.settle * def.frame_rate).round() as i64;
        let world = World::new(def.clone(), memory, frame as f64 / def.frame_rate);
        let mut director = Self { settings, ..Self::around(world, cooked, frame) };
        director.follow(0).map(|()| director)
    }

    /// Takes a world as it is, at this frame of a scene.
    pub fn around(world: World, cooked: Arc<CookedScene>, frame: i64) -> Self {
        let def = &cooked.scene.world;
        let is_soft = |entry: &usize| advice::softness(def, "", &cooked.stiffnesses[*entry], cooked.substeps).is_some();
        Self {
            timetable: Arc::new(Timetable::new(&cooked)),
            world,
            frame,
            names_made: BTreeMap::new(),
            due_cuts: Vec::new(),
            softened: (0..cooked.stiffnesses.len()).filter(is_soft).collect(),
            settings: Settings::new(cooked.clone()),
            cooked,
        }
    }

    pub fn time(&self) -> f64 {
        self.frame as f64 / self.world.def.frame_rate
    }

    /// The input of the next frame. Once that is on its way, [`Self::keep_appointments`] is due.
    pub fn next(&mut self) -> Input {
        let (time, duration, settings) = (self.time(), self.world.def.frame_rate.recip(), &self.settings);
        settings.driven(time + duration).into_iter().for_each(|(setting, value)| self.world.set(setting, value));
        let midway = |setting| settings.of_world(setting, time + duration / 2.0).x;
        let environment = Environment {
            time,
            gravity: [time, time + duration].map(|time| settings.of_world(WorldSetting::Gravity, time)),
            wind: [time, time + duration].map(|time| settings.wind(time)),
            air_density: midway(WorldSetting::AirDensity),
            decay: midway(WorldSetting::VelocityDecay) + if self.frame < 0 { SETTLING_DECAY } else { 0.0 },
        };
        self.frame += 1;
        self.world.advance(&environment)
    }

    /// Adds and removes what the scene says to at this time.
    pub fn keep_appointments(&mut self) -> Result<()> {
        if self.frame > 0 { self.follow(self.frame as u64) } else { Ok(()) }
    }

    fn follow(&mut self, frame: u64) -> Result<()> {
        let timetable = self.timetable.clone();
        timetable.at(frame).map_or(Ok(()), |cue| self.admit(cue, frame == 0))
    }

    /// Does what a cue says. The world's first also puts up its walls.
    pub fn admit(&mut self, cue: &Cue, is_first: bool) -> Result<()> {
        let Cue { removals, colliders, bodies, skins, attachments, cuts } = cue;
        self.due_cuts.extend(cuts);
        removals.iter().for_each(|&thing| self.world.remove(thing));
        let driven = self.settings.driven(self.time());
        self.world.change(|world| {
            let is_new: Vec<bool> = driven.iter().map(|(setting, _)| !world.has(setting.thing())).collect();
            world.add_colliders(colliders.iter().cloned());
            if is_first {
                world.add_walls();
            }
            bodies.iter().cloned().for_each(|body| world.add_body(body));
            skins.iter().cloned().for_each(|skin| world.add_skin(skin));
            // A thing starts where its tracks have it, and is taken hold of there.
            let mut arrivals: BTreeSet<Thing> = BTreeSet::new();
            for (&(setting, value), _) in driven.iter().zip(is_new).filter(|(_, is_new)| *is_new) {
                world.set(setting, value);
                arrivals.insert(setting.thing());
            }
            world.arrive(&arrivals);
            attachments.iter().for_each(|attachment| world.add_attachment(attachment));
        })
    }

    /// Takes the place of any track.
    pub fn set_target(&mut self, target: Target, value: DVec3) {
        self.settings.set_target(target, value);
        self.settings.for_copies(target, value).into_iter().for_each(|(setting, value)| self.world.set(setting, value));
    }

    /// The same for one thing.
    pub fn set_own(&mut self, setting: Setting, value: DVec3) {
        // The world keeps the value. Only the scene's things have tracks to overrule, or come back at a reset.
        if setting.thing().number() < self.cooked.next_id() {
            self.settings.set_own(setting, value);
        }
        self.world.set(setting, value);
    }

    /// For the bodies that have become softer than asked: one warning for all the copies of a table.
    pub fn take_warnings(&mut self) -> Vec<String> {
        let warnings = self.world.take_softened().into_iter().filter_map(|(id, doubt)| {
            match self.cooked.bodies.get(id.0 as usize) {
                None => Some(doubt.message),
                Some(body) => {
                    let warning = || self.cooked.scene.warning(format_args!("body.{}", body.entry), doubt);
                    self.softened.insert(body.entry).then(warning)
                }
            }
        });
        warnings.collect()
    }
}
