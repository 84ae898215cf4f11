//! A clip's frames, kept on disk so that memory does not grow with its length.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use glam::{DMat3, DQuat, DVec3, Vec3};

use super::clip::{Actor, Placement, Pose, Role};

/// A pose's translation and rotation, which precede its points.
type Travel = [f64; 7];

/// Which of a body's travel to take out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum InPlace {
    /// Its centre stays where the clip starts
    All,
    /// It still rises and falls, as a prop on a floor should
    Horizontal,
}

/// When a clip's frames are taken, and what is done to them.
#[derive(Debug, Clone, Copy)]
pub struct Timing {
    /// The simulation's time at frame 0, in seconds.
    pub start: f64,
    pub fps: f64,
    /// The frames are 0 to this, both included.
    pub last_frame: usize,
    /// To close a loop, this many frames at the end fade into those that led up to frame 0, so that
    /// both the shape and its speed carry on across the seam. Before time 0 the first shape holds.
    pub loop_frames: usize,
    pub in_place: Option<InPlace>,
}

impl Timing {
    /// The simulation's time at each frame to be recorded, the lead-in of a loop first.
    pub fn times(self) -> impl Iterator<Item = f64> {
        let frames = -(self.loop_frames as i64)..=self.last_frame as i64;
        frames.map(move |frame| (self.start + frame as f64 / self.fps).max(0.0))
    }
}

pub struct Recording {
    pub actors: Vec<Actor>,
    pub timing: Timing,
    spool: File,
    /// Where each actor starts within a frame, then the length of a frame, in bytes.
    offsets: Vec<u64>,
    /// Each actor's first shape, which its rotation is measured from, and its latest rotation.
    references: Vec<(Vec<DVec3>, DQuat)>,
}

impl Recording {
    pub fn new(actors: Vec<Actor>, timing: Timing, spool: File) -> Self {
        let mut offsets = vec![0];
        for actor in &actors {
            let points = match actor.role {
                Role::Soft { .. } => size_of_val(actor.mesh.positions.as_slice()),
                Role::Rigid => 0,
            };
            offsets.push(offsets[offsets.len() - 1] + (size_of::<Travel>() + points) as u64);
        }
        Self { references: vec![(Vec::new(), DQuat::IDENTITY); actors.len()], actors, timing, spool, offsets }
    }

    pub fn frames(&self) -> usize {
        self.timing.last_frame + 1
    }

    /// Adds the frame for the next of [`Timing::times`]: a placement for each actor.
    pub fn push(&mut self, placements: &[Placement]) -> io::Result<()> {
        let mut bytes = Vec::new();
        for (placement, (reference, rotation)) in placements.iter().zip(&mut self.references) {
            let (translation, points) = match placement {
                Placement::Rigid(translation, turn) => {
                    *rotation = *turn;
                    (*translation, Vec::new())
                }
                Placement::Vertices(vertices) => {
                    let center = vertices.iter().sum::<DVec3>() / vertices.len().max(1) as f64;
                    let shape: Vec<DVec3> = vertices.iter().map(|&v| v - center).collect();
                    if reference.is_empty() {
                        reference.clone_from(&shape);
                    }
                    *rotation = best_rotation(reference, &shape, *rotation);
                    let back = DMat3::from_quat(rotation.inverse());
                    (center, shape.iter().map(|&v| (back * v).as_vec3()).collect())
                }
            };
            bytes.extend(bytemuck::bytes_of(&translation));
            bytes.extend(bytemuck::bytes_of(rotation));
            bytes.extend(bytemuck::cast_slice::<Vec3, u8>(&points));
        }
        self.spool.write_all(&bytes)
    }

    /// An actor in a frame of the finished clip: kept in place and closed into a loop, if asked.
    pub fn pose(&self, actor: usize, frame: usize) -> io::Result<Pose> {
        let Timing { last_frame, loop_frames, .. } = self.timing;
        let mut pose = self.placed(actor, frame + loop_frames)?;
        if frame + loop_frames > last_frame {
            let faded = frame + loop_frames - last_frame;
            let lead_in = self.placed(actor, faded)?;
            let progress = faded as f64 / loop_frames as f64;
            let share = progress * progress * (3.0 - 2.0 * progress);
            pose.translation = pose.translation.lerp(lead_in.translation, share);
            pose.rotation = pose.rotation.slerp(lead_in.rotation, share).normalize();
            for (point, goal) in pose.points.iter_mut().zip(lead_in.points) {
                *point = point.lerp(goal, share as f32);
            }
        }
        Ok(pose)
    }

    fn placed(&self, actor: usize, record: usize) -> io::Result<Pose> {
        let Actor { mesh, role, .. } = &self.actors[actor];
        let (mut translation, rotation) = self.travel(actor, record)?;
        let mut points = mesh.positions.clone();
        if *role != Role::Rigid {
            (&self.spool).read_exact(bytemuck::cast_slice_mut(&mut points))?;
            translation -= self.removed_travel(*role, record)?;
        }
        Ok(Pose { translation, rotation, points })
    }

    fn removed_travel(&self, role: Role, record: usize) -> io::Result<DVec3> {
        let axes = match self.timing.in_place {
            None => return Ok(DVec3::ZERO),
            Some(InPlace::All) => DVec3::ONE,
            Some(InPlace::Horizontal) => DVec3::new(1.0, 0.0, 1.0),
        };
        let leader = self.actors.iter().take_while(|a| a.role != role).count();
        let start = self.travel(leader, self.timing.loop_frames)?.0;
        Ok((self.travel(leader, record)?.0 - start) * axes)
    }

    /// Leaves the file at the actor's points.
    fn travel(&self, actor: usize, record: usize) -> io::Result<(DVec3, DQuat)> {
        let mut spool = &self.spool;
        let frame_bytes = self.offsets[self.actors.len()];
        let start = record as u64 * frame_bytes + self.offsets[actor];
        spool.seek(SeekFrom::Start(start))?;
        let mut travel = Travel::default();
        spool.read_exact(bytemuck::bytes_of_mut(&mut travel))?;
        Ok((DVec3::from_slice(&travel), DQuat::from_slice(&travel[3..])))
    }
}

/// The rotation that carries `from` nearest to `to`, both centred.
///
/// Starting at `guess`, it turns along the torque of springs between matching points. Unlike a
/// polar decomposition this stays continuous for flat, thin and inverted shapes. It need not be
/// exact: what it misses stays in the shape.
fn best_rotation(from: &[DVec3], to: &[DVec3], guess: DQuat) -> DQuat {
    let mut moments = [DVec3::ZERO; 3];
    for (from, &to) in from.iter().zip(to) {
        (0..3).for_each(|axis| moments[axis] += to * from[axis]);
    }
    let stiffness: f64 = moments.iter().map(|moment| moment.length()).sum();
    let mut rotation = guess;
    for _ in 0..200 {
        let pull = |axis: usize| (rotation * DVec3::AXES[axis]).cross(moments[axis]);
        let turn = (0..3).map(pull).sum::<DVec3>() / stiffness;
        if !turn.is_finite() || turn.length() < 1e-9 {
            break;
        }
        rotation = (DQuat::from_scaled_axis(turn) * rotation).normalize();
    }
    rotation
}
