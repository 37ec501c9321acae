//! The text that a desktop's keys and input methods type.

use winit::event::{Ime, KeyEvent, WindowEvent};
use winit::keyboard::{Key, ModifiersState, NamedKey, PhysicalKey};

use crate::world::input::Typing;

#[derive(Default)]
pub struct Keyboard {
    is_typing: bool,
    /// What an input method has taken and not yet turned into text.
    composing: String,
    modifiers: ModifiersState,
    /// The last key to go down since typing began. Only it repeats, so the key that opened a field doesn't fill it.
    repeating: Option<PhysicalKey>,
}

impl Keyboard {
    /// Says whether that is a change.
    pub fn set_typing(&mut self, is_typing: bool) -> bool {
        let is_change = is_typing != self.is_typing;
        if is_change {
            *self = Self { is_typing, modifiers: self.modifiers, ..Self::default() };
        }
        is_change
    }

    pub fn composing(&self) -> &str {
        &self.composing
    }

    /// What an event types.
    pub fn receive<'a>(&mut self, event: &'a WindowEvent) -> &'a str {
        match event {
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            _ if !self.is_typing => {}
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if event.state.is_pressed() => {
                return self.press(event);
            }
            WindowEvent::Ime(Ime::Commit(text)) => return text,
            WindowEvent::Ime(Ime::Preedit(text, _)) => self.composing.clone_from(text),
            WindowEvent::Ime(Ime::Disabled) => self.composing.clear(),
            _ => {}
        }
        ""
    }

    fn press<'a>(&mut self, event: &'a KeyEvent) -> &'a str {
        if !event.repeat {
            self.repeating = Some(event.physical_key);
        }
        // Ctrl with Alt is how Windows knows AltGr.
        let is_shortcut = self.modifiers.super_key() || self.modifiers.control_key() && !self.modifiers.alt_key();
        match event.logical_key {
            _ if self.repeating != Some(event.physical_key) => "",
            Key::Named(NamedKey::Backspace) => "\u{8}",
            Key::Named(NamedKey::Enter) => "\n",
            _ if is_shortcut => "",
            _ => event.text.as_deref().filter(|text| text.chars().all(Typing::can_type)).unwrap_or_default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_input_method_types_only_what_it_commits_and_only_while_typing() {
        let [composing, cleared] = ["さくら", ""].map(|text| WindowEvent::Ime(Ime::Preedit(text.into(), None)));
        let commit = WindowEvent::Ime(Ime::Commit("桜".into()));
        let mut keyboard = Keyboard::default();
        keyboard.set_typing(true);
        assert_eq!((keyboard.receive(&composing), keyboard.composing()), ("", "さくら"));
        assert_eq!((keyboard.receive(&cleared), keyboard.receive(&commit), keyboard.composing()), ("", "桜", ""));
        keyboard.receive(&composing);
        keyboard.set_typing(false);
        assert_eq!((keyboard.receive(&commit), keyboard.composing()), ("", ""));
    }
}
