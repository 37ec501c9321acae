//! What travels, each in a binary WebSocket message: a [`Join`] and then [`Report`]s to the server, and [`Notice`]s
//! from it. A text message from the server is its reason for closing, which a player of any version can show.

use glam::DVec2;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::saves::{check_slot, format};
use crate::world::input::{Button, Change, Input, InputEvent, Player, Stick, Typing};

/// The first byte that a player sends. It rises with any change to this file.
pub const PROTOCOL: u8 = 1;
const MOST_SAVE_BYTES: usize = 1 << 20;
pub const MOST_MESSAGE_BYTES: usize = MOST_SAVE_BYTES + (4 << 10);
/// Far past any screen, and small enough that sums of them stay finite.
const LARGEST_NUMBER: f64 = 1e9;
const LONGEST_LABEL: usize = 64;

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(message).expect("memory takes every write")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    let whole = postcard::take_from_bytes(bytes).ok().filter(|(_, rest)| rest.is_empty());
    whole.map(|(message, _)| message).ok_or("a message that is not Marrow's".into())
}

/// Someone else's words, fit for a terminal.
pub fn plain(text: &str, most_characters: usize) -> String {
    text.chars().filter(|character| !character.is_control()).take(most_characters).collect()
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Join {
    pub protocol: u8,
    pub console: String,
    pub title: String,
    pub checksum: u32,
    pub tick_rate: u16,
    /// How many the room is for, if the player has said.
    pub players: Option<u8>,
    /// Whether the room must be there already.
    pub only_joins: bool,
}

impl Join {
    pub const LONGEST_NAME: usize = 80;

    pub fn read(bytes: &[u8]) -> Result<Self, String> {
        let version = env!("CARGO_PKG_VERSION");
        if bytes.first() != Some(&PROTOCOL) {
            return Err(format!("this server is Marrow {version}, and this player does not speak its protocol"));
        }
        let join: Self = decode(bytes).map_err(|what| format!("the server was sent {what}"))?;
        let is_sound =
            (1..=1000).contains(&join.tick_rate) && join.players.is_none_or(|count| (2..=4).contains(&count));
        let [console, title] = [&join.console, &join.title].map(|name| plain(name, Self::LONGEST_NAME));
        is_sound
            .then_some(Self { console, title, ..join })
            .ok_or("the server was asked for a room that cannot be".into())
    }
}

/// What one player tells all the others.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Report {
    /// Player 1's first report, before which nobody plays.
    Setup(Setup),
    /// One for each tick from 1 on. `lags` has how far the player believes itself behind each of the others.
    Tick {
        entries: Vec<Entry>,
        lags: [i8; Player::COUNT],
    },
    Checksum {
        tick: u32,
        sum: u128,
    },
    /// Another player's checksum was not this one's.
    Desync {
        tick: u32,
        difference: u128,
    },
}

/// What the server tells a player. Players count from 0 here.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Notice {
    Waiting {
        joined: u8,
        players: u8,
    },
    Start {
        player: u8,
        players: u8,
    },
    From(u8, Report),
    /// It comes after all of that player's reports, so every machine sees it in the same tick.
    Left(u8, Departure),
    /// Each second, so that a dead connection is noticed.
    Heartbeat,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Departure {
    Quit,
    Lost,
    Silent,
    Flood,
    Nonsense,
}

impl Departure {
    /// What follows "player 2".
    pub fn words(self) -> &'static str {
        match self {
            Self::Quit => "has left",
            Self::Lost => "has left: the connection was lost",
            Self::Silent => "was dropped for going silent",
            Self::Flood => "was dropped for sending too much",
            Self::Nonsense => "was dropped for sending nonsense",
        }
    }
}

/// All but the inputs that decides the run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub seed: u64,
    pub scene: Option<String>,
    pub is_headless: bool,
    /// Each slot with its file.
    saves: Vec<(String, Vec<u8>)>,
}

impl Setup {
    pub fn new(
        seed: u64,
        scene: Option<String>,
        is_headless: bool,
        saves: &Map<String, Value>,
    ) -> Result<Self, String> {
        let saves = saves.iter().map(|(slot, data)| (slot.clone(), format::encode(&data.to_string()))).collect();
        let setup = Self { seed, scene, is_headless, saves };
        match encode(&setup).len() {
            ..=MOST_SAVE_BYTES => Ok(setup),
            bytes => Err(format!(
                "this game's saves are {} KiB, and a room takes 1024; let someone with less saved join first",
                bytes >> 10
            )),
        }
    }

    pub fn saves(&self) -> Result<Map<String, Value>, String> {
        let read = |(slot, file): &(String, Vec<u8>)| {
            let data = format::decode(file).ok().filter(|data| data.is_object() || data.is_array());
            check_slot(slot).ok().and(data).map(|data| (slot.clone(), data)).ok_or("a save that cannot be read".into())
        };
        self.saves.iter().map(read).collect()
    }
}

/// A [`Change`] to the sender's own controls, or a new label for one of its buttons.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Entry {
    Press(u8),
    Release(u8),
    LeftStick([f64; 2]),
    RightStick([f64; 2]),
    Pointer([f64; 2]),
    Look([f64; 2]),
    Wheel(f64),
    Text(char),
    Label(u8, String),
}

impl Entry {
    /// In one tick: its text, and far more than all else can come to.
    pub const MOST: usize = Typing::MOST + 256;

    /// What this tick sees of player 1, with the labels that have changed.
    pub fn all_of(input: &mut Input) -> Vec<Self> {
        let own = input.latched_events().into_iter().filter(|event| event.player == Player::ONE);
        let mut entries: Vec<_> = own.filter_map(|event| Self::of(event.change)).collect();
        input.buttons.all().for_each(|button| _ = input.labels.read(Player::ONE, button, &input.buttons));
        let labels = input.labels.newly_read.drain(..);
        entries.extend(labels.map(|label| Self::Label(label.button.index() as u8, plain(&label.text, LONGEST_LABEL))));
        entries
    }

    fn of(change: Change) -> Option<Self> {
        let within = |pair: DVec2, most: f64| pair.clamp(DVec2::splat(-most), DVec2::splat(most)).to_array();
        Some(match change {
            Change::Press(button) => Self::Press(button.index() as u8),
            Change::Release(button) => Self::Release(button.index() as u8),
            Change::Stick(Stick::Left, tilt) => Self::LeftStick(within(tilt, 1.0)),
            Change::Stick(Stick::Right, tilt) => Self::RightStick(within(tilt, 1.0)),
            Change::Pointer(position) => Self::Pointer(within(position, LARGEST_NUMBER)),
            Change::Look(motion) => Self::Look(within(motion, LARGEST_NUMBER)),
            Change::Wheel(notches) => Self::Wheel(notches.clamp(-LARGEST_NUMBER, LARGEST_NUMBER)),
            Change::Text(character) => Self::Text(character),
            Change::Leave => return None,
        })
    }

    pub fn is_sound(&self) -> bool {
        let is_button = |index: &u8| usize::from(*index) < Button::STANDARD.len() + Button::MOST_OWN;
        let is_within = |numbers: &[f64], most: f64| numbers.iter().all(|number| number.abs() <= most);
        match self {
            Self::Press(button) | Self::Release(button) => is_button(button),
            Self::LeftStick(tilt) | Self::RightStick(tilt) => is_within(tilt, 1.0),
            Self::Pointer(pair) | Self::Look(pair) => is_within(pair, LARGEST_NUMBER),
            Self::Wheel(notches) => is_within(&[*notches], LARGEST_NUMBER),
            Self::Text(character) => Typing::can_type(*character),
            Self::Label(button, text) => is_button(button) && plain(text, LONGEST_LABEL) == *text,
        }
    }

    /// A button that the cart lacks does nothing.
    pub fn feed(&self, player: Player, input: &mut Input) {
        let button = |index: u8| input.buttons.all().nth(index.into());
        let change = match *self {
            Self::Press(index) => button(index).map(Change::Press),
            Self::Release(index) => button(index).map(Change::Release),
            Self::LeftStick(tilt) => Some(Change::Stick(Stick::Left, tilt.into())),
            Self::RightStick(tilt) => Some(Change::Stick(Stick::Right, tilt.into())),
            Self::Pointer(position) => Some(Change::Pointer(position.into())),
            Self::Look(motion) => Some(Change::Look(motion.into())),
            Self::Wheel(notches) => Some(Change::Wheel(notches)),
            Self::Text(character) => Some(Change::Text(character)),
            Self::Label(index, ref text) => {
                return button(index).into_iter().for_each(|button| input.labels.set(player, button, text));
            }
        };
        change.into_iter().for_each(|change| input.feed(InputEvent { player, change }));
    }
}
