use glam::dvec2;

use super::*;
use crate::world::input;

struct Desk {
    controls: Controls,
    input: Input,
}

impl Desk {
    fn new() -> Self {
        Self { controls: Controls::new(Settings::default()), input: Input::default() }
    }

    /// Runs a tick after these events, in a window twice the frame's size, and gives what player 1 sees.
    fn tick(&mut self, events: &[Event]) -> input::Controls {
        events.iter().for_each(|&event| self.controls.handle(event, |at| at / 2.0, &mut self.input));
        self.controls.follow_cart(&mut self.input);
        self.input.latch();
        *self.input.player(Player::ONE)
    }

    fn players_holding(&self, button: Button) -> Vec<i64> {
        Player::ALL.into_iter().filter(|&player| self.input.player(player).down(button)).map(Player::number).collect()
    }
}

fn south(pad: PadId) -> Event {
    Event::Pad(pad, PadEvent::Down(PadButton::South))
}

fn tilt(value: f64) -> Event {
    Event::Pad(0, PadEvent::Tilt { stick: Stick::Left, axis: 0, value })
}

#[test]
fn a_button_stays_down_until_its_last_key_is_up() {
    let mut desk = Desk::new();
    desk.tick(&[Event::KeyDown(Key::KeyZ), Event::KeyDown(Key::Space), south(0)]);
    assert!(desk.tick(&[Event::KeyUp(Key::KeyZ), Event::Pad(0, PadEvent::Up(PadButton::South))]).down(Button::A));
    assert!(desk.tick(&[Event::KeyUp(Key::Space)]).released(Button::A));
}

#[test]
fn losing_the_focus_releases_everything_and_mutes_the_pads() {
    let mut desk = Desk::new();
    desk.tick(&[Event::KeyDown(Key::KeyX), Event::MouseDown(MouseButton::Left), south(0), tilt(1.0)]);
    let seen = desk.tick(&[Event::Focus(false), south(0)]);
    assert!([Button::A, Button::B, Button::Click, Button::Right].iter().all(|&b| seen.released(b) && !seen.down(b)));
    assert_eq!(seen.stick(Stick::Left), DVec2::ZERO);
    assert!(desk.tick(&[Event::Focus(true), south(0)]).pressed(Button::A));
}

#[test]
fn an_unplugged_pad_releases_only_what_it_held() {
    let mut desk = Desk::new();
    desk.tick(&[south(0), tilt(1.0), south(7), Event::KeyDown(Key::KeyX)]);
    let seen = desk.tick(&[Event::Pad(0, PadEvent::Disconnected)]);
    assert_eq!((seen.stick(Stick::Left), seen.dpad(), seen.down(Button::B)), (DVec2::ZERO, (0, 0), true));
    assert_eq!(desk.players_holding(Button::A), [2]);
}

#[test]
fn a_returning_pad_is_the_same_player_and_a_fifth_waits_for_a_place() {
    let mut desk = Desk::new();
    desk.tick(&[0, 1, 2, 3, 4].map(|pad| Event::Pad(pad, PadEvent::Connected)));
    desk.tick(&[south(4)]);
    assert_eq!(desk.players_holding(Button::A), [0; 0]);
    desk.tick(&[Event::Pad(0, PadEvent::Disconnected), Event::Pad(2, PadEvent::Disconnected), south(2)]);
    assert_eq!(desk.players_holding(Button::A), [3]);
    desk.tick(&[south(4)]);
    assert_eq!(desk.players_holding(Button::A), [1, 3]);
}

#[test]
fn the_left_stick_is_a_dpad_until_the_cart_reads_it() {
    let mut desk = Desk::new();
    let across = [0.45, 0.55, 0.4, 0.3, -0.9].map(|value| desk.tick(&[tilt(value)]).dpad().0);
    assert_eq!(across, [0, 1, 1, 0, -1]);
    desk.input.reads_left_stick = true;
    let seen = desk.tick(&[tilt(-1.0)]);
    assert_eq!((seen.dpad(), seen.stick(Stick::Left)), ((0, 0), dvec2(-1.0, 0.0)));
}

#[test]
fn a_finger_points_and_clicks_and_its_landing_is_no_movement() {
    let touch = |finger, phase, x| Event::Touch { finger, phase, at: dvec2(x, 20.0) };
    let mut desk = Desk::new();
    desk.tick(&[touch(1, TouchPhase::Began, 10.0), touch(1, TouchPhase::Ended, 10.0)]);
    let seen = desk.tick(&[touch(2, TouchPhase::Began, 100.0)]);
    assert_eq!((seen.pointer(), seen.pointer_delta()), (dvec2(50.0, 10.0), DVec2::ZERO));
    assert!(seen.pressed(Button::Click));
    let second =
        [touch(3, TouchPhase::Began, 0.0), touch(2, TouchPhase::Moved, 108.0), touch(3, TouchPhase::Moved, 2.0)];
    let seen = desk.tick(&second);
    assert_eq!((seen.pointer_delta(), seen.pressed(Button::Click2)), (dvec2(4.0, 0.0), true));
}

#[test]
fn a_restarted_game_learns_what_is_held() {
    let mut desk = Desk::new();
    desk.tick(&[Event::KeyDown(Key::KeyW), tilt(1.0), Event::PointerAt(dvec2(8.0, 6.0))]);
    desk.input = Input::default();
    desk.controls.restate(&mut desk.input);
    let seen = desk.tick(&[]);
    assert_eq!((seen.dpad(), seen.stick(Stick::Left), seen.pointer()), ((1, 1), DVec2::X, dvec2(4.0, 3.0)));
}

#[test]
fn typing_lets_go_of_keys_but_not_of_pads() {
    let mut desk = Desk::new();
    desk.tick(&[Event::KeyDown(Key::KeyX), south(0)]);
    desk.input.local_mut().typing.is_on = true;
    let seen = desk.tick(&[Event::KeyDown(Key::KeyC), Event::Text('c'), Event::Text('\t')]);
    assert_eq!([seen.released(Button::B), seen.down(Button::A), seen.down(Button::X)], [true, true, false]);
    assert_eq!(desk.input.local().typing.text(), "c");
}

#[test]
fn a_label_is_of_the_device_that_its_player_used_last() {
    let mut desk = Desk::new();
    let mut labels_after = |events: &[Event]| {
        desk.tick(events);
        [0, 1].map(|index| desk.controls.label(Player::ALL[index], Button::A))
    };
    assert_eq!(labels_after(&[tilt(0.3), south(1)]), ["Z", "A"]);
    assert_eq!(labels_after(&[tilt(0.9)]), ["A", "A"]);
    assert_eq!(labels_after(&[Event::KeyDown(Key::KeyW)]), ["Z", "A"]);
}

#[test]
fn direction_keys_tilt_the_stick_of_a_cart_that_reads_only_that() {
    let mut desk = Desk::new();
    assert_eq!(desk.tick(&[Event::KeyDown(Key::KeyD)]).stick(Stick::Left), DVec2::ZERO);
    desk.input.local_mut().read.sticks = [true; 2];
    let seen = desk.tick(&[tilt(-0.1)]);
    assert_eq!((seen.stick(Stick::Left), seen.stick(Stick::Right)), (DVec2::X, DVec2::ZERO));
    let diagonal = desk.tick(&[Event::KeyDown(Key::ArrowUp)]).stick(Stick::Left);
    assert!(diagonal.abs_diff_eq(DVec2::splat(0.5_f64.sqrt()), 1e-12));
    let let_go = [tilt(-1.0), Event::KeyUp(Key::KeyD), Event::KeyUp(Key::ArrowUp)];
    assert_eq!(desk.tick(&let_go).stick(Stick::Left), DVec2::NEG_X);
    assert_eq!(desk.tick(&[Event::KeyDown(Key::KeyS)]).stick(Stick::Left), DVec2::NEG_Y);
    assert_eq!(desk.tick(&[Event::Focus(false)]).stick(Stick::Left), DVec2::ZERO);
}

#[test]
fn no_tilt_of_the_keys_outlasts_the_carts_first_look_at_a_direction() {
    let mut desk = Desk::new();
    desk.input.local_mut().read.sticks = [true, false];
    assert_eq!(desk.tick(&[Event::KeyDown(Key::KeyD)]).stick(Stick::Left), DVec2::X);
    desk.input.local_mut().read.directions = true;
    let seen = desk.tick(&[]);
    assert_eq!((seen.stick(Stick::Left), seen.dpad()), (DVec2::ZERO, (1, 0)));
}

#[test]
fn a_key_that_the_cart_reads_as_another_button_tilts_nothing() {
    let mut desk = Desk::new();
    desk.input.local_mut().read =
        input::ControlsRead { buttons: Button::A.bit(), sticks: [true; 2], directions: false };
    desk.controls.holds.push((Holder::Key(Key::KeyW), Player::ONE, Button::A));
    assert_eq!(desk.tick(&[Event::KeyDown(Key::KeyW), Event::KeyDown(Key::KeyD)]).stick(Stick::Left), DVec2::X);
}
