//! `console pack` and `console export`.

use std::path::{Path, PathBuf};

use super::{carts, output};
use crate::game::Cart;
use crate::player::Failure;
use crate::player::outputs::overwrite::{Kind, Overwrite};
use crate::source::executable::Options;
use crate::source::{counted, disk, extension};
use crate::tools::export::{self, Destination, Target};
use crate::tools::pack::{self, Packed};

pub const EXPORT_EXAMPLES: &str = "Examples:\n  console export --out out/my-game.html\n  \
    console export --out out/my-game.zip --target web\n  console export --out out/my-game.exe";

#[derive(clap::Args)]
pub struct PackArguments {
    /// A folder, a .lua file, a .cart file or a built-in cart's name [default: the current folder]
    cart: Option<PathBuf>,
    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    overwrite: Overwrite,
}

#[derive(clap::Args)]
pub struct ExportArguments {
    /// A folder, a .lua file, a .cart file or a built-in cart's name [default: the current folder]
    cart: Option<PathBuf>,
    /// The file to write; for the web also a folder, or a .zip for itch.io
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// Where it is played [default: by the ending .html, .exe or .app, else this system]
    #[arg(long)]
    target: Option<Target>,
    /// Keep the developer's keys, such as those that pause, step and record
    #[arg(long)]
    dev: bool,
    #[command(flatten)]
    overwrite: Overwrite,
}

pub fn pack(PackArguments { cart, out, overwrite }: PackArguments) -> Result<(), Failure> {
    overwrite.check("--out", Kind::PackedCart, &out, &[cart.as_deref()])?;
    let (_, packed) = open_and_pack(cart)?;
    disk::write_whole(&out, &packed.bytes).map_err(Failure::Call)?;
    report(&packed, &out);
    if !matches!(extension(&out.to_string_lossy()).as_str(), "cart" | "zip") {
        output::note("warning: the console opens it only under a name that ends in .cart");
    }
    Ok(())
}

pub fn export(ExportArguments { cart: named, out, target, dev, overwrite }: ExportArguments) -> Result<(), Failure> {
    let to = Destination::choose(&out, target).map_err(Failure::Call)?;
    let (cart, packed) = open_and_pack(named.clone())?;
    let export = export::export(&to, &cart.manifest, &packed, Options { dev }).map_err(Failure::Call)?;
    export.output.write(&to.path, overwrite, named.as_deref())?;
    export.note.into_iter().for_each(output::note);
    report(&packed, &to.path);
    Ok(())
}

fn open_and_pack(cart: Option<PathBuf>) -> Result<(Cart, Packed), Failure> {
    let cart = carts::open(&carts::choose(cart, None)?, None)?;
    let packed = pack::pack(&cart)?;
    output::show_faults(&packed.warnings);
    Ok((cart, packed))
}

fn report(packed: &Packed, out: &Path) {
    for (path, omission) in &packed.left_out {
        output::note(format!("left out {path}: {}", omission.reason()));
    }
    if !packed.papers.is_empty() {
        output::note(format!("packed as licences and credits: {}", packed.papers.join(", ")));
    }
    let (count, kilobytes) = (counted(packed.file_count, "file"), packed.bytes.len().div_ceil(1000));
    output::note(format!("packed {count} into {kilobytes} kB"));
    output::result(out.to_string_lossy());
}
