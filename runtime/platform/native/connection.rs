//! A WebSocket to a server of rooms. Nothing waits: a thread connects, and after that the socket never blocks.

use std::io::ErrorKind;
use std::net::{TcpStream, ToSocketAddrs};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use tungstenite::client::IntoClientRequest;
use tungstenite::error::ProtocolError;
use tungstenite::protocol::WebSocketConfig;
use tungstenite::stream::MaybeTlsStream;
use tungstenite::{Error, HandshakeError, Message, WebSocket};

use crate::online::MOST_MESSAGE_BYTES;
use crate::platform::Received;

const CONNECTING: Duration = Duration::from_secs(10);
/// How long the last messages get to reach the server.
const CLOSING: Duration = Duration::from_secs(1);

type Socket = WebSocket<MaybeTlsStream<TcpStream>>;

pub struct Connection {
    opening: Receiver<Result<Socket, String>>,
    socket: Option<Socket>,
}

impl Connection {
    pub fn open(address: &str) -> Self {
        let ((opened, opening), address) = (channel(), address.to_owned());
        std::thread::spawn(move || _ = opened.send(connect(&address)));
        Self { opening, socket: None }
    }

    /// A failure shows in [`Self::receive`].
    pub fn send(&mut self, message: Vec<u8>) {
        if let Some(socket) = &mut self.socket {
            _ = socket.send(Message::binary(message));
        }
    }

    pub fn receive(&mut self) -> Option<Received> {
        let Some(socket) = &mut self.socket else {
            return Some(match self.opening.try_recv().ok()? {
                Ok(socket) => {
                    self.socket = Some(socket);
                    Received::Opened
                }
                Err(why) => Received::Closed(why),
            });
        };
        match socket.read() {
            Ok(Message::Binary(bytes)) => Some(Received::Message(bytes.into())),
            Ok(Message::Text(reason)) => Some(Received::Refusal(reason.as_str().into())),
            Ok(Message::Close(_)) => Some(Received::Closed("the server closed it".into())),
            Ok(_) => None,
            Err(error) if is_waiting(&error) => {
                _ = socket.flush();
                None
            }
            Err(error) => Some(Received::Closed(explain(error))),
        }
    }

    /// A desktop has no page whose link could be shared.
    pub fn show_link(&self, _: Option<(&str, u8)>) {}
}

impl Drop for Connection {
    /// Closing a socket with anything unread would reset it, and the last inputs could be lost.
    fn drop(&mut self) {
        let Some(socket) = &mut self.socket else { return };
        _ = socket.close(None);
        let began = Instant::now();
        while began.elapsed() < CLOSING {
            match socket.read() {
                Ok(Message::Close(_)) => return,
                Ok(_) => {}
                Err(error) if is_waiting(&error) => std::thread::sleep(Duration::from_millis(2)),
                Err(_) => return,
            }
        }
    }
}

fn is_waiting(error: &Error) -> bool {
    matches!(error, Error::Io(cause) if matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted))
}

/// It follows no redirect, so no host is contacted but the one that is named.
fn connect(address: &str) -> Result<Socket, String> {
    let request = address.into_client_request().map_err(explain)?;
    let (uri, failed) = (request.uri(), |cause: std::io::Error| cause.to_string());
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
    let port = uri.port_u16().unwrap_or(if uri.scheme_str() == Some("wss") { 443 } else { 80 });
    let mut stream = Err("its name has no address".to_owned());
    for place in (host, port).to_socket_addrs().map_err(failed)? {
        stream = stream.or_else(|_| TcpStream::connect_timeout(&place, CONNECTING).map_err(failed));
    }
    let stream = stream?;
    let same = stream.try_clone().map_err(failed)?;
    same.set_nodelay(true).and_then(|()| same.set_read_timeout(Some(CONNECTING))).map_err(failed)?;
    let limits = WebSocketConfig::default()
        .max_message_size(Some(2 * MOST_MESSAGE_BYTES))
        .max_frame_size(Some(2 * MOST_MESSAGE_BYTES))
        .max_write_buffer_size(4 * MOST_MESSAGE_BYTES)
        .read_buffer_size(8 << 10);
    let (socket, _) =
        tungstenite::client_tls_with_config(request, stream, Some(limits), None).map_err(|error| match error {
            HandshakeError::Failure(error) => explain(error),
            HandshakeError::Interrupted(_) => "it does not answer".into(),
        })?;
    same.set_nonblocking(true).map(|()| socket).map_err(failed)
}

fn explain(error: Error) -> String {
    match error {
        Error::Io(cause) => cause.to_string(),
        Error::Protocol(ProtocolError::ResetWithoutClosingHandshake) => "the server has stopped, or was cut off".into(),
        Error::Http(response) => format!("it answers {}, and so is no `console serve`", response.status()),
        other => other.to_string(),
    }
}
