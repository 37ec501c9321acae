//! `console scenario`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::output;
use super::progress::Progress;
use crate::player::Failure;
use crate::player::outputs::overwrite::{Kind, Overwrite};
use crate::source::disk::write_whole;
use crate::source::{Faults, counted};
use crate::tools::scenario::Flags;
use crate::tools::scenario::report::{self, Outcome};
use crate::tools::scenario::suite::{self, Shard};

#[derive(clap::Args)]
pub struct Arguments {
    /// Scenario files, and folders to search for them
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Print the results as one JSON document
    #[arg(long)]
    json: bool,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Run only the Kth of N equal shares
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Rewrite golden pictures from the frames as they are now
    #[arg(long)]
    update: bool,
    /// After every tick, go back 1 to 8 ticks and play them again, which must change nothing
    #[arg(long)]
    rollback: bool,
    #[command(flatten)]
    overwrite: Overwrite,
}

pub fn run(Arguments { paths, json, junit, shard, update, rollback, overwrite }: Arguments) -> Result<(), Failure> {
    let named: Vec<_> = paths.iter().map(|path| Some(path.as_path())).collect();
    junit.iter().try_for_each(|file| overwrite.check("--junit", Kind::Report, file, &named))?;
    let mut files = suite::find(&paths).map_err(Failure::Call)?;
    if let Some(shard) = shard {
        files = shard.pick(files);
    }

    let (progress, mut warned) = (Progress::new(files.len(), "scenarios"), BTreeSet::new());
    let mut outcomes = Vec::new();
    let take = |mut outcome: Outcome| {
        // Scenarios of one cart all have its warnings.
        outcome.warnings.0.retain(|warning| warned.insert(warning.to_string()));
        progress.aside(|| show(&outcome, json));
        progress.step();
        outcomes.push(Outcome { printed: Vec::new(), ..outcome });
    };
    suite::run(&files, Flags { updates_goldens: update, rolls_back: rollback }, take).map_err(Failure::Call)?;
    drop(progress);

    if let Some(file) = &junit {
        write_whole(file, &report::to_junit(&outcomes)).map_err(Failure::Call)?;
    }
    let failed = report::failed(&outcomes);
    match json {
        true => output::json(&report::to_json(&outcomes)),
        false => output::result(format!("{} passed, {failed} failed", outcomes.len() - failed)),
    }
    if failed == 0 { Ok(()) } else { Err(Failure::Reported) }
}

fn show(outcome: &Outcome, as_json: bool) {
    output::show_faults(&outcome.warnings);
    if let Some(lines) = outcome.printed.strip_suffix(b"\n") {
        output::printer(as_json)(lines);
    }
    if as_json {
        return;
    }
    match outcome.is_ok() {
        true => output::result(format!("ok    {} ({})", outcome.file.display(), counted(outcome.ticks, "tick"))),
        false => output::result(format!("FAIL  {}", outcome.file.display())),
    }
    output::found_faults(&Faults(outcome.failures.iter().map(|failure| failure.fault.clone()).collect()));
    outcome.pictures.iter().for_each(|picture| output::result(format!("      wrote {}", picture.display())));
}
