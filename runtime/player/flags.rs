//! The flags of `console run`, which an exported game takes too.

use std::path::{Path, PathBuf};

use lexopt::{Arg, ValueExt};

use super::outputs::overwrite::{self, Kind, Overwrite};
use super::{Failure, Plan};
use crate::online::RoomAddress;
use crate::platform::terminal;
use crate::recording::Playthrough;
use crate::source::suggest;

const LICENCES: &str = include_str!(concat!(env!("OUT_DIR"), "/licences.txt"));

#[derive(Default)]
pub struct Flags {
    pub headless: bool,
    ticks: Option<u64>,
    seed: Option<u64>,
    scene: Option<String>,
    pub scenario: Option<PathBuf>,
    record: Option<PathBuf>,
    wav: Option<PathBuf>,
    save_dir: Option<PathBuf>,
    online: Option<String>,
    players: Option<u64>,
    overwrite: Overwrite,
}

/// Where a flag's value goes.
pub enum Field<'a> {
    Switch(&'a mut bool),
    Number(&'a mut Option<u64>),
    Text(&'a mut Option<String>),
    Path(&'a mut Option<PathBuf>),
}

pub struct Flag {
    pub name: &'static str,
    /// Empty for a switch.
    pub value_name: &'static str,
    pub field: fn(&mut Flags) -> Field,
    pub help: &'static str,
}

pub const FLAGS: &[Flag] = &[
    Flag {
        name: "headless",
        value_name: "",
        field: |flags| Field::Switch(&mut flags.headless),
        help: "Play with no window, GPU or waiting, until --ticks or the scenario's end",
    },
    Flag {
        name: "ticks",
        value_name: "N",
        field: |flags| Field::Number(&mut flags.ticks),
        help: "Stop after this tick",
    },
    Flag {
        name: "seed",
        value_name: "S",
        field: |flags| Field::Number(&mut flags.seed),
        help: "Seed math.random [default: 0 when headless, else a random one, which is printed]",
    },
    Flag {
        name: "scene",
        value_name: "NAME",
        field: |flags| Field::Text(&mut flags.scene),
        help: "Start in this scene",
    },
    Flag {
        name: "scenario",
        value_name: "FILE",
        field: |flags| Field::Path(&mut flags.scenario),
        help: "Take the scene, the seed, the saves and the inputs from a scenario",
    },
    Flag {
        name: "record",
        value_name: "FILE",
        field: |flags| Field::Path(&mut flags.record),
        help: "Write the run as a scenario that passes",
    },
    Flag {
        name: "wav",
        value_name: "FILE",
        field: |flags| Field::Path(&mut flags.wav),
        help: "Write the sound as a 16-bit WAV file",
    },
    Flag {
        name: "save-dir",
        value_name: "DIR",
        field: |flags| Field::Path(&mut flags.save_dir),
        help: "Keep saves here [default: the platform's data folder; in memory when headless or with --scenario]",
    },
    Flag {
        name: "online",
        value_name: "ROOM",
        field: |flags| Field::Text(&mut flags.online),
        help: "Play in this room, such as ws://127.0.0.1:8000/NAME; with no NAME, make a new one",
    },
    Flag {
        name: "players",
        value_name: "N",
        field: |flags| Field::Number(&mut flags.players),
        help: "How many players the room is for, from 2 to 4 [default: as it is, or 2]",
    },
    Flag {
        name: "force",
        value_name: "",
        field: |flags| Field::Switch(&mut flags.overwrite.force),
        help: "Let an output replace a file that the console did not write",
    },
];

impl Flags {
    /// An exported game's. `None` once `--help`, `--version` or `--licences` has been answered.
    pub fn from_command_line(title: &str) -> Result<Option<Self>, Failure> {
        let (mut flags, mut parser) = (Self::default(), lexopt::Parser::from_env());
        let refused = |error: lexopt::Error| Failure::Call(format!("{error}; --help lists the flags"));
        while let Some(argument) = parser.next().map_err(refused)? {
            let answer = match argument {
                Arg::Long("help") | Arg::Short('h') => help(title),
                Arg::Long("version") | Arg::Short('V') => format!("marrow {}", env!("CARGO_PKG_VERSION")),
                Arg::Long("licences" | "licenses") => LICENCES.into(),
                Arg::Long(name) => {
                    let flag = FLAGS.iter().find(|flag| flag.name == name).ok_or_else(|| {
                        let hint = suggest(name, FLAGS.iter().map(|flag| flag.name));
                        Failure::Call(format!("there is no flag --{name}{hint}"))
                    })?;
                    let read = read_value((flag.field)(&mut flags), &mut parser);
                    read.map_err(|error| Failure::Call(format!("--{} {}: {error}", flag.name, flag.value_name)))?;
                    continue;
                }
                other => return Err(refused(other.unexpected())),
            };
            terminal::print(answer.as_bytes());
            return Ok(None);
        }
        Ok(Some(flags))
    }

    /// `scenario` is what `--scenario` names. A flag wins over it.
    pub fn plan(&self, cart: Option<&Path>, scenario: Option<Playthrough>) -> Result<Plan, Failure> {
        let Self { record, wav, overwrite, .. } = self;
        let inputs = [cart, self.scenario.as_deref()];
        record.iter().try_for_each(|file| overwrite.check("--record", Kind::Scenario, file, &inputs))?;
        wav.iter().try_for_each(|file| overwrite.check("--wav", Kind::Sound, file, &inputs))?;
        overwrite::check_apart(("--wav", wav.as_deref()), ("--record", record.as_deref()))?;
        let ticks = self.ticks.or(scenario.as_ref().filter(|_| self.headless).map(|scenario| scenario.ticks));
        if self.headless && ticks.is_none() {
            return Err(Failure::Call("a headless run needs an end: add --ticks N, or --scenario FILE".into()));
        }
        if self.players.is_some() && self.online.is_none() {
            return Err(Failure::Call("--players goes with --online; at one machine, all four can play anyway".into()));
        }
        let players = self.players.map(|count| RoomAddress::read_players(&count.to_string()));
        Ok(Plan {
            room: self.online.clone(),
            players: players.transpose().map_err(Failure::Call)?,
            seed: self.seed.or(scenario.as_ref().map(|scenario| scenario.seed)),
            scene: self.scene.clone().or_else(|| scenario.as_ref()?.scene.clone()),
            ticks,
            scenario,
            record: record.clone(),
            wav: wav.clone(),
            save_dir: self.save_dir.clone(),
            ..Plan::default()
        })
    }
}

fn read_value(field: Field, parser: &mut lexopt::Parser) -> Result<(), lexopt::Error> {
    match field {
        Field::Switch(switch) => *switch = true,
        Field::Number(number) => *number = Some(parser.value()?.parse()?),
        Field::Text(text) => *text = Some(parser.value()?.string()?),
        Field::Path(path) => *path = Some(parser.value()?.into()),
    }
    Ok(())
}

fn help(title: &str) -> String {
    let line = |flag: &Flag| format!("\n  {:<18}{}", format!("--{} {}", flag.name, flag.value_name), flag.help);
    let licences = format!("\n  {:<18}Print the notices of the software in this program", "--licences");
    format!("{title}\n\nOptions:{}{licences}", FLAGS.iter().map(line).collect::<String>())
}
