//! One game from its tick 0, with the files that a plan asks of it.

mod history;
mod past;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use web_time::Instant;

use super::outputs::{autosave, takes};
use super::{Failure, Plan, Terminal};
use crate::game::{Cart, Game, Options, Stage};
use crate::platform::storage;
use crate::recording::{Observation, Playthrough, Recorder};
use crate::saves::Saves;
use crate::source::disk::{real, unwritable, way};
use crate::source::{Fault, Faults, is_skipped};
use crate::world::input::Player;
use crate::world::sound::{Stereo, WavWriter};
pub use history::History;
pub use past::Replay;

/// Plays a session's ticks in its place, as the debugger does.
pub trait Driver {
    fn load(&self, session: &mut Session) -> Result<(), Faults>;
    fn tick(&self, session: &mut Session, begin: &mut dyn FnMut(Stage)) -> Result<(), Faults>;
}

pub struct Session<'a> {
    pub game: Game,
    /// The last tick's, in a window or for a WAV file.
    pub sound: Vec<Stereo>,
    pub plan: &'a Plan,
    pub terminal: Terminal,
    /// A window always records, since a key or a fault can call for the recording at any time.
    recorder: Option<autosave::Shared>,
    /// Only once [`Self::keep_history`] has been called.
    history: Option<History>,
    wav: Option<WavWriter<File>>,
    wav_failure: Option<String>,
}

impl<'a> Session<'a> {
    pub fn prepare(
        cart: &Cart,
        plan: &'a Plan,
        seed: u64,
        is_headless: bool,
        terminal: Terminal,
        replay: Option<&Replay>,
    ) -> Result<Self, Failure> {
        let (mut saves, printer) = (open_saves(cart, plan, is_headless), (terminal.printer)());
        if !is_headless && !plan.is_released {
            saves = saves.with_originals(replay.map(|replay| replay.originals.clone()).unwrap_or_default());
        }
        let options = Options { seed, scene: plan.scene.clone(), is_headless, printer, saves };
        let game = Game::prepare(cart, options)?;
        plan.scenario.iter().try_for_each(|scenario| scenario.begin(&game))?;
        if let Some(replay) = replay {
            // The new code may lack a button of the old, whose presses are then left out.
            _ = replay.play.begin(&game);
        }
        Self::around(game, plan, plan.scene.clone(), is_headless, !is_headless, terminal)
    }

    /// Begins the plan's files, for a game that is still to be loaded.
    pub fn around(
        game: Game,
        plan: &'a Plan,
        scene: Option<String>,
        is_headless: bool,
        always_records: bool,
        terminal: Terminal,
    ) -> Result<Self, Failure> {
        let (cart, seed) = (&game.cart, game.world().seed);
        if let Some(folder) = plan.save_dir.as_deref().filter(|folder| is_part_of(cart, folder)) {
            game.world_mut().warnings.add(Fault::new(format!(
                "--save-dir {} is inside the cart, so saves would be loaded as its files; use out/saves",
                folder.display()
            )));
        }

        if plan.has_begun.replace(true) {
            keep_takes(plan, terminal).map_err(Failure::Call)?;
        }
        let wav = plan.wav.as_deref().map(create_wav).transpose().map_err(Failure::Call)?;
        if wav.is_some() || !is_headless {
            game.world_mut().mixer.listen();
        }
        let recorder = (plan.record.is_some() || always_records)
            .then(|| Arc::new(Mutex::new(Recorder::new(cart.files.clone(), seed, scene))));
        if let (Some(file), Some(recorder)) = (&plan.record, &recorder) {
            autosave::start(file, recorder).map_err(Failure::Call)?;
        }
        Ok(Self { game, sound: Vec::new(), plan, terminal, recorder, history: None, wav, wav_failure: None })
    }

    /// Plays tick 0.
    pub fn load(&mut self) -> Result<(), Faults> {
        match &self.plan.driver {
            Some(driver) => driver.load(self),
            None => self.load_alone(),
        }
    }

    pub fn tick(&mut self, begin: &mut dyn FnMut(Stage)) -> Result<(), Faults> {
        match &self.plan.driver {
            Some(driver) => driver.tick(self, begin),
            None => self.tick_alone(begin),
        }
    }

    /// These two are for a [`Driver`].
    pub fn load_alone(&mut self) -> Result<(), Faults> {
        let outcome = self.game.load();
        self.after_tick(outcome)
    }

    pub fn tick_alone(&mut self, begin: &mut dyn FnMut(Stage)) -> Result<(), Faults> {
        self.branch();
        self.plan.scenario.iter().for_each(|scenario| scenario.feed(&self.game));
        self.play_tick(true, begin)
    }

    /// Plays a new tick with the inputs of another run. It is not heard, and the disk keeps the saves that it has.
    pub fn tick_from(&mut self, play: &Playthrough) -> Result<(), Faults> {
        self.branch();
        self.game.world_mut().input.forget_pending();
        play.feed(&self.game);
        self.without_storing(|session| session.play_tick(false, &mut |_| {}))
    }

    pub fn without_storing<T>(&mut self, play: impl FnOnce(&mut Self) -> T) -> T {
        self.game.script.saves_mut().hold_changes();
        let outcome = play(self);
        self.game.script.saves_mut().release_changes();
        outcome
    }

    fn play_tick(&mut self, is_heard: bool, begin: &mut dyn FnMut(Stage)) -> Result<(), Faults> {
        let mut world = self.game.world_mut();
        match self.wav.is_some() || is_heard && !world.is_headless {
            true => world.mixer.listen(),
            false => world.mixer.stop_listening(),
        }
        drop(world);
        let began = self.history.is_some().then(Instant::now);
        let outcome = self.game.tick_in_stages(begin);
        let outcome = self.after_tick(outcome);
        if let (Some(history), Some(recorder), Some(began)) = (&mut self.history, &self.recorder, began) {
            history.observe(&self.game, &recorder.lock(), began.elapsed(), outcome.is_err());
        }
        outcome
    }

    pub fn tick_number(&self) -> u64 {
        self.game.world().clock.tick
    }

    pub fn is_over(&self) -> bool {
        self.game.has_quit() || self.plan.ticks.is_some_and(|last| self.tick_number() >= last)
    }

    /// Whether a scenario gives the next tick's inputs.
    pub fn is_replaying(&self) -> bool {
        self.plan.scenario.as_ref().is_some_and(|scenario| self.tick_number() < scenario.ticks)
    }

    pub fn has_lost_output(&self) -> bool {
        self.wav_failure.is_some()
    }

    pub fn save_recording(&self, path: &Path) -> Result<(), String> {
        self.recorder.as_ref().map_or(Ok(()), |recorder| recorder.lock().save(path))
    }

    /// The recording as a file to hand to a player: its name, which ends in `infix`, and its text.
    pub fn named_recording(&self, infix: &str) -> (String, String) {
        let name = format!("{}{infix}.json", self.game.cart.files.name());
        let text = self.recorder.as_ref().map(|recorder| recorder.lock().text(Path::new(&name)));
        (name, text.unwrap_or_default())
    }

    /// Brings the plan's files up to date. A recording that can't be written goes to the terminal instead.
    pub fn finish(&self) -> Result<(), String> {
        autosave::stop();
        if let (Some(path), Some(recorder)) = (&self.plan.record, &self.recorder) {
            self.save_recording(path).map_err(|why| {
                (self.terminal.note)(&recorder.lock().text(path));
                format!("{why}. The recording is printed above instead")
            })?;
        }
        self.wav_failure.clone().map_or(Ok(()), Err)
    }

    fn after_tick(&mut self, outcome: Result<(), Faults>) -> Result<(), Faults> {
        if let Some(recorder) = &self.recorder {
            recorder.lock().observe(&self.game);
        }
        let outcome = outcome.and_then(|()| self.game.listen_as(Player::ONE));
        let sound = self.game.world_mut().take_sound();
        self.write_sound(&sound);
        self.sound = sound;
        outcome
    }

    /// Adds a tick that was played elsewhere to the plan's files.
    pub fn keep(&mut self, seen: Observation, sound: &[Stereo]) {
        if let Some(recorder) = &self.recorder {
            recorder.lock().add(seen, &self.game);
        }
        self.write_sound(sound);
    }

    fn write_sound(&mut self, sound: &[Stereo]) {
        if let (Some(path), Some(wav)) = (&self.plan.wav, &mut self.wav)
            && let Err(error) = wav.write(sound)
        {
            (self.wav, self.wav_failure) = (None, Some(unwritable(path, error)));
        }
    }
}

/// The player's own only for real play, in a window with no scenario.
pub fn open_saves(cart: &Cart, plan: &Plan, is_headless: bool) -> Saves {
    let saves = match &plan.save_dir {
        None if is_headless || plan.scenario.is_some() => Saves::default(),
        folder => storage::open_saves(&cart.files, &cart.manifest, folder.as_deref()),
    };
    plan.scenario.iter().fold(saves, |saves, scenario| saves.with_presets(&scenario.saves))
}

/// Finishes the files so far, and moves them out of the way. Gives where the sound has gone.
fn keep_takes(plan: &Plan, terminal: Terminal) -> Result<Option<PathBuf>, String> {
    autosave::finish()?;
    let keep = |file: &Option<PathBuf>| {
        let take = file.as_deref().map(takes::keep).transpose()?.flatten();
        Ok(take.inspect(|take| note_take(terminal, take)))
    };
    keep(&plan.record).and_then(|_| keep(&plan.wav))
}

fn note_take(terminal: Terminal, take: &Path) {
    (terminal.note)(&format!("kept the last take as {}", way(Path::new("."), take)));
}

fn create_wav(path: &Path) -> Result<WavWriter<File>, String> {
    let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    folder.and_then(|()| WavWriter::new(File::create(path)?)).map_err(|error| unwritable(path, error))
}

fn is_part_of(cart: &Cart, folder: &Path) -> bool {
    let folder = real(folder);
    let below = cart.files.location().and_then(|root| folder.strip_prefix(root).ok());
    below.is_some_and(|below| !below.iter().any(|name| is_skipped(&name.to_string_lossy(), true)))
}
