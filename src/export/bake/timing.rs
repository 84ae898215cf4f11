//! When a clip's frames are taken, and which of them show a thing that comes and goes.
//!
//! A record is one sample of the simulation. Without a loop, record `n` is frame `n`. A loop has a
//! lead-in of records before frame 0, which its last frames fade into:
//!
//! ```text
//! records   0 1 2 | 3 4 5 6 7 8 9 10
//! frames            0 1 2 3 4 5 6 7
//! fade into                 0 1 2 3
//! ```

use std::ops::Range;

use crate::world::FRAME_ROUNDING;

/// Which of a body's travel to take out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize)]
#[cfg_attr(feature = "app", derive(clap::ValueEnum))]
#[serde(rename_all = "snake_case")]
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
    pub fn frames(self) -> usize {
        self.last_frame + 1
    }

    fn records(self) -> usize {
        self.loop_frames + self.frames()
    }

    /// The simulation's time at a record.
    pub fn time(self, record: usize) -> f64 {
        (self.start + (record as f64 - self.loop_frames as f64) / self.fps).max(0.0)
    }

    /// The simulation's time at each record.
    pub fn times(self) -> impl Iterator<Item = f64> {
        (0..self.records()).map(move |record| self.time(record))
    }

    /// The records of a thing that is in the world after these numbers of steps, each `step` seconds long.
    pub fn records_within(self, steps: Range<u64>, step: f64) -> Range<usize> {
        // By bisection, since a clip that is about to be refused can have billions of records.
        let first_from = |wanted: u64| {
            let (mut low, mut high) = (0, self.records());
            while low < high {
                let middle = low.midpoint(high);
                let (taken, _) = steps_until(self.time(middle), step);
                if taken < wanted {
                    low = middle + 1;
                } else {
                    high = middle;
                }
            }
            low
        };
        first_from(steps.start)..first_from(steps.end)
    }

    /// The records that a loop fades out of.
    pub fn fading_out(self) -> Range<usize> {
        self.last_frame..self.records()
    }

    /// The records that it fades into: the lead-in, and frame 0's.
    pub fn fading_in(self) -> Range<usize> {
        0..self.loop_frames + 1
    }

    /// The frames that show a thing which has these records. Being there cannot fade, so a loop
    /// switches to what the lead-in has halfway through its fade.
    pub fn shown(self, records: &Range<usize>) -> Shown {
        let switch = if self.loop_frames == 0 { self.frames() } else { self.last_frame - self.loop_frames / 2 };
        let own_frame = |record: usize| record.saturating_sub(self.loop_frames).min(switch);
        let faded_frame = |record: usize| (record + self.last_frame - self.loop_frames).clamp(switch, self.frames());
        Shown {
            own: own_frame(records.start)..own_frame(records.end),
            looped: faded_frame(records.start)..faded_frame(records.end),
        }
    }
}

/// The whole steps of `step` seconds that fit into `time`, and the share of one more that is left.
pub fn steps_until(time: f64, step: f64) -> (u64, f64) {
    let steps = time / step;
    let whole = (steps + FRAME_ROUNDING).floor();
    (whole as u64, if steps - whole < FRAME_ROUNDING { 0.0 } else { steps - whole })
}

/// The frames of a clip in which a thing is seen.
#[derive(Debug, Clone)]
pub struct Shown {
    own: Range<usize>,
    /// Those that it has from a loop's lead-in. They come after its own.
    looped: Range<usize>,
}

impl Shown {
    pub fn count(&self) -> usize {
        self.own.len() + self.looped.len()
    }

    pub fn contains(&self, frame: usize) -> bool {
        self.own.contains(&frame) || self.looped.contains(&frame)
    }

    /// The frame at this place among them, counted from 0.
    pub fn frame(&self, place: usize) -> usize {
        if place < self.own.len() { self.own.start + place } else { self.looped.start + place - self.own.len() }
    }

    /// The place of the latest of them up to `frame`, or else of the first. A thing holds that pose
    /// while it is hidden, so that a player which blends frames does not drag it away as it goes.
    pub fn place_at(&self, frame: usize) -> usize {
        let so_far = |run: &Range<usize>| (run.start..run.end.min(frame + 1)).len();
        (so_far(&self.own) + so_far(&self.looped)).saturating_sub(1)
    }

    /// Frame 0 and each later one of `frames` in which it comes or goes, with whether it is then seen.
    /// Empty if it is always seen.
    pub fn changes(&self, frames: usize) -> Vec<(usize, bool)> {
        if self.count() == frames {
            return Vec::new();
        }
        let is_change = |&frame: &usize| frame == 0 || self.contains(frame) != self.contains(frame - 1);
        (0..frames).filter(is_change).map(|frame| (frame, self.contains(frame))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAIN: Timing = Timing { start: 1.0, fps: 10.0, last_frame: 10, loop_frames: 0, in_place: None };
    const LOOPED: Timing = Timing { loop_frames: 4, ..PLAIN };

    /// The frames that show what is there for these tenths of a second.
    fn shown(timing: Timing, tenths: Range<u64>) -> Vec<usize> {
        let shown = timing.shown(&timing.records_within(tenths, 0.1));
        (0..shown.count()).map(|place| shown.frame(place)).collect()
    }

    #[test]
    fn a_thing_is_shown_from_its_coming_until_just_before_its_going() {
        assert_eq!(shown(PLAIN, 13..16), [3, 4, 5]);
        assert_eq!(shown(PLAIN, 20..u64::MAX), [10]);
        assert_eq!(shown(PLAIN, 0..10), [0; 0]);
        assert_eq!(shown(PLAIN, 21..30), [0; 0]);
    }

    #[test]
    fn a_loop_ends_with_the_things_that_it_starts_with() {
        assert_eq!(shown(LOOPED, 0..u64::MAX), Vec::from_iter(0..=10));
        assert_eq!(shown(LOOPED, 0..12), [0, 1, 8, 9, 10]);
        assert_eq!(shown(LOOPED, 16..u64::MAX), [6, 7]);
        assert_eq!(shown(LOOPED, 0..9), [8]);
    }

    #[test]
    fn a_hidden_thing_holds_its_latest_pose_or_else_its_first() {
        let shown = Shown { own: 2..4, looped: 6..8 };
        let held = (0..9).map(|frame| shown.frame(shown.place_at(frame)));
        assert_eq!(Vec::from_iter(held), [2, 2, 2, 3, 3, 3, 6, 7, 7]);
        assert_eq!(shown.changes(9), [(0, false), (2, true), (4, false), (6, true), (8, false)]);
    }
}
