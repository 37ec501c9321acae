//! What the server does with those who are no players of Marrow's.

use std::io::{Read, Write};
use std::net::TcpStream;

use tungstenite::{Message, WebSocket};

use super::*;
use crate::support::running::PATIENCE;

struct Stranger(WebSocket<TcpStream>);

impl Stranger {
    fn at(server: &Server, room: &str) -> Self {
        let stream = TcpStream::connect(("127.0.0.1", server.port)).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        Self(tungstenite::client(format!("ws://proxy.example/games/{room}"), stream).unwrap().0)
    }

    /// Protocol 1, a console's version, the title "it", checksum 7, 60 ticks a second, no count of players, and any room.
    fn joining(server: &Server, room: &str, version: &str) -> Self {
        let join = [&[1, version.len() as u8], version.as_bytes(), b"\x02it\x07\x3c\x00\x00"].concat();
        Self::at(server, room).sending([Message::binary(join)])
    }

    fn seated(server: &Server, room: &str) -> Self {
        let mut stranger = Self::joining(server, room, "9.9");
        while !stranger.0.read().unwrap().is_binary() {}
        stranger
    }

    fn sending(mut self, messages: impl IntoIterator<Item = Message>) -> Self {
        messages.into_iter().for_each(|message| _ = self.0.send(message));
        self
    }

    #[track_caller]
    fn hears(mut self, words: &str) {
        let reason = std::iter::from_fn(|| self.0.read().ok()).find(Message::is_text).expect("a reason");
        assert!(reason.to_text().unwrap().contains(words), "{reason}");
    }
}

#[test]
fn nonsense_floods_and_silence_are_told_why_and_harm_no_other_room() {
    let (server, cart) = (Server::start(&[]), Cart::new("function game.update() print('tick') end"));
    let players = [(); 2].map(|()| join(&cart, server.port, "den", &["--ticks", "100000"]));
    let silent = Stranger::at(&server, "a");
    Stranger::at(&server, "b").sending([Message::text("hello")]).hears("not Marrow's");
    Stranger::at(&server, "c").sending([Message::binary(vec![200])]).hears("protocol");
    Stranger::at(&server, "no%20name").hears("a room's name");
    Stranger::seated(&server, "d").sending([Message::binary(vec![0xff; 40])]).hears("not Marrow's");
    Stranger::seated(&server, "e").sending(vec![Message::Pong(Default::default()); 5000]).hears("too much");
    Stranger::seated(&server, "f").sending([Message::binary(vec![0; 2 << 20])]).hears("too large");
    silent.hears("silent");
    players[0].until_it_has_said("tick\n", players[0].output().matches("tick\n").count() + 60);
    assert!(players.iter().all(|player| !player.output().contains("dropped")));
}

#[test]
fn another_version_is_refused_by_name_and_so_is_a_room_too_many() {
    let server = Server::start(&["--max-rooms", "1"]);
    let first = Stranger::seated(&server, "den");
    refused(&Cart::new(""), server.port, &[]).says(&["Marrow 9.9", env!("CARGO_PKG_VERSION")]);
    Stranger::joining(&server, "other", "9.9").hears("limit of 1 rooms");
    drop(first);
    let has_seat = || Stranger::joining(&server, "other", "9.9").0.read().is_ok_and(|it| !it.is_text());
    server.process.until("the empty room to go", || has_seat().then_some(()));
}

#[test]
fn a_name_that_is_typed_to_join_makes_no_room() {
    let server = Server::start(&[]);
    let only_joining = Message::binary(&b"\x01\x011\x02it\x07\x3c\x00\x01"[..]);
    Stranger::at(&server, "Typo").sending([only_joining]).hears("there is no room named typo");
}

#[test]
fn a_server_of_rooms_gives_no_file_and_no_list() {
    let server = Server::start(&[]);
    let _waiting = Stranger::seated(&server, "secret");
    for path in ["/", "/secret", "/Cargo.toml", "/../Cargo.toml", "//etc/passwd"] {
        let (mut stream, mut answer) = (TcpStream::connect(("127.0.0.1", server.port)).unwrap(), String::new());
        write!(stream, "GET {path} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n").unwrap();
        stream.read_to_string(&mut answer).unwrap();
        assert!(
            answer.starts_with("HTTP/1.1 404") && answer.ends_with("\r\n\r\nthis server has only rooms"),
            "{answer}"
        );
    }
}
