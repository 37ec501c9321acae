//! What an entity shows: a model and a stack of skins.
//!
//! An entity remembers these by name, so it can be dressed again when an asset is replaced or comes back.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::assets::Figure;
use crate::assets::figure::Worn;
use crate::assets::model::Model;
use crate::assets::scene::EntitySpec;
use crate::source::{Faults, composed};
use crate::world::{Entity, EntityRef, Lookups, World};

#[derive(Clone, Debug, Default)]
pub(in crate::world) struct Outfit {
    /// It stays while the model is removed.
    pub model: Option<Arc<str>>,
    /// Bottom first.
    pub skins: Box<[Arc<str>]>,
    /// Each part, and the variant that overrides the clips'.
    pub swaps: Vec<(Box<str>, Box<str>)>,
}

impl Entity {
    pub fn model(&self) -> Option<&str> {
        self.outfit.model.as_deref()
    }

    /// Bottom first.
    pub fn skins(&self) -> impl Iterator<Item = &str> {
        self.outfit.skins.iter().map(|name| &**name)
    }
}

impl World {
    /// Gives a new entity the model and skins of its description.
    pub(in crate::world) fn dress_new(&mut self, entity: EntityRef, spec: &EntitySpec, lookups: &mut Lookups) {
        let Some(name) = &spec.model else {
            if let Some(skin) = spec.skins.first() {
                lookups.at::<()>(skin.spot, Err("skins need a model to go on; add \"model\"".into()));
            }
            return;
        };
        let mut stack = Vec::new();
        for skin in &spec.skins {
            if let Some(worn) = lookups.at(skin.spot, Worn::find(&skin.name, &self.library.skins)) {
                worn.put_on(&mut stack);
            }
        }
        let Some(model) = lookups.at(name.spot, self.library.models.get(&name.name).cloned()) else { return };
        let figure = self.fit(&model, &stack).map_err(|misfits| misfits.to_string());
        let figure = lookups.at(spec.skins.first().unwrap_or(name).spot, figure);
        self.wear(entity, Some(&name.name), figure);
    }

    /// Keeps the skins that fit the new model.
    pub fn set_model(&mut self, entity: EntityRef, name: Option<&str>) -> Result<(), Faults> {
        if name == self.entities[entity].model() {
            return Ok(());
        }
        let model = name.map(|name| self.library.models.get(name).cloned()).transpose()?;
        let stack = self.current_stack(entity);
        let figure = model.map(|model| self.fit_what_fits(&model, stack, &mut Faults::default())).transpose()?;
        if figure.is_none() {
            self.entities[entity].outfit.skins = Box::default();
        }
        self.wear(entity, name, figure);
        Ok(())
    }

    /// Replaces the whole stack, bottom first.
    pub fn set_skins(&mut self, entity: EntityRef, names: &[impl AsRef<str>]) -> Result<(), Faults> {
        let (model, mut stack) = (self.worn_by(entity)?.0, Vec::new());
        for name in names {
            Worn::find(name.as_ref(), &self.library.skins)?.put_on(&mut stack);
        }
        let figure = self.fit(&model, &stack)?;
        self.show(entity, Some(figure));
        Ok(())
    }

    /// Puts a skin on top, in place of any other of its slot.
    pub fn add_skin(&mut self, entity: EntityRef, name: &str) -> Result<(), Faults> {
        let (worn, (model, stack)) = (Worn::find(name, &self.library.skins)?, self.worn_by(entity)?);
        let figure = self.fit_on_top(&model, stack, worn)?;
        self.show(entity, Some(figure));
        Ok(())
    }

    /// Skins that hung on its bones come off with it.
    pub fn remove_skin(&mut self, entity: EntityRef, name: &str) -> Result<(), Faults> {
        let (unwanted, mut stack) = (self.library.skins.get(name)?.clone(), self.current_stack(entity));
        stack.retain(|worn| !Arc::ptr_eq(&worn.skin, &unwanted));
        match self.entities[entity].figure.as_ref().map(|figure| figure.model.clone()) {
            Some(model) => {
                let figure = self.fit_what_fits(&model, stack, &mut Faults::default())?;
                self.show(entity, Some(figure));
            }
            None => self.entities[entity].outfit.skins = stack.into_iter().map(|worn| worn.name).collect(),
        }
        Ok(())
    }

    /// Puts on one skin that fits from each slot, over those that have no slot. `pick` gives a number below its own.
    pub fn random_skins(&mut self, entity: EntityRef, mut pick: impl FnMut(usize) -> usize) -> Result<(), Faults> {
        let (model, mut stack) = self.worn_by(entity)?;
        stack.retain(|worn| worn.skin.slot.is_none());
        let mut slots = BTreeMap::<String, Vec<Worn>>::new();
        for worn in Worn::all(&self.library.skins) {
            if let Some(slot) = worn.skin.slot.clone() {
                slots.entry(slot).or_default().push(worn);
            }
        }
        let mut slots: Vec<Vec<Worn>> = slots.into_values().collect();
        for choices in &mut slots {
            (1..choices.len()).rev().for_each(|last| choices.swap(last, pick(last + 1)));
        }
        let first_choices: Vec<Worn> = stack.iter().chain(slots.iter().map(|choices| &choices[0])).cloned().collect();
        let figure = self.fit(&model, &first_choices).or_else(|_| self.fill_slots(&model, stack, slots))?;
        self.show(entity, Some(figure));
        Ok(())
    }

    /// Takes the first skin that fits from each list. One may need another's bones, so a list can get a second turn.
    fn fill_slots(&mut self, model: &Arc<Model>, stack: Vec<Worn>, mut slots: Vec<Vec<Worn>>) -> Fitted {
        let mut figure = self.fit_what_fits(model, stack, &mut Faults::default())?;
        loop {
            let unfilled = slots.len();
            slots.retain(|choices| {
                let with = |worn: &Worn| [&figure.skins[..], std::slice::from_ref(worn)].concat();
                let fitted = choices.iter().find_map(|worn| self.fit(model, &with(worn)).ok());
                fitted.map(|fitted| figure = fitted).is_none()
            });
            if slots.len() == unfilled {
                return Ok(figure);
            }
        }
    }

    fn worn_by(&self, entity: EntityRef) -> Result<(Arc<Model>, Vec<Worn>), String> {
        let body = &self.entities[entity];
        let figure = body.figure.as_ref();
        let figure = figure.ok_or_else(|| format!("{} has no model to put skins on; set `model`", body.label()))?;
        Ok((figure.model.clone(), figure.skins.clone()))
    }

    /// The entity's skins as the library has them now.
    pub(in crate::world) fn current_stack(&self, entity: EntityRef) -> Vec<Worn> {
        self.entities[entity].skins().filter_map(|name| Worn::find(name, &self.library.skins).ok()).collect()
    }

    pub(in crate::world) fn fit(&mut self, model: &Arc<Model>, stack: &[Worn]) -> Fitted {
        let before = self.figures.newest().map(Arc::as_ptr);
        let figure = self.figures.get(model, stack, &self.library.models)?;
        if before != self.figures.newest().map(Arc::as_ptr) {
            self.warn_of_misspelt_skins(&figure);
        }
        Ok(figure)
    }

    /// Leaves off the skins that don't fit, and adds the reasons to `misfits`.
    pub(in crate::world) fn fit_what_fits(
        &mut self,
        model: &Arc<Model>,
        stack: Vec<Worn>,
        misfits: &mut Faults,
    ) -> Fitted {
        self.fit(model, &stack).or_else(|_| {
            let mut kept = Vec::new();
            for worn in stack {
                worn.put_on(&mut kept);
                if misfits.keep(self.fit(model, &kept)).is_none() {
                    kept.pop();
                }
            }
            self.fit(model, &kept)
        })
    }

    /// `worn` must fit. What hung on the bones of a skin that it replaces comes off, unless it has them too.
    fn fit_on_top(&mut self, model: &Arc<Model>, mut stack: Vec<Worn>, worn: Worn) -> Fitted {
        worn.clone().put_on(&mut stack);
        self.fit(model, &stack).or_else(|_| {
            stack.pop();
            let mut stack = self.fit_what_fits(model, stack, &mut Faults::default())?.skins.clone();
            worn.put_on(&mut stack);
            self.fit(model, &stack)
        })
    }

    /// Shows a figure of the model `name`, and notes whom to dress again when that model or a stand-in changes.
    pub(in crate::world) fn wear(&mut self, entity: EntityRef, name: Option<&str>, figure: Option<Arc<Figure>>) {
        self.forget_wearer(entity);
        self.entities[entity].outfit.model = name.map(|name| {
            let shared = self.entities.by_model.join(&composed(name), entity);
            if *shared == *name { shared } else { name.into() }
        });
        for lod_model in figure.iter().flat_map(|figure| figure.model.lod_models()) {
            self.entities.by_model.join(&composed(&lod_model.name), entity);
        }
        self.show(entity, figure);
    }

    pub(in crate::world) fn forget_wearer(&mut self, entity: EntityRef) {
        let (figure, model) = (self.entities[entity].figure.clone(), self.entities[entity].outfit.model.clone());
        let lod_models = figure.iter().flat_map(|figure| figure.model.lod_models()).map(|named| &*named.name);
        lod_models.chain(model.as_deref()).for_each(|name| self.entities.by_model.leave(&composed(name), entity));
    }

    /// With no figure, it keeps its skins' names for when its model comes back.
    pub(in crate::world) fn show(&mut self, entity: EntityRef, figure: Option<Arc<Figure>>) {
        let body = &mut self.entities[entity];
        if let Some(figure) = &figure {
            body.outfit.skins = figure.skins.iter().map(|worn| worn.name.clone()).collect();
        }
        if body.figure.as_ref().map(Arc::as_ptr) != figure.as_ref().map(Arc::as_ptr) {
            self.set_figure(entity, figure);
        }
    }
}

type Fitted = Result<Arc<Figure>, Faults>;
