//! Works out what the GPU is told for each frame.

use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};

use super::character::Character;
use super::collider::Collider;
use super::kinematic::{Motion, NEVER, When};
use super::new::{End, Thing};
use super::state::{Roster, World};
use crate::cook::advice;
use crate::def::{BodyId, Fault};
use crate::solver::shared::{self, FOLLOWS, Frame, GRIPPED, KinematicFrame, PLACED, SQUASHED};
use crate::solver::tuning::Pace;
use crate::solver::{Block, Input, Pool, damping, plan};

/// Stands for the reach of a plane, which has no end, m.
const ENDLESS: f64 = 1e9;
/// Stands for it where a sudden turn is concerned, m.
const PLANE_LEVER: f64 = 1.0;

/// A time that is within this share of a frame of a whole number of frames is off only by rounding.
pub const FRAME_ROUNDING: f64 = 1e-6;

/// What acts on everything during one frame.
pub struct Environment {
    /// At its start, s.
    pub time: f64,
    /// At its start and at its end.
    pub gravity: [DVec3; 2],
    pub wind: [DVec3; 2],
    pub air_density: f64,
    /// Of every velocity, 1/s.
    pub decay: f64,
}

impl World {
    /// Goes on by one frame.
    pub fn advance(&mut self, environment: &Environment) -> Input {
        let (time, duration) = (environment.time, self.def.frame_rate.recip());
        // One that lets go just now must not keep its particles from one that takes hold just now.
        let start = time + FRAME_ROUNDING * duration;
        self.remove_attachments(|_, _, attachment| attachment.release.is_some_and(|release| release <= start));
        self.relist();
        self.frames += 1;
        self.memory.is_changing = true;

        self.time = time + duration;
        self.animate(self.time, duration);
        self.bodies.values_mut().for_each(|body| body.material.advance(&body.cooked));
        self.substeps = self.substeps_needed();
        let h = self.substep();
        let paces = self.paces(environment.air_density, environment.decay);
        let longest_step = paces.iter().map(|pace| pace.h).fold(h, f64::max);
        let has_strides = longest_step > h;
        // A body that strides may come to its slow steps in any of the world's.
        let slow_every = paces.first().filter(|_| !has_strides).map_or(1, |pace| pace.slow_every);
        let (mut bodies, damp_every) = self.advance_bodies(&paces);
        self.dress(&mut bodies, duration);
        let poses = self.poses(When::Next);
        let (kinematics, collider_speed) = self.advance_kinematics(time, duration);
        let jolt = self.jolt(&kinematics);

        // One more frame after a collider stops brings its points to rest.
        let has_new_colliders = std::mem::take(&mut self.has_new_colliders);
        self.restless = if collider_speed > 0.0 { 2 } else { self.restless.max(has_new_colliders.into()) };
        let (tables, places_colliders) = (&self.tables, self.restless > 0);
        let ramp = |[from, to]: [DVec3; 2]| (from.as_vec3(), ((to - from) / duration).as_vec3());
        let ((gravity, gravity_rate), (wind, wind_rate)) = (ramp(environment.gravity), ramp(environment.wind));
        let mut frame = Frame {
            gravity,
            gravity_rate,
            wind,
            wind_rate,
            slow_every,
            damp_every,
            has_strides: has_strides.into(),
            longest_step: longest_step as f32,
            may_sleep: self.def.sleep.into(),
            substeps: self.substeps,
            h: h as f32,
            duration: duration as f32,
            time: time as f32,
            air_density: environment.air_density as f32,
            velocity_kept: (-environment.decay * h).exp() as f32,
            freedom: Vec3::new(1.0, 1.0, f32::from(!self.def.is_flat())),
            collider_speed: collider_speed as f32,
            cursor: self.hand.cursor.unwrap_or_default().as_vec3(),
            max_refinement: self.def.max_refinement as f32,
            jolt,
            iterations: if tables.at.rigid_count > 0 { plan::iterations(h as f32) } else { 0 },
            measures_forces: self.measures_forces.into(),
            point_task_count: if places_colliders { tables.point_task_count } else { tables.at.soft_point_task_count },
            levels: if places_colliders { tables.all_levels.word } else { tables.soft_levels.word },
            number: self.frames,
            has_fresh_surfaces: self.surfaces.values().any(|surface| surface.born == self.frames).into(),
            has_new_colliders: has_new_colliders.into(),
            ..Frame::default()
        };
        plan::cut(&mut frame, tables.features, tables.has_thin);
        frame.is_stirred = (self.stir(&frame, &mut bodies, &kinematics, time + duration) || places_colliders).into();
        self.last_kinematics.clone_from(&kinematics);
        self.restless = self.restless.saturating_sub(1);
        Input { poses, ..self.input(frame, bodies, kinematics) }
    }

    /// Whether the buffers lack something that has been done since the last input.
    pub fn is_ahead(&self) -> bool {
        self.is_unlisted || self.memory.has_edits() || !self.unwired.is_empty()
    }

    /// Whether a picture would lack something: a thing has come, gone or been teleported since the last input.
    pub fn is_out_of_sight(&self) -> bool {
        let is_placed = self.is_unlisted && self.bodies().any(|body| body.start.is_some());
        self.listed_version != self.version || is_placed || self.has_new_poses
    }

    /// An input that only brings the buffers up to date.
    pub fn catch_up(&mut self) -> Input {
        self.relist();
        let input = self.input(Frame { slow_every: 1, ..Frame::default() }, self.tables.bodies.clone(), Vec::new());
        Input { poses: self.poses(When::Now), ..input }
    }

    /// Of the last input.
    pub fn roster(&self) -> &Arc<Roster> {
        &self.roster
    }

    /// The bodies that are softer than asked, each only once.
    pub fn take_softened(&mut self) -> Vec<(BodyId, Fault)> {
        let unreported = self.bodies.values_mut().filter(|body| !body.material.is_reported);
        let softened = unreported.filter_map(|body| {
            let doubt = advice::softness(&self.def, &body.name, &body.material.stiffness, self.substeps)?;
            body.material.is_reported = true;
            Some((body.id, doubt))
        });
        softened.collect()
    }

    fn input(&mut self, frame: Frame, bodies: Vec<shared::Body>, kinematics: Vec<KinematicFrame>) -> Input {
        Input {
            sizes: self.memory.sizes(),
            edits: self.memory.take_edits(),
            tables: self.tables.clone(),
            frame,
            bodies,
            kinematics,
            poses: Vec::new(),
        }
    }

    /// Returns their records, and after how many of the world's substeps some body has to be damped, or 0.
    fn advance_bodies(&mut self, paces: &[Pace]) -> (Vec<shared::Body>, u32) {
        let (mut records, h) = (self.tables.bodies.clone(), self.substep());
        let mut offers = Vec::new();
        for (body, &pace) in self.bodies.values_mut().zip(paces) {
            let record = &mut records[body.resident.slot.start as usize];
            if let Some(start) = body.start.take() {
                record.flags |= PLACED | if start.is_squashed { SQUASHED } else { 0 };
                body.material.start_filling(start.swelling);
            }
            body.material.apply(&mut self.memory, &body.resident, pace, record);
            std::mem::take(&mut body.nudge).apply(record);
            record.flags |= if body.cooked.def.follow_cursor && self.hand.cursor.is_some() { FOLLOWS } else { 0 };
            let is_gripped = self.hand.grips().any(|grip| grip.body == body.id && grip.joint.is_some());
            record.flags |= if is_gripped { GRIPPED } else { 0 };
            body.is_as_cooked = false;
            let every = damping::damp_every(record, &body.material.stiffness, pace.h);
            if every < (pace.duration / pace.h).round() as u32 {
                record.damp_every = every;
                offers.push((f64::from(every) * (pace.h / h)) as u32);
            }
        }
        (records, offers.into_iter().min().unwrap_or(0))
    }

    /// The most that a point of a collider or a pin has changed its velocity since the last frame, m/s.
    fn jolt(&self, kinematics: &[KinematicFrame]) -> f32 {
        let colliders = self.colliders.values().map(|it| (it.kinematic, it.cooked.reach.unwrap_or(PLANE_LEVER) as f32));
        let pins = self
            .bodies()
            .flat_map(|body| body.pins.iter().map(|pin| (pin.kinematic, body.cooked.shape.extent.max_element() / 2.0)));
        let change = |(slot, lever): (Block, f32)| {
            let now = &kinematics[slot.start as usize];
            let before = self.last_kinematics.get(slot.start as usize).copied().unwrap_or_default();
            now.velocity.distance(before.velocity) + now.spin.distance(before.spin) * lever
        };
        colliders.chain(pins).map(change).fold(0.0, f32::max)
    }

    /// Returns their records, and the speed of the fastest point of any collider.
    fn advance_kinematics(&mut self, time: f64, duration: f64) -> (Vec<KinematicFrame>, f64) {
        let mut records = vec![KinematicFrame::default(); self.extent(Pool::Kinematics) as usize];
        let mut fastest: f64 = 0.0;
        let poses = [When::Now, When::Next].map(|when| self.collider_poses(when));
        for collider in self.colliders.values() {
            let motion = Motion::new(|when| poses[when as usize][&collider.id] * collider.cooked.offset, duration);
            let surface = &self.surfaces[&Thing::Collider(collider.id)];
            let rigid_speed = || motion.speed(collider.cooked.reach.unwrap_or(ENDLESS));
            let speed = collider.character.as_ref().map_or_else(rigid_speed, Character::speed);
            let record = collider.record(&motion, &surface.record, surface.slot.start);
            records[collider.kinematic.start as usize] = KinematicFrame { speed: speed as f32, ..record };
            fastest = fastest.max(speed);
            for (slot, capsule) in collider.capsules(record, duration) {
                records[slot as usize] = capsule;
                fastest = fastest.max(capsule.speed.into());
            }
        }
        for (body, (index, pin)) in
            self.bodies().flat_map(|body| body.pins.iter().enumerate().map(move |pin| (body, pin)))
        {
            records[pin.kinematic.start as usize] = Motion::new(|when| body.pin_pose(index, when), duration).record();
        }
        for attachment in self.attachments.values() {
            let (slot, motion) = match (attachment.kinematic, attachment.to) {
                (Some(slot), End::Collider(id)) => {
                    let mount = |when| self.colliders[&id].mount(poses[when as usize][&id], attachment.bone, when);
                    (slot, Motion::new(mount, duration))
                }
                (Some(slot), End::Point(point)) => (slot, Motion::still(DAffine3::from_translation(point))),
                _ => continue,
            };
            let release = attachment.release.map_or(NEVER, |release| release - time) as f32;
            records[slot.start as usize] = KinematicFrame { release, ..motion.record() };
        }
        // The hand is only ever somewhere to head for.
        for grip in self.hand.grips() {
            records[grip.kinematic.start as usize] =
                Motion::still(DAffine3::from_translation(grip.target + grip.offset)).record();
        }
        self.colliders.values_mut().for_each(Collider::arrive);
        self.bodies.values_mut().flat_map(|body| &mut body.pins).for_each(|pin| pin.posed.arrive());
        (records, fastest)
    }
}
