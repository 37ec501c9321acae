//! Callbacks that never run, and assignments that change nothing.

use super::staged;

#[test]
fn a_function_that_was_meant_as_a_callback_is_reported() {
    for (lua, words) in [
        ("kinds.foe = {draw = function() end} function game.draw() end", "kinds.foe.draw; a kind has only init and"),
        ("kinds.foe = {} function kinds.foe.late_update() end", "call it from game.late_update"),
        ("kinds.foe = {on_update = function() end}", "did you mean kinds.foe.update?"),
        ("kinds.foe = {on_collision = function() end}", "e:overlapping"),
        ("kinds.foe = {draw = function() end} local ui = {} function ui.draw() end ui.draw()", "kinds.foe.draw"),
        ("function game.load() end scene.load('main')", "game.load; did you mean game.init?"),
        ("game.lateUpdate = function() end", "did you mean game.late_update?"),
        ("function game.keypressed() end", "`input`"),
        ("function _update() end", "the global function _update; did you mean game.update?"),
        ("function draw() end", "did you mean game.draw?"),
        ("function TIC() end", "did you mean game.update?"),
    ] {
        staged(lua).always_warns(&["main.lua:2: the console never calls", words]);
    }
    for (lua, words) in [
        ("local foe = {} function foe.draw() end kinds.foe = foe", "kinds.foe.draw"),
        ("local function f() end game.start = f", "game.start"),
        ("local game = {} function game.update() end return game", "game.update of a `local game`"),
    ] {
        staged(lua).run(2).warns_once(&["main.lua:2", words]);
    }
}

#[test]
fn one_that_the_cart_may_call_itself_is_correct() {
    for lua in [
        "kinds.foe = {draw = function() end} function game.scene_loaded() kinds.foe.draw() end",
        "kinds.foe = {draw = function() end} function game.draw() local kind = kinds[e.kind] _ = kind and kind.draw end",
        "local foe = {} function foe.draw() end kinds.foe = foe function game.draw() foe.draw() end",
        "function game.load() end function game.init() game.load() end",
        "function game.start() end function game.scene_loaded() local step = 'start' game[step]() end",
        "function _update() end game.update = _update",
        "local function draw() end local update function update() end",
        "local game = {} function game.update() end _G.game = game",
        "function game.reset() end function helper() end local t = {draw = function() end}",
        "local function f() end game.update = f function game.updates() end",
    ] {
        staged(lua).never_warns();
    }
}

#[test]
fn a_write_that_changes_nothing_is_reported() {
    for (lua, words) in [
        ("scene.light.direction[1] = 1", "only a copy of `direction`"),
        ("camera.get().fov = 30", "camera.set{fov"),
        ("camera.position = {0, 1, 2} print(e:position())", "never reads camera.position"),
        ("local dialogue = require('dialogue') dialogue.speed = 9", "give options to dialogue.play"),
        ("sound.volume = 0.5", "nothing reads sound.volume"),
        ("if false then local walker = locomotion.new(e) walker.sped = 2 end", "did you mean walker.speed?"),
    ] {
        staged(&format!("function game.update() {lua} end")).always_warns(&["main.lua:2", words]);
    }
    let setup = "e.light, e.trail, e.particles, e.anim_blend = {}, {color = {0, 1}}, {}, {0, 0}
        e.hitbox = {{0, 0, 0}, {1, 1, 1}} local sun = scene.light";
    for (lua, field) in [
        ("sun.direction[2] = sun.direction[2] - 1", "direction"),
        ("e.light.offset[1], e.x = 1, 2", "offset"),
        ("e.trail.color[1] = '#fff'", "color"),
        ("e.hitbox[2][2] = 0.5", "hitbox"),
        ("e.anim_blend[1] = 1", "anim_blend"),
        ("e.particles.rate = 5", "particles"),
        ("e.body = {} e.body.drag = 5", "body"),
        ("scene.gravity[2] = -3", "gravity"),
    ] {
        let cart = staged(&format!("{setup}\nfunction game.update() {lua} end"));
        cart.run(9).warns_once(&["main.lua:4", &format!("only a copy of `{field}`")]);
    }
}

#[test]
fn a_copy_can_be_changed_and_assigned_and_a_module_can_hold_the_carts_values() {
    for lua in [
        "local d = scene.light.direction d[1] = 1 assert(scene.light.direction[1] ~= 1) scene.light.direction = d",
        "e.hitbox = {{0, 0, 0}, {1, 1, 1}}\nlocal own = {hitbox = e.hitbox}\nown.hitbox[2][2] = e.hitbox[2][2] / 2",
        "camera.shake = 1 function game.draw() print(camera.shake) end",
        "camera.target = e function game.draw() print(camera.target.x) end",
        "local camera = {} camera.fov = 30",
        "local function aim(camera) camera.fov = 30 end aim({})",
        "function hud.bar() end",
    ] {
        staged(lua).never_warns();
    }
}
