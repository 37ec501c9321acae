//! Entities as characters: each one's [`Animator`], and what ties its pose to the rest of the world.
//!
//! Clocks move on every tick, but a pose is built only when something asks for it: a rider, a query, or the
//! springs and foot locks of step 5. A frame builds the others that it shows, and keeps them to itself.

mod aims;
mod events;
mod machines;
mod poses;
mod steps;
mod support;

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use super::{EntityRef, World};
use crate::anim::{Anchor, Animator, Clip, Crowd, Name, Play, Rig};
use crate::assets::Figure;
use crate::assets::rig::{find_bone, find_clip};
use crate::assets::scene::EntitySpec;
use crate::source::composed;
use crate::world::Lookups;

/// The fallback for the animator of an entity that has never needed one.
static UNANIMATED: LazyLock<Animator> = LazyLock::new(|| Animator::new(Arc::default()));

/// Fills a place in the crowd while its animator is borrowed.
fn placeholder_animator() -> Animator {
    Animator::new(UNANIMATED.rig().clone())
}

/// What a character stands on and runs into.
#[derive(Clone, Debug, Default)]
pub struct Contacts {
    /// The tag of the solids that its feet stand on.
    pub ground: Option<Arc<str>>,
    /// The tag of those that its root motion slides along.
    pub collides: Option<Arc<str>>,
    /// It stands on its parent. Otherwise a parent that moves walks it over the ground.
    pub is_carried: bool,
}

/// What the world keeps of an animated entity, beside its [`Animator`].
#[derive(Clone, Debug)]
struct Character {
    entity: EntityRef,
    /// Holds its joints and all that its figure can draw, in the model's space.
    radius: f32,
    /// Where it was at the last step 5, if it counts strides.
    stride_origin: Option<Box<Anchor>>,
    contacts: Option<Box<Contacts>>,
    /// Its index among the machines, if its model has one.
    machine: Option<u32>,
}

#[derive(Clone, Debug, Default)]
pub struct Animation {
    pub crowd: Crowd,
    /// In step with the crowd.
    characters: Vec<Character>,
    /// The characters that step 5 always visits: those with springs, foot locks or ground.
    tracked: BTreeSet<EntityRef>,
    /// Those that it visits next since they count strides and may have moved.
    striders: Vec<EntityRef>,
    /// Each target, with a character whose pose has been built from its position.
    watchers: BTreeSet<(EntityRef, EntityRef)>,
    /// Targets whose positions were taken without IK, and whose matrices are yet to be refreshed.
    unrefreshed: Vec<EntityRef>,
    /// How many poses are waiting for others.
    nesting: usize,
    events: events::Events,
    machines: machines::Machines,
    /// Kept between ticks for their memory.
    queue: Vec<(usize, EntityRef)>,
    names: Vec<Name>,
}

impl World {
    #[inline]
    fn character(&self, entity: EntityRef) -> Option<usize> {
        self.entities[entity].character.map(|index| index as usize)
    }

    /// The entity's index in the crowd, which it joins if it has no animator yet.
    fn ensure_character(&mut self, entity: EntityRef) -> usize {
        self.character(entity).unwrap_or_else(|| {
            let body = &mut self.entities[entity];
            let rig = body.figure.as_ref().map_or(UNANIMATED.rig(), |figure| &figure.rig);
            let index = self.animation.crowd.push(Animator::new(rig.clone()));
            self.animation.characters.push(Character {
                entity,
                radius: radius(body.figure.as_deref()),
                stride_origin: None,
                contacts: None,
                machine: None,
            });
            body.character = Some(index as u32);
            index
        })
    }

    /// Lets go of an entity that is leaving.
    pub(super) fn remove_character(&mut self, entity: EntityRef) {
        let Some(index) = self.character(entity) else { return };
        self.stop_watching(entity);
        self.animation.tracked.remove(&entity);
        self.animation.events.forget(entity);
        self.animation.machines.interrupted.remove(&entity);
        self.remove_machine(index);
        self.animation.crowd.swap_remove(index);
        self.animation.characters.swap_remove(index);
        if let Some(moved) = self.animation.characters.get(index) {
            self.entities[moved.entity].character = Some(index as u32);
            moved.machine.into_iter().for_each(|machine| self.animation.machines.move_character(machine, index));
        }
    }

    #[inline]
    pub fn animator(&self, entity: EntityRef) -> &Animator {
        self.character(entity).map_or_else(|| &*UNANIMATED, |index| &self.animation.crowd[index])
    }

    /// Changes the entity's animator, and has all that depends on its pose follow.
    pub fn animate<T>(&mut self, entity: EntityRef, change: impl FnOnce(&mut Animator) -> T) -> T {
        let index = self.ensure_character(entity);
        let had_pose_state = self.animation.crowd[index].has_pose_state();
        let outcome = change(self.animation.crowd.change(index));
        if had_pose_state != self.animation.crowd[index].has_pose_state() {
            self.track(index);
        }
        self.touch_riders(entity);
        outcome
    }

    fn track(&mut self, index: usize) {
        let Animation { crowd, characters, tracked, .. } = &mut self.animation;
        let (animator, character) = (&crowd[index], &mut characters[index]);
        let has_ground = character.contacts.as_ref().is_some_and(|contacts| contacts.ground.is_some());
        character.stride_origin.take_if(|_| !animator.has_strides());
        let entity = character.entity;
        match animator.has_pose_state() || has_ground {
            true => tracked.insert(entity),
            false => tracked.remove(&entity),
        };
        if animator.has_strides() {
            self.wake_strider(entity);
        }
    }

    pub(super) fn wake_strider(&mut self, entity: EntityRef) {
        self.entities[entity].is_resting = false;
        self.animation.striders.push(entity);
    }

    /// The entity of each index of the crowd.
    pub fn character_entity(&self, index: usize) -> EntityRef {
        self.animation.characters[index].entity
    }

    /// Changes what the entity shows. It keeps the clip, layers, poses and riders that the new rig has names for.
    pub fn set_figure(&mut self, entity: EntityRef, figure: Option<Arc<Figure>>) {
        let rig = figure.as_ref().map_or(UNANIMATED.rig(), |figure| &figure.rig).clone();
        let has_machine = figure.as_ref().is_some_and(|figure| figure.model.machine.is_some());
        self.entities[entity].figure = figure;
        if self.character(entity).is_some() || !rig.skeleton.is_empty() || has_machine {
            let index = self.ensure_character(entity);
            self.animation.characters[index].radius = radius(self.entities[entity].figure.as_deref());
            self.change_aims(entity, |animator| animator.set_rig(rig.clone()));
            self.fit_machine(index);
            self.track(index);
        }
        let has_lost_its_bone =
            |rider: &EntityRef| self.entities[*rider].bone().is_some_and(|bone| rig.skeleton.find(bone).is_none());
        for rider in self.entities[entity].children.iter().copied().filter(has_lost_its_bone).collect::<Vec<_>>() {
            _ = self.set_bone(rider, None);
        }
        self.note_reshaped(entity);
        self.note_effects(entity);
        self.refit_ragdoll(entity);
    }

    /// The entity's rig, or why it has none.
    pub fn rig(&self, entity: EntityRef) -> Result<&Arc<Rig>, String> {
        let body = &self.entities[entity];
        body.figure
            .as_ref()
            .map(|figure| &figure.rig)
            .ok_or_else(|| format!("{} has no model, so it has no bones or clips; give it a `model`", body.label()))
    }

    pub fn bone_named(&self, entity: EntityRef, name: &str) -> Result<usize, String> {
        find_bone(&self.rig(entity)?.skeleton, name)
    }

    pub fn clip_named(&self, entity: EntityRef, name: &str) -> Result<Arc<Clip>, String> {
        find_clip(self.rig(entity)?, name).cloned()
    }

    /// Starts a clip over, or the rest pose, and suspends its machine.
    pub fn play(&mut self, entity: EntityRef, name: Option<&str>, play: Play) -> Result<(), String> {
        let clip = name.map(|name| self.clip_named(entity, name)).transpose()?;
        self.suspend_machine(entity);
        self.animate(entity, |animator| animator.play(clip.as_ref(), play));
        Ok(())
    }

    /// Starts a clip unless it is the one that is playing. Either way its machine is suspended.
    pub fn set_anim(&mut self, entity: EntityRef, name: Option<&str>) -> Result<(), String> {
        if self.animator(entity).name().map(|own| composed(own)) == name.map(composed) {
            self.suspend_machine(entity);
            Ok(())
        } else {
            self.play(entity, name, Play::default())
        }
    }

    /// A new entity's `anim` and `anim_fade`, once it has its figure.
    pub(super) fn start_animation(&mut self, entity: EntityRef, spec: &EntitySpec, lookups: &mut Lookups) {
        if let Some(fade) = spec.anim_fade {
            self.animate(entity, |animator| animator.fade = fade);
        }
        // A model that could not be found has been reported already.
        if let Some(anim) = spec.anim.as_ref().filter(|_| spec.model.is_none() || self.rig(entity).is_ok()) {
            lookups.at(anim.spot, self.play(entity, Some(&anim.name), Play { fade: Some(0.0), ending: None }));
        }
    }

    pub fn contacts(&self, entity: EntityRef) -> Option<&Contacts> {
        self.animation.characters[self.character(entity)?].contacts.as_deref()
    }

    pub fn change_contacts(&mut self, entity: EntityRef, change: impl FnOnce(&mut Contacts)) {
        let index = self.ensure_character(entity);
        change(self.animation.characters[index].contacts.get_or_insert_default());
        self.animate(entity, Animator::unpose);
        self.track(index);
    }
}

fn radius(figure: Option<&Figure>) -> f32 {
    let Some(figure) = figure else { return 0.0 };
    let distances = [0.0].into_iter().chain(figure.model.lod.iter().map(|level| level.distance));
    let joints = distances
        .flat_map(|distance| figure.pieces_at(distance))
        .flat_map(|piece| &piece.joints)
        .filter(|joint| !joint.bounds.is_empty());
    let reaches = joints.map(|joint| {
        let held = joint.bounds.transformed(&joint.inverse_bind);
        let distance = held.min.abs().max(held.max.abs()).length();
        joint.bone.map_or(distance, |bone| figure.rig.reach(bone, distance))
    });
    let sockets = (0..figure.rig.skeleton.len()).map(|bone| figure.rig.reach(bone, 0.0));
    reaches.chain(sockets).fold(0.0, f32::max)
}
