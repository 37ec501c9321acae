//! The capsules of a model's ragdoll, and how it falls when it is shoved.

use std::f32::consts::PI;

use glam::{DVec3, Vec2, Vec3};
use image::{Rgba, RgbaImage};

use super::skeleton::{name, side_color};
use super::stage::{Actor, Angle, BACKGROUND, SheetScene, View};
use super::{Drawn, Inspection};
use crate::assets::font::CELL_HEIGHT;
use crate::assets::manifest::Manifest;
use crate::assets::scene::EntitySpec;
use crate::source::{Document, Faults, short};
use crate::tools::pictures::contact_sheet;
use crate::world::hud::{Align, Hud, TextStyle};
use crate::world::physics::RagdollSpec;
use crate::world::{EntityRef, Transforms, World};

const HEIGHT: u32 = 320;
/// Metres. Every model falls at this size, so that the same moments suit them all.
const SIZE: f32 = 1.8;
/// The ticks that are shown, after the first.
const MOMENTS: [u64; 6] = [12, 24, 36, 48, 66, 240];
/// Newton-seconds, backward and to one side.
const SHOVE: DVec3 = DVec3::new(-30.0, 0.0, -70.0);

struct Moment {
    seconds: f64,
    actor: Actor,
}

impl Inspection {
    pub(super) fn ragdoll(&self, stage: &mut SheetScene) -> Drawn {
        let moments = match self.fall() {
            Ok(moments) => moments,
            Err(_) => {
                let view = View::fit(self.actor().points(), Angle(35.0, 12.0), HEIGHT);
                let why = if self.figure.rig.skeleton.is_empty() { "no bones" } else { "a bone is flattened" };
                return Ok(contact_sheet(
                    &[Some((format!("no ragdoll: {why}"), stage.picture(&view, &self.actor())?))],
                    1,
                ));
            }
        };
        let (standing, falling) = moments.split_at(1);
        // A spear that goes through the floor must not take the grid down with it.
        let fit = |moments: &[Moment], angle| {
            View::fit(moments.iter().flat_map(|it| it.actor.points()).filter(|point| point.y > -0.05), angle, HEIGHT)
        };
        let mut views =
            [fit(standing, Angle(0.0, 6.0)), fit(standing, Angle(80.0, 6.0)), fit(falling, Angle(60.0, 18.0))];
        let width = views.iter().map(|view| view.size[0]).max().unwrap_or(HEIGHT).max(HEIGHT);
        views.iter_mut().for_each(|view| view.size[0] = width);

        let mut cells = Vec::new();
        for (view, side) in views.iter().zip(["front", "left"]) {
            let (mut picture, mut hud) = (stage.overlay(view, [(&standing[0].actor, 0.45)])?, Hud::default());
            self.outline_capsules(&mut hud, view, &standing[0].actor);
            hud.paint(&mut picture);
            cells.push(Some((side.into(), picture)));
        }
        cells.push(Some(("bodies: radius, share of the mass".into(), self.segment_list(width))));
        for Moment { seconds, actor, .. } in falling {
            cells.push(Some((format!("shoved, {} s", short(*seconds)), stage.picture(&views[2], actor)?)));
        }
        Ok(contact_sheet(&cells, 3))
    }

    /// And a dot at each joint.
    fn outline_capsules(&self, hud: &mut Hud, view: &View, actor: &Actor) {
        const HALF_CIRCLE: u8 = 12;
        let skeleton = &self.figure.rig.skeleton;
        for segment in &self.figure.model.ragdoll().segments {
            let carried = actor.place * actor.bones[segment.bone] * skeleton.rest_matrices()[segment.bone].inverse();
            let (scale, color) = (libm::cbrtf(carried.matrix3.determinant().abs()), side_color(skeleton, segment.bone));
            for capsule in &segment.capsules {
                let [from, to] = capsule.ends.map(|end| view.pixel(carried.transform_point3(end)));
                let radius = view.pixel(Vec3::Y * capsule.radius * scale).distance(view.pixel(Vec3::ZERO));
                let side = (to - from).normalize_or(Vec2::Y).perp() * radius;
                let cap = |end: Vec2, side: Vec2| {
                    (0..=HALF_CIRCLE)
                        .map(move |at| end + side.rotate(Vec2::from_angle(PI * f32::from(at) / f32::from(HALF_CIRCLE))))
                };
                let outline: Vec<Vec2> = cap(from, side).chain(cap(to, -side)).chain([from + side]).collect();
                outline.windows(2).for_each(|line| hud.line(line[0], line[1], color));
            }
            hud.circle(view.pixel(carried.transform_point3(segment.joint)), 2.5, color, true);
        }
    }

    fn segment_list(&self, width: u32) -> RgbaImage {
        let (skeleton, segments) = (&self.figure.rig.skeleton, &self.figure.model.ragdoll().segments);
        let row = CELL_HEIGHT as u32 + 2;
        let mut picture =
            RgbaImage::from_pixel(width, HEIGHT.max(row * (segments.len() as u32 + 1)), Rgba(BACKGROUND.0));
        let mut hud = Hud::default();
        for (segment, y) in segments.iter().zip((row / 2..).step_by(row as usize)) {
            let style = TextStyle::plain(side_color(skeleton, segment.bone));
            let figures = format!("{:.3} {:3.0}%", segment.capsules[0].radius, 100.0 * segment.mass_share);
            hud.text(8.0, y as f32, &name(skeleton, segment.bone), style);
            hud.text(width as f32 - 8.0, y as f32, &figures, TextStyle { align: Align::Right, ..style });
        }
        hud.paint(&mut picture);
        picture
    }

    /// On a floor in a world of its own, from the pose that was asked for.
    fn fall(&self) -> Result<Vec<Moment>, Faults> {
        let mut world = World::new(self.library.clone(), &Manifest::named(&self.name), 0);
        spawn(&mut world, r#"{"hitbox": [[-50, -1, -50], [50, 0, 50]], "tags": ["solid"]}"#)?;
        let (entity, layout) = (spawn(&mut world, "{}")?, self.figure.model.ragdoll());
        let scale = SIZE / layout.size;
        let lowest = self.actor().points().map(|point| point.y).reduce(f32::min).unwrap_or(0.0);
        world.change_transform(entity, |own| {
            own.scale = DVec3::splat(scale.into());
            own.position.y = f64::from(-lowest * scale);
        });
        world.set_figure(entity, Some(self.figure.clone()));
        world.animate(entity, |animator| {
            animator.play(self.clip.as_ref(), Default::default());
            animator.seek(self.time);
        });
        world.start_ragdoll(entity, RagdollSpec::default())?;

        let mut moments = vec![self.moment(&mut world, entity)];
        let top = moments[0].actor.points().map(|point| point.y).fold(0.0, f32::max);
        let chest = (layout.hips * scale).with_y(0.75 * top);
        world.impulse(entity, SHOVE, Some(chest.as_dvec3()))?;
        for tick in MOMENTS {
            while world.clock.tick < tick {
                world.clock.advance();
                world.step_physics();
                world.settle_animation();
            }
            moments.push(self.moment(&mut world, entity));
        }
        Ok(moments)
    }

    fn moment(&self, world: &mut World, entity: EntityRef) -> Moment {
        let place = world.matrix(entity);
        let bones = world.bones(entity).iter().map(|bone| bone.affine()).collect();
        Moment { seconds: world.clock.time(), actor: Actor { bones, place, ..self.actor() } }
    }
}

fn spawn(world: &mut World, fields: &str) -> Result<EntityRef, Faults> {
    let document = Document::parse("sheet.json", fields.as_bytes())?;
    let spec = document.read(|node| EntitySpec::read(node, &world.library, &[]))?;
    world.spawn(&spec, &document)
}
