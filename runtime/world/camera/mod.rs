//! The game's camera.

mod lens;
#[cfg(test)]
mod tests;

pub use lens::{Axes, Camera, Frustum, aspect};
