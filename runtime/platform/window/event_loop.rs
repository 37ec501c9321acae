//! The one event loop. It opens the window, and gives an [`App`] a frame for each refresh of the monitor.
//!
//! A frame is the answer to the system's request to redraw. A hidden window gets no such requests. On a desktop a
//! timer then gives the frames, and they have no picture; a hidden page waits, unless it is woken.

use std::ops::ControlFlow;

use web_time::{Duration, Instant};
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{self, ActiveEventLoop, EventLoop};
use winit::window::WindowId;

use super::Window;
use crate::platform::event::Event;
use crate::platform::interrupt::interrupted;
use crate::platform::system::PLAYS_WHILE_HIDDEN;

pub trait App {
    type Outcome;

    fn window(&mut self) -> &mut Window;

    /// Takes what happened since the last frame, and returns without waiting for anything.
    fn frame(&mut self, events: &[Event]) -> ControlFlow<()>;

    /// Takes what happened since the last frame, and finishes all files. After Cmd-Q on macOS, the process ends as soon
    /// as this returns.
    fn exit(self, events: &[Event]) -> Self::Outcome;
}

pub enum WindowError {
    NoDisplay,
    Other(String),
}

/// Runs an app in a window until it breaks, the window or its display closes, or Ctrl-C is pressed. A process can do so
/// once.
#[cfg(not(target_family = "wasm"))]
pub fn run<A: App>(
    title: &str,
    frame_size: [u32; 2],
    start: impl FnOnce(Window) -> A,
) -> Result<A::Outcome, WindowError> {
    crate::platform::interrupt::catch_interrupts();
    let event_loop = EventLoop::new().map_err(|_| WindowError::NoDisplay)?;
    let mut outcome = Err(WindowError::NoDisplay);
    // An error is a display that went away, and the app has then exited as it does for a closed window.
    _ = event_loop.run_app(&mut Handler::new(title, frame_size, start, |ended| outcome = ended));
    outcome
}

/// Leaves an app to the page's own loop, which calls `end` when it breaks.
#[cfg(target_family = "wasm")]
pub fn spawn<A: App + 'static>(
    title: &str,
    frame_size: [u32; 2],
    start: impl FnOnce(Window) -> A + 'static,
    end: impl FnOnce(Result<A::Outcome, WindowError>) + 'static,
) {
    use winit::platform::web::EventLoopExtWebSys;
    match EventLoop::new() {
        Ok(event_loop) => {
            WAKER.set(Some(event_loop.create_proxy()));
            event_loop.spawn_app(Handler::new(title, frame_size, start, end));
        }
        Err(_) => end(Err(WindowError::NoDisplay)),
    }
}

#[cfg(target_family = "wasm")]
thread_local! {
    static WAKER: std::cell::RefCell<Option<event_loop::EventLoopProxy<()>>> = Default::default();
}

/// Gives the app a frame with no picture, if the page has been giving it none.
#[cfg(target_family = "wasm")]
pub fn wake() {
    _ = WAKER.with_borrow(Clone::clone).map(|waker| waker.send_event(()));
}

/// After this long with no picture, a wake-up gives a frame.
const WAKE_AFTER: Duration = Duration::from_millis(40);

type End<'a, Outcome> = Box<dyn FnOnce(Result<Outcome, WindowError>) + 'a>;

struct Handler<'a, A: App> {
    title: String,
    frame_size: [u32; 2],
    start: Option<Box<dyn FnOnce(Window) -> A + 'a>>,
    end: Option<End<'a, A::Outcome>>,
    /// From `resumed` until `exiting`, so that all that uses the display is dropped before the connection to it.
    app: Option<A>,
    /// When to ask for a redraw or, with one asked for, when to go on without it.
    due: Instant,
    awaits_redraw: bool,
    last_redraw: Instant,
    is_closing: bool,
}

impl<'a, A: App> Handler<'a, A> {
    fn new(
        title: &str,
        frame_size: [u32; 2],
        start: impl FnOnce(Window) -> A + 'a,
        end: impl FnOnce(Result<A::Outcome, WindowError>) + 'a,
    ) -> Self {
        Self {
            title: title.into(),
            frame_size,
            start: Some(Box::new(start)),
            end: Some(Box::new(end)),
            app: None,
            due: Instant::now(),
            awaits_redraw: false,
            last_redraw: Instant::now(),
            is_closing: false,
        }
    }

    fn end(&mut self, outcome: Result<A::Outcome, WindowError>) {
        if let Some(end) = self.end.take() {
            end(outcome);
        }
    }

    fn frame(&mut self, event_loop: &ActiveEventLoop, is_redrawing: bool) {
        let Some(app) = self.app.as_mut().filter(|_| !self.is_closing && !interrupted() && !event_loop.exiting())
        else {
            return;
        };
        let window = app.window();
        if !PLAYS_WHILE_HIDDEN && is_redrawing && !window.system.is_shown() {
            return;
        }
        window.is_redrawing = is_redrawing;
        self.due = Instant::now() + window.interval();
        let events = window.take_events();
        if app.frame(&events).is_break() {
            event_loop.exit();
        }
        if is_redrawing {
            self.last_redraw = Instant::now();
        }
    }
}

impl<A: App> ApplicationHandler for Handler<'_, A> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some(start) = self.start.take() else { return };
        match Window::open(event_loop, &self.title, self.frame_size.into()) {
            Ok(window) => self.app = Some(start(window)),
            Err(message) => {
                self.end(Err(WindowError::Other(message)));
                event_loop.exit();
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => {
                self.awaits_redraw = false;
                self.frame(event_loop, true);
            }
            _ => self.app.iter_mut().for_each(|app| app.window().receive(&event)),
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, (): ()) {
        if self.last_redraw.elapsed() > WAKE_AFTER {
            self.frame(event_loop, false);
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some(app), DeviceEvent::MouseMotion { delta }) = (&mut self.app, event) {
            app.window().receive_motion(delta);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.is_closing || event_loop.exiting() {
            return event_loop.exit();
        }
        if interrupted() {
            // One more turn of the loop brings the keys that were pressed during the last frame.
            self.is_closing = true;
            return event_loop.set_control_flow(event_loop::ControlFlow::Poll);
        }
        if !PLAYS_WHILE_HIDDEN {
            self.app.iter_mut().for_each(|app| app.window().handle.request_redraw());
            return event_loop.set_control_flow(event_loop::ControlFlow::Wait);
        }
        if Instant::now() >= self.due {
            if self.awaits_redraw {
                self.frame(event_loop, false);
            } else if let Some(window) = self.app.as_mut().map(App::window) {
                window.handle.request_redraw();
                self.awaits_redraw = true;
                self.due = Instant::now() + window.interval();
            }
        }
        event_loop.set_control_flow(event_loop::ControlFlow::WaitUntil(self.due));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some(mut app) = self.app.take() {
            let events = app.window().take_events();
            self.end(Ok(app.exit(&events)));
        }
    }
}
