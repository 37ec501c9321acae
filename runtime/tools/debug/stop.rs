//! Answers the client while the game is stopped at a line.

use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};

use super::client::Shared;
use super::protocol::Request;
use super::sources::Source;
use crate::script::debug::{CallFrame, Paused, Variable};

/// What a `variablesReference` stands for.
enum Container {
    Locals(usize),
    Upvalues(usize),
    Globals,
    Entities,
    Value(Variable),
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Arguments {
    frame_id: Option<usize>,
    variables_reference: usize,
    expression: String,
    start_frame: usize,
    levels: usize,
}

pub struct Stop<'a> {
    paused: Paused<'a>,
    shared: &'a Shared,
    /// The cart's, as the client spells it.
    folder: Option<&'a Path>,
    /// These two are numbered from 1.
    frames: Vec<CallFrame<'a>>,
    containers: Vec<Container>,
}

impl<'a> Stop<'a> {
    pub fn new(paused: Paused<'a>, shared: &'a Shared, folder: Option<&'a Path>) -> Self {
        let mut frames = paused.frames();
        frames.retain(|frame| !frame.source.is_empty());
        Self { paused, shared, folder, frames, containers: Vec::new() }
    }

    pub fn answer(&mut self, request: &Request) -> Result<Value, String> {
        let Arguments { frame_id, variables_reference, expression, start_frame, levels } = request.parse()?;
        let frame = frame_id.unwrap_or(1).checked_sub(1).filter(|&frame| frame < self.frames.len());
        let frame = frame.ok_or("there is no such frame");
        match request.command.as_str() {
            "stackTrace" => {
                let wanted =
                    (0..self.frames.len()).skip(start_frame).take(if levels == 0 { usize::MAX } else { levels });
                let frames: Vec<_> = wanted.map(|frame| self.describe_frame(frame)).collect();
                Ok(json!({ "stackFrames": frames, "totalFrames": self.frames.len() }))
            }
            "scopes" => {
                let scopes = [
                    ("Locals", Container::Locals(frame?)),
                    ("Upvalues", Container::Upvalues(frame?)),
                    ("Globals", Container::Globals),
                    ("Entities", Container::Entities),
                ];
                let scope = |(name, container)| json!({ "name": name, "variablesReference": self.add(container), "expensive": false });
                Ok(json!({ "scopes": scopes.map(scope) }))
            }
            "variables" => {
                let variables = match self.containers.get(variables_reference.wrapping_sub(1)) {
                    Some(Container::Locals(frame)) => self.frames[*frame].locals(),
                    Some(Container::Upvalues(frame)) => self.frames[*frame].upvalues(),
                    Some(Container::Globals) => self.paused.globals(),
                    Some(Container::Entities) => self.paused.entities(),
                    Some(Container::Value(variable)) => variable.children(),
                    None => return Err("that variable is of an earlier stop".into()),
                };
                let describe = |it: Variable| {
                    let reference = self.open(it.clone());
                    json!({ "name": it.name, "value": it.summary(), "type": it.type_name(), "variablesReference": reference })
                };
                Ok(json!({ "variables": variables.into_iter().map(describe).collect::<Vec<_>>() }))
            }
            "evaluate" => {
                let mut results =
                    self.paused.evaluate(&expression, &self.frames[frame?].names()).map_err(|why| why.message)?;
                let text = results.iter().map(Variable::summary).collect::<Vec<_>>().join(", ");
                let reference = results.pop().filter(|_| results.is_empty()).map_or(0, |only| self.open(only));
                Ok(json!({ "result": text, "variablesReference": reference }))
            }
            command => Err(format!("the request {command:?} is not supported")),
        }
    }

    fn describe_frame(&self, index: usize) -> Value {
        let frame = &self.frames[index];
        let (line, mut name) = (self.shared.client_line(frame.line), frame.title());
        if !frame.is_in_cart {
            name += &format!(" at {}:{}", frame.source, frame.line);
        }
        if index + 1 == self.frames.len() {
            name += &format!(", in tick {}", self.paused.tick());
        }
        match self.shared.scripts.get().filter(|_| frame.is_in_cart) {
            Some(scripts) => {
                let source = Source::describe(&frame.source, &scripts.files, self.folder);
                json!({ "id": index + 1, "name": name, "source": source, "line": line, "column": self.shared.client_line(1) })
            }
            None => {
                json!({ "id": index + 1, "name": name, "line": 0, "column": 0, "presentationHint": "subtle" })
            }
        }
    }

    fn add(&mut self, container: Container) -> usize {
        self.containers.push(container);
        self.containers.len()
    }

    /// The reference by which its children are asked for, or 0.
    fn open(&mut self, variable: Variable) -> usize {
        if variable.has_children() { self.add(Container::Value(variable)) } else { 0 }
    }
}
