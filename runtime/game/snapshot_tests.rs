use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::{Value, json};

use super::tests::{play, play_with};
use super::{Game, Options};
use crate::saves::{SaveError, SaveStore, Saves, format};

/// What the next tick prints.
fn tick(game: &mut Game) -> String {
    game.script.hold_outputs();
    game.tick().unwrap_or_else(|faults| panic!("{faults}"));
    game.script.release_outputs().lines.iter().map(String::from_utf8_lossy).collect()
}

const COUNTER: &str = "local next = coroutine.wrap(function() for n = 1, math.huge do coroutine.yield(n * n) end end)
    local kept = {}
    function game.update() kept[#kept + 1] = ('x'):rep(engine.tick * 100) print(next(), #kept) end";

#[test]
fn snapshots_are_restored_in_any_order_any_number_of_times_and_compressed() {
    let mut game = play(COUNTER);
    let mut snapshots = Vec::new();
    for _ in 0..40 {
        snapshots.push(game.script.snapshot().unwrap());
        tick(&mut game);
    }
    let size = snapshots[30].size();
    snapshots.iter_mut().step_by(2).for_each(crate::script::Snapshot::compress);
    assert!(snapshots[30].size() < size / 2);
    let mut random = fastrand::Rng::with_seed(1);
    for then in std::iter::repeat_with(|| random.usize(..40)).take(100) {
        game.script.restore(&snapshots[then]).unwrap();
        assert_eq!(tick(&mut game), format!("{}\t{}", (then + 1).pow(2), then + 1));
    }
}

#[test]
fn looking_at_an_entity_leaves_lua_as_it_was() {
    let game = play("scene.spawn{name = 'e', light = {}, state = {a = {1}}}");
    let (entity, before) = (game.world().entity_named("e").unwrap(), game.script.fingerprint());
    let seen = game.script.look_without_effect(|paused| paused.entity(entity).unwrap().to_json());
    assert_eq!((&seen["state"], game.script.fingerprint()), (&json!({"a": [1]}), before));
}

#[test]
fn a_snapshot_of_another_game_is_refused() {
    let (one, mut other) = (play(COUNTER), play(COUNTER));
    assert!(other.script.restore(&one.script.snapshot().unwrap()).is_err());
    assert_eq!(tick(&mut other), "1\t1");
}

#[test]
fn a_game_that_has_failed_plays_again_from_before() {
    for failure in ["error('no')", "scene.spawn{model = 'none'}", "local text = ('x'):rep(1 << 30)"] {
        let mut game =
            play(&format!("function game.update() print(engine.tick) if engine.tick == 2 then {failure} end end"));
        let start = game.script.snapshot().unwrap();
        let mut messages = Vec::new();
        for _ in 0..2 {
            assert_eq!(tick(&mut game), "1");
            messages.push(game.tick().unwrap_err().to_string());
            game.script.restore(&start).unwrap();
        }
        assert_eq!(messages[0], messages[1]);
    }
}

#[test]
fn more_references_than_ever_before_do_not_spoil_an_earlier_snapshot() {
    let lua = "function game.update()
        local many = {} for i = 1, 3000 * engine.tick do many[i] = {} end
        print(scene.name(table.unpack(many)), #many)
      end";
    let mut game = play(lua);
    let start = game.script.snapshot().unwrap();
    for _ in 0..2 {
        assert_eq!([tick(&mut game), tick(&mut game)], ["nil\t3000", "nil\t6000"]);
        game.script.restore(&start).unwrap();
    }
}

#[derive(Clone, Default)]
struct Disk(Rc<RefCell<BTreeMap<String, Value>>>);

impl SaveStore for Disk {
    fn read(&mut self, slot: &str) -> Result<Option<Value>, SaveError> {
        Ok(self.0.borrow().get(slot).cloned())
    }

    fn replace(&mut self, slot: &str, bytes: Option<&[u8]>) -> Result<(), SaveError> {
        match bytes {
            Some(bytes) => self.0.borrow_mut().insert(slot.into(), format::decode(bytes).unwrap()),
            None => self.0.borrow_mut().remove(slot),
        };
        Ok(())
    }

    fn names(&self) -> Vec<String> {
        self.0.borrow().keys().cloned().collect()
    }

    fn take_warnings(&mut self) -> Vec<String> {
        Vec::new()
    }
}

#[test]
fn a_game_that_goes_back_sees_its_saves_as_they_were_and_the_disk_keeps_the_latest() {
    let lua = "function game.update()
        local coins = save.read('purse').coins
        print(coins, save.read('old') ~= nil)
        save.write('purse', {coins = coins + 1}) save.delete('old')
      end";
    let disk = Disk::default();
    disk.0.borrow_mut().extend([("purse".into(), json!({"coins": 10})), ("old".into(), json!({"a": 1}))]);
    let on_disk = || json!(*disk.0.borrow());
    let mut game = play_with(lua, Options { saves: Saves::in_store(disk.clone()), ..Options::default() });
    let start = game.script.snapshot().unwrap();
    (0..3).for_each(|_| game.tick().unwrap());
    game.script.restore(&start).unwrap();
    assert_eq!([tick(&mut game), tick(&mut game)], ["10\ttrue", "11\tfalse"]);
    assert_eq!(on_disk(), json!({"purse": {"coins": 13}}));

    game.script.hold_outputs();
    game.tick().unwrap();
    game.tick().unwrap();
    game.script.emit(&game.script.release_outputs());
    assert_eq!(on_disk(), json!({"purse": {"coins": 14}}));
}
