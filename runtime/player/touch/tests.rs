use glam::vec2;

use super::*;
use crate::assets::buttons::Buttons;
use crate::game::{Cart, Game, Options};
use crate::platform::Settings;
use crate::platform::event::{Key, PadButton};
use crate::source::{Document, Faults, Files};
use crate::world::input::{self, Button, Player, Stick};
use TouchPhase::{Began, Ended, Moved};

const FRAME: [u32; 2] = [480, 270];
const LEFT: Control = Control::Stick(Stick::Left);
const RIGHT: Control = Control::Stick(Stick::Right);

fn every_control() -> Vec<Control> {
    let mut input = Input::default();
    (input.local_mut().read.buttons, input.local_mut().read.sticks) = (u64::MAX, [true; 2]);
    Control::for_cart(&input, &ButtonPlaces::default())
}

/// A screen of 390 × 800 on which the overlay's pixels are the window's.
struct Phone {
    touch: TouchControls,
    surface: Surface,
    controls: Controls,
    input: Input,
}

impl Phone {
    fn with(wanted: Vec<Control>) -> Self {
        let touch = TouchControls { is_shown: true, wanted, ..TouchControls::default() };
        let surface = Surface::of([390, 800], 1.0, [0.0; 4]);
        Self { touch, surface, controls: Controls::new(Settings::default()), input: Input::default() }
    }

    fn at(&self, control: Control) -> Vec2 {
        Layout::new(&self.surface, FRAME, &[control], &self.touch.buttons).controls[0].1.center()
    }

    /// Says whether the menu was asked for.
    fn send(&mut self, event: Event) -> bool {
        let wants_menu = self.touch.handle(event, &self.surface, FRAME, &mut self.controls, &mut self.input);
        self.touch.follow_device(event);
        wants_menu
    }

    fn tick(&mut self, touches: &[(u64, TouchPhase, Vec2)]) -> input::Controls {
        for &(finger, phase, at) in touches {
            assert!(!self.send(Event::Touch { finger, phase, at: at.as_dvec2() }));
        }
        self.input.latch();
        *self.input.player(Player::ONE)
    }
}

#[test]
fn on_any_screen_the_controls_are_apart_clear_of_the_notch_and_big_enough_for_thumbs() {
    for (surface, density) in Surface::samples() {
        let layout = Layout::new(&surface, FRAME, &every_control(), &ButtonPlaces::default());
        assert_eq!(layout.controls.len(), 11);
        for &(control, area) in &layout.controls {
            assert!(surface.safe.contains(area.corner) && surface.safe.contains(area.end()), "{control:?} {surface:?}");
            let points = surface.in_window(area.size) / density;
            let least = if matches!(control, Control::Button(Button::A | Button::B)) { 54.0 } else { 32.0 };
            assert!(points.min_element() >= least, "{control:?} is {points} points on {surface:?}");
            for way in [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y] {
                let edge = area.center() + way * area.size / 2.0;
                assert_eq!(layout.control_at(edge), Some((control, area)), "{surface:?}");
            }
        }
    }
}

#[test]
fn upright_the_frame_is_above_the_controls_and_sideways_it_keeps_its_size() {
    for (surface, _) in Surface::samples() {
        for frame in [FRAME, [320, 240], [180, 320]] {
            let layout = Layout::new(&surface, frame, &every_control(), &ButtonPlaces::default());
            if surface.size.x > surface.size.y {
                assert_eq!(layout.frame_room, surface.frame_room());
                continue;
            }
            let mut below = layout.controls.iter().filter(|(control, _)| *control != Control::Menu);
            assert!(below.all(|(_, area)| area.corner.y > layout.frame_room.end().y), "{surface:?}");
        }
    }
    let phone = Surface::of([390, 800], 1.0, [0.0; 4]);
    let [few, all] = [vec![LEFT], every_control()]
        .map(|wanted| Layout::new(&phone, FRAME, &wanted, &ButtonPlaces::default()).frame_room);
    assert_eq!((few, phone.fit(FRAME, all).width), (all, 390));
}

#[test]
fn a_cart_gets_the_controls_that_it_reads_for_player_one() {
    let wanted = |lua: &str| {
        let files = Files::from_memory("cart", [("main.lua".to_owned(), lua.as_bytes().to_vec().into())].into());
        let game = Game::start(&Cart::load(files, &mut Faults::default()).unwrap(), Options::default()).unwrap();
        Control::for_cart(&game.world().input, &ButtonPlaces::default())
    };
    assert_eq!(wanted("input.down('click') input.down('a', 2) input.stick('left', 2)"), [Control::Menu]);
    assert_eq!(wanted("input.released('b') input.dpad()"), [Control::Button(Button::B), LEFT, Control::Menu]);
    assert_eq!(wanted("input.pressed('up') input.capture(true)"), [LEFT, Control::Look, Control::Menu]);
    assert_eq!(wanted("input.stick('left') input.stick('right')"), [LEFT, RIGHT, Control::Menu]);
}

#[test]
fn four_fingers_steer_look_press_and_point_at_once() {
    let mut phone = Phone::with(every_control());
    let [left, right, a] = [LEFT, RIGHT, Control::Button(Button::A)].map(|control| phone.at(control));
    let middle = phone.touch.layout(&phone.surface, FRAME).frame_room.center();
    phone.tick(&[(1, Began, left), (2, Began, right), (3, Began, a), (4, Began, middle)]);
    let seen = phone.tick(&[(1, Moved, left + vec2(0.0, -300.0)), (2, Moved, right + vec2(-60.0, 0.0))]);
    assert_eq!((seen.stick(Stick::Left), seen.stick(Stick::Right), seen.dpad()), (DVec2::Y, DVec2::NEG_X, (0, 1)));
    assert_eq!([Button::A, Button::Click, Button::Click2].map(|button| seen.down(button)), [true, true, false]);
    assert!(seen.pointer().distance(dvec2(240.0, 135.0)) < 1.0, "{}", seen.pointer());

    let seen = phone.tick(&[(1, Ended, left), (3, Ended, a)]);
    assert_eq!((seen.stick(Stick::Left), seen.stick(Stick::Right), seen.dpad()), (DVec2::ZERO, DVec2::NEG_X, (0, 0)));
    assert!(seen.released(Button::A) && seen.down(Button::Click));
}

/// Or a cart's list that takes either would move by two.
#[test]
fn a_direction_is_pressed_in_the_tick_in_which_the_stick_passes_a_half() {
    let mut phone = Phone::with(vec![LEFT]);
    phone.input.reads_left_stick = true;
    let middle = phone.at(LEFT);
    phone.tick(&[(1, Began, middle)]);
    for pixels in 0..60 {
        let seen = phone.tick(&[(1, Moved, middle + vec2(3.0, pixels as f32))]);
        assert_eq!(seen.down(Button::Down), seen.stick(Stick::Left).y < -0.5, "{pixels}");
    }
    assert_eq!(phone.tick(&[]).dpad(), (0, -1));
}

#[test]
fn a_thumb_rolls_between_buttons_and_keeps_one_that_it_slips_off() {
    let mut phone = Phone::with(every_control());
    let [a, b] = [Button::A, Button::B].map(|button| phone.at(Control::Button(button)));
    phone.tick(&[(1, Began, a)]);
    let seen = phone.tick(&[(1, Moved, b)]);
    assert!(seen.released(Button::A) && seen.pressed(Button::B));
    let seen = phone.tick(&[(1, Moved, b + 1.0), (1, Moved, vec2(5.0, 5.0))]);
    assert!(seen.down(Button::B) && !seen.released(Button::B) && !seen.down(Button::Click));
    phone.send(Event::Focus(false));
    assert!(!phone.tick(&[(1, Moved, b)]).down(Button::B));
}

#[test]
fn the_look_pad_turns_by_two_pixels_a_point_and_does_not_click() {
    let mut phone = Phone::with(vec![Control::Look]);
    let pad = phone.at(Control::Look);
    let seen = phone.tick(&[(1, Began, pad), (1, Moved, pad + vec2(-200.0, 10.0))]);
    assert_eq!((seen.pointer_delta(), seen.down(Button::Click)), (dvec2(-400.0, 20.0), false));
}

#[test]
fn keys_and_pads_hide_the_controls_and_a_tap_which_is_only_a_click_brings_them_back() {
    for event in [Event::KeyDown(Key::KeyM), Event::Pad(0, PadEvent::Down(PadButton::North))] {
        let mut phone = Phone::with(every_control());
        let [a, menu] = [Control::Button(Button::A), Control::Menu].map(|control| phone.at(control));
        phone.send(event);
        for is_shown in [false, true] {
            let seen = phone.tick(&[(1, Began, a), (1, Ended, a)]);
            assert_eq!((seen.pressed(Button::A), seen.pressed(Button::Click)), (is_shown, !is_shown));
        }
        assert!(phone.send(Event::Touch { finger: 1, phase: Began, at: menu.as_dvec2() }));
    }
}

fn places(buttons: &str) -> ButtonPlaces {
    ButtonPlaces::new(&Document::parse("cart.json", buttons.as_bytes()).unwrap().read(Buttons::read).unwrap())
}

#[test]
fn a_carts_own_buttons_find_room_on_any_screen() {
    let mut input = Input::default();
    (input.local_mut().read.buttons, input.local_mut().read.sticks) = (u64::MAX, [true; 2]);
    for count in [1, 4, Button::MOST_OWN] {
        let entries: Vec<_> = (0..count).map(|number| format!(r#""b{number}": {{}}"#)).collect();
        let places = places(&format!("{{{}}}", entries.join(",")));
        for (surface, density) in Surface::samples() {
            let layout = Layout::new(&surface, FRAME, &Control::for_cart(&input, &places), &places);
            assert_eq!(layout.controls.len(), 11 + count);
            for &(control, area) in &layout.controls {
                assert!(surface.safe.contains(area.corner) && surface.safe.contains(area.end()), "{surface:?}");
                let points = surface.in_window(area.size).min_element() / density;
                assert!(points >= if count > 4 { 20.0 } else { 32.0 }, "{control:?} is {points} on {surface:?}");
                for way in [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y] {
                    let edge = area.center() + way * area.size / 2.0;
                    assert_eq!(layout.control_at(edge), Some((control, area)), "{count} on {surface:?}");
                }
            }
        }
    }
}

#[test]
fn a_button_that_shares_a_pads_south_has_the_place_of_a_and_presses_both() {
    let [punch, dodge] = [0, 1].map(Button::Own);
    let mut phone = Phone::with(vec![Control::Button(punch), Control::Button(dodge)]);
    let a = phone.at(Control::Button(Button::A));
    phone.touch.buttons = places(r#"{"punch": {"pad": ["south"], "label": "Hit"}, "dodge": {"pad": ["left_thumb"]}}"#);
    let seen = phone.tick(&[(1, Began, a)]);
    assert_eq!([punch, Button::A, dodge].map(|button| seen.down(button)), [true, true, false]);
    let seen = phone.tick(&[(1, Moved, phone.at(Control::Button(dodge)))]);
    assert_eq!([punch, Button::A, dodge].map(|button| seen.down(button)), [false, false, true]);
    assert_eq!([Button::A, dodge, Button::B].map(|it| phone.touch.label(it).unwrap()), ["HIT", "DODGE", "B"]);
}
