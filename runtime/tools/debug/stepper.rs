//! Decides at each line whether to stop there, and what to do when the client lets the game go on.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::Receiver;

use serde_json::json;

use super::client::{Shared, THREAD};
use super::protocol::{self, Request};
use super::sources::{self, Breakpoint};
use super::stop::Stop;
use crate::script::debug::{Line, Paused};

/// One run of one line. A run repeats, so this names the same moment each time that its tick is played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    pub tick: u64,
    /// Counts the tick's lines from 1.
    pub line_count: u64,
}

/// Why the game stops, as the protocol has it, and what to show beside that.
#[derive(Clone)]
pub struct Reason(pub &'static str, pub String);

/// The last line before some moment that…
#[derive(Clone)]
pub enum Search {
    /// has a breakpoint;
    Breakpoint,
    /// has a breakpoint, or is no deeper in calls than this;
    Depth(usize),
    /// is this line of this file. Until there is one, any will do.
    Error { file: String, line: usize, is_found: bool },
}

#[derive(Clone)]
pub enum Mode {
    /// Lines pass unseen.
    Off,
    Running,
    /// To the next line, in this tick or a later one, that is no deeper in calls than this.
    Stepping {
        tick: u64,
        depth: usize,
    },
    /// To the first line from this moment on.
    Reaching(Moment, Reason),
    Searching {
        search: Search,
        before: Moment,
        found: Option<(Moment, Reason)>,
    },
}

pub struct Stepper {
    pub mode: Mode,
    /// `None` while lines run that are not the debugger's to see.
    pub now: Option<Moment>,
    /// What the client has asked to go back to. The tick that is being played ends first.
    pub going_back: Option<(Search, Moment)>,
    /// The first tick in which an expression may have changed the game, since it last went back.
    pub changed_in: Option<u64>,
    pub shared: Arc<Shared>,
    requests: Receiver<Request>,
    folder: Option<PathBuf>,
    /// By line, each with its file.
    breakpoints: BTreeMap<usize, Vec<(String, Breakpoint)>>,
}

impl Stepper {
    pub fn new(shared: Arc<Shared>, requests: Receiver<Request>, folder: Option<PathBuf>) -> Self {
        let (now, breakpoints) = Default::default();
        Self { mode: Mode::Running, now, going_back: None, changed_in: None, shared, requests, folder, breakpoints }
    }

    pub fn on_line(&mut self, paused: Paused, Line { file, number }: Line) {
        let (Some(file), Some(now)) = (file, &mut self.now) else { return };
        now.line_count += 1;
        let now = *now;
        let step = || Reason("step", String::new());
        let reason = match &self.mode {
            Mode::Off => None,
            Mode::Reaching(moment, reason) => (now >= *moment).then(|| reason.clone()),
            Mode::Searching { before, .. } if now >= *before => None,
            Mode::Searching { .. } => return self.search(paused, now, file, number),
            _ if self.shared.wants_pause.load(Ordering::Relaxed) => Some(Reason("pause", String::new())),
            Mode::Running => self.breakpoint(paused, file, number),
            &Mode::Stepping { tick, depth } => self
                .breakpoint(paused, file, number)
                .or_else(|| (now.tick >= tick && paused.depth() <= depth).then(step)),
        };
        reason.into_iter().for_each(|reason| self.stop(paused, now, reason));
    }

    fn search(&mut self, paused: Paused, now: Moment, here: &str, number: usize) {
        let is_for_error = matches!(self.mode, Mode::Searching { search: Search::Error { .. }, .. });
        let breakpoint = if is_for_error { None } else { self.breakpoint(paused, here, number) };
        let Mode::Searching { search, found, .. } = &mut self.mode else { return };
        let is_match = match search {
            Search::Breakpoint => false,
            Search::Depth(depth) => paused.depth() <= *depth,
            Search::Error { file, line, is_found } => {
                let is_it = *line == number && file == here;
                *is_found |= is_it;
                is_it || !*is_found
            }
        };
        if let Some(reason) = breakpoint.or_else(|| is_match.then(|| Reason("step", String::new()))) {
            *found = Some((now, reason));
        }
    }

    /// A condition that fails to run stops the game too, or a slip in it would look like a bug that never comes.
    fn breakpoint(&mut self, paused: Paused, file: &str, line: usize) -> Option<Reason> {
        if self.shared.has_new_breakpoints.load(Ordering::Relaxed) {
            self.take_breakpoints();
        }
        let mut here = self.breakpoints.get(&line)?.iter().filter(|(own, _)| own == file);
        here.find_map(|(_, Breakpoint { condition, .. })| {
            let holds = |text: &String| {
                let names = paused.frames().first().map(|frame| frame.names()).unwrap_or_default();
                paused.holds(text, &names)
            };
            match condition.as_ref().map_or(Ok(true), holds) {
                Ok(holds) => holds.then(|| Reason("breakpoint", String::new())),
                Err(why) => Some(Reason("breakpoint", format!("its condition failed: {}", why.message))),
            }
        })
    }

    #[cold]
    fn take_breakpoints(&mut self) {
        let all = self.shared.breakpoints.lock();
        self.shared.has_new_breakpoints.store(false, Ordering::Relaxed);
        self.breakpoints.clear();
        let Some(scripts) = self.shared.scripts.get() else { return };
        let placed =
            all.by_source.iter().flat_map(|(source, breakpoints)| sources::place(source, breakpoints, scripts));
        for (file, breakpoint) in placed.flatten() {
            self.breakpoints.entry(breakpoint.line).or_default().push((file.into(), breakpoint));
        }
    }

    /// Returns once the client lets the game go on.
    fn stop(&mut self, paused: Paused, now: Moment, Reason(reason, text): Reason) {
        self.shared.wants_pause.store(false, Ordering::Relaxed);
        self.shared.is_stopped.store(true, Ordering::SeqCst);
        if reason != "exception" && !text.is_empty() {
            protocol::output("console", &text);
        }
        let description = format!("Tick {}", now.tick);
        let body = json!({ "reason": reason, "description": description, "text": text, "threadId": THREAD, "allThreadsStopped": true });
        protocol::event("stopped", body);

        let (depth, mut stop) = (paused.depth(), Stop::new(paused, &self.shared, self.folder.as_deref()));
        while let Ok(request) = self.requests.recv() {
            (self.mode, self.going_back) = match request.command.as_str() {
                "continue" => (Mode::Running, None),
                "stepIn" => (Mode::Stepping { tick: now.tick, depth: usize::MAX }, None),
                "next" => (Mode::Stepping { tick: now.tick, depth }, None),
                // What called a callback is the tick.
                "stepOut" if depth <= 1 => (Mode::Stepping { tick: now.tick + 1, depth }, None),
                "stepOut" => (Mode::Stepping { tick: now.tick, depth: depth - 1 }, None),
                "stepBack" => (Mode::Off, Some((Search::Depth(depth), now))),
                "reverseContinue" => (Mode::Off, Some((Search::Breakpoint, now))),
                _ => {
                    let expression = request.arguments["expression"].as_str().unwrap_or_default();
                    // Without an assignment or a call it only reads, as a hover does.
                    if expression.contains(['=', '(', '{', '"', '\'']) {
                        self.changed_in.get_or_insert(now.tick);
                    }
                    request.answer(stop.answer(&request));
                    continue;
                }
            };
            self.shared.is_stopped.store(false, Ordering::SeqCst);
            request.answer(Ok(json!({ "allThreadsContinued": true })));
            break;
        }
        paused.resume();
    }
}
