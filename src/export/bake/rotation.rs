//! The rotation that best fits two shapes.

use glam::{DMat3, DQuat, DVec3};

const MAX_ROUNDS: usize = 200;

/// The rotation that carries points nearest to others, both centred. `moments` is the sum of `to` times `from`
/// transposed. It stops at a step under `settled` radians.
///
/// Starting at `guess`, it turns along the torque of springs between matching points. Unlike a
/// polar decomposition this stays continuous for flat, thin and inverted shapes. It need not be
/// exact: what it misses stays in the shape.
pub fn best_rotation(moments: DMat3, guess: DQuat, settled: f64) -> DQuat {
    let stiffness: f64 = (0..3).map(|axis| moments.col(axis).length()).sum();
    let mut rotation = guess;
    for _ in 0..MAX_ROUNDS {
        let pull = |axis: usize| (rotation * DVec3::AXES[axis]).cross(moments.col(axis));
        let turn = (0..3).map(pull).sum::<DVec3>() / stiffness;
        if !turn.is_finite() || turn.length() < settled {
            break;
        }
        rotation = (DQuat::from_scaled_axis(turn) * rotation).normalize();
    }
    rotation
}
