//! A JSON file to a [`Document`].

use super::{Data, Document, Event, Events, Fault, Faults, Member, Spot, Value, decode_text, limits};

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
        let root = events.root().and_then(|root| tree(&mut events, root))?;
        events.finish()?;
        Ok(Self { root, file: Some((file.into(), text)) })
    }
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
