//! The curve with which things set off and arrive gently.

/// Goes from 0 to 1 as `t` does, with no slope at either end.
pub fn smoothstep(t: f64) -> f64 {
    t * t * (3.0 - 2.0 * t)
}
