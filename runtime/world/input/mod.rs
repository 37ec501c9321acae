//! What the players are doing. Devices, scenarios and the fuzzer all [`Input::feed`] the same events,
//! and [`Input::latch`] fixes what one tick sees of them.

mod event;
mod labels;
#[cfg(test)]
mod tests;
mod typing;

use std::sync::Arc;

use glam::DVec2;

pub use crate::assets::buttons::Button;
use crate::assets::buttons::Buttons;
pub use event::{Change, InputEvent, Player, Stick};
pub use labels::{Label, Labels, unbound_label};
pub use typing::Typing;

/// A stick nearer its centre than this reads as 0, 0.
const DEAD_ZONE: f64 = 0.2;

#[derive(Clone, Debug, Default)]
pub struct Input {
    pub buttons: Arc<Buttons>,
    pub labels: Labels,
    /// How many play online, each at a machine of their own. It is 0 when all are at this one.
    pub online_players: usize,
    pub devices: [Devices; Player::COUNT],
    /// What has been fed since the last latch.
    pending: [Controls; Player::COUNT],
    latched: [Controls; Player::COUNT],
    /// The cart has asked for a left stick, so gamepads need not let it stand in for the d-pad.
    pub reads_left_stick: bool,
    /// The cart has called `engine.menu`, and no window has answered yet.
    pub wants_menu: bool,
}

/// What the cart wants of one player's keyboard, mouse and touch screen.
#[derive(Clone, Debug, Default)]
pub struct Devices {
    pub typing: Typing,
    /// The pointer is to be hidden and held in the window, for mouse look.
    pub captured: bool,
    pub read: ControlsRead,
}

/// Which controls the cart has asked about so far. A touch screen shows those.
#[derive(Clone, Copy, Debug, Default)]
pub struct ControlsRead {
    /// A [`Button::bit`] for each.
    pub buttons: u64,
    pub sticks: [bool; Stick::ALL.len()],
    /// The cart's own code, and not just a `ui` menu, has asked about a direction button.
    pub directions: bool,
}

/// What a cart reads of a tilt. The length rises from 0 at the edge of the dead zone to at most 1.
pub fn past_dead_zone(tilt: DVec2) -> DVec2 {
    let length = libm::hypot(tilt.x, tilt.y);
    if length <= DEAD_ZONE {
        return DVec2::ZERO;
    }
    tilt / length * ((length.min(1.0) - DEAD_ZONE) / (1.0 - DEAD_ZONE))
}

impl Input {
    pub fn new(buttons: Arc<Buttons>) -> Self {
        Self { buttons, ..Self::default() }
    }

    /// Those of a machine that all players share, which are player 1's.
    pub fn local(&self) -> &Devices {
        &self.devices[Player::ONE.index()]
    }

    pub fn local_mut(&mut self) -> &mut Devices {
        &mut self.devices[Player::ONE.index()]
    }

    /// Takes in an event, for the next tick to see.
    pub fn feed(&mut self, event: InputEvent) {
        match event.change {
            Change::Text(character) if self.online_players == 0 => self.local_mut().typing.feed(character),
            Change::Text(character) => self.devices[event.player.index()].typing.feed(character),
            change => self.pending[event.player.index()].apply(change),
        }
    }

    /// Begins a tick: all that was fed since the last one becomes visible, and stays so until the next.
    pub fn latch(&mut self) {
        self.latched = self.pending;
        self.pending.iter_mut().for_each(Controls::begin_tick);
        self.devices.iter_mut().for_each(|devices| devices.typing.latch());
        self.labels.newly_read.clear();
    }

    /// Begins a tick that sees no change. What has been fed waits for the next [`Self::latch`].
    pub fn hold(&mut self) {
        self.latched.iter_mut().for_each(Controls::begin_tick);
        self.devices.iter_mut().for_each(|devices| devices.typing.hold());
        self.labels.newly_read.clear();
    }

    /// Drops all that has been fed since the last latch, as a recording has it only in the tick that sees it.
    pub fn forget_pending(&mut self) {
        self.pending = self.latched;
        self.pending.iter_mut().for_each(Controls::begin_tick);
        self.devices.iter_mut().for_each(|devices| devices.typing.forget_pending());
    }

    /// Offline every player is, since anyone may pick up a pad.
    pub fn is_connected(&self, player: Player) -> bool {
        (self.online_players == 0 || player.index() < self.online_players) && !self.player(player).end.is_gone
    }

    /// What this tick sees of a player.
    pub fn player(&self, player: Player) -> &Controls {
        &self.latched[player.index()]
    }

    /// The fewest events that, fed in order after the previous tick, make this tick see exactly what it does.
    pub fn latched_events(&self) -> Vec<InputEvent> {
        let mut events = Vec::new();
        for player in Player::ALL {
            self.player(player).changes(&self.buttons, |change| events.push(InputEvent { player, change }));
            let typed = self.devices[player.index()].typing.text().chars().map(Change::Text);
            events.extend(typed.map(|change| InputEvent { player, change }));
        }
        events
    }
}

/// One player's controls over one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Controls {
    start: Resting,
    end: Resting,
    pressed: u64,
    released: u64,
    look: DVec2,
    wheel: f64,
}

/// The part of a player's controls that stays as it is until changed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Resting {
    held: u64,
    sticks: [DVec2; 2],
    /// `None` until the pointer is first placed, so that placing it is no movement.
    pointer: Option<DVec2>,
    is_gone: bool,
}

impl Controls {
    /// True also in the tick of a tap that ended before the tick began.
    pub fn down(&self, button: Button) -> bool {
        (self.end.held | self.pressed) & button.bit() != 0
    }

    pub fn pressed(&self, button: Button) -> bool {
        self.pressed & button.bit() != 0
    }

    pub fn released(&self, button: Button) -> bool {
        self.released & button.bit() != 0
    }

    /// Right and up are 1.
    pub fn dpad(&self) -> (i32, i32) {
        let axis = |plus, minus| i32::from(self.down(plus)) - i32::from(self.down(minus));
        (axis(Button::Right, Button::Left), axis(Button::Up, Button::Down))
    }

    /// Right and up are positive.
    pub fn stick(&self, stick: Stick) -> DVec2 {
        past_dead_zone(self.end.sticks[stick as usize])
    }

    /// In frame pixels from the top left.
    pub fn pointer(&self) -> DVec2 {
        self.end.pointer.unwrap_or_default()
    }

    /// How far the pointer moved since the last tick, in frame pixels, whether or not it is captured.
    pub fn pointer_delta(&self) -> DVec2 {
        self.start.pointer.map_or(DVec2::ZERO, |start| self.pointer() - start) + self.look
    }

    /// Notches turned since the last tick; away from the player is positive.
    pub fn wheel(&self) -> f64 {
        self.wheel
    }

    /// True in the one tick in which the player leaves an online game.
    pub fn has_left(&self) -> bool {
        self.end.is_gone && !self.start.is_gone
    }

    fn begin_tick(&mut self) {
        *self = Self { start: self.end, end: self.end, ..Self::default() };
    }

    fn apply(&mut self, change: Change) {
        match change {
            Change::Press(button) => {
                self.pressed |= button.bit() & !self.end.held;
                self.end.held |= button.bit();
            }
            Change::Release(button) => {
                self.released |= button.bit() & self.end.held;
                self.end.held &= !button.bit();
            }
            Change::Stick(stick, tilt) => self.end.sticks[stick as usize] = tilt,
            Change::Pointer(position) => self.end.pointer = Some(position),
            Change::Look(motion) => self.look += motion,
            Change::Wheel(notches) => self.wheel += notches,
            Change::Text(_) => {}
            Change::Leave => {
                self.released |= std::mem::take(&mut self.end.held);
                (self.end.sticks, self.end.is_gone) = (Default::default(), true);
            }
        }
    }

    fn changes(&self, buttons: &Buttons, mut emit: impl FnMut(Change)) {
        for button in buttons.all() {
            let (was_held, is_held) = (self.start.held & button.bit() != 0, self.end.held & button.bit() != 0);
            let edges = usize::from(self.pressed(button)) + usize::from(self.released(button));
            let (press, release) = (Change::Press(button), Change::Release(button));
            let turns = if was_held { [release, press, release] } else { [press, release, press] };
            let count = if edges == 2 && was_held != is_held { 3 } else { edges };
            turns[..count].iter().copied().for_each(&mut emit);
        }
        for stick in Stick::ALL {
            if self.end.sticks[stick as usize] != self.start.sticks[stick as usize] {
                emit(Change::Stick(stick, self.end.sticks[stick as usize]));
            }
        }
        if self.end.pointer != self.start.pointer {
            emit(Change::Pointer(self.pointer()));
        }
        if self.look != DVec2::ZERO {
            emit(Change::Look(self.look));
        }
        if self.wheel != 0.0 {
            emit(Change::Wheel(self.wheel));
        }
        if self.has_left() {
            emit(Change::Leave);
        }
    }
}
