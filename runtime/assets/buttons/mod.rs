//! `"buttons"` in `cart.json`: the buttons that a cart adds, and the standard ones that it rebinds.

mod bindings;
mod button;
pub mod names;

use serde_json::Value as Json;

use crate::source::types::*;
use crate::source::{Fields, Node, fields, schema, suggest};
pub use bindings::{Bindings, PadBindings};
pub use button::Button;
use names::{CONSOLE_KEYS, KEYS, Key, PAD_BUTTONS, PadButton, key_name};

/// What the menu calls the standard buttons, in their order.
const STANDARD_LABELS: [&str; 14] =
    ["Up", "Down", "Left", "Right", "A", "B", "X", "Y", "L", "R", "Start", "Select", "Click", "Right click"];

fields! {
    struct ButtonFields {
        /// Player 1's keys, by their place on a US keyboard.
        keys: Vec<Key> = list(choice(KEYS).then(refuse_console_key));
        /// On every player's gamepad.
        pad: Vec<PadButton> = list(choice(PAD_BUTTONS));
        /// What the player's menu and the touch controls call it. Default: its name.
        label: &'a str = name();
    }
}

/// The default is the console's buttons as they are.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Buttons {
    /// The names of those that the cart adds, which [`Button::Own`] indexes.
    pub own: Vec<String>,
    /// The lists that the cart gives.
    pub keys: Vec<(Button, Vec<Key>)>,
    pub pad: Vec<(Button, Vec<PadButton>)>,
    labels: Vec<(Button, String)>,
}

impl Buttons {
    pub fn read(node: Node) -> Option<Self> {
        let mut buttons = Self::default();
        for (name, node) in node.map()?.entries() {
            let button = match buttons.named(name) {
                Some(button) => button,
                None if name.is_empty() => return node.fail("a button needs a name, such as \"dodge\""),
                None if buttons.own.len() == Button::MOST_OWN => {
                    return node.fail(format!("a cart can add at most {} buttons; remove some", Button::MOST_OWN));
                }
                None => {
                    buttons.own.push(name.into());
                    Button::Own(buttons.own.len() as u8 - 1)
                }
            };
            let Some(fields) = ButtonFields::read(node) else { continue };
            buttons.keys.extend(fields.keys().map(|keys| (button, keys)));
            buttons.pad.extend(fields.pad().map(|pad| (button, pad)));
            buttons.labels.extend(fields.label().map(|label| (button, label.into())));
        }
        Some(buttons)
    }

    pub fn schema() -> Json {
        schema::map(ButtonFields::schema())
    }

    pub fn all(&self) -> impl Iterator<Item = Button> + Clone + use<> {
        Button::all(self.own.len())
    }

    pub fn named(&self, name: &str) -> Option<Button> {
        Button::named(name, &self.own)
    }

    pub fn name(&self, button: Button) -> &str {
        button.name(&self.own)
    }

    /// The label that the cart gives it.
    pub fn given_label(&self, button: Button) -> Option<&str> {
        self.labels.iter().find(|(labelled, _)| *labelled == button).map(|(_, label)| label.as_str())
    }

    /// What a player is told that it does.
    pub fn label(&self, button: Button) -> &str {
        let standard = || STANDARD_LABELS.get(button.index()).copied();
        self.given_label(button).or_else(standard).unwrap_or_else(|| self.name(button))
    }

    /// The message for a name that is no button's.
    pub fn unknown(&self, name: &str) -> String {
        let hint = suggest(name, self.all().map(|button| self.name(button)));
        format!("there is no button {name:?}{hint}. A cart adds its own under \"buttons\" in cart.json")
    }

    /// Player 1's keys, before any settings.
    pub fn default_keys(&self) -> Bindings<Key, Button> {
        let mut keys = Bindings::<Key, Button>::default();
        keys.apply(&self.keys, |button| button);
        keys
    }

    /// Every player's gamepad, before any settings.
    pub fn default_pad(&self) -> PadBindings {
        let mut pad = PadBindings::default();
        pad.apply(&self.pad, |button| button);
        pad
    }
}

fn refuse_console_key(key: Key, node: Node) -> Option<Key> {
    if !CONSOLE_KEYS.contains(&key) {
        return Some(key);
    }
    let name = key_name(key);
    node.fail(format!("the console keeps {name} for itself, as it does Escape and F1 to F12; use another key"))
}
