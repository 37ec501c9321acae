//! One machine's side of a game. ggrs decides when to save, go back and play, and this does it.
//!
//! ggrs's frame `n` is the game after tick `n`, and its input for that frame is what tick `n + 1` sees. That input is
//! only whether the player changed anything. The changes wait here, so they can be of any size.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use ggrs::{DesyncDetection, GgrsError, GgrsEvent, GgrsRequest, P2PSession, PlayerType, SessionBuilder, SessionState};

use super::packets::Packets;
use super::{Entry, Progress, Report};
use crate::game::{Checksum, Game};
use crate::recording::{Observation, Observer};
use crate::script::{Outputs, Snapshot};
use crate::source::Faults;
use crate::world::input::{Change, InputEvent, Player};
use crate::world::sound::{LateSounds, Stereo};

/// Seconds from a press to the tick that sees it. The others hear of it that much sooner, and go back less far.
const INPUT_DELAY: f64 = 1.0 / 30.0;
/// Seconds that the game runs ahead of what it knows. Past that it waits.
const LONGEST_GUESS: f64 = 0.3;
const CHECKSUM_EVERY: f64 = 0.25;

struct Types;

impl ggrs::Config for Types {
    type Input = bool;
    type InputPredictor = ggrs::PredictDefault;
    type State = Saved;
    type Address = usize;
}

struct Saved {
    game: Snapshot,
    observer: Observer,
}

/// A tick that has been played. It is handed out once every player's input for it is known.
pub struct Confirmed {
    pub outputs: Outputs,
    pub seen: Observation,
    pub sound: Vec<Stereo>,
    /// The cart called `engine.menu`.
    pub wants_menu: bool,
    /// Whether the game ends with it.
    pub ending: Option<Ending>,
}

impl Confirmed {
    /// Plays one tick through `play`, and holds back all that it gives out. `hear` runs before its sound is mixed.
    pub fn of(
        game: &mut Game,
        observer: &mut Observer,
        last_tick: Option<u64>,
        play: impl FnOnce(&mut Game) -> Result<(), Faults>,
        hear: impl FnOnce(&Game) -> Result<(), Faults>,
    ) -> Self {
        game.script.hold_outputs();
        let outcome = play(game);
        let (outputs, seen) = (game.script.release_outputs(), observer.observe(game));
        let outcome = outcome.and_then(|()| hear(game));
        let mut world = game.world_mut();
        let (sound, wants_menu) = (world.take_sound(), std::mem::take(&mut world.input.wants_menu));
        let is_over = world.has_quit || last_tick == Some(world.clock.tick);
        let ending = outcome.err().map(Ending::Fault).or(is_over.then_some(Ending::Over));
        Self { outputs, seen, sound, wants_menu, ending }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    /// The cart has quit, or this machine's last tick has come.
    Over,
    Fault(Faults),
    Desync {
        tick: u32,
        part: &'static str,
    },
}

pub struct Rollback {
    session: P2PSession<Types>,
    packets: Packets,
    progress: Progress,
    player: usize,
    delay: u32,
    checksum_every: u32,
    last_tick: Option<u64>,
    /// By tick and player: the changes that are not yet confirmed. `None` is the player's leaving.
    changes: BTreeMap<(u32, usize), Option<Vec<Entry>>>,
    leavers: Vec<usize>,
    /// The ticks after `confirmed_tick`, as they were last played. None follows one with an ending.
    played: VecDeque<Confirmed>,
    confirmed_tick: u64,
    observer: Observer,
    /// `None` while nobody listens, or what is written must be the run's own sound.
    pub late_sounds: Option<LateSounds>,
    reports: Vec<Report>,
    desync: Option<Ending>,
    /// How many ticks have been played a second time, or more.
    pub replayed_ticks: u64,
}

impl Rollback {
    /// For a game that has played tick 0, which `observer` has seen.
    pub fn new(game: &Game, player: usize, progress: Progress, observer: Observer, last_tick: Option<u64>) -> Self {
        let (rate, players) = (game.world().clock.rate, game.world().input.online_players);
        let ticks_in = |seconds: f64, least, most| ((seconds * f64::from(rate)).round() as u32).clamp(least, most);
        // Twice the delay and the guess are the most that one player can be ahead of another.
        let (delay, guess) = (ticks_in(INPUT_DELAY, 0, 6), ticks_in(LONGEST_GUESS, 2, 48));
        let (packets, checksum_every) = (Packets::new(players), ticks_in(CHECKSUM_EVERY, 1, 250));
        let start = || -> Result<_, GgrsError> {
            let mut builder = SessionBuilder::<Types>::new()
                .with_num_players(players)?
                .with_fps(rate as usize)?
                .with_max_prediction_window(guess as usize)
                .with_desync_detection_mode(DesyncDetection::On { interval: checksum_every })
                // Only the server decides who has gone, so that all agree on the tick.
                .with_disconnect_timeout(Duration::from_secs(1 << 24));
            for index in 0..players {
                let kind = if index == player { PlayerType::Local } else { PlayerType::Remote(index) };
                builder = builder.add_player(kind, index)?;
            }
            builder.start_p2p_session(packets.clone())
        };
        let mut session = start().expect("a room has two to four players");
        while session.current_state() != SessionState::Running {
            session.poll_remote_clients();
        }
        Self {
            session,
            packets,
            progress,
            player,
            delay,
            checksum_every,
            last_tick,
            changes: BTreeMap::new(),
            leavers: Vec::new(),
            played: VecDeque::new(),
            confirmed_tick: 0,
            observer,
            late_sounds: None,
            reports: Vec::new(),
            desync: None,
            replayed_ticks: 0,
        }
    }

    /// An error names what no player may send.
    pub fn receive(&mut self, player: usize, report: Report) -> Result<(), String> {
        self.check_is_other(player)?;
        self.progress.admit(player, &report)?;
        match report {
            Report::Tick { entries, lags } => {
                self.packets.add_tick(player, !entries.is_empty(), lags[self.player]);
                self.keep_changes(player, entries);
            }
            Report::Checksum { tick, sum } => self.packets.add_checksum(player, tick, sum),
            Report::Desync { tick, difference } => self.note_desync(tick, difference),
            Report::Setup(_) => {}
        }
        Ok(())
    }

    /// The game sees it in the tick after the player's last.
    pub fn let_go(&mut self, player: usize) -> Result<(), String> {
        self.check_is_other(player)?;
        self.progress.leave(player)?;
        self.packets.add_tick(player, true, i8::MIN);
        self.changes.insert((self.packets.ticks_of(player), player), None);
        self.leavers.push(player);
        Ok(())
    }

    /// Takes in what has come, and plays one more tick unless it must wait. Gives that tick's sound.
    /// `own_entries` gives this player's for a tick, and is asked once for each.
    pub fn advance(
        &mut self,
        game: &mut Game,
        mut own_entries: impl FnMut(u64) -> Vec<Entry>,
    ) -> Result<Option<Vec<Stereo>>, String> {
        let next = self.session.current_frame() as u32 + 1;
        let last_to_send = self.last_tick.map_or(next + self.delay, |last| last.min((next + self.delay).into()) as u32);
        for tick in self.progress.ticks_of(self.player) + 1..=last_to_send {
            let entries = own_entries(tick.into());
            self.report(Report::Tick { entries: entries.clone(), lags: self.packets.own_lags() })?;
            self.keep_changes(self.player, entries);
        }
        for &leaver in &self.leavers {
            (self.packets.ticks_of(leaver)..next).for_each(|_| self.packets.add_tick(leaver, false, i8::MIN));
        }
        let has_changes = self.changes.contains_key(&(next, self.player));
        let requests =
            self.session.add_local_input(self.player, has_changes).and_then(|()| self.session.advance_frame());
        let mut sound = None;
        let mut tick = next - 1;
        for request in requests.map_err(|error| error.to_string())? {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    let (saved, checksum) = self.save(game, frame)?;
                    cell.save(frame, saved, checksum);
                }
                GgrsRequest::LoadGameState { cell, frame } => {
                    tick = frame as u32;
                    self.load(game, tick.into(), cell.data().as_deref())?;
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    tick += 1;
                    let changed = inputs.iter().enumerate().filter(|(_, (has_changes, _))| *has_changes);
                    let heard = self.play(game, tick, changed.map(|(player, _)| player), tick < next);
                    sound = (tick == next).then_some(heard);
                }
            }
        }
        self.compare_checksums()?;
        Ok(sound)
    }

    /// The next tick that no rollback can reach any more. Ask only straight after [`Self::advance`].
    pub fn take_confirmed(&mut self) -> Option<Confirmed> {
        let is_known = self.confirmed_tick < (self.session.confirmed_frame() + 1) as u64;
        let confirmed = self.played.pop_front_if(|_| is_known)?;
        self.confirmed_tick += 1;
        self.changes = self.changes.split_off(&(self.confirmed_tick as u32 + 1, 0));
        self.late_sounds.iter_mut().for_each(|late| late.forget_before(self.confirmed_tick));
        Some(confirmed)
    }

    pub fn last_sent_tick(&self) -> u64 {
        self.progress.ticks_of(self.player).into()
    }

    pub fn desync(&self) -> Option<&Ending> {
        self.desync.as_ref()
    }

    /// Whether the game stands at a fault, which a rollback may yet take back.
    pub fn has_failed(&self) -> bool {
        self.played.back().is_some_and(|last| matches!(last.ending, Some(Ending::Fault(_))))
    }

    /// What is to be sent, in order.
    pub fn take_reports(&mut self) -> Vec<Report> {
        std::mem::take(&mut self.reports)
    }

    /// A little under 1 while this machine is ahead of the others, and over while it is behind them all.
    pub fn speed(&self) -> f64 {
        let is_alone = self.leavers.len() + 1 == self.session.num_players();
        if is_alone { 1.0 } else { 1.0 - 0.02 * f64::from(self.session.frames_ahead().clamp(-2, 5)) }
    }

    /// The players whose inputs are the furthest behind.
    pub fn slowest(&self) -> impl Iterator<Item = Player> {
        let is_slowest = |&index: &usize| self.progress.ticks_of(index) == self.progress.least_ticks();
        let others =
            (0..self.session.num_players()).filter(|index| *index != self.player && !self.leavers.contains(index));
        others.filter(is_slowest).map(|index| Player::ALL[index])
    }

    fn check_is_other(&self, player: usize) -> Result<(), String> {
        if player == self.player { Err("this player's own inputs".into()) } else { Ok(()) }
    }

    fn report(&mut self, report: Report) -> Result<(), String> {
        self.progress.admit(self.player, &report).map_err(|what| format!("this player cannot send {what}"))?;
        self.reports.push(report);
        Ok(())
    }

    fn keep_changes(&mut self, player: usize, entries: Vec<Entry>) {
        if !entries.is_empty() {
            self.changes.insert((self.progress.ticks_of(player), player), Some(entries));
        }
    }

    /// ggrs counts on through an ending, and those frames have nothing to save.
    fn has_ended(&self) -> bool {
        self.played.back().is_some_and(|last| last.ending.is_some())
    }

    fn save(&self, game: &Game, frame: i32) -> Result<(Option<Saved>, Option<u128>), String> {
        if self.has_ended() {
            return Ok((None, None));
        }
        let may_come_back = frame > self.session.confirmed_frame();
        let saved = may_come_back.then(|| game.script.snapshot()).transpose()?;
        let checksum = (frame as u32).is_multiple_of(self.checksum_every).then(|| game.checksum().0);
        Ok((saved.map(|game| Saved { game, observer: self.observer.clone() }), checksum))
    }

    fn load(&mut self, game: &Game, tick: u64, saved: Option<&Saved>) -> Result<(), String> {
        // With none, the game had ended by then.
        let Some(saved) = saved else { return Ok(()) };
        game.script.restore(&saved.game)?;
        self.observer.clone_from(&saved.observer);
        self.played.truncate((tick - self.confirmed_tick) as usize);
        self.late_sounds.iter_mut().for_each(|late| late.go_back_to(tick));
        Ok(())
    }

    fn play(
        &mut self,
        game: &mut Game,
        tick: u32,
        changed: impl Iterator<Item = usize>,
        is_replay: bool,
    ) -> Vec<Stereo> {
        if self.has_ended() {
            return Vec::new();
        }
        self.replayed_ticks += u64::from(is_replay);
        for index in changed {
            let (player, input) = (Player::ALL[index], &mut game.world_mut().input);
            match &self.changes[&(tick, index)] {
                Some(entries) => entries.iter().for_each(|entry| entry.feed(player, input)),
                None => input.feed(InputEvent { player, change: Change::Leave }),
            }
        }
        let last_voice = game.world().mixer.last_started();
        let played = Confirmed::of(game, &mut self.observer, self.last_tick, Game::tick, |game| {
            // With late sounds, all that is heard of a replay is the voices that start in it.
            if !is_replay || self.late_sounds.is_none() || game.world().mixer.last_started() != last_voice {
                game.listen_as(Player::ALL[self.player])?;
            }
            self.late_sounds.iter_mut().for_each(|late| late.observe(&mut game.world_mut(), last_voice, is_replay));
            Ok(())
        });
        let mut heard = if is_replay { Vec::new() } else { played.sound.clone() };
        self.late_sounds.iter_mut().for_each(|late| late.add_to(&mut heard));
        self.played.push_back(played);
        heard
    }

    fn compare_checksums(&mut self) -> Result<(), String> {
        self.packets.take_checksums().into_iter().try_for_each(|checksum| self.report(checksum))?;
        let desyncs = self.session.events().filter_map(|event| match event {
            GgrsEvent::DesyncDetected { frame, local_checksum, remote_checksum, .. } => {
                Some((frame as u32, local_checksum ^ remote_checksum))
            }
            _ => None,
        });
        if let Some((tick, difference)) = desyncs.min().filter(|_| self.desync.is_none()) {
            self.note_desync(tick, difference);
            self.report(Report::Desync { tick, difference })?;
        }
        Ok(())
    }

    fn note_desync(&mut self, tick: u32, difference: u128) {
        let part = Checksum(difference).first_part().unwrap_or("something");
        self.desync.get_or_insert(Ending::Desync { tick, part });
    }
}
