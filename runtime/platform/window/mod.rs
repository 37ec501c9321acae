//! The one window. Its owner runs a plain loop: take the [`Window::events`], update, [`Window::show`] a frame.

mod translate;

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{DVec2, UVec2, dvec2, uvec2};
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::platform::pump_events::{EventLoopExtPumpEvents, PumpStatus};
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::{CursorGrabMode, Fullscreen, WindowAttributes, WindowId};

use super::event::Event;
use super::interrupt::interrupted;
#[cfg(feature = "gamepads")]
use super::pads::Pads;
use crate::render::{Overlay, Screen, Stats};
use crate::world::frame::Frame;
use crate::world::hud::Hud;

/// The share of the monitor that a new window may fill.
const MONITOR_SHARE: f64 = 0.85;

pub enum WindowError {
    NoDisplay,
    Other(String),
}

pub struct Window {
    /// The least size, in its own pixels, of the layer that the console's text is on, where the window has room.
    pub least_overlay: UVec2,
    screen: Screen,
    handle: Arc<winit::window::Window>,
    inbox: Inbox,
    #[cfg(feature = "gamepads")]
    pads: Pads,
    /// The shortest time from one frame to the next.
    interval: Duration,
    last_frame: Instant,
    /// Last, so that all that uses the display is dropped before the connection to it.
    event_loop: EventLoop<()>,
}

impl Window {
    /// Opens a window that is a whole multiple of `frame_size`. A process can do so once.
    pub fn open(title: &str, frame_size: [u32; 2]) -> Result<Self, WindowError> {
        let mut event_loop = EventLoop::new().map_err(|_| WindowError::NoDisplay)?;
        let mut opener = Opener { title, frame_size: frame_size.into(), opened: None };
        while opener.opened.is_none() {
            if let PumpStatus::Exit(_) = event_loop.pump_app_events(Some(Duration::from_millis(5)), &mut opener) {
                break;
            }
        }
        let opened = opener.opened.ok_or(WindowError::NoDisplay)?;
        let handle = Arc::new(opened.map_err(|error| WindowError::Other(format!("cannot open a window: {error}")))?);
        let screen = Screen::open(Arc::clone(&handle)).map_err(|error| WindowError::Other(error.to_string()))?;
        let is_x11 = handle.window_handle().is_ok_and(|it| matches!(it.as_raw(), RawWindowHandle::Xlib(_)));
        let mut inbox = Inbox { size: handle.inner_size().into(), hears_motion_twice: is_x11, ..Inbox::default() };
        inbox.events.push(Event::Exposed);
        Ok(Self {
            #[cfg(feature = "gamepads")]
            pads: Pads::open(&mut inbox.events),
            least_overlay: uvec2(400, 270),
            interval: frame_interval(&handle),
            last_frame: Instant::now(),
            screen,
            handle,
            inbox,
            event_loop,
        })
    }

    /// Sleeps until the next frame is due, and gives what happened meanwhile. `None` once it is time to stop.
    pub fn events(&mut self) -> Option<Vec<Event>> {
        let due = self.last_frame + self.interval;
        loop {
            let wait = due.saturating_duration_since(Instant::now());
            let status = self.event_loop.pump_app_events(Some(wait), &mut self.inbox);
            if self.inbox.closed || interrupted() || matches!(status, PumpStatus::Exit(_)) {
                return None;
            }
            if Instant::now() >= due {
                break;
            }
        }
        self.last_frame = Instant::now();
        if std::mem::take(&mut self.inbox.moved) {
            self.interval = frame_interval(&self.handle);
        }
        #[cfg(feature = "gamepads")]
        self.pads.poll(&mut self.inbox.events);
        Some(std::mem::take(&mut self.inbox.events))
    }

    /// What happened between the last frame and the order to stop. On a slow machine that can be a long time.
    pub fn last_events(&mut self) -> Vec<Event> {
        self.event_loop.pump_app_events(Some(Duration::ZERO), &mut self.inbox);
        std::mem::take(&mut self.inbox.events)
    }

    /// Draws a frame, and over it the console's own text, in a layer of [`Self::overlay_size`].
    pub fn show(&mut self, frame: &Frame, overlay: &Hud) -> Result<Stats, String> {
        if self.inbox.covered {
            return Ok(Stats::default());
        }
        let overlay = (!overlay.is_empty()).then(|| Overlay { hud: overlay, size: self.overlay_size().into() });
        self.screen.present(frame, self.inbox.size, overlay).map_err(|error| error.to_string())
    }

    pub fn picture(&mut self, frame: &Frame) -> Result<image::RgbaImage, String> {
        self.screen.picture(frame).map_err(|error| error.to_string())
    }

    pub fn size(&self) -> [u32; 2] {
        self.inbox.size
    }

    /// The window's size over a whole number, so that text is sharp, and readable on any monitor.
    pub fn overlay_size(&self) -> UVec2 {
        let size = UVec2::from(self.inbox.size);
        (size / (size / self.least_overlay).min_element().max(1)).max(UVec2::ONE)
    }

    /// A point of the window in the overlay's pixels.
    pub fn to_overlay(&self, point: DVec2) -> glam::Vec2 {
        (point * self.overlay_size().as_dvec2() / UVec2::from(self.inbox.size).max(UVec2::ONE).as_dvec2()).as_vec2()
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
        if wanted == self.inbox.captured {
            return;
        }
        let grab = |mode| self.handle.set_cursor_grab(mode).is_ok();
        // Each system has one of the two modes. A window that is not up yet has neither, and is asked again.
        let captured = if wanted { grab(CursorGrabMode::Locked) || grab(CursorGrabMode::Confined) } else { false };
        if !captured {
            grab(CursorGrabMode::None);
        }
        self.handle.set_cursor_visible(!captured);
        self.inbox.captured = captured;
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

struct Opener<'a> {
    title: &'a str,
    frame_size: UVec2,
    opened: Option<Result<winit::window::Window, winit::error::OsError>>,
}

impl ApplicationHandler for Opener<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
        let monitor = monitor.map(|monitor| uvec2(monitor.size().width, monitor.size().height));
        let size =
            first_size(self.frame_size, monitor.filter(|size| size.min_element() > 1).unwrap_or(uvec2(1280, 900)));
        let attributes = WindowAttributes::default().with_inner_size(PhysicalSize::new(size.x, size.y));
        self.opened = Some(event_loop.create_window(attributes.with_title(printable(self.title))));
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, _: WindowEvent) {}
}

#[derive(Default)]
struct Inbox {
    events: Vec<Event>,
    size: [u32; 2],
    captured: bool,
    /// X11 sends raw motion once for the grab, and once more as it does without one.
    hears_motion_twice: bool,
    /// The motion whose second copy is due.
    echo: Option<DVec2>,
    covered: bool,
    /// It may be on another monitor now.
    moved: bool,
    closed: bool,
}

impl ApplicationHandler for Inbox {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.closed = true,
            WindowEvent::Resized(size) => (self.size, self.moved) = (size.into(), true),
            WindowEvent::Moved(_) | WindowEvent::ScaleFactorChanged { .. } => self.moved = true,
            WindowEvent::Occluded(covered) => self.covered = covered,
            WindowEvent::CursorMoved { .. } if self.captured => return,
            _ => {}
        }
        self.events.extend(translate::translate(&event));
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta: (x, y) } = event
            && self.captured
        {
            let motion = dvec2(x, y);
            if self.echo.take() != Some(motion) {
                self.echo = self.hears_motion_twice.then_some(motion);
                self.events.push(Event::MouseMotion(motion));
            }
        }
    }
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
