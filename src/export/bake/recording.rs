//! A clip's frames, kept in a spool.

use std::cell::RefCell;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use glam::{DMat3, DQuat, DVec3, Vec3};

use super::clip::{Actor, Placement, Pose, Role};
use super::figure::Figure;
use super::rotation::best_rotation;
use super::spool::Spool;
use super::timing::{InPlace, Timing};
use crate::geometry::{Posture, outer, smoothstep};

/// An actor's rotation is found to this many radians.
const SETTLED: f64 = 1e-9;

/// A pose's translation and rotation, which precede its points.
type Travel = [f64; 7];

pub struct Recording {
    pub actors: Vec<Actor>,
    pub timing: Timing,
    /// Each actor's records in a row, with no space for those in which it is absent.
    spool: RefCell<Spool>,
    /// Where each actor's row starts, in bytes.
    offsets: Vec<u64>,
    /// How many records have been added.
    records: usize,
    /// Each actor's first shape, which its rotation is measured from, and its latest rotation.
    references: Vec<(Vec<DVec3>, DQuat)>,
}

impl Recording {
    pub fn new(actors: Vec<Actor>, timing: Timing, spool: Spool) -> Self {
        let mut offsets = Vec::new();
        let mut end = 0_u64;
        for actor in &actors {
            offsets.push(end);
            end = end.saturating_add(actor.records.len() as u64 * record_bytes(actor));
        }
        let references = vec![(Vec::new(), DQuat::IDENTITY); actors.len()];
        Self { actors, timing, spool: spool.into(), offsets, records: 0, references }
    }

    pub fn frames(&self) -> usize {
        self.timing.frames()
    }

    /// Adds the record for the next of [`Timing::times`]: a placement for each actor that is there.
    pub fn push(&mut self, placements: &[Option<Placement>]) -> io::Result<()> {
        for (index, placement) in placements.iter().enumerate() {
            let actor = &self.actors[index];
            match (placement, actor.records.contains(&self.records)) {
                (Some(placement), true) => self.write(index, placement)?,
                (None, true) => return Err(io::Error::other(format!("{:?} is missing from a frame", actor.name))),
                (_, false) => {}
            }
        }
        self.records += 1;
        Ok(())
    }

    fn write(&mut self, actor: usize, placement: &Placement) -> io::Result<()> {
        self.seek(actor, self.records)?;
        let (reference, rotation) = &mut self.references[actor];
        let (translation, points) = match placement {
            Placement::Rigid(translation, turn) => {
                *rotation = *turn;
                (*translation, Vec::new())
            }
            Placement::Posed(translation, turn, points) => {
                *rotation = *turn;
                (*translation, points.clone())
            }
            Placement::Vertices(vertices) => {
                let center = vertices.iter().sum::<DVec3>() / vertices.len().max(1) as f64;
                let shape: Vec<DVec3> = vertices.iter().map(|&v| v - center).collect();
                if reference.is_empty() {
                    reference.clone_from(&shape);
                }
                let moments = reference.iter().zip(&shape).fold(DMat3::ZERO, |sum, (from, to)| sum + outer(*to, *from));
                *rotation = best_rotation(moments, *rotation, SETTLED);
                let back = DMat3::from_quat(rotation.inverse());
                (center, shape.iter().map(|&v| (back * v).as_vec3()).collect())
            }
        };
        let parts = [bytemuck::bytes_of(&translation), bytemuck::bytes_of(rotation), bytemuck::cast_slice(&points)];
        self.spool.get_mut().write_all(&parts.concat())
    }

    /// An actor in a frame of the finished clip: kept in place and closed into a loop, if asked.
    /// In a frame that does not show it, it holds the pose of one that does.
    pub fn pose(&self, actor: usize, frame: usize) -> io::Result<Pose> {
        let (record, fade) = self.records_at(actor, frame);
        let mut pose = self.placed(actor, record)?;
        let Some((faded, share)) = fade else { return Ok(pose) };
        let lead_in = self.placed(actor, faded)?;
        pose.translation = pose.translation.lerp(lead_in.translation, share);
        pose.rotation = pose.rotation.slerp(lead_in.rotation, share).normalize();
        for (point, goal) in pose.points.iter_mut().zip(lead_in.points) {
            *point = point.lerp(goal, share as f32);
        }
        Ok(pose)
    }

    /// Its points in one of the frames that show it.
    pub fn points(&self, actor: usize, place: usize) -> io::Result<Vec<Vec3>> {
        Ok(self.pose(actor, self.actors[actor].shown.frame(place))?.points)
    }

    /// The skeleton that goes with the [`Self::pose`] of an actor that is this `figure`.
    pub fn posture(&self, actor: usize, figure: &Figure, frame: usize) -> Posture {
        let ((record, fade), at) = (self.records_at(actor, frame), |record| figure.posture(self.timing.time(record)));
        fade.map_or_else(|| at(record), |(faded, share)| at(record).toward(&at(faded), share))
    }

    /// The record of a frame. At the end of a loop, also the one that it fades into, and how far.
    fn records_at(&self, actor: usize, frame: usize) -> (usize, Option<(usize, f64)>) {
        let (Actor { records, shown, .. }, timing) = (&self.actors[actor], self.timing);
        let record = shown.frame(shown.place_at(frame)) + timing.loop_frames;
        // What is at only one end of a fade has nothing to fade with, and keeps its own motion.
        let is_in = |others: Range<usize>| records.start < others.end && others.start < records.end;
        if record <= timing.last_frame || !is_in(timing.fading_in()) {
            return (record, None);
        }
        let faded = record - timing.last_frame;
        if !is_in(timing.fading_out()) {
            return (faded, None);
        }
        let progress = faded as f64 / timing.loop_frames as f64;
        (record, Some((faded, smoothstep(progress))))
    }

    fn placed(&self, actor: usize, record: usize) -> io::Result<Pose> {
        let (translation, rotation) = self.travel(actor, record)?;
        let actor = &self.actors[actor];
        let mut points = actor.mesh.positions.clone();
        if actor.deforms() {
            self.spool.borrow_mut().read_exact(bytemuck::cast_slice_mut(&mut points))?;
        }
        Ok(Pose { translation: translation - self.removed_travel(actor, record)?, rotation, points })
    }

    fn removed_travel(&self, actor: &Actor, record: usize) -> io::Result<DVec3> {
        let axes = match self.timing.in_place.filter(|_| !matches!(actor.role, Role::Collider)) {
            None => return Ok(DVec3::ZERO),
            Some(InPlace::All) => DVec3::ONE,
            Some(InPlace::Horizontal) => DVec3::new(1.0, 0.0, 1.0),
        };
        let start = self.travel(actor.leader, self.timing.loop_frames)?.0;
        Ok((self.travel(actor.leader, record)?.0 - start) * axes)
    }

    /// Leaves the file at the actor's points.
    fn travel(&self, actor: usize, record: usize) -> io::Result<(DVec3, DQuat)> {
        self.seek(actor, record)?;
        let mut travel = Travel::default();
        self.spool.borrow_mut().read_exact(bytemuck::bytes_of_mut(&mut travel))?;
        Ok((DVec3::from_slice(&travel), DQuat::from_slice(&travel[3..])))
    }

    /// Goes to the nearest record that the actor has.
    fn seek(&self, index: usize, record: usize) -> io::Result<()> {
        let actor = &self.actors[index];
        let place = record.clamp(actor.records.start, actor.records.end - 1) - actor.records.start;
        let start = self.offsets[index].saturating_add(place as u64 * record_bytes(actor));
        self.spool.borrow_mut().seek(SeekFrom::Start(start)).map(drop)
    }
}

fn record_bytes(actor: &Actor) -> u64 {
    let points = if actor.deforms() { size_of_val(actor.mesh.positions.as_slice()) } else { 0 };
    (size_of::<Travel>() + points) as u64
}
