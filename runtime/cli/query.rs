//! `console inspect entity` and `console inspect when`.

use std::path::PathBuf;

use serde_json::json;

use super::{carts, output};
use crate::game::Game;
use crate::player::Failure;
use crate::recording::{MOST_TICKS, Playthrough};
use crate::tools::query;

/// A minute.
const USUAL_TICKS: u64 = 3600;

#[derive(clap::Args)]
pub struct Run {
    /// A folder, a .lua file, a .cart file or a built-in cart's name [default: the current folder]
    #[arg(long)]
    cart: Option<PathBuf>,
    #[command(flatten)]
    start: carts::Start,
}

#[derive(clap::Args)]
pub struct Entity {
    /// Its name, or its id
    name: String,
    /// The tick at whose end it is read
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u64).range(..=MOST_TICKS))]
    tick: u64,
    #[command(flatten)]
    run: Run,
}

#[derive(clap::Args)]
pub struct When {
    /// A Lua expression, which sees the cart's globals
    condition: String,
    /// The last tick to try [default: the scenario's, else 3600]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=MOST_TICKS))]
    ticks: Option<u64>,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    run: Run,
}

impl Run {
    fn start(self, ticks: Option<u64>) -> Result<(Game, Playthrough), Failure> {
        let (cart, play) = self.start.open(self.cart, USUAL_TICKS)?;
        let play = Playthrough { ticks: ticks.unwrap_or(play.ticks), ..play };
        let game = play.prepare(&cart, output::printer(true))?;
        game.load()?;
        Ok((game, play))
    }
}

pub fn entity(Entity { name, tick, run }: Entity) -> Result<(), Failure> {
    let (mut game, play) = run.start(Some(tick))?;
    let (report, faults) = query::entity_at(&mut game, &play, &name)?;
    output::show_faults(&faults);
    output::json(&report);
    Ok(())
}

pub fn when(When { condition, ticks, json, run }: When) -> Result<(), Failure> {
    let (mut game, play) = run.start(ticks)?;
    let first = query::first_tick(&mut game, &play, &condition)?;
    let last = game.world().clock.tick;
    match first {
        _ if json => output::json(&json!({ "tick": first, "played": last })),
        Some(tick) => output::result(tick.to_string()),
        None => output::note(format!("it holds on no tick from 0 to {last}")),
    }
    first.map(drop).ok_or(Failure::Reported)
}
