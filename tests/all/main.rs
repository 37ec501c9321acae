//! The console from the outside, with a module for each area.

mod animation;
mod arguments;
mod bodies;
mod buttons;
mod carts;
mod character;
mod colliders;
mod dialogue;
mod entities;
mod exports;
mod fonts;
mod footing;
mod import;
mod inspect;
mod language;
mod layers;
mod limits;
mod lints;
mod locomotion;
mod machines;
mod manual;
mod models;
mod morphs;
mod motion;
mod pauses;
mod picture;
mod play;
mod repeatable;
mod routes;
mod saves;
mod shipping;
mod skins;
mod slips;
mod solids;
mod sound;
mod spellings;
mod support;
mod tasks;
mod tools;
mod tweens;
mod ui;
mod vectors;
#[cfg(target_os = "linux")]
mod window;
#[cfg(target_os = "linux")]
mod wine;
