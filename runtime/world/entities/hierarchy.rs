//! Parents, riders and world matrices. A change marks what is below it stale, and a query
//! recomputes just the stale chain above it. Chains can be very long, so nothing here recurses.

use glam::DVec3;
use smallvec::SmallVec;

use crate::world::{EntityRef, Transform, Transforms, World};

pub const TOO_FAR: &str = "the position would be too large to be finite; keep it between -3e38 and 3e38";

impl World {
    /// Whether its transform and those above it multiply past all numbers, which [`Transforms::matrix`] hides.
    pub fn overflows(&mut self, entity: EntityRef) -> bool {
        !(self.parent_matrix(entity) * self.entities[entity].transform.matrix()).is_finite()
    }

    pub(in crate::world) fn refresh_chain(&mut self, entity: EntityRef) {
        let above = self.entities.lineage(entity);
        let chain: SmallVec<[EntityRef; 8]> = above.take_while(|&link| self.entities[link].stale).collect();
        for link in chain.into_iter().rev() {
            let local = self.entities[link].transform.matrix();
            let matrix = self.local_to_world(link, local);
            let body = &mut self.entities[link];
            (body.matrix, body.stale) = (matrix, false);
        }
    }

    #[inline]
    pub fn change_transform(&mut self, entity: EntityRef, change: impl FnOnce(&mut Transform)) {
        let own = &mut self.entities[entity];
        let from = own.transform.position;
        change(&mut own.transform);
        if cfg!(feature = "physics") && own.transform.position != from {
            own.recent_moves.note((own.transform.position - from).as_vec3(), &self.clock);
        }
        self.touch(entity);
    }

    /// Sets the position, unless a sum has carried it past what a matrix can hold.
    #[inline]
    pub fn place(&mut self, entity: EntityRef, position: DVec3) -> Result<(), &'static str> {
        if !position.as_vec3().is_finite() {
            return Err(TOO_FAR);
        }
        self.change_transform(entity, |own| own.position = position);
        Ok(())
    }

    /// Notes that the entity has moved, with all that is below it.
    #[inline]
    pub fn touch(&mut self, entity: EntityRef) {
        if self.entities[entity].is_resting {
            self.wake_strider(entity);
        }
        if !self.entities[entity].stale {
            self.spread_staleness(entity);
        }
    }

    fn spread_staleness(&mut self, from: EntityRef) {
        let mut pending: SmallVec<[EntityRef; 8]> = SmallVec::from_slice(&[from]);
        while let Some(entity) = pending.pop() {
            let body = &mut self.entities[entity];
            if !std::mem::replace(&mut body.stale, true) {
                self.solids.note(entity, &body.tags);
                self.physics.note(entity);
                pending.extend(body.children.iter().copied());
                if body.is_watched {
                    pending.extend(self.wake_watchers(entity));
                }
            }
        }
    }

    /// Notes that the entity's pose has changed.
    #[inline]
    pub(in crate::world) fn touch_riders(&mut self, entity: EntityRef) {
        if !self.entities[entity].children.is_empty() {
            let riders: SmallVec<[EntityRef; 8]> = self.riders_of(entity).collect();
            riders.into_iter().for_each(|rider| self.touch(rider));
        }
    }

    pub(in crate::world) fn riders_of(&self, entity: EntityRef) -> impl Iterator<Item = EntityRef> {
        self.entities[entity].children.iter().copied().filter(|&child| self.entities[child].bone.is_some())
    }

    /// Notes that the clocks have moved.
    pub(in crate::world) fn touch_riders_of_unposed(&mut self) {
        let riders = std::mem::take(&mut self.entities.riders);
        for &rider in &riders {
            let body = &self.entities[rider];
            if !body.stale && body.parent.is_some_and(|parent| !self.animator(parent).is_posed()) {
                self.touch(rider);
            }
        }
        self.entities.riders = riders;
    }

    /// Keeps the local transform, and the bone if the new parent has one of that name.
    pub fn set_parent(&mut self, entity: EntityRef, parent: Option<EntityRef>) -> Result<(), String> {
        if let Some(parent) = parent.filter(|&parent| self.is_at_or_below(parent, entity)) {
            let (child, parent) = (self.entities[entity].label(), self.entities[parent].label());
            return Err(format!("{parent} cannot be the parent of {child}: parents would form a cycle"));
        }
        if let Some(old) = std::mem::replace(&mut self.entities[entity].parent, parent) {
            self.entities[old].children.remove(&entity);
        }
        if let Some(parent) = parent {
            self.entities[parent].children.insert(entity);
        }
        let bone = self.entities[entity].bone.clone();
        self.set_bone(entity, bone.as_deref()).or_else(|_| self.set_bone(entity, None))
    }

    pub fn is_at_or_below(&self, entity: EntityRef, top: EntityRef) -> bool {
        let mut above = self.entities.lineage(entity);
        entity == top || !self.entities[top].children.is_empty() && above.any(|link| link == top)
    }

    /// Makes the entity ride a bone of its parent, or the parent itself.
    pub fn set_bone(&mut self, entity: EntityRef, bone: Option<&str>) -> Result<(), String> {
        match (bone, self.entities[entity].parent) {
            (Some(bone), None) => return Err(format!("to ride the bone {bone:?} it needs a parent; set `parent` too")),
            (Some(bone), Some(parent)) => self.bone_named(parent, bone).map(|_| self.entities.riders.insert(entity))?,
            (None, _) => self.entities.riders.remove(&entity),
        };
        self.entities[entity].bone = bone.map(Into::into);
        self.touch(entity);
        Ok(())
    }
}
