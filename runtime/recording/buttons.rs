//! The buttons that a scenario names beside the standard ones. It is read before its cart, so they are looked up late.

use crate::assets::buttons::{Button, Buttons};
use crate::source::{Document, Fault, Faults, Node};

#[derive(Clone, Debug, Default)]
pub struct OwnButtons {
    /// What a [`Button::Own`] of the scenario indexes.
    pub names: Vec<String>,
    /// For each that was read from a file, a fault with no message where it is first written.
    mentions: Vec<Fault>,
}

impl OwnButtons {
    pub(super) fn read(&mut self, name: &str, node: Node, document: &Document) -> Option<Button> {
        if let Some(button) = Button::named(name, &self.names) {
            return Some(button);
        }
        if self.names.len() == Button::MOST_OWN {
            let most = Button::MOST_OWN;
            return node.fail(format!("no cart has more than {most} buttons of its own; mend the names of these"));
        }
        self.names.push(name.into());
        self.mentions.push(document.fault(node.spot(), ""));
        Button::named(name, &self.names)
    }

    /// Adds those of a cart's that it lacks.
    pub fn include(&mut self, cart: &Buttons) {
        for name in &cart.own {
            if !self.names.contains(name) {
                self.names.push(name.clone());
            }
        }
    }

    /// An error for each that the cart does not have.
    pub fn check(&self, cart: &Buttons) -> Result<(), Faults> {
        let unknown = self.names.iter().zip(&self.mentions).filter(|(name, _)| cart.named(name).is_none());
        let faults = Faults(unknown.map(|(name, at)| Fault { message: cart.unknown(name), ..at.clone() }).collect());
        if faults.has_errors() { Err(faults) } else { Ok(()) }
    }

    /// The cart's button of the same name.
    pub(super) fn in_cart(&self, button: Button, cart: &Buttons) -> Option<Button> {
        if button.is_own() { cart.named(button.name(&self.names)) } else { Some(button) }
    }
}
