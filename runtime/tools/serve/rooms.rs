//! The rooms' sockets: each player's messages on their way in and out, and the limits on how many there may be.

use std::cell::RefCell;
use std::collections::HashMap;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use hyper_tungstenite::HyperWebsocketStream as Socket;
use hyper_tungstenite::tungstenite::error::ProtocolError;
use hyper_tungstenite::tungstenite::protocol::WebSocketConfig;
use hyper_tungstenite::tungstenite::{Error, Message};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::{Instant, MissedTickBehavior, interval, timeout};

use crate::online::{Departure, Join, MOST_MESSAGE_BYTES, Member, Room, check_room_name};

/// For a player to say who it is, and to take what is sent.
const PATIENCE: Duration = Duration::from_secs(10);
/// A browser answers these by itself, so this finds only connections that are dead.
const PING_EVERY: Duration = Duration::from_secs(5);
const LONGEST_SILENCE: Duration = Duration::from_secs(35);
const CLOSING: Duration = Duration::from_secs(2);
/// A player may send this in a second, with a few seconds' worth at once, and the saves besides.
const BYTES_A_SECOND: f64 = 128.0 * 1024.0;
const SECONDS_AT_ONCE: f64 = 4.0;

pub fn limits() -> WebSocketConfig {
    let most = Some(MOST_MESSAGE_BYTES);
    WebSocketConfig::default().max_message_size(most).max_frame_size(most).read_buffer_size(2 << 10)
}

/// What waits for one player. It stays short: a room stops for a player who takes nothing, who is then dropped.
#[derive(Clone)]
struct Outbox(UnboundedSender<Message>);

impl PartialEq for Outbox {
    fn eq(&self, other: &Self) -> bool {
        self.0.same_channel(&other.0)
    }
}

impl Member for Outbox {
    fn send(&self, message: &[u8]) {
        _ = self.0.send(Message::binary(message.to_vec()));
    }

    fn dismiss(&self, reason: String) {
        _ = self.0.send(Message::text(reason));
    }
}

/// A token bucket for messages, and one for their bytes.
struct Allowance {
    messages_a_second: f64,
    messages: f64,
    bytes: f64,
    last: Instant,
}

impl Allowance {
    fn new(tick_rate: u16) -> Self {
        let messages_a_second = 2.0 * f64::from(tick_rate) + 60.0;
        let bytes = SECONDS_AT_ONCE * BYTES_A_SECOND + MOST_MESSAGE_BYTES as f64;
        Self { messages_a_second, messages: SECONDS_AT_ONCE * messages_a_second, bytes, last: Instant::now() }
    }

    fn take(&mut self, bytes: usize) -> bool {
        let now = Instant::now();
        let seconds = (now - std::mem::replace(&mut self.last, now)).as_secs_f64();
        let refill = |left: f64, rate: f64| (left + seconds * rate).min(left.max(SECONDS_AT_ONCE * rate));
        self.messages = refill(self.messages, self.messages_a_second) - 1.0;
        self.bytes = refill(self.bytes, BYTES_A_SECOND) - bytes as f64;
        self.messages >= 0.0 && self.bytes >= 0.0
    }
}

/// How a connection ends, and what its player is told.
struct Parting(Departure, Option<String>);

pub struct Rooms {
    by_name: RefCell<HashMap<String, Room<Outbox>>>,
    most: usize,
}

impl Rooms {
    pub fn new(most: usize) -> Self {
        Self { by_name: RefCell::default(), most }
    }

    pub async fn keep_time(&self) {
        let mut seconds = interval(Duration::from_secs(1));
        // A server that was held up has not heard its players either.
        seconds.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            seconds.tick().await;
            self.by_name.borrow_mut().retain(|_, room| {
                room.pass_second();
                !room.is_empty()
            });
        }
    }

    /// Sees one player through, from joining to leaving.
    pub async fn attend(&self, name: &str, mut socket: Socket) {
        let (sender, inbox) = unbounded_channel();
        let member = Outbox(sender);
        let reason = match self.admit(name, &mut socket, &member).await {
            Ok((name, join)) => {
                let Parting(how, reason) = self.relay(&name, &mut socket, (&member, inbox), &join).await;
                self.with_room(&name, |room| room.leave(&member, how));
                reason
            }
            Err(reason) => Some(reason),
        };
        _ = timeout(CLOSING, part(socket, reason)).await;
    }

    async fn admit(&self, name: &str, socket: &mut Socket, member: &Outbox) -> Result<(String, Join), String> {
        let name = check_room_name(name)?;
        let join = match timeout(PATIENCE, socket.next()).await {
            Ok(Some(Ok(Message::Binary(bytes)))) => Join::read(&bytes)?,
            Ok(_) => return Err("the server was sent a message that is not Marrow's".into()),
            Err(_) => return Err(format!("you were dropped for going silent for {} seconds", PATIENCE.as_secs())),
        };
        let mut rooms = self.by_name.borrow_mut();
        if join.only_joins && !rooms.contains_key(&name) {
            return Err(format!("there is no room named {name}; check the name, and that its maker is still waiting"));
        } else if rooms.len() >= self.most && !rooms.contains_key(&name) {
            return Err(format!("this server is full, at its limit of {} rooms; try again later", self.most));
        }
        rooms.entry(name.clone()).or_insert_with(|| Room::new(join.clone())).join(member.clone(), &join)?;
        Ok((name, join))
    }

    async fn relay(
        &self,
        name: &str,
        socket: &mut Socket,
        (member, mut inbox): (&Outbox, UnboundedReceiver<Message>),
        join: &Join,
    ) -> Parting {
        let (mut allowance, mut pings) = (Allowance::new(join.tick_rate), interval(PING_EVERY));
        let dropped = |how, what: &str| Parting(how, Some(format!("you were dropped for {what}")));
        loop {
            let first = tokio::select! {
                received = socket.next() => {
                    match received {
                        Some(Ok(message)) if !allowance.take(message.len()) => {
                            return dropped(Departure::Flood, "sending too much, too fast");
                        }
                        Some(Ok(Message::Binary(bytes))) => self.with_room(name, |room| room.receive(member, &bytes)),
                        Some(Ok(Message::Ping(_) | Message::Pong(_))) => {}
                        Some(Ok(Message::Close(_))) => return Parting(Departure::Quit, None),
                        Some(Err(Error::Capacity(_))) => return dropped(Departure::Flood, "sending too large a message"),
                        None | Some(Err(Error::Io(_) | Error::Protocol(ProtocolError::ResetWithoutClosingHandshake))) => {
                            return Parting(Departure::Lost, None);
                        }
                        Some(_) => return dropped(Departure::Nonsense, "sending a message that is not Marrow's"),
                    }
                    continue;
                }
                Some(message) = inbox.recv() => message,
                _ = pings.tick() => match allowance.last.elapsed() < LONGEST_SILENCE {
                    true => Message::Ping(Default::default()),
                    false => return dropped(Departure::Silent, "going silent"),
                },
            };
            match timeout(PATIENCE, send_all(socket, first, &mut inbox)).await {
                Ok(Ok(None)) => {}
                // The room has dropped the player already.
                Ok(Ok(reason)) => return Parting(Departure::Lost, reason),
                Ok(Err(_)) => return Parting(Departure::Lost, None),
                Err(_) => return dropped(Departure::Silent, "taking nothing that was sent"),
            }
        }
    }

    fn with_room(&self, name: &str, change: impl FnOnce(&mut Room<Outbox>)) {
        let mut rooms = self.by_name.borrow_mut();
        let Some(room) = rooms.get_mut(name) else { return };
        change(room);
        if room.is_empty() {
            rooms.remove(name);
        }
    }
}

/// All that waits, in one write. It stops at a dismissal, and gives its reason.
async fn send_all(
    socket: &mut Socket,
    first: Message,
    inbox: &mut UnboundedReceiver<Message>,
) -> Result<Option<String>, Error> {
    for message in std::iter::once(first).chain(std::iter::from_fn(|| inbox.try_recv().ok())) {
        match message {
            Message::Text(reason) => return Ok(Some(reason.as_str().into())),
            message => socket.feed(message).await?,
        }
    }
    socket.flush().await.map(|()| None)
}

/// Closing a socket with anything unread would reset it, and the reason could be lost.
async fn part(mut socket: Socket, reason: Option<String>) -> Result<(), Error> {
    if let Some(reason) = &reason {
        socket.feed(Message::text(reason.as_str())).await?;
    }
    SinkExt::close(&mut socket).await?;
    if reason.is_some() {
        tokio::io::copy(socket.get_mut(), &mut tokio::io::sink()).await?;
    }
    Ok(())
}
