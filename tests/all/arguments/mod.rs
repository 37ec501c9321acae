//! Every Lua function and field, given wrong, missing, huge and NaN values. The calls are generated from the editor's
//! definitions, so a new function is covered as soon as it is listed.

use serde_json::{Value, json};

use crate::support::Cart;

/// Enough for the cart to finish, as each value that is accepted takes it two.
const TICKS: &str = "7000";

/// `{aliases: {name: type}, items: [{owner, key, is_field, parameters: [{name, type}]}]}`.
fn api() -> Value {
    let (mut aliases, mut items) = (serde_json::Map::new(), Vec::new());
    let (mut class, mut parameters) = ("", Vec::new());
    let editor = Cart::new("");
    editor.console(&["setup"]).passes();
    let definitions = String::from_utf8(editor.read(".marrow/lua/marrow.lua")).unwrap();
    for (word, rest) in definitions.lines().filter_map(|line| line.split_once(' ')) {
        let (name, kind) = rest.split_once(' ').unwrap_or((rest, ""));
        let parameter = json!({"name": name, "type": kind});
        match word {
            "---@alias" => drop(aliases.insert(name.into(), kind.into())),
            "---@class" => class = name.trim_start_matches("marrow."),
            "---@field" if class != "game" => {
                items.push(json!({"owner": class, "key": name, "is_field": true, "parameters": [parameter]}));
            }
            "---@param" => parameters.push(parameter),
            "function" => {
                let name = rest.split_once('(').unwrap().0;
                let (owner, key) = name.split_once(['.', ':']).unwrap_or(("_G", name));
                items.push(json!({"owner": owner, "key": key, "parameters": std::mem::take(&mut parameters)}));
            }
            _ => {}
        }
    }
    json!({"aliases": aliases, "items": items})
}

fn cart() -> Cart {
    let cart = Cart::new(include_str!("main.lua"))
        .with("types.lua", include_str!("types.lua"))
        .with("subjects.lua", include_str!("subjects.lua"))
        .with_json("api.json", api())
        .with_json("cart.json", json!({"resolution": [16, 16]}))
        .with_json("main.json", json!({"veduta": "scene/1", "light": {"shadows": true}, "fog": {"far": 90}}))
        .with_json("beep.json", json!({"veduta": "sound/1"}));
    image::RgbImage::new(2, 2).save(cart.path.join("dot.png")).unwrap();
    cart
}

#[test]
fn a_bad_argument_is_an_error_at_the_carts_line() {
    let lines = cart().console(&["run", "--headless", "--ticks", TICKS, "--wav", "out/sound.wav"]).lines();
    let calls = lines.last().and_then(|line| line.strip_suffix(" calls")).expect("the cart to finish within TICKS");
    assert!(lines.len() == 1, "{}", lines.join("\n"));
    assert!(calls.parse::<usize>().unwrap() > 5000, "only {calls} calls were made");
}

#[test]
fn every_function_takes_vectors_every_query_a_tag_and_spawn_every_field() {
    let lines = cart().with("main.lua", include_str!("spellings.lua")).run(TICKS.parse().unwrap()).lines();
    assert!(lines.len() == 1, "{}", lines.join("\n"));
    let tried: Vec<u32> = lines[0].split(' ').map(|count| count.parse().unwrap()).collect();
    assert!(tried[0] >= 20 && tried[1] >= 30 && tried[2] >= 7, "only {tried:?} vectors, fields and queries were tried");
}

#[test]
fn what_is_accepted_can_be_drawn() {
    let ran = cart().console(&["render", "--tick", &format!("0..{TICKS}"), "--out", "out/all.gif"]);
    ran.passes().says(&[" calls"]);
}
