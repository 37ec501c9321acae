//! One room on a server: who may join, what they may send, and when they are dropped. It never runs the cart.

use super::{Departure, Join, Notice, Progress, Report, decode, encode};

/// Seconds for which a player may hold up the others: in play, and while the cart loads.
const LONGEST_SILENCE: u32 = 10;
const LONGEST_LOADING: u32 = 30;
const LONGEST_WAIT: u32 = 3600;

/// A connection to a player.
pub trait Member: PartialEq {
    fn send(&self, message: &[u8]);

    /// Says why, and closes.
    fn dismiss(&self, reason: String);
}

pub struct Room<M> {
    /// That of the first to come, which all others must match.
    first: Join,
    players: u8,
    /// In the order of joining. Once the game has begun, a player who leaves leaves a gap.
    seats: Vec<Option<M>>,
    /// `None` until the room is full.
    progress: Option<Progress>,
    /// Since the room was made, or in a game since the slowest player moved on.
    seconds_waited: u32,
}

impl<M: Member> Room<M> {
    pub fn new(first: Join) -> Self {
        Self { players: first.players.unwrap_or(2), first, seats: Vec::new(), progress: None, seconds_waited: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.members().next().is_none()
    }

    pub fn join(&mut self, member: M, join: &Join) -> Result<(), String> {
        let (first, players) = (&self.first, self.players);
        let cart = |join: &Join| format!("{:?} ({:08x})", join.title, join.checksum);
        if first.console != join.console {
            return Err(format!("this room plays on Marrow {}, and your version is {}", first.console, join.console));
        } else if (first.checksum, first.tick_rate) != (join.checksum, join.tick_rate) {
            let (theirs, yours) = (cart(first), cart(join));
            return Err(format!("this room plays the cart {theirs}, and yours is {yours}; all need the same version"));
        } else if self.progress.is_some() {
            return Err("this room is full, and its game has begun; make another".into());
        } else if let Some(asked) = join.players.filter(|&asked| asked != players) {
            return Err(format!("this room is for {players} players, not {asked}; join it as it is, or make another"));
        }
        self.seats.push(Some(member));
        if self.seats.len() < players.into() {
            self.tell_who_waits();
            return Ok(());
        }
        (self.progress, self.seconds_waited) = (Some(Progress::new(players.into())), 0);
        (0..).zip(self.members()).for_each(|(player, member)| member.send(&encode(&Notice::Start { player, players })));
        Ok(())
    }

    pub fn receive(&mut self, member: &M, message: &[u8]) {
        let Some(seat) = self.seat_of(member) else { return };
        match self.admit(seat, message) {
            Ok(report) => {
                let notice = encode(&Notice::From(seat as u8, report));
                self.members().filter(|&other| other != member).for_each(|other| other.send(&notice));
            }
            Err(what) => self.drop_player(seat, Departure::Nonsense, format!("you were dropped for sending {what}")),
        }
    }

    pub fn leave(&mut self, member: &M, how: Departure) {
        self.seat_of(member).into_iter().for_each(|seat| self.vacate(seat, how));
    }

    /// Call it once a second.
    pub fn pass_second(&mut self) {
        self.tell_all(&Notice::Heartbeat);
        self.seconds_waited += 1;
        let Some(progress) = &self.progress else {
            if self.seconds_waited > LONGEST_WAIT {
                self.close("the room did not fill within an hour");
            }
            return;
        };
        let least = progress.least_ticks();
        let patience = if least == 0 { LONGEST_LOADING } else { LONGEST_SILENCE };
        if self.seconds_waited > patience {
            let holds_up =
                |&seat: &usize| if progress.has_setup() { progress.ticks_of(seat) == least } else { seat == 0 };
            for seat in (0..self.seats.len()).filter(holds_up).collect::<Vec<_>>() {
                let reason = format!("you were dropped for going silent: no inputs came for {patience} seconds");
                self.drop_player(seat, Departure::Silent, reason);
            }
        }
    }

    fn admit(&mut self, seat: usize, message: &[u8]) -> Result<Report, String> {
        let report = decode(message)?;
        let progress = self.progress.as_mut().ok_or("inputs before the room was full")?;
        let least = progress.least_ticks();
        progress.admit(seat, &report)?;
        if progress.least_ticks() > least {
            self.seconds_waited = 0;
        }
        Ok(report)
    }

    fn drop_player(&mut self, seat: usize, how: Departure, reason: String) {
        if let Some(Some(member)) = self.seats.get(seat) {
            member.dismiss(reason);
            self.vacate(seat, how);
        }
    }

    fn vacate(&mut self, seat: usize, how: Departure) {
        let Some(progress) = &mut self.progress else {
            self.seats.remove(seat);
            return self.tell_who_waits();
        };
        (self.seats[seat], self.seconds_waited) = (None, 0);
        _ = progress.leave(seat);
        match seat == 0 && !progress.has_setup() {
            true => self.close(&format!("the game could not begin, as player 1 {}", how.words())),
            false => self.tell_all(&Notice::Left(seat as u8, how)),
        }
    }

    fn close(&mut self, reason: &str) {
        self.seats.drain(..).flatten().for_each(|member| member.dismiss(reason.into()));
    }

    fn tell_who_waits(&self) {
        self.tell_all(&Notice::Waiting { joined: self.seats.len() as u8, players: self.players });
    }

    fn tell_all(&self, notice: &Notice) {
        let message = encode(notice);
        self.members().for_each(|member| member.send(&message));
    }

    fn members(&self) -> impl Iterator<Item = &M> {
        self.seats.iter().flatten()
    }

    fn seat_of(&self, member: &M) -> Option<usize> {
        self.seats.iter().position(|seat| seat.as_ref() == Some(member))
    }
}
