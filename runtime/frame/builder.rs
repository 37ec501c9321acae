//! From a world to its frame: bring the crowd up to date, cull the rest coarsely, pose what is left, and cull that exactly.

use glam::Vec3;

use super::crowd::Members;
use super::cull::{Candidate, Culler, LastVisible};
use super::drawable_cache::DrawableCache;
use super::motion::camera_between;
use super::simplify::{self, Detail};
use super::transform_cache::{TransformCache, WorldView};
use super::{Body, DrawableOptions, Frame, InstanceParams, Lamp, contact};
use crate::world::camera::{self, Frustum};
use crate::world::solids::TriangleMeshes;
use crate::world::{EntityRef, Transforms, World, effect_sources};

/// All that drawing keeps from one frame to the next. It can be given any world, such as an earlier copy of the last.
#[derive(Default)]
pub struct FrameBuilder {
    /// Whether its frames are shown between ticks too, as a window's are.
    pub is_interpolated: bool,
    frames: u32,
    transforms: TransformCache,
    drawables: DrawableCache,
    crowd: Members,
    /// What contact shadows fall on.
    floor_meshes: TriangleMeshes,
    /// These two stay empty unless it is interpolated. The last frame is kept without its crowd, with the count of
    /// scenes and the tick that can follow it, in this world or in one that has been rolled back and played again.
    last_visible: LastVisible,
    last: Option<([u64; 2], Frame)>,
}

impl FrameBuilder {
    /// What the world's camera sees.
    pub fn build(&mut self, world: &World) -> Frame {
        let view = &mut self.transforms.view(world);
        let moment = |tick| [world.scene.count, tick];
        let before = self.last.take().filter(|(next, _)| *next == moment(world.clock.tick)).map(|(_, frame)| frame);
        self.frames += 1;
        let mut frame = Frame {
            number: self.frames,
            time: world.clock.time(),
            dt: world.clock.dt(),
            environment: world.scene.environment.clone(),
            ..Frame::new(world.resolution, camera::current(view))
        };
        if self.drawables.begin(&world.library.materials) {
            self.crowd = Members::default();
        }
        self.crowd.refresh(view, &mut self.drawables, frame.number, before.as_ref().map(|before| &*before.bodies));
        let last_camera =
            before.as_ref().map_or(frame.camera, |before| camera_between(before.camera, frame.camera, 0.0));
        frame.crowd = self.crowd.show(&frame, last_camera, &mut self.drawables, world);

        let culler = Culler::new(&frame, &frame.camera);
        let candidates = culler.candidates(view, &self.last_visible, &self.crowd);
        let showing = || candidates.iter().filter(|candidate| candidate.may_show);
        view.pose_together(showing().map(|candidate| candidate.entity));

        frame.bodies.reserve_exact(showing().count());
        frame.bones.reserve_exact(showing().map(|found| world.animator(found.entity).rig().skeleton.len()).sum());
        let detail = Detail::new(&frame);
        showing()
            .for_each(|candidate| add_body(&mut frame, view, candidate, &mut self.drawables, (&detail, &self.crowd)));
        self.drawables.end();
        frame.measure_bodies(0);

        let mut owners = showing().map(|candidate| candidate.entity);
        let mut last_visible = self.is_interpolated.then_some(&mut self.last_visible);
        frame.bodies.retain_mut(|body| {
            owners.next().is_some_and(|entity| cull_exactly(body, entity, &culler, last_visible.as_deref_mut()))
        });
        contact::add_shadows(&mut frame, view, (&candidates, &self.crowd), &culler.frustum, &mut self.floor_meshes);
        add_lamps(&mut frame, view, &culler.frustum);
        if self.is_interpolated {
            self.last = Some((moment(world.clock.tick + 1), Frame { crowd: None, ..frame.clone() }));
        }
        if let Some(before) = &before {
            frame.follow(before, &self.crowd.leavers);
        }

        let effects = &world.effects;
        frame
            .sprites
            .extend(effects.sprites().filter(|sprite| culler.frustum.touches_ball(sprite.position, sprite.size)));
        frame.ribbons.extend(effects.ribbons());
        frame.hud = world.hud.clone();
        frame
    }

    /// How many characters the last frame posed.
    #[cfg(test)]
    pub fn posed_count(&self) -> usize {
        self.transforms.posed_count()
    }
}

fn add_body(
    frame: &mut Frame,
    view: &mut WorldView,
    candidate: &Candidate,
    drawables: &mut DrawableCache,
    (detail, crowd): (&Detail, &Members),
) {
    let Candidate { entity, inherited, distance, scale, .. } = *candidate;
    let matrix = view.matrix(entity);
    let first_bone = frame.bones.len();
    frame.bones.extend_from_slice(view.bones(entity));

    let world = view.world;
    let own = &world.entities[entity];
    let figure = own.figure.as_ref().expect("only what has a figure may show");
    let is_simplified = frame.environment.picture.is_some() || crowd.is_one_of_many(figure.model.geometry.id);
    let size = (is_simplified && !world.may_morph(entity)).then(|| simplify::size(figure)).flatten();
    let options = DrawableOptions {
        distance: frame.camera.position.distance(matrix.translation.into()),
        level: size.filter(|_| distance.is_finite()).map_or(0, |size| detail.level(distance, size * scale)),
        variants: &world.variants(entity),
        material: own.look.material.as_ref(),
        parts: own.part_looks(),
    };
    let drawable = drawables.index_of(figure, options, &world.library.materials, &mut frame.drawables);
    let params = InstanceParams::of(&own.look, inherited);
    let body = frame.add_body(drawable, matrix, first_bone, &world.morph_weights(entity), params);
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

fn add_lamps(frame: &mut Frame, view: &mut WorldView, frustum: &Frustum) {
    for source in effect_sources(view, |effect| effect.light.is_some()) {
        let Some(light) = source.effect.light else { continue };
        let position = source.matrix.transform_point3(light.offset);
        let color = light.color.to_vec3() * light.intensity * source.opacity;
        if color != Vec3::ZERO && light.radius > 0.0 && frustum.touches_ball(position, light.radius) {
            frame.lamps.push(Lamp {
                identity: source.identity,
                position,
                moved: Vec3::ZERO,
                radius: light.radius,
                color,
            });
        }
    }
}
