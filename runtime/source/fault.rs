//! What went wrong, where, and how to mend it.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde_json::json;

/// Characters of a source line kept on each side of a fault: a minified file is one huge line.
const EXCERPT_REACH: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

/// A position in a file. Lines and columns count from 1, and 0 means unknown.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Place {
    pub file: String,
    pub line: usize,
    pub column: usize,
    /// The source line, or as much of it as is near the fault.
    pub excerpt: String,
    /// The fault's byte offset in `excerpt`.
    mark: usize,
}

impl Place {
    pub fn file(file: &str) -> Self {
        Self { file: file.into(), ..Self::default() }
    }

    pub fn at_offset(file: &str, text: &str, offset: usize) -> Self {
        let (before, after) = text.split_at(text.floor_char_boundary(offset));
        let head = &before[before.rfind('\n').map_or(0, |end| end + 1)..];
        let near = &head[head.char_indices().rev().nth(EXCERPT_REACH).map_or(0, |(start, _)| start)..];
        let tail = after.chars().take_while(|c| !matches!(c, '\r' | '\n')).take(EXCERPT_REACH);
        Self {
            file: file.into(),
            line: before.bytes().filter(|&byte| byte == b'\n').count() + 1,
            column: head.chars().count() + 1,
            excerpt: near.chars().chain(tail).collect(),
            mark: near.len(),
        }
    }

    pub fn at_line(file: &str, text: &str, line: usize) -> Self {
        Self::of_line(file, line, text.lines().nth(line.saturating_sub(1)).unwrap_or_default())
    }

    /// `source` is the text of that line.
    pub fn of_line(file: &str, line: usize, source: &str) -> Self {
        Self { line, excerpt: source.chars().take(2 * EXCERPT_REACH).collect(), ..Self::file(file) }
    }

    /// The bytes of `excerpt` to point at.
    pub fn marked(&self) -> std::ops::Range<usize> {
        if self.column == 0 {
            return self.excerpt.len() - self.excerpt.trim_start().len()..self.excerpt.len();
        }
        let rest = &self.excerpt[self.mark..];
        let token = match rest.strip_prefix('"') {
            Some(quoted) => quoted.find('"').map(|end| end + 2),
            None if rest.starts_with(['[', '{']) => Some(1),
            None => rest.find([',', ']', '}', ' ']),
        };
        self.mark..self.mark + token.unwrap_or(rest.len())
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.file)?;
        [self.line, self.column]
            .iter()
            .take_while(|&&number| number > 0)
            .try_for_each(|number| write!(out, ":{number}"))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub severity: Severity,
    /// A lint's name, such as `BONE_UNUSED`.
    pub code: Option<&'static str>,
    pub place: Option<Place>,
    /// The way to the value inside its document, such as `parts[2].radius`.
    pub path: String,
    pub message: String,
    /// A Lua error's calls, innermost first.
    pub traceback: Vec<String>,
}

impl Fault {
    pub fn new(message: impl Into<String>) -> Self {
        let (severity, message) = (Severity::Error, message.into());
        Self { severity, code: None, place: None, path: String::new(), message, traceback: Vec::new() }
    }

    pub fn in_file(file: &str, message: impl Into<String>) -> Self {
        Self::new(message).at(Place::file(file))
    }

    pub fn at(self, place: Place) -> Self {
        Self { place: Some(place), ..self }
    }

    pub fn warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    pub fn lint(self, code: &'static str) -> Self {
        Self { code: Some(code), ..self.warning() }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The path and the message, without the place.
    pub fn summary(&self) -> String {
        if self.path.is_empty() { self.message.clone() } else { format!("{}: {}", self.path, self.message) }
    }

    /// The fault as a terminal shows it: with its source line and traceback.
    pub fn render(&self, color: bool) -> String {
        let level = if self.is_error() { Level::ERROR } else { Level::WARNING };
        let line = self.to_string();
        let title = level.primary_title(&line);
        let mut group = Group::with_title(match self.code {
            Some(code) => title.id(code),
            None => title,
        });
        if let Some(place) = self.place.as_ref().filter(|place| !place.excerpt.trim().is_empty()) {
            let mark = AnnotationKind::Primary.span(place.marked());
            group = group.element(Snippet::source(&place.excerpt).line_start(place.line).annotation(mark));
        }
        let mut text = if color { Renderer::styled() } else { Renderer::plain() }.render(&[group]);
        if !self.traceback.is_empty() {
            text = format!("{text}\nstack traceback:\n  {}", self.traceback.join("\n  "));
        }
        text
    }

    pub fn to_json(&self) -> serde_json::Value {
        let place = self.place.as_ref();
        let known = |number: usize| (number > 0).then_some(number);
        json!({
            "severity": self.severity.name(),
            "code": self.code,
            "file": place.map(|place| &place.file),
            "line": place.and_then(|place| known(place.line)),
            "column": place.and_then(|place| known(place.column)),
            "path": (!self.path.is_empty()).then_some(&self.path),
            "message": self.message,
        })
    }
}

/// `file:line:column: path: message`.
impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.place {
            Some(place) => write!(out, "{place}: {}", self.summary()),
            None => out.write_str(&self.summary()),
        }
    }
}

/// Every fault of one operation: the error type of all the layers.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Faults(pub Vec<Fault>);

impl Faults {
    pub fn add(&mut self, more: impl Into<Faults>) {
        self.0.append(&mut more.into().0);
    }

    /// Keeps a result's faults, so that the caller can go on and find more.
    pub fn keep<T>(&mut self, result: Result<T, impl Into<Faults>>) -> Option<T> {
        result.map_err(|faults| self.add(faults)).ok()
    }

    pub fn has_errors(&self) -> bool {
        self.iter().any(Fault::is_error)
    }

    /// The errors, and the warnings.
    pub fn split(self) -> (Self, Self) {
        let (errors, warnings) = self.0.into_iter().partition(Fault::is_error);
        (Self(errors), Self(warnings))
    }

    /// For faults that the work can go on in spite of.
    pub fn into_warnings(self) -> Self {
        Self(self.0.into_iter().map(Fault::warning).collect())
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Fault> {
        self.0.iter()
    }
}

impl From<Fault> for Faults {
    fn from(fault: Fault) -> Self {
        Self(vec![fault])
    }
}

impl From<String> for Faults {
    fn from(message: String) -> Self {
        Fault::new(message).into()
    }
}

impl From<&str> for Faults {
    fn from(message: &str) -> Self {
        Fault::new(message).into()
    }
}

impl fmt::Display for Faults {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.iter().map(Fault::to_string).collect::<Vec<_>>().join("\n"))
    }
}
