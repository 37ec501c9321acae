//! Questions about a run: what an entity is at some tick, and when a condition first holds.

use serde_json::{Map, Value, json};

use crate::game::Game;
use crate::recording::Playthrough;
use crate::source::Faults;
use crate::world::{EntityRef, World};

/// Plays a loaded game on, and gives the first tick at whose end a Lua expression is true.
pub fn first_tick(game: &mut Game, play: &Playthrough, condition: &str) -> Result<Option<u64>, Faults> {
    // An entity that it asks about may come only later, so an error counts only if it never runs without one.
    let (mut error, mut has_run, mut played) = (None, false, Ok(()));
    loop {
        let tick = game.world().clock.tick;
        match game.script.paused().holds(condition, &[]) {
            Ok(true) => return Ok(Some(tick)),
            Ok(false) => has_run = true,
            Err(why) if why.is_final => return Err(format!("the condition cannot be used: {}", why.message).into()),
            Err(why) => error = Some(why.message),
        }
        // What led to an error is often what is asked about, so the tick that fails is tried too.
        played?;
        if tick >= play.ticks || game.has_quit() {
            let failure = |why| Err(format!("the condition failed on every tick; on the last: {why}").into());
            return error.filter(|_| !has_run).map_or(Ok(None), failure);
        }
        played = play_tick(game, play);
    }
}

/// Its error names the tick.
fn play_tick(game: &mut Game, play: &Playthrough) -> Result<(), Faults> {
    let mut outcome = play.tick(game);
    for fault in outcome.as_mut().err().into_iter().flat_map(|faults| &mut faults.0) {
        fault.message = format!("tick {}: {}", game.world().clock.tick, fault.message);
    }
    outcome
}

/// Plays a loaded game on to a tick, and gives all that a script could read of an entity then. If that very tick fails,
/// it is the entity at the error, which comes with it.
pub fn entity_at(game: &mut Game, play: &Playthrough, name: &str) -> Result<(Value, Faults), Faults> {
    let mut played = Ok(());
    for tick in 0..play.ticks {
        played?;
        if game.has_quit() {
            return Err(format!("the cart quit in tick {tick}, so there is no tick {}", play.ticks).into());
        }
        played = play_tick(game, play);
    }
    let entity = find(&game.world(), name).map_err(|why| format!("at tick {}, {why}", play.ticks))?;
    let mut report = game.script.paused().entity(entity).map_or(json!({}), |entity| entity.to_json());
    report["bones"] = joints(&mut game.world_mut(), entity).into();
    Ok((report, played.err().unwrap_or_default()))
}

/// By its name, or else by its id.
fn find(world: &World, name: &str) -> Result<EntityRef, String> {
    world.entity_named(name).or_else(|why| name.parse().ok().and_then(|id| world.entities.with_id(id)).ok_or(why))
}

/// Each bone's position in the world.
fn joints(world: &mut World, entity: EntityRef) -> Map<String, Value> {
    let rig = world.animator(entity).rig().clone();
    let joint =
        |(bone, name): (usize, &str)| (name.into(), json!(world.bone_frame(entity, bone).translation.to_array()));
    rig.skeleton.names().enumerate().map(joint).collect()
}
