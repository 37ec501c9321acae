//! The names of the controls that the players have now, for `input.label`.

use super::Controls;
use crate::assets::buttons::names::{key_name, pad_button_label};
use crate::platform::bindings::KeyUse;
use crate::world::input::{Button, Player, unbound_label};

impl Controls {
    /// The button's first control on the device that the player used last, or else on the other.
    pub fn label(&self, player: Player, button: Button) -> &'static str {
        let key = self.settings.keys.first_control_of(KeyUse::Button(player, button)).map(key_name);
        let pad = self.settings.pads[player.index()].first_control_of(button).map(pad_button_label);
        let first = if self.uses_pad[player.index()] { pad.or(key) } else { key.or(pad) };
        first.unwrap_or(unbound_label(player, button))
    }
}
