//! The ticks at which an expectation is judged: one, some of a span, or all of a span.

use crate::recording::{check_tick, tick};
use crate::source::types::*;
use crate::source::{Fields, Object, fields};

fields! {
    /// Those of every expectation.
    pub(super) struct SpanFields {
        /// It holds at the end of this tick.
        tick: Located<'a, u64> = tick().located();
        /// It holds at the end of some tick up to this one.
        by: Located<'a, u64> = tick().located();
        /// The first tick that counts. Default 0.
        from: Located<'a, u64> = tick().located();
        /// It holds at the end of every tick up to this one. Default: the last, if there is a "from" and no "by".
        until: Located<'a, u64> = tick().located();
    }
}

/// Both ends count.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub first: u64,
    /// `None` is the run's last, even if the cart quits early.
    pub last: Option<u64>,
    /// Whether one tick on which it holds is enough.
    pub is_any: bool,
}

impl Span {
    pub fn read(entry: Object, last_tick: u64) -> Option<Self> {
        let fields = SpanFields::from_object(entry);
        let ticks = [fields.tick(), fields.by(), fields.from(), fields.until()];
        let ticks = ticks.map(|tick| check_tick(tick?, last_tick));
        // A faulty tick is not a missing one.
        if [fields.tick, fields.by, fields.from, fields.until].map(|node| node.is_some())
            != ticks.map(|it| it.is_some())
        {
            return None;
        }
        let span = match ticks {
            [None, None, None, None] => {
                return entry
                    .node
                    .fail("missing \"tick\"; say when it holds with that, \"by\", or \"from\" and \"until\"");
            }
            [Some(tick), None, None, None] => Self { first: tick, last: Some(tick), is_any: false },
            [None, Some(by), from, None] => Self { first: from.unwrap_or(0), last: Some(by), is_any: true },
            [None, None, from, last] => Self { first: from.unwrap_or(0), last, is_any: false },
            [Some(_), ..] => {
                return entry.node.fail("\"tick\" is one tick, and takes no \"by\", \"from\" or \"until\"");
            }
            _ => return entry.node.fail("\"by\" means some tick and \"until\" every tick; keep one of them"),
        };
        match span.last {
            Some(last) if last < span.first => entry.node.fail(format!("\"from\" is after tick {last}; swap them")),
            _ => Some(span),
        }
    }

    pub fn is_one_tick(self) -> bool {
        self.last == Some(self.first)
    }

    /// A failure at the tick that decides it, with what the span asked for.
    pub fn explain(self, failure: String) -> String {
        let (first, last) = (self.first, self.last.map_or("the end".into(), |last| last.to_string()));
        match self.is_any {
            _ if self.is_one_tick() => failure,
            true => format!("it held on no tick from {first} to {last}; on the last, {failure}"),
            false => format!("{failure}; it must hold on every tick from {first} to {last}"),
        }
    }
}
