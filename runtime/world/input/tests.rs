use glam::dvec2;

use super::*;

fn tick(input: &mut Input, changes: &[Change]) -> Controls {
    for &change in changes {
        input.feed(InputEvent { player: Player::ONE, change });
    }
    input.latch();
    *input.player(Player::ONE)
}

fn edges(controls: Controls) -> [bool; 3] {
    [controls.pressed(Button::A), controls.down(Button::A), controls.released(Button::A)]
}

#[test]
fn a_held_button_is_pressed_once_and_released_once() {
    let input = &mut Input::default();
    assert_eq!(edges(tick(input, &[Change::Press(Button::A)])), [true, true, false]);
    assert_eq!(edges(tick(input, &[Change::Press(Button::A)])), [false, true, false]);
    assert_eq!(edges(tick(input, &[Change::Release(Button::A)])), [false, false, true]);
    assert_eq!(edges(tick(input, &[Change::Release(Button::A)])), [false, false, false]);
}

#[test]
fn a_tap_shorter_than_a_tick_counts_for_one_tick() {
    let input = &mut Input::default();
    assert_eq!(edges(tick(input, &[Change::Press(Button::A), Change::Release(Button::A)])), [true; 3]);
    assert_eq!(edges(tick(input, &[])), [false; 3]);
    assert_eq!(tick(input, &[Change::Press(Button::Left), Change::Release(Button::Left)]).dpad(), (-1, 0));
}

#[test]
fn the_dead_zone_is_round_and_the_length_at_most_one() {
    let read = |x, y| tick(&mut Input::default(), &[Change::Stick(Stick::Left, dvec2(x, y))]).stick(Stick::Left);
    assert_eq!(read(0.14, 0.14), DVec2::ZERO);
    assert!(read(0.15, 0.15).x > 0.0);
    assert_eq!(read(0.0, 1.0), dvec2(0.0, 1.0));
    assert!(read(0.6, 0.0).abs_diff_eq(dvec2(0.5, 0.0), 1e-12));
    assert!(read(-1.0, 1.0).abs_diff_eq(dvec2(-1.0, 1.0) / 2f64.sqrt(), 1e-12));
}

#[test]
fn the_delta_adds_movement_and_mouse_look_but_not_the_first_placing() {
    let input = &mut Input::default();
    assert_eq!(tick(input, &[Change::Pointer(dvec2(10.0, 10.0))]).pointer_delta(), DVec2::ZERO);
    let moved = tick(input, &[Change::Pointer(dvec2(15.0, 12.0)), Change::Look(dvec2(1.0, 1.0))]);
    assert_eq!((moved.pointer(), moved.pointer_delta()), (dvec2(15.0, 12.0), dvec2(6.0, 3.0)));
    assert_eq!(tick(input, &[]).pointer_delta(), DVec2::ZERO);
}

#[test]
fn the_latched_events_replay_any_input_exactly() {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut played, mut replayed) = (Input::default(), Input::default());
    for _ in 0..2000 {
        for _ in 0..random.usize(..24) {
            let (button, point) = (Button::STANDARD[random.usize(..2)], dvec2(random.f64(), random.f64()));
            let change = match random.u8(..12) {
                0..4 => Change::Press(button),
                4..8 => Change::Release(button),
                8 => Change::Stick(Stick::ALL[random.usize(..2)], point),
                9 => Change::Pointer(point),
                10 => Change::Look(point),
                _ => Change::Wheel(point.x),
            };
            played.feed(InputEvent { player: Player::ALL[random.usize(2..4)], change });
        }
        played.latch();
        played.latched_events().into_iter().for_each(|event| replayed.feed(event));
        replayed.latch();
        assert_eq!(played.latched, replayed.latched);
    }
}
