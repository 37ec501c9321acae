//! Saving and restoring all that a script has: its Lua, the world, and what it sees of its saves.

use super::Script;
use super::lua_warnings::LuaWarnings;
use super::vm::{self, VmSnapshot};
use crate::saves::{SaveChange, SaveView};
use crate::source::{Fault, Faults};
use crate::world::{EntityRef, World};

/// A game between two ticks. It can be restored any number of times, into the game that it was taken from.
pub struct Snapshot {
    lua: VmSnapshot,
    world: World,
    saves: SaveView,
    objects_made: u64,
    lua_warnings: LuaWarnings,
    invariants: Vec<String>,
    last_raised: Option<(String, Faults)>,
}

impl Snapshot {
    pub fn tick(&self) -> u64 {
        self.world.clock.tick
    }

    /// About how many bytes it holds that it shares with nothing else.
    pub fn size(&self) -> usize {
        self.lua.size() + self.world.estimated_size()
    }

    /// For one that is to be kept long: it becomes smaller, and slower to restore.
    pub fn compress(&mut self) {
        self.lua.compress();
    }
}

/// What ticks have printed and saved while that was held back.
#[derive(Debug, Default, PartialEq)]
pub struct Outputs {
    pub lines: Lines,
    pub saves: Vec<SaveChange>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Lines {
    lines: Vec<Vec<u8>>,
    bytes: usize,
}

impl Lines {
    /// A loop that prints for ever must not fill the memory before the watchdog stops it.
    const MOST_BYTES: usize = 16 << 20;

    pub(super) fn add(&mut self, line: &[u8]) {
        if self.bytes < Self::MOST_BYTES {
            self.bytes += size_of::<Vec<u8>>() + line.len();
            self.lines.push(line.into());
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        self.lines.iter().map(Vec::as_slice)
    }
}

/// A question that a check has put to Lua between ticks.
pub enum Probe {
    State(EntityRef, Vec<String>),
    Invariant(String),
}

impl Script {
    /// The probes since the last call. The first call starts the list.
    pub fn take_probes(&self) -> Vec<Probe> {
        self.probes.replace(Some(Vec::new())).unwrap_or_default()
    }

    pub(super) fn note_probe(&self, probe: impl FnOnce() -> Probe) {
        if let Some(probes) = &mut *self.probes.borrow_mut() {
            probes.push(probe());
        }
    }

    /// For their effect on Lua alone.
    pub fn repeat_probes(&self, probes: &[Probe]) {
        let noted = self.probes.take();
        self.hold_outputs();
        for probe in probes {
            match probe {
                Probe::State(entity, keys) => {
                    _ = self.state(*entity, &keys.iter().map(String::as_str).collect::<Vec<_>>())
                }
                Probe::Invariant(name) => _ = self.holds(name),
            }
        }
        self.release_outputs();
        self.probes.replace(noted);
    }

    pub fn snapshot(&self) -> Result<Snapshot, String> {
        let host = &self.host;
        Ok(Snapshot {
            lua: self.vm.snapshot()?,
            world: self.world().clone(),
            saves: host.saves.borrow_mut().view(),
            objects_made: host.handles.objects_made.get(),
            lua_warnings: host.lua_warnings.borrow().clone(),
            invariants: host.invariant_names.borrow().clone(),
            last_raised: host.last_raised.borrow().clone(),
        })
    }

    /// It also brings back a game that has failed. After an error nothing has changed.
    pub fn restore(&self, snapshot: &Snapshot) -> Result<(), String> {
        self.vm.restore(&snapshot.lua)?;
        let (host, mut world) = (&self.host, self.world_mut());
        // A warning is shown once, however often its tick is played.
        let warnings = std::mem::take(&mut world.warnings);
        *world = snapshot.world.clone();
        world.warnings = warnings;
        host.saves.borrow_mut().restore(&snapshot.saves);
        host.handles.objects_made.set(snapshot.objects_made);
        host.lua_warnings.replace(snapshot.lua_warnings.clone());
        host.invariant_names.replace(snapshot.invariants.clone());
        host.last_raised.replace(snapshot.last_raised.clone());
        host.watchdog.reset();
        Ok(())
    }

    /// From now on nothing is printed or stored. The cart still reads back what it saves.
    pub fn hold_outputs(&self) {
        self.host.held_lines.borrow_mut().get_or_insert_default();
        self.host.saves.borrow_mut().hold_changes();
    }

    /// Ends [`Self::hold_outputs`]. What was held is for the caller to drop, as after a replay, or to [`Self::emit`].
    pub fn release_outputs(&self) -> Outputs {
        let lines = self.host.held_lines.take().unwrap_or_default();
        Outputs { lines, saves: self.host.saves.borrow_mut().release_changes() }
    }

    /// Prints what was held, and says whether anybody is still reading.
    pub fn print_all(&self, outputs: &Outputs) -> bool {
        outputs.lines.iter().all(|line| self.host.printer.borrow_mut()(line))
    }

    /// Prints and stores what was held.
    pub fn emit(&self, outputs: &Outputs) {
        outputs.lines.iter().for_each(|line| self.host.print(line));
        let failures = self.host.saves.borrow_mut().store_all(&outputs.saves);
        failures.into_iter().for_each(|failure| self.world_mut().warnings.add(Fault::new(failure)));
    }

    /// A hash of all of Lua's values, for comparing two runs on one machine.
    pub fn fingerprint(&self) -> u64 {
        self.vm.fingerprint()
    }

    /// A hash of fewer of them, for comparing runs on any two machines.
    pub fn checksum(&self) -> u64 {
        vm::checksum(&self.vm, &self.host.handles.values, &self.host.handles.states)
    }
}
