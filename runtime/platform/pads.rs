//! Gamepads, through gilrs.

use gilrs::ev::filter::{Filter, Jitter, axis_dpad_to_button};
use gilrs::{Axis, EventType, Gilrs, GilrsBuilder};

use super::event::{Event, PadButton, PadEvent};
use crate::world::input::Stick;

pub struct Pads {
    gilrs: Option<Gilrs>,
    /// The pads that were plugged in from the start, until they are reported.
    plugged: Vec<Event>,
}

impl Pads {
    /// A system that can't list gamepads simply has none.
    pub fn open() -> Self {
        // The default filters include a dead zone, which would add to the one in `Input`. `poll` applies the others.
        let gilrs = GilrsBuilder::new().with_default_filters(false).set_update_state(false).build().ok();
        let plugged = gilrs.iter().flat_map(Gilrs::gamepads);
        let plugged = plugged.map(|(id, _)| Event::Pad(id.into(), PadEvent::Connected)).collect();
        Self { gilrs, plugged }
    }

    pub fn poll(&mut self, events: &mut Vec<Event>) {
        events.append(&mut self.plugged);
        let Some(gilrs) = &mut self.gilrs else { return };
        while let Some(event) =
            gilrs.next_event().filter_ev(&axis_dpad_to_button, gilrs).filter_ev(&Jitter::new(), gilrs)
        {
            gilrs.update(&event);
            events.extend(translate(event.event).map(|change| Event::Pad(event.id.into(), change)));
        }
    }
}

fn translate(event: EventType) -> Option<PadEvent> {
    match event {
        EventType::Connected => Some(PadEvent::Connected),
        EventType::Disconnected => Some(PadEvent::Disconnected),
        EventType::ButtonPressed(pressed, _) => button(pressed).map(PadEvent::Down),
        EventType::ButtonReleased(released, _) => button(released).map(PadEvent::Up),
        EventType::AxisChanged(axis, value, _) if value.is_finite() => {
            let (stick, axis) = match axis {
                Axis::LeftStickX => (Stick::Left, 0),
                Axis::LeftStickY => (Stick::Left, 1),
                Axis::RightStickX => (Stick::Right, 0),
                Axis::RightStickY => (Stick::Right, 1),
                _ => return None,
            };
            // Thousandths are finer than any thumb, and keep recordings readable.
            Some(PadEvent::Tilt { stick, axis, value: (f64::from(value.clamp(-1.0, 1.0)) * 1e3).round() / 1e3 })
        }
        _ => None,
    }
}

fn button(button: gilrs::Button) -> Option<PadButton> {
    use gilrs::Button as From;
    Some(match button {
        From::South => PadButton::South,
        From::East => PadButton::East,
        From::West => PadButton::West,
        From::North => PadButton::North,
        From::LeftTrigger => PadButton::LeftBumper,
        From::RightTrigger => PadButton::RightBumper,
        From::LeftTrigger2 => PadButton::LeftTrigger,
        From::RightTrigger2 => PadButton::RightTrigger,
        From::LeftThumb => PadButton::LeftThumb,
        From::RightThumb => PadButton::RightThumb,
        From::Start => PadButton::Start,
        From::Select => PadButton::Select,
        From::DPadUp => PadButton::Up,
        From::DPadDown => PadButton::Down,
        From::DPadLeft => PadButton::Left,
        From::DPadRight => PadButton::Right,
        From::C | From::Z | From::Mode | From::Unknown => return None,
    })
}

#[cfg(test)]
mod tests {
    use glam::DVec2;

    use super::*;
    use crate::platform::{Controls, Settings};
    use crate::world::input::{Button, Input, Player};

    #[test]
    fn gilrs_events_reach_the_pads_player() {
        let code = gilrs::Button::South.to_nec().unwrap();
        let (mut controls, mut input) = (Controls::new(Settings::default()), Input::default());
        let mut tick = |events: &[(usize, EventType)]| {
            for (pad, change) in events.iter().filter_map(|&(pad, event)| Some((pad, translate(event)?))) {
                controls.handle(Event::Pad(pad, change), |at| at, &mut input);
            }
            input.latch();
            Player::ALL.map(|player| *input.player(player))
        };
        let [one, two, ..] = tick(&[
            (5, EventType::Connected),
            (9, EventType::Connected),
            (9, EventType::ButtonPressed(gilrs::Button::East, code)),
            (9, EventType::AxisChanged(Axis::RightStickY, 1.5, code)),
            (9, EventType::AxisChanged(Axis::RightStickX, f32::NAN, code)),
            (5, EventType::ButtonPressed(gilrs::Button::DPadLeft, code)),
            (5, EventType::ButtonPressed(gilrs::Button::Unknown, code)),
        ]);
        assert_eq!((one.dpad(), one.down(Button::B)), ((-1, 0), false));
        assert_eq!((two.pressed(Button::B), two.stick(Stick::Right)), (true, DVec2::Y));

        let lift = EventType::ButtonReleased(gilrs::Button::DPadLeft, code);
        let [one, two, ..] = tick(&[(9, EventType::Disconnected), (5, lift)]);
        assert_eq!((one.dpad(), two.released(Button::B), two.stick(Stick::Right)), ((0, 0), true, DVec2::ZERO));
    }
}
