//! The thread that listens to the client. It answers what needs no game, so that a busy game can be paused or ended.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::Sender;

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};

use super::launch::Launch;
use super::protocol::{self, Request};
use super::sources::{self, Breakpoint, Breakpoints, Scripts, Source};

/// A game is one thread to the client, whatever its coroutines.
pub const THREAD: u32 = 1;

/// What both threads use.
#[derive(Default)]
pub struct Shared {
    pub scripts: OnceLock<Scripts>,
    pub breakpoints: Mutex<Breakpoints>,
    pub has_new_breakpoints: AtomicBool,
    pub ignores_errors: AtomicBool,
    pub wants_pause: AtomicBool,
    /// Whether the game's thread takes requests.
    pub is_stopped: AtomicBool,
    /// 1 for a client whose lines count from 0.
    pub line_offset: AtomicUsize,
}

impl Shared {
    pub fn client_line(&self, line: usize) -> usize {
        line.saturating_sub(self.line_offset.load(Ordering::Relaxed))
    }

    /// What the client shows of the breakpoints in one source.
    fn describe(&self, source: &Source, breakpoints: &[Breakpoint]) -> Vec<Value> {
        let Some(scripts) = self.scripts.get() else {
            return breakpoints
                .iter()
                .map(|it| json!({ "id": it.id, "verified": false, "reason": "pending" }))
                .collect();
        };
        let describe = |(placed, own): (Result<(_, Breakpoint), String>, &Breakpoint)| match placed {
            Ok((_, placed)) => json!({ "id": own.id, "verified": true, "line": self.client_line(placed.line) }),
            Err(message) => json!({ "id": own.id, "verified": false, "message": message }),
        };
        sources::place(source, breakpoints, scripts).into_iter().zip(breakpoints).map(describe).collect()
    }

    fn launch(&self, request: &Request) -> Result<Launch, String> {
        let launch = Launch::read(request)?;
        self.scripts.set(Scripts::new(launch.cart.files.clone())).map_err(|_| "a cart has been launched already")?;
        for (source, breakpoints) in &self.breakpoints.lock().by_source {
            let changed =
                |breakpoint| protocol::event("breakpoint", json!({ "reason": "changed", "breakpoint": breakpoint }));
            self.describe(source, breakpoints).into_iter().for_each(changed);
        }
        Ok(launch)
    }

    fn set_breakpoints(&self, request: &Request) -> Result<Value, String> {
        #[derive(Deserialize)]
        struct Wanted {
            line: usize,
            condition: Option<String>,
        }
        #[derive(Deserialize)]
        struct Arguments {
            source: Source,
            #[serde(default)]
            breakpoints: Vec<Wanted>,
        }
        let Arguments { source, breakpoints: wanted } = request.parse()?;
        let mut all = self.breakpoints.lock();
        let breakpoint = |Wanted { line, condition }| {
            all.last_id += 1;
            let line = line.saturating_add(self.line_offset.load(Ordering::Relaxed));
            Breakpoint { id: all.last_id, line, condition: condition.filter(|text| !text.trim().is_empty()) }
        };
        let breakpoints: Vec<_> = wanted.into_iter().map(breakpoint).collect();
        let described = self.describe(&source, &breakpoints);
        all.by_source.insert(source, breakpoints);
        self.has_new_breakpoints.store(true, Ordering::Relaxed);
        Ok(json!({ "breakpoints": described }))
    }

    fn source_text(&self, request: &Request) -> Result<Value, String> {
        let files = &self.scripts.get().ok_or("no cart has been launched")?.files;
        let file = request.parse::<Source>()?.file_in(files).ok_or("the cart has no such file")?;
        Ok(json!({ "content": files.read_text(file).map_err(|fault| fault.to_string())? }))
    }
}

fn capabilities() -> Value {
    json!({
        "supportsConfigurationDoneRequest": true,
        "supportsConditionalBreakpoints": true,
        "supportsEvaluateForHovers": true,
        "supportsStepBack": true,
        "exceptionBreakpointFilters": [{ "filter": "errors", "label": "Errors", "default": true }],
    })
}

/// Ends the process when the client leaves. A game's saves are written whole as it goes, so it has nothing to finish.
pub fn listen(shared: &Shared, start: &Sender<Launch>, game: &Sender<Request>) -> ! {
    let (mut input, mut launch, mut is_configured) = (std::io::stdin().lock(), None, false);
    loop {
        let request = match Request::read(&mut input) {
            Ok(Some(request)) => request,
            Ok(None) => std::process::exit(0),
            Err(why) => {
                eprintln!("error: {why}. `console debug` is for an editor to start; `console setup` tells one how");
                std::process::exit(2)
            }
        };
        let done = Ok(json!({}));
        match request.command.as_str() {
            "initialize" => {
                shared.line_offset.store((request.arguments["linesStartAt1"] == false).into(), Ordering::Relaxed);
                request.answer(Ok(capabilities()));
                protocol::event("initialized", json!({}));
            }
            "launch" => request.answer(shared.launch(&request).map(|opened| launch = Some(opened)).and(done)),
            "attach" => request.answer(Err("a game can't be attached to; use \"request\": \"launch\"".into())),
            "configurationDone" => {
                request.answer(done);
                is_configured = true;
            }
            "setBreakpoints" => request.answer(shared.set_breakpoints(&request)),
            "setExceptionBreakpoints" => {
                let filters = request.arguments["filters"].as_array();
                shared.ignores_errors.store(filters.is_none_or(Vec::is_empty), Ordering::Relaxed);
                request.answer(done);
            }
            "source" => request.answer(shared.source_text(&request)),
            "threads" => request.answer(Ok(json!({ "threads": [{ "id": THREAD, "name": "game" }] }))),
            "pause" => {
                request.answer(done);
                shared.wants_pause.store(!shared.is_stopped.load(Ordering::SeqCst), Ordering::Relaxed);
            }
            "disconnect" | "terminate" => {
                request.answer(done);
                std::process::exit(0)
            }
            _ if shared.is_stopped.load(Ordering::SeqCst) => _ = game.send(request),
            command => request.answer(Err(format!("{command} is possible only while the game is stopped"))),
        }
        launch.take_if(|_| is_configured).into_iter().for_each(|launch| _ = start.send(launch));
    }
}
