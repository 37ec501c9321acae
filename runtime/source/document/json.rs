//! A JSON file to a [`Document`].

use crate::source::{Data, Document, Event, Events, Fault, Faults, Member, Spot, Value, decode_text, limits};

/// The top-level lists whose entries are [`Data::Deferred`]. A recording adds to them on every tick, and an entry's
/// tree is several times the size of its text.
const LONG_LISTS: [&str; 2] = ["inputs", "expect"];

impl Document {
    /// Duplicate keys are left for [`Document::check`] to find, beside the file's other faults.
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self, Faults> {
        Ok(Self::from_text(file, decode_text(file, bytes)?)?)
    }

    pub(super) fn from_text(file: &str, text: String) -> Result<Self, Fault> {
        // A value takes two bytes of text or more, so most files are too short to be worth counting.
        if text.len() / 2 > limits::JSON_VALUES {
            let mut events = Events::new(file, &text);
            let (_, root) = events.root()?;
            if events.skip(&root)? > limits::JSON_VALUES {
                let (values, size) = (limits::JSON_VALUES, (limits::JSON_VALUES * size_of::<Value>()) >> 20);
                let past = format!("it is past the limit of {values} keys and values, which take {size} MiB once read");
                return Err(Fault::in_file(file, format!("{past}; split it")));
            }
        }
        let mut events = Events::new(file, &text);
        let root = events.root().and_then(|root| outline(&mut events, root))?;
        events.finish()?;
        Ok(Self { root, file: Some((file.into(), text)) })
    }

    /// The tree of one of its values that is [`Data::Deferred`], and `None` for any other.
    pub(in crate::source) fn parse_deferred(&self, value: &Value) -> Option<Value> {
        let (file, text) = self.file.as_ref().filter(|_| value.data == Data::Deferred)?;
        let mut events = Events::new(file, &text[value.spot.0 as usize..]);
        let mut entry = events.root().and_then(|root| tree(&mut events, root)).ok()?;
        shift(&mut entry, value.spot.0);
        Some(entry)
    }
}

/// Moves every spot in a tree on by `bytes`.
fn shift(value: &mut Value, bytes: u32) {
    value.spot.0 += bytes;
    match &mut value.data {
        Data::List(items) => items.iter_mut().for_each(|item| shift(item, bytes)),
        Data::Object(members) => {
            for member in members {
                member.key_spot.0 += bytes;
                shift(&mut member.value, bytes);
            }
        }
        _ => {}
    }
}

/// A file's tree, but for the entries of its [`LONG_LISTS`].
fn outline<'a>(events: &mut Events<'a>, root: (Spot, Event<'a>)) -> Result<Value, Fault> {
    let (spot, Event::Object) = root else { return tree(events, root) };
    let mut members = Vec::new();
    while let Some(((key_spot, key), value)) = events.member()? {
        let value = match value {
            (spot, Event::List) if LONG_LISTS.contains(&&*key) => Value { spot, data: deferred_list(events)? },
            other => tree(events, other)?,
        };
        members.push(Member { key: key.into_owned(), key_spot, value });
    }
    Ok(Value { spot, data: Data::Object(members) })
}

fn deferred_list(events: &mut Events) -> Result<Data, Fault> {
    let mut entries = Vec::new();
    while let Some((spot, entry)) = events.item()? {
        events.skip(&entry)?;
        entries.push(Value { spot, data: Data::Deferred });
    }
    entries.shrink_to_fit();
    Ok(Data::List(entries))
}

fn tree<'a>(events: &mut Events<'a>, (spot, event): (Spot, Event<'a>)) -> Result<Value, Fault> {
    let data = match event {
        Event::Null => Data::Null,
        Event::Bool(truth) => Data::Bool(truth),
        Event::Integer(number) => Data::Integer(number),
        Event::Float(number) => Data::Float(number),
        Event::Text(text) => Data::Text(text.into_owned()),
        Event::List => {
            let mut items = Vec::new();
            while let Some(item) = events.item()? {
                items.push(tree(events, item)?);
            }
            items.shrink_to_fit();
            Data::List(items)
        }
        Event::Object => {
            let mut members = Vec::new();
            while let Some(((key_spot, key), value)) = events.member()? {
                members.push(Member { key: key.into_owned(), key_spot, value: tree(events, value)? });
            }
            members.shrink_to_fit();
            Data::Object(members)
        }
    };
    Ok(Value { spot, data })
}
