//! A run of a scene that is being edited. It keeps the simulation, its timeline and the document in step.

use std::time::Duration;

use super::document::Document;
use super::history::History;
use super::timeline::{Action, BUDGET, Timeline};
use crate::Result;
use crate::simulation::{Simulation, Travel};

/// While it is rewound, the simulation has the scene as it was then, and the document has it as it is now.
pub struct Take {
    pub simulation: Simulation,
    pub document: Document,
    pub timeline: Timeline,
    pub history: History,
    /// The titles of those that the model could play, if the scene is only a model's fall.
    pub clips: Vec<String>,
}

impl Take {
    /// `simulation` is of the document's scene, at time 0.
    pub fn new(mut simulation: Simulation, document: Document) -> Self {
        simulation.watch_figures();
        Self { simulation, document, timeline: Timeline::new(BUDGET), history: History::default(), clips: Vec::new() }
    }

    /// Runs new frames from the one that is shown.
    pub async fn run(&mut self, frames: u32) -> Result<()> {
        self.carry_on().await?;
        self.timeline.run(&mut self.simulation, frames).await
    }

    pub async fn act(&mut self, action: Action) -> Result<()> {
        self.carry_on().await?;
        self.timeline.act(&mut self.simulation, action).await
    }

    /// Changes the document, and the simulation with it. After an error the document is as it was.
    pub async fn change(
        &mut self,
        change: impl FnOnce(&mut Document) -> Result<()>,
        travel: Travel,
        is_paused: bool,
    ) -> Result<()> {
        let mut document = self.document.clone();
        change(&mut document)?;
        if !document.scene().reads_as(self.document.scene()) {
            self.end_here().await?;
            self.catch_up().await?;
            self.timeline.revise(&mut self.simulation, document.scene().clone(), travel, is_paused).await?;
        }
        self.document = document;
        Ok(())
    }

    /// Makes the frame that is shown the present, with the scene as it is now.
    pub async fn carry_on(&mut self) -> Result<()> {
        self.end_here().await?;
        if self.simulation.scene().reads_as(self.document.scene()) {
            return Ok(());
        }
        self.timeline.revise(&mut self.simulation, self.document.scene().clone(), Travel::Jump, false).await
    }

    async fn end_here(&mut self) -> Result<()> {
        self.replay(Duration::MAX).await?;
        if self.timeline.is_rewound(&self.simulation) {
            self.timeline.cut(&self.simulation);
            self.history.cut(self.simulation.time());
            // The hand that was there is not the user's any more.
            self.timeline.act(&mut self.simulation, Action::Release).await?;
        }
        Ok(())
    }

    /// Starts again from time 0.
    pub async fn reset(&mut self) -> Result<()> {
        self.timeline.seek(self.simulation.frame());
        self.carry_on().await?;
        self.simulation.reset_async().await?;
        self.timeline = Timeline::new(BUDGET);
        self.history = History::default();
        Ok(())
    }

    /// See [`Timeline::seek`].
    pub async fn seek(&mut self, frame: u64) -> Result<()> {
        self.catch_up().await?;
        self.timeline.seek(frame);
        Ok(())
    }

    /// See [`Timeline::replay`].
    pub async fn replay(&mut self, patience: Duration) -> Result<()> {
        if self.timeline.is_seeking() {
            self.timeline.replay(&mut self.simulation, patience).await?;
            // The history has them from the first time.
            self.simulation.take_events();
        }
        Ok(())
    }

    /// Puts what the finished frames brought into the history.
    pub async fn collect(&mut self) -> Result<()> {
        self.simulation.poll_async().await?;
        self.history.add_events(self.simulation.take_events(), self.simulation.frame_time());
        self.simulation.latest().into_iter().for_each(|state| self.history.record(state));
        Ok(())
    }

    /// The same for all frames so far, before a restore drops it.
    async fn catch_up(&mut self) -> Result<()> {
        self.simulation.finish_async().await?;
        self.collect().await
    }
}
