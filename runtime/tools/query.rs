//! Questions about a run: what an entity is at some tick, and when a condition first holds.

use serde_json::{Map, Value, json};

use crate::game::Game;
use crate::recording::Playthrough;
use crate::source::Faults;
use crate::world::{EntityRef, World};

/// Plays a loaded game on, and gives the first tick at whose end a Lua expression is true.
pub fn first_tick(game: &mut Game, play: &Playthrough, condition: &str) -> Result<Option<u64>, Faults> {
    // An entity that it asks about may come only later, so an error counts only if it never runs without one.
    let (mut error, mut has_run) = (None, false);
    loop {
        let tick = game.world().clock.tick;
        match game.script.paused().evaluate(&format!("({condition}\n)"), &[]) {
            Ok(results) if results.iter().any(|result| result.is_true()) => return Ok(Some(tick)),
            Ok(_) => has_run = true,
            Err(why) if why.is_late => return Err(format!("in tick {tick}, the condition {}", why.message).into()),
            Err(why) => error = Some(why.message),
        }
        if tick >= play.ticks || game.has_quit() {
            let failure = |why| Err(format!("the condition failed on every tick; on the last: {why}").into());
            return error.filter(|_| !has_run).map_or(Ok(None), failure);
        }
        play.tick(game)?;
    }
}

/// Plays a loaded game on to a tick, and gives all that a script could read of an entity then.
pub fn entity_at(game: &mut Game, play: &Playthrough, name: &str) -> Result<Value, Faults> {
    for tick in 0..play.ticks {
        if game.has_quit() {
            return Err(format!("the cart quit in tick {tick}, so there is no tick {}", play.ticks).into());
        }
        play.tick(game)?;
    }
    let entity = find(&game.world(), name).map_err(|why| format!("at tick {}, {why}", play.ticks))?;
    let mut report = game.script.paused().entity(entity).map_or(json!({}), |entity| entity.to_json());
    report["bones"] = joints(&mut game.world_mut(), entity).into();
    Ok(report)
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
