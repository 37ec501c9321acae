//! What the player's devices report, free of any library's types.

use glam::DVec2;

pub use crate::assets::buttons::names::{Key, PadButton};
use crate::world::input::Stick;

/// Positions are in the window's pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    KeyDown(Key),
    /// A held key, typed again by the system.
    KeyRepeat(Key),
    KeyUp(Key),
    /// A character, while the window is set to typing.
    Text(char),
    MouseDown(MouseButton),
    MouseUp(MouseButton),
    PointerAt(DVec2),
    /// Movement of a captured mouse, in the device's own counts.
    MouseMotion(DVec2),
    /// Notches; away from the player is positive.
    Wheel(f64),
    Touch {
        finger: u64,
        phase: TouchPhase,
        at: DVec2,
    },
    #[cfg_attr(not(feature = "gamepads"), allow(dead_code))]
    Pad(PadId, PadEvent),
    Focus(bool),
}

impl Event {
    /// Whether a key, a button or a finger went down.
    pub fn is_press(self) -> bool {
        matches!(
            self,
            Self::KeyDown(_)
                | Self::MouseDown(_)
                | Self::Pad(_, PadEvent::Down(_))
                | Self::Touch { phase: TouchPhase::Began, .. }
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MouseButton {
    Left,
    Right,
    Middle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchPhase {
    Began,
    Moved,
    Ended,
}

pub type PadId = usize;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(not(feature = "gamepads"), allow(dead_code))]
pub enum PadEvent {
    Connected,
    Disconnected,
    Down(PadButton),
    Up(PadButton),
    /// `axis` is 0 for right and 1 for up; `value` is from -1 to 1.
    Tilt {
        stick: Stick,
        axis: usize,
        value: f64,
    },
}
