//! The characters that have a state machine.
//!
//! Step 2 visits only those for which something has happened, and one that takes no transition and keeps its blend
//! changes neither its entity nor its animator.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::anim::machine::{Instance, Machine};
use crate::anim::{Name, Play};
use crate::assets::rig::no_state;
use crate::source::suggest;
use crate::world::{EntityRef, World};

#[derive(Clone, Debug, Default)]
pub struct Machines {
    instances: Vec<Instance>,
    /// In step with `instances`: each one's index in the crowd, and whether step 2 is to visit it.
    characters: Vec<u32>,
    due: Vec<bool>,
    /// Those whose machine was running when they got a model with none, and that still play its choice of clip.
    pub(super) interrupted: BTreeSet<EntityRef>,
}

impl Machines {
    fn push(&mut self, instance: Instance, character: usize) -> usize {
        self.instances.push(instance);
        self.characters.push(character as u32);
        self.due.push(true);
        self.instances.len() - 1
    }

    /// Gives the character whose machine takes its index.
    fn swap_remove(&mut self, index: usize) -> Option<usize> {
        self.instances.swap_remove(index);
        self.characters.swap_remove(index);
        self.due.swap_remove(index);
        self.characters.get(index).map(|&character| character as usize)
    }

    fn change(&mut self, index: usize) -> &mut Instance {
        self.due[index] = true;
        &mut self.instances[index]
    }

    /// Follows a character that has moved within the crowd.
    pub(super) fn move_character(&mut self, index: u32, character: usize) {
        self.characters[index as usize] = character as u32;
    }
}

impl World {
    #[inline]
    fn machine_index(&self, entity: EntityRef) -> Option<usize> {
        if self.animation.machines.instances.is_empty() {
            return None;
        }
        self.animation.characters[self.character(entity)?].machine.map(|index| index as usize)
    }

    /// The index of the entity's instance and the machine that it runs, or why it has none.
    #[inline]
    fn machine(&self, entity: EntityRef) -> Result<(usize, &Machine), String> {
        let index = self.machine_index(entity).ok_or_else(|| match self.entities[entity].model() {
            Some(model) => format!("the model {model:?} has no \"machine\"; give it one"),
            None => format!("{} has no model, so it has no state machine", self.entities[entity].label()),
        })?;
        Ok((index, self.animation.machines.instances[index].machine()))
    }

    /// `None` if it has no machine, or that is suspended.
    #[inline]
    pub fn anim_state(&self, entity: EntityRef) -> Option<&Name> {
        let instance = &self.animation.machines.instances[self.machine_index(entity)?];
        Some(&instance.machine().states[instance.state()?].name)
    }

    /// Those of its machine, with their values.
    pub fn parameters(&self, entity: EntityRef) -> impl Iterator<Item = (&str, f64)> {
        self.machine_index(entity).into_iter().flat_map(|index| self.animation.machines.instances[index].parameters())
    }

    /// Goes to a state, unless it is in it. `None` suspends the machine.
    pub fn set_anim_state(&mut self, entity: EntityRef, name: Option<&str>) -> Result<(), String> {
        let (index, machine) = self.machine(entity)?;
        let names = machine.states.iter().map(|state| &state.name);
        match name.map(|name| machine.state(name).ok_or_else(|| no_state(name, names))).transpose()? {
            None => self.suspend_machine(entity),
            state if state == self.animation.machines.instances[index].state() => {}
            Some(state) => self.enter_state(index, state, machine.fade),
        }
        Ok(())
    }

    #[inline]
    pub fn set_parameter(&mut self, entity: EntityRef, name: &str, value: f64) -> Result<(), String> {
        let (index, machine) = self.machine(entity)?;
        let parameter = machine.parameter(name).ok_or_else(|| match machine.signal(name) {
            Some(_) => format!("{name:?} is a trigger of the machine, not a parameter; use e:trigger({name:?})"),
            None => format!("the machine has no parameter {name:?}{}", suggest(name, &machine.parameters)),
        })?;
        let machines = &mut self.animation.machines;
        machines.due[index] |= machines.instances[index].set(parameter, value);
        Ok(())
    }

    /// Sets a parameter if the entity has a machine that uses it.
    pub fn offer_parameter(&mut self, entity: EntityRef, name: &str, value: f64) {
        let Some(index) = self.machine_index(entity) else { return };
        let machines = &mut self.animation.machines;
        if let Some(parameter) = machines.instances[index].machine().parameter(name) {
            machines.due[index] |= machines.instances[index].set(parameter, value);
        }
    }

    pub fn trigger(&mut self, entity: EntityRef, name: &str) -> Result<(), String> {
        let (index, machine) = self.machine(entity)?;
        let signal = machine.signal(name).ok_or_else(|| match machine.parameter(name) {
            Some(_) => format!("{name:?} is a parameter of the machine, not a trigger; use e:set({name:?}, true)"),
            None => format!("the machine has no trigger {name:?}{}", suggest(name, &machine.signals)),
        })?;
        self.animation.machines.change(index).trigger(signal);
        Ok(())
    }

    pub(super) fn suspend_machine(&mut self, entity: EntityRef) {
        if let Some(index) = self.machine_index(entity) {
            self.animation.machines.instances[index].set_state(None);
        } else if !self.animation.machines.interrupted.is_empty() {
            self.animation.machines.interrupted.remove(&entity);
        }
    }

    /// Follows a change of figure. A new machine takes over the old one's state and parameters by name. It stays
    /// suspended if that was, or if there was none and the cart plays a clip of its own choice.
    pub(super) fn fit_machine(&mut self, character: usize) {
        let entity = self.animation.characters[character].entity;
        let Some(machine) = self.entities[entity].figure.as_ref().and_then(|figure| figure.model.machine.clone())
        else {
            if self.anim_state(entity).is_some() {
                self.animation.machines.interrupted.insert(entity);
            }
            return self.remove_machine(character);
        };
        let Some(index) = self.machine_index(entity) else {
            let index = self.animation.machines.push(Instance::new(machine.clone()), character);
            self.animation.characters[character].machine = Some(index as u32);
            if self.animation.machines.interrupted.remove(&entity) || self.animator(entity).name().is_none() {
                self.enter_state(index, machine.start, Some(0.0));
            }
            return;
        };
        let instance = self.animation.machines.change(index);
        if Arc::ptr_eq(instance.machine(), &machine) {
            return;
        }
        let old = std::mem::replace(instance, instance.moved_to(machine.clone()));
        let Some(before) = old.state().map(|state| &old.machine().states[state]) else { return };
        let (state, animator) = (machine.state(&before.name), self.animator(entity));
        let plays_alike = |&state: &usize| {
            let (now, clip) = (&machine.states[state], animator.rig().clip(&before.anim));
            clip.is_some_and(|clip| now.anim == before.anim && now.ending(clip) == before.ending(clip))
        };
        match state.filter(plays_alike).filter(|_| animator.name().is_some()) {
            Some(state) => self.animation.machines.change(index).set_state(Some(state)),
            None => self.enter_state(index, state.unwrap_or(machine.start), Some(0.0)),
        }
    }

    pub(super) fn remove_machine(&mut self, character: usize) {
        let animation = &mut self.animation;
        if let Some(index) = animation.characters[character].machine.take()
            && let Some(moved) = animation.machines.swap_remove(index as usize)
        {
            animation.characters[moved].machine = Some(index);
        }
    }

    /// The end of step 2: each machine is given this tick's events, and takes a transition if one holds. In a pause they
    /// wait, and so do their triggers.
    pub(super) fn step_machines(&mut self, seconds: f64) {
        if self.animation.machines.instances.is_empty() {
            return;
        }
        self.pass_events_to_machines();
        if seconds == 0.0 {
            return;
        }
        for index in 0..self.animation.machines.due.len() {
            let machines = &mut self.animation.machines;
            if !machines.due[index] {
                continue;
            }
            let instance = &mut machines.instances[index];
            let taken = instance.step(seconds, &self.animation.crowd[machines.characters[index] as usize]);
            machines.due[index] = instance.is_waiting();
            match taken {
                Some((state, fade)) => self.enter_state(index, state, fade),
                None => self.follow_blend(index),
            }
        }
    }

    fn pass_events_to_machines(&mut self) {
        for at in 0..self.animation.events.fired.len() {
            let (entity, name) = &self.animation.events.fired[at];
            if let Some(index) = self.entities.get(*entity).and_then(|_| self.machine_index(*entity))
                && let instance = &self.animation.machines.instances[index]
                && let Some(signal) = instance.state().and(instance.machine().signal(name))
            {
                self.animation.machines.change(index).raise_event(signal);
            }
        }
    }

    fn enter_state(&mut self, index: usize, state: usize, fade: Option<f64>) {
        let machines = &mut self.animation.machines;
        machines.change(index).set_state(Some(state));
        let machine = machines.instances[index].machine().clone();
        let entity = self.animation.characters[machines.characters[index] as usize].entity;
        self.animate(entity, |animator| {
            let (state, rig) = (&machine.states[state], animator.rig().clone());
            let clip = rig.clip(&state.anim);
            animator.play(clip, Play { fade, ending: clip.and_then(|clip| state.forced_ending(clip)) });
        });
        self.follow_blend(index);
    }

    #[inline]
    fn follow_blend(&mut self, index: usize) {
        let machines = &self.animation.machines;
        let Some((blend, is_planar)) = machines.instances[index].blend() else { return };
        let character = machines.characters[index] as usize;
        if self.animation.crowd[character].blend().0 != blend {
            let entity = self.animation.characters[character].entity;
            self.animate(entity, |animator| animator.set_leading_blend(blend, is_planar));
        }
    }
}
