//! Playing over a network. Only inputs travel: each machine plays the whole game, guesses that the others have changed
//! nothing, and goes back when it learns better.
//!
//! ```text
//! Rollback ⇄ ggrs ⇄ Packets          one player's machine
//!     ⇅ Report
//!   Room, on a server, which checks each report and passes it on to the others
//! ```
//!
//! Nothing here has a socket or a clock, so a test can play a whole room in one thread.

mod address;
mod identity;
mod message;
mod packets;
mod progress;
mod rollback;
mod room;
#[cfg(test)]
mod tests;

pub use address::{RoomAddress, check_room_name, new_room_name};
pub use message::{Departure, Entry, Join, MOST_MESSAGE_BYTES, Notice, Report, Setup, decode, encode, plain};
pub use progress::Progress;
pub use rollback::{Confirmed, Ending, Rollback};
pub use room::{Member, Room};
