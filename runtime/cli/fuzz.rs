//! `console fuzz`.

use std::path::PathBuf;

use super::progress::Progress;
use super::{carts, output};
use crate::player::Failure;
use crate::player::outputs::overwrite::{Kind, Overwrite};
use crate::recording::MOST_TICKS;
use crate::source::counted;
use crate::tools::fuzz::{Campaign, Fuzzer};
use crate::tools::scenario::{Invariant, Scenario};

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder, a .lua file, a .cart file or a built-in cart's name [default: the current folder]
    cart: Option<PathBuf>,
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// How long each game is
    #[arg(long, value_name = "N", default_value_t = 600, value_parser = clap::value_parser!(u64).range(..=MOST_TICKS))]
    ticks: u64,
    /// Where to write the scenario that fails
    #[arg(long, value_name = "FILE", default_value = "out/fuzz.scenario.json")]
    out: PathBuf,
    /// The first run's seed; each later run has the next
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Start in this scene
    #[arg(long, value_name = "NAME")]
    scene: Option<String>,
    /// Begin each game by playing this scenario, with its scene, seed and saves
    #[arg(long, value_name = "FILE")]
    scenario: Option<PathBuf>,
    /// Also check this built-in invariant, such as no_skating or entity_count_max:500
    #[arg(long = "invariant", value_name = "NAME", value_parser = built_in)]
    invariants: Vec<Invariant>,
    /// After every tick, go back 1 to 8 ticks and play them again, which must change nothing
    #[arg(long)]
    rollback: bool,
    #[command(flatten)]
    overwrite: Overwrite,
}

fn built_in(text: &str) -> Result<Invariant, String> {
    match text.parse()? {
        Invariant::Own(_) => Err(
            "use no_skating, no_popping, entity_count_max:N or no_overlap:tagA,tagB; the cart's own are always checked"
                .into(),
        ),
        invariant => Ok(invariant),
    }
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let Arguments { cart, runs, ticks, out, seed, scene, scenario, invariants, rollback, overwrite } = arguments;
    overwrite.check("--out", Kind::Scenario, &out, &[cart.as_deref(), scenario.as_deref()])?;
    let scenario = scenario.as_deref().map(Scenario::open).transpose()?;
    let path = carts::choose(cart, scenario.as_ref())?;
    let (keeps_seed, mut opening) = (scenario.is_some(), scenario.map(Scenario::into_draft).unwrap_or_default());
    opening.play.scene = scene.or(opening.play.scene);
    let cart = carts::open(&path, opening.play.scene.as_deref())?;
    invariants
        .iter()
        .chain(&opening.invariants)
        .try_for_each(|invariant| invariant.suits(&cart))
        .map_err(Failure::Call)?;
    opening.play.own_buttons.check(&cart.manifest.buttons)?;
    let files = cart.files.clone();
    let fuzzer = Fuzzer::new(
        cart,
        Campaign { runs: runs as usize, ticks, seed, opening, keeps_seed, invariants, rolls_back: rollback },
    );

    let progress = Progress::new(runs as usize, "runs");
    let mut passed = 0;
    let found = fuzzer.search(|| {
        passed += 1;
        progress.step();
    });
    drop(progress);
    output::show_faults(&fuzzer.warnings());
    let Some(found) = found else {
        let quits = fuzzer.coverage().map_err(Failure::Call)?;
        let early = if quits > 0 { format!(", but engine.quit ended {quits} of them early") } else { String::new() };
        output::result(format!("no fault in {} of {}{early}", counted(runs, "run"), counted(ticks, "tick")));
        return Ok(());
    };
    // Written at once, so that an interrupted search for a shorter one loses nothing.
    if let Err(message) = found.draft.save(&files, &out) {
        output::found_faults(&found.faults);
        return Err(Failure::Call(message));
    }
    let seed = seed.wrapping_add(passed);
    output::note(format!("seed {seed} fails in tick {}; shrinking", found.draft.play.ticks));
    let (found, is_unfinished) = fuzzer.shrink(found);
    if is_unfinished {
        output::note("shrinking ran out of time, so a shorter scenario may fail too");
    }
    output::found_faults(&found.faults);
    found.draft.save(&files, &out).map_err(Failure::Call)?;
    let inputs = counted(found.draft.play.inputs.len(), "input");
    output::result(format!("wrote {}: {inputs}, failing in tick {}", out.display(), found.draft.play.ticks));
    Err(Failure::Reported)
}
