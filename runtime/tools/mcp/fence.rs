//! Keeps the tools to the folder in which the server started. A cart's own reads never leave the cart.

use std::path::{Path, PathBuf};

use crate::source::disk::nearest_cart;
use crate::source::disk::{folder_of, is_within};
use crate::tools::scenario::{Scenario, suite};

/// A built-in cart's name passes too, as any name of nothing inside does.
pub fn path(path: &Path) -> Result<(), String> {
    if is_within(path, Path::new(".")) {
        return Ok(());
    }
    Err(format!("{:?} is outside the folder in which the server started; start it higher up", path.to_string_lossy()))
}

/// A file, with what is looked for beside it.
fn file(file: &Path) -> Result<(), String> {
    path(file).and_then(|()| path(folder_of(file)))
}

/// A model that is named as a file brings along the cart that it is in.
pub fn model(name: &Path) -> Result<(), String> {
    file(name)?;
    nearest_cart(name).filter(|_| name.is_file()).map_or(Ok(()), |cart| path(&cart))
}

/// A scenario file, or a folder of them, with their carts. Goldens stay in a scenario's folder or its cart.
pub fn scenarios(place: &Path) -> Result<(), String> {
    path(place)?;
    suite::find(&[PathBuf::from(place)]).unwrap_or_default().iter().try_for_each(|found| {
        file(found)?;
        // One that can't be read, or has no cart, fails by itself before any cart is opened.
        let cart = Scenario::open(found).ok().and_then(|scenario| scenario.cart_path().ok());
        cart.map_or(Ok(()), |cart| path(&cart).map_err(|why| format!("{}: its cart {why}", found.display())))
    })
}
