//! Each file format, checked and compiled.
