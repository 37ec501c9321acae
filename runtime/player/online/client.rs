//! The connection to a room, from asking for a seat to the end of the game.

use web_time::{Duration, Instant};

use super::play::Play;
use crate::game::Cart;
use crate::online::{Departure, Join, Notice, Progress, Report, RoomAddress, decode, encode, plain};
use crate::platform::{Connection, Received};
use crate::player::{Failure, Plan, Terminal};
use crate::world::input::Player;

/// The server says something each second.
const LONGEST_SILENCE: Duration = Duration::from_secs(15);
/// A server that floods must not stop the window.
const MOST_MESSAGES_AT_ONCE: usize = 1000;

/// A place in a full room, until player 1 has said how the game begins.
pub struct Seat {
    pub player: usize,
    pub players: usize,
    pub progress: Progress,
    pub leavers: Vec<usize>,
}

pub struct Client<'a> {
    pub address: RoomAddress,
    /// How many have joined, and how many the room is for.
    pub attendance: Option<(u8, u8)>,
    pub play: Option<Play<'a>>,
    /// For the caller to take, and tell the player.
    pub news: Vec<String>,
    cart: Cart,
    plan: &'a Plan,
    is_headless: bool,
    terminal: Terminal,
    /// `None` once it has ended.
    connection: Option<Connection>,
    is_connected: bool,
    last_heard: Instant,
    seat: Option<Seat>,
    /// By player. Each is told of when the game sees it, which is never if the game ends first.
    departures: [Departure; Player::COUNT],
}

impl<'a> Client<'a> {
    pub fn join(cart: Cart, address: RoomAddress, plan: &'a Plan, is_headless: bool, terminal: Terminal) -> Self {
        Self {
            connection: Some(Connection::open(&address.to_string())),
            address,
            attendance: None,
            play: None,
            news: Vec::new(),
            cart,
            plan,
            is_headless,
            terminal,
            is_connected: false,
            last_heard: Instant::now(),
            seat: None,
            departures: [Departure::Quit; Player::COUNT],
        }
    }

    /// Takes what has come, and plays the ticks that are due. Gives the outcome once, when it has left the room.
    pub fn update(&mut self) -> Option<Result<(), Failure>> {
        let mut connection = self.connection.take()?;
        let heard = self.listen(&mut connection);
        let ending = match (heard, &mut self.play) {
            (Err(failure), _) => Some(Err(failure)),
            (Ok(()), Some(play)) => play.update(),
            (Ok(()), None) => None,
        };
        let leavers = self.play.iter_mut().flat_map(|play| play.leavers.drain(..));
        self.news.extend(leavers.map(|it| format!("player {} {}", it.number(), self.departures[it.index()].words())));
        let reports = self.play.iter_mut().flat_map(|play| play.rollback.take_reports());
        reports.for_each(|report| connection.send(encode(&report)));
        self.connection = ending.is_none().then_some(connection);
        ending
    }

    pub fn leave(&mut self) {
        self.connection = None;
    }

    /// Leaves the room, and finishes the plan's files.
    pub fn finish(&mut self) -> Result<(), Failure> {
        self.leave();
        self.play.as_ref().map_or(Ok(()), |play| play.session.finish()).map_err(Failure::Call)
    }

    fn listen(&mut self, connection: &mut Connection) -> Result<(), Failure> {
        for _ in 0..MOST_MESSAGES_AT_ONCE {
            let Some(received) = connection.receive() else { break };
            match received {
                Received::Opened => {
                    self.is_connected = true;
                    let RoomAddress { players, only_joins, .. } = self.address;
                    connection.send(encode(&Join { only_joins, ..Join::new(&self.cart, players) }));
                }
                Received::Message(bytes) => self.take(decode(&bytes).map_err(nonsense)?, connection)?,
                Received::Refusal(reason) => return Err(Failure::Call(plain(&reason, 500))),
                Received::Closed(cause) => return Err(self.lost(&cause)),
            }
            self.last_heard = Instant::now();
        }
        match self.last_heard.elapsed() < LONGEST_SILENCE {
            true => Ok(()),
            false => Err(self.lost(&format!("it has said nothing for {} seconds", LONGEST_SILENCE.as_secs()))),
        }
    }

    fn lost(&self, cause: &str) -> Failure {
        let (server, cause) = (&self.address.server, plain(cause, 300));
        Failure::Call(match self.is_connected {
            true => format!("the connection to {server} was lost: {cause}"),
            false if self.plan.is_released => format!("cannot reach {server}: {cause}. Try again later"),
            false => format!(
                "cannot reach {server}: {cause}. Check the address with its ws:// or wss://, and that \
                 `console serve` runs there"
            ),
        })
    }

    fn take(&mut self, notice: Notice, connection: &mut Connection) -> Result<(), Failure> {
        match (notice, &mut self.seat, &mut self.play) {
            (Notice::Heartbeat, ..) => {}
            (Notice::Waiting { joined, players }, None, None) => {
                if self.attendance.replace((joined, players)).is_none() {
                    connection.show_link(Some((&self.address.room, players)));
                    let made = if joined == 1 { "this is a new room; " } else { "" };
                    (self.terminal.note)(&format!("{made}others join with --online {}", self.address));
                }
                (self.terminal.note)(&format!("waiting for players: {joined} of {players} are here"));
            }
            (Notice::Start { player, players: players @ 2..=4 }, None, None) if player < players => {
                connection.show_link(None);
                self.attendance = Some((players, players));
                self.news.push(format!("you are player {} of {players}", player + 1));
                let (player, players) = (player.into(), players.into());
                self.seat = Some(Seat { player, players, progress: Progress::new(players), leavers: Vec::new() });
                if player == 0 {
                    let (setup, store) = Play::setup(&self.cart, self.plan, self.is_headless, self.terminal)?;
                    let report = Report::Setup(setup);
                    connection.send(encode(&report));
                    self.begin(0, report)?;
                    self.play.iter_mut().zip([store]).for_each(|(play, store)| play.store = store);
                }
            }
            (Notice::From(player, report), Some(_), None) => self.begin(player.into(), report)?,
            (Notice::From(player, report), _, Some(play)) => {
                play.rollback.receive(player.into(), report).map_err(nonsense)?;
            }
            (Notice::Left(player @ 0..4, how), seat, play) => {
                seat.iter_mut().filter(|seat| seat.leavers.len() < 4).for_each(|seat| seat.leavers.push(player.into()));
                play.iter_mut().try_for_each(|play| play.rollback.let_go(player.into())).map_err(nonsense)?;
                self.departures[usize::from(player)] = how;
            }
            _ => return Err(nonsense("a message out of turn".into())),
        }
        Ok(())
    }

    fn begin(&mut self, from: usize, report: Report) -> Result<(), Failure> {
        let Some(mut seat) = self.seat.take() else { return Ok(()) };
        seat.progress.admit(from, &report).map_err(nonsense)?;
        if let Report::Setup(setup) = report {
            self.play = Some(Play::begin(&self.cart, self.plan, &setup, seat, self.is_headless, self.terminal)?);
        }
        Ok(())
    }
}

pub fn nonsense(what: String) -> Failure {
    Failure::Call(format!("this room has sent {what}, so the game cannot go on"))
}
