//! Puts the icon into a Windows executable.

use std::path::Path;
use std::{env, fs};

use crate::Outcome;

const ICON: &str = "runtime/platform/native/icon.png";

pub fn add_resources(out: &Path) -> Outcome<()> {
    if env::var_os("CARGO_CFG_WINDOWS").is_none() {
        return Ok(());
    }
    println!("cargo::rerun-if-changed={ICON}");
    let png = fs::read(ICON)?;
    // One picture: 256 pixels a side (written as 0), one plane of 32 bits, and its length and offset.
    let header = [0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 1, 0, 32, 0];
    let icon = out.join("icon.ico");
    fs::write(&icon, [&header[..], &(png.len() as u32).to_le_bytes(), &22u32.to_le_bytes(), &png].concat())?;
    let mut resources = winresource::WindowsResource::new();
    // With no description, Windows shows the game's own file name.
    resources.set_icon(&icon.to_string_lossy()).set("ProductName", "Marrow").set("FileDescription", "");
    Ok(resources.compile()?)
}
