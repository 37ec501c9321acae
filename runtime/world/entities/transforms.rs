//! World-space matrices of entities and bones, for whoever keeps a cache of them.
//!
//! Matrices and poses are computed on demand. A tick keeps them in the [`World`]. A frame may not change the world, so
//! it keeps its own. Both implement [`Transforms`], which holds the arithmetic, and so both get the same bits.

use glam::{Affine3A, DAffine3, DVec3, Vec3};
use smallvec::SmallVec;

use crate::anim::{BoneMatrix, Target};
use crate::mesh::Aabb;
use crate::world::{EntityRef, World};

pub trait Transforms {
    fn world(&self) -> &World;

    /// From the entity's space to the world's, right at once after any change.
    fn matrix(&mut self, entity: EntityRef) -> Affine3A;

    /// The entity's bones in its model's space.
    fn bones(&mut self, entity: EntityRef) -> &[BoneMatrix];

    /// Called when the pose of `character` has read where `target` is, for a cache that must know when that is stale.
    fn note_aim(&mut self, _character: EntityRef, _target: EntityRef, _is_circular: bool) {}

    /// A root's is its own position, at full precision.
    fn world_position(&mut self, entity: EntityRef) -> DVec3 {
        match self.world().entities[entity].parent {
            Some(_) => self.matrix(entity).translation.as_dvec3(),
            None => self.world().entities[entity].transform.position,
        }
    }

    /// [`Self::matrix`], with a root's position at full precision.
    fn precise_matrix(&mut self, entity: EntityRef) -> DAffine3 {
        DAffine3 { matrix3: self.matrix(entity).as_daffine3().matrix3, translation: self.world_position(entity) }
    }

    /// The space that the entity's own transform is relative to: its parent's, or that of the bone it rides.
    fn parent_matrix(&mut self, entity: EntityRef) -> Affine3A {
        let Some(parent) = self.world().entities[entity].parent else { return Affine3A::IDENTITY };
        let matrix = self.matrix(parent);
        self.world().mount(entity).map_or(matrix, |(_, bone)| finite_product(matrix, self.socket(parent, bone)))
    }

    /// Computes [`Self::matrix`] from the matrix of the entity's own transform.
    #[inline]
    fn local_to_world(&mut self, entity: EntityRef, local: Affine3A) -> Affine3A {
        let is_root = self.world().entities[entity].parent.is_none();
        if is_root { local } else { finite_product(self.parent_matrix(entity), local) }
    }

    /// What a rider of the bone hangs on, in the model's space.
    fn socket(&mut self, entity: EntityRef, bone: usize) -> Affine3A {
        let posed = self.bones(entity)[bone].affine();
        let socket = self.world().animator(entity).rig().skeleton.socket(bone, posed);
        // Huge scales down a chain can overflow.
        if socket.is_finite() { socket } else { Affine3A::IDENTITY }
    }

    /// The world box around [`World::local_box`]; an entity with none is a point.
    fn bounds(&mut self, entity: EntityRef) -> Aabb {
        let local = self.world().local_box(entity).unwrap_or(Aabb { min: Vec3::ZERO, max: Vec3::ZERO });
        local.transformed(&self.matrix(entity))
    }

    /// A point in the world for each of the character's aims; none for a target that has been despawned. A target that
    /// depends on the pose itself, as a sword's grip does for the other hand, is taken where it would be without IK.
    fn aim_targets(&mut self, character: EntityRef) -> SmallVec<[Option<DVec3>; 4]> {
        let aims = 0..self.world().animator(character).aims().len();
        aims.map(|aim| match self.world().animator(character).aims()[aim].target {
            Target::Point(point) => Some(point),
            Target::Entity(id) => {
                let target = self.world().entities.with_id(id)?;
                let is_circular = self.world().depends_on_pose(target, character);
                let position = match is_circular {
                    true => self.world().matrix_without_ik(target).translation.as_dvec3(),
                    false => self.world_position(target),
                };
                self.note_aim(character, target, is_circular);
                Some(position)
            }
        })
        .map(|point| point.filter(|point| point.is_finite()))
        .collect()
    }
}

impl Transforms for World {
    #[inline]
    fn world(&self) -> &World {
        self
    }

    #[inline]
    fn matrix(&mut self, entity: EntityRef) -> Affine3A {
        if self.entities[entity].stale {
            self.refresh_chain(entity);
        }
        self.entities[entity].matrix
    }

    fn bones(&mut self, entity: EntityRef) -> &[BoneMatrix] {
        self.pose(entity);
        self.animator(entity).bones()
    }

    fn note_aim(&mut self, character: EntityRef, target: EntityRef, is_circular: bool) {
        self.watch(character, target, is_circular);
    }
}

/// Huge scales can overflow down a chain. What would be past all numbers stays at the matrix above it.
fn finite_product(above: Affine3A, below: Affine3A) -> Affine3A {
    Some(above * below).filter(Affine3A::is_finite).unwrap_or(above)
}
