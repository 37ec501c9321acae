//! A cart's own JSON data. It is kept as text, since a tree of values is up to twenty times as large.

use std::borrow::Cow;
use std::fmt::Write;

use rustc_hash::FxHashSet;

use crate::source::reader::{MOST_FAULTS, duplicate_key};
use crate::source::{Document, Event, Events, Fault, Faults, Spot, decode_text};

/// What a JSON file in a cart turns out to be.
pub enum JsonFile {
    /// It has a `"veduta"` field.
    Asset(Document),
    Data(DataFile),
}

/// Valid JSON, with no repeated key and no infinite number.
#[derive(Debug)]
pub struct DataFile {
    file: String,
    text: String,
    /// How many entries each list and object has, in the order in which they open.
    lengths: Vec<u32>,
}

impl JsonFile {
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self, Faults> {
        let text = decode_text(file, bytes)?;
        let mut checker = Checker::new(Events::new(file, &text));
        let root = checker.events.root()?;
        checker.value(root)?;
        if checker.is_asset {
            return Ok(Self::Asset(Document::from_text(file, text)?));
        }
        checker.events.finish()?;
        let Checker { lengths, faults, .. } = checker;
        if faults.has_errors() { Err(faults) } else { Ok(Self::Data(DataFile { file: file.into(), text, lengths })) }
    }
}

impl DataFile {
    pub fn events(&self) -> Events<'_> {
        Events::new(&self.file, &self.text)
    }

    /// How many entries each list and object of [`Self::events`] has.
    pub fn lengths(&self) -> impl Iterator<Item = usize> {
        self.lengths.iter().map(|&length| length as usize)
    }

    /// The keys of its top object, each with its place and the start of its value.
    pub fn fields(&self) -> impl Iterator<Item = (Cow<'_, str>, Spot, Event<'_>)> {
        let mut events = self.events();
        let is_object = matches!(events.root(), Ok((_, Event::Object)));
        std::iter::from_fn(move || {
            let ((spot, key), (_, value)) = is_object.then(|| events.member())?.ok()??;
            events.skip(&value).ok().map(|_| (key, spot, value))
        })
    }

    pub fn fault(&self, spot: Spot, message: String) -> Fault {
        self.events().fault(spot.0 as usize, message)
    }
}

enum Step<'a> {
    Index(u32),
    Key(Cow<'a, str>),
}

struct Checker<'a> {
    events: Events<'a>,
    /// The way to the value that is being checked.
    path: Vec<Step<'a>>,
    lengths: Vec<u32>,
    faults: Faults,
    /// Set at the field that says so, where the check stops.
    is_asset: bool,
}

impl<'a> Checker<'a> {
    fn new(events: Events<'a>) -> Self {
        Self { events, path: Vec::new(), lengths: Vec::new(), faults: Faults::default(), is_asset: false }
    }

    fn value(&mut self, (spot, event): (Spot, Event<'a>)) -> Result<(), Fault> {
        let number = self.lengths.len();
        match event {
            Event::Float(float) if !float.is_finite() => {
                self.refuse(spot, format!("expected a finite number, found {float:?}"))
            }
            Event::List => {
                self.lengths.push(0);
                while let Some(item) = self.events.item()? {
                    self.path.push(Step::Index(self.lengths[number]));
                    self.value(item)?;
                    self.path.pop();
                    self.lengths[number] += 1;
                }
            }
            Event::Object => {
                self.lengths.push(0);
                let mut seen = FxHashSet::default();
                while let Some(((key_spot, key), value)) = self.events.member()? {
                    if self.path.is_empty() && key == "veduta" {
                        self.is_asset = true;
                        break;
                    }
                    self.path.push(Step::Key(key.clone()));
                    if let Some(key) = seen.replace(key) {
                        self.refuse(key_spot, duplicate_key(&key));
                    }
                    self.value(value)?;
                    self.path.pop();
                    self.lengths[number] += 1;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn refuse(&mut self, spot: Spot, message: String) {
        if self.faults.0.len() == MOST_FAULTS {
            return;
        }
        let mut path = String::new();
        for step in &self.path {
            let _ = match step {
                Step::Index(index) => write!(path, "[{index}]"),
                Step::Key(key) => write!(path, "{}{key}", if path.is_empty() { "" } else { "." }),
            };
        }
        self.faults.add(Fault { path, ..self.events.fault(spot.0 as usize, message) });
    }
}
