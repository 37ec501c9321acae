//! Turns an entity into a member of the crowd, and its record for the GPU.

use bytemuck::Zeroable;
use glam::{Affine3A, Vec3};

use super::{Context, FEWEST_CHILDREN, Members};
use crate::frame::crowd::clips::Times;
use crate::frame::crowd::looks::Traits;
use crate::frame::crowd::pages::{Member, PAGE, Page};
use crate::frame::{DrawableOptions, Identity, InstanceParams, Motion, Pose, Record};
use crate::world::{Entity, EntityRef, Inherited};

impl Members {
    /// Writes the member and its record, at the place `kept` if that will do. `None` if it can't be a member.
    pub(super) fn write(
        &mut self,
        (entity, own): (EntityRef, &Entity),
        kept: Option<u32>,
        context: &mut Context,
    ) -> Option<u32> {
        let (world, figure) = (context.view.world, own.figure.as_ref()?);
        let inherited = Inherited::ROOT.through(own)?;
        let params = InstanceParams::of(&own.look, inherited);
        let is_one_of_few = |parent| world.entities[parent].children().len() < FEWEST_CHILDREN;
        if params.opacity < 1.0 || world.may_morph(entity) || own.parent().is_some_and(is_one_of_few) {
            return None;
        }
        let (matrix, scale) = (context.view.local_matrix(entity), own.transform().scale.as_vec3());
        let radius = world.pose_radius(entity)? * scale.abs().max_element();
        if !(matrix.is_finite() && radius.is_finite()) {
            return None;
        }

        let anchor = self.pages.find_anchor(own.parent(), context.view);
        let kept = kept.filter(|&place| self.pages.page_of(place).anchor == anchor);
        let old = kept.and_then(|place| self.pages.member(place).copied());
        let options = DrawableOptions {
            variants: &world.variants(entity),
            material: own.look.material.as_ref(),
            ..DrawableOptions::default()
        };
        let wanted = (figure, options, Traits::new(&params, scale.element_product() < 0.0));
        let look = self.looks.find(old.map(|old| old.look), wanted, (context.drawables, &world.library.materials));
        if !self.looks[look].is_opaque {
            return None;
        }

        let (time, dt) = (world.clock.time(), world.clock.dt());
        let place = kept.unwrap_or_else(|| self.pages.take_place(anchor, time));
        let jumps = inherited.identity(entity).jumps;
        let follows = context.earlier.is_some() && old.is_some_and(|old| old.jumps == jumps);
        let before = follows.then(|| &self.pages.records.all[place as usize]);
        let times = Times {
            elapsed: time - Page::epoch_at(place as usize / PAGE, time),
            elapsed_before: time - dt - self.pages.page_of(place).epoch,
            dt,
        };
        let pose = match figure.rig.skeleton.is_empty() {
            true => Some(Pose::zeroed()),
            false => self.clips.pose(world.animator(entity), times, before.map(|before| &before.pose)),
        };
        let Some(pose) = pose else {
            kept.is_none().then(|| self.pages.give_up(place));
            return None;
        };

        let from = before.map(|before| before.matrix.affine()).or_else(|| {
            let anchor = &self.pages.anchors[anchor];
            let identity = Identity { entity: entity.id, jumps: jumps.wrapping_add(anchor.jumps), effect: 0 };
            Some(anchor.matrix.inverse() * context.earlier?.get(&identity)?.matrix).filter(Affine3A::is_finite)
        });
        let has_jumped = pose.shares_and_jumps.iter().any(|[_, jump]| *jump != 0);
        let from = from.filter(|from| *from != matrix || has_jumped);
        let record = Record {
            matrix: matrix.into(),
            motion: from.map_or_else(Motion::zeroed, |from| Motion::between(&from, &matrix, context.frame)),
            paint: params.into(),
            anchor: anchor as u32,
            pose,
        };
        self.pages.set_record(place, &record, context.frame);

        let bounds = figure.model.bounds;
        let height = Vec3::new(matrix.matrix3.x_axis.y, matrix.matrix3.y_axis.y, matrix.matrix3.z_axis.y);
        let member = Member {
            entity,
            position: matrix.translation.into(),
            radius,
            travel: from.map_or(0.0, |from| from.translation.distance(matrix.translation)),
            scale: scale.abs().max_element(),
            look,
            jumps,
            lowest: matrix.translation.y + (height * bounds.min).min(height * bounds.max).element_sum().max(-radius),
            has_shadow: own.look.shadow > 0.0,
        };
        self.pages.set_member(place, Some(member));
        if old.is_none_or(|old| old.look != look) {
            old.inspect(|old| self.looks.count_member(old.look, -1));
            self.looks.count_member(look, 1);
        }
        Some(place)
    }
}
