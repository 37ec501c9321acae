//! A cart being played. The window, `render`, `scenario` and `bench` all drive this same [`Game`].

mod cart;
mod digest;
mod reload;
#[cfg(test)]
mod snapshot_tests;
mod start;
#[cfg(test)]
pub mod tests;
mod tick;
mod view;

use std::cell::{Ref, RefCell, RefMut};

pub use cart::Cart;
pub use digest::Checksum;
pub use start::Options;
pub use tick::Stage;

use crate::frame::{Frame, FrameBuilder};
use crate::script::Script;
use crate::world::World;

/// After a fault from [`Game::tick`] the world can still be read, but the game cannot go on until it is
/// restored to a snapshot.
pub struct Game {
    pub cart: Cart,
    /// For the cart's own values and invariants.
    pub script: Script,
    frames: RefCell<FrameBuilder>,
}

impl Game {
    pub fn world(&self) -> Ref<'_, World> {
        self.script.world()
    }

    pub fn world_mut(&self) -> RefMut<'_, World> {
        self.script.world_mut()
    }

    /// What the camera sees now. While an earlier frame is held, a crowd that has changed must be copied.
    pub fn frame(&self) -> Frame {
        self.frames.borrow_mut().build(&self.world())
    }

    /// From now on, a frame that follows one of the tick before can be shown [between them](Frame::between_ticks).
    pub fn interpolate_frames(&self) {
        self.frames.borrow_mut().is_interpolated = true;
    }

    /// Whether the cart has called `engine.quit`, or nobody reads what it prints any more.
    pub fn has_quit(&self) -> bool {
        self.world().has_quit
    }
}
