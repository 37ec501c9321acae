//! `console run`.

use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};

use super::carts;
use crate::player::desktop::{in_window, unless_interrupted};
use crate::player::flags::{FLAGS, Field, Flags};
use crate::player::reload::Reload;
use crate::player::{self, Failure, TERMINAL};
use crate::source::has_main;
use crate::tools::cart_menu;
use crate::tools::live::Live;
use crate::tools::scenario::Scenario;

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder, a .lua file, a .cart file or a built-in cart's name [default: the current folder, else a menu]
    pub cart: Option<PathBuf>,
    /// When a script is saved, start from tick 0, and do not replay the inputs so far
    #[arg(long)]
    no_replay: bool,
    #[command(flatten)]
    pub flags: Flags,
}

impl clap::Args for Flags {
    fn augment_args(command: Command) -> Command {
        command.args(FLAGS.iter().map(|flag| {
            let argument = Arg::new(flag.name).long(flag.name).help(flag.help);
            let parser = match (flag.field)(&mut Self::default()) {
                Field::Switch(_) => return argument.action(ArgAction::SetTrue),
                Field::Number(_) => value_parser!(u64).into(),
                Field::Text(_) => value_parser!(String),
                Field::Path(_) => value_parser!(PathBuf),
            };
            argument.value_name(flag.value_name).value_parser(parser)
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Flags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut flags = Self::default();
        flags.update_from_arg_matches(matches).map(|()| flags)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for flag in FLAGS {
            match (flag.field)(self) {
                Field::Switch(switch) => *switch = matches.get_flag(flag.name),
                Field::Number(number) => *number = matches.get_one(flag.name).copied(),
                Field::Text(text) => *text = matches.get_one(flag.name).cloned(),
                Field::Path(path) => *path = matches.get_one(flag.name).cloned(),
            }
        }
        Ok(())
    }
}

pub fn run(Arguments { cart, no_replay, flags }: Arguments) -> Result<(), Failure> {
    let scenario = flags.scenario.as_deref().map(Scenario::open).transpose()?;
    let mut plan = flags.plan(cart.as_deref(), scenario.as_ref().map(|scenario| scenario.play.clone()))?;
    plan.never_replays = no_replay;
    if cart.is_none() && scenario.is_none() && !flags.headless && plan.room.is_none() && !has_main(Path::new(".")) {
        return unless_interrupted(cart_menu::show(&plan, TERMINAL));
    }
    let path = carts::choose(cart, scenario.as_ref())?;
    drop(scenario);
    unless_interrupted(if flags.headless {
        player::headless(&carts::open(&path, plan.scene.as_deref())?, &plan, TERMINAL)
    } else if plan.room.is_some() {
        // A save would put this machine out of step, so the files are not watched.
        in_window(Ok(carts::open(&path, plan.scene.as_deref())?), None, &plan, TERMINAL)
    } else {
        let outputs = [&plan.record, &plan.wav, &plan.save_dir].into_iter().flatten();
        let live = Live::watch(&path, outputs, TERMINAL)?;
        in_window(live.load(), Some(Box::new(live)), &plan, TERMINAL)
    })
}
