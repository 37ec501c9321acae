//! Printing, and how a command ends.

use std::process::ExitCode;

pub use crate::platform::terminal::show_faults;
use crate::platform::terminal::{self, takes_color, write_line};
use crate::player::{Failure, desktop};
use crate::script::Printer;
use crate::source::{Fault, Faults};

/// Prints a failure, as the one JSON document too if `as_json`, and gives the status.
pub fn report(failure: Failure, as_json: bool) -> ExitCode {
    if let Some(faults) = failure.faults().filter(|_| as_json) {
        let errors: Vec<_> = faults.iter().map(Fault::to_json).collect();
        json(&serde_json::json!({ "ok": false, "error": faults.to_string(), "errors": errors }));
    }
    desktop::report(failure)
}

/// A line of results, on standard output.
pub fn result(line: impl AsRef<str>) {
    write_line(std::io::stdout(), line.as_ref().as_bytes());
}

pub fn json(document: &serde_json::Value) {
    result(format!("{document:#}"));
}

/// A line of diagnostics or progress, on standard error.
pub fn note(line: impl AsRef<str>) {
    terminal::note(line.as_ref());
}

/// Faults that the command set out to find are its results, so they go to standard output.
pub fn found_faults(faults: &Faults) {
    let color = takes_color(std::io::stdout());
    faults.iter().for_each(|fault| result(fault.render(color)));
}

/// Where a cart's `print` goes: standard output, unless that is kept for JSON.
pub fn printer(as_json: bool) -> Printer {
    Box::new(
        move |line| if as_json { write_line(std::io::stderr(), line) } else { write_line(std::io::stdout(), line) },
    )
}
