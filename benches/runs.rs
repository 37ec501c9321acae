//! What the benchmarks share: running programs, and taking the best of several runs in turn.

#![allow(dead_code, reason = "each benchmark uses a part")]

use std::path::Path;
use std::process::Command;

use serde_json::Value;

/// Runs once, and gives a time.
pub type Case<'a> = Box<dyn Fn() -> f64 + 'a>;

/// The binary to measure: this build's, unless `CONSOLE` names another.
pub fn console() -> String {
    std::env::var("CONSOLE").unwrap_or(env!("CARGO_BIN_EXE_console").into())
}

/// The report of `console bench`.
pub fn bench(cart: &Path, flags: &[&str]) -> Value {
    let report = output(Command::new(console()).arg("bench").arg(cart).arg("--json").args(flags));
    serde_json::from_str(&report).expect("a report")
}

pub fn output(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into()
}

pub fn best_of(rounds: usize, cases: &[Case]) -> Vec<f64> {
    let mut best = vec![f64::INFINITY; cases.len()];
    for _ in 0..rounds {
        best.iter_mut().zip(cases).for_each(|(best, case)| *best = best.min(case()));
    }
    best
}

/// Prints a table's row: the best of each case, and their ratio.
pub fn compare(rounds: usize, what: &str, cases: [Case; 2]) {
    let best = best_of(rounds, &cases);
    println!("| {what} | {:.1} | {:.1} | {:.2} |", best[0], best[1], best[0] / best[1]);
}
