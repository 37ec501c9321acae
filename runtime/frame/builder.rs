//! From a world to its frame: cull coarsely, pose what is left, and cull again exactly.

use glam::Vec3;

use super::cull::{Candidate, Culler, LastVisible};
use super::drawable_cache::DrawableCache;
use super::transform_cache::{TransformCache, WorldView};
use super::{Body, DrawableOptions, Frame, InstanceParams, Lamp, contact};
use crate::world::camera::{self, Frustum};
use crate::world::solids::TriangleMeshes;
use crate::world::{EntityRef, Transforms, World, effect_sources};

/// All that drawing keeps from one frame to the next. It can be given any world, such as an earlier copy of the last.
#[derive(Default)]
pub struct FrameBuilder {
    transforms: TransformCache,
    drawables: DrawableCache,
    /// What contact shadows fall on.
    floor_meshes: TriangleMeshes,
    /// Stays empty in a headless run, whose frames are never interpolated.
    last_visible: LastVisible,
}

impl FrameBuilder {
    /// What the world's camera sees. `is_posing` is told when posing begins and ends, for whoever times it.
    pub fn build(&mut self, world: &World, mut is_posing: impl FnMut(bool)) -> Frame {
        let view = &mut self.transforms.view(world);
        let mut frame = Frame {
            scene: world.scene.count,
            environment: world.scene.environment,
            hud: world.hud.clone(),
            ..Frame::new(world.resolution, camera::current(view))
        };
        let culler = Culler::new(&frame);
        let candidates = culler.candidates(view, &self.last_visible);
        let showing = || candidates.iter().filter(|candidate| candidate.may_show);

        is_posing(true);
        view.pose_together(showing().map(|candidate| candidate.entity));
        is_posing(false);

        frame.bodies.reserve_exact(showing().count());
        frame.bones.reserve_exact(showing().map(|found| world.animator(found.entity).rig().skeleton.len()).sum());
        self.drawables.begin(&world.library.materials);
        showing().for_each(|candidate| add_body(&mut frame, view, candidate, &mut self.drawables));
        self.drawables.end();
        frame.place_joints(0);

        let mut owners = showing().map(|candidate| candidate.entity);
        let mut last_visible = (!world.is_headless).then_some(&mut self.last_visible);
        frame.bodies.retain_mut(|body| {
            owners.next().is_some_and(|entity| cull_exactly(body, entity, &culler, last_visible.as_deref_mut()))
        });
        contact::add_shadows(&mut frame, view, &candidates, &culler.frustum, &mut self.floor_meshes);
        add_effects(&mut frame, view, &culler.frustum);
        frame
    }

    /// How many characters the last frame posed.
    #[cfg(test)]
    pub fn posed_count(&self) -> usize {
        self.transforms.posed_count()
    }
}

fn add_body(frame: &mut Frame, view: &mut WorldView, candidate: &Candidate, drawables: &mut DrawableCache) {
    let Candidate { entity, inherited, .. } = *candidate;
    let matrix = view.matrix(entity);
    let first_bone = frame.bones.len();
    frame.bones.extend_from_slice(view.bones(entity));

    let world = view.world;
    let own = &world.entities[entity];
    let options = DrawableOptions {
        distance: frame.camera.position.distance(matrix.translation.into()),
        variants: &world.variants(entity),
        material: own.look.material.as_ref(),
        parts: own.part_looks(),
    };
    let figure = own.figure.as_ref().expect("only what has a figure may show");
    let drawable = drawables.index_of(figure, options, &world.library.materials, &mut frame.drawables);
    let color = own.look.color.to_vec4();
    let params = InstanceParams {
        tint: color.truncate(),
        opacity: inherited.opacity * color.w,
        fades_with: inherited.fades_with,
        glow: own.look.glow,
        frame: own.look.frame,
        layer: own.look.layer,
    };
    let body = frame.add_body(drawable, matrix, first_bone, params);
    body.identity = inherited.identity(entity);
    body.mount = own.parent().map(|parent| (parent.id, world.mount(entity).map(|(_, bone)| bone)));
}

/// Sets `body.seen`, and says whether the body, as posed, or its shadow is in view.
fn cull_exactly(body: &mut Body, entity: EntityRef, culler: &Culler, last_visible: Option<&mut LastVisible>) -> bool {
    let is_finite = body.bounds.is_finite();
    let is_visible = is_finite && culler.frustum.touches(body.bounds);
    body.seen = is_visible;
    if let Some(last_visible) = last_visible {
        // What has just left the view is still in it between the two ticks.
        body.seen |= last_visible.contains(entity);
        last_visible.set(entity, is_visible);
    }
    is_finite && (body.seen || culler.may_see_shadow_of(body.bounds))
}

fn add_effects(frame: &mut Frame, view: &mut WorldView, frustum: &Frustum) {
    for source in effect_sources(view, |effect| effect.light.is_some()) {
        let Some(light) = source.effect.light else { continue };
        let position = source.matrix.transform_point3(light.offset);
        let color = light.color.to_vec3() * light.intensity * source.opacity;
        if color != Vec3::ZERO && light.radius > 0.0 && frustum.touches_ball(position, light.radius) {
            frame.lamps.push(Lamp { identity: source.identity, position, radius: light.radius, color });
        }
    }
    let effects = &view.world.effects;
    frame.sprites.extend(effects.sprites().filter(|sprite| frustum.touches_ball(sprite.position, sprite.size)));
    frame.ribbons.extend(effects.ribbons());
}
