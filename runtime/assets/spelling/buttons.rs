//! Buttons that a script asks for and the cart does not have, which would be errors once play reached them.

use std::collections::BTreeSet;

use super::{Category, MOST_WARNINGS, NAME_MISSPELT, ScriptIndex};
use crate::assets::buttons::Buttons;
use crate::source::{Faults, Files};

impl ScriptIndex {
    pub fn unknown_buttons(&self, buttons: &Buttons, files: &Files) -> Faults {
        // A cart's own `input` may take any names.
        let is_replaced = self.locals.contains("input")
            || self.modules.contains("input")
            || self.functions.iter().any(|function| function.path.first().is_some_and(|owner| owner == "input"));
        let mut seen = BTreeSet::new();
        let unknown = (self.lookups.iter().filter(|lookup| lookup.category == Category::Button && !is_replaced))
            .filter(|lookup| buttons.named(&lookup.name).is_none() && seen.insert(&lookup.name));
        let faults = unknown.map(|lookup| lookup.site.fault(files, buttons.unknown(&lookup.name)).lint(NAME_MISSPELT));
        Faults(faults.take(MOST_WARNINGS).collect())
    }
}
