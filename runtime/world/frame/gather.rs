//! From a world to its frame: find what may be in view without posing anything, pose that, and cull again exactly.

use glam::Vec3;

use super::scout::{Sight, Sighting};
use super::{Choices, ContactShadow, Finish, Frame};
use crate::anim::BoneMatrix;
use crate::mesh::Aabb;
use crate::world::{EntityRef, World};

impl World {
    /// What the camera sees now.
    pub fn frame(&mut self) -> Frame {
        let mut frame = Frame::new(self.resolution, self.camera());
        (frame.environment, frame.scene, frame.hud) = (self.environment, self.scenes_entered, self.hud.clone());
        let sight = Sight::new(&frame);
        let sightings = self.scout(Some(&sight));
        self.pose(sightings.iter().filter(|sighting| sighting.may_show).map(|sighting| sighting.entity));
        self.wardrobe.begin(&self.library.materials);
        frame.bodies.reserve(sightings.len());
        for sighting in &sightings {
            let body = if sighting.may_show { self.add_body(&mut frame, sighting, &sight) } else { None };
            self.add_contact_shadow(&mut frame, sighting, body, &sight);
        }
        self.wardrobe.end();
        self.add_effects(&mut frame, &sight.view);
        frame
    }

    /// Around all that would be drawn, wherever the camera were.
    pub(in crate::world) fn drawn_bounds(&mut self) -> Aabb {
        let (mut all, mut bones) = (Aabb::EMPTY, Vec::new());
        for Sighting { entity, .. } in self.scout(None) {
            let Some(figure) = self.entities[entity].figure.clone() else { continue };
            let matrix = self.matrix(entity);
            bones.clear();
            bones.extend(self.bones(entity).iter().map(BoneMatrix::affine));
            let joints = figure.pieces().iter().flat_map(|piece| &piece.joints);
            let boxes = joints.map(|joint| joint.bounds.transformed(&(matrix * joint.matrix(&bones))));
            all = boxes.filter(|bounds| bounds.min.is_finite() && bounds.max.is_finite()).fold(all, Aabb::union);
        }
        all
    }

    /// Gives the body's number, unless neither it nor its shadow turns out to be in view.
    fn add_body(&mut self, frame: &mut Frame, sighting: &Sighting, sight: &Sight) -> Option<usize> {
        let Sighting { entity, inherited, .. } = *sighting;
        let (matrix, first_bone) = (self.matrix(entity), frame.bones.len());
        frame.bones.extend(self.bones(entity).iter().map(BoneMatrix::affine));
        let (variants, mount) = (self.variants(entity), self.carrier(entity));
        let body = &mut self.entities[entity];
        let (look, distance) = (&body.look, frame.camera.position.distance(matrix.translation.into()));
        let choices =
            Choices { distance, variants: &variants, material: look.material.as_ref(), parts: &body.marks.parts };
        let costume =
            self.wardrobe.number(body.figure.as_ref()?, choices, &self.library.materials, &mut frame.costumes);
        let tint = look.color.to_vec4();
        let (opacity, fades_with) = (inherited.opacity * tint.w, inherited.fades_with);
        let finish = Finish {
            tint: tint.truncate(),
            opacity,
            fades_with,
            glow: look.glow,
            frame: look.frame,
            layer: look.layer,
        };

        let added = frame.add_body(costume, matrix, first_bone, finish);
        let is_sound = added.bounds.min.is_finite() && added.bounds.max.is_finite();
        let is_seen = is_sound && sight.view.touches(added.bounds);
        // What has just left the view is still in it between the two ticks.
        added.seen = std::mem::replace(&mut body.marks.was_seen, is_seen && !self.is_headless) && is_sound || is_seen;
        (added.identity, added.mount) = (inherited.identity(entity), mount);
        if added.seen || is_sound && sight.may_see_shadow_of(added.bounds) {
            return Some(frame.bodies.len() - 1);
        }
        frame.drop_last_body();
        None
    }

    fn carrier(&self, entity: EntityRef) -> Option<(u64, Option<usize>)> {
        let (parent, bone) = (self.entities[entity].parent?, self.entities[entity].bone());
        Some((parent.id, bone.and_then(|bone| self.animator(parent).rig().skeleton.find(bone))))
    }

    fn add_contact_shadow(&mut self, frame: &mut Frame, sighting: &Sighting, body: Option<usize>, sight: &Sight) {
        let Sighting { entity, inherited, .. } = *sighting;
        let radius = self.entities[entity].look.shadow;
        if radius == 0.0 {
            return;
        }
        let bounds = body.map_or_else(|| self.bounds(entity), |body| frame.bodies[body].bounds);
        let shadow = ContactShadow {
            identity: inherited.identity(entity),
            position: Vec3::from(self.matrix(entity).translation).with_y(bounds.min.y),
            headroom: 0.02 + (bounds.size().y / 2.0).min(radius),
            radius,
            opacity: inherited.opacity,
            body,
        };
        if shadow.position.is_finite() && sight.view.touches(shadow.bounds()) {
            frame.contact_shadows.push(shadow);
        }
    }
}
