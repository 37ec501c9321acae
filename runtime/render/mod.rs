//! The wgpu renderer: a frame's description in, pixels out.
