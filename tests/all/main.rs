//! The console from the outside, with a module for each area.

mod animation;
mod architecture;
mod arguments;
mod bodies;
mod buttons;
mod carts;
mod character;
mod entities;
mod fonts;
mod import;
mod language;
mod limits;
mod lints;
mod locomotion;
mod manual;
mod models;
mod modules;
#[cfg(unix)]
mod online;
mod pauses;
mod picture;
mod repeatable;
mod routes;
mod saves;
mod skins;
mod solids;
mod sound;
mod support;
mod tools;
mod typos;
#[cfg(target_os = "linux")]
mod window;
#[cfg(target_os = "linux")]
mod wine;
