//! What must be true after every tick.

use std::fmt;
use std::str::FromStr;

use crate::game::{Cart, Game};
use crate::mesh::Aabb;
use crate::script::api::BUILT_IN_INVARIANTS;
use crate::source::{Faults, suggest};
use crate::world::{Transforms, World};

#[derive(Clone, Debug, PartialEq)]
pub enum Invariant {
    FinitePositions,
    WithinBounds,
    EntityCountMax(usize),
    NoOverlap([String; 2]),
    /// One that the cart registers.
    Own(String),
}

impl FromStr for Invariant {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, argument) = text.split_once(':').unwrap_or((text, ""));
        match (text, name) {
            ("finite_positions", _) => Ok(Self::FinitePositions),
            ("within_bounds", _) => Ok(Self::WithinBounds),
            (_, "entity_count_max") => (argument.trim().parse().map(Self::EntityCountMax))
                .map_err(|_| format!("{text:?} needs a whole number, as in \"entity_count_max:500\"")),
            (_, "no_overlap") => match argument.split(',').map(str::trim).collect::<Vec<_>>()[..] {
                [a, b] if !a.is_empty() && !b.is_empty() => Ok(Self::NoOverlap([a.into(), b.into()])),
                _ => Err(format!("{text:?} needs two tags, as in \"no_overlap:player,wall\"")),
            },
            _ => Ok(Self::Own(text.into())),
        }
    }
}

impl fmt::Display for Invariant {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::FinitePositions => out.write_str("finite_positions"),
            Self::WithinBounds => out.write_str("within_bounds"),
            Self::EntityCountMax(most) => write!(out, "entity_count_max:{most}"),
            Self::NoOverlap([a, b]) => write!(out, "no_overlap:{a},{b}"),
            Self::Own(name) => out.write_str(name),
        }
    }
}

impl Invariant {
    /// The message for a name that is neither built in nor among those `registered`.
    pub fn unknown(name: &str, registered: &[String]) -> String {
        let known = registered.iter().map(String::as_str).chain(BUILT_IN_INVARIANTS);
        format!("unknown invariant {name:?}: the cart registers none of that name{}", suggest(name, known))
    }

    pub fn suits(&self, cart: &Cart) -> Result<(), String> {
        match (self, cart.manifest.bounds) {
            (Self::WithinBounds, None) => Err("within_bounds needs \"bounds\": [[min], [max]] in cart.json".into()),
            _ => Ok(()),
        }
    }

    /// Whether it has anything to check now. One that never has could never fail.
    pub fn is_at_work(&self, game: &Game) -> bool {
        match self {
            Self::Own(name) => game.script.invariants().contains(name),
            Self::NoOverlap(tags) => tags.iter().all(|tag| game.world().entities.tagged(tag).next().is_some()),
            _ => true,
        }
    }

    /// The failure of one that was never at work.
    pub fn why_idle(&self, game: &Game) -> String {
        match self {
            Self::NoOverlap([a, b]) => format!("{self} checked nothing: no tick had both tags, {a:?} and {b:?}"),
            _ => Self::unknown(&self.to_string(), &game.script.invariants()),
        }
    }

    /// How one that is at work is broken, if it is. The error is that of the cart's own predicate.
    pub fn breach(&self, game: &Game) -> Result<Option<String>, Faults> {
        let how = match self {
            Self::Own(name) if game.script.holds(name)? => None,
            Self::Own(_) => Some("its function returned false or nil".into()),
            Self::FinitePositions => overflow(&mut game.world_mut()),
            Self::WithinBounds => game.cart.manifest.bounds.and_then(|bounds| stray(&mut game.world_mut(), bounds)),
            Self::EntityCountMax(most) => {
                let count = game.world().entities.count();
                (count > *most).then(|| {
                    if count == 1 { "there is 1 entity".into() } else { format!("there are {count} entities") }
                })
            }
            Self::NoOverlap([a, b]) => overlap(&mut game.world_mut(), a, b),
        };
        Ok(how.map(|how| format!("the invariant {self} is broken: {how}")))
    }
}

fn overflow(world: &mut World) -> Option<String> {
    let entity = world.entities.refs().into_iter().find(|&entity| world.overflows(entity))?;
    Some(format!("{} is past all numbers, with its parents' scales", world.entities[entity].label()))
}

fn stray(world: &mut World, bounds: Aabb) -> Option<String> {
    world.entities.refs().into_iter().find_map(|entity| {
        let position = world.world_position(entity).as_vec3();
        let place =
            || format!("{} is at {position}, outside {} to {}", world.entities[entity].label(), bounds.min, bounds.max);
        (bounds.nearest(position) != position).then(place)
    })
}

fn overlap(world: &mut World, a: &str, b: &str) -> Option<String> {
    world.entities.tagged(a).collect::<Vec<_>>().into_iter().find_map(|entity| {
        let other = *world.overlapping(entity, Some(b)).first()?;
        Some(format!("{} overlaps {}", world.entities[entity].label(), world.entities[other].label()))
    })
}
