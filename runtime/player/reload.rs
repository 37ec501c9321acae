//! A cart that can change while it is played. The console's tools provide one; an exported game has none.

use crate::game::Cart;
use crate::source::Faults;

/// What saved files ask of a running game, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Nothing,
    /// The game keeps its state.
    NewAssets,
    Restart,
}

pub trait Reload {
    fn can_change(&self) -> bool;

    /// The cart as it is now.
    fn load(&self) -> Result<Cart, Faults>;

    /// Whether any file that counts has been saved since the last call.
    fn was_saved(&mut self) -> bool;

    /// What the saves so far mean, given the cart before and after them.
    fn take_effect(&mut self, old: &Cart, new: &Cart) -> Effect;
}
