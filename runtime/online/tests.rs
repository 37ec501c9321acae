//! Whole rooms in one thread, over wires that hold each message back for some ticks.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use super::progress::MOST_LEAD;
use super::*;
use crate::game::{Cart, Game, Options};
use crate::recording::Observer;
use crate::source::{Faults, Files};
use crate::world::input::{Button, Change, InputEvent, Player};
use crate::world::sound::{LateSounds, Stereo};

const A: u8 = 4;
const WATCH: &str = "local e, presses = scene.spawn{}, 0
    function game.player_left(player) print('left', player, engine.tick) end
    function game.update()
      for p = 1, 4 do
        e.x = e.x + p * input.stick('left', p)
        if input.pressed('a', p) then presses = presses + p * math.random(100) end
        if input.released('a', p) then print('released', p, engine.tick) end
      end
      print(engine.tick, e.x, presses)
    end";

fn cart(files: &[(&str, &str)]) -> Cart {
    let files = files.iter().map(|(path, text)| (path.to_string(), text.as_bytes().to_vec().into()));
    Cart::load(Files::from_memory("game", files.collect()), &mut Faults::default()).unwrap()
}

/// A message, or the reason for a dismissal.
type Sent = Result<Vec<u8>, String>;

#[derive(Clone, Default)]
struct Wire(Rc<RefCell<Vec<Sent>>>);

impl PartialEq for Wire {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Member for Wire {
    fn send(&self, message: &[u8]) {
        self.0.borrow_mut().push(Ok(message.into()));
    }

    fn dismiss(&self, reason: String) {
        self.0.borrow_mut().push(Err(reason));
    }
}

impl Wire {
    fn take(&self) -> Vec<Result<Notice, String>> {
        self.0.take().into_iter().map(|message| message.map(|bytes| decode(&bytes).unwrap())).collect()
    }

    fn reason(&self) -> Option<String> {
        self.take().into_iter().find_map(Result::err)
    }
}

fn full_room(players: u8) -> (Room<Wire>, Vec<Wire>) {
    let join = Join::new(&cart(&[("main.lua", "")]), Some(players));
    let (mut room, wires) = (Room::new(join.clone()), (0..players).map(|_| Wire::default()).collect::<Vec<_>>());
    wires.iter().for_each(|wire| room.join(wire.clone(), &join).unwrap());
    room.receive(&wires[0], &encode(&Report::Setup(Setup::default())));
    wires.iter().for_each(|wire| drop(wire.take()));
    (room, wires)
}

fn tick_of(entries: Vec<Entry>) -> Vec<u8> {
    encode(&Report::Tick { entries, lags: [0; 4] })
}

struct Machine {
    game: Game,
    rollback: Rollback,
    /// Each with the step in which it reaches the room.
    outgoing: VecDeque<(u32, Vec<u8>)>,
    lines: Vec<String>,
    heard: Vec<Stereo>,
    ending: Option<Ending>,
}

struct Table {
    room: Room<Wire>,
    wires: Vec<Wire>,
    machines: Vec<Machine>,
    step: u32,
}

impl Table {
    /// One player for each last tick.
    fn new(lua: &str, last_ticks: &[u64]) -> Self {
        let (room, wires) = full_room(last_ticks.len() as u8);
        let machine = |(player, &last): (usize, &u64)| {
            let game = Game::prepare(&cart(&[("main.lua", lua)]), Options::default()).unwrap();
            game.world_mut().input.online_players = last_ticks.len();
            game.world_mut().mixer.listen();
            game.load().unwrap();
            game.world_mut().take_sound();
            let mut progress = Progress::new(last_ticks.len());
            progress.admit(0, &Report::Setup(Setup::default())).unwrap();
            let mut rollback = Rollback::new(&game, player, progress, Observer::default(), Some(last));
            rollback.late_sounds = Some(LateSounds::default());
            Machine { game, rollback, outgoing: VecDeque::new(), lines: Vec::new(), heard: Vec::new(), ending: None }
        };
        Self { room, wires, machines: last_ticks.iter().enumerate().map(machine).collect(), step: 0 }
    }

    fn step(&mut self, delay: &mut impl FnMut() -> u32, entries: &impl Fn(usize, u64) -> Vec<Entry>) {
        self.step += 1;
        for (player, (own, wire)) in self.machines.iter_mut().zip(&self.wires).enumerate() {
            for notice in wire.take().into_iter().filter(|_| own.ending.is_none()) {
                match notice.unwrap() {
                    Notice::From(from, report) => own.rollback.receive(from.into(), report).unwrap(),
                    Notice::Left(leaver, _) => own.rollback.let_go(leaver.into()).unwrap(),
                    other => panic!("{other:?}"),
                }
            }
            if own.ending.is_none() {
                own.heard.extend(
                    own.rollback.advance(&mut own.game, |tick| entries(player, tick)).unwrap().unwrap_or_default(),
                );
                while let Some(confirmed) = own.rollback.take_confirmed() {
                    own.lines
                        .extend(confirmed.outputs.lines.iter().map(|line| String::from_utf8_lossy(line).into_owned()));
                    own.ending = confirmed.ending;
                }
                own.ending = own.ending.take().or(own.rollback.desync().cloned());
                own.outgoing.extend(own.rollback.take_reports().iter().map(|it| (self.step + delay(), encode(it))));
            }
            while let Some((_, message)) = own.outgoing.pop_front_if(|(due, _)| *due <= self.step) {
                self.room.receive(wire, &message);
            }
            if own.ending.is_some() && own.outgoing.is_empty() {
                self.room.leave(wire, Departure::Quit);
            }
        }
    }

    fn play(mut self, mut delay: impl FnMut() -> u32, entries: impl Fn(usize, u64) -> Vec<Entry>) -> Vec<Machine> {
        while self.machines.iter().any(|machine| machine.ending.is_none()) {
            self.step(&mut delay, &entries);
            assert!(self.step < 20_000, "the game is stuck");
        }
        self.machines
    }
}

/// What one machine prints when it is given everyone's inputs on time.
fn offline(lua: &str, last_ticks: &[u64], entries: impl Fn(usize, u64) -> Vec<Entry>) -> Vec<String> {
    let lines = Rc::new(RefCell::new(Vec::new()));
    let kept = Rc::clone(&lines);
    let printer = Box::new(move |line: &[u8]| {
        kept.borrow_mut().push(String::from_utf8_lossy(line).into_owned());
        true
    });
    let mut game = Game::start(&cart(&[("main.lua", lua)]), Options { printer, ..Options::default() }).unwrap();
    for tick in 1..=*last_ticks.iter().max().unwrap() {
        for (player, &last) in Player::ALL.into_iter().zip(last_ticks) {
            let input = &mut game.world_mut().input;
            entries(player.index(), tick).iter().filter(|_| tick <= last).for_each(|entry| entry.feed(player, input));
            (tick == last + 1).then(|| input.feed(InputEvent { player, change: Change::Leave }));
        }
        game.tick().unwrap();
    }
    lines.take()
}

fn busy_hands(player: usize, tick: u64) -> Vec<Entry> {
    let mut random = fastrand::Rng::with_seed(tick << 2 | player as u64);
    let all = [Entry::Press(A), Entry::Release(A), Entry::LeftStick([random.f64(), 0.0])];
    all.into_iter().filter(|_| random.u8(..8) == 0).collect()
}

fn press_at(who: usize, when: u64) -> impl Fn(usize, u64) -> Vec<Entry> {
    move |player, tick| Vec::from_iter((player == who && tick == when).then_some(Entry::Press(A)))
}

#[test]
fn every_machine_prints_what_one_would_whatever_the_delays_and_whoever_leaves() {
    for seed in 0..24 {
        let mut random = fastrand::Rng::with_seed(seed);
        let last_ticks: Vec<u64> = (0..2 + seed % 3).map(|_| [150, random.u64(1..150)][random.usize(..2)]).collect();
        let (least, expected) = (random.u32(..10), offline(WATCH, &last_ticks, busy_hands));
        let delay = || least + if random.u8(..20) == 0 { random.u32(..40) } else { random.u32(..3) };
        for (machine, last) in Table::new(WATCH, &last_ticks).play(delay, busy_hands).iter().zip(&last_ticks) {
            let end = expected.iter().position(|line| line.starts_with(&format!("{last}\t"))).unwrap();
            assert_eq!((&machine.lines[..], &machine.ending), (&expected[..=end], &Some(Ending::Over)), "seed {seed}");
        }
    }
}

#[test]
fn a_leaver_is_announced_in_the_tick_after_its_last_and_lets_go() {
    let machines = Table::new(WATCH, &[30, 9, 9]).play(|| 5, press_at(1, 3));
    let news: Vec<_> = machines[0].lines.iter().filter(|line| line.starts_with(char::is_alphabetic)).collect();
    assert_eq!(news, ["left\t2\t10", "left\t3\t10", "released\t2\t10"]);
    assert!(machines[0].rollback.replayed_ticks > 0);
}

#[test]
fn an_error_or_a_quit_that_was_only_guessed_never_happens() {
    for end in ["error('boom')", "engine.quit()"] {
        let lua = format!("function game.update() if engine.tick == 21 and not input.down('a', 2) then {end} end end");
        let spared = Table::new(&lua, &[60, 60]).play(|| 8, press_at(1, 20));
        assert!(spared.iter().all(|it| it.ending == Some(Ending::Over) && it.game.world().clock.tick == 60), "{end}");
        for machine in Table::new(&lua, &[60, 60]).play(|| 8, press_at(1, 22)) {
            let has_failed = matches!(&machine.ending, Some(Ending::Fault(why)) if why.to_string().contains("boom"));
            assert_eq!((machine.game.world().clock.tick, has_failed), (21, end.contains("boom")));
        }
    }
}

#[test]
fn a_difference_in_lua_alone_is_found_by_both_within_a_second() {
    let lua = "local hidden = {score = 0} function game.update() if engine.headless then hidden.score = 1 end end";
    let mut table = Table::new(lua, &[600, 600]);
    table.machines[1].game.world_mut().is_headless = false;
    (0..60).for_each(|_| table.step(&mut || 9, &|_, _| Vec::new()));
    let found = Some(Ending::Desync { tick: 15, part: "a value in Lua" });
    assert!(table.machines.iter().all(|machine| machine.ending == found));
}

#[test]
fn a_checksum_sees_an_entitys_state_and_not_the_collector_or_a_tables_history() {
    let of = |lua: &str| Game::start(&cart(&[("main.lua", lua)]), Options::default()).unwrap().checksum();
    let plain = of("t = {1, 2, a = 3} scene.spawn{}.state.hp = 1");
    let roundabout = "t = {} for i = 99, 1, -1 do t[i] = i end for i = 3, 99 do t[i] = nil end t.a = 3
        scene.spawn{}.state.hp = 1 collectgarbage()";
    assert_eq!(of(roundabout), plain);
    for other in ["t = {2, 1, a = 3} scene.spawn{}.state.hp = 1", "t = {1, 2, a = 3} scene.spawn{}.state.hp = 2"] {
        assert_ne!(of(other), plain);
    }
}

#[test]
fn a_short_sound_that_is_learnt_of_late_is_heard_whole_and_once() {
    let lua = "function game.update()
        if input.pressed('a', 2) then sound.note(69, 0.05, {wave = 'square'}) end end";
    let wiggle = |player, tick| [press_at(1, 20)(player, tick), vec![Entry::Wheel(1.0)]].concat();
    let machines = Table::new(lua, &[80, 80]).play(|| 9, wiggle);
    let sounding =
        |machine: &Machine| machine.heard.iter().copied().filter(|frame| frame[0] != 0.0).collect::<Vec<_>>();
    let first = |machine: &Machine| machine.heard.iter().position(|frame| frame[0] != 0.0).unwrap() / 800;
    assert!(sounding(&machines[1]).len() >= 2000 && first(&machines[0]) > first(&machines[1]) + 3);
    assert!(sounding(&machines[0]) == sounding(&machines[1]));
}

#[test]
fn each_player_hears_from_its_own_camera_and_all_find_the_same_voices_playing() {
    let lua = "local voices = {}
        function game.update()
          local x = engine.tick % 2 == 0 and 100 or -3
          voices[#voices + 1] = sound.note(69, 9, {at = {x, 0, 0}, range = 9, delay = 0.1})
          for i = #voices, 1, -1 do if not voices[i].playing then print(i) table.remove(voices, i) end end
        end
        function game.view(player)
          local x = player == 1 and 0 or 97
          camera.set{position = {x, 0, 0}, target = {x, 0, -1}}
        end";
    let machines = Table::new(lua, &[90, 90]).play(|| 5, |_, _| vec![Entry::Wheel(1.0)]);
    let sides = |machine: &Machine| [0, 1].map(|side| machine.heard.iter().any(|frame| frame[side] != 0.0));
    assert_eq!([sides(&machines[0]), sides(&machines[1])], [[true, false], [false, true]]);
    assert!(!machines[0].lines.is_empty() && machines[0].lines == machines[1].lines);
}

#[test]
fn seats_go_in_the_order_of_joining_and_close_up_before_the_start() {
    let join = Join::new(&cart(&[("main.lua", "")]), Some(3));
    let (mut room, wires) = (Room::new(join.clone()), [(); 5].map(|()| Wire::default()));
    wires[..2].iter().for_each(|wire| room.join(wire.clone(), &join).unwrap());
    room.leave(&wires[0], Departure::Lost);
    assert!(room.join(wires[2].clone(), &Join { players: Some(2), ..join.clone() }).unwrap_err().contains("for 3"));
    wires[2..4].iter().for_each(|wire| room.join(wire.clone(), &Join { players: None, ..join.clone() }).unwrap());
    for (player, wire) in (0..).zip(&wires[1..4]) {
        assert_eq!(wire.take().pop(), Some(Ok(Notice::Start { player, players: 3 })));
    }
    assert!(room.join(wires[4].clone(), &join).unwrap_err().contains("full"));
    room.leave(&wires[1], Departure::Quit);
    assert!(wires[2].reason().unwrap().contains("player 1 has left") && room.is_empty());
}

#[test]
fn whoever_holds_the_room_up_is_dropped_and_those_who_wait_for_it_are_not() {
    let (mut room, wires) = full_room(3);
    [0, 1, 2, 0, 2].into_iter().for_each(|player| room.receive(&wires[player], &tick_of(Vec::new())));
    (0..10).for_each(|_| room.pass_second());
    assert!(wires.iter().all(|wire| wire.reason().is_none()));
    room.pass_second();
    assert!(wires[1].reason().unwrap().contains("silent"));
    assert_eq!(wires[0].take(), [Ok(Notice::Heartbeat), Ok(Notice::Left(1, Departure::Silent))]);
}

#[test]
fn nonsense_reaches_nobody_and_its_sender_is_told_why() {
    let racing = vec![tick_of(Vec::new()); MOST_LEAD as usize + 1];
    let cases = [
        (vec![vec![0xff; 9]], "not Marrow's"),
        (vec![tick_of(vec![Entry::LeftStick([f64::NAN, 0.0])])], "no device"),
        (vec![tick_of(vec![Entry::Press((Button::STANDARD.len() + Button::MOST_OWN) as u8)])], "no device"),
        (vec![tick_of(vec![Entry::Label(A, "\x1b[2J".into())])], "no device"),
        (vec![encode(&Report::Setup(Setup::default()))], "out of turn"),
        (vec![encode(&Report::Checksum { tick: u32::MAX, sum: 0 })], "out of turn"),
        (racing, "ahead"),
    ];
    for (messages, words) in cases {
        let (mut room, wires) = full_room(2);
        messages.iter().for_each(|message| room.receive(&wires[1], message));
        assert!(wires[1].reason().unwrap().contains(words), "{words}");
        assert_eq!(wires[0].take()[messages.len() - 1..], [Ok(Notice::Left(1, Departure::Nonsense))], "{words}");
    }
}

#[test]
fn a_cart_is_known_by_what_decides_its_run() {
    let of = |files: &[(&str, &str)]| Join::new(&cart(files), None).checksum;
    let plain = of(&[("main.lua", "a = 1\nb = 2\n")]);
    let scenario = ("win.json", r#"{"veduta": "scenario/1", "ticks": 1}"#);
    assert_eq!(of(&[("main.lua", "\u{feff}a = 1\r\nb = 2\r\n"), scenario, ("notes.txt", "x")]), plain);
    assert_ne!(of(&[("main.lua", "a = 1\nb = 3\n")]), plain);
    assert_ne!(of(&[("main.lua", "a = 1\nb = 2\n"), ("levels.json", "[1]")]), plain);
}

/// The walk is over Lua's own memory, so it must meet real heaps, with the collector at every stage.
#[test]
fn every_built_in_cart_stays_in_step_with_itself_however_often_it_is_checked() {
    for name in crate::source::built_in::carts().filter(|name| !["crowd", "fenlight"].contains(name)) {
        let cart = Cart::load(Files::built_in(name), &mut Faults::default()).unwrap();
        let [mut often, mut once] = [(); 2].map(|()| Game::start(&cart, Options::default()).unwrap());
        for _ in 0..20 {
            often.checksum();
            often.tick().and(once.tick()).unwrap();
        }
        assert_eq!((often.checksum(), often.digest()), (once.checksum(), once.digest()), "{name}");
    }
}
