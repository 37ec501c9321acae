//! What a game, the menu and the editor have in common: the window, the devices, and ways to tell the user things.

use std::path::{Path, PathBuf};

use super::Terminal;
use super::notices::Toasts;
use super::outputs::png;
use super::outputs::recent_frames::{GifExport, RecentFrames};
use super::ui::{ACCENT, ALARM, Canvas, TEXT};
use crate::frame::Frame;
use crate::platform::bindings::{Command, KeyUse};
use crate::platform::event::Event;
use crate::platform::{Controls, Speakers, Window, storage};
use crate::player::Failure;
use crate::render::Stats;
use crate::source::{Fault, Faults};
use crate::world::sound::Stereo;

pub struct Frontend {
    pub window: Window,
    pub controls: Controls,
    pub terminal: Terminal,
    pub toasts: Toasts,
    speakers: Option<Speakers>,
    /// A GIF that is being made. It goes on when its game has ended.
    gif: Option<GifExport>,
}

impl Frontend {
    pub fn new(window: Window, terminal: Terminal) -> Self {
        let mut faults = Faults::default();
        let controls = Controls::new(faults.keep(storage::shared_settings()).unwrap_or_default());
        let mut front = Self { window, controls, terminal, toasts: Toasts::default(), speakers: None, gif: None };
        front.warn(&faults.into_warnings());
        front
    }

    /// The console's own command that an event asks for. Only stepping repeats while its key is held.
    pub fn command(&self, event: Event) -> Option<Command> {
        let (Event::KeyDown(key) | Event::KeyRepeat(key)) = event else { return None };
        let KeyUse::Command(command) = self.controls.settings().keys.use_of(key)? else { return None };
        (command == Command::Step || event == Event::KeyDown(key)).then_some(command)
    }

    pub fn keys_for(&self, command: Command) -> String {
        self.controls.settings().keys.describe(KeyUse::Command(command))
    }

    pub fn canvas(&self) -> Canvas {
        Canvas::new(self.window.overlay_size().as_vec2())
    }

    /// `lift` keeps passing messages clear of what is at the bottom of the canvas.
    pub fn show(&mut self, frame: &Frame, mut canvas: Canvas, lift: f32) -> Result<Stats, Failure> {
        self.toasts.draw(&mut canvas, lift);
        self.window.show(frame, &canvas.hud).map_err(Failure::Call)
    }

    /// The first call opens the sound device. `stretch` is for slow motion.
    pub fn play_sound(&mut self, samples: &[Stereo], stretch: usize) {
        let speakers = self.speakers.get_or_insert_with(Speakers::open);
        if speakers.take_missing() {
            (self.terminal.faults)(&Fault::new("no sound device was found, so there is no sound").warning().into());
        }
        let volume = self.controls.settings().volume;
        let scaled = samples.iter().map(|frame| frame.map(|sample| sample * volume));
        speakers.play(scaled.flat_map(|frame| std::iter::repeat_n(frame, stretch)));
    }

    /// In the window and on the terminal.
    pub fn tell(&mut self, news: &str) {
        (self.terminal.note)(news);
        self.toasts.add(news, TEXT);
    }

    pub fn warn(&mut self, warnings: &Faults) {
        (self.terminal.faults)(warnings);
        for warning in warnings.iter() {
            self.toasts.add(&warning.to_string(), if warning.is_error() { ALARM } else { ACCENT });
        }
    }

    /// Says where a file went, or why it didn't.
    pub fn tell_saved(&mut self, path: &Path, outcome: Result<(), String>) {
        let here = std::env::current_dir().and_then(|here| here.canonicalize()).unwrap_or_default();
        match outcome {
            Ok(()) => self.tell(&format!("saved {}", path.strip_prefix(here).unwrap_or(path).display())),
            Err(why) => self.warn(&why.into()),
        }
    }

    pub fn screenshot(&mut self, frame: &Frame, path: &Path) {
        let picture = self.window.picture(frame);
        self.tell_saved(path, picture.and_then(|picture| png::write_png(path, &picture)));
    }

    pub fn is_making_gif(&self) -> bool {
        self.gif.is_some()
    }

    pub fn begin_gif(&mut self, recent: &RecentFrames, path: PathBuf) {
        match self.gif {
            Some(_) => self.toasts.add("the last GIF is still being made", TEXT),
            None => self.gif = Some(GifExport::begin(recent, path)),
        }
    }

    /// Does one frame's share of the GIF.
    pub fn advance_gif(&mut self) {
        if let Some(gif) = self.gif.take_if(|gif| gif.advance(&mut self.window)) {
            self.save_gif(gif);
        }
    }

    /// Does all that is left of it, which can take seconds.
    pub fn finish_gif(&mut self) {
        if let Some(gif) = self.gif.take() {
            (self.terminal.note)("finishing the GIF, which is lost if you press Ctrl-C now");
            self.save_gif(gif);
        }
    }

    fn save_gif(&mut self, gif: GifExport) {
        let path = gif.path.clone();
        let outcome = gif.finish(&mut self.window);
        self.tell_saved(&path, outcome);
    }
}
