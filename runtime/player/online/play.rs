//! An online game at the wall clock's pace: this machine's inputs go in, and what is confirmed comes out.

use std::path::Path;

use web_time::{Duration, Instant};

use super::client::{Seat, nonsense};
use crate::game::{Cart, Game, Options};
use crate::online::{Confirmed, Ending, Entry, Rollback, Setup};
use crate::platform::{self, Pace, storage};
use crate::player::outputs::new_file;
use crate::player::session::{Session, open_saves};
use crate::player::{Failure, Plan, Terminal};
use crate::recording::Observer;
use crate::saves::Saves;
use crate::source::disk::way;
use crate::source::{Fault, Faults};
use crate::world::input::{Change, Input, Player};
use crate::world::sound::{LateSounds, Stereo};

pub struct Play<'a> {
    pub session: Session<'a>,
    pub rollback: Rollback,
    pub player: Player,
    /// This machine's devices feed it as player 1.
    pub input: Input,
    /// Where confirmed saves go. Only player 1's has a store behind it.
    pub store: Saves,
    /// Of the newest ticks, for the caller to take.
    pub sound: Vec<Stereo>,
    /// These three are for the caller to reset.
    pub leavers: Vec<Player>,
    pub has_changed: bool,
    pub wants_menu: bool,
    pub waiting_since: Option<Instant>,
    pub pace: Pace,
    /// Tick 0, until the first update.
    loaded: Option<Confirmed>,
    was_last_to_press: bool,
    last_update: Instant,
    costs: Costs,
}

/// What ticks took with their rollbacks.
#[derive(Default)]
struct Costs {
    ticks: u32,
    all: Duration,
    longest: Duration,
    overruns: u32,
    waited: Duration,
}

impl<'a> Play<'a> {
    /// Player 1's seed, scene and saves, and where those are kept.
    pub fn setup(cart: &Cart, plan: &Plan, is_headless: bool, terminal: Terminal) -> Result<(Setup, Saves), Failure> {
        let seed = plan.seed.unwrap_or_else(|| if is_headless { 0 } else { platform::random_seed() });
        let mut store = open_saves(cart, plan, is_headless);
        let setup = Setup::new(seed, plan.scene.clone(), is_headless, &store.read_all());
        store.take_warnings().into_iter().for_each(|warning| (terminal.faults)(&Fault::new(warning).warning().into()));
        Ok((setup.map_err(Failure::Call)?, store))
    }

    /// Plays tick 0.
    pub fn begin(
        cart: &Cart,
        plan: &'a Plan,
        setup: &Setup,
        seat: Seat,
        is_headless: bool,
        terminal: Terminal,
    ) -> Result<Self, Failure> {
        let options = Options {
            seed: setup.seed,
            scene: setup.scene.clone(),
            is_headless: setup.is_headless,
            printer: (terminal.printer)(),
            saves: Saves::default().with_presets(&setup.saves().map_err(nonsense)?),
        };
        let game = Game::prepare(cart, options)?;
        game.world_mut().input.online_players = seat.players;
        let mut input = Input::new(cart.manifest.buttons.clone());
        if let Some(scenario) = &plan.scenario {
            scenario.own_buttons.check(&cart.manifest.buttons)?;
            scenario.feed_tick(0, &mut input);
        }
        let mut session = Session::around(game, plan, setup.scene.clone(), is_headless, true, terminal)?;
        let (game, mut observer) = (&mut session.game, Observer::default());
        game.interpolate_frames();
        let player = Player::ALL[seat.player];
        let loaded = Confirmed::of(game, &mut observer, plan.ticks, |game| game.load(), |game| game.listen_as(player));

        let mut rollback = Rollback::new(game, seat.player, seat.progress, observer, plan.ticks);
        rollback.late_sounds = (!is_headless && plan.wav.is_none()).then(LateSounds::default);
        seat.leavers.into_iter().try_for_each(|leaver| rollback.let_go(leaver)).map_err(nonsense)?;
        Ok(Self {
            session,
            rollback,
            player,
            input,
            store: Saves::default(),
            sound: loaded.sound.clone(),
            leavers: Vec::new(),
            has_changed: true,
            wants_menu: false,
            waiting_since: None,
            pace: Pace::default(),
            loaded: Some(Confirmed { wants_menu: false, ..loaded }),
            was_last_to_press: false,
            last_update: Instant::now(),
            costs: Costs::default(),
        })
    }

    /// Whether a scenario gives the next inputs.
    pub fn is_replaying(&self) -> bool {
        self.session.plan.scenario.as_ref().is_some_and(|scenario| self.rollback.last_sent_tick() < scenario.ticks)
    }

    /// Plays the ticks that are due. Gives the outcome, if the game has ended.
    pub fn update(&mut self) -> Option<Result<(), Failure>> {
        let ending = match self.loaded.take() {
            Some(loaded) => self.confirm(loaded),
            None => self.play_due_ticks().unwrap_or_else(|why| Some(Ending::Fault(why.into()))),
        };
        let ending = ending.or_else(|| self.rollback.desync().cloned())?;
        Some(match ending {
            Ending::Over => {
                self.tell_costs();
                Ok(())
            }
            Ending::Fault(faults) => Err(faults.into()),
            Ending::Desync { tick, part } => {
                let kept = self.keep_recording("-desync").unwrap_or_else(|why| why);
                Err(Faults::from(format!(
                    "the players' games are out of step (a desync): by tick {tick} they differ in {part}. \
                     Each machine keeps a recording to compare; {kept}"
                ))
                .into())
            }
        })
    }

    /// Of the confirmed ticks. Says where it went.
    pub fn keep_recording(&self, infix: &str) -> Result<String, String> {
        let files = &self.session.game.cart.files;
        let infix = format!("{infix}-player{}", self.player.number());
        if self.session.plan.is_released || !platform::HAS_FILES {
            let (name, text) = self.session.named_recording(&infix);
            return storage::offer_file(&name, text.as_bytes());
        }
        let path = new_file(files, &infix, "json");
        self.session.save_recording(&path).map(|()| format!("saved {}", way(Path::new("."), &path)))
    }

    fn play_due_ticks(&mut self) -> Result<Option<Ending>, String> {
        let (rate, began) = (f64::from(self.session.game.world().clock.rate), Instant::now());
        let elapsed = began - std::mem::replace(&mut self.last_update, began);
        self.costs.waited += if self.waiting_since.is_some() { elapsed } else { Duration::ZERO };
        self.pace.pass(elapsed, rate * self.rollback.speed());
        while self.pace.take_tick() {
            let tick_began = Instant::now();
            self.advance()?;
            while let Some(confirmed) = self.rollback.take_confirmed() {
                if let Some(ending) = self.confirm(confirmed) {
                    return Ok(Some(ending));
                }
            }
            self.costs.add(tick_began.elapsed(), rate);
            if self.waiting_since.is_some() || began.elapsed() > Pace::LONGEST_BURST {
                self.pace.forgive();
            }
        }
        Ok(None)
    }

    fn advance(&mut self) -> Result<(), String> {
        let Self { session, input, .. } = self;
        let scenario = session.plan.scenario.as_ref();
        let own_entries = |tick| {
            // A scenario is read ahead, so each of its inputs lands in its own tick, where the cart may be typing.
            if let Some(scenario) = scenario.filter(|scenario| tick <= scenario.ticks) {
                input.local_mut().typing.is_on = true;
                scenario.feed_tick(tick, input);
            }
            input.latch();
            Entry::all_of(input)
        };
        match self.rollback.advance(&mut session.game, own_entries)? {
            Some(sound) => {
                self.sound.extend(sound);
                self.waiting_since = None;
            }
            None => _ = self.waiting_since.get_or_insert_with(Instant::now),
        }
        self.has_changed = true;
        let world = self.session.game.world();
        let (wanted, own) = (&world.input.devices[self.player.index()], self.input.local_mut());
        (own.typing.is_on, own.captured, own.read) = (wanted.typing.is_on, wanted.captured, wanted.read);
        self.input.reads_left_stick = world.input.reads_left_stick;
        Ok(())
    }

    fn confirm(&mut self, Confirmed { outputs, seen, sound, wants_menu, ending }: Confirmed) -> Option<Ending> {
        // One player's pause button must not open everybody's menu.
        let mut presses = seen.inputs.iter().filter(|it| matches!(it.event.change, Change::Press(_))).peekable();
        if presses.peek().is_some() {
            self.was_last_to_press = presses.any(|press| press.event.player == self.player);
        }
        self.wants_menu |= wants_menu && self.was_last_to_press && !self.is_replaying();
        self.leavers.extend(seen.inputs.iter().filter(|it| it.event.change == Change::Leave).map(|it| it.event.player));
        let is_read = self.session.game.script.print_all(&outputs);
        let failures = self.store.store_all(&outputs.saves).into_iter().chain(self.store.take_warnings());
        failures.for_each(|failure| self.session.game.world_mut().warnings.add(Fault::new(failure)));
        self.session.keep(seen, &sound);
        ending.or((!is_read || self.session.has_lost_output()).then_some(Ending::Over))
    }

    fn tell_costs(&self) {
        let Costs { ticks, all, longest, overruns, waited } = self.costs;
        if ticks > 0 && !self.session.plan.is_released {
            let [mean, longest] = [all / ticks, longest].map(|time| time.as_secs_f64() * 1e3);
            (self.session.terminal.note)(&format!(
                "a tick with its rollbacks took {mean:.2} ms, and at most {longest:.2} ms; {overruns} of {ticks} took \
                 longer than a tick. {} ticks were played again, and {:.1} s went in waiting for others",
                self.rollback.replayed_ticks,
                waited.as_secs_f64()
            ));
        }
    }
}

impl Costs {
    fn add(&mut self, time: Duration, rate: f64) {
        (self.ticks, self.all, self.longest) = (self.ticks + 1, self.all + time, self.longest.max(time));
        self.overruns += u32::from(time.as_secs_f64() * rate > 1.0);
    }
}
