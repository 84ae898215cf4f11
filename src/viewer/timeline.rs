//! What has run, so that any frame of it can be shown again.
//!
//! It keeps checkpoints, and a log of what the user did. A frame is reached by restoring the checkpoint before it
//! and running on from there, which gives the same bits as it did the first time. To stay within their budget, the
//! checkpoints thin out with their distance from the frame that is shown.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use glam::DVec3;
use web_time::Instant;

use super::theme::IN_BROWSER;
use crate::Result;
use crate::def::Blade;
use crate::scene::{CookedScene, Scene};
use crate::simulation::{Checkpoint, Hit, Simulation, Travel};

/// Bytes for the checkpoints and the log together. A state of more than half of it is not saved. A phone
/// closes a page that takes much more than a browser is given here.
pub const BUDGET: u64 = if IN_BROWSER { 128 << 20 } else { 512 << 20 };
/// Frames between checkpoints near the present. With more, a step back waits longer; with fewer, playing is slower.
const INTERVAL: u64 = 10;
/// However small they are, since each has a dozen buffers for the driver to keep track of.
const MAX_CHECKPOINTS: usize = 200;
/// About the memory that an edited scene takes: for a byte of its text, for each of its things, and for each
/// particle of a body that was restyled, or each particle and vertex of one that was cooked again.
const BYTES_FOR_TEXT: usize = 32;
const BYTES_FOR_THING: usize = 512;
const BYTES_RESTYLED: usize = 32;
const BYTES_COOKED: usize = 256;

/// What the user does to a simulation between two frames.
pub enum Action {
    Grab(Hit),
    DragTo(DVec3),
    TogglePin,
    Release,
    Cut(Blade),
    Cursor(Option<DVec3>),
    Revise(Arc<CookedScene>, Travel),
}

impl Action {
    async fn apply(&self, simulation: &mut Simulation) -> Result<()> {
        match self {
            Self::Grab(hit) => simulation.grab_async(hit).await?,
            Self::DragTo(point) => simulation.drag_to(*point),
            Self::TogglePin => simulation.toggle_pin(),
            Self::Release => simulation.release(),
            Self::Cut(blade) => drop(simulation.cut_async(blade).await?),
            Self::Cursor(point) => simulation.set_cursor(*point),
            Self::Revise(cooked, travel) => simulation.revise(cooked.clone(), *travel).await?,
        }
        Ok(())
    }

    /// What it takes to keep it, beside the scene that it was done to.
    fn bytes(&self, before: &CookedScene) -> u64 {
        let Self::Revise(cooked, _) = self else { return size_of::<Entry>() as u64 };
        let bodies = cooked.bodies.chunk_by(|a, b| a.entry == b.entry).map(|copies| {
            let (name, body) = (&copies[0].new.name, &copies[0].new.cooked);
            match before.body_called(name).map(|it| &it.new.cooked) {
                Some(old) if Arc::ptr_eq(old, body) => 0,
                Some(old) if Arc::ptr_eq(&old.surface, &body.surface) => BYTES_RESTYLED * body.rest.len(),
                _ => BYTES_COOKED * (body.rest.len() + body.surface.mesh.positions.len()),
            }
        });
        let tables = BYTES_FOR_TEXT * cooked.scene.text_length() + BYTES_FOR_THING * cooked.next_id() as usize;
        (tables + bodies.sum::<usize>()) as u64
    }
}

struct Entry {
    /// It was done after this many frames.
    frame: u64,
    action: Action,
    bytes: u64,
}

struct Kept {
    state: Checkpoint,
    /// How many of its own frame's actions had been done.
    done: usize,
    bytes: u64,
}

/// Between calls, the simulation has had all the actions of the frame that it is at.
pub struct Timeline {
    budget: u64,
    /// By their frames.
    checkpoints: BTreeMap<u64, Kept>,
    /// In order, from the first checkpoint's frame on.
    log: Vec<Entry>,
    /// The last frame that has run.
    end: u64,
    /// The frame that a replay is heading for.
    goal: Option<u64>,
}

impl Timeline {
    /// For a simulation at time 0.
    pub fn new(budget: u64) -> Self {
        Self { budget, checkpoints: BTreeMap::new(), log: Vec::new(), end: 0, goal: None }
    }

    /// The first and the last frame that can be shown.
    pub fn span(&self) -> (u64, u64) {
        (self.checkpoints.keys().next().copied().unwrap_or(self.end), self.end)
    }

    /// The frame that is shown, or soon will be.
    pub fn position(&self, simulation: &Simulation) -> u64 {
        self.goal.unwrap_or(simulation.frame())
    }

    pub fn is_rewound(&self, simulation: &Simulation) -> bool {
        self.position(simulation) < self.end
    }

    pub fn is_seeking(&self) -> bool {
        self.goal.is_some()
    }

    pub fn can_record(&self, simulation: &Simulation) -> bool {
        2 * simulation.checkpoint_bytes() <= self.budget
    }

    /// Runs new frames. This and the other ways to add to it are for a timeline that is at its end.
    pub async fn run(&mut self, simulation: &mut Simulation, frames: u32) -> Result<()> {
        // Before the steps the GPU is idle, so saving waits for nothing.
        self.save_if_due(simulation).await?;
        for _ in 0..frames {
            simulation.step_async().await?;
        }
        self.end = simulation.frame();
        Ok(())
    }

    pub async fn act(&mut self, simulation: &mut Simulation, action: Action) -> Result<()> {
        let bytes = action.bytes(simulation.cooked());
        action.apply(simulation).await?;
        if !self.checkpoints.is_empty() {
            self.log.push(Entry { frame: simulation.frame(), action, bytes });
        }
        Ok(())
    }

    /// Brings the simulation into line with an edited scene. The edits of one pause count as one, so a body that is
    /// moved or deleted and then put back has lost none of its motion.
    pub async fn revise(
        &mut self,
        simulation: &mut Simulation,
        scene: Scene,
        travel: Travel,
        is_paused: bool,
    ) -> Result<()> {
        let frame = simulation.frame();
        if is_paused && self.before_last_edit(frame).is_none() {
            self.save(simulation).await?;
        }
        let Some(before) = self.before_last_edit(frame).filter(|_| is_paused) else {
            let cooked = simulation.cook_revision(scene, simulation.cooked())?;
            return self.act(simulation, Action::Revise(Arc::new(cooked), travel)).await;
        };
        let cooked = simulation.cook_revision(scene, before.cooked())?;
        simulation.restore_async(before).await?;
        let last = self.log.pop();
        let outcome = self.act(simulation, Action::Revise(Arc::new(cooked), travel)).await;
        if let (Err(_), Some(last)) = (&outcome, last) {
            self.act(simulation, last.action).await?;
        }
        outcome
    }

    /// The state at this frame, if one was saved and all that has been done since is an edit.
    fn before_last_edit(&self, frame: u64) -> Option<&Checkpoint> {
        let checkpoint = self.checkpoints.get(&frame)?;
        let since = &self.actions_at(frame)[checkpoint.done..];
        matches!(since, [Entry { action: Action::Revise(..), .. }]).then_some(&checkpoint.state)
    }

    /// Forgets what came after the simulation's frame, which becomes the end.
    pub fn cut(&mut self, simulation: &Simulation) {
        self.end = simulation.frame();
        self.checkpoints.retain(|frame, _| *frame <= self.end);
        self.log.retain(|entry| entry.frame <= self.end);
    }

    /// Heads for the nearest frame that it has. [`Self::replay`] gets there.
    pub fn seek(&mut self, frame: u64) {
        let (start, end) = self.span();
        self.goal = Some(frame.clamp(start, end));
    }

    /// Goes towards the frame that is sought, for about this long at most.
    pub async fn replay(&mut self, simulation: &mut Simulation, patience: Duration) -> Result<()> {
        let (Some(goal), started) = (self.goal, Instant::now()) else { return Ok(()) };
        if let Some((&frame, checkpoint)) = self.checkpoints.range(..=goal).next_back()
            && !(frame..=goal).contains(&simulation.frame())
        {
            simulation.restore_async(&checkpoint.state).await?;
            self.redo(simulation, checkpoint.done).await?;
        }
        while simulation.frame() < goal {
            simulation.step_async().await?;
            self.redo(simulation, 0).await?;
            self.save_if_due(simulation).await?;
            if started.elapsed() > patience {
                break;
            }
        }
        self.goal.take_if(|goal| *goal <= simulation.frame());
        simulation.finish_async().await
    }

    fn actions_at(&self, frame: u64) -> &[Entry] {
        let first_from = |frame| self.log.partition_point(|entry| entry.frame < frame);
        &self.log[first_from(frame)..first_from(frame + 1)]
    }

    /// Does the actions of the simulation's frame again, but for the first few.
    async fn redo(&self, simulation: &mut Simulation, done: usize) -> Result<()> {
        for entry in &self.actions_at(simulation.frame())[done..] {
            entry.action.apply(simulation).await?;
        }
        Ok(())
    }

    async fn save_if_due(&mut self, simulation: &mut Simulation) -> Result<()> {
        let frame = simulation.frame();
        let is_due = self.checkpoints.range((frame + 1).saturating_sub(INTERVAL)..=frame).next().is_none();
        if is_due { self.save(simulation).await } else { Ok(()) }
    }

    async fn save(&mut self, simulation: &mut Simulation) -> Result<()> {
        let frame = simulation.frame();
        if self.can_record(simulation) {
            let (done, bytes) = (self.actions_at(frame).len(), simulation.checkpoint_bytes());
            self.checkpoints.insert(frame, Kept { state: simulation.save_async().await?, done, bytes });
        }
        self.trim(frame);
        Ok(())
    }

    fn logged_bytes(&self) -> u64 {
        self.log.iter().map(|entry| entry.bytes).sum()
    }

    pub(super) fn bytes(&self) -> u64 {
        self.logged_bytes() + self.checkpoints.values().map(|checkpoint| checkpoint.bytes).sum::<u64>()
    }

    /// Thins the checkpoints out. If that is not enough, or the log is what has grown, the oldest frames go.
    fn trim(&mut self, present: u64) {
        // A replay adds nothing to the log, and needs the start that it has.
        let may_forget = !self.is_seeking();
        while self.bytes() > self.budget || self.checkpoints.len() > MAX_CHECKPOINTS {
            let frames: Vec<u64> = self.checkpoints.keys().copied().collect();
            match least_missed(&frames, present) {
                Some(frame) if !may_forget || 2 * self.logged_bytes() <= self.budget => {
                    drop(self.checkpoints.remove(&frame))
                }
                _ if may_forget => {
                    self.checkpoints.pop_first();
                    let start = self.checkpoints.keys().next().copied();
                    self.log.retain(|entry| start.is_some_and(|start| entry.frame >= start));
                }
                _ => return,
            }
        }
    }
}

/// The frame that leaves the smallest gap for its distance from the present. It is never the first or the last.
fn least_missed(frames: &[u64], present: u64) -> Option<u64> {
    let loss = |near: &[u64]| (near[2] - near[0]) as f64 / (near[1].abs_diff(present) + INTERVAL) as f64;
    frames.windows(3).min_by(|a, b| loss(a).total_cmp(&loss(b))).map(|near| near[1])
}
