//! The one window, and the event loop that drives whatever is shown in it.

mod event_loop;
mod translate;

use std::sync::Arc;
use std::time::Duration;

use glam::{DVec2, UVec2, dvec2, uvec2};
use winit::dpi::PhysicalSize;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::{CursorGrabMode, Fullscreen, WindowAttributes};

use super::event::Event;
#[cfg(feature = "gamepads")]
use super::pads::Pads;
use crate::render::{self, Overlay, Screen, Stats};
use crate::world::frame::Frame;
use crate::world::hud::Hud;
pub use event_loop::{App, WindowError, run};

/// The share of the monitor that a new window may fill.
const MONITOR_SHARE: f64 = 0.85;

pub struct Window {
    /// The least size, in its own pixels, of the layer that the console's text is on, where the window has room.
    pub least_overlay: UVec2,
    screen: Screen,
    handle: Arc<winit::window::Window>,
    #[cfg(feature = "gamepads")]
    pads: Pads,
    /// Since the last frame.
    events: Vec<Event>,
    size: [u32; 2],
    /// The shortest time from one frame to the next. `None` when the window may have gone to another monitor.
    interval: Option<Duration>,
    /// The system has asked for this frame's picture.
    is_redrawing: bool,
    is_occluded: bool,
    has_focus: bool,
    is_captured: bool,
    /// X11 sends raw motion once for the grab, and once more as it does without one.
    hears_motion_twice: bool,
    /// The motion whose second copy is due.
    echo: Option<DVec2>,
}

impl render::Window for winit::window::Window {
    /// On Wayland this holds back the next redraw until the compositor has shown this one.
    fn before_present(&self) {
        self.pre_present_notify();
    }
}

impl Window {
    /// Opens a window that is a whole multiple of `frame_size`.
    fn open(event_loop: &ActiveEventLoop, title: &str, frame_size: UVec2) -> Result<Self, String> {
        let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
        let monitor = monitor.map(|monitor| uvec2(monitor.size().width, monitor.size().height));
        let size = first_size(frame_size, monitor.filter(|size| size.min_element() > 1).unwrap_or(uvec2(1280, 900)));
        let attributes = WindowAttributes::default().with_inner_size(PhysicalSize::new(size.x, size.y));
        let opened = event_loop.create_window(attributes.with_title(printable(title)));
        let handle = Arc::new(opened.map_err(|error| format!("cannot open a window: {error}"))?);
        Ok(Self {
            least_overlay: uvec2(400, 270),
            screen: Screen::open(Arc::clone(&handle)).map_err(|error| error.to_string())?,
            #[cfg(feature = "gamepads")]
            pads: Pads::open(),
            events: Vec::new(),
            size: handle.inner_size().into(),
            interval: None,
            is_redrawing: false,
            is_occluded: false,
            has_focus: false,
            is_captured: false,
            hears_motion_twice: handle.window_handle().is_ok_and(|it| matches!(it.as_raw(), RawWindowHandle::Xlib(_))),
            echo: None,
            handle,
        })
    }

    fn receive(&mut self, event: &WindowEvent) {
        match *event {
            WindowEvent::Resized(size) => (self.size, self.interval) = (size.into(), None),
            WindowEvent::Moved(_) | WindowEvent::ScaleFactorChanged { .. } => self.interval = None,
            WindowEvent::Occluded(is_occluded) => self.is_occluded = is_occluded,
            WindowEvent::Focused(has_focus) => self.has_focus = has_focus,
            WindowEvent::CursorMoved { .. } if self.is_captured => return,
            _ => {}
        }
        self.events.extend(translate::translate(event));
    }

    fn receive_motion(&mut self, (x, y): (f64, f64)) {
        let motion = dvec2(x, y);
        if self.is_captured && self.echo.take() != Some(motion) {
            self.echo = self.hears_motion_twice.then_some(motion);
            self.events.push(Event::MouseMotion(motion));
        }
    }

    fn take_events(&mut self) -> Vec<Event> {
        #[cfg(feature = "gamepads")]
        self.pads.poll(&mut self.events);
        std::mem::take(&mut self.events)
    }

    fn interval(&mut self) -> Duration {
        *self.interval.get_or_insert_with(|| frame_interval(&self.handle))
    }

    /// Whether this frame has a picture. Presenting to a window that nobody sees can wait until somebody does.
    pub fn wants_picture(&self) -> bool {
        // After a frame that failed, Wayland asks for no other.
        let is_asked = self.is_redrawing || self.screen.is_lost();
        // On X11 the question is a round trip to the server, which a window with the focus is spared.
        is_asked && !self.is_occluded && (self.has_focus || self.handle.is_minimized() != Some(true))
    }

    /// Draws a frame, and over it the console's own text, in a layer of [`Self::overlay_size`].
    pub fn show(&mut self, frame: &Frame, overlay: &Hud) -> Result<Stats, String> {
        let overlay = (!overlay.is_empty()).then(|| Overlay { hud: overlay, size: self.overlay_size().into() });
        self.screen.present(frame, self.size, overlay).map_err(|error| error.to_string())
    }

    pub fn picture(&mut self, frame: &Frame) -> Result<image::RgbaImage, String> {
        self.screen.picture(frame).map_err(|error| error.to_string())
    }

    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The window's size over a whole number, so that text is sharp, and readable on any monitor.
    pub fn overlay_size(&self) -> UVec2 {
        let size = UVec2::from(self.size);
        (size / (size / self.least_overlay).min_element().max(1)).max(UVec2::ONE)
    }

    /// A point of the window in the overlay's pixels.
    pub fn to_overlay(&self, point: DVec2) -> glam::Vec2 {
        (point * self.overlay_size().as_dvec2() / UVec2::from(self.size).max(UVec2::ONE).as_dvec2()).as_vec2()
    }

    pub fn set_title(&self, title: &str) {
        self.handle.set_title(&printable(title));
    }

    pub fn toggle_fullscreen(&self) {
        let windowed = self.handle.fullscreen().is_none();
        self.handle.set_fullscreen(windowed.then_some(Fullscreen::Borderless(None)));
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

/// A little under the monitor's own, so that where presenting waits for the monitor, that sets the pace.
fn frame_interval(handle: &winit::window::Window) -> Duration {
    let millihertz = handle.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
    Duration::from_secs_f64(950.0 / f64::from(millihertz.filter(|&rate| rate >= 20_000).unwrap_or(60_000)))
}

fn printable(title: &str) -> String {
    title.chars().filter(|character| !character.is_control()).take(200).collect()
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
