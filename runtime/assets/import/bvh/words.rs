//! A BVH file, word by word, with faults that point at the last word read.

use crate::source::{Fault, Place, limits};

#[derive(Clone)]
pub struct Words<'a> {
    path: &'a str,
    text: &'a str,
    /// Where the last word starts, and where it ends.
    pub start: usize,
    end: usize,
}

impl<'a> Words<'a> {
    pub fn new(path: &'a str, text: &'a str) -> Self {
        Self { path, text, start: 0, end: 0 }
    }

    /// Empty at the end of the file. Braces and colons are words of their own.
    pub fn word(&mut self) -> &'a str {
        let rest = self.text[self.end..].trim_start();
        let length = rest.find(|c: char| c.is_whitespace() || matches!(c, '{' | '}' | ':'));
        let word = &rest[..length.map_or(rest.len(), |length| length.max(1))];
        self.start = self.text.len() - rest.len();
        self.end = self.start + word.len();
        word
    }

    /// The rest of the line, up to any `{`: names may have spaces and colons.
    pub fn name(&mut self) -> &'a str {
        let rest = &self.text[self.end..];
        let name = &rest[..rest.find(['\n', '{']).unwrap_or(rest.len())];
        self.end += name.len();
        name.trim()
    }

    /// Takes the next word if it is this one, in any case.
    pub fn takes(&mut self, keyword: &str) -> bool {
        let mut ahead = self.clone();
        ahead.word().eq_ignore_ascii_case(keyword).then(|| *self = ahead).is_some()
    }

    pub fn expect(&mut self, keyword: &str) -> Result<(), Fault> {
        if self.word().eq_ignore_ascii_case(keyword) { Ok(()) } else { Err(self.expected(&format!("{keyword:?}"))) }
    }

    pub fn number(&mut self) -> Result<f64, Fault> {
        let number = self.word().parse::<f64>().ok().filter(|number| number.abs() <= limits::NUMBER.into());
        number.ok_or_else(|| self.expected("a number between -1e9 and 1e9, with a point for decimals"))
    }

    pub fn count(&mut self) -> Result<usize, Fault> {
        let number = self.word().parse::<f64>().ok().filter(|number| *number >= 0.0 && number.fract() == 0.0);
        number.map(|number| number as usize).ok_or_else(|| self.expected("a whole number"))
    }

    pub fn is_done(&self) -> bool {
        self.text[self.end..].trim_start().is_empty()
    }

    pub fn ends_line(&self) -> bool {
        self.text[self.end..].chars().find(|c| *c == '\n' || !c.is_whitespace()).is_none_or(|c| c == '\n')
    }

    pub fn expected(&self, what: &str) -> Fault {
        self.fault(match &self.text[self.start..self.end] {
            "" => format!("the file ends where {what} should be; it may be cut short"),
            word => format!("expected {what}, found {:?}", &word[..word.floor_char_boundary(40)]),
        })
    }

    pub fn fault(&self, message: impl Into<String>) -> Fault {
        self.fault_at(self.start, message)
    }

    pub fn fault_at(&self, offset: usize, message: impl Into<String>) -> Fault {
        Fault::new(message).at(Place::at_offset(self.path, self.text, offset))
    }
}
