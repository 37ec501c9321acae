//! `console pack` and `console export`.

use std::path::PathBuf;

use super::{carts, output};
use crate::player::Failure;
use crate::player::outputs::overwrite::{Kind, Overwrite};
use crate::source::disk;
use crate::source::{counted, extension};
use crate::tools::pack::{self, Packed};

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder, a .lua file, a .cart file or a built-in cart's name [default: the current folder]
    cart: Option<PathBuf>,
    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    overwrite: Overwrite,
}

pub fn pack(arguments: Arguments) -> Result<(), Failure> {
    let out = &arguments.out;
    ship(&arguments, Kind::PackedCart, |packed| disk::write_whole(out, &packed.bytes))?;
    if !matches!(extension(&out.to_string_lossy()).as_str(), "cart" | "zip") {
        output::note("warning: the console opens it only under a name that ends in .cart");
    }
    Ok(())
}

pub fn export(mut arguments: Arguments) -> Result<(), Failure> {
    if arguments.out.extension().is_none() {
        arguments.out.as_mut_os_string().push(std::env::consts::EXE_SUFFIX);
    }
    ship(&arguments, Kind::Executable, |packed| pack::export(packed, &arguments.out))
}

fn ship(arguments: &Arguments, kind: Kind, write: impl FnOnce(&Packed) -> Result<(), String>) -> Result<(), Failure> {
    let Arguments { cart, out, overwrite } = arguments;
    overwrite.check("--out", kind, out, &[cart.as_deref()])?;
    let cart = carts::open(&carts::choose(cart.clone(), None)?, None)?;
    let packed = pack::pack(&cart)?;
    output::show_faults(&packed.warnings);
    write(&packed).map_err(Failure::Call)?;
    for (path, omission) in &packed.left_out {
        output::note(format!("left out {path}: {}", omission.reason()));
    }
    let (count, kilobytes) = (counted(packed.file_count, "file"), packed.bytes.len().div_ceil(1000));
    output::note(format!("packed {count} into {kilobytes} kB"));
    output::result(out.to_string_lossy());
    Ok(())
}
