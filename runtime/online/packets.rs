//! ggrs's socket, which turns its packets into reports and back.
//!
//! Its own packets are made for UDP between peers who trust each other: each repeats all that is unacknowledged, and
//! one with a gap in it is a panic. A WebSocket loses nothing and anyone may be at its other end. So handshakes and
//! acknowledgements are answered here, and ggrs sees only packets that are made here, from reports that were checked.

use std::cell::RefCell;
use std::rc::Rc;

use ggrs::{Message, NonBlockingSocket};
use serde_json::{Value, json};

use super::Report;
use crate::world::input::Player;

#[derive(Clone, Copy, Default)]
struct Peer {
    /// How many inputs ggrs has been given, and the last of them.
    ticks: u32,
    had_changes: bool,
    lag: i8,
}

#[derive(Default)]
struct Queues {
    players: usize,
    peers: [Peer; Player::COUNT],
    incoming: Vec<(usize, Message)>,
    own_lags: [i8; Player::COUNT],
    last_checksum: u32,
    checksums: Vec<Report>,
}

/// Its clones share their queues. A player's address is its index.
#[derive(Clone)]
pub struct Packets(Rc<RefCell<Queues>>);

impl Packets {
    pub fn new(players: usize) -> Self {
        Self(Rc::new(RefCell::new(Queues { players, ..Queues::default() })))
    }

    pub fn ticks_of(&self, player: usize) -> u32 {
        self.0.borrow().peers[player].ticks
    }

    /// Gives ggrs a player's next input. `lag` is how far that player believes itself behind this one.
    pub fn add_tick(&self, player: usize, has_changes: bool, lag: i8) {
        let mut queues = self.0.borrow_mut();
        let last = queues.peers[player];
        queues.peers[player] = Peer { ticks: last.ticks + 1, had_changes: has_changes, lag };
        // An input is its length, and then its bytes as they differ from the last one's.
        let bytes = bitfield_rle::encode([1, 0, u8::from(has_changes != last.had_changes)]);
        let statuses = vec![json!({ "disconnected": false, "last_frame": -1 }); queues.players];
        let input = json!({
            "peer_connect_status": statuses,
            "disconnect_requested": false,
            "start_frame": last.ticks,
            "ack_frame": -1,
            "bytes": bytes,
        });
        queues.add(player, "Input", input);
        if lag != last.lag {
            queues.add(player, "QualityReport", json!({ "frame_advantage": lag, "ping": 0 }));
        }
    }

    pub fn add_checksum(&self, player: usize, tick: u32, sum: u128) {
        let body = format!(r#"{{"ChecksumReport": {{"checksum": {sum}, "frame": {tick}}}}}"#);
        self.0.borrow_mut().add_body(player, &body);
    }

    pub fn own_lags(&self) -> [i8; Player::COUNT] {
        self.0.borrow().own_lags
    }

    pub fn take_checksums(&self) -> Vec<Report> {
        std::mem::take(&mut self.0.borrow_mut().checksums)
    }
}

impl Queues {
    fn add(&mut self, player: usize, kind: &str, fields: Value) {
        self.add_body(player, &json!({ kind: fields }).to_string());
    }

    fn add_body(&mut self, player: usize, body: &str) {
        let packet = serde_json::from_str(&format!(r#"{{"header": {{"magic": 1}}, "body": {body}}}"#));
        self.incoming.push((player, packet.expect("ggrs is pinned to the version that has these fields")));
    }
}

#[derive(serde::Deserialize)]
struct Packet {
    body: Body,
}

#[derive(serde::Deserialize)]
enum Body {
    SyncRequest { random_request: u32 },
    Input {},
    QualityReport { frame_advantage: i16 },
    ChecksumReport { checksum: u128, frame: u32 },
}

impl NonBlockingSocket<usize> for Packets {
    fn send_to(&mut self, packet: &Message, &player: &usize) {
        let mut queues = self.0.borrow_mut();
        // Its fields are private, and the other kinds are of no use.
        let Ok(Packet { body }) = serde_json::to_vec(packet).and_then(|text| serde_json::from_slice(&text)) else {
            return;
        };
        match body {
            Body::SyncRequest { random_request } => {
                queues.add(player, "SyncReply", json!({ "random_reply": random_request }));
            }
            Body::Input {} => queues.add(player, "InputAck", json!({ "ack_frame": i32::MAX })),
            Body::QualityReport { frame_advantage } => {
                queues.own_lags[player] = frame_advantage.clamp(i8::MIN.into(), i8::MAX.into()) as i8;
            }
            Body::ChecksumReport { checksum, frame } if frame > queues.last_checksum => {
                queues.last_checksum = frame;
                queues.checksums.push(Report::Checksum { tick: frame, sum: checksum });
            }
            Body::ChecksumReport { .. } => {}
        }
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, Message)> {
        std::mem::take(&mut self.0.borrow_mut().incoming)
    }
}
