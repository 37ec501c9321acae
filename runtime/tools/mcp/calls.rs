//! The tools: their arguments, the command line that those make, and what comes back.

use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use clap::ValueEnum;
use rmcp::model::{CallToolResult, ContentBlock, JsonObject, Tool, ToolAnnotations};
use serde_json::Value;

use super::{child, fence};
use crate::source::schema::*;
use crate::source::{Entry, suggest};
use crate::tools::inspect::Sheet;
use crate::tools::render::Ticks;

const MOST_PICTURES: usize = 16;
const MOST_PICTURE_BYTES: usize = 8 << 20;
/// Of a JSON document, and of what a cart prints.
const MOST_JSON: usize = 1 << 20;
const MOST_TEXT: usize = 16 << 10;

struct Argument {
    /// The flag's name, after a `*` if it must be given.
    name: &'static str,
    schema: fn() -> Value,
    about: &'static str,
    /// Refuses a value that the server must not pass on.
    guard: fn(&str) -> Result<(), String>,
}

const fn plain(name: &'static str, schema: fn() -> Value, about: &'static str) -> Argument {
    Argument { name, schema, about, guard: |_| Ok(()) }
}

const CART: Argument = Argument {
    guard: |cart| fence::path(Path::new(cart)),
    ..plain("cart", name, "A folder, a .lua or .cart file, or a built-in cart's name. Default: the server's folder.")
};

const SCENARIO: Argument = Argument {
    guard: |file| fence::scenarios(Path::new(file)),
    ..plain("scenario", name, "A scenario file whose scene, seed, saves and inputs are played.")
};
const SEED: Argument = plain("seed", count, "For math.random.");
const SCENE: Argument = plain("scene", name, "The scene to start in.");

/// Where a command's pictures are to be found.
#[derive(PartialEq)]
enum Pictures {
    None,
    /// In the folder given as `--out`.
    Out,
    /// At the paths in each scenario's `pictures`.
    Listed,
}

pub struct Command {
    pub name: &'static str,
    about: &'static str,
    start: &'static [&'static str],
    arguments: &'static [Argument],
    /// How many of them, from the first, go on the command line with no flag.
    bare: usize,
    pictures: Pictures,
}

pub static COMMANDS: [Command; 6] = [
    Command {
        name: "check",
        about: "Lists every fault in a cart's assets, scripts and scenarios, and every lint, with file and line.",
        start: &["check", "--json"],
        arguments: &[CART, plain("strict", flag, "Fail on warnings too.")],
        bare: 1,
        pictures: Pictures::None,
    },
    Command {
        name: "inspect",
        about: "Reports a model's size, bones, animations and issues. With sheets, also returns pictures of it.",
        start: &["inspect", "model", "--json"],
        arguments: &[
            Argument {
                guard: |model| fence::model(Path::new(model)),
                ..plain("*model", name, "A model's name, or a file.")
            },
            CART,
            plain("sheets", sheets, "The pictures to return."),
            plain("anim", name, "A clip: adds its pose to the report, and shows it in the sheets."),
            plain("time", number, "Seconds into that clip."),
            plain("skins", || list(name()), "Skins to put on it, bottom first."),
        ],
        bare: 1,
        pictures: Pictures::Out,
    },
    Command {
        name: "render",
        about: "Plays a cart up to a tick, and returns that frame as a picture.",
        start: &["render"],
        arguments: &[
            CART,
            Argument {
                guard: few_ticks,
                ..plain("tick", || either([count(), name()]), "A tick, or up to 16 such as \"0,30,60\". Default 0.")
            },
            SCENARIO,
            SEED,
            SCENE,
            plain("size", name, "In place of the cart's resolution, such as \"640x480\"."),
            plain("scale", count, "Enlarges each pixel."),
            plain("gizmos", flag, "Draw the cart's gizmos."),
            plain("shapes", flag, "Draw skeletons, hitboxes, bodies and routes."),
        ],
        bare: 1,
        pictures: Pictures::Out,
    },
    Command {
        name: "entity",
        about: "Plays a cart up to a tick, and returns an entity's fields, state, clip and the places of its joints.",
        start: &["inspect", "entity"],
        arguments: &[
            plain("*entity", || either([name(), count()]), "Its name, or its id."),
            plain("tick", count, "The tick at whose end it is read. Default 0."),
            CART,
            SCENARIO,
            SEED,
            SCENE,
        ],
        bare: 1,
        pictures: Pictures::None,
    },
    Command {
        name: "when",
        about: "Plays a cart, and returns the first tick at whose end a Lua expression is true, or null.",
        start: &["inspect", "when", "--json"],
        arguments: &[
            plain("*condition", name, "It sees the cart's globals, as in scene.find(\"player\").y < -1."),
            plain("ticks", count, "The last tick to try. Default: the scenario's, else 3600."),
            CART,
            SCENARIO,
            SEED,
            SCENE,
        ],
        bare: 1,
        pictures: Pictures::None,
    },
    Command {
        name: "scenario",
        about: "Runs scenario files and reports each failed expectation. Returns screenshots and frames that differ.",
        start: &["scenario", "--json"],
        arguments: &[
            Argument {
                guard: |place| fence::scenarios(Path::new(place)),
                ..plain("path", || one_or_more(name()), "Scenario files or folders. Default: the server's folder.")
            },
            Argument {
                guard: |place| fence::scenarios(Path::new(place)),
                ..plain("cart", name, "A cart's folder, whose scenarios are run.")
            },
            plain("update", flag, "Rewrite golden pictures from the frames as they are now."),
        ],
        bare: 2,
        pictures: Pictures::Listed,
    },
];

fn sheets() -> Value {
    let names: Vec<String> = Sheet::value_variants().iter().map(|sheet| sheet.name()).collect();
    list(words(names.iter().map(String::as_str)))
}

fn few_ticks(ticks: &str) -> Result<(), String> {
    match ticks.parse::<Ticks>()?.count() {
        count if count > MOST_PICTURES as u64 => Err(format!("that is {count} frames; ask for up to {MOST_PICTURES}")),
        _ => Ok(()),
    }
}

impl Argument {
    fn key(&self) -> &'static str {
        self.name.trim_start_matches('*')
    }

    fn entry(&self) -> Entry {
        Entry { is_required: self.name != self.key(), ..Entry::new(self.key(), (self.schema)(), self.about) }
    }

    /// The value as a command line has it. The command itself says what is wrong with a word.
    fn words(&self, value: &Value) -> Result<Vec<String>, String> {
        let word = |value: &Value| match value {
            Value::String(text) => Ok(text.clone()),
            Value::Number(_) => Ok(value.to_string().trim_end_matches(".0").into()),
            _ => Err(format!("{} cannot be {value}; its schema is {}", self.key(), (self.schema)())),
        };
        value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().map(word).collect()
    }
}

impl Command {
    pub fn tool(&self) -> Tool {
        let schema = object_with(self.arguments.iter().map(Argument::entry));
        let annotations = ToolAnnotations::new().read_only(self.pictures != Pictures::Listed).open_world(false);
        Tool::new(self.name, self.about, schema.as_object().cloned().unwrap_or_default()).with_annotations(annotations)
    }

    /// The flags, then `--` and the rest, so that no value can pass for a flag.
    fn command_line(&self, given: &JsonObject) -> Result<Vec<String>, String> {
        let keys = || self.arguments.iter().map(Argument::key);
        if let Some(unknown) = given.keys().find(|key| !keys().any(|known| known == *key)) {
            return Err(format!("unknown argument {unknown:?}{}", suggest(unknown, keys())));
        }
        let (mut flags, mut rest) = (Vec::new(), Vec::new());
        for (index, argument) in self.arguments.iter().enumerate() {
            let key = argument.key();
            let words = match given.get(key).unwrap_or(&Value::Null) {
                Value::Null if key != argument.name => return Err(format!("the argument {key:?} is missing")),
                Value::Null => Vec::new(),
                Value::Bool(is_on) if (argument.schema)() == flag() => {
                    flags.extend(is_on.then(|| format!("--{key}")));
                    continue;
                }
                value => argument.words(value)?,
            };
            if index < self.bare {
                words.iter().try_for_each(|word| (argument.guard)(word))?;
                rest.extend(words);
            } else if !words.is_empty() {
                let joined = words.join(",");
                (argument.guard)(&joined)?;
                flags.push(format!("--{key}={joined}"));
            }
        }
        if rest.is_empty() {
            (self.arguments[0].guard)(".")?;
        }
        Ok([flags, vec!["--".into()], rest].concat())
    }

    pub fn call(&self, given: &JsonObject, is_unwanted: &dyn Fn() -> bool) -> Result<CallToolResult, String> {
        let mut line: Vec<String> = self.start.iter().map(|&word| word.into()).collect();
        let scratch = (self.pictures == Pictures::Out).then(tempfile::tempdir).transpose();
        let scratch = scratch.map_err(|cause| format!("cannot make a folder for the pictures: {cause}"))?;
        let out = scratch.as_ref().map(|folder| format!("{}{}", folder.path().display(), std::path::MAIN_SEPARATOR));
        line.extend(out.iter().map(|folder| format!("--out={folder}")));
        line.extend(self.command_line(given)?);
        let most = if self.name == "render" { MOST_TEXT } else { MOST_JSON };
        let finished = child::run(&line, [most, MOST_TEXT], is_unwanted)?;

        let pictures = scratch.as_ref().map_or_else(|| listed(&finished.stdout), |folder| written(folder.path()));
        let texts = [finished.stdout, finished.stderr].into_iter().filter(|text| !text.trim().is_empty());
        let shown = |text: String| out.as_ref().map_or_else(|| text.clone(), |folder| text.replace(folder, ""));
        let mut content: Vec<ContentBlock> = texts.map(shown).map(ContentBlock::text).collect();
        content.extend(pictures.iter().take(MOST_PICTURES).map(|path| image(path)));
        Ok(if finished.is_ok { CallToolResult::success(content) } else { CallToolResult::error(content) })
    }
}

/// In the order of their ticks, or else of their names.
fn written(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort_by_key(|path| (path.as_os_str().len(), path.clone()));
    paths
}

fn listed(document: &str) -> Vec<PathBuf> {
    let document: Value = serde_json::from_str(document).unwrap_or_default();
    let scenarios = document["scenarios"].as_array().into_iter().flatten();
    let paths = scenarios.flat_map(|scenario| scenario["pictures"].as_array().into_iter().flatten());
    paths.filter_map(Value::as_str).map(PathBuf::from).collect()
}

fn image(path: &Path) -> ContentBlock {
    let name = path.file_name().unwrap_or_default().display();
    match std::fs::read(path) {
        Ok(bytes) if bytes.len() <= MOST_PICTURE_BYTES => {
            ContentBlock::image(BASE64_STANDARD.encode(bytes), "image/png")
        }
        Ok(_) => ContentBlock::text(format!("{name} is past the limit of 8 MiB for a picture; ask for a smaller one")),
        Err(cause) => ContentBlock::text(format!("cannot read {name}: {cause}")),
    }
}
