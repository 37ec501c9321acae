//! A session's history: going back in it, branching from it, and handing it to new code.

use std::fs::File;
use std::sync::Arc;

use parking_lot::Mutex;

use super::{History, Session, create_wav, keep_takes, note_take};
use crate::game::Cart;
use crate::platform;
use crate::player::outputs::{autosave, new_take};
use crate::recording::{Playthrough, Recorder};
use crate::saves::Originals;
use crate::source::disk::unwritable;
use crate::source::{Fault, Faults};
use crate::world::sound::frames_before;

/// A run whose inputs are to be played into new code.
pub struct Replay {
    pub play: Playthrough,
    /// The tick to stop at. The inputs may go on past it.
    pub goal: u64,
    pub originals: Originals,
    /// Of the old code's run.
    pub recorder: Recorder,
}

impl Session<'_> {
    /// From now on the game can be rewound. Call it just after a [`Self::load`] that has gone well.
    pub fn keep_history(&mut self) -> Result<(), String> {
        if self.history.is_some() {
            return Ok(());
        }
        let new_recorder = || {
            let mut recorder =
                Recorder::new(self.game.cart.files.clone(), self.game.world().seed, self.plan.scene.clone());
            recorder.observe(&self.game);
            Arc::new(Mutex::new(recorder))
        };
        self.history = Some(History::start(&self.game, &self.recorder.get_or_insert_with(new_recorder).lock())?);
        Ok(())
    }

    /// The last tick that has been played, wherever the game is now.
    pub fn last_tick(&self) -> u64 {
        self.history.as_ref().map_or_else(|| self.tick_number(), History::last_tick)
    }

    /// Goes to the end of a tick that has been played. The next [`Self::tick`] forgets those after it.
    pub fn seek(&mut self, tick: u64) -> Result<(), Faults> {
        self.history.as_mut().ok_or("this game keeps no history")?.seek(&mut self.game, tick)
    }

    /// After a [`Self::seek`], plays the next tick again.
    pub fn replay_tick(&mut self) -> Result<(), Faults> {
        self.sound.clear();
        self.history.as_mut().ok_or("this game keeps no history")?.replay_tick(&mut self.game)
    }

    /// If the game is in its past, keeps what came after as a take, and has its files go on from here.
    pub(super) fn branch(&mut self) {
        let tick = self.tick_number();
        let had_inputs = self.history.as_ref().is_some_and(|history| history.playthrough().has_inputs_after(tick));
        let Some(recorder) = self.history.as_mut().and_then(|history| history.branch(&self.game)) else { return };
        let recorder = Arc::new(Mutex::new(recorder));
        if let Some(left) = self.recorder.replace(recorder.clone()).filter(|_| had_inputs) {
            self.keep_unrecorded(&left.lock());
        }
        if let Err(why) = self.begin_takes(&recorder) {
            self.game.world_mut().warnings.add(Fault::new(why));
        }
    }

    /// With no `--record`, a branch goes where the key for a scenario would put it.
    pub fn keep_unrecorded(&self, recorder: &Recorder) {
        if self.plan.record.is_none() && platform::HAS_FILES {
            let take = new_take(&self.game.cart.files);
            match recorder.save(&take) {
                Ok(()) => note_take(self.terminal, &take),
                Err(why) => self.game.world_mut().warnings.add(Fault::new(why)),
            }
        }
    }

    fn begin_takes(&mut self, recorder: &autosave::Shared) -> Result<(), String> {
        let sound = keep_takes(self.plan, self.terminal)?;
        self.plan.record.iter().try_for_each(|file| autosave::start(file, recorder))?;
        if let (Some(path), Some(take)) = (&self.plan.wav, sound) {
            let frames = frames_before(self.tick_number() + 1, self.game.world().clock.rate.into());
            let wav = self.wav.insert(create_wav(path)?);
            File::open(take).and_then(|take| wav.copy_from(take, frames)).map_err(|error| unwritable(path, error))?;
        }
        Ok(())
    }

    pub fn forget_snapshots_from(&mut self, tick: u64) {
        self.history.iter_mut().for_each(|history| history.forget_snapshots_from(tick));
    }

    pub fn has_history(&self) -> bool {
        self.history.is_some()
    }

    pub fn original_saves(&self) -> Originals {
        self.game.script.saves().originals()
    }

    /// What brings another game to this tick.
    pub fn replay(&self) -> Option<Replay> {
        let (play, recorder) = (self.history.as_ref()?.playthrough().clone(), self.recorder.as_ref()?.lock().clone());
        Some(Replay { play, goal: self.tick_number(), originals: self.original_saves(), recorder })
    }

    /// As [`Game::reload`], also for the ticks that it goes back to.
    pub fn reload(&mut self, cart: &Cart) -> Option<Faults> {
        self.game.reload(cart).inspect(|_| self.history.iter_mut().for_each(History::note_reload))
    }
}
