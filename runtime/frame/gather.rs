//! From a world to its frame: find what may be in view without posing anything, pose that, and cull again exactly.

use glam::Vec3;

use super::scout::{Sight, Sighting};
use super::{Body, Choices, Finish, Frame, Lamp};
use crate::anim::BoneMatrix;
use crate::mesh::Aabb;
use crate::world::camera::Frustum;
use crate::world::{EntityRef, World};

impl World {
    /// What the camera sees now.
    pub fn frame(&mut self) -> Frame {
        self.frame_in_stages(|_| {})
    }

    /// Tells whoever times it when posing begins and ends.
    pub fn frame_in_stages(&mut self, mut is_posing: impl FnMut(bool)) -> Frame {
        let mut frame = Frame::new(self.resolution, self.camera());
        (frame.environment, frame.scene, frame.hud) = (self.environment, self.scenes_entered, self.hud.clone());
        let sight = Sight::new(&frame);
        let sightings = self.scout(Some(&sight));
        let showing = || sightings.iter().filter(|sighting| sighting.may_show);
        is_posing(true);
        self.pose(showing().map(|sighting| sighting.entity));
        is_posing(false);
        frame.bodies.reserve_exact(showing().count());
        frame.bones.reserve_exact(showing().map(|sighting| self.posed_bones(sighting.entity).len()).sum());
        self.wardrobe.begin(&self.library.materials);
        showing().for_each(|sighting| self.add_body(&mut frame, sighting));
        self.wardrobe.end();
        frame.place_joints(0);

        let mut owners = showing();
        frame.bodies.retain_mut(|body| owners.next().is_some_and(|owner| self.shows(owner.entity, body, &sight)));
        self.add_contact_shadows(&mut frame, &sightings, &sight);
        self.add_effects(&mut frame, &sight.view);
        frame
    }

    fn add_body(&mut self, frame: &mut Frame, &Sighting { entity, inherited, .. }: &Sighting) {
        let (matrix, first_bone) = (self.matrix(entity), frame.bones.len());
        frame.bones.extend_from_slice(self.bones(entity));
        let (variants, mount, body) = (self.variants(entity), self.carrier(entity), &self.entities[entity]);
        let figure = body.figure.as_ref().expect("only what has a figure may show");
        let (look, distance) = (&body.look, frame.camera.position.distance(matrix.translation.into()));
        let choices =
            Choices { distance, variants: &variants, material: look.material.as_ref(), parts: &body.marks.parts };
        let costume = self.wardrobe.number(figure, choices, &self.library.materials, &mut frame.costumes);
        let (tint, glow, layer) = (look.color.to_vec4(), look.glow, look.layer);
        let (opacity, fades_with) = (inherited.opacity * tint.w, inherited.fades_with);
        let finish = Finish { tint: tint.truncate(), opacity, fades_with, glow, frame: look.frame, layer };
        let added = frame.add_body(costume, matrix, first_bone, finish);
        (added.identity, added.mount) = (inherited.identity(entity), mount);
    }

    /// Whether the body, as posed, or its shadow is in view.
    fn shows(&mut self, entity: EntityRef, body: &mut Body, sight: &Sight) -> bool {
        let is_sound = body.bounds.is_finite();
        let is_seen = is_sound && sight.view.touches(body.bounds);
        let was_seen = std::mem::replace(&mut self.entities[entity].marks.was_seen, is_seen && !self.is_headless);
        // What has just left the view is still in it between the two ticks.
        body.seen = is_seen || was_seen;
        is_sound && (body.seen || sight.may_see_shadow_of(body.bounds))
    }

    fn carrier(&self, entity: EntityRef) -> Option<(u64, Option<usize>)> {
        Some((self.entities[entity].parent()?.id, self.mount(entity).map(|(_, bone)| bone)))
    }

    /// Around all that would be drawn, wherever the camera were.
    pub fn drawn_bounds(&mut self) -> Aabb {
        let (mut all, mut bones) = (Aabb::EMPTY, Vec::new());
        for Sighting { entity, .. } in self.scout(None) {
            let Some(figure) = self.entities[entity].figure.clone() else { continue };
            let matrix = self.matrix(entity);
            bones.clear();
            bones.extend(self.bones(entity).iter().map(BoneMatrix::affine));
            let joints = figure.pieces().iter().flat_map(|piece| &piece.joints);
            let boxes = joints.map(|joint| joint.bounds.transformed(&(matrix * joint.matrix(&bones))));
            all = boxes.filter(|bounds| bounds.is_finite()).fold(all, Aabb::union);
        }
        all
    }

    fn add_effects(&mut self, frame: &mut Frame, view: &Frustum) {
        for source in self.sources(|effect| effect.light.is_some()) {
            let Some(light) = source.effect.light else { continue };
            let position = source.matrix.transform_point3(light.offset);
            let color = light.color.to_vec3() * light.intensity * source.opacity;
            if color != Vec3::ZERO && light.radius > 0.0 && view.touches_ball(position, light.radius) {
                frame.lamps.push(Lamp { identity: source.identity, position, radius: light.radius, color });
            }
        }
        let sprites = self.effects.sprites();
        frame.sprites.extend(sprites.filter(|sprite| view.touches_ball(sprite.position, sprite.size)));
        frame.ribbons.extend(self.effects.ribbons());
    }
}
