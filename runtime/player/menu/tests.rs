use glam::{DVec2, Vec2, vec2};

use super::pages::{Choice, Item, Menu, Page, Request};
use crate::assets::buttons::Buttons;
use crate::platform::bindings::KeyUse;
use crate::platform::event::{Event, Key, MouseButton, PadButton, PadEvent, TouchPhase};
use crate::platform::{Controls, Settings};
use crate::player::surface::Surface;
use crate::player::ui::Area;
use crate::source::{Document, Faults};
use crate::world::input::{Button, Player};
use Key::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Enter, Escape};

struct Desk {
    menu: Menu,
    controls: Controls,
    surface: Surface,
}

impl Desk {
    fn new(settings: Settings) -> Self {
        let surface = Surface::of([1280, 720], 1.0, [0.0; 4]);
        Self { menu: Menu::new("Game", settings.clone()), controls: Controls::new(settings), surface }
    }

    fn send(&mut self, events: impl IntoIterator<Item = Event>) -> Vec<Request> {
        let handle = |event| {
            let layout = self.menu.layout(&self.surface);
            self.menu.handle(event, &layout, &mut self.controls)
        };
        events.into_iter().filter_map(handle).collect()
    }

    fn keys(&mut self, keys: &[Key]) -> Vec<Request> {
        self.send(keys.iter().flat_map(|&key| [Event::KeyDown(key), Event::KeyUp(key)]))
    }

    fn pad(&mut self, buttons: &[PadButton]) -> Vec<Request> {
        self.send(buttons.iter().flat_map(|&it| [PadEvent::Down(it), PadEvent::Up(it)]).map(|it| Event::Pad(0, it)))
    }

    fn area(&self, item: Item) -> Area {
        self.menu.layout(&self.surface).area_of(item).unwrap()
    }

    fn at(&self, item: Item) -> DVec2 {
        self.surface.in_window(self.area(item).center())
    }

    fn tap(&mut self, item: Item) -> Vec<Request> {
        self.send([TouchPhase::Began, TouchPhase::Ended].map(|phase| touch(phase, self.at(item))))
    }

    fn keys_of(&self, player: usize, button: Button) -> String {
        self.controls.settings().keys.describe(KeyUse::Button(Player::ALL[player - 1], button))
    }
}

fn touch(phase: TouchPhase, at: DVec2) -> Event {
    Event::Touch { finger: 3, phase, at }
}

#[test]
fn every_page_fits_every_screen_with_its_items_apart() {
    let long = Faults::from("a long story ".repeat(200));
    for (surface, density) in Surface::samples() {
        let pages =
            [Page::Main, Page::Controls, Page::ConfirmRestart, Page::Fault, Page::Rooms, Page::RoomName, Page::Ended];
        for (page, offers_online) in pages.map(|page| (page, false)).into_iter().chain([(Page::Main, true)]) {
            let mut menu = Menu::for_fault(&long).offering_online(offers_online);
            menu.page = page;
            let layout = menu.layout(&surface);
            assert!(surface.safe.contains(layout.panel.corner) && surface.safe.contains(layout.panel.end()));
            for &(item, area) in &layout.cells {
                assert!(
                    layout.panel.contains(area.corner) && layout.panel.contains(area.end()),
                    "{item:?} {surface:?}"
                );
                assert_eq!([area.corner, area.end() - 1.0].map(|at| layout.item_at(at)), [Some(item); 2]);
                let points = surface.in_window(area.size).y / density;
                assert!(
                    points >= if page == Page::Controls || offers_online { 27.0 } else { 40.0 },
                    "{item:?}: {points} {surface:?}"
                );
            }
        }
    }
}

#[test]
fn restarting_asks_first_and_the_answer_at_hand_is_no() {
    let mut desk = Desk::new(Settings::default());
    assert_eq!(desk.keys(&[ArrowUp, ArrowUp, Enter, Enter]), []);
    assert_eq!(desk.keys(&[Enter, ArrowRight, Enter]), [Request::Close(Choice::Restart)]);
    assert_eq!(desk.keys(&[Escape, Escape]), [Request::Close(Choice::Resume)]);
    assert_eq!(desk.keys(&[Key::KeyS, Key::KeyZ]), [Request::Close(Choice::Quit)]);
}

#[test]
fn an_item_acts_when_what_went_down_on_it_comes_up_on_it() {
    let mut desk = Desk::new(Settings::default());
    let [quit, fullscreen] = [Item::Close(Choice::Quit), Item::Fullscreen].map(|item| desk.at(item));
    assert_eq!(desk.send([touch(TouchPhase::Ended, quit), Event::KeyRepeat(Enter)]), []);
    assert_eq!(desk.send([touch(TouchPhase::Began, fullscreen), touch(TouchPhase::Ended, quit)]), []);
    assert_eq!(desk.tap(Item::Fullscreen), [Request::ToggleFullscreen]);
    let click = [Event::PointerAt(quit), Event::MouseDown(MouseButton::Left), Event::MouseUp(MouseButton::Left)];
    assert_eq!(desk.send(click), [Request::Close(Choice::Quit)]);
}

#[test]
fn the_volume_goes_in_tenths_by_keys_and_by_dragging() {
    let mut desk = Desk::new(Settings::default());
    assert_eq!(desk.keys(&[ArrowDown, ArrowDown, ArrowRight, ArrowLeft, ArrowLeft]), [Request::KeepSettings; 2]);
    assert_eq!(desk.controls.settings().volume, 0.8);
    let row = desk.area(Item::Volume);
    let mut drag = |phase, share: f32| {
        let at: Vec2 = row.corner + row.size * vec2(share, 0.5);
        desk.send([touch(phase, desk.surface.in_window(at))]);
        desk.controls.settings().volume
    };
    let volumes = [drag(TouchPhase::Began, 0.1), drag(TouchPhase::Moved, 2.0), drag(TouchPhase::Ended, 0.35)];
    assert_eq!(volumes, [0.8, 1.0, 0.0]);
}

#[test]
fn a_pressed_key_is_bound_and_a_button_that_loses_its_last_key_gets_the_old_ones() {
    let mut desk = Desk::new(Settings::default());
    desk.tap(Item::Open(Page::Controls));
    desk.tap(Item::Binding(Button::A));
    assert_eq!(desk.keys(&[Key::KeyX]), [Request::KeepSettings]);
    assert_eq!([desk.keys_of(1, Button::A), desk.keys_of(1, Button::B)], ["X", "Z Space"]);

    desk.tap(Item::Player);
    desk.tap(Item::Binding(Button::Up));
    desk.keys(&[ArrowUp]);
    assert_eq!([desk.keys_of(1, Button::Up), desk.keys_of(2, Button::Up)], ["W", "Up"]);
    assert_eq!(desk.tap(Item::Defaults), [Request::KeepSettings]);
    assert_eq!(*desk.controls.settings(), Settings::default());
}

#[test]
fn the_consoles_keys_cannot_be_taken_but_a_released_game_has_only_two() {
    let mut released = Settings::default();
    released.keys.remove_developer_keys();
    for (settings, bound) in [(Settings::default(), "J"), (released, "F4")] {
        let mut desk = Desk::new(settings);
        desk.tap(Item::Open(Page::Controls));
        desk.tap(Item::Binding(Button::A));
        assert_eq!(desk.keys(&[Escape]), []);
        assert_eq!((desk.menu.page, desk.keys_of(1, Button::A).as_str()), (Page::Controls, "Z Space"));
        desk.keys(&[Enter, Key::F11, Key::Other, Key::F4, Key::KeyJ]);
        assert_eq!(desk.keys_of(1, Button::A), bound);
    }
}

#[test]
fn a_pad_alone_rebinds_itself_and_still_works_the_menu_afterwards() {
    use PadButton::{Down, East, South, Start, Up};
    let mut desk = Desk::new(Settings::default());
    // To the controls, and from the player to `up`, which gets the button that confirms.
    assert_eq!(desk.pad(&[Down, South, Down, Down, South, South]), [Request::KeepSettings]);
    let pad = &desk.controls.settings().pads[0];
    assert_eq!([South, Up].map(|control| pad.use_of(control)), [Some(Button::Up), Some(Button::A)]);
    assert_eq!(desk.pad(&[Up, Up, Up, Up, South]), [Request::KeepSettings]);
    assert_eq!(*desk.controls.settings(), Settings::default());

    desk.send([Event::Focus(false)]);
    assert_eq!(desk.pad(&[East, Start]), []);
    desk.send([Event::Focus(true)]);
    assert_eq!(desk.pad(&[East, Start]), [Request::Close(Choice::Resume)]);
}

#[test]
fn a_fault_cannot_be_resumed() {
    let mut desk = Desk { menu: Menu::for_fault(&Faults::from("boom".to_owned())), ..Desk::new(Settings::default()) };
    let asked = desk.keys(&[Escape, Enter, ArrowRight, Enter, ArrowDown, Enter]);
    assert_eq!(asked, [Request::SaveRecording, Request::Close(Choice::Restart), Request::Close(Choice::Quit)]);
}

#[test]
fn a_carts_own_buttons_are_listed_after_the_directions_and_the_rest_turn_over() {
    let cart = Document::parse("cart.json", br#"{"punch": {"pad": ["south"]}, "dodge": {}}"#).unwrap();
    let mut desk = Desk::new(Settings::default().for_cart(&cart.read(Buttons::read).unwrap().into()));
    desk.tap(Item::Open(Page::Controls));
    desk.tap(Item::Player);
    assert_eq!(desk.menu.groups()[1][4..7], [Button::Own(0), Button::Own(1), Button::A].map(Item::Binding));
    desk.tap(Item::Binding(Button::Own(1)));
    desk.keys(&[Key::ShiftRight]);
    desk.tap(Item::MoreButtons);
    desk.tap(Item::Binding(Button::Select));
    desk.keys(&[Key::KeyM]);
    assert_eq!([desk.keys_of(2, Button::Own(1)), desk.keys_of(2, Button::Select)], ["RightShift", "M"]);

    // A swap would leave `a` and `b` both on south.
    desk.tap(Item::MoreButtons);
    desk.tap(Item::Device);
    desk.tap(Item::Binding(Button::Own(0)));
    desk.pad(&[PadButton::East]);
    let pad = &desk.controls.settings().pads[1];
    assert_eq!([Button::Own(0), Button::A, Button::B].map(|button| pad.names(button)), [["east"], ["south"], ["east"]]);
}
