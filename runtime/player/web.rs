//! The player in a browser: what the page calls.

use std::io::Cursor;

use wasm_bindgen::prelude::wasm_bindgen;

use super::playing::Playing;
use super::states::{self, Opening};
use super::{Failure, Plan, TERMINAL};
use crate::game::Cart;
use crate::platform::web::{self, page};
use crate::recording::Playthrough;
use crate::source::{Faults, Files};

/// Plays a packed cart in the page's canvas.
#[wasm_bindgen]
pub fn play(cart: Vec<u8>, seed: Option<String>, dev: bool) {
    web::log_panics();
    if let Err(failure) = start(cart, seed, dev) {
        end(Err(failure));
    }
}

/// Plays a scenario's inputs as `--headless --scenario` does, and says whether the cart came through.
#[wasm_bindgen]
pub fn replay(cart: Vec<u8>, scenario: &str) -> bool {
    web::log_panics();
    let outcome = open(cart).and_then(|cart| {
        let play = Playthrough::parse("scenario", scenario.as_bytes())?;
        let (seed, scene, ticks) = (Some(play.seed), play.scene.clone(), Some(play.ticks));
        super::headless(&cart, &Plan { seed, scene, ticks, scenario: Some(play), ..Plan::default() }, TERMINAL)
    });
    outcome.map_err(|failure| failure.faults().iter().for_each(TERMINAL.faults)).is_ok()
}

fn open(cart: Vec<u8>) -> Result<Cart, Failure> {
    // Warnings about assets are for the author, who saw them on exporting.
    Ok(Cart::load(Files::from_archive("game.cart", Cursor::new(cart))?, &mut Faults::default())?)
}

fn start(cart: Vec<u8>, seed: Option<String>, dev: bool) -> Result<(), Failure> {
    let not_a_seed = |text| Failure::Call(format!("?seed= in the address takes a whole number, not {text:?}"));
    let seed = seed.map(|text| text.parse().map_err(|_| not_a_seed(text))).transpose()?;
    let cart = open(cart)?;
    // There is one for as long as the page lives.
    let plan = &*Box::leak(Box::new(Plan { seed, is_released: !dev, ..Plan::default() }));
    let manifest = cart.manifest.clone();
    let opening = Opening { title: &manifest.title, frame_size: manifest.resolution, terminal: TERMINAL };
    states::spawn(opening, |front| Playing::new(front, Ok(cart), plan, None, false), end);
    Ok(())
}

fn end(outcome: Result<(), Failure>) {
    let faults = outcome.err().and_then(|failure| failure.faults()).unwrap_or_default();
    (TERMINAL.faults)(&faults);
    page::ended(&faults.to_string());
}
