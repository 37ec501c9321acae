//! The player in a browser: what the page calls.

use std::io::Cursor;

use wasm_bindgen::prelude::wasm_bindgen;

use super::online::Online;
use super::playing::Playing;
use super::states::{self, Opening};
use super::{Failure, Plan, TERMINAL};
use crate::game::Cart;
use crate::online::{RoomAddress, check_room_name};
use crate::platform::web::{self, page};
use crate::recording::Playthrough;
use crate::source::{Faults, Files};

/// Plays a packed cart in the page's canvas. `server` is the one that serves the page, if that has rooms, and the rest
/// is from the page's address.
#[wasm_bindgen]
pub fn play(
    cart: Vec<u8>,
    dev: bool,
    seed: Option<String>,
    server: Option<String>,
    room: Option<String>,
    players: Option<String>,
) {
    web::log_panics();
    let plan = || {
        let not_a_seed = |text| format!("?seed= in the address takes a whole number, not {text:?}");
        Ok(Plan {
            seed: seed.map(|text| text.parse().map_err(|_| not_a_seed(text))).transpose()?,
            // Only a name, so that no link can send the page to another server.
            room: room.as_deref().map(check_room_name).transpose()?,
            players: players.as_deref().map(RoomAddress::read_players).transpose()?,
            server,
            is_released: !dev,
            ..Plan::default()
        })
    };
    if let Err(failure) = plan().map_err(Failure::Call).and_then(|plan| start(cart, plan)) {
        end(Err(failure));
    }
}

/// For an online game, which must go on while the page is out of view.
#[wasm_bindgen]
pub fn wake() {
    crate::platform::window::wake();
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

fn start(cart: Vec<u8>, plan: Plan) -> Result<(), Failure> {
    let cart = open(cart)?;
    // There is one for as long as the page lives.
    let plan = &*Box::leak(Box::new(plan));
    let manifest = cart.manifest.clone();
    let opening = Opening { title: &manifest.title, frame_size: manifest.resolution, terminal: TERMINAL };
    // A site may have a `?room=` of its own, which means nothing to a game with no server.
    match plan.room.as_ref().filter(|_| plan.server_for(&cart).is_some()) {
        Some(room) => states::spawn(opening, |front| Online::join(front, cart, room, plan), end),
        None => states::spawn(opening, |front| Playing::new(front, Ok(cart), plan, None, false), end),
    }
    Ok(())
}

fn end(outcome: Result<(), Failure>) {
    let faults = outcome.err().and_then(|failure| failure.faults()).unwrap_or_default();
    (TERMINAL.faults)(&faults);
    page::ended(&faults.to_string());
}
