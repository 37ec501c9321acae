//! Which arguments and fields of the Lua API give a name, and which look one up.
//!
//! A path is the names in an expression such as `scene.find("a").tags[1]`, with `()` for a call and `[]` for an index.

use super::Category;

/// What the place of a string says about it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Defines(Category),
    LooksUp(Category),
    ComparesWith(Category),
    /// It gives no name, and may or may not be looked up as one.
    Consumed,
}

/// The functions that give a name. One that is passed around uncalled can give any.
pub const DEFINERS: [(&str, Category); 3] =
    [("add_tag", Category::Tag), ("add_layer", Category::Layer), ("trace", Category::Trace)];

/// `index` counts from 0, without the entity of a method.
pub fn of_argument(callee: &[&str], index: usize) -> Option<Role> {
    use Category::{Clip, Entity, Layer, Morph, Save, Tag, Window};
    match (callee, index) {
        ([.., "has_tag" | "remove_tag" | "overlapping"] | ["scene", "tagged"], 0)
        | ([.., "slide"], 1 | 3)
        | (["scene", "overlap_capsule"], 3 | 5 | 7) => Some(Role::LooksUp(Tag)),
        (["input", "down" | "pressed" | "released" | "label"], 0) => Some(Role::LooksUp(Category::Button)),
        (["scene", "find"], 0) => Some(Role::LooksUp(Entity)),
        (["task", "wait_for"], 1) => Some(Role::ComparesWith(Category::Event)),
        ([.., "in_event"], 0) => Some(Role::LooksUp(Window)),
        ([.., _, "morph" | "morph_weight"], 0) => Some(Role::LooksUp(Morph)),
        ([.., "remove_layer"], 0) => Some(Role::LooksUp(Layer)),
        (["save", "read" | "delete"], 0) => Some(Role::LooksUp(Save)),
        (["save", "write"], 0) => Some(Role::Defines(Save)),
        (["mesh", "animation"], 1) => Some(Role::Defines(Clip)),
        // A clip that is played exists, or the call would fail.
        ([.., player, "play"], 0) if *player != "sound" => Some(Role::Defines(Clip)),
        // It stands in for an entity of that name.
        ([.., _, "interact"], 0) => Some(Role::Defines(Entity)),
        ([.., last], 0) => DEFINERS.iter().find(|(name, _)| name == last).map(|&(_, category)| Role::Defines(category)),
        _ => None,
    }
}

/// Of the value of `key` in a table constructor, which is somewhere among the arguments of `callee`.
pub fn of_field(callee: &[&str], key: &str) -> Option<Role> {
    let category = Category::looked_up_by_field(key);
    match (callee, key) {
        (["scene", "raycast" | "sweep" | "overlap_capsule"] | ["nav", "path" | "route"], "tag")
        | ([.., "slide" | "overlapping"], "tag") => Some(Role::LooksUp(Category::Tag)),
        (["nav", "path" | "route"], "avoid")
        | (["dialogue", "play"] | ["require", "()", "play"], "area" | "interact") => category.map(Role::LooksUp),
        (["scene", "spawn"] | ["character" | "follow", "new"] | ["require", "()", "new"], "against") => {
            category.map(Role::LooksUp)
        }
        _ => category.map(|_| Role::Consumed),
    }
}

/// Of the value that is assigned to `target`.
pub fn of_assignment(target: &[&str]) -> Option<Role> {
    match target {
        [.., "state" | "self", "ground" | "collides"] => Some(Role::Consumed),
        [.., _, "ground" | "collides"] => Some(Role::LooksUp(Category::Tag)),
        _ => None,
    }
}

/// Of an entry of the table that is the value of `target`.
pub fn of_entry(target: &[&str]) -> Option<Role> {
    match target {
        [.., "tags"] => Some(Role::Defines(Category::Tag)),
        [.., "hide"] => Some(Role::Consumed),
        _ => None,
    }
}

/// Of the right side of `left == …`. `event` is the variable of a loop over `anim_events`.
pub fn of_comparison(left: &[&str], event: Option<&str>) -> Role {
    Role::ComparesWith(match left {
        [.., _, "anim"] => Category::Clip,
        [.., _, "anim_state"] => Category::State,
        [.., _, "kind"] => Category::Kind,
        [.., _, "model"] => Category::Model,
        [.., _, "name"] => Category::Entity,
        ["scene", "name", "()"] => Category::Scene,
        [.., "anim_events", "()", "[]"] => Category::Event,
        [variable] if Some(*variable) == event => Category::Event,
        _ => return Role::Consumed,
    })
}
