//! Printing, and how a command ends. Nothing here panics when a pipe closes, as `println!` would.

use std::io::{IsTerminal, Write};
use std::process::ExitCode;

use crate::platform::interrupt::INTERRUPTED_STATUS;
use crate::script::Printer;
use crate::source::{Fault, Faults};
use crate::tools::Failure;

/// Prints a failure, as the one JSON document too if `as_json`, and gives the status.
pub fn report(failure: Failure, as_json: bool) -> ExitCode {
    let (faults, status) = match failure {
        Failure::Reported => return ExitCode::from(1),
        Failure::Interrupted => return ExitCode::from(INTERRUPTED_STATUS),
        Failure::Cart(faults) => (faults, 1),
        Failure::Call(message) => (message.into(), 2),
    };
    show_faults(&faults);
    if as_json {
        let errors: Vec<_> = faults.iter().map(Fault::to_json).collect();
        json(&serde_json::json!({ "ok": false, "error": faults.to_string(), "errors": errors }));
    }
    ExitCode::from(status)
}

fn write_line(mut stream: impl Write, line: &[u8]) -> bool {
    stream.write_all(&[line, b"\n"].concat()).is_ok()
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
    write_line(std::io::stderr(), line.as_ref().as_bytes());
}

fn takes_color(stream: impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none()
}

pub fn show_faults(faults: &Faults) {
    let color = takes_color(std::io::stderr());
    faults.iter().for_each(|fault| note(fault.render(color)));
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
