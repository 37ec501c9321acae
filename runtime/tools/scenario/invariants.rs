//! What must be true after every tick.

use std::fmt;
use std::str::FromStr;

use super::popping::Popping;
use super::skating::Skating;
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
    NoSkating,
    NoPopping,
    /// One that the cart registers.
    Own(String),
}

/// What `no_skating` and `no_popping` remember of a run's last ticks.
#[derive(Default)]
pub struct MotionHistory {
    skating: Skating,
    popping: Popping,
}

impl FromStr for Invariant {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, argument) = text.split_once(':').unwrap_or((text, ""));
        match (text, name) {
            ("finite_positions", _) => Ok(Self::FinitePositions),
            ("within_bounds", _) => Ok(Self::WithinBounds),
            ("no_skating", _) => Ok(Self::NoSkating),
            ("no_popping", _) => Ok(Self::NoPopping),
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
            Self::NoSkating => out.write_str("no_skating"),
            Self::NoPopping => out.write_str("no_popping"),
            Self::Own(name) => out.write_str(name),
        }
    }
}

impl Invariant {
    /// The message for a name that is neither built in nor among those `registered`.
    pub fn unknown(name: &str, registered: &[String]) -> String {
        let known =
            registered.iter().map(String::as_str).chain(BUILT_IN_INVARIANTS).chain(["no_skating", "no_popping"]);
        format!("unknown invariant {name:?}: the cart registers none of that name{}", suggest(name, known))
    }

    /// The name of the cart's own function, if that is what decides. A cart may take over either of those on motion,
    /// and register it at any tick.
    fn own_name(&self, game: &Game) -> Option<String> {
        let is_taken =
            |name: &String| game.cart.library.scripts.spells(name) || game.script.invariants().contains(name);
        match self {
            Self::Own(name) => Some(name.clone()),
            Self::NoSkating | Self::NoPopping => Some(self.to_string()).filter(is_taken),
            _ => None,
        }
    }

    pub fn suits(&self, cart: &Cart) -> Result<(), String> {
        match (self, cart.manifest.bounds) {
            (Self::WithinBounds, None) => Err("within_bounds needs \"bounds\": [[min], [max]] in cart.json".into()),
            _ => Ok(()),
        }
    }

    /// Whether it has anything to check now. One that never has could never fail.
    pub fn is_at_work(&self, game: &Game) -> bool {
        if let Some(name) = self.own_name(game) {
            return game.script.invariants().contains(&name);
        }
        match self {
            Self::NoSkating => Skating::has_planted_foot(&mut game.world_mut()),
            Self::NoPopping => Popping::has_character(&game.world()),
            Self::NoOverlap(tags) => tags.iter().all(|tag| game.world().entities.tagged(tag).next().is_some()),
            _ => true,
        }
    }

    /// The failure of one that was never at work.
    pub fn why_idle(&self, game: &Game) -> String {
        match self.own_name(game) {
            Some(name) => Self::unknown(&name, &game.script.invariants()),
            None => format!("{self} checked nothing: no tick had {}", self.subject()),
        }
    }

    /// What it needs, to be at work.
    pub fn subject(&self) -> String {
        match self {
            Self::NoOverlap([a, b]) => format!("both tags, {a:?} and {b:?}"),
            Self::NoSkating => {
                "a character on show with a planted foot; see a model's \"feet\" and their curves".into()
            }
            Self::NoPopping => "a character with bones on show".into(),
            _ => "it registered".into(),
        }
    }

    /// How one that is at work is broken, if it is. Call it after every tick. The error is that of the cart's own predicate.
    pub fn breach(&self, game: &Game, motion: &mut MotionHistory) -> Result<Option<String>, Faults> {
        let how = match self {
            Self::NoSkating if self.own_name(game).is_none() => motion.skating.find(&mut game.world_mut()),
            Self::NoPopping if self.own_name(game).is_none() => motion.popping.find(&mut game.world_mut()),
            Self::Own(_) | Self::NoSkating | Self::NoPopping => {
                let is_broken = self.is_at_work(game) && !game.script.holds(&self.to_string())?;
                is_broken.then(|| "its function returned false or nil".into())
            }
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
