//! Which reports a player may make, given those so far. The server keeps to this, and so does each player, who need
//! not trust the server.

use super::{Entry, Report};

/// How many ticks a player may be ahead of the slowest. It is past any honest lead, and within ggrs's queues.
pub const MOST_LEAD: u32 = 64;
/// ggrs counts ticks in an `i32`.
const MOST_TICKS: u32 = 1 << 30;

#[derive(Clone, Copy, Default)]
struct Reported {
    ticks: u32,
    last_checksum: u32,
    has_desynced: bool,
    has_left: bool,
}

pub struct Progress {
    has_setup: bool,
    players: Vec<Reported>,
}

impl Progress {
    pub fn new(players: usize) -> Self {
        Self { has_setup: false, players: vec![Reported::default(); players] }
    }

    pub fn has_setup(&self) -> bool {
        self.has_setup
    }

    pub fn ticks_of(&self, player: usize) -> u32 {
        self.players[player].ticks
    }

    /// The ticks that everyone who is still there has reported.
    pub fn least_ticks(&self) -> u32 {
        self.players.iter().filter(|player| !player.has_left).map(|player| player.ticks).min().unwrap_or(0)
    }

    /// Counts a report, or says what it is that may not be sent.
    pub fn admit(&mut self, player: usize, report: &Report) -> Result<(), String> {
        let (least, has_setup) = (self.least_ticks(), self.has_setup);
        let own = self.present(player)?;
        match report {
            Report::Setup(_) if player != 0 || has_setup => return Err("a seed and saves out of turn".into()),
            Report::Setup(_) => self.has_setup = true,
            _ if !has_setup => return Err("inputs before the game had begun".into()),
            Report::Tick { .. } if own.ticks >= MOST_TICKS.min(least + MOST_LEAD) => {
                return Err(format!("inputs for more than {MOST_LEAD} ticks ahead of another player"));
            }
            Report::Tick { entries, .. } if entries.len() > Entry::MOST || !entries.iter().all(Entry::is_sound) => {
                return Err("inputs that no device gives".into());
            }
            Report::Tick { .. } => own.ticks += 1,
            &Report::Checksum { tick, .. } if tick > own.last_checksum && tick <= own.ticks => own.last_checksum = tick,
            &Report::Desync { tick, .. } if !own.has_desynced && tick <= own.ticks => own.has_desynced = true,
            Report::Checksum { .. } | Report::Desync { .. } => return Err("a checksum out of turn".into()),
        }
        Ok(())
    }

    pub fn leave(&mut self, player: usize) -> Result<(), String> {
        self.present(player).map(|own| own.has_left = true)
    }

    fn present(&mut self, player: usize) -> Result<&mut Reported, String> {
        self.players.get_mut(player).filter(|own| !own.has_left).ok_or("news of a player who is not there".into())
    }
}
