//! The player on a desktop: its window, its command line and its exit status.

use std::process::ExitCode;

use super::flags::Flags;
use super::online::Online;
use super::playing::Playing;
use super::reload::Reload;
use super::states::{self, Opening, no_window};
use super::{Failure, NO_DISPLAY, Plan, TERMINAL, Terminal};
use crate::assets::manifest::Manifest;
use crate::game::Cart;
use crate::platform::interrupt::{INTERRUPTED_STATUS, interrupted};
use crate::platform::native::alert;
use crate::platform::terminal;
use crate::recording::Playthrough;
use crate::source::executable::{self, Options};
use crate::source::{Faults, Files};

/// Plays the cart that this executable carries, if it is an exported game.
pub fn play_own_cart() -> Option<ExitCode> {
    let cart = executable::own_cart()?;
    Some(as_player(|| cart.map_err(Failure::from).and_then(|(files, options)| play_exported(files, options))))
}

/// Runs a player on this process's arguments.
pub fn main() -> ExitCode {
    alert::attach_terminal();
    let no_cart = "this is Marrow's player, with no game in it; `console export` makes a game from it";
    let refuse = |_| Err(Failure::Call(no_cart.into()));
    play_own_cart().unwrap_or_else(|| as_player(|| Flags::from_command_line(no_cart)?.map_or(Ok(()), refuse)))
}

/// Reports how `play` ends, also to someone who has no terminal.
fn as_player(play: impl FnOnce() -> Result<(), Failure>) -> ExitCode {
    // A script that hides standard error must not be left waiting for a click.
    let needs_alert = !alert::has_terminal() && std::env::args_os().len() <= 1;
    if needs_alert {
        std::panic::set_hook(Box::new(|panic| show_alert(&panic.to_string())));
    }
    let Err(failure) = play() else { return ExitCode::SUCCESS };
    if let Some(faults) = failure.faults().filter(|_| needs_alert) {
        show_alert(&faults.to_string());
    }
    report(failure)
}

fn show_alert(reason: &str) {
    let program = std::env::current_exe().unwrap_or_default();
    let title = program.file_stem().unwrap_or_default().to_string_lossy();
    alert::show(&title, &format!("The game cannot go on:\n\n{reason}"));
}

fn play_exported(files: Files, options: Options) -> Result<(), Failure> {
    // Warnings about assets are for the author, who saw them on exporting.
    let cart = Cart::load(files, &mut Faults::default())?;
    let Some(flags) = Flags::from_command_line(&cart.manifest.title)? else { return Ok(()) };
    let scenario = flags.scenario.as_deref().map(|file| {
        let bytes = Files::read_outside(file).map_err(|fault| Failure::Call(fault.to_string()))?;
        Ok::<_, Failure>(Playthrough::parse(&file.to_string_lossy(), &bytes)?)
    });
    let plan = Plan { is_released: !options.dev, ..flags.plan(None, scenario.transpose()?)? };
    unless_interrupted(match flags.headless {
        true => super::headless(&cart, &plan, TERMINAL),
        false => in_window(Ok(cart), None, &plan, TERMINAL),
    })
}

/// Plays a cart in a window. One that is at fault waits there to be mended, if it can be.
pub fn in_window(
    cart: Result<Cart, Faults>,
    live: Option<Box<dyn Reload>>,
    plan: &Plan,
    terminal: Terminal,
) -> Result<(), Failure> {
    let manifest = match &cart {
        Ok(cart) => cart.manifest.clone(),
        Err(faults) if plan.ticks.is_some() || !live.as_ref().is_some_and(|live| live.can_change()) => {
            return Err(faults.clone().into());
        }
        Err(_) => Manifest::named("Marrow"),
    };
    let faults = cart.as_ref().err().cloned();
    let opening = Opening { title: &manifest.title, frame_size: manifest.resolution, terminal };
    let outcome = match &plan.room {
        Some(room) => states::run(opening, |front| Online::join(front, cart?, room, plan)),
        None => states::run(opening, |front| Playing::new(front, cart, plan, live, false)),
    };
    outcome.map_err(|error| faults.map_or_else(|| no_window(error, NO_DISPLAY), Failure::from))?
}

pub fn unless_interrupted(outcome: Result<(), Failure>) -> Result<(), Failure> {
    outcome.and_then(|()| if interrupted() { Err(Failure::Interrupted) } else { Ok(()) })
}

/// Prints a failure, and gives the status.
pub fn report(failure: Failure) -> ExitCode {
    failure.faults().iter().for_each(terminal::show_faults);
    ExitCode::from(match failure {
        Failure::Reported | Failure::Cart(_) => 1,
        Failure::Call(_) => 2,
        Failure::Interrupted => INTERRUPTED_STATUS,
    })
}
