//! Playing online, with real servers and players on the loopback address.

mod games;
mod proxy;
mod server;
mod views;

use std::time::Duration;

use proxy::{Proxy, Weather};
use serde_json::{Value, json};

use crate::support::running::Running;
use crate::support::{Cart, Ran, console};

const BAD_WEATHER: Weather =
    Weather { delay: Duration::from_millis(75), jitter: Duration::from_millis(20), loss: 0.05 };

pub struct Server {
    process: Running,
    pub port: u16,
}

impl Server {
    pub fn start(flags: &[&str]) -> Self {
        let process = Running::start(console().args(["serve", "--rooms-only", "--port", "0"]).args(flags));
        let port = process
            .until("its address", || process.output().split_once("ws://127.0.0.1:")?.1.split_once('/')?.0.parse().ok());
        Self { process, port }
    }
}

/// Returns once it has a seat, so that players are numbered in the order of the calls.
pub fn join(cart: &Cart, port: u16, room: &str, flags: &[&str]) -> Running {
    let room = format!("ws://127.0.0.1:{port}/{room}");
    let mut command = console();
    let player =
        Running::start(command.args(["run", "--headless", "--online", &room]).args(flags).current_dir(&cart.path));
    player.until("a seat", || {
        ["waiting for", "you are player"].iter().any(|it| player.output().contains(it)).then_some(())
    });
    player
}

fn refused(cart: &Cart, port: u16, flags: &[&str]) -> Ran {
    let room = format!("ws://127.0.0.1:{port}/den");
    cart.console(&[&["run", "--headless", "--ticks", "9", "--online", &room], flags].concat()).exits(2)
}

fn scenario(ticks: u32, inputs: Value) -> Value {
    json!({ "veduta": "scenario/1", "ticks": ticks, "inputs": inputs, "invariants": ["finite_positions"] })
}
