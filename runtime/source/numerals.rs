//! Numbers as people read and write them.

use glam::Vec3;

const MOST_PLACES: usize = 16;
/// An `f32` holds every whole number up to this, so none of them has a shorter decimal.
const LARGEST_WHOLE: f64 = 16_777_216.0;

/// The shortest decimal that gives this `f32`: 0.3, not 0.30000001192.
pub fn as_written(number: f32) -> f64 {
    // A whole number over an exact power of ten rounds as its digits would when parsed.
    let scales = std::iter::successors(Some(1.0), |scale| Some(scale * 10.0)).take(MOST_PLACES + 1);
    let mut decimals = scales.map(|scale| (f64::from(number) * scale).round() / scale);
    let shortest = decimals.find(|&decimal| decimal as f32 == number).filter(|found| found.abs() <= LARGEST_WHOLE);
    // Only a huge or a tiny number is past that arithmetic.
    shortest.unwrap_or_else(|| number.to_string().parse().unwrap_or(number.into()))
}

/// A number as one would type it: to a thousandth, or finer if it is small.
pub fn short(number: impl Into<f64>) -> f64 {
    let number = number.into();
    let scale = if number.abs() < 0.01 { 1e5 } else { 1e3 };
    (number * scale).round() / scale + 0.0
}

pub fn short_vector(vector: Vec3) -> String {
    format!("[{}]", vector.to_array().map(|part| short(part).to_string()).join(", "))
}

/// `1 error`, `2 errors`.
pub fn counted(number: impl ToString, thing: &str) -> String {
    let number = number.to_string();
    format!("{number} {thing}{}", if number == "1" { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::as_written;

    #[test]
    fn a_number_is_given_back_as_the_standard_library_prints_it() {
        let mut rng = fastrand::Rng::with_seed(1);
        let any = (0..50_000).map(|_| f32::from_bits(rng.u32(..))).filter(|number| !number.is_nan());
        let typed = (-2000..2000).map(|thousandths| thousandths as f32 / 1000.0);
        let powers_of_two = (1..=255).map(|exponent| f32::from_bits(exponent << 23));
        for number in any.chain(typed).chain(powers_of_two).chain([-0.0]) {
            let printed: f64 = number.to_string().parse().unwrap();
            assert_eq!(as_written(number).to_bits(), printed.to_bits(), "{number}");
        }
    }
}
