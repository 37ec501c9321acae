//! Skins, slots and part variants.

use serde_json::json;

use crate::support::json::with;
use crate::support::rigs::*;
use crate::support::{Cart, assert_near};

/// `e` is a doll with a face and hair, and `show` prints its skins and parts.
fn wardrobe(script: &str) -> Cart {
    let part = |name: &str, color: &str| cube(0.4, json!({"name": name, "bone": "head", "material": color}));
    let hat = |name: &str| with(part(name, "#00f"), json!({"position": [0, 0.5, 0]}));
    let on_head = |part| with(part, json!({"position": [0, 1, 0]}));
    let parts = json!([
        on_head(part("face", "#f00")),
        on_head(with(part("face", "#0f0"), json!({"variant": "smile"}))),
        with(part("hair", "#f00"), json!({"position": [0, 1.5, 0]})),
    ]);
    let grin = json!({"length": 0.1, "tracks": {}, "swaps": {"face": [{"t": 0.05, "variant": "smile"}, {"t": 0.1}]}});
    let doll = model(parts, json!({"bones": [{"name": "head", "position": [0, 1, 0]}], "animations": {"grin": grin}}));
    let plume = json!([{"name": "plume", "parent": "head", "position": [0, 0.75, 0]}]);
    let skins = [
        ("helm", json!({"slot": "top", "parts": [hat("helm")], "hide": ["hair"], "bones": plume})),
        ("cap", json!({"slot": "top", "parts": [hat("cap")]})),
        ("feather", json!({"slot": "extra", "parts": [cube(0.1, json!({"name": "feather", "bone": "plume"}))]})),
        ("saddle", json!({"slot": "top", "parts": [cube(1.0, json!({"bone": "back"}))]})),
        ("mask", json!({"parts": [part("face", "#00f")]})),
        ("dye", json!({"materials": {"#f00": "#ff0", "#00f": "#0ff"}})),
        ("big", json!({"scale": {"head": 2}})),
    ];
    let start = "local e = scene.spawn{model = 'm'} \
        local function show() print(table.concat(e:skins(), ' ') .. '|' .. table.concat(e:parts(), ' ')) end\n";
    let cart = cart_of(doll).with("main.lua", format!("{start}{script}"));
    skins.into_iter().fold(cart, |cart, (name, fields)| cart.with_json(&format!("{name}.json"), skin(fields)))
}

#[test]
fn skins_stack_and_a_slot_holds_one() {
    let script = "for _, name in ipairs{'helm', 'mask', 'helm', 'feather', 'cap'} do e:add_skin(name) show() end
        e:remove_skin('cap') e:remove_skin('big') show()
        e = scene.spawn{model = 'm', skins = {'cap', 'helm', 'feather'}} show()
        e:remove_skin('helm') show()";
    let rows = [
        "helm|face helm",
        "helm mask|face helm",
        "mask helm|face helm",
        "mask helm feather|face feather helm",
        "mask cap|cap face hair",
        "mask|face hair",
        "helm feather|face feather helm",
        "|face hair",
    ];
    assert_eq!(wardrobe(script).run(0).lines(), rows);
}

#[test]
fn a_skin_that_does_not_fit_is_located_and_changes_nothing() {
    let script = "e:add_skin('helm')
        print(pcall(e.add_skin, e, 'saddle')) show()
        print(pcall(mesh.skin, 'helm', {scale = {wing = 2}})) show()
        e:remove_skin('helm') e:add_skin('helm') show()";
    let ran = wardrobe(script).run(0).says(&["saddle.json:", "parts[0].bone", "\"back\"", "main.lua:4", "\"wing\""]);
    assert_eq!(ran.lines().iter().filter(|line| *line == "helm|face helm").count(), 3);
    flat_on(wardrobe(""), json!([{"model": "m", "skins": ["saddle"]}]))
        .run(0)
        .fails_with(&["main.json:", "saddle.json:"]);
    wardrobe("scene.spawn{skins = {'cap'}}").run(0).fails_with(&["main.lua:2", "model"]);
    wardrobe("e:add_skin('hlem')").run(0).fails_with(&["main.lua:2", "did you mean \"helm\""]);
}

#[test]
fn random_skins_fill_each_slot_with_one_that_fits() {
    let cart = wardrobe("e:add_skin('dye') for _ = 1, 40 do e:random_skins() print(table.concat(e:skins(), ' ')) end");
    let outfits = cart.run(0).lines();
    assert_eq!(outfits, cart.run(0).lines());
    let sorted =
        |outfit: &String| Vec::from_iter(outfit.split(' ').collect::<std::collections::BTreeSet<_>>()).join(" ");
    let kinds: std::collections::BTreeSet<String> = outfits.iter().map(sorted).collect();
    assert_eq!(Vec::from_iter(kinds), ["cap dye", "dye feather helm"]);
}

#[test]
fn a_skin_s_bones_and_scale_carry_riders_and_leave_the_clip_and_bounds() {
    let script = "e.anim = 'grin' e.anim_time = 0.0625 e:add_skin('helm')
        local rider = scene.spawn{parent = e, bone = 'plume'}
        local function measure() print(select(2, rider:world_position()), e.anim_time, (select(5, e:bounds()))) end
        measure() e:add_skin('big') measure() e:remove_skin('helm') measure()";
    let rows = wardrobe(script).run(0).numbers().concat();
    assert_near(&rows, &[1.75, 0.0625, 1.7, 2.5, 0.0625, 1.7, 0.0, 0.0625, 1.7], 1e-5);
}

#[test]
fn a_swap_overrides_the_clip_and_waits_under_a_skin_that_lacks_it() {
    let script = "e.anim = 'grin'
        local steps = {[7] = {'swap', 'face', 'smile'}, [8] = {'add_skin', 'mask'}, [9] = {'remove_skin', 'mask'}, [10] = {'swap', 'face'}}
        function game.update()
          local step = steps[engine.tick]
          if step then e[step[1]](e, step[2], step[3]) end
          print(e:parts()[1])
        end";
    let smiles: Vec<bool> = wardrobe(script).run(10).lines().iter().map(|part| part == "face:smile").collect();
    assert_eq!(smiles, [false, false, true, true, true, false, true, false, true, false]);
    wardrobe("e:add_skin('mask') e:swap('face', 'smile') e:swap('cap')").run(0).passes();
    wardrobe("e:swap('face', 'smiel')").run(0).fails_with(&["main.lua:2", "did you mean \"smile\""]);
    wardrobe("e:swap('fase')").run(0).fails_with(&["main.lua:2", "did you mean \"face\""]);
}

#[test]
fn a_dye_colours_only_what_is_below_it_on_its_own_entity() {
    let stacks = [json!([]), json!(["dye", "helm"]), json!(["helm", "dye"]), json!(["mask"])];
    let entities: Vec<_> =
        (-2..).zip(stacks).map(|(x, skins)| json!({"model": "m", "skins": skins, "position": [x, 0, 0]})).collect();
    let frame = flat_on(wardrobe("e.x = 2 e:swap('face', 'smile')"), json!(entities)).render(0);
    let row = |y| [-2.0, -1.0, 0.0, 1.0, 2.0].map(|x| seen(&frame, x, y));
    assert_eq!(row(1.5), [0xff0000, 0x0000ff, 0x00ffff, 0xff0000, 0xff0000]);
    assert_eq!(row(1.0), [0xff0000, 0xffff00, 0xffff00, 0x0000ff, 0x00ff00]);
}

#[test]
fn skins_follow_changes_of_the_skin_and_of_the_model() {
    let script = "local block = {shape = 'box', size = {1, 1, 1}, name = 'block'}
        e:add_skin('cap') e:add_skin('dye')
        mesh.skin('cap', {hide = {'face'}, scale = {head = 2}}) show()
        mesh.model('crate', {parts = {block}}) e.model = 'crate' show()
        e.model = 'm' e:add_skin('helm')
        mesh.model('m', {parts = {block}}) show()
        e.model = nil show()";
    let ran = wardrobe(script).run(0).says(&["warning", "the skin \"helm\" doesn't fit"]);
    assert_eq!(ran.lines(), ["cap dye|hair", "dye|block", "dye|block", "|"]);
}
