//! The part of `scenario/1` that decides a run: reading it, feeding it to a game, and recording it.

mod buttons;
mod inputs;
mod observer;
mod recorder;
pub mod text;

use serde_json::{Map, Value, json};

use crate::game::{Cart, Game, Options};
use crate::saves::{Saves, check_slot};
use crate::script::Printer;
use crate::source::types::*;
use crate::source::{Document, Faults, Fields, Node, Object, fields, schema};
use crate::world::input::{Input, Player};
use buttons::OwnButtons;
use inputs::InputFields;
pub use inputs::{TimedInput, TimedLabel};
pub use observer::{Observation, Observer};
pub use recorder::Recorder;

pub const FORMAT: &str = "scenario/1";
/// Nineteen days at 60 Hz. More is a slip, and would look like a hang.
pub const MOST_TICKS: u64 = 100_000_000;

fields! {
    pub struct PlaythroughFields {
        /// In place of the cart's first.
        scene: &'a str = name();
        /// For math.random.
        seed: i64 = integer(i64::MIN, i64::MAX), default 0;
        /// By slot: what save.read finds at the start.
        saves: Map<String, Value> = custom(read_saves, || schema::map(json!({ "type": ["object", "array"] }))), default Map::new();
        /// Plays as a game of this many online, for engine.online_players and game.view.
        online_players: usize = integer(2, Player::COUNT);
        /// The last tick to play.
        ticks: u64 = tick(), required;
        /// What the players do.
        inputs: Node<'a> = raw(|| schema::list(InputFields::schema()));
    }
}

/// All that decides a run of a cart.
#[derive(Clone, Debug, Default)]
pub struct Playthrough {
    pub scene: Option<String>,
    pub seed: u64,
    pub saves: Map<String, Value>,
    /// 0 for a game at one machine.
    pub online_players: usize,
    pub ticks: u64,
    /// These two are sorted by tick.
    pub inputs: Vec<TimedInput>,
    pub labels: Vec<TimedLabel>,
    pub own_buttons: OwnButtons,
}

impl Playthrough {
    /// Reads a scenario, and passes over its checks.
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self, Faults> {
        let document = Document::parse(file, bytes)?;
        document.read(|root| Self::read(fields_of(root)?, &document))
    }

    /// `None` if it has no good `ticks`.
    pub fn read(scenario: Object, document: &Document) -> Option<Self> {
        let fields = PlaythroughFields::from_object(scenario);
        let ticks = fields.ticks();
        let mut play = Self::default();
        for entry in fields.inputs().and_then(Node::items).into_iter().flatten() {
            entry.parsed(|node| inputs::read(node, ticks.unwrap_or(MOST_TICKS), document, &mut play));
        }
        play.inputs.sort_by_key(|input| input.tick);
        play.labels.sort_by_key(|label| label.tick);
        Some(Self {
            scene: fields.scene().map(Into::into),
            // JSON's integers end at 63 bits here, so the upper half of the seeds is written as negative.
            seed: fields.seed().cast_unsigned(),
            saves: fields.saves(),
            online_players: fields.online_players().unwrap_or(0),
            ticks: ticks?,
            ..play
        })
    }

    pub fn has_inputs_after(&self, tick: u64) -> bool {
        self.inputs.last().is_some_and(|input| input.tick > tick)
    }

    /// A scenario's, or else so many ticks with no input.
    pub fn or_idle(scenario: Option<Self>, ticks: u64) -> Self {
        scenario.unwrap_or(Self { ticks, ..Self::default() })
    }

    /// What a command line gives wins.
    pub fn with_flags(self, ticks: Option<u64>, seed: Option<u64>, scene: Option<String>) -> Self {
        Self {
            ticks: ticks.unwrap_or(self.ticks),
            seed: seed.unwrap_or(self.seed),
            scene: scene.or(self.scene),
            ..self
        }
    }

    /// A headless game with its scene, seed and saves, which is still to be loaded.
    pub fn prepare(&self, cart: &Cart, printer: Printer) -> Result<Game, Faults> {
        let saves = Saves::default().with_presets(&self.saves);
        let options = Options { seed: self.seed, scene: self.scene.clone(), printer, saves, ..Options::default() };
        let game = Game::prepare(cart, options)?;
        self.begin(&game).map(|()| game)
    }

    /// Checks that the cart has its buttons, and feeds what loading is to see. Call it before [`Game::load`].
    pub fn begin(&self, game: &Game) -> Result<(), Faults> {
        game.world_mut().input.online_players = self.online_players;
        self.feed_tick(0, &mut game.world_mut().input);
        self.own_buttons.check(&game.cart.manifest.buttons)
    }

    /// Feeds what the next tick is to see. Call it before each [`Game::tick`].
    pub fn feed(&self, game: &Game) {
        let mut world = game.world_mut();
        let next = world.clock.tick + 1;
        self.feed_tick(next, &mut world.input);
    }

    pub fn feed_tick(&self, tick: u64, input: &mut Input) {
        inputs::feed(self, tick, input);
    }

    /// Feeds the next tick, and plays it.
    pub fn tick(&self, game: &mut Game) -> Result<(), Faults> {
        self.feed(game);
        game.tick()
    }
}

/// A scenario's fields. Another format's would only bury the one fault that matters.
pub fn fields_of(root: Node) -> Option<Object> {
    let fields = root.map()?;
    let unmarked = || root.fail(format!("the field \"veduta\" is missing; add \"veduta\": {FORMAT:?}"));
    fields.get("veduta").or_else(unmarked)?.choice(&[(FORMAT, ())])?;
    Some(fields)
}

/// Reads one entry at a time, so that a long recording is never in memory as a tree.
pub fn long_list<T>(list: Option<Node>, read: impl Fn(Node) -> Option<Vec<T>>) -> Vec<T> {
    let entries = list.and_then(Node::items).into_iter().flatten();
    entries.filter_map(|entry| entry.parsed(&read)).flatten().collect()
}

pub fn tick<'a>() -> impl Type<'a, u64> {
    integer(0, MOST_TICKS)
}

/// Refuses a tick that is never played.
pub fn check_tick((tick, node): Located<u64>, last: u64) -> Option<u64> {
    match tick {
        tick if tick <= last => Some(tick),
        tick => node.fail(format!("tick {tick} is past the last one, {last}; raise \"ticks\" to {tick} or more")),
    }
}

fn read_saves(node: Node) -> Option<Map<String, Value>> {
    let save = |(slot, data): (&str, Node)| {
        data.accept(check_slot(slot))?;
        let table = data.value.to_json();
        if table.is_object() || table.is_array() { Some((slot.to_owned(), table)) } else { data.expected("a table") }
    };
    Some(node.map()?.entries().filter_map(save).collect())
}
