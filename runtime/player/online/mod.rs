//! A player in a room: joining it, and then playing there in a window or without one.

mod client;
mod in_window;
mod play;
mod waiting;

use std::time::Duration;

use super::{Failure, Plan, Terminal};
use crate::game::Cart;
use crate::online::{RoomAddress, check_room_name};
use crate::platform::interrupt::interrupted;
use client::Client;
pub use in_window::Online;

/// Between two looks at the connection, with no window to set the pace.
const POLL: Duration = Duration::from_millis(2);

impl Plan {
    /// Where the menu's rooms are.
    pub fn server_for<'a>(&'a self, cart: &'a Cart) -> Option<&'a str> {
        self.server.as_deref().or(cart.manifest.server.as_deref())
    }

    /// `room` is an address, or with a server to go to, just a name.
    fn address_of(&self, room: &str, cart: &Cart) -> Result<RoomAddress, Failure> {
        let address = match self.server_for(cart).filter(|_| !room.contains([':', '/'])) {
            Some(server) => {
                check_room_name(room).map(|room| RoomAddress { server: server.into(), room, players: None })
            }
            None => RoomAddress::parse(room),
        };
        address
            .map(|address| RoomAddress { players: self.players.or(address.players), ..address })
            .map_err(Failure::Call)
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
