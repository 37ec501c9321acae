//! `console check`.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::output;
use crate::player::Failure;
use crate::source::{Fault, Files, OpenError, counted};
use crate::tools::check::check;

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder, a .lua file, a .cart file or a built-in cart's name
    #[arg(default_value = ".")]
    cart: PathBuf,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Print the faults as one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(Arguments { cart, strict, json }: Arguments) -> Result<(), Failure> {
    let faults = match Files::open(&cart) {
        Ok(files) => check(files),
        Err(OpenError::Broken(faults)) => faults,
        Err(OpenError::Missing(message)) => return Err(Failure::Call(message)),
    };
    let (errors, warnings) = faults.clone().split();
    let is_ok = errors.0.is_empty() && (warnings.0.is_empty() || !strict);
    if json {
        let [errors, warnings] = [errors, warnings].map(|list| list.iter().map(Fault::to_json).collect::<Value>());
        output::json(&json!({ "ok": is_ok, "errors": errors, "warnings": warnings }));
    } else {
        output::found_faults(&faults);
        output::result(format!("{}, {}", counted(errors.0.len(), "error"), counted(warnings.0.len(), "warning")));
    }
    if is_ok { Ok(()) } else { Err(Failure::Reported) }
}
