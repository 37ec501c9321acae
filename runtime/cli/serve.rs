//! `console serve`.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::path::PathBuf;

use super::{carts, output};
use crate::player::{Failure, TERMINAL};
use crate::tools::export::WebPlayer;
use crate::tools::serve::Site;

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder, a .lua file, a .cart file or a built-in cart's name [default: the current folder]
    cart: Option<PathBuf>,
    /// The address to listen on; 0.0.0.0 lets everyone on this network play
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    host: String,
    /// The port to listen on; 0 takes any that is free
    #[arg(long, value_name = "N", default_value_t = 8000)]
    port: u16,
    /// Let the developer's keys work
    #[arg(long)]
    dev: bool,
}

pub fn run(Arguments { cart, host, port, dev }: Arguments) -> Result<(), Failure> {
    let address = (host.as_str(), port).to_socket_addrs().ok().and_then(|mut found| found.next());
    let unknown = || Failure::Call(format!("--host {host:?} is no address; give one such as 127.0.0.1 or 0.0.0.0"));
    let address = address.ok_or_else(unknown)?;
    let player = WebPlayer::find().map_err(Failure::Call)?;
    Site::open(&carts::choose(cart, None)?, &player, dev, TERMINAL)?.serve(address, |bound| {
        let ip = if bound.ip().is_unspecified() { IpAddr::from(Ipv4Addr::LOCALHOST) } else { bound.ip() };
        output::result(format!("http://{}/", SocketAddr::new(ip, bound.port())));
        output::note(match bound.ip().is_loopback() {
            true => "open that in a browser. Each save reloads the page, and Ctrl-C stops the server".into(),
            false => {
                format!("anyone who can reach this machine at port {} can play, and download the cart", bound.port())
            }
        });
    })
}
