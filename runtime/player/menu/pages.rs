//! What the menu offers, and what keys, pads, the mouse and fingers do to it.

use glam::Vec2;

use super::view::Layout;
use crate::platform::bindings::{Command, KeyUse};
use crate::platform::event::{Event, Key, MouseButton, PadButton, PadEvent, TouchPhase};
use crate::platform::{Controls, Settings};
use crate::source::Faults;
use crate::world::input::{Button, Input, Player};

pub const VOLUME_STEPS: f32 = 10.0;
/// The cells that the controls page has for buttons. With more buttons than that, the last cell turns to the others.
const BUTTON_CELLS: usize = 12;

/// How the menu was left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Choice {
    #[default]
    Resume,
    Restart,
    Quit,
    Online,
    MakeRoom,
    JoinRoom,
    /// An online game has been played since, and has taken over the saves and the files.
    Superseded,
}

/// What the menu can't do by itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Request {
    Close(Choice),
    KeepSettings,
    ToggleFullscreen,
    SaveRecording,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Page {
    Main,
    Controls,
    ConfirmRestart,
    Fault,
    Rooms,
    RoomName,
    /// Why an online game has ended.
    Ended,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Item {
    Close(Choice),
    Open(Page),
    Back,
    Volume,
    Fullscreen,
    Player,
    Device,
    Binding(Button),
    MoreButtons,
    Defaults,
    SaveRecording,
    RoomSize,
}

pub struct Menu {
    /// For a new room.
    pub players: u8,
    /// The name of a room to join.
    pub typed: String,
    pub(super) offers_online: bool,
    pub(super) is_online: bool,
    pub(super) page: Page,
    pub(super) chosen: Item,
    /// The game's title, or on [`Page::Fault`] what went wrong.
    pub(super) subject: String,
    /// Whose controls are on show, and whether they are the pad's.
    pub(super) player: Player,
    pub(super) shows_pad: bool,
    /// Which of the sheets of buttons is on show.
    pub(super) sheet: usize,
    /// The button that the next key or pad button is for.
    pub(super) awaited: Option<Button>,
    /// What came of the last thing done, in place of the page's hint.
    pub news: Option<String>,
    pub(super) defaults: Settings,
    mouse: Option<Vec2>,
    /// The finger, or `None` for the mouse, that is down on an item.
    pressed: Option<(Option<u64>, Item)>,
}

impl Menu {
    pub fn new(title: &str, defaults: Settings) -> Self {
        Self {
            players: 2,
            typed: String::new(),
            offers_online: false,
            is_online: false,
            page: Page::Main,
            chosen: Item::Close(Choice::Resume),
            subject: title.into(),
            player: Player::ONE,
            shows_pad: false,
            sheet: 0,
            awaited: None,
            news: None,
            defaults,
            mouse: None,
            pressed: None,
        }
    }

    pub fn for_fault(faults: &Faults) -> Self {
        let lines = faults.iter().take(1).map(|fault| match &fault.place {
            Some(place) => format!("{place}\n{}", fault.summary()),
            None => fault.summary().to_string(),
        });
        let menu = Self::new(&lines.collect::<String>(), Settings::default());
        Self { page: Page::Fault, chosen: Item::SaveRecording, ..menu }
    }

    /// The page's items, in groups that a wide screen spreads over columns.
    pub(super) fn groups(&self) -> Vec<Vec<Item>> {
        let [resume, restart, quit] = [Choice::Resume, Choice::Restart, Choice::Quit].map(Item::Close);
        // A game that others are in cannot start again.
        let offline = |item| (!self.is_online).then_some(item);
        match self.page {
            Page::Main => {
                let [controls, ask] = [Page::Controls, Page::ConfirmRestart].map(Item::Open);
                let online = self.offers_online.then_some(Item::Close(Choice::Online));
                let always = [resume, controls, Item::Volume, Item::Fullscreen];
                vec![always.into_iter().chain(online).chain(offline(ask)).chain([quit]).collect()]
            }
            Page::Controls => {
                let buttons = self.sheets().swap_remove(self.sheet);
                vec![vec![Item::Player, Item::Device], buttons, vec![Item::Defaults, Item::Back]]
            }
            Page::ConfirmRestart => vec![vec![Item::Back, restart]],
            Page::Fault => vec![[Item::SaveRecording].into_iter().chain(offline(restart)).chain([quit]).collect()],
            Page::Rooms => {
                vec![
                    vec![Item::Close(Choice::MakeRoom), Item::RoomSize],
                    vec![Item::Open(Page::RoomName)],
                    vec![Item::Back],
                ]
            }
            Page::RoomName => vec![vec![Item::Close(Choice::JoinRoom), Item::Back]],
            Page::Ended => vec![vec![quit]],
        }
    }

    /// The buttons, as many at a time as fit. The directions come first, and then the cart's own.
    pub(super) fn sheets(&self) -> Vec<Vec<Item>> {
        let mut buttons: Vec<_> = self.defaults.buttons.all().filter(|&it| it < Button::Click || it.is_own()).collect();
        buttons.sort_by_key(|&button| (button > Button::Right, !button.is_own()));
        let items: Vec<_> = buttons.into_iter().map(Item::Binding).collect();
        if items.len() <= BUTTON_CELLS {
            return vec![items];
        }
        items.chunks(BUTTON_CELLS - 1).map(|sheet| [sheet, &[Item::MoreButtons]].concat()).collect()
    }

    pub(super) fn handle(&mut self, event: Event, layout: &Layout, controls: &mut Controls) -> Option<Request> {
        match event {
            Event::Text(character) if self.takes_text() => return self.take_text(character),
            Event::KeyDown(key) | Event::KeyRepeat(key) if self.takes_text() && key != Key::Escape => return None,
            _ => {}
        }
        // The controls go on following the focus, the pads' seats and what is held.
        let mut heard = Input::default();
        if matches!(event, Event::KeyDown(_) | Event::KeyUp(_) | Event::Pad(..) | Event::Focus(_)) {
            controls.handle(event, |at| at, &mut heard);
            heard.latch();
        }
        if matches!(event, Event::Pad(..)) && !controls.has_focus() {
            return None;
        }
        let settings = controls.settings_mut();
        if let Some(button) = self.awaited {
            return self.rebind(button, event, settings);
        }
        let command = if let Event::KeyDown(key) = event { settings.keys.use_of(key) } else { None };
        let button = match (event, command) {
            (_, Some(KeyUse::Command(Command::Fullscreen))) => return Some(Request::ToggleFullscreen),
            (_, Some(KeyUse::Command(Command::Leave))) => Button::B,
            (Event::PointerAt(at), _) => {
                self.mouse = Some(layout.surface.locate(at));
                return self.point(None, TouchPhase::Moved, self.mouse?, layout, settings);
            }
            (Event::MouseDown(MouseButton::Left), _) => {
                return self.point(None, TouchPhase::Began, self.mouse?, layout, settings);
            }
            (Event::MouseUp(MouseButton::Left), _) => {
                return self.point(None, TouchPhase::Ended, self.mouse?, layout, settings);
            }
            (Event::Touch { finger, phase, at }, _) => {
                return self.point(Some(finger), phase, layout.surface.locate(at), layout, settings);
            }
            _ => fixed_meaning(event).or_else(|| {
                let was_pressed = |&button: &Button| Player::ALL.iter().any(|&it| heard.player(it).pressed(button));
                Button::STANDARD.into_iter().find(was_pressed)
            })?,
        };
        if self.page == Page::Main {
            self.shows_pad = matches!(event, Event::Pad(..));
        }
        self.press(button, layout, settings)
    }

    fn press(&mut self, button: Button, layout: &Layout, settings: &mut Settings) -> Option<Request> {
        match button {
            Button::Up | Button::Down => {
                let items = self.groups().concat();
                let index = items.iter().position(|&item| item == self.chosen)?;
                let step = if button == Button::Down { 1 } else { items.len() - 1 };
                self.chosen = items[(index + step) % items.len()];
                None
            }
            Button::Left => self.adjust(-1, layout, settings),
            Button::Right => self.adjust(1, layout, settings),
            Button::A => self.activate(self.chosen, settings),
            Button::B => self.activate(Item::Back, settings),
            _ => None,
        }
    }

    fn adjust(&mut self, step: i8, layout: &Layout, settings: &mut Settings) -> Option<Request> {
        match self.chosen {
            Item::Volume => return set_volume((settings.volume * VOLUME_STEPS).round() + f32::from(step), settings),
            Item::Player => self.turn_player(step),
            Item::Device => self.shows_pad ^= true,
            Item::RoomSize => self.turn_room_size(step),
            item => self.chosen = layout.beside(item, step).unwrap_or(item),
        }
        None
    }

    fn turn_player(&mut self, step: i8) {
        self.player =
            Player::ALL[(self.player.index() + Player::COUNT).wrapping_add_signed(step.into()) % Player::COUNT];
    }

    /// An item acts when it is let go of, so what was down as the menu opened does nothing.
    fn point(
        &mut self,
        finger: Option<u64>,
        phase: TouchPhase,
        at: Vec2,
        layout: &Layout,
        settings: &mut Settings,
    ) -> Option<Request> {
        let under = layout.item_at(at);
        if phase == TouchPhase::Began {
            self.pressed = under.map(|item| (finger, item));
        }
        let held = self.pressed.filter(|&(by, _)| by == finger).map(|(_, item)| item);
        self.chosen = held.or(under.filter(|_| finger.is_none())).unwrap_or(self.chosen);
        self.pressed.take_if(|_| held.is_some() && phase == TouchPhase::Ended);
        match held? {
            Item::Volume => set_volume((layout.volume_at(at)? * VOLUME_STEPS).ceil(), settings),
            item if phase == TouchPhase::Ended && under == Some(item) => self.activate(item, settings),
            _ => None,
        }
    }

    fn activate(&mut self, item: Item, settings: &mut Settings) -> Option<Request> {
        self.news.take_if(|_| self.page != Page::Fault);
        match item {
            Item::Close(choice) => return Some(Request::Close(choice)),
            Item::Fullscreen => return Some(Request::ToggleFullscreen),
            Item::SaveRecording => return Some(Request::SaveRecording),
            Item::Open(page) => {
                self.page = page;
                self.chosen = self.groups()[0][0];
            }
            Item::Back => match self.page {
                Page::Main => return Some(Request::Close(Choice::Resume)),
                Page::Fault => {}
                Page::Rooms | Page::Ended => return Some(Request::Close(Choice::Quit)),
                Page::RoomName => (self.page, self.chosen) = (Page::Rooms, Item::Open(Page::RoomName)),
                page => (self.page, self.chosen) = (Page::Main, Item::Open(page)),
            },
            Item::Volume => {}
            Item::RoomSize => self.turn_room_size(1),
            Item::Player => self.turn_player(1),
            Item::Device => self.shows_pad ^= true,
            Item::Binding(button) => self.awaited = Some(button),
            Item::MoreButtons => self.sheet = (self.sheet + 1) % self.sheets().len(),
            Item::Defaults => {
                settings.keys.clone_from(&self.defaults.keys);
                settings.pads.clone_from(&self.defaults.pads);
                self.news = Some("All controls are back to their defaults.".into());
                return Some(Request::KeepSettings);
            }
        }
        None
    }

    /// Takes the awaited key or pad button. Escape, or a press on any other device, gives up.
    fn rebind(&mut self, button: Button, event: Event, settings: &mut Settings) -> Option<Request> {
        match event {
            Event::KeyDown(key) if !self.shows_pad && key != Key::Escape => {
                if key == Key::Other || matches!(settings.keys.use_of(key), Some(KeyUse::Command(_))) {
                    self.news = Some("That key can't be used. Press another.".into());
                    return None;
                }
                settings.keys.assign(KeyUse::Button(self.player, button), key, button.is_own());
            }
            Event::Pad(_, PadEvent::Down(control)) if self.shows_pad => {
                settings.pads[self.player.index()].assign(button, control, button.is_own());
            }
            _ if event.is_press() => {
                (self.awaited, self.news) = (None, None);
                return None;
            }
            _ => return None,
        }
        (self.awaited, self.news) = (None, None);
        Some(Request::KeepSettings)
    }
}

/// What works the menu whatever has been rebound, so that nobody is locked out of it.
fn fixed_meaning(event: Event) -> Option<Button> {
    Some(match event {
        Event::KeyDown(key) | Event::KeyRepeat(key) => match (key, event == Event::KeyDown(key)) {
            (Key::ArrowUp, _) => Button::Up,
            (Key::ArrowDown, _) => Button::Down,
            (Key::ArrowLeft, _) => Button::Left,
            (Key::ArrowRight, _) => Button::Right,
            (Key::Enter | Key::NumpadEnter, true) => Button::A,
            (Key::Escape, true) => Button::B,
            _ => return None,
        },
        Event::Pad(_, PadEvent::Down(control)) => match control {
            PadButton::Up => Button::Up,
            PadButton::Down => Button::Down,
            PadButton::Left => Button::Left,
            PadButton::Right => Button::Right,
            PadButton::South => Button::A,
            PadButton::East | PadButton::Start => Button::B,
            _ => return None,
        },
        _ => return None,
    })
}

fn set_volume(steps: f32, settings: &mut Settings) -> Option<Request> {
    let volume = steps.clamp(0.0, VOLUME_STEPS) / VOLUME_STEPS;
    (std::mem::replace(&mut settings.volume, volume) != volume).then_some(Request::KeepSettings)
}
