//! Text whose pieces have their own colours.

use std::borrow::Cow;

use crate::assets::color::Color;
use crate::source::composed;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spans {
    pub text: String,
    pub colors: Colors,
}

/// The byte at which each piece ends, and its colour if it has one. A plain string has none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Colors(Vec<(usize, Option<Color>)>);

impl Spans {
    pub fn plain(text: String) -> Self {
        Self { text, colors: Colors::default() }
    }

    pub fn push(&mut self, text: &str, color: Option<Color>) {
        self.text += &tidy(text);
        self.colors.0.push((self.text.len(), color));
    }
}

impl Colors {
    /// The alpha of the whole text's colour fades its pieces too.
    pub fn at(&self, byte: usize, whole: Color) -> Color {
        let own = self.0.get(self.0.partition_point(|&(end, _)| end <= byte)).and_then(|&(_, color)| color);
        own.map_or(whole, |own| own.with_alpha(super::paint::times(own.0[3], whole.0[3])))
    }

    /// Cuts a line that starts at the byte `start` where its colour changes.
    pub fn runs<'a>(&self, line: &'a str, start: usize, whole: Color) -> Vec<(&'a str, Color)> {
        let (mut runs, mut from, mut color) = (Vec::new(), 0, self.at(start, whole));
        for (at, _) in line.char_indices().take_while(|_| !self.0.is_empty()) {
            let next = self.at(start + at, whole);
            if next != color {
                runs.push((&line[from..at], color));
                (from, color) = (at, next);
            }
        }
        runs.push((&line[from..], color));
        runs
    }
}

/// With its accents composed, `\n` as its only line break, and no other control character but the tab.
pub fn tidy(text: &str) -> Cow<'_, str> {
    let is_dropped = |character: char| character.is_control() && !matches!(character, '\n' | '\t');
    let breaks = ['\u{2028}', '\u{2029}'];
    match text.contains(is_dropped) || text.contains(breaks) {
        true => composed(&text.replace(is_dropped, "").replace(breaks, "\n")).into_owned().into(),
        false => composed(text),
    }
}
