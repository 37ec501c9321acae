//! winit's events as the console's own.

use glam::dvec2;
use winit::event::{self as winit_event, ElementState, KeyEvent, MouseScrollDelta, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};

use crate::assets::buttons::names::with_keys;
use crate::platform::event::{Event, Key, MouseButton, TouchPhase};

/// How far a touchpad scrolls for one notch of a wheel.
const PIXELS_PER_NOTCH: f64 = 40.0;

pub fn translate(event: &WindowEvent) -> Option<Event> {
    Some(match *event {
        // Synthetic presses are keys that were down when the focus came, such as the Tab of Alt-Tab.
        WindowEvent::KeyboardInput { ref event, is_synthetic: false, .. } => key(event)?,
        WindowEvent::MouseInput { state, button, .. } => {
            let button = match button {
                winit_event::MouseButton::Left => MouseButton::Left,
                winit_event::MouseButton::Right => MouseButton::Right,
                winit_event::MouseButton::Middle => MouseButton::Middle,
                _ => return None,
            };
            if state.is_pressed() { Event::MouseDown(button) } else { Event::MouseUp(button) }
        }
        WindowEvent::CursorMoved { position, .. } => Event::PointerAt(dvec2(position.x, position.y)),
        WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, notches), .. } => Event::Wheel(notches.into()),
        WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(by), .. } => {
            Event::Wheel(by.y / PIXELS_PER_NOTCH)
        }
        WindowEvent::Touch(touch) => {
            let phase = match touch.phase {
                winit_event::TouchPhase::Started => TouchPhase::Began,
                winit_event::TouchPhase::Moved => TouchPhase::Moved,
                winit_event::TouchPhase::Ended | winit_event::TouchPhase::Cancelled => TouchPhase::Ended,
            };
            Event::Touch { finger: touch.id, phase, at: dvec2(touch.location.x, touch.location.y) }
        }
        WindowEvent::Focused(focused) => Event::Focus(focused),
        _ => return None,
    })
}

fn key(event: &KeyEvent) -> Option<Event> {
    let PhysicalKey::Code(code) = event.physical_key else { return None };
    macro_rules! by_code {
        ($($name:literal $code:ident,)*) => {
            match code {
                $(KeyCode::$code => Key::$code,)*
                _ => Key::Other,
            }
        };
    }
    let key = with_keys!(by_code);
    Some(match event.state {
        ElementState::Pressed if event.repeat => Event::KeyRepeat(key),
        ElementState::Pressed => Event::KeyDown(key),
        ElementState::Released => Event::KeyUp(key),
    })
}
