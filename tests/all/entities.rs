//! Entities, their hierarchy, and the order of a tick.

use serde_json::json;

use crate::support::{Cart, assert_near};

#[test]
fn a_tick_has_one_order() {
    let lua = "local function note(word) print(engine.tick .. word) end
        kinds.k = {init = function(e) note('init ' .. e.name) end, update = function(e) note('update ' .. e.name) end}
        scene.spawn{name = 'early', kind = 'k'}
        function game.init() note('init') end
        function game.update()
          note('update')
          if engine.tick == 1 then scene.spawn{name = 'late', kind = 'k'} else scene.find('early'):despawn() end
        end
        function game.late_update() note('late') end
        function game.draw() note('draw') end";
    let cart =
        Cart::new(lua).with_json("main.json", json!({"veduta": "scene/1", "entities": [{"name": "a", "kind": "k"}]}));
    let want = "0init early|0init a|0init|0late|0draw|1update|1init late|1update a|1update early|1late|1draw|\
                2update|2update a|2update late|2late|2draw";
    assert_eq!(cart.run(2).lines().join("|"), want);
}

#[test]
fn kinds_keep_their_order_as_entities_come_and_go() {
    let lua = "local seen
        kinds.k = {update = function(e)
          assert(e.id > seen and e.state.born < engine.tick) seen, e.state.ticks = e.id, e.state.ticks + 1
          if math.random(9) == 1 then local all = scene.entities() all[math.random(#all)]:despawn() end
          if math.random(9) == 1 then scene.spawn{kind = 'k', state = {born = engine.tick, ticks = 0}} end
        end}
        function game.update() seen = 0 scene.spawn{kind = 'k', state = {born = engine.tick, ticks = 0}} end
        function game.draw()
          for _, e in ipairs(scene.entities()) do assert(e.state.ticks == engine.tick - e.state.born) end
        end";
    Cart::new(lua).run(150).passes();
}

#[test]
fn a_pause_stops_kinds_and_time_but_not_the_game() {
    let lua = "kinds.k = {update = function() print('kind') end} scene.spawn{kind = 'k'}
        function game.update() engine.time_scale = engine.tick == 2 and 0 or 0.5 print(engine.time, engine.dt) end";
    let cart = Cart::new(lua).with("cart.json", r#"{"veduta": "cart/1", "tick_rate": 4}"#);
    assert_eq!(cart.run(3).lines(), ["0.25 0.125", "kind", "0.375 0.0", "0.375 0.125", "kind"]);
}

#[test]
fn values_read_back_as_they_were_written() {
    let lua = "local state = {} state.me = state
        local e = scene.spawn{position = {0.1, 2, 3}, rotation = {0, 725, 0}, tags = {'b', 'a', 'b'}, state = state}
        e.z = 0.3 e:move(0, 1, 0) e:add_tag('c') e:remove_tag('b')
        print(e.x == 0.1, e.y, e.z == 0.3, (select(2, e:rotation())), table.concat(e:tags()), e.state == state)
        print(e == scene.tagged('c')[1], #scene.tagged('b'), e.name, e.kind, e.parent, e.hitbox)";
    assert_eq!(Cart::new(lua).run(0).lines(), ["true 3.0 true 725.0 ac true", "true 0 nil static nil nil"]);
}

#[test]
fn world_positions_follow_every_change_above() {
    let lua = "local top = scene.spawn{position = {1, 0, 0}}
        local middle = scene.spawn{parent = top, position = {0, 0, 1}}
        local tip = scene.spawn{parent = middle, position = {0, 0, 1}}
        print(tip:world_position())
        top:set_rotation(0, 90, 0) print(tip:world_position())
        middle:set_scale(1, 1, 3) print(tip:world_position())
        tip.parent = top print(tip:world_position())
        top.y = 5 print(tip:world_position())";
    let want = [1, 0, 2, 3, 0, 0, 5, 0, 0, 2, 0, 0, 2, 5, 0].map(f64::from);
    assert_near(&Cart::new(lua).run(0).numbers().concat(), &want, 1e-5);
}

#[test]
fn the_despawned_keep_little_and_take_their_children() {
    let lua =
        "local e = scene.spawn{name = 'coin', tags = {'t'}, state = {worth = 5}} local child = scene.spawn{parent = e}
        e:despawn() print(e.alive, child.alive, scene.find('coin'), #scene.tagged('t'))
        function game.update()
          local heir = scene.spawn{}
          print(e.id, e.name, e.state.worth, child.alive, heir.id, heir.state.worth, (pcall(e.move, e, 1, 0, 0)))
          print(e.x)
        end";
    let ran = Cart::new(lua).run(1).fails_with(&["main.lua:6", "entity \"coin\" has been despawned"]);
    assert_eq!(ran.stdout.replace('\t', " "), "false true nil 0\n1 coin 5 false 3 nil false\n");
}

#[test]
fn boxes_that_only_touch_do_not_overlap() {
    let lua = "local function cube(x) return scene.spawn{position = {x, 0, 0}, hitbox = {{0, 0, 0}, {0.2, 1, 1}}, tags = {'t'}} end
        local a, b = cube(0.1), cube(0.3)
        print(#a:overlapping('t')) b.x = 0.29 print(#a:overlapping('t'), #a:overlapping('other'))
        b:set_rotation(0, 90, 0) print(b:bounds())";
    assert_near(&Cart::new(lua).run(0).numbers().concat(), &[0.0, 1.0, 0.0, 0.29, 0.0, -0.2, 1.29, 1.0, 0.0], 1e-5);
}

#[test]
fn mistakes_say_what_to_write() {
    for (lua, hint) in [
        ("e.visable = false", "did you mean \"visible\""),
        ("e.health = 3", "e.state.health"),
        ("e.id = 3", "read only"),
        ("e.move(1, 2, 3)", "with a colon"),
        ("e:move(1, 0/0, 3)", "argument 2 (y): expected a finite number"),
        ("e:move(3e38, 0, 0) e:move(3e38, 0, 0)", "too large"),
        ("scene.spawn{parent = e}.x = 1 e.parent = e:children()[1]", "cycle"),
        ("scene.spawn{kind = 'coin'}", "kinds.coin = {}"),
        ("scene.spawn{postion = {0, 0, 0}}", "did you mean \"position\""),
        ("e.hitbox = {{1, 0, 0}, {0, 1, 1}}", "write [[0, 0, 0], [1, 1, 1]]"),
        ("engine.time_scale = -1", "from 0"),
        ("engine.tick = 1", "read only"),
    ] {
        Cart::new(&format!("local e = scene.spawn{{}}\n{lua}")).run(0).fails_with(&["main.lua:2", hint]);
    }
}

#[test]
fn a_spawn_that_fails_leaves_nothing() {
    let lua = "print((pcall(scene.spawn, {name = 'a', tags = {'t'}, model = 'none'})), #scene.entities(), scene.find('a'), #scene.tagged('t'))";
    assert_eq!(Cart::new(lua).run(0).lines(), ["false 0 nil 0"]);
}

#[test]
fn numbers_read_back_as_they_were_written() {
    let lua =
        "mesh.model('m', {bones = {{name = 'b'}}, parts = {{shape = 'sphere', radius = 1}}, animations = {a = {}}})
        local e = scene.spawn{model = 'm', hitbox = {{-0.1, 0, 0}, {0.3, 1, 1}}}
        e.anim_blend = 0.3
        print(e.hitbox[1][1], e.hitbox[2][1], e.anim_blend, e:add_layer('top', {anim = 'a', weight = 0.7}).weight)
        e.anim_blend = {0.1, 0.2}
        print(table.unpack(e.anim_blend))";
    assert_eq!(Cart::new(lua).run(0).numbers().concat(), [-0.1, 0.3, 0.3, 0.7, 0.1, 0.2]);
}
