//! What a game, the menu and the editor have in common: the window, the devices, and ways to tell the user things.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::cart_fonts::CartFonts;
use super::notices::Toasts;
use super::outputs::png;
use super::outputs::recent_frames::{GifExport, RecentFrames};
use super::surface::Surface;
use super::touch::{ButtonPlaces, TouchControls};
use super::ui::{ACCENT, ALARM, Canvas, TEXT};
use super::{Plan, Terminal};
use crate::assets::manifest::Manifest;
use crate::frame::Frame;
use crate::game::Cart;
use crate::platform::bindings::{Command, KeyUse};
use crate::platform::event::{Event, Key};
use crate::platform::{Controls, Settings, Speakers, Window, storage};
use crate::player::Failure;
use crate::render::Stats;
use crate::source::{Fault, Faults};
use crate::world::input::{Input, Player};
use crate::world::sound::Stereo;

pub struct Frontend {
    pub window: Window,
    pub controls: Controls,
    pub touch: TouchControls,
    pub terminal: Terminal,
    pub toasts: Toasts,
    /// What holds for every game.
    pub shared_settings: Settings,
    /// The game whose own settings are in use.
    game: Option<Manifest>,
    /// Those of the game on show.
    pub(super) fonts: Option<Rc<CartFonts>>,
    deferred: Vec<Event>,
    speakers: Option<Speakers>,
    /// A GIF that is being made. It goes on when its game has ended.
    gif: Option<GifExport>,
}

impl Frontend {
    pub fn new(window: Window, terminal: Terminal) -> Self {
        let mut faults = Faults::default();
        let shared_settings = faults.keep(storage::shared_settings()).unwrap_or_default();
        let mut touch = TouchControls::default();
        touch.is_shown = window.system.has_touch_screen();
        let mut front = Self {
            window,
            controls: Controls::new(shared_settings.clone()),
            touch,
            terminal,
            toasts: Toasts::default(),
            shared_settings,
            game: None,
            fonts: None,
            deferred: Vec::new(),
            speakers: None,
            gif: None,
        };
        front.warn(&faults.into_warnings());
        front
    }

    /// Changes to a game's own settings, or back to the shared ones. What couldn't be kept outlasts a restart.
    pub fn use_settings_of(&mut self, game: Option<&Manifest>) {
        if game.is_some() && self.game.as_ref() == game {
            return;
        }
        let mut faults = Faults::default();
        self.game = game.cloned();
        let defaults = self.default_settings();
        // What is held goes by its number, which may be another button's in this cart.
        if defaults.buttons != self.controls.settings().buttons {
            self.controls.release_all(&mut Input::default());
            self.touch.forget_fingers();
        }
        self.touch.buttons = ButtonPlaces::new(&defaults.buttons);
        let own = game.and_then(|game| faults.keep(storage::game_settings(game, &defaults)));
        *self.controls.settings_mut() = own.unwrap_or(defaults);
        self.warn(&faults.into_warnings());
    }

    /// Takes on a cart's settings, fonts and title.
    pub fn show_cart(&mut self, cart: &Cart) {
        self.use_settings_of(Some(&cart.manifest));
        self.fonts = Some(Rc::new(CartFonts::new(cart)));
        self.window.set_title(&cart.manifest.title);
    }

    /// The game's settings before the player has changed any in its menu.
    pub fn default_settings(&self) -> Settings {
        let for_game = self.game.as_ref().map(|game| self.shared_settings.for_cart(&game.buttons));
        for_game.unwrap_or_else(|| self.shared_settings.clone())
    }

    /// Tells a game what its players' controls are called now.
    pub fn label_buttons(&self, input: &mut Input) {
        for player in Player::ALL {
            for button in self.controls.settings().buttons.all() {
                let on_screen = self.touch.label(button).filter(|_| player == Player::ONE);
                input.labels.set(player, button, on_screen.unwrap_or_else(|| self.controls.label(player, button)));
            }
        }
    }

    /// Stores the settings for the game's next run.
    pub fn keep_settings(&mut self) {
        let changes = self.controls.settings().changes_from(&self.default_settings());
        if let Some(Err(why)) = self.game.as_ref().map(|game| storage::keep_game_settings(game, &changes)) {
            self.warn(&Fault::new(format!("this setting lasts only until the game ends: {why}")).warning().into());
        }
    }

    /// Leaves the rest of a frame's events to the state that comes next.
    pub fn defer(&mut self, events: &[Event]) {
        self.deferred = events.into();
    }

    pub fn after_deferred(&mut self, events: &[Event]) -> Vec<Event> {
        self.deferred.drain(..).chain(events.iter().copied()).collect()
    }

    pub fn surface(&self) -> Surface {
        let window = &self.window;
        Surface::new(window.size(), window.overlay_scale(), window.density(), window.system.insets())
    }

    /// The console's own command that an event asks for. Only stepping repeats while its key is held.
    pub fn command(&self, event: Event) -> Option<Command> {
        let (Event::KeyDown(key) | Event::KeyRepeat(key)) = event else { return None };
        let KeyUse::Command(command) = self.controls.settings().keys.use_of(key)? else { return None };
        (command == Command::Step || event == Event::KeyDown(key)).then_some(command)
    }

    /// The same while the game takes text. A key that types is no command then, and Escape always leads out.
    pub fn command_while_typing(&self, event: Event) -> Option<Command> {
        use Key::*;
        match event {
            Event::KeyDown(Escape) => Some(Command::Leave),
            Event::KeyDown(key) | Event::KeyRepeat(key) => {
                let types_nothing = matches!(key, F1 | F2 | F3 | F4 | F5 | F6 | F7 | F8 | F9 | F10 | F11 | F12 | Pause);
                self.command(event).filter(|_| types_nothing)
            }
            _ => None,
        }
    }

    pub fn keys_for(&self, command: Command) -> String {
        self.controls.settings().keys.describe(KeyUse::Command(command))
    }

    pub fn canvas(&self) -> Canvas {
        Canvas { fonts: self.fonts.clone(), ..Canvas::new(self.window.overlay_size().as_vec2()) }
    }

    /// `lift` keeps passing messages clear of what is at the bottom of the canvas.
    pub fn show(&mut self, frame: &Frame, mut canvas: Canvas, lift: f32) -> Result<Stats, Failure> {
        self.toasts.draw(&mut canvas, lift);
        let surface = self.surface();
        let place = surface.fit(frame.size, self.touch.layout(&surface, frame.size).frame_room);
        self.window.show(frame, place, &canvas.hud).map_err(Failure::Call)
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

    /// A game's warnings are for its author, and no reason to cover a player's game.
    pub fn warn_author(&mut self, warnings: &Faults, plan: &Plan) {
        if plan.is_released { (self.terminal.faults)(warnings) } else { self.warn(warnings) }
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
