//! The one window, and the event loop that drives whatever is shown in it.

mod event_loop;
mod translate;

use std::sync::Arc;
use std::time::Duration;

use glam::{DVec2, UVec2, dvec2, uvec2};
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;

use super::event::Event;
#[cfg(feature = "gamepads")]
use super::pads::Pads;
use super::system::SystemWindow;
use crate::frame::Frame;
use crate::render::{self, Layers, Overlay, Screen, Stats, Viewport};
use crate::world::hud::Hud;
pub use event_loop::*;

pub struct Window {
    /// The least size, in its own pixels, of the layer that the console's text is on, where the window has room.
    /// `None` suits a game, whichever way round its screen is.
    pub least_overlay: Option<UVec2>,
    /// Fullscreen, the captured pointer, and what else differs between a desktop and a page.
    pub system: SystemWindow,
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
}

impl render::Window for winit::window::Window {
    /// On Wayland this holds back the next redraw until the compositor has shown this one.
    fn before_present(&self) {
        self.pre_present_notify();
    }
}

impl Window {
    fn open(event_loop: &ActiveEventLoop, title: &str, frame_size: UVec2) -> Result<Self, String> {
        let attributes = SystemWindow::attributes(event_loop, frame_size);
        let opened = event_loop.create_window(attributes.with_title(printable(title)));
        let handle = Arc::new(opened.map_err(|error| format!("cannot open a window: {error}"))?);
        Ok(Self {
            least_overlay: None,
            screen: Screen::open(Arc::clone(&handle)).map_err(|error| error.to_string())?,
            #[cfg(feature = "gamepads")]
            pads: Pads::open(),
            events: Vec::new(),
            size: handle.inner_size().into(),
            interval: None,
            is_redrawing: false,
            system: SystemWindow::new(Arc::clone(&handle)),
            handle,
        })
    }

    fn receive(&mut self, event: &WindowEvent) {
        self.system.receive(event, &mut self.events);
        match *event {
            WindowEvent::Resized(size) => (self.size, self.interval) = (self.system.pixel_size(size.into()), None),
            WindowEvent::Moved(_) | WindowEvent::ScaleFactorChanged { .. } => self.interval = None,
            WindowEvent::CursorMoved { .. } if self.system.is_captured() => return,
            _ => {}
        }
        self.events.extend(translate::translate(event));
    }

    fn receive_motion(&mut self, (x, y): (f64, f64)) {
        let motion = dvec2(x, y);
        if self.system.accepts_motion(motion) {
            self.events.push(Event::MouseMotion(motion));
        }
    }

    fn take_events(&mut self) -> Vec<Event> {
        #[cfg(feature = "gamepads")]
        self.pads.poll(&mut self.events);
        self.system.poll(&mut self.events);
        std::mem::take(&mut self.events)
    }

    fn interval(&mut self) -> Duration {
        *self.interval.get_or_insert_with(|| frame_interval(&self.handle))
    }

    /// Whether this frame has a picture. Presenting to a window that nobody sees can wait until somebody does.
    pub fn wants_picture(&self) -> bool {
        // After a frame that failed, Wayland asks for no other.
        (self.is_redrawing || self.screen.is_lost()) && self.system.is_shown()
    }

    /// Draws a frame, and over it the console's own text, in a layer of [`Self::overlay_size`].
    pub fn show(&mut self, frame: &Frame, place: Viewport, overlay: &Hud) -> Result<Stats, String> {
        let overlay = Overlay { hud: overlay, size: self.overlay_size().into(), scale: self.overlay_scale() };
        let layers = Layers { window: self.size, frame, place, overlay: Some(overlay) };
        if self.system.take_graphics_reset() {
            self.screen.forget_device();
        }
        let stats = self.screen.present(layers).map_err(|error| error.to_string())?;
        if !self.size.contains(&0) && !self.screen.is_lost() {
            self.system.frame_shown();
        }
        Ok(stats)
    }

    pub fn picture(&mut self, frame: &Frame) -> Result<image::RgbaImage, String> {
        self.screen.picture(frame).map_err(|error| error.to_string())
    }

    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The window's pixels to a density-independent one.
    pub fn density(&self) -> f64 {
        self.handle.scale_factor()
    }

    pub fn overlay_scale(&self) -> u32 {
        overlay_scale(self.size, self.least_overlay)
    }

    /// Enough to cover the window.
    pub fn overlay_size(&self) -> UVec2 {
        self.size.map(|side| side.div_ceil(self.overlay_scale()).max(1)).into()
    }

    /// A point of the window in the overlay's pixels.
    pub fn to_overlay(&self, point: DVec2) -> glam::Vec2 {
        point.as_vec2() / self.overlay_scale() as f32
    }

    pub fn set_title(&self, title: &str) {
        self.handle.set_title(&printable(title));
    }
}

/// The window's pixels to one of the overlay's: a whole number, so that text is sharp, and readable on any screen.
pub fn overlay_scale([width, height]: [u32; 2], least: Option<UVec2>) -> u32 {
    let least = least.unwrap_or(if height > width { uvec2(270, 400) } else { uvec2(400, 270) });
    (uvec2(width, height) / least).min_element().max(1)
}

/// A little under the monitor's own, so that where presenting waits for the monitor, that sets the pace.
fn frame_interval(handle: &winit::window::Window) -> Duration {
    let millihertz = handle.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
    Duration::from_secs_f64(950.0 / f64::from(millihertz.filter(|&rate| rate >= 20_000).unwrap_or(60_000)))
}

fn printable(title: &str) -> String {
    title.chars().filter(|character| !character.is_control()).take(200).collect()
}
