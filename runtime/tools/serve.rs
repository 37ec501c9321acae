//! `console serve`: a cart's web page on a local server, made again after each save.
//!
//! The page's few files are in memory and are all that is served, so no request can name a file on the disk.

use std::io::Cursor;
use std::net::{IpAddr, SocketAddr};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use tiny_http::{Header, Method, Request, Response, Server};

use super::export::WebPlayer;
use super::export::web::{self, Page, Served};
use super::live::Live;
use super::pack;
use crate::platform::interrupt::{catch_interrupts, interrupted};
use crate::player::reload::Reload;
use crate::player::{Failure, Terminal};
use crate::source::Faults;

/// How long a save or Ctrl-C can go unnoticed.
const POLL: Duration = Duration::from_millis(50);

pub struct Site<'a> {
    player: &'a WebPlayer,
    dev: bool,
    live: Live,
    terminal: Terminal,
    /// The packed cart as it was last made, or why it could not be.
    cart: Option<Result<Vec<u8>, Faults>>,
    /// Changes with the cart, and with each start of the server. An open page reloads when it does.
    version: u64,
    files: Vec<(&'static str, Arc<[u8]>)>,
}

impl<'a> Site<'a> {
    pub fn open(cart: &Path, player: &'a WebPlayer, dev: bool, terminal: Terminal) -> Result<Self, Failure> {
        let live = Live::watch(cart, [], terminal)?;
        let version = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64;
        let mut site = Self { player, dev, live, terminal, cart: None, version, files: Vec::new() };
        site.update().map(|()| site)
    }

    /// Serves until Ctrl-C. `listening` is told the address, whose port the system chooses if it is 0.
    pub fn serve(mut self, address: SocketAddr, listening: impl FnOnce(SocketAddr)) -> Result<(), Failure> {
        let refused =
            |cause| Failure::Call(format!("cannot listen on {address}: {cause}; try another --port or --host"));
        let server = Server::http(address).map_err(refused)?;
        catch_interrupts();
        listening(server.server_addr().to_ip().unwrap_or(address));
        while !interrupted() {
            if self.live.was_saved() {
                self.update()?;
            }
            let request =
                server.recv_timeout(POLL).map_err(|cause| Failure::Call(format!("the server failed: {cause}")))?;
            if let Some(request) = request {
                let response = self.response(&request, address.ip().is_loopback());
                // A slow download must not hold up the rest.
                _ = std::thread::Builder::new().spawn(move || request.respond(response));
            }
        }
        Err(Failure::Interrupted)
    }

    /// A cart at fault makes a page that shows why.
    fn update(&mut self) -> Result<(), Failure> {
        let loaded = self.live.load();
        let title = loaded.as_ref().map_or("Marrow".into(), |cart| cart.manifest.title.clone());
        let packed = loaded.and_then(|cart| pack::pack(&cart));
        let player = self.player.build(packed.as_ref().is_ok_and(|packed| packed.needs_full_player));
        let cart = packed.map(|packed| packed.bytes);
        if self.cart.as_ref() == Some(&cart) {
            return Ok(());
        }
        match &cart {
            Err(faults) => (self.terminal.faults)(faults),
            Ok(_) if self.cart.is_some() => (self.terminal.note)("reloaded"),
            Ok(_) => {}
        }
        self.version += 1;
        let rendered = |faults: &Faults| faults.iter().map(|fault| fault.render(false) + "\n").collect();
        let served = Some(Served { version: self.version, fault: cart.as_ref().err().map(rendered) });
        let page = Page { served, ..Page::new(&title, cart.as_deref().unwrap_or_default(), self.dev) };
        let mut files = web::files(&player, &page).map_err(Failure::Call)?;
        files.push(("version", self.version.to_string().into()));
        self.files = files.into_iter().map(|(name, bytes)| (name, bytes.into())).collect();
        self.cart = Some(cart);
        Ok(())
    }

    fn response(&self, request: &Request, is_private: bool) -> Response<Cursor<Arc<[u8]>>> {
        let name = match request.url().split('?').next().unwrap_or_default() {
            "/" => "index.html",
            path => path.strip_prefix('/').unwrap_or_default(),
        };
        let host = request.headers().iter().find(|header| header.field.equiv("Host"));
        let (status, body) = match self.files.iter().find(|(own, _)| *own == name) {
            // Another site could point its own name at this machine, and so read the game.
            _ if is_private && !host.is_some_and(|host| is_local(host.value.as_str())) => {
                (403, b"this server answers only to localhost; --host opens it to others"[..].into())
            }
            _ if !matches!(request.method(), Method::Get | Method::Head) => (405, b"only GET is served"[..].into()),
            None => (404, b"the game has no such file"[..].into()),
            Some((_, bytes)) => (200, Arc::clone(bytes)),
        };
        let kind = match (status, name) {
            (200, "index.html") => "text/html; charset=utf-8",
            (200, _) => "application/octet-stream",
            _ => "text/plain",
        };
        let headers = [("Content-Type", kind), ("Cache-Control", "no-store"), ("X-Content-Type-Options", "nosniff")];
        let headers = headers.into_iter().filter_map(|(name, value)| Header::from_bytes(name, value).ok()).collect();
        let length = body.len();
        Response::new(status.into(), headers, Cursor::new(body), Some(length), None)
    }
}

/// Whether a `Host` header names this machine in a way that no one else's name server decides.
fn is_local(host: &str) -> bool {
    let name = host.rsplit_once(':').filter(|_| !host.ends_with(']')).map_or(host, |(name, _)| name);
    name.eq_ignore_ascii_case("localhost")
        || name.trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_this_machines_own_names_are_local() {
        assert!(["localhost", "LocalHost:8000", "127.0.0.1:80", "[::1]", "[::1]:8000"].into_iter().all(is_local));
        assert!(!["", "example.com", "localhost.example.com:8000", "127.0.0.1.example.com"].into_iter().any(is_local));
    }
}
