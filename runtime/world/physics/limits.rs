//! Angular limits that give the same bits on every system.
//!
//! Rapier takes the sine and cosine of half their middle from the system. Systems agree on those unless the true value
//! lies about half way between two floats.

/// Radians by which a limit is first widened.
const NUDGE: f32 = 1e-5;

/// The same limits, in radians, widened by less than a thousandth where that is needed.
pub fn repeatable([least, mut most]: [f32; 2]) -> [f32; 2] {
    // A value is clear if it is within 0.4 of a step from a float. Systems err by less than 0.6.
    let is_clear = |value: f64| (value + 0.25 * (value - f64::from(value as f32))) as f32 == value as f32;
    for round in 1..28 {
        let (sin, cos) = libm::sincos(f64::from((least + most) * 0.5 * 0.5));
        if is_clear(sin) && is_clear(cos) {
            break;
        }
        // Even steps could keep time with the floats'.
        most += NUDGE * (round as f32).sqrt();
    }
    [least, most]
}

#[cfg(test)]
mod tests {
    use super::repeatable;

    #[test]
    fn limits_move_little_and_only_once_and_then_two_sines_agree() {
        let mut rng = fastrand::Rng::with_seed(9);
        for _ in 0..20_000 {
            let given = [-3.0 * rng.f32(), 3.0 * rng.f32()];
            let [least, most] = repeatable(given);
            assert!(least == given[0] && (0.0..1e-3).contains(&(most - given[1])), "{given:?}");
            assert_eq!(repeatable([least, most]), [least, most]);
            let half_middle = (least + most) * 0.5 * 0.5;
            assert_eq!(half_middle.sin_cos(), libm::sincosf(half_middle), "{given:?}");
        }
    }
}
