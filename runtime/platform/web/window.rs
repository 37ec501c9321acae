//! What a window does in its own way when it is a page's canvas.

use std::sync::Arc;

use glam::{DVec2, IVec2, UVec2};
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::platform::web::WindowAttributesExtWebSys;
use winit::window::{Window, WindowAttributes};

use super::page;
use crate::platform::event::Event;

pub struct SystemWindow {
    handle: Arc<Window>,
    contexts_restored: u32,
    insets: [f64; 4],
    is_typing: bool,
}

impl SystemWindow {
    /// The page sizes the canvas, and decides which keys the browser keeps.
    pub fn attributes(_: &ActiveEventLoop, _: UVec2) -> WindowAttributes {
        WindowAttributes::default().with_canvas(Some(page::canvas())).with_prevent_default(false)
    }

    pub fn new(handle: Arc<Window>) -> Self {
        Self { handle, contexts_restored: page::contexts_restored(), insets: [0.0; 4], is_typing: false }
    }

    pub fn receive(&mut self, event: &WindowEvent, _: &mut Vec<Event>) {
        if let WindowEvent::Resized(_) = event {
            self.insets = page::insets().try_into().unwrap_or_default();
        }
    }

    /// Text comes from a field of the page's, since a canvas gets neither input methods nor a phone's keyboard.
    pub fn poll(&mut self, events: &mut Vec<Event>) {
        if self.is_typing {
            events.extend(page::take_text().chars().map(Event::Text));
        }
    }

    pub fn set_typing(&mut self, is_typing: bool) {
        if std::mem::replace(&mut self.is_typing, is_typing) != is_typing {
            page::want_text(is_typing);
        }
    }

    /// The page's field shows it.
    pub fn composing(&self) -> &str {
        ""
    }

    /// A browser that acts as a phone, in its developer's tools, scales positions by the phone's density but not this.
    pub fn pixel_size(&self, reported: [u32; 2]) -> [u32; 2] {
        let canvas = page::canvas();
        let scaled =
            (IVec2::new(canvas.client_width(), canvas.client_height()).as_dvec2() * self.handle.scale_factor()).round();
        let is_near = scaled.abs_diff_eq(UVec2::from(reported).as_dvec2(), self.handle.scale_factor().ceil());
        if is_near { reported } else { scaled.as_uvec2().into() }
    }

    pub fn accepts_motion(&mut self, _: DVec2) -> bool {
        self.is_captured()
    }

    pub fn is_shown(&self) -> bool {
        page::is_shown()
    }

    pub fn take_graphics_reset(&mut self) -> bool {
        let now = page::contexts_restored();
        std::mem::replace(&mut self.contexts_restored, now) != now
    }

    pub fn frame_shown(&self) {
        page::frame_shown();
    }

    pub fn has_touch_screen(&self) -> bool {
        page::has_touch_screen()
    }

    pub fn insets(&self) -> [f64; 4] {
        self.insets
    }

    pub fn is_fullscreen(&self) -> bool {
        page::is_fullscreen()
    }

    pub fn toggle_fullscreen(&self) {
        page::toggle_fullscreen();
    }

    pub fn is_captured(&self) -> bool {
        page::is_pointer_locked()
    }

    pub fn capture_pointer(&mut self, wanted: bool) {
        page::want_pointer(wanted);
    }
}
