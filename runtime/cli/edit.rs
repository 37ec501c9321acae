//! `console edit`.

use std::path::PathBuf;

use crate::player::Failure;
use crate::player::TERMINAL;
use crate::player::desktop::unless_interrupted;
use crate::tools::edit::edit;
use crate::tools::inspect::Request;

#[derive(clap::Args)]
#[command(allow_missing_positional = true)]
pub struct Arguments {
    /// A folder, a .lua file, a .cart file or a built-in cart's name [default: the current folder]
    cart: Option<PathBuf>,
    /// A model of the cart, generated ones included, or a model's file
    model: String,
}

pub fn run(Arguments { cart, model }: Arguments) -> Result<(), Failure> {
    unless_interrupted(edit(&Request { model, cart, ..Request::default() }, TERMINAL))
}
