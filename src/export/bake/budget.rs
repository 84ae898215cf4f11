//! How closely a `.glb` has to follow the simulation, and with what.

use std::io;

/// What the deformation of each actor may be fitted to.
#[derive(Debug, Clone, Copy, Default)]
pub struct Budget {
    /// The most morph targets; at least 2.
    pub targets: Option<usize>,
    /// The most bones, which then take their place.
    pub bones: Option<usize>,
    /// Fewer will do if no vertex is further off than this, m.
    pub tolerance: Option<f32>,
}

/// How an actor was fitted.
#[derive(Debug, Clone, Copy)]
pub struct Fitted {
    pub count: usize,
    /// What it counts, such as `bone`.
    pub unit: &'static str,
    /// The farthest that any vertex of any frame is off, m.
    pub error: f32,
}

impl Budget {
    /// What `fit` makes of the fewest of `counts` that keep to the tolerance, or else of the most. It returns a fit
    /// and its error, which is taken to fall as the count rises.
    pub fn fewest<T>(
        self,
        counts: std::ops::RangeInclusive<usize>,
        fit: impl Fn(usize) -> io::Result<(T, f32)>,
    ) -> io::Result<(T, f32)> {
        let (mut low, mut high) = counts.into_inner();
        let Some(tolerance) = self.tolerance else { return fit(high) };
        let mut best = None;
        while low < high {
            // Large fits are slow, so the count is doubled until one will do.
            let count = if best.is_some() { low.midpoint(high) } else { (2 * low).min(high - 1) };
            match fit(count)? {
                outcome if outcome.1 <= tolerance => (best, high) = (Some(outcome), count),
                _ => low = count + 1,
            }
        }
        best.map_or_else(|| fit(high), Ok)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fewest_that_keep_to_the_tolerance_are_found() {
        let found = |tolerance| {
            let fit = |count: usize| Ok((count, 1.0 / count as f32));
            Budget { tolerance, ..Budget::default() }.fewest(2..=40, fit).unwrap().0
        };
        assert_eq!([None, Some(9.0), Some(0.081), Some(0.0257), Some(1e-9)].map(found), [40, 2, 13, 39, 40]);
    }
}
