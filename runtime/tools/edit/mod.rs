//! `console edit`: a window in which to look at a character while its files are worked on.

mod actions;
mod editor;
mod labels;
mod orbit;
mod panels;
mod rows;
mod stage;

use std::path::Path;
use std::time::Instant;

use super::Failure;
use super::inspect::{self, Inspection, Request};
use super::play::frontend::{Frontend, new_output};
use super::play::live::Live;
use super::play::{Terminal, notices};
use crate::platform::bindings::Command;
use crate::platform::event::Event;
use crate::source::{Faults, Files, OpenError};
use crate::world::camera::Camera;
use crate::world::frame::Frame;
use editor::Editor;

const NO_DISPLAY: &str = "there is no display to open the editor on. \
    `console inspect model NAME --sheets poses` draws a model to a file without one";
const WINDOW: [u32; 2] = [560, 360];

pub fn edit(request: &Request, terminal: Terminal) -> Result<(), Failure> {
    let (files, file) = inspect::locate(request)?;
    let lone = Path::new(if file.is_some() { request.model.as_str() } else { "" });
    let live = Live::watch_any(files.location().unwrap_or(lone), Vec::new(), terminal);
    let mut warnings = Faults::default();
    let opened = match Inspection::open(request, &mut warnings) {
        Err(OpenError::Missing(message)) => return Err(Failure::Call(message)),
        opened => opened.map_err(OpenError::into_faults),
    };
    let mut front = Frontend::open("Marrow", WINDOW, NO_DISPLAY, terminal)?;
    front.window.least_overlay = WINDOW.into();
    let mut desk = Desk { front, request, files, live, editor: None, faults: None, title: String::new() };
    desk.take(opened, &warnings);
    desk.work()?;
    desk.faults.map_or(Ok(()), |_| Err(Failure::Reported))
}

/// The window around an editor, which is there once the model has loaded.
struct Desk<'a> {
    front: Frontend,
    request: &'a Request,
    files: Files,
    live: Live,
    editor: Option<Editor>,
    faults: Option<Faults>,
    title: String,
}

impl Desk<'_> {
    fn work(&mut self) -> Result<(), Failure> {
        let mut last_frame = Instant::now();
        while let Some(events) = self.front.window.events() {
            if self.live.was_saved() {
                let mut warnings = Faults::default();
                self.take(Inspection::open(self.request, &mut warnings).map_err(OpenError::into_faults), &warnings);
                if self.faults.is_none() {
                    self.front.tell("reloaded");
                }
            }
            events.into_iter().for_each(|event| self.handle(event));
            let elapsed = std::mem::replace(&mut last_frame, Instant::now()).elapsed();
            if let Some(editor) = &mut self.editor {
                editor.pass(elapsed)?;
            }
            self.draw()?;
        }
        for event in self.front.window.last_events() {
            if self.front.command(event) == Some(Command::Screenshot) {
                self.handle(event);
            }
        }
        Ok(())
    }

    /// Shows what was loaded, or else why not, over the last model that was sound.
    fn take(&mut self, opened: Result<Inspection, Faults>, warnings: &Faults) {
        self.front.warn(warnings);
        let taken = opened.and_then(|opened| match &mut self.editor {
            _ if opened.errors.has_errors() => Err(opened.errors),
            Some(editor) => editor.reload(opened.library),
            None => Editor::new(opened.library, &opened.key, &self.front.window).map(|new| self.editor = Some(new)),
        });
        self.faults = taken.err().inspect(self.front.terminal.faults);
    }

    fn handle(&mut self, event: Event) {
        let (command, size) = (self.front.command(event), self.front.window.size());
        let Some(editor) = self.editor.as_mut().filter(|_| self.faults.is_none()) else { return };
        match command {
            Some(Command::Help) => editor.on.help ^= true,
            Some(Command::Leave) => editor.on.help = false,
            Some(Command::Fullscreen) => self.front.window.toggle_fullscreen(),
            Some(Command::Screenshot) => self.front.screenshot(&editor.frame(size), &new_output(&self.files, "png")),
            _ => editor.handle(event, &self.front.window).unwrap_or_else(|faults| self.front.warn(&faults)),
        }
    }

    fn draw(&mut self) -> Result<(), Failure> {
        let (mut canvas, size) = (self.front.canvas(), self.front.window.size().map(|side| side.max(1)));
        let frame =
            self.editor.as_ref().map_or_else(|| Frame::new(size, Camera::default()), |editor| editor.frame(size));
        match (&self.faults, &mut self.editor) {
            (Some(faults), _) => notices::fault_screen(&mut canvas, faults, "Mend the file and save it."),
            (None, Some(editor)) => {
                editor.draw(&mut canvas);
                if editor.on.help {
                    let own = actions::KEY_LIST.iter().map(|&(keys, what)| (keys.to_owned(), what));
                    let shared = [(Command::Fullscreen, "fullscreen"), (Command::Screenshot, "screenshot")];
                    let rows = own.chain(shared.map(|(command, what)| (self.front.keys_for(command), what)));
                    notices::key_screen(&mut canvas, &[("EDITOR", rows.collect())], "Save a file to see it here.");
                }
                let title = editor.title();
                if title != self.title {
                    self.front.window.set_title(&title);
                    self.title = title;
                }
            }
            (None, None) => {}
        }
        self.front.show(&frame, canvas, panels::TIMELINE).map(drop)
    }
}
