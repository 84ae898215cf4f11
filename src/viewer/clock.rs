//! Decides how many fixed steps to take between two pictures.
//!
//! The step never changes. A machine that cannot keep up drops real time instead, which is slow
//! motion, and spends about as long on stepping as on drawing so that the window stays lively.

use std::time::Duration;

use web_time::Instant;

/// Seconds that the steps between two pictures may take, however fast or slow drawing is.
const BUDGET: std::ops::RangeInclusive<f64> = 0.025..=0.15;
/// Real seconds over which the speed is measured.
const WINDOW: f64 = 0.7;

pub struct Clock {
    pub paused: bool,
    /// Simulated seconds asked for each real one.
    pub time_scale: f64,
    /// Simulated seconds achieved each real one, lately.
    pub speed: Option<f64>,
    /// Real seconds that one step takes.
    pub step_cost: Option<f64>,
    /// Real seconds that one picture takes.
    pub picture_cost: f64,
    single_steps: u32,
    /// Simulated seconds that are due.
    owed: f64,
    last: Option<Instant>,
    /// Real and simulated seconds since the speed was last worked out.
    tally: (f64, f64),
}

impl Clock {
    pub fn new(paused: bool) -> Self {
        Self {
            paused,
            time_scale: 1.0,
            speed: None,
            step_cost: None,
            picture_cost: 0.0,
            single_steps: 0,
            owed: 0.0,
            last: None,
            tally: (0.0, 0.0),
        }
    }

    /// Forgets the time gone by and what the last scene cost.
    pub fn restart(&mut self) {
        *self = Self { time_scale: self.time_scale, ..Self::new(self.paused) };
    }

    /// Also drops any single steps that are still to be taken.
    pub fn pause(&mut self) {
        self.paused = true;
        self.single_steps = 0;
    }

    /// Pauses, and takes one step.
    pub fn step_once(&mut self) {
        self.paused = true;
        self.single_steps += 1;
    }

    /// The number of steps of `step` seconds to take now.
    pub fn take_due(&mut self, now: Instant, step: f64) -> u32 {
        if self.paused {
            (self.last, self.speed, self.tally) = (None, None, (0.0, 0.0));
            return std::mem::take(&mut self.single_steps);
        }
        let passed = self.last.replace(now).map_or(0.0, |last| (now - last).as_secs_f64());
        self.owed += passed * self.time_scale;
        let budget = self.picture_cost.clamp(*BUDGET.start(), *BUDGET.end());
        let affordable = self.step_cost.map_or(1.0, |cost| (budget / cost).round().max(1.0));
        // Rounding keeps a display at the frame rate from alternating between no step and two.
        let due = (self.owed / step).round().max(0.0);
        let steps = due.min(affordable).min((0.25 * self.time_scale / step).ceil());
        self.owed = if steps < due { 0.0 } else { self.owed - steps * step };
        self.tally = (self.tally.0 + passed, self.tally.1 + steps * step);
        if self.tally.0 > WINDOW && steps > 0.0 {
            self.speed = Some(self.tally.1 / self.tally.0);
            self.tally = (0.0, 0.0);
        }
        steps as u32
    }

    /// When the next step is due, if one will be.
    pub fn next_due(&self, step: f64) -> Option<Instant> {
        let wait = ((0.5 * step - self.owed) / self.time_scale).max(0.0);
        self.last.filter(|_| !self.paused).map(|last| last + Duration::from_secs_f64(wait))
    }

    /// Learns how long some steps took; no steps means a picture.
    pub fn measured(&mut self, steps: u32, took: Duration) {
        let smoothed = |old: f64, new: f64| if old > 0.0 { old + 0.4 * (new - old) } else { new };
        let each = took.as_secs_f64() / f64::from(steps.max(1));
        if steps == 0 {
            self.picture_cost = smoothed(self.picture_cost, each);
        } else {
            self.step_cost = Some(self.step_cost.map_or(each, |old| smoothed(old, each)));
        }
    }

    /// The speed, if it falls short of the one asked for.
    pub fn slow_motion(&self) -> Option<f64> {
        self.speed.filter(|speed| *speed < 0.9 * self.time_scale)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STEP: f64 = 1.0 / 60.0;

    /// Plays ten seconds on a make-believe machine; gives all the steps, and the most in one go.
    fn play(clock: &mut Clock, step_cost: f64, picture_cost: f64) -> (u32, u32) {
        let start = Instant::now();
        let (mut seconds, mut total, mut most) = (0.0, 0, 0);
        while seconds < 10.0 {
            let steps = clock.take_due(start + Duration::from_secs_f64(seconds), STEP);
            let stepping = f64::from(steps) * step_cost;
            if steps > 0 {
                clock.measured(steps, Duration::from_secs_f64(stepping));
            }
            clock.measured(0, Duration::from_secs_f64(picture_cost));
            (seconds, total, most) = (seconds + stepping + picture_cost, total + steps, most.max(steps));
        }
        (total, most)
    }

    #[test]
    fn the_number_of_steps_does_not_depend_on_the_display() {
        for hertz in [24.0, 60.0, 144.0] {
            let mut clock = Clock::new(false);
            let (steps, _) = play(&mut clock, 1e-4, 1.0 / hertz);
            assert!((594..=601).contains(&steps), "{steps} steps at {hertz} Hz");
            assert_eq!(clock.slow_motion(), None);
        }
    }

    #[test]
    fn a_slow_machine_gives_slow_motion_and_keeps_drawing() {
        let mut clock = Clock::new(false);
        let (_, most) = play(&mut clock, 0.05, 0.002);
        assert_eq!(most, 1);
        assert!((clock.slow_motion().unwrap() - STEP / 0.052).abs() < 0.02);
    }

    #[test]
    fn a_paused_clock_takes_only_the_steps_asked_for() {
        let mut clock = Clock::new(false);
        clock.step_once();
        assert_eq!(play(&mut clock, 1e-4, 0.01), (1, 1));
        assert_eq!(clock.next_due(STEP), None);
    }
}
