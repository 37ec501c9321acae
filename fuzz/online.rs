//! The fuzz targets for playing online. Their bytes are messages, each after a byte of its length.

use std::borrow::Cow;
use std::cell::Cell;
use std::rc::Rc;

use crate::game::{Cart, Game, Options};
use crate::online::{Departure, Entry, Join, Member, Notice, Progress, Report, Rollback, Room, decode};
use crate::recording::{Observer, Playthrough, Recorder};
use crate::saves::Saves;
use crate::source::{Faults, Files};

const READ_ALL: &[u8] = b"save.read('it')
function game.update()
  for p = 1, 4 do
    input.typing(true, p)
    last = {input.label('a', p), input.text(p), input.wheel(p), input.pointer_delta(p), input.stick('left', p)}
    if input.pressed('a', p) then engine.freeze(0.05) end
    assert(not input.down('start', p))
    if input.down('select', p) then engine.quit() end
  end
end";

fn messages(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let length = usize::from(*bytes.split_off_first()?);
        bytes.split_off(..length.min(bytes.len()))
    })
}

/// With a count of the reports that have been passed on.
#[derive(PartialEq)]
struct Seat(u8, Rc<Cell<usize>>);

impl Member for Seat {
    fn send(&self, message: &[u8]) {
        let notice: Notice = decode(message).expect("a room sends only notices");
        self.1.set(self.1.get() + usize::from(matches!(notice, Notice::From(..))));
    }

    fn dismiss(&self, _: String) {}
}

/// A server's side. A message's first byte is whose it is, and whether that player joins, reports, leaves or waits.
pub fn rooms(bytes: &[u8]) -> bool {
    let (mut room, passed_on, mut has_joined) = (None, Rc::new(Cell::new(0)), [false; 8]);
    for (first, message) in messages(bytes).filter_map(<[u8]>::split_first) {
        let seat = Seat(first & 7, Rc::clone(&passed_on));
        match (first >> 3 & 3, &mut room) {
            (0, _) if !std::mem::replace(&mut has_joined[usize::from(seat.0)], true) => {
                _ = Join::read(message)
                    .map(|join| room.get_or_insert_with(|| Room::new(join.clone())).join(seat, &join));
            }
            (1, Some(room)) => room.receive(&seat, message),
            (2, Some(room)) => room.leave(&seat, Departure::Lost),
            (3, Some(room)) => (0..1 << (first >> 5)).for_each(|_| room.pass_second()),
            _ => {}
        }
        room.take_if(|room| room.is_empty());
    }
    passed_on.get() > 1
}

/// The side of player 2 of 3, with a server that may say anything. What is no notice plays a tick for each byte.
pub fn peers(bytes: &[u8]) -> bool {
    let mut messages = messages(bytes);
    let Some(Ok(ref first @ Report::Setup(ref setup))) = messages.next().map(decode) else { return false };
    let Ok(saves) = setup.saves() else { return false };
    let files = Files::from_memory("fuzz", [("main.lua".into(), Cow::Borrowed(READ_ALL))].into());
    let cart = Cart::load(files, &mut Faults::default()).expect("the cart is sound");
    let saves = Saves::default().with_presets(&saves);
    let options = Options { seed: setup.seed, scene: setup.scene.clone(), saves, ..Options::default() };
    let Ok(mut game) = Game::start(&cart, options) else { return false };
    game.world_mut().input.online_players = 3;
    let (mut progress, mut recorder) = (Progress::new(3), Recorder::new(cart.files.clone(), setup.seed, None));
    progress.admit(0, first).expect("player 1 gives the setup");
    let mut rollback = Rollback::new(&game, 1, progress, Observer::default(), None);
    let mut take = |message: &[u8]| match decode(message) {
        Ok(Notice::From(player, report)) => rollback.receive(player.into(), report).ok(),
        Ok(Notice::Left(player, _)) => rollback.let_go(player.into()).ok(),
        _ => message.iter().take(24).try_for_each(|&byte| {
            let own = |_| Vec::from_iter((byte & 1 == 1).then_some(Entry::Wheel(1.0)));
            rollback.advance(&mut game, own).expect("nothing that was admitted stops a game");
            std::iter::from_fn(|| rollback.take_confirmed()).try_for_each(|confirmed| {
                recorder.add(confirmed.seen, &game);
                confirmed.ending.is_none().then_some(())
            })
        }),
    };
    messages.try_for_each(&mut take);
    let recording = Playthrough::parse("it.json", recorder.text("it.json".as_ref()).as_bytes());
    recording.expect("what was admitted can be recorded").ticks > 0
}
