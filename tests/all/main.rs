//! The console from the outside, with a module for each area.
#![allow(dead_code)]

mod support;
mod carts;
mod entities;
mod language;
mod limits;
mod layers;
mod manual;
mod picture;
mod tools;
#[cfg(unix)]
mod display;
mod play;
#[cfg(target_os = "linux")]
mod window;
mod arguments;
mod inspect;
mod lints;
mod models;
mod rigs;
mod skins;
mod dialogue;
mod saves;
mod solids;
mod sound;
mod shipping;
mod animation;
mod motion;
mod puppets;
