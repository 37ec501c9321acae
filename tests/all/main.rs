//! The console from the outside, with a module for each area.

mod animation;
mod arguments;
mod carts;
mod dialogue;
mod entities;
mod import;
mod language;
mod limits;
mod layers;
mod manual;
mod picture;
mod tools;
#[cfg(unix)]
mod display;
mod inspect;
mod lints;
mod models;
mod motion;
mod play;
mod puppets;
mod locomotion;
#[cfg(unix)]
mod rigs;
mod saves;
mod shipping;
mod skins;
mod solids;
mod sound;
mod support;
#[cfg(target_os = "linux")]
mod window;
