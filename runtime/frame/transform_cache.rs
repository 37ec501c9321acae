//! The matrices and poses that only the picture needs. What the world has already computed is read from there.

use glam::Affine3A;
use smallvec::SmallVec;

use crate::anim::{Animator, BoneMatrix, PoseJob, pose_many};
use crate::world::{EntityRef, Transform, Transforms, World};

/// Every list is indexed by an entity's slot.
#[derive(Default)]
pub struct TransformCache {
    /// The world, and its count of scenes, that the poses are from.
    source: Option<(u64, u64)>,
    /// Counts the frames from 1.
    frame: u64,
    /// Each with the transform that it was made from, so that a thing which stands still costs no sines.
    local_matrices: Vec<Option<(Transform, Affine3A)>>,
    /// Of entities with a parent, each with the frame that it was made in.
    world_matrices: Vec<(u64, Affine3A)>,
    poses: Vec<CachedPose>,
}

#[derive(Default)]
struct CachedPose {
    /// No entity has the id 0.
    entity: u64,
    revision: u32,
    frame: u64,
    /// In the model's space.
    bones: Box<[BoneMatrix]>,
}

impl CachedPose {
    /// A pose that depends on its surroundings lasts for one frame, and any other until its animator changes.
    fn is_current(&self, entity: EntityRef, animator: &Animator, frame: u64) -> bool {
        self.entity == entity.id
            && self.revision == animator.revision()
            && (self.frame == frame || !animator.needs_world())
    }

    /// Makes it current, for a caller that is about to fill its bones.
    fn renew(&mut self, entity: EntityRef, animator: &Animator, frame: u64) {
        self.entity = entity.id;
        self.revision = animator.revision();
        self.frame = frame;
        let count = animator.rig().skeleton.len();
        if self.bones.len() != count {
            self.bones = bytemuck::zeroed_slice_box(count);
        }
    }
}

impl TransformCache {
    /// Starts a frame.
    pub fn view<'a>(&'a mut self, world: &'a World) -> WorldView<'a> {
        let source = Some((world.id.number(), world.scene.count));
        if self.source != source {
            *self = Self { source, ..Self::default() };
        }
        self.frame += 1;
        let slots = world.entities.slot_count();
        self.local_matrices.resize(slots, None);
        self.world_matrices.resize(slots, (0, Affine3A::IDENTITY));
        self.poses.resize_with(slots, CachedPose::default);
        WorldView { world, cache: self }
    }
}

/// A world that can be asked where things are without being changed.
pub struct WorldView<'a> {
    pub world: &'a World,
    cache: &'a mut TransformCache,
}

impl WorldView<'_> {
    /// Poses those of the entities that need it, in batches and on several threads.
    pub fn pose_together(&mut self, entities: impl Iterator<Item = EntityRef> + Clone) {
        let world = self.world;
        let (mut slots, mut jobs) = (Vec::new(), Vec::new());
        let mut has_dependent = false;
        for entity in entities.clone() {
            let animator = world.animator(entity);
            let pose = &mut self.cache.poses[entity.slot as usize];
            if is_posed_in_world(animator) || pose.is_current(entity, animator, self.cache.frame) {
                continue;
            }
            if animator.needs_world() {
                has_dependent = true;
            } else {
                pose.renew(entity, animator, self.cache.frame);
                slots.push(entity.slot as usize);
                jobs.push(PoseJob { animator, bones: std::mem::take(&mut pose.bones) });
            }
        }
        pose_many(&mut jobs, world.animation.crowd.threads);
        for (slot, job) in slots.into_iter().zip(jobs) {
            self.cache.poses[slot].bones = job.bones;
        }
        // These come last, since they may ride the others or aim at what those carry.
        if has_dependent {
            entities.for_each(|entity| _ = self.bones(entity));
        }
    }

    fn pose(&mut self, entity: EntityRef, animator: &Animator) {
        let inputs = animator.needs_world().then(|| (self.precise_matrix(entity), self.aim_targets(entity)));
        let pose = &mut self.cache.poses[entity.slot as usize];
        pose.renew(entity, animator, self.cache.frame);
        match inputs {
            Some((matrix, targets)) => self.world.with_surroundings(entity, matrix, &targets, None, |surroundings| {
                animator.write_pose_in(surroundings, &mut pose.bones);
            }),
            None => animator.write_pose(&mut pose.bones),
        }
    }

    pub fn local_matrix(&mut self, entity: EntityRef) -> Affine3A {
        let transform = self.world.entities[entity].transform();
        match &mut self.cache.local_matrices[entity.slot as usize] {
            Some((known, matrix)) if bytemuck::bytes_of(known) == bytemuck::bytes_of(transform) => *matrix,
            entry => entry.insert((*transform, transform.matrix())).1,
        }
    }

    /// The entity's matrix, unless that has to be computed from those above it.
    #[inline]
    fn known_matrix(&mut self, entity: EntityRef) -> Option<Affine3A> {
        let own = &self.world.entities[entity];
        own.cached_matrix().or_else(|| match own.parent() {
            None => Some(self.local_matrix(entity)),
            Some(_) => {
                let (frame, matrix) = &self.cache.world_matrices[entity.slot as usize];
                (*frame == self.cache.frame).then_some(*matrix)
            }
        })
    }

    /// From the top down, since a chain can be too long to recurse along.
    fn compute_chain(&mut self, entity: EntityRef) -> Affine3A {
        let above = self.world.entities.lineage(entity).skip(1);
        let chain: SmallVec<[EntityRef; 8]> = above.take_while(|&link| self.known_matrix(link).is_none()).collect();
        for link in chain.into_iter().rev().chain([entity]) {
            let local = self.local_matrix(link);
            let matrix = self.local_to_world(link, local);
            self.cache.world_matrices[link.slot as usize] = (self.cache.frame, matrix);
        }
        self.cache.world_matrices[entity.slot as usize].1
    }
}

impl Transforms for WorldView<'_> {
    #[inline]
    fn world(&self) -> &World {
        self.world
    }

    #[inline]
    fn matrix(&mut self, entity: EntityRef) -> Affine3A {
        self.known_matrix(entity).unwrap_or_else(|| self.compute_chain(entity))
    }

    fn bones(&mut self, entity: EntityRef) -> &[BoneMatrix] {
        let animator = self.world.animator(entity);
        if is_posed_in_world(animator) {
            return animator.bones();
        }
        if !self.cache.poses[entity.slot as usize].is_current(entity, animator, self.cache.frame) {
            self.pose(entity, animator);
        }
        &self.cache.poses[entity.slot as usize].bones
    }
}

fn is_posed_in_world(animator: &Animator) -> bool {
    animator.is_posed() || animator.rig().skeleton.is_empty()
}

#[cfg(test)]
impl TransformCache {
    pub fn posed_count(&self) -> usize {
        self.poses.iter().filter(|pose| pose.frame == self.frame).count()
    }
}
