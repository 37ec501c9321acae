//! Clips, layers, state machines, inverse kinematics and morphs, as a cart sees them.

mod footing;
mod machines;
mod morphs;
mod motion;
mod playback;
