//! `engine`: the clock and the frame's size.

use mlua::Table;

use super::{Call, Item, Outcome, done};
use crate::script::Host;
use crate::source::Node;
use crate::world::World;

/// Seconds. The game hears no input meanwhile, so milliseconds given by mistake must not lock it.
const LONGEST_FREEZE: f64 = 60.0;

pub const ITEMS: &[Item] = &[
    Item::read_only("engine.tick", "integer", "The tick being played; 0 while the cart loads.", |call| {
        call.reply(call.world.clock.tick)
    }),
    Item::read_only("engine.time", "number", "Seconds of game time: the sum of `dt` so far.", |call| {
        call.reply(call.world.clock.time())
    }),
    Item::read_only("engine.dt", "number", "Seconds in one tick, times `time_scale`; 0 in a `freeze`.", |call| {
        call.reply(call.world.clock.dt())
    }),
    Item::field(
        "engine.time_scale",
        "number",
        "Scales `dt` and all that the engine moves. At 0 the game is paused, and only `game`'s callbacks run.",
        |call| call.reply(call.world.clock.time_scale),
        set_time_scale,
    ),
    Item::function(
        "engine.freeze",
        "(seconds: number)",
        "A hit-stop: pauses the game after this tick, for up to 60 s. The first tick after it gets the input made meanwhile.",
        |call| {
            let seconds = call.read(|node: Node| node.double_within(0.0..=LONGEST_FREEZE))?;
            call.world.clock.freeze(seconds);
            done()
        },
    ),
    Item::read_only("engine.tick_rate", "integer", "Ticks in a real second, also in a pause.", |call| {
        call.reply(call.world.clock.rate)
    }),
    Item::read_only("engine.width", "integer", "The frame's width in pixels.", |call| {
        call.reply(call.world.resolution[0])
    }),
    Item::read_only("engine.height", "integer", "The frame's height in pixels.", |call| {
        call.reply(call.world.resolution[1])
    }),
    Item::read_only(
        "engine.headless",
        "boolean",
        "True when there is no window; online, on player 1's machine.",
        |call| call.reply(call.world.is_headless),
    ),
    Item::read_only("engine.online_players", "integer", "How many began this game online; 0 offline.", |call| {
        call.reply(call.world.input.online_players)
    }),
    Item::field(
        "engine.show_timings",
        "boolean",
        "While true, a window shows its timings and counts. The cart can't read them, so runs stay repeatable.",
        |call| call.reply(call.world.shows_timings),
        |call| {
            call.world.shows_timings = call.boolean()?;
            done()
        },
    ),
    Item::function(
        "engine.menu",
        "()",
        "Opens the player's menu when this tick is over, and the game waits. Does nothing with no window, or in a replay.",
        |call| {
            call.world.input.wants_menu = true;
            done()
        },
    ),
    Item::function("engine.quit", "()", "Ends the run when this tick is over.", |call| {
        call.world.has_quit = true;
        done()
    }),
];

fn set_time_scale(call: &mut Call) -> Outcome {
    call.world.clock.time_scale = call.read(|node: Node| node.within(0.0..=1e6).and(node.double()))?;
    publish(call.host, call.world)?;
    done()
}

/// Copies the busiest fields to where Lua reads them without a call.
pub fn publish(host: &Host, world: &World) -> mlua::Result<()> {
    let fields: Table = host.prelude("engine_fields")?;
    fields.raw_set("tick", world.clock.tick)?;
    fields.raw_set("time", world.clock.time())?;
    fields.raw_set("dt", world.clock.dt())
}
