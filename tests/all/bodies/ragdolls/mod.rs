//! Ragdolls, on a person whose measurements are known.

mod changes;
mod falling;
mod muscle;
mod shapes;

use super::{finishes, scripted};
use crate::support::Cart;

fn with_person(script: &str) -> Cart {
    scripted(&format!("{}\n{script}", include_str!("prelude.lua")))
}

#[track_caller]
fn play(script: &str) {
    finishes(&with_person(script));
}
