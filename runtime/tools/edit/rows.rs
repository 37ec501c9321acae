//! What the editor's lists hold.

use super::actions::Action;
use super::stage::Preview;
use crate::assets::color::Color;
use crate::player::ui::{ACCENT, TEXT};

pub const UNFIT: Color = Color::rgb(0x596275);

pub struct Row {
    pub label: String,
    pub detail: String,
    pub color: Color,
    pub action: Option<Action>,
    /// The arrows at its end: up, then down.
    pub moves: [Option<Action>; 2],
}

impl Row {
    fn new(label: &str, detail: impl Into<String>, is_on: bool, action: Action) -> Self {
        let color = if is_on { ACCENT } else { TEXT };
        Self { label: label.into(), detail: detail.into(), color, action: Some(action), moves: [None; 2] }
    }
}

pub fn clips(stage: &Preview) -> Vec<Row> {
    let chosen = stage.choices.clip.as_deref();
    let clips = stage.figure.rig.clips().iter().enumerate().map(|(at, clip)| {
        Row::new(
            &clip.name,
            format!("{:.2}", clip.shown().length),
            chosen == Some(&clip.name),
            Action::PickClip(Some(at)),
        )
    });
    [Row::new("(rest)", "", chosen.is_none(), Action::PickClip(None))].into_iter().chain(clips).collect()
}

pub fn variants(stage: &Preview) -> Vec<Row> {
    let parts = stage.figure.parts.iter().enumerate().filter(|(_, part)| !part.variants.is_empty());
    let rows = parts.map(|(at, part)| {
        let swap = stage.choices.swaps.get(&*part.name);
        Row::new(&part.name, swap.map_or("by clip", |variant| variant), swap.is_some(), Action::NextVariant(at))
    });
    rows.collect()
}

pub fn skins(stage: &Preview) -> Vec<Row> {
    let rows = stage.wardrobe.iter().enumerate().map(|(at, (worn, fits))| {
        let is_on = stage.choices.skins.iter().any(|name| **name == *worn.name);
        let row = Row::new(&worn.name, worn.skin.slot.as_deref().unwrap_or_default(), is_on, Action::ToggleSkin(at));
        Row { color: if *fits { row.color } else { UNFIT }, ..row }
    });
    rows.collect()
}

pub fn stack(stage: &Preview) -> Vec<Row> {
    let skins = &stage.choices.skins;
    let rows = skins.iter().enumerate().rev().map(|(at, name)| {
        let moves = [(at + 1 < skins.len()).then_some(at), at.checked_sub(1)].map(|lower| lower.map(Action::Raise));
        Row { label: name.clone(), detail: String::new(), color: TEXT, action: None, moves }
    });
    rows.collect()
}
