//! Finding the figure that others already show, or making it.

use std::collections::VecDeque;
use std::hash::Hash;
use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::dress::{derive_rig, dress};
use super::{Figure, Worn};
use crate::anim::Rig;
use crate::assets::catalog::Catalog;
use crate::assets::model::Model;
use crate::source::Faults;

/// Figures kept although nothing shows them, so that taking a skin off and on again costs a lookup.
const RECENT: usize = 64;

type Ids = SmallVec<[u64; 4]>;

/// Remembers values for as long as something else holds them.
struct Shared<K, V> {
    entries: FxHashMap<K, Weak<V>>,
    sweep_at: usize,
}

impl<K, V> Default for Shared<K, V> {
    fn default() -> Self {
        Self { entries: FxHashMap::default(), sweep_at: RECENT }
    }
}

impl<K: Clone, V> Clone for Shared<K, V> {
    fn clone(&self) -> Self {
        Self { entries: self.entries.clone(), sweep_at: self.sweep_at }
    }
}

impl<K: Hash + Eq, V> Shared<K, V> {
    fn get_or_make(&mut self, key: K, make: impl FnOnce() -> Result<Arc<V>, Faults>) -> Result<Arc<V>, Faults> {
        if let Some(value) = self.entries.get(&key).and_then(Weak::upgrade) {
            return Ok(value);
        }
        if self.entries.len() >= self.sweep_at {
            self.entries.retain(|_, value| value.strong_count() > 0);
            self.sweep_at = 2 * self.entries.len() + RECENT;
        }
        make().inspect(|value| drop(self.entries.insert(key, Arc::downgrade(value))))
    }
}

#[derive(Clone, Default)]
pub struct Figures {
    figures: Shared<(Ids, Vec<Arc<str>>), Figure>,
    /// Outfits that differ only in parts and colours share a rig, and so are posed together.
    rigs: Shared<Ids, Rig>,
    recent: VecDeque<Arc<Figure>>,
}

impl Figures {
    /// `model` wearing `skins`, bottom first, or why they don't fit. `models` has its levels of detail.
    pub fn get(&mut self, model: &Arc<Model>, skins: &[Worn], models: &Catalog<Model>) -> Result<Arc<Figure>, Faults> {
        let id = |worn: &Worn| worn.skin.geometry.id;
        let lod_models = model.lod_models().filter_map(|named| models.get(&named.name).ok()).map(|other| other.id);
        let ids = [model.id].into_iter().chain(lod_models).chain(skins.iter().map(id)).collect();
        self.figures.get_or_make((ids, skins.iter().map(|worn| worn.name.clone()).collect()), || {
            let rigged = skins.iter().filter(|worn| !worn.skin.rig.is_empty()).map(id);
            let rig =
                self.rigs.get_or_make([model.id].into_iter().chain(rigged).collect(), || derive_rig(model, skins))?;
            let figure = Arc::new(dress(model, skins, rig, models)?);
            self.recent.truncate(RECENT - 1);
            self.recent.push_front(figure.clone());
            Ok(figure)
        })
    }

    /// The figure that was last made, unless it has been let go.
    pub fn newest(&self) -> Option<&Arc<Figure>> {
        self.recent.front()
    }

    /// Lets go of the figures that nothing shows, and so of any model or skin that only they held.
    pub fn forget_unused(&mut self) {
        self.recent.clear();
    }

    #[cfg(test)]
    pub fn len(&self) -> usize {
        self.figures.entries.len() + self.rigs.entries.len()
    }
}
