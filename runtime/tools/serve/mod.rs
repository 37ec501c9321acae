//! `console serve`: a cart's web page, and rooms to play it in.

mod http;
mod rooms;
mod site;

use std::net::{SocketAddr, TcpListener};
use std::time::Duration;

use crate::platform::interrupt::{catch_interrupts, interrupted};
use crate::player::Failure;
pub use site::Site;

/// How long a save or Ctrl-C can go unnoticed.
const POLL: Duration = Duration::from_millis(50);

/// Serves until Ctrl-C. `listening` is told the address, whose port the system chooses if it is 0.
pub fn serve(
    mut site: Option<Site>,
    most_rooms: usize,
    address: SocketAddr,
    listening: impl FnOnce(SocketAddr),
) -> Result<(), Failure> {
    let refused = |cause| Failure::Call(format!("cannot listen on {address}: {cause}; try another --port or --host"));
    let listener = TcpListener::bind(address).map_err(refused)?;
    let address = listener.local_addr().map_err(refused)?;
    let files = site.as_ref().map(Site::files);
    catch_interrupts();
    // Packing a cart takes long enough to be felt in a room, so the network has a thread of its own.
    let network = std::thread::spawn(move || http::listen(listener, files, most_rooms));
    listening(address);
    while !interrupted() {
        if network.is_finished() {
            let cause = network.join().ok().and_then(Result::err).map(|cause| format!(": {cause}"));
            return Err(Failure::Call(format!("the server failed{}", cause.unwrap_or_default())));
        }
        site.iter_mut().try_for_each(Site::follow_saves)?;
        std::thread::sleep(POLL);
    }
    Err(Failure::Interrupted)
}
