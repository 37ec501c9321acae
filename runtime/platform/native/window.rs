//! What a window does in its own way on a desktop.

use std::sync::Arc;

use glam::{DVec2, UVec2, uvec2};
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::{CursorGrabMode, Fullscreen, Icon, Window, WindowAttributes};

use super::keyboard::Keyboard;
use crate::platform::event::Event;

/// The share of the monitor that a new window may fill.
const MONITOR_SHARE: f64 = 0.85;

pub struct SystemWindow {
    handle: Arc<Window>,
    is_occluded: bool,
    has_focus: bool,
    is_captured: bool,
    /// X11 sends raw motion once for the grab, and once more as it does without one.
    hears_motion_twice: bool,
    /// The motion whose second copy is due.
    echo: Option<DVec2>,
    keyboard: Keyboard,
}

impl SystemWindow {
    /// A window that is a whole multiple of `frame_size`.
    pub fn attributes(event_loop: &ActiveEventLoop, frame_size: UVec2) -> WindowAttributes {
        let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
        let monitor = monitor.map(|monitor| uvec2(monitor.size().width, monitor.size().height));
        let size = first_size(frame_size, monitor.filter(|size| size.min_element() > 1).unwrap_or(uvec2(1280, 900)));
        WindowAttributes::default().with_inner_size(PhysicalSize::new(size.x, size.y)).with_window_icon(icon())
    }

    pub fn new(handle: Arc<Window>) -> Self {
        let hears_motion_twice = handle.window_handle().is_ok_and(|it| matches!(it.as_raw(), RawWindowHandle::Xlib(_)));
        Self {
            handle,
            is_occluded: false,
            has_focus: false,
            is_captured: false,
            hears_motion_twice,
            echo: None,
            keyboard: Keyboard::default(),
        }
    }

    /// Adds what the event types to `events`.
    pub fn receive(&mut self, event: &WindowEvent, events: &mut Vec<Event>) {
        events.extend(self.keyboard.receive(event).chars().map(Event::Text));
        match *event {
            WindowEvent::Occluded(is_occluded) => self.is_occluded = is_occluded,
            WindowEvent::Focused(has_focus) => self.has_focus = has_focus,
            _ => {}
        }
    }

    /// Adds what was typed with no event of the window's. Only a page has that.
    pub fn poll(&mut self, _: &mut Vec<Event>) {}

    /// While it is on, keys and input methods give [`Event::Text`].
    pub fn set_typing(&mut self, is_typing: bool) {
        if !self.keyboard.set_typing(is_typing) {
            return;
        }
        self.handle.set_ime_allowed(is_typing);
        if is_typing {
            // The candidates open beside the text that is being composed, which is shown at the bottom.
            let size = self.handle.inner_size();
            let at = PhysicalPosition::new(size.width / 2, size.height * 4 / 5);
            self.handle.set_ime_cursor_area(at, PhysicalSize::new(1, size.height / 10));
        }
    }

    /// The unfinished text of an input method, which the console has to show.
    pub fn composing(&self) -> &str {
        self.keyboard.composing()
    }

    /// The size to draw at, when the system has reported one.
    pub fn pixel_size(&self, reported: [u32; 2]) -> [u32; 2] {
        reported
    }

    /// Whether the mouse's raw motion is for the game.
    pub fn accepts_motion(&mut self, motion: DVec2) -> bool {
        let is_new = self.is_captured && self.echo.take() != Some(motion);
        self.echo = (is_new && self.hears_motion_twice).then_some(motion);
        is_new
    }

    pub fn is_shown(&self) -> bool {
        // On X11 the question is a round trip to the server, which a window with the focus is spared.
        !self.is_occluded && (self.has_focus || self.handle.is_minimized() != Some(true))
    }

    /// Whether all that was on the graphics device is gone, with no word from wgpu. Only a browser does that.
    pub fn take_graphics_reset(&mut self) -> bool {
        false
    }

    pub fn frame_shown(&self) {}

    /// A desktop's touch screen is known only by its first touch.
    pub fn has_touch_screen(&self) -> bool {
        false
    }

    /// The pixels at the left, top, right and bottom that a notch or a home bar may cover.
    pub fn insets(&self) -> [f64; 4] {
        [0.0; 4]
    }

    pub fn is_fullscreen(&self) -> bool {
        self.handle.fullscreen().is_some()
    }

    pub fn toggle_fullscreen(&self) {
        self.handle.set_fullscreen((!self.is_fullscreen()).then_some(Fullscreen::Borderless(None)));
    }

    pub fn is_captured(&self) -> bool {
        self.is_captured
    }

    /// Hides and holds the pointer, or frees it. While it is held there is motion in place of positions.
    pub fn capture_pointer(&mut self, wanted: bool) {
        if wanted == self.is_captured {
            return;
        }
        let grab = |mode| self.handle.set_cursor_grab(mode).is_ok();
        // Each system has one of the two modes. A window that is not up yet has neither, and is asked again.
        let captured = if wanted { grab(CursorGrabMode::Locked) || grab(CursorGrabMode::Confined) } else { false };
        if !captured {
            grab(CursorGrabMode::None);
        }
        self.handle.set_cursor_visible(!captured);
        self.is_captured = captured;
    }
}

fn icon() -> Option<Icon> {
    const SIDE: u32 = 64;
    let picture = image::load_from_memory(super::ICON).ok()?.into_rgba8();
    Icon::from_rgba(image::imageops::thumbnail(&picture, SIDE, SIDE).into_raw(), SIDE, SIDE).ok()
}

fn first_size(frame: UVec2, monitor: UVec2) -> UVec2 {
    let fit = (monitor.as_dvec2() * MONITOR_SHARE / frame.as_dvec2()).min_element();
    (frame.as_dvec2() * if fit >= 1.0 { fit.floor() } else { fit }).as_uvec2().max(UVec2::ONE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_window_is_the_largest_whole_multiple_that_fits_or_else_shrinks() {
        assert_eq!(first_size(uvec2(320, 240), uvec2(1920, 1080)), uvec2(960, 720));
        assert_eq!(first_size(uvec2(180, 320), uvec2(1920, 1080)), uvec2(360, 640));
        assert_eq!(first_size(uvec2(8000, 4000), uvec2(2000, 1000)), uvec2(1700, 850));
        assert_eq!(first_size(uvec2(8192, 1), uvec2(640, 480)).y, 1);
    }
}
