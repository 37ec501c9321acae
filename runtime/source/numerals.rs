//! Numbers as people read and write them.

use glam::Vec3;

/// The shortest decimal that gives this `f32`: 0.3, not 0.30000001192.
pub fn as_written(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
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
