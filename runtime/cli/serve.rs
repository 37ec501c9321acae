//! `console serve`.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::path::PathBuf;

use super::{carts, output};
use crate::player::{Failure, TERMINAL};
use crate::tools::export::WebPlayer;
use crate::tools::serve::{Site, serve};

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
    #[arg(long, conflicts_with = "rooms_only")]
    dev: bool,
    /// Serve no page, only rooms to play online in; this needs no cart
    #[arg(long)]
    rooms_only: bool,
    /// How many rooms there may be at once
    #[arg(long, value_name = "N", default_value_t = 240, value_parser = clap::value_parser!(u16).range(1..))]
    max_rooms: u16,
}

pub fn run(Arguments { cart, host, port, dev, rooms_only, max_rooms }: Arguments) -> Result<(), Failure> {
    let address = (host.as_str(), port).to_socket_addrs().ok().and_then(|mut found| found.next());
    let unknown = || Failure::Call(format!("--host {host:?} is no address; give one such as 127.0.0.1 or 0.0.0.0"));
    let address = address.ok_or_else(unknown)?;
    let open_site = || {
        let player = WebPlayer::find().map_err(|why| Failure::Call(format!("{why}\n--rooms-only needs no player")))?;
        Site::open(&carts::choose(cart, None)?, player, dev, TERMINAL)
    };
    serve((!rooms_only).then(open_site).transpose()?, max_rooms.into(), address, |bound| {
        let ip = if bound.ip().is_unspecified() { IpAddr::from(Ipv4Addr::LOCALHOST) } else { bound.ip() };
        let (shown, port) = (SocketAddr::new(ip, bound.port()), bound.port());
        output::result(format!("{}://{shown}/", if rooms_only { "ws" } else { "http" }));
        output::note(match (rooms_only, bound.ip().is_loopback()) {
            (true, _) => format!("`console run CART --online ws://{shown}/` makes a room. Ctrl-C stops the server"),
            (false, true) => "open that in a browser, where Escape and \"Play online\" make a room. Each save reloads \
                              the page, and Ctrl-C stops the server"
                .into(),
            (false, false) => {
                format!("anyone who can reach this machine at port {port} can play, and download the cart")
            }
        });
    })
}
