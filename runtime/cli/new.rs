//! `console new`.

use std::path::PathBuf;

use super::output;
use crate::player::Failure;
use crate::tools::new;

#[derive(clap::Args)]
pub struct Arguments {
    /// A new or empty folder. Its name becomes the cart's title
    dir: PathBuf,
}

pub fn run(Arguments { dir }: Arguments) -> Result<(), Failure> {
    new::create(&dir).map_err(Failure::Call)?;
    output::result(dir.to_string_lossy());
    output::note(
        "The cart is ready. In its folder:\n  \
         console run         plays it, and follows each file that you save\n  \
         console scenario    runs its test\n  \
         console check       looks for faults in every file",
    );
    Ok(())
}
