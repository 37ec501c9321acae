//! `input`: buttons, sticks and the pointer, for four players, and typed text.

use mlua::Value;

use super::{Call, Item, Outcome, done};
use crate::source::{Faults, suggest};
use crate::world::input::{Button, Controls, Input, Player, Stick};

/// The chunk through which `ui` reads directions.
const MENU_CONTROLS: &str = "=(built in) ui/controls.lua";

pub const ITEMS: &[Item] = &[
    Item::alias(
        "Button",
        r#""up"|"down"|"left"|"right"|"a"|"b"|"x"|"y"|"l"|"r"|"start"|"select"|"click"|"click2"|string"#,
        "A standard button, or one from `buttons` in `cart.json`. `click` and `click2` are the pointer's.",
    ),
    Item::function(
        "input.down",
        "(button: Button, player?: integer): boolean",
        "Whether the button is held. A tap shorter than a tick is down for one tick. Players are 1 (the default) to 4.",
        |call| button(call, Controls::down),
    ),
    Item::function(
        "input.pressed",
        "(button: Button, player?: integer): boolean",
        "Whether the button went down since the last tick.",
        |call| button(call, Controls::pressed),
    ),
    Item::function(
        "input.released",
        "(button: Button, player?: integer): boolean",
        "Whether the button came up since the last tick.",
        |call| button(call, Controls::released),
    ),
    Item::function(
        "input.connected",
        "(player?: integer): boolean",
        "Whether the player is in this online game, and has not left it. Offline it is always true.",
        |call| player(call).and_then(|player| call.reply(call.world.input.is_connected(player))),
    ),
    Item::function(
        "input.label",
        "(button: Button, player?: integer): string",
        "The name of the key, pad button or touch control that the player has for the button, to show on screen.",
        label,
    ),
    Item::function(
        "input.dpad",
        "(player?: integer): integer, integer",
        "The direction buttons as x and y, each -1, 0 or 1. Right and up are 1.",
        dpad,
    ),
    Item::function(
        "input.direction",
        "(player?: integer): number, number",
        "The d-pad while it is held, else the left stick. Unlike `input.stick`, it leaves that working as the d-pad.",
        direction,
    ),
    Item::function(
        "input.stick",
        r#"(stick: "left"|"right", player?: integer): number, number"#,
        "A stick's tilt as x and y, right and up positive: 0 within a round dead zone, and at most 1 in length.",
        stick,
    ),
    Item::function(
        "input.pointer",
        "(player?: integer): number, number",
        "Where the mouse or a finger is, in frame pixels from the top left.",
        |call| controls(call).and_then(|controls| call.reply(<(f64, f64)>::from(controls.pointer()))),
    ),
    Item::function(
        "input.pointer_delta",
        "(player?: integer): number, number",
        "How far the pointer moved since the last tick, right and down positive, also while it is captured.",
        |call| controls(call).and_then(|controls| call.reply(<(f64, f64)>::from(controls.pointer_delta()))),
    ),
    Item::function(
        "input.wheel",
        "(player?: integer): number",
        "The notches that the wheel turned since the last tick; away from the player is positive.",
        |call| controls(call).and_then(|controls| call.reply(controls.wheel())),
    ),
    Item::function(
        "input.capture",
        "(on: boolean, player?: integer)",
        "Hides the mouse and holds it in the window, for mouse look. Escape frees it until the next click.",
        capture,
    ),
    Item::function(
        "input.typing",
        "(on: boolean, player?: integer)",
        "While on, keys type text and are no buttons. Gamepads, touch controls and the pointer go on.",
        typing,
    ),
    Item::function(
        "input.text",
        "(player?: integer): string",
        "What was typed since the last tick while typing is on, with `\\b` for Backspace and `\\n` for Enter.",
        |call| player(call).and_then(|it| call.reply(call.world.input.devices[it.index()].typing.text())),
    ),
];

fn player(call: &mut Call) -> Result<Player, Faults> {
    let number = call.optional(|call| call.integer(1..=Player::COUNT))?;
    Ok(Player::ALL[number.unwrap_or(1) - 1])
}

fn controls(call: &mut Call) -> Result<Controls, Faults> {
    let player = player(call)?;
    Ok(*call.world.input.player(player))
}

/// Takes a name without allocating: carts ask for buttons many times a tick. `unknown` gives the error's message.
fn named<T>(
    call: &mut Call,
    find: impl Fn(&Input, &str) -> Option<T>,
    unknown: impl Fn(&Input, &str) -> String,
) -> Result<T, Faults> {
    if let Value::String(name) = call.peek()
        && let Some(found) = name.to_str().ok().and_then(|name| find(&call.world.input, &name))
    {
        call.value();
        return Ok(found);
    }
    let name = call.text()?;
    Err(unknown(&call.world.input, &name).into())
}

fn named_button(call: &mut Call) -> Result<Button, Faults> {
    named(call, |input, name| input.buttons.named(name), |input, name| input.buttons.unknown(name))
}

fn note_read(call: &mut Call, player: Player, button: Button) {
    let read = &mut call.world.input.devices[player.index()].read;
    read.buttons |= button.bit();
    if !read.directions && matches!(button, Button::Up | Button::Down | Button::Left | Button::Right) {
        // A menu takes the d-pad or the stick, never their sum, so the keys can go on tilting the stick.
        let is_menu = |caller: &mlua::debug::Debug| caller.source().source.as_deref() == Some(MENU_CONTROLS);
        read.directions = call.lua.inspect_stack(1, is_menu) != Some(true);
    }
}

fn button(call: &mut Call, ask: fn(&Controls, Button) -> bool) -> Outcome {
    let button = named_button(call)?;
    let player = player(call)?;
    note_read(call, player, button);
    call.reply(ask(call.world.input.player(player), button))
}

fn label(call: &mut Call) -> Outcome {
    let button = named_button(call)?;
    let player = player(call)?;
    let Input { labels, buttons, .. } = &mut call.world.input;
    let text = labels.read(player, button, buttons).to_owned();
    call.reply(text)
}

fn steering(call: &mut Call) -> Result<Controls, Faults> {
    let player = player(call)?;
    for button in [Button::Up, Button::Down, Button::Left, Button::Right] {
        note_read(call, player, button);
    }
    Ok(*call.world.input.player(player))
}

fn dpad(call: &mut Call) -> Outcome {
    steering(call).and_then(|controls| call.reply(controls.dpad()))
}

fn direction(call: &mut Call) -> Outcome {
    let controls = steering(call)?;
    call.reply(match controls.dpad() {
        (0, 0) => controls.stick(Stick::Left).into(),
        (x, y) => (f64::from(x), f64::from(y)),
    })
}

fn stick(call: &mut Call) -> Outcome {
    let unknown = |_: &Input, name: &str| format!("there is no stick {name:?}{}", suggest(name, Stick::NAMES));
    let stick = named(call, |_, name| Stick::named(name), unknown)?;
    let player = player(call)?;
    let tilt = call.world.input.player(player).stick(stick);
    call.world.input.devices[player.index()].read.sticks[stick as usize] = true;
    call.world.input.reads_left_stick |= stick == Stick::Left;
    call.reply(<(f64, f64)>::from(tilt))
}

fn typing(call: &mut Call) -> Outcome {
    let (on, player) = (call.boolean()?, player(call)?);
    call.world.input.devices[player.index()].typing.is_on = on;
    done()
}

fn capture(call: &mut Call) -> Outcome {
    let (on, player) = (call.boolean()?, player(call)?);
    call.world.input.devices[player.index()].captured = on;
    done()
}
