//! Skeletons, clips, playback and posing: arithmetic and nothing else.
