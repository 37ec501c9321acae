//! Walkers, measured from their bones alone. `figure.lua` makes them, `trial.lua` sends them to places and
//! `stick.lua` steers them.

mod clips;
mod gait;
mod mistakes;
mod steering;
mod trips;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::support::Cart;

/// Distances are in metres, and the speeds of joints are the highest seen between two ticks.
#[derive(Debug, Deserialize)]
struct Trip {
    model: String,
    states: String,
    clips: String,
    seconds: f64,
    way: f64,
    miss: f64,
    /// Degrees from the facing that was asked for.
    turned: f64,
    /// By soles within 2 mm of the floor.
    slid: f64,
    sunk: f64,
    /// The highest that the lower sole was. A heel is up before the other foot lands.
    air: f64,
    /// Between the soles at the end.
    stance: f64,
    hip: f64,
    knee: f64,
    foot: f64,
}

impl Trip {
    #[track_caller]
    fn arrives(&self) {
        assert!(self.states.ends_with("idle") && self.miss < 0.01 && self.turned < 1.0, "{self:#?}");
    }

    /// `size` is 1 for hips at 0.9 m that walk at 1.2 m/s. A swinging foot of a person's is up to four times as fast
    /// as the body, and a pop is faster still.
    #[track_caller]
    fn is_sound(&self, size: f64) {
        self.arrives();
        assert!(self.slid < 0.01 + 0.01 * self.way, "it slides: {self:#?}");
        assert!(self.sunk < 0.005 * size && self.air < 0.02 * size, "it leaves the floor: {self:#?}");
        assert!(self.hip < 3.0 * size && self.knee.max(self.foot) < 7.0 * size, "it pops: {self:#?}");
    }
}

fn cart(main: &str) -> Cart {
    Cart::new(&format!(
        "figure, trial, stick, locomotion = require('figure'), require('trial'), require('stick'), require('locomotion')\n{main}"
    ))
    .with("figure.lua", include_str!("figure.lua"))
    .with("stick.lua", include_str!("stick.lua"))
    .with("trial.lua", include_str!("trial.lua"))
}

#[track_caller]
fn trips(cart: &Cart, count: usize) -> Vec<Trip> {
    printed(cart, count)
}

#[track_caller]
fn printed<T: DeserializeOwned>(cart: &Cart, count: usize) -> Vec<T> {
    let read = |line: &String| serde_json::from_str(line).unwrap_or_else(|error| panic!("{error}: {line}"));
    let all: Vec<T> = cart.run(100_000).lines().iter().map(read).collect();
    assert_eq!(all.len(), count);
    all
}

/// A cart in which one figure of the usual size walks at 1.2 m/s; `script` has its `walker` and entity `e`.
fn alone(script: &str) -> Cart {
    cart(&format!(
        "figure('m', 0.9)
         trial.start({{model = 'm'}}, 0.9, {{speed = 1.2}}, function(walker) local e = walker.entity\n{script}\nend)"
    ))
}
