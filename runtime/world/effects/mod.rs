//! What entities and their skins give off: light, particles and trails.
//!
//! Particles and trails age in step 2, and are made after `late_update`, where their sources are finally drawn.

mod particles;
mod trails;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{Affine3A, Vec3, Vec4};

use super::{Entity, EntityRef, Identity, Inherited, Transforms, World};
use crate::assets::effects::Effect;
use crate::assets::effects::particles::Particles;
pub use particles::Sprite;
use particles::{Emitter, ParticlePool};
pub use trails::Ribbon;
#[cfg(test)]
pub use trails::RibbonPoint;
use trails::TrailHistory;

#[derive(Clone, Debug)]
pub struct Effects {
    /// Every entity that gives anything off, and some that no longer do.
    sources: BTreeSet<EntityRef>,
    /// What each effect was doing in the last tick.
    running: BTreeMap<Identity, EffectState>,
    /// Trails whose source has stopped, jumped or gone.
    detached: Vec<TrailHistory>,
    particles: ParticlePool,
}

#[derive(Clone, Debug)]
struct EffectState {
    /// The bone and the point on it. Another skin's effect may come to have this one's number.
    mount: (Option<usize>, Vec3),
    position: Vec3,
    /// The part of a particle that is due.
    remainder: f64,
    trail_history: Option<TrailHistory>,
}

/// One effect of a visible entity, as it stands.
pub struct EffectSource {
    pub identity: Identity,
    pub effect: Effect,
    bone: Option<usize>,
    pub matrix: Affine3A,
    pub opacity: f32,
    layer: i32,
    particle_rate: f32,
}

impl Effects {
    pub fn new(seed: u64) -> Self {
        let particles = ParticlePool::new(seed);
        Self { sources: BTreeSet::new(), running: BTreeMap::new(), detached: Vec::new(), particles }
    }

    pub fn particle_count(&self) -> usize {
        self.particles.len()
    }

    pub fn burst(&mut self, kind: &Arc<Particles>, position: Vec3, tint: Vec4) {
        let emitter = Emitter { kind, matrix: Affine3A::from_translation(position), tint, layer: 0 };
        self.particles.burst(&emitter);
    }

    pub(super) fn clear(&mut self) {
        self.running.clear();
        self.detached.clear();
        self.particles.clear();
    }

    pub fn sprites(&self) -> impl Iterator<Item = Sprite> {
        self.particles.sprites()
    }

    pub fn ribbons(&self) -> impl Iterator<Item = Ribbon> {
        self.trail_histories().filter_map(TrailHistory::ribbon)
    }

    fn trail_histories(&self) -> impl Iterator<Item = &TrailHistory> {
        self.running.values().filter_map(|running| running.trail_history.as_ref()).chain(&self.detached)
    }
}

fn effects_of(body: &Entity) -> impl Iterator<Item = (Option<usize>, &Effect)> {
    let worn = body.figure.iter().flat_map(|figure| &figure.effects).map(|(bone, effect)| (*bone, effect));
    worn.chain(body.look.effect.as_deref().map(|own| (None, own)))
}

impl World {
    /// To be called when an entity's own effect, or its figure, has changed.
    pub(super) fn note_effects(&mut self, entity: EntityRef) {
        if effects_of(&self.entities[entity]).next().is_some() {
            self.effects.sources.insert(entity);
        }
    }

    pub fn age_effects(&mut self) {
        let dt = self.clock.dt();
        let Effects { running, detached, particles, .. } = &mut self.effects;
        particles.advance(dt);
        let trail_histories = running.values_mut().filter_map(|running| running.trail_history.as_mut());
        trail_histories.chain(detached.iter_mut()).for_each(|trail_history| trail_history.advance(dt));
        detached.retain(|trail_history| !trail_history.is_gone());
    }

    pub fn emit_effects(&mut self) {
        let entities = &self.entities;
        self.effects.sources.retain(|&source| entities.get(source).is_some_and(|body| effects_of(body).count() > 0));
        let dt = if self.clock.tick == 0 { 0.0 } else { self.clock.dt() };
        let mut before = std::mem::take(&mut self.effects.running);
        for source in effect_sources(self, |effect| effect.particles.is_some() || effect.trail.is_some()) {
            let (mount, position) = ((source.bone, source.effect.position), source.matrix.translation.into());
            let is_same = before.get(&source.identity).is_some_and(|running| running.mount == mount);
            let known = if is_same { before.remove(&source.identity) } else { None };
            let mut running = known.unwrap_or(EffectState { mount, position, remainder: 0.0, trail_history: None });
            self.run_effect(&source, &mut running, dt);
            self.effects.running.insert(source.identity, EffectState { position, ..running });
        }
        self.effects.detached.extend(before.into_values().filter_map(|running| running.trail_history));
    }

    fn run_effect(&mut self, source: &EffectSource, running: &mut EffectState, dt: f64) {
        let EffectSource { ref effect, matrix, opacity, layer, .. } = *source;
        if let Some(particles) = &effect.particles {
            let kind = particles.current(&self.library.particles);
            let emitter = Emitter { kind, matrix, tint: Vec4::ONE.with_w(opacity), layer };
            let due = running.remainder + f64::from(kind.rate) * f64::from(source.particle_rate) * dt;
            // Sixty sixtieths fall just short of one.
            let count = (due + 1e-6).floor();
            running.remainder = (due - count).clamp(-1.0, 1.0);
            self.effects.particles.stream(&emitter, count as usize, running.position, dt as f32);
        }
        match &effect.trail {
            Some(trail) => running
                .trail_history
                .get_or_insert_with(|| TrailHistory::new(trail))
                .follow(trail, &matrix, opacity, layer),
            None => self.effects.detached.extend(running.trail_history.take()),
        }
    }
}

/// The wanted effects of all visible entities, placed in the world.
pub fn effect_sources(transforms: &mut impl Transforms, is_wanted: fn(&Effect) -> bool) -> Vec<EffectSource> {
    let world = transforms.world();
    let mut found = Vec::new();
    for &entity in &world.effects.sources {
        let Some(body) = world.entities.get(entity) else { continue };
        let Some(inherited) = Inherited::along_chain(&world.entities, entity) else { continue };
        let worn = body.figure.as_ref().map_or(0, |figure| figure.effects.len());
        for (index, (bone, effect)) in effects_of(body).enumerate().filter(|(_, (_, effect))| is_wanted(effect)) {
            let number = if index < worn { index as u32 + 1 } else { 0 };
            let source = EffectSource {
                identity: Identity { effect: number, ..inherited.identity(entity) },
                effect: effect.clone(),
                bone,
                matrix: Affine3A::from_translation(effect.position),
                opacity: inherited.opacity,
                layer: body.look.layer,
                particle_rate: body.look.particle_rate,
            };
            found.push((entity, source));
        }
    }
    let placed = found.into_iter().map(|(entity, source)| {
        let socket = source.bone.map_or(Affine3A::IDENTITY, |bone| transforms.socket(entity, bone));
        EffectSource { matrix: transforms.matrix(entity) * socket * source.matrix, ..source }
    });
    placed.filter(|source| source.matrix.is_finite()).collect()
}
