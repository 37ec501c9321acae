//! A cart being played.
