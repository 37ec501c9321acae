//! Takes connections, and answers each request with one of the page's files or with a seat in a room.

use std::cell::RefCell;
use std::collections::HashMap;
use std::convert::Infallible;
use std::net::IpAddr;
use std::rc::Rc;
use std::time::Duration;

use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::header::{self, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::{LocalSet, spawn_local};
use tokio::time::{sleep, timeout};

use super::rooms::{self, Rooms};
use super::site::SharedFiles;
use crate::world::input::Player;

/// For a request's head to arrive, and for all of a connection that stays HTTP.
const LONGEST_HEAD: Duration = Duration::from_secs(10);
const LONGEST_DOWNLOAD: Duration = Duration::from_secs(600);
/// From one address. This machine's own has no such limit, since all who come through a proxy have that.
const MOST_FROM_ONE: usize = 64;
/// Beside those of full rooms.
const SPARE_CONNECTIONS: usize = 40;
const BUSY: &[u8] = b"HTTP/1.1 503 Service Unavailable\r\nContent-Length: 0\r\nConnection: close\r\n\r\n";

struct Server {
    /// `None` with `--rooms-only`.
    files: Option<SharedFiles>,
    is_private: bool,
    rooms: Rooms,
    connections: RefCell<HashMap<IpAddr, usize>>,
}

/// Counts a connection for as long as it lives.
struct Connection {
    server: Rc<Server>,
    from: IpAddr,
}

impl Drop for Connection {
    fn drop(&mut self) {
        let mut counts = self.server.connections.borrow_mut();
        if let Some(count @ 2..) = counts.remove(&self.from) {
            counts.insert(self.from, count - 1);
        }
    }
}

/// Returns only if it cannot begin.
pub fn listen(listener: std::net::TcpListener, files: Option<SharedFiles>, most_rooms: usize) -> std::io::Result<()> {
    let is_private = listener.local_addr()?.ip().is_loopback();
    let server = Rc::new(Server { files, is_private, rooms: Rooms::new(most_rooms), connections: RefCell::default() });
    let most = Player::COUNT * most_rooms + SPARE_CONNECTIONS;
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    LocalSet::new().block_on(&runtime, async move {
        let (listener, timed) = (TcpListener::from_std(listener)?, Rc::clone(&server));
        spawn_local(async move { timed.rooms.keep_time().await });
        loop {
            // With no file descriptor left, those who wait are taken once others have gone.
            let Ok((stream, from)) = listener.accept().await else {
                sleep(Duration::from_millis(100)).await;
                continue;
            };
            let from = from.ip().to_canonical();
            let mut counts = server.connections.borrow_mut();
            if has_room_for(&counts, from, most) {
                *counts.entry(from).or_default() += 1;
                spawn_local(answer_all(stream, Rc::new(Connection { server: Rc::clone(&server), from })));
            } else {
                _ = stream.into_std().and_then(|mut stream| std::io::Write::write(&mut stream, BUSY));
            }
        }
    })
}

fn has_room_for(counts: &HashMap<IpAddr, usize>, from: IpAddr, most: usize) -> bool {
    counts.values().sum::<usize>() < most && (from.is_loopback() || counts.get(&from) < Some(&MOST_FROM_ONE))
}

async fn answer_all(stream: TcpStream, connection: Rc<Connection>) {
    _ = stream.set_nodelay(true);
    let service = service_fn(|request| std::future::ready(Ok::<_, Infallible>(answer(request, &connection))));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(LONGEST_HEAD).max_buf_size(32 << 10);
    _ = timeout(LONGEST_DOWNLOAD, http.serve_connection(TokioIo::new(stream), service).with_upgrades()).await;
}

fn answer(request: Request<Incoming>, connection: &Rc<Connection>) -> Response<Full<Bytes>> {
    if !hyper_tungstenite::is_upgrade_request(&request) {
        return file(&request, &connection.server);
    }
    // A proxy may put folders before the name. A room takes any `Host` and `Origin`: its name is its key.
    let name = request.uri().path().rsplit('/').next().unwrap_or_default().to_owned();
    let Ok((response, opening)) = hyper_tungstenite::upgrade(request, Some(rooms::limits())) else {
        return respond(StatusCode::BAD_REQUEST, "text/plain", "this is no WebSocket handshake".into());
    };
    let connection = Rc::clone(connection);
    spawn_local(async move {
        if let Ok(Ok(socket)) = timeout(LONGEST_HEAD, opening).await {
            connection.server.rooms.attend(&name, socket).await;
        }
    });
    response
}

/// The page's few files are in memory and are all that is served, so no request can name a file on the disk.
fn file(request: &Request<Incoming>, server: &Server) -> Response<Full<Bytes>> {
    let refuse = |status, why: &'static str| respond(status, "text/plain", why.into());
    let Some(files) = &server.files else { return refuse(StatusCode::NOT_FOUND, "this server has only rooms") };
    let host = request.headers().get(header::HOST).and_then(|host| host.to_str().ok());
    // Another site could point its own name at this machine, and so read the game.
    if server.is_private && !host.is_some_and(is_local) {
        return refuse(StatusCode::FORBIDDEN, "this server answers only to localhost; --host opens it to others");
    } else if ![Method::GET, Method::HEAD].contains(request.method()) {
        return refuse(StatusCode::METHOD_NOT_ALLOWED, "only GET is served");
    }
    let (name, kind) = match request.uri().path() {
        "/" | "/index.html" => ("index.html", "text/html; charset=utf-8"),
        path => (path.strip_prefix('/').unwrap_or_default(), "application/octet-stream"),
    };
    match files.lock().iter().find(|(own, _)| *own == name) {
        Some((_, bytes)) => respond(StatusCode::OK, kind, bytes.clone()),
        None => refuse(StatusCode::NOT_FOUND, "the game has no such file"),
    }
}

fn respond(status: StatusCode, kind: &'static str, body: Bytes) -> Response<Full<Bytes>> {
    let mut response = Response::new(Full::new(body));
    *response.status_mut() = status;
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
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

    #[test]
    fn one_address_cannot_take_every_connection() {
        let [greedy, other, proxy]: [IpAddr; 3] = [[192, 0, 2, 1], [192, 0, 2, 2], [127, 0, 0, 1]].map(IpAddr::from);
        let counts = HashMap::from([(greedy, MOST_FROM_ONE), (proxy, 100)]);
        assert_eq!([greedy, other, proxy].map(|from| has_room_for(&counts, from, 165)), [false, true, true]);
        assert!(!has_room_for(&counts, proxy, 164));
    }
}
