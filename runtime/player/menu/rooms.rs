//! The menu's pages for playing online.

use super::pages::{Choice, Item, Menu, Page, Request};
use crate::platform::Settings;
use crate::source::Faults;
use crate::world::input::Typing;

/// With room for a pasted link.
const MOST_TYPED: usize = 200;

impl Menu {
    pub fn offering_online(mut self, offers: bool) -> Self {
        self.offers_online = offers;
        self
    }

    pub fn in_online_game(mut self) -> Self {
        self.is_online = true;
        self
    }

    pub fn for_rooms(defaults: Settings) -> Self {
        let mut menu = Self::new("", defaults);
        (menu.page, menu.chosen) = (Page::Rooms, Item::Close(Choice::MakeRoom));
        menu
    }

    pub fn for_ending(why: &Faults) -> Self {
        let mut menu = Self::for_fault(why);
        (menu.page, menu.chosen) = (Page::Ended, Item::Close(Choice::Quit));
        menu
    }

    pub fn takes_text(&self) -> bool {
        self.page == Page::RoomName
    }

    pub(super) fn take_text(&mut self, character: char) -> Option<Request> {
        match character {
            '\n' => return (!self.typed.is_empty()).then_some(Request::Close(Choice::JoinRoom)),
            Typing::BACKSPACE => _ = self.typed.pop(),
            _ if self.typed.len() < MOST_TYPED && !character.is_control() => self.typed.push(character),
            _ => {}
        }
        self.news = None;
        None
    }

    pub(super) fn turn_room_size(&mut self, step: i8) {
        self.players = 2 + (self.players + 1).wrapping_add_signed(step) % 3;
    }
}
