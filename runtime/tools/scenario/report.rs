//! What came of scenarios, as data, JSON and JUnit XML.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::assets::stamp;
use crate::source::{Fault, Faults};

#[derive(Clone, Debug)]
pub struct Failure {
    /// `None` for a fault in a file, found before playing.
    pub tick: Option<u64>,
    pub fault: Fault,
}

impl Failure {
    pub fn at(tick: u64, fault: Fault) -> Self {
        Self { tick: Some(tick), fault: Fault { message: format!("tick {tick}: {}", fault.message), ..fault } }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub file: PathBuf,
    pub failures: Vec<Failure>,
    pub warnings: Faults,
    /// Whole lines, each with its ending.
    pub printed: Vec<u8>,
    /// The files written that are worth a look.
    pub pictures: Vec<PathBuf>,
    /// The last tick that was played.
    pub ticks: u64,
    pub seconds: f64,
}

impl Outcome {
    /// Of a scenario that could not be played.
    pub fn refused(file: &Path, faults: Faults) -> Self {
        let failures = faults.0.into_iter().map(|fault| Failure { tick: None, fault }).collect();
        Self { file: file.into(), failures, ..Self::default() }
    }

    pub fn is_ok(&self) -> bool {
        self.failures.is_empty()
    }
}

pub fn failed(outcomes: &[Outcome]) -> usize {
    outcomes.iter().filter(|outcome| !outcome.is_ok()).count()
}

pub fn to_json(outcomes: &[Outcome]) -> Value {
    let failure = |failure: &Failure| json!({ "tick": failure.tick, "message": failure.fault.to_string() });
    let scenario = |outcome: &Outcome| {
        json!({
            "file": outcome.file.to_string_lossy(),
            "ok": outcome.is_ok(),
            "failures": outcome.failures.iter().map(failure).collect::<Value>(),
            "pictures": outcome.pictures.iter().map(|path| path.to_string_lossy()).collect::<Value>(),
        })
    };
    let (failed, scenarios) = (failed(outcomes), outcomes.iter().map(scenario).collect::<Value>());
    json!({ "passed": outcomes.len() - failed, "failed": failed, "scenarios": scenarios })
}

pub fn to_junit(outcomes: &[Outcome]) -> Vec<u8> {
    let seconds: f64 = outcomes.iter().map(|outcome| outcome.seconds).sum();
    let totals =
        format!(r#"tests="{}" failures="{}" errors="0" time="{:.3}""#, outcomes.len(), failed(outcomes), seconds.abs());
    let cases: String = outcomes.iter().map(test_case).collect();
    let suite = format!("  <testsuite name=\"scenarios\" {totals}>\n{cases}  </testsuite>");
    let declaration = r#"<?xml version="1.0" encoding="UTF-8"?>"#;
    let mut bytes = format!("{declaration}\n<testsuites {totals}>\n{suite}\n</testsuites>\n<!-- ").into_bytes();
    let end = b" -->\n";
    stamp::append(&mut bytes, end.len());
    bytes.extend(end);
    bytes
}

fn test_case(outcome: &Outcome) -> String {
    let (file, seconds) = (escaped(&outcome.file.to_string_lossy()), outcome.seconds);
    let start = format!(r#"    <testcase classname="scenarios" name="{file}" file="{file}" time="{seconds:.3}""#);
    let Some(first) = outcome.failures.first() else { return format!("{start}/>\n") };
    let all: Vec<String> = outcome.failures.iter().map(|failure| failure.fault.render(false)).collect();
    let (message, all) = (escaped(&first.fault.to_string()).replace('\n', "&#10;"), escaped(&all.join("\n")));
    format!("{start}>\n      <failure message=\"{message}\">{all}</failure>\n    </testcase>\n")
}

fn escaped(text: &str) -> String {
    let mut safe = String::new();
    for character in text.chars() {
        match character {
            '&' => safe.push_str("&amp;"),
            '<' => safe.push_str("&lt;"),
            '>' => safe.push_str("&gt;"),
            '"' => safe.push_str("&quot;"),
            '\n' | '\t' => safe.push(character),
            // XML has no way to write these, not even as references.
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => safe.extend(character.escape_unicode()),
            _ => safe.push(character),
        }
    }
    safe
}
