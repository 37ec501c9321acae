//! What `input.label` gives: the name of the key or pad button that a player has for a button.
//!
//! Labels come from outside the run, like presses, so a recording keeps those that the cart read.

use std::collections::BTreeMap;

use super::{Button, Player};
use crate::assets::buttons::Buttons;
use crate::assets::buttons::names::{key_name, pad_button_label};

#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub player: Player,
    pub button: Button,
    pub text: String,
}

#[derive(Clone, Debug, Default)]
pub struct Labels {
    /// Each with whether the cart has read it as it is.
    known: BTreeMap<(Player, Button), (String, bool)>,
    /// Those that this tick read for the first time, or for the first time since they changed.
    pub newly_read: Vec<Label>,
}

impl Labels {
    pub fn set(&mut self, player: Player, button: Button, text: &str) {
        if self.known.get(&(player, button)).is_none_or(|(known, _)| known != text) {
            self.known.insert((player, button), (text.into(), false));
        }
    }

    /// One that no window or scenario has set follows from the cart's `buttons`.
    pub fn read(&mut self, player: Player, button: Button, buttons: &Buttons) -> &str {
        let default = || (default_label(player, button, buttons).to_owned(), false);
        let (text, was_read) = self.known.entry((player, button)).or_insert_with(default);
        if !std::mem::replace(was_read, true) {
            self.newly_read.push(Label { player, button, text: text.clone() });
        }
        text
    }
}

/// The label of a button that has neither a key nor a pad button.
pub fn unbound_label(player: Player, button: Button) -> &'static str {
    match (player, button) {
        (Player::ONE, Button::Click) => "Click",
        (Player::ONE, Button::Click2) => "RightClick",
        _ => "",
    }
}

fn default_label(player: Player, button: Button, buttons: &Buttons) -> &'static str {
    let key = buttons.default_keys().first_control_of(button).filter(|_| player == Player::ONE);
    let pad = || buttons.default_pad().first_control_of(button).map(pad_button_label);
    key.map(key_name).or_else(pad).unwrap_or(unbound_label(player, button))
}
