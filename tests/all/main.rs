//! The console from the outside, with a module for each area.
#![allow(dead_code)]

mod support;
