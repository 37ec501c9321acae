//! A player in a room: joining it, and then playing there in a window or without one.

mod client;
mod in_window;
mod play;
mod waiting;

use std::time::Duration;

use super::{Failure, Plan, Terminal};
use crate::game::Cart;
use crate::online::RoomAddress;
use crate::platform::interrupt::interrupted;
use crate::script::check_syntax;
use crate::source::{Fault, Faults};
use client::Client;
pub use in_window::Online;

/// Between two looks at the connection, with no window to set the pace.
const POLL: Duration = Duration::from_millis(2);

impl Plan {
    /// Where the menu's rooms are.
    pub fn server_for<'a>(&'a self, cart: &'a Cart) -> Option<&'a str> {
        self.server.as_deref().or(cart.manifest.server.as_deref())
    }

    fn address_of(&self, room: &str, cart: &Cart) -> Result<RoomAddress, Failure> {
        // Nobody should wait for others with a cart that cannot begin.
        let is_in_main = |fault: &&Fault| fault.place.as_ref().is_some_and(|place| *place.file == *cart.files.main());
        if let Some(fault) = check_syntax(&cart.files).iter().find(is_in_main) {
            return Err(Faults::from(fault.clone()).into());
        }
        let address = RoomAddress::parse(room, self.server_for(cart)).map_err(Failure::Call)?;
        Ok(RoomAddress { players: self.players.or(address.players), ..address })
    }
}

/// Plays at the cart's own rate, since others may be people.
pub fn headless(cart: &Cart, room: &str, plan: &Plan, terminal: Terminal) -> Result<(), Failure> {
    let mut client = Client::join(cart.clone(), plan.address_of(room, cart)?, plan, true, terminal);
    let outcome = loop {
        let ending = client.update();
        client.news.drain(..).for_each(|news| (terminal.note)(&news));
        if let Some(play) = &mut client.play {
            (terminal.faults)(&play.session.game.world_mut().warnings.take());
            play.sound.clear();
        }
        match ending {
            Some(outcome) => break outcome,
            None if interrupted() => break Ok(()),
            None => std::thread::sleep(POLL),
        }
    };
    client.finish().and(outcome)
}
