//! Tags, entities, events, layers, slots, parts and materials.

use serde_json::json;

use super::{arm, staged};
use crate::support::json::scene;
use crate::support::{Cart, Ran, console, repository};

fn every_tick(lua: &str) -> Cart {
    staged(&format!("function game.update() {lua} end"))
}

#[test]
fn a_misspelt_lookup_is_reported_once_with_the_nearest_name() {
    for (lua, wrong, meant) in [
        ("e:in_event('strkie')", "strkie", "strike"),
        ("e:in_event('thdu')", "thdu", "thud"),
        ("kinds.bat = {update = function(it) return it.anim == 'idel' end}", "idel", "idle"),
        ("local function f(e) end local it = scene.spawn{} print(it.model == 'amr')", "amr", "arm"),
        ("e:slide(math.min(0, 1), -1, 0, 'soild', {step = 0.1})", "soild", "solid"),
        ("e.ground = 'Solid'", "Solid", "solid"),
        ("e.anim, e.collides = 'idle', 'sold'", "sold", "solid"),
        ("nav.path(0, 0, 1, 1, {radius = 1, avoid = 'solids'})", "solids", "solid"),
        ("scene.raycast(0, 0, 0, 0, -1, 0, {tag = 'slid'})", "slid", "solid"),
        ("scene.overlap_capsule(0, 0, 0, 1, 1, 1, 1, 'feo')", "feo", "foe"),
        ("e:overlapping 'foes'", "foes", "foe"),
        ("e:has_tag([[feo]])", "feo", "foe"),
        ("e:remove_tag('feo') --[[ e:add_tag('feo') ]]", "feo", "foe"),
        ("scene.tagged('feo')", "feo", "foe"),
        ("scene.find('hreo')", "hreo", "hero"),
        ("scene.spawn{name = 'imp', tags = {'hot'}} scene.find('ipm')", "ipm", "imp"),
        ("e:add_layer('wave', {anim = 'idle'}) e:remove_layer('wvae')", "wvae", "wave"),
        ("save.write('best', {}) save.read('bset')", "bset", "best"),
        ("if e.anim == 'idel' then print() end", "idel", "idle"),
        ("if e.anim == 'lepa' then e:play('leap') end", "lepa", "leap"),
        ("if e.name ~= 'hreo' and e.alive then print() end", "hreo", "hero"),
        ("kinds.bat = {} if e.kind == 'bta' then print() end", "bta", "bat"),
        ("if scene.name() == 'mian' then print() end", "mian", "main"),
        ("for _, it in ipairs(e:anim_events()) do if it == 'thdu' then print() end end", "thdu", "thud"),
        ("require('dialogue').play{{area = 'cvae', text = 'Dark.'}}", "cvae", "cave"),
        ("require('dialogue').play({{interact = 'cvae', text = 'Dark.'}})", "cvae", "cave"),
    ] {
        every_tick(lua).always_warns(&["main.lua:2", &format!("{wrong:?}; did you mean {meant:?}?")]);
    }
    every_tick("e:in_event('thud')").always_warns(&["NEVER_TRUE", "no event \"thud\" has an \"until\""]);
}

#[test]
fn one_that_reaches_the_call_by_a_detour_is_reported_in_play() {
    let generated = "mesh.animation('arm', 'cut', {length = 1, events = {{t = 0, ['until'] = 1, name = 'slash'}}})";
    for (lua, wrong, meant) in [
        ("local FLOOR = 'soild' e:slide(0, -1, 0, FLOOR)", "soild", "solid"),
        ("local function is_in(name) return e:in_event(name) end is_in('strkie')", "strkie", "strike"),
        ("local options = {avoid = 'soild'} nav.path(0, 0, 1, 1, options)", "soild", "solid"),
        ("if engine.tick == 3 then local tag = 'lava' e:add_tag(tag) end scene.tagged('lvaa')", "lvaa", "lava"),
        (&format!("{generated} e:in_event('slsah')"), "slsah", "slash"),
        ("local beats = {{seconds = 9}, {area = 'cvae'}} require('dialogue').play(beats)", "cvae", "cave"),
        ("require('dialogue').play(cart.data('beats'))", "cvae", "cave"),
    ] {
        let cart = every_tick(lua).with_json("beats.json", json!([{ "area": "cvae" }]));
        cart.run(9).warns_once(&["main.lua:2", &format!("{wrong:?}; did you mean {meant:?}?")]);
    }
}

#[test]
fn the_events_of_a_generated_model_are_judged_in_play() {
    let model = "mesh.model('m', {parts = {{shape = 'box', size = {1, 1, 1}, bone = 'b'}}, bones = {{name = 'b'}},
        animations = {walk = {length = 1, events = {{t = 0.02, name = 'step'}}}}})
        local e = scene.spawn{model = 'm', anim = 'walk'}";
    let playing = |lua: &str| Cart::new(&format!("{model} function game.update() {lua} end"));
    let comparing = |name: &str| playing(&format!("for _, it in ipairs(e:anim_events()) do x = it == '{name}' end"));
    playing("e:in_event('setp')").run(9).warns_once(&["NAME_MISSPELT", "did you mean \"step\"?"]);
    playing("e:in_event('step')").run(9).warns_once(&["NEVER_TRUE"]);
    comparing("stpe").run(9).warns_once(&["main.lua:3", "did you mean \"step\"?"]);
    comparing("step").never_warns();
}

#[test]
fn a_name_that_is_built_is_correct_before_during_and_after_its_life() {
    for built in [
        "('%s_%s'):format('door', 'r')",
        "('DOOR_R'):lower()",
        "('a door_r'):sub(3)",
        "(('door_l'):gsub('l', 'r'))",
        "('is door_r!'):match(' ([%a_]+)')",
        "table.concat({'door', 'r'}, '_')",
        "(function(a, b) return a .. '_' .. b end)('door', 'r')",
        "cart.data('doors').stem .. cart.data('doors').side",
        "('r_rood'):reverse()",
        "string.char(100, 111, 111, 114, 95, 114)",
    ] {
        let lua = format!(
            "scene.spawn{{name = 'door_l', tags = {{'door_l'}}}}
            function game.update()
              if engine.tick == 3 then local word = {built} scene.spawn{{name = word, tags = {{word}}}}:despawn() end
              scene.find('door_r') scene.tagged('door_r')
            end"
        );
        let check = json!({ "tick": 5, "entity": "door_r", "path": "alive", "value": false });
        let cart = Cart::new(&lua)
            .with_json("doors.json", json!({ "stem": "door", "side": "_r" }))
            .with_json("s.json", json!({ "veduta": "scenario/1", "ticks": 5, "expect": [check] }));
        cart.never_warns();
        cart.console(&["scenario"]).passes();
    }
    // No word of the cart's is "door_r", so only the run shows it.
    let cut =
        "scene.spawn{name = 'door_l'} scene.spawn{name = ('doxor_r'):gsub('x', '')}:despawn() scene.find('door_r')";
    Cart::new(cut).never_warns();

    let slip = every_tick("scene.spawn{name = ('%s_%s'):format('door', 'r')} scene.find('hreo')");
    slip.console(&["check", "--strict"]).passes();
    slip.run(9).warns_once(&["did you mean \"hero\"?"]);
}

#[test]
fn the_fields_of_a_plain_table_are_not_an_entitys() {
    for lua in [
        "local it = {name = 'rope'} x = it.name == 'herb' or it.kind == 'statik' or it.model == 'art'",
        "local e = {} x = e.anim == 'idol' e.ground = 'sold'",
        "local function ask(e) return e.name == 'herb' end ask{}",
        "for _, e in ipairs{{}} do x = e.name == 'herb' end",
        "local it = scene.find('hero').state x = it.name == 'herb' or e.state.anim == 'idol'",
        "local it = scene.find('hero') local function ask() return it.name == 'herb' end it = {} ask()",
        "for _, it in ipairs(e:anim_events()) do end for _, it in ipairs{} do x = it == 'thus' end",
    ] {
        every_tick(lua).never_warns();
    }
}

#[test]
fn of_two_like_tags_the_warning_names_the_line_that_may_be_wrong() {
    for lookup in ["nav.path(0, 0, 1, 1)", "scene.tagged('solid')"] {
        let cart = Cart::new(&format!("scene.spawn{{tags = {{'soild'}}}}\n{lookup}"));
        cart.always_warns(&["main.lua:1", "\"soild\"; did you mean \"solid\"?"]);
    }
    Cart::new("scene.spawn{tags = {'lvaa'}}\nscene.tagged('lava')").always_warns(&["main.lua:1", "main.lua:2"]);
    Cart::new("scene.spawn{tags = {'sold'}} scene.tagged('sold') nav.path(0, 0, 1, 1)").never_warns();

    let both = "scene.spawn{tags = {'lair', 'liar'}} scene.tagged('lair')";
    Cart::new(both).always_warns(&["nothing looks for the tag \"liar\""]);
    Cart::new(&format!("{both} scene.tagged('liar')")).never_warns();
}

#[test]
fn a_character_and_its_camera_look_for_their_solids() {
    let cart = |tag: &str, code: &str| {
        Cart::new(&format!("local e = scene.spawn{{hitbox = {{{{0, 0, 0}}, {{1, 1, 1}}}}, tags = {{'{tag}'}}}} {code}"))
    };
    cart("soild", "require('character').new(e)").always_warns(&["did you mean \"solid\""]);
    cart("wall", "require('follow').new(e, {against = 'wlal'}):update()").always_warns(&["did you mean \"wall\""]);
    cart("wall", "require('character').new(e, {against = 'wall'}) scene.tagged('character')").never_warns();
}

#[test]
fn a_name_that_may_come_later_or_is_like_no_other_is_correct() {
    for later in [
        "e:add_tag('foes')",
        "scene.spawn{tags = {'a', 'foes'}}",
        "local word = 'foes' e:add_tag(word)",
        "local word = 'foe' e:add_tag(word .. 's')",
        "e:add_tag(e.x > 0 and 'foes' or 'foe')",
        "e:add_tag('fo' .. e.state.rest)",
        "e:add_tag(('fo%s'):format(e.state.rest))",
        "for word in pairs{foes = 1} do scene.spawn{tags = {word}} end",
        "local fields = {tags = {}} table.insert(fields.tags, 'foes') scene.spawn(fields)",
        "pcall(e.add_tag, e, 'foes')",
        "scene.spawn(cart.data('wave'))",
        "kinds.foes = {init = function(it) it:add_tag(it.kind) end}",
    ] {
        let cart = every_tick(&format!("scene.tagged('foes') if engine.tick == 900 then {later} end"));
        cart.with_json("wave.json", json!({ "tags": ["foes"] })).never_warns();
    }
    let next_scene = scene(json!([{ "name": "heron", "tags": ["foes"] }]));
    every_tick("scene.find('heron') e:has_tag('foes')").with_json("next.json", next_scene).never_warns();
    for lua in [
        "scene.find('nobody') e:has_tag('boss') e:in_event('parry') e:in_event('strike') scene.find('hero2')",
        "scene.find('her' .. string.char(97 + engine.tick))",
        "local item = {name = 'heron', kind = 'statics'} assert(item.name == 'heron' and item.kind == 'statics')",
        "e.state.anim, e.collides = 'sold', 'solid'",
        "local map = {area = 'Cave'} e.state.ground = 'Solid'",
        "save.write('scores', save.read('scores') or save.read('score') or {})",
        "require('dialogue').play{{speaker = 'Hero', text = 'Hm.'}}",
        "local dialogue = require('dialogue') dialogue.play{{interact = 'cove'}} dialogue.interact('cove')",
    ] {
        every_tick(lua).never_warns();
    }
}

#[test]
fn a_tag_or_a_curve_that_is_misspelt_where_it_is_given_is_reported() {
    let walk = "e:slide(0, -1, 0, 'solid') ";
    staged(&format!("{walk} scene.spawn{{tags = {{'soild'}}}}"))
        .always_warns(&["main.lua:2", "did you mean \"solid\""]);
    let walls = |tag| staged(walk).with_json("walls.json", scene(json!([{ "tags": [tag] }])));
    walls("Solid").always_warns(&["walls.json", "nothing looks for the tag \"Solid\""]);
    walls("sold").never_warns();

    let with_foot = |curve| {
        let mut model = arm();
        model["bones"] =
            json!([{"name": "hip"}, {"name": "knee", "parent": "hip"}, {"name": "elbow", "parent": "knee"}]);
        model["feet"] = json!([{ "bone": "elbow", "curve": curve }]);
        model["animations"]["idle"]["curves"] = json!({ "plant": [{ "t": 0, "value": 1 }] });
        staged("").with_json("arm.json", model)
    };
    with_foot("palnt").run(0).warns_once(&["feet[0].curve", "did you mean \"plant\""]);
    with_foot("plant").never_warns();
}

#[test]
fn a_skin_may_name_what_any_wearer_has_and_nothing_just_like_it() {
    let dressed = |mut skin: serde_json::Value| {
        skin["veduta"] = "skin/1".into();
        staged("e:add_skin('bare')").with_json("bare.json", skin)
    };
    dressed(json!({ "hide": ["sleve"] })).always_warns(&["bare.json:", "hide[0]", "did you mean \"sleeve\""]);
    dressed(json!({ "materials": { "clth": "#fff" } })).always_warns(&["materials.clth", "did you mean \"cloth\""]);
    dressed(json!({ "materials": { "#5a9e6e": "#fff" } })).always_warns(&["did you mean \"#5a9e6f\""]);
    dressed(json!({ "hide": ["sleeve", "tail"], "materials": { "#5A9E6F": "#fff", "steel": "#fff" } })).never_warns();
    let mut other = arm();
    other["parts"][0]["name"] = "sleeves".into();
    dressed(json!({ "hide": ["sleeves"] })).with_json("other.json", other).never_warns();
    let later = "function game.scene_loaded() mesh.model('b', {parts = {{shape = 'box', name = 'sleeves'}}}) end";
    dressed(json!({ "hide": ["sleeves"] })).with("main.lua", later).never_warns();

    for (skin, meant) in [("hide = {'sleve'}", "sleeve"), ("materials = {clth = '#fff'}", "cloth")] {
        let lua = format!("mesh.skin('bare', {{{skin}}}) e:add_skin('bare')");
        every_tick(&lua).run(9).warns_once(&["main.lua:2", &format!("did you mean {meant:?}")]);
    }
}

#[test]
fn a_dialogue_with_a_bad_portrait_sound_or_colour_fails_as_it_is_loaded() {
    for (script, words) in [
        ("{{seconds = 99}, {text = 'a', sound = 'bep'}}", "script[2].sound: no sound is named \"bep\"; did you mean"),
        ("{{seconds = 99}, {lines = {{text = 'a', portrait = 'face'}}}}", "script[2].lines[1].portrait: no texture"),
        ("{}, {cast = {ada = {portrait = 'face'}}}", "cast.ada.portrait"),
        ("{}, {cast = {ada = {responses = {agree = {text = 'a', sound = 'bep'}}}}}", "cast.ada.responses.agree.sound"),
        ("{}, {cast = {ada = {color = 'red'}}}", "cast.ada.color: expected a colour"),
    ] {
        let cart = Cart::new(&format!("require('dialogue').play({script}) print('loaded')"));
        let ran = cart.with("beep.json", r#"{"veduta": "sound/1"}"#).run(0).fails_with(&["main.lua:1", words]);
        assert_eq!(ran.stdout, "");
    }
    Cart::new("require('dialogue').style.fil = '#000'").run(0).fails_with(&["main.lua:1", "\"fil\"", "fill"]);
}

#[test]
fn a_cart_can_ask_whether_it_has_an_asset() {
    let lines = staged("print(cart.has('model', 'arm')) print(cart.has('skin', 'arm'))").run(0).lines();
    assert_eq!(lines, ["true", "false no skin is named \"arm\"; there are none"]);
}

#[test]
fn no_built_in_cart_warns_as_it_plays() {
    let carts = repository("carts").read_dir().unwrap().map(|cart| cart.unwrap().path()).filter(|path| path.is_dir());
    for cart in carts {
        let ran = Ran::of(console().args(["run", "--headless", "--ticks", "30"]).arg(&cart));
        assert_eq!(ran.passes().stderr, "", "{}", cart.display());
    }
}
