//! Routes over the ground, and characters that follow them.

mod changes;
mod crowds;
mod finding;
mod following;

use crate::support::Cart;

/// A cart in which `box`, `floor`, `length` and `show` of `ground.lua` are defined.
fn cart(lua: &str) -> Cart {
    Cart::new(&format!("{}\n{lua}", include_str!("ground.lua")))
}

/// And `person` and the rest of `people.lua`.
fn cast(lua: &str) -> Cart {
    cart(&format!("{}\n{lua}", include_str!("people.lua")))
}
