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

use super::inspect::{self, Inspection, Request};
use super::live::Live;
use crate::frame::Frame;
use crate::platform::bindings::Command;
use crate::platform::event::Event;
use crate::player::Failure;
use crate::player::frontend::Frontend;
use crate::player::outputs::new_output;
use crate::player::reload::Reload;
use crate::player::states::{self, Opening, State, Transition, no_window};
use crate::player::{Terminal, notices};
use crate::source::disk::real;
use crate::source::{Faults, Files, OpenError};
use crate::world::camera::Camera;
use editor::Editor;

const NO_DISPLAY: &str = "there is no display to open the editor on. \
    `console inspect model NAME --sheets poses` draws a model to a file without one";
const WINDOW: [u32; 2] = [560, 360];

pub fn edit(request: &Request, terminal: Terminal) -> Result<(), Failure> {
    let (files, file) = inspect::locate(request)?;
    let lone = Path::new(if file.is_some() { request.model.as_str() } else { "" });
    let live =
        Live::watch_any(files.location().map_or(lone, |location| as_named(request, location)), Vec::new(), terminal);
    let mut warnings = Faults::default();
    let opened = match Inspection::open(request, &mut warnings) {
        Err(OpenError::Missing(message)) => return Err(Failure::Call(message)),
        opened => opened.map_err(OpenError::into_faults),
    };
    let start = |front: &mut Frontend| {
        front.window.least_overlay = Some(WINDOW.into());
        let (title, last_frame) = (String::new(), Instant::now());
        let mut state = EditorWindow { request, files, live, editor: None, faults: None, title, last_frame };
        state.take(front, opened, &warnings);
        Ok(state)
    };
    states::run(Opening { title: "Marrow", frame_size: WINDOW, terminal }, start)
        .map_err(|error| no_window(error, NO_DISPLAY))?
}

/// The cart's folder by the name that the user gave it, which may go through a link that is changed later.
fn as_named<'a>(request: &'a Request, location: &'a Path) -> &'a Path {
    let mut names = request.cart.as_deref().into_iter().chain(Path::new(&request.model).ancestors());
    names.find(|name| name.exists() && real(name) == real(location)).unwrap_or(location)
}

/// The window around an editor, which is there once the model has loaded.
struct EditorWindow<'a> {
    request: &'a Request,
    files: Files,
    live: Live,
    editor: Option<Editor>,
    faults: Option<Faults>,
    title: String,
    last_frame: Instant,
}

impl<'a> State<'a> for EditorWindow<'a> {
    fn frame(&mut self, front: &mut Frontend, events: &[Event]) -> Result<Transition<'a>, Failure> {
        if self.live.was_saved() {
            self.reload(front);
        }
        events.iter().for_each(|&event| self.handle(front, event));
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        if let Some(editor) = &mut self.editor {
            editor.pass(elapsed)?;
        }
        Ok(Transition::Stay)
    }

    fn draw(&mut self, front: &mut Frontend) -> Result<(), Failure> {
        let (mut canvas, size) = (front.canvas(), front.window.size().map(|side| side.max(1)));
        let frame =
            self.editor.as_ref().map_or_else(|| Frame::new(size, Camera::default()), |editor| editor.frame(size));
        match (&self.faults, &mut self.editor) {
            (Some(faults), _) => notices::fault_screen(&mut canvas, faults, "Mend the file and save it."),
            (None, Some(editor)) => {
                editor.draw(&mut canvas);
                if editor.on.help {
                    let own = actions::KEY_LIST.iter().map(|&(keys, what)| (keys.to_owned(), what));
                    let shared = [(Command::Fullscreen, "fullscreen"), (Command::Screenshot, "screenshot")];
                    let rows = own.chain(shared.map(|(command, what)| (front.keys_for(command), what)));
                    notices::key_screen(&mut canvas, &[("EDITOR", rows.collect())], "Save a file to see it here.");
                }
                let title = editor.title();
                if title != self.title {
                    front.window.set_title(&title);
                    self.title = title;
                }
            }
            (None, None) => {}
        }
        front.show(&frame, canvas, panels::TIMELINE).map(drop)
    }

    fn finish(&mut self, front: &mut Frontend, events: &[Event]) -> Result<(), Failure> {
        for &event in events {
            if front.command(event) == Some(Command::Screenshot) {
                self.handle(front, event);
            }
        }
        if self.faults.is_some() { Err(Failure::Reported) } else { Ok(()) }
    }
}

impl EditorWindow<'_> {
    fn reload(&mut self, front: &mut Frontend) {
        let mut warnings = Faults::default();
        self.take(front, Inspection::open(self.request, &mut warnings).map_err(OpenError::into_faults), &warnings);
        if self.faults.is_none() {
            front.tell("reloaded");
        }
        // Screenshots go to the cart's folder, which may be another one now.
        if let Ok((files, _)) = inspect::locate(self.request) {
            self.files = files;
        }
    }

    /// Shows what was loaded, or else why not, over the last model that was sound.
    fn take(&mut self, front: &mut Frontend, opened: Result<Inspection, Faults>, warnings: &Faults) {
        front.warn(warnings);
        let taken = opened.and_then(|opened| match &mut self.editor {
            _ if opened.errors.has_errors() => Err(opened.errors),
            Some(editor) => editor.reload(opened.library),
            None => Editor::new(opened.library, &opened.key, &front.window).map(|new| self.editor = Some(new)),
        });
        self.faults = taken.err().inspect(front.terminal.faults);
    }

    fn handle(&mut self, front: &mut Frontend, event: Event) {
        let (command, size) = (front.command(event), front.window.size());
        let Some(editor) = self.editor.as_mut().filter(|_| self.faults.is_none()) else { return };
        match command {
            Some(Command::Help) => editor.on.help ^= true,
            Some(Command::Leave) => editor.on.help = false,
            Some(Command::Fullscreen) => front.window.system.toggle_fullscreen(),
            Some(Command::Screenshot) => front.screenshot(&editor.frame(size), &new_output(&self.files, "png")),
            _ => editor.handle(event, &front.window).unwrap_or_else(|faults| front.warn(&faults)),
        }
    }
}
