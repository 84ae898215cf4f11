//! Works out what the GPU is told for each frame.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::hand::Hand;
use super::movers::Movers;
use super::settings::Settings;
use crate::model::{Live, Model, Spring, Stiffness, Structure, softness_warning, substeps_for};
use crate::scene::Target;
use crate::solver::tuning::{self, Pace};
use crate::solver::{Input, Packed, Patch, shared, written_ends};

/// While a scene settles, velocities also decay at this rate, 1/s.
const SETTLING_DECAY: f64 = 3.0;

/// A body as it was tuned for the last frame.
pub struct Tuned {
    pub live: Live,
    pub stiffness: Stiffness,
    /// Its hand-written springs as they act, at the end of the frame.
    pub springs: Vec<Spring>,
    ends: Option<Patch>,
    warned: bool,
}

pub struct Director {
    model: Arc<Model>,
    pub settings: Settings,
    pub hand: Hand,
    movers: Movers,
    pub tuned: Vec<Tuned>,
    /// Velocity to add to each body in the next frame.
    pub kicks: Vec<Vec3>,
    pub substeps: u32,
    /// Frames since time 0; negative while the scene settles.
    pub frame: i64,
    gas_turn: u32,
    /// For how many more frames the colliders' points must be placed.
    restless: u32,
    pub warnings: Vec<String>,
}

impl Director {
    pub fn new(model: Arc<Model>, settings: Settings) -> Self {
        let scene = &model.scene;
        let tuned = model.bodies.iter().enumerate().map(|(index, body)| {
            let live = Live::read(scene, index, &|target| settings.at(target, 0.0));
            let stiffness = Stiffness::of(scene, body, &live);
            let warned = softness_warning(scene, index, &stiffness, model.substeps).is_some();
            let springs =
                tuning::soften(body, &stiffness, (scene.world.frame_rate * f64::from(model.substeps)).recip());
            Tuned { live, stiffness, springs, ends: None, warned }
        });
        Self {
            tuned: tuned.collect(),
            movers: Movers::new(&model, &settings),
            hand: Hand::default(),
            kicks: vec![Vec3::ZERO; model.bodies.len()],
            substeps: model.substeps,
            frame: -(scene.world.settle * scene.world.frame_rate).round() as i64,
            gas_turn: 0,
            restless: 1,
            warnings: Vec::new(),
            settings,
            model,
        }
    }

    pub fn time(&self) -> f64 {
        self.frame as f64 / self.model.scene.world.frame_rate
    }

    /// Brings the bodies' settings to the end of the frame, and returns them as they were.
    fn retune(&mut self, end: f64) -> Vec<Live> {
        let scene = &self.model.scene;
        let mut before = Vec::new();
        for (index, (tuned, body)) in self.tuned.iter_mut().zip(&self.model.bodies).enumerate() {
            before.push(tuned.live);
            if self.settings.varies[index] {
                let mut stiffer = Live::read(scene, index, &|target| self.settings.at(target, end));
                let earlier = std::mem::replace(&mut tuned.live, stiffer).material;
                stiffer.material.young = stiffer.material.young.max(earlier.young);
                stiffer.material.stretch_stiffness = stiffer.material.stretch_stiffness.max(earlier.stretch_stiffness);
                tuned.stiffness = Stiffness::of(scene, body, &stiffer);
            }
        }
        before
    }

    /// Rewrites a body's hand-written springs, whose lengths go steadily to their new values.
    fn rewrite_springs(&mut self, index: usize, table: u32, pace: Pace) {
        let (body, end) = (&self.model.bodies[index], self.time() + pace.duration);
        let tuned = &mut self.tuned[index];
        let mut springs = tuning::soften(body, &tuned.stiffness, pace.h);
        let mut growth = vec![0.0; self.model.scene.bodies[index].springs.len()];
        for (i, growth) in growth.iter_mut().enumerate() {
            let length = |time| {
                self.settings
                    .given_or_tracked(Target::SpringLength(index, i), time)
                    .map_or(springs[i].rest, |l| l.x as f32)
            };
            let (from, to) = (if tuned.ends.is_some() { tuned.springs[i].rest } else { length(0.0) }, length(end));
            (springs[i].rest, *growth) = (from, (to - from) / pace.duration as f32);
        }
        tuned.ends = Some((table, Arc::new(written_ends(table, body, &springs, &growth))));
        springs.iter_mut().zip(growth).for_each(|(spring, growth)| spring.rest += growth * pace.duration as f32);
        tuned.springs = springs;
    }

    pub fn next(&mut self, packed: &Packed) -> Input {
        let model = self.model.clone();
        let (scene, time) = (&model.scene, self.time());
        let duration = scene.world.frame_rate.recip();
        let before = self.retune(time + duration);
        let substeps =
            substeps_for(&scene.world, self.tuned.iter().map(|t| t.stiffness.substeps(duration)).fold(1.0, f64::max));
        let h = duration / f64::from(substeps);
        let slow_every = self.tuned.iter().map(|tuned| tuning::slow_every(&tuned.stiffness, h)).min().unwrap_or(1);
        let air_density = self.settings.at(Target::AirDensity, time + duration / 2.0).x;
        let pace = Pace { duration, h, slow_every, air_density };

        let mut bodies = packed.bodies.clone();
        for (index, body) in model.bodies.iter().enumerate() {
            let changed = self.settings.varies[index] || substeps != self.substeps;
            if matches!(body.structure, Structure::Written(_)) && (changed || self.tuned[index].ends.is_none()) {
                self.rewrite_springs(index, bodies[index].elements, pace);
            }
            let (tuned, spec) = (&mut self.tuned[index], &scene.bodies[index]);
            tuning::tune(&mut bodies[index], spec, body, &[before[index], tuned.live], &tuned.stiffness, pace);
            bodies[index].kick = std::mem::take(&mut self.kicks[index]);
            bodies[index].flags |= if spec.follow_cursor && self.hand.cursor.is_some() { shared::FOLLOWS } else { 0 };
            if changed
                && !tuned.warned
                && let Some(warning) = softness_warning(scene, index, &tuned.stiffness, substeps)
            {
                self.warnings.push(warning);
                tuned.warned = true;
            }
        }

        let (movers, collider_speed) = self.movers.advance(&model, &self.settings, time, duration, self.hand.target);
        // One more frame after a collider stops brings its points to rest.
        self.restless = if collider_speed > 0.0 { 2 } else { self.restless };
        let (contact, placing) = (&packed.contact, self.restless > 0);
        let ramp = |value: &dyn Fn(f64) -> DVec3| {
            (value(time).as_vec3(), ((value(time + duration) - value(time)) / duration).as_vec3())
        };
        let (gravity, gravity_rate) = ramp(&|time| self.settings.at(Target::Gravity, time));
        let (wind, wind_rate) = ramp(&|time| self.settings.wind(time));
        let decay = self.settings.at(Target::VelocityDecay, time + duration / 2.0).x
            + if self.frame < 0 { SETTLING_DECAY } else { 0.0 };
        let frame = shared::Frame {
            gravity,
            gravity_rate,
            wind,
            wind_rate,
            slow_every,
            substeps,
            h: h as f32,
            duration: duration as f32,
            time: time as f32,
            air_density: air_density as f32,
            velocity_kept: (-decay * h).exp() as f32,
            freedom: Vec3::new(1.0, 1.0, f32::from(!scene.world.is_flat())),
            collider_speed: collider_speed as f32,
            cursor: self.hand.cursor.unwrap_or_default().as_vec3(),
            gas_turn: self.gas_turn,
            moving_points: if placing { contact.points.len() as u32 } else { contact.riding_points },
            levels: contact.levels[usize::from(placing)].word,
            ..Default::default()
        };
        self.restless = self.restless.saturating_sub(1);
        self.gas_turn = (self.gas_turn + substeps) % 3;
        self.substeps = substeps;
        self.frame += 1;
        let patches =
            self.tuned.iter().filter_map(|tuned| tuned.ends.clone()).chain(self.hand.patches(&model, packed)).collect();
        Input { frame, bodies, movers, patches }
    }
}
