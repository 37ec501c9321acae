//! `console setup`.

use std::path::PathBuf;

use super::output;
use crate::player::Failure;
use crate::source::has_main;
use crate::tools::setup;

#[derive(clap::Args)]
pub struct Arguments {
    /// A cart's folder
    #[arg(default_value = ".")]
    cart: PathBuf,
}

pub fn run(Arguments { cart }: Arguments) -> Result<(), Failure> {
    if !has_main(&cart) {
        let shown = cart.to_string_lossy();
        return Err(Failure::Call(format!(
            "{shown:?} is not a folder with a main.lua; start one with `console new DIR`"
        )));
    }
    let report = setup::write(&cart).map_err(Failure::Call)?;
    report.written.iter().for_each(|path| output::result(format!("wrote {path}")));
    for (path, wanted) in report.kept {
        output::result(format!("kept your {path}; add these settings to it:\n{}", wanted.trim_end()));
    }
    Ok(())
}
