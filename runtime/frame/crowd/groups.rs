//! Culls the crowd by pages and by each member's radius, and sorts what is left by look and level of detail.

use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::looks::{Look, Looks};
use super::pages::{Alike, Anchor, PAGE, Page, Pages};
use crate::assets::catalog::Catalog;
use crate::assets::material::Material;
use crate::assets::model::Lod;
use crate::frame::cull::Culler;
use crate::frame::drawable_cache::DrawableCache;
use crate::frame::simplify::Detail;
use crate::frame::{Cascade, Drawable, Frame, MOST_CASCADES, Mirrored};
use crate::mesh::Aabb;
use crate::world::camera::Camera;

/// Members that are drawn alike, in the same passes.
#[derive(Debug)]
pub struct Group {
    pub drawable: Arc<Drawable>,
    pub mirrored: Mirrored,
    /// False when only their shadows can be in view.
    pub seen: bool,
    /// A bit for each cascade that they may shade.
    pub cascades: u8,
    /// See [`InstanceParams::is_painted`](crate::frame::InstanceParams::is_painted).
    pub is_painted: bool,
    pub outline_width: u8,
    /// The numbers of their records.
    pub members: Vec<u32>,
}

#[derive(Debug)]
pub struct Groups {
    pub all: Vec<Group>,
    /// In the world: round those that are seen, and round all.
    pub seen: Aabb,
    pub bounds: Aabb,
    /// The height of the lowest underside, at rest.
    pub lowest: f32,
}

/// All of a frame that the groups depend on.
#[derive(PartialEq)]
struct View {
    cameras: [Camera; 2],
    size: [u32; 2],
    shadows: Option<(f32, Vec3)>,
    has_picture: bool,
}

#[derive(Default)]
pub struct Grouper {
    last: Option<(View, Arc<Groups>)>,
}

/// The members, their looks, and what makes drawables of those.
pub type Sources<'a> = (&'a Pages, &'a Looks, &'a mut DrawableCache, &'a Catalog<Material>);

impl Grouper {
    /// `is_simplified` is asked of a geometry's id.
    pub fn groups(
        &mut self,
        frame: &Frame,
        before: Camera,
        has_changed: bool,
        sources: Sources,
        is_simplified: impl Fn(u64) -> bool,
    ) -> Arc<Groups> {
        let view = View {
            cameras: [frame.camera, before],
            size: frame.size,
            shadows: frame.shadow_distance(&frame.camera).map(|distance| (distance, frame.environment.sun.direction)),
            has_picture: frame.environment.picture.is_some(),
        };
        self.last.take_if(|(last, _)| has_changed || *last != view);
        let make = || {
            let mut sorter = Sorter::new(frame, view.cameras, sources, &is_simplified);
            (0..).step_by(PAGE).zip(&sorter.pages.pages).for_each(|(first, page)| sorter.add_page(first, page));
            (view, Arc::new(sorter.groups))
        };
        self.last.get_or_insert_with(make).1.clone()
    }
}

/// What tells groups apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    look: u32,
    /// Of the model's own, or of the simplified ones.
    level: u8,
    seen: bool,
    cascades: u8,
    is_mirror: bool,
}

/// A look's levels of detail.
#[derive(Clone, Copy)]
enum Levels<'a> {
    One,
    /// Of a figure of this size.
    Simplified(f32),
    Own(&'a [Lod]),
}

struct Sorter<'a> {
    pages: &'a Pages,
    looks: &'a Looks,
    drawables: &'a mut DrawableCache,
    materials: &'a Catalog<Material>,
    is_simplified: &'a dyn Fn(u64) -> bool,
    /// For this tick's camera and, if it has moved, the last's: what is shown lies between.
    cullers: SmallVec<[(Culler, SmallVec<[Cascade; MOST_CASCADES]>); 2]>,
    eye: Vec3,
    light: Vec3,
    detail: Detail,
    numbers: FxHashMap<Key, usize>,
    groups: Groups,
}

impl<'a> Sorter<'a> {
    fn new(
        frame: &Frame,
        cameras: [Camera; 2],
        (pages, looks, drawables, materials): Sources<'a>,
        is_simplified: &'a dyn Fn(u64) -> bool,
    ) -> Self {
        let cameras = &cameras[..if cameras[0] == cameras[1] { 1 } else { 2 }];
        Self {
            pages,
            looks,
            drawables,
            materials,
            is_simplified,
            cullers: cameras.iter().map(|camera| (Culler::new(frame, camera), frame.cascades(camera))).collect(),
            eye: frame.camera.position,
            light: frame.environment.sun.toward(),
            detail: Detail::new(frame),
            numbers: FxHashMap::default(),
            groups: Groups { all: Vec::new(), seen: Aabb::EMPTY, bounds: Aabb::EMPTY, lowest: f32::INFINITY },
        }
    }

    fn add_page(&mut self, first: u32, page: &Page) {
        let Anchor { matrix, before, is_drawn, .. } = self.pages.anchors[page.anchor];
        let bounds = page.bounds.transformed(&matrix).union(page.bounds.transformed(&before));
        if !(is_drawn && bounds.is_finite()) {
            return;
        }
        let cascades = self.cascades_shaded_by(bounds);
        let may_be_seen = self.cullers.iter().any(|(culler, _)| culler.frustum.touches(bounds));
        let is_all_seen = self.cullers[0].0.frustum.holds(bounds);
        if !may_be_seen && cascades == 0 {
            return;
        }
        self.groups.bounds = self.groups.bounds.union(bounds);
        if may_be_seen {
            self.groups.seen = self.groups.seen.union(bounds);
        }
        let undersides = Aabb::new(page.bounds.min.with_y(page.lowest), page.bounds.max);
        self.groups.lowest = self.groups.lowest.min(undersides.transformed(&matrix).min.y);

        let scale = (0..3).map(|axis| matrix.matrix3.col(axis).length()).fold(0.0, f32::max);
        let is_mirror = matrix.matrix3.determinant() < 0.0;
        let key = Key { look: 0, level: 0, seen: may_be_seen, cascades, is_mirror };
        let alike = page.alike.filter(|_| is_all_seen || !may_be_seen);
        if let Some((look, level)) =
            alike.and_then(|alike| Some((alike.look, self.level_of_all(alike, bounds, scale)?)))
        {
            let group = self.group(Key { look, level, ..key }, 0.0);
            return self.groups.all[group].members.extend(first..first + PAGE as u32);
        }

        let (mut recent, mut levels) = (None, (u32::MAX, Levels::One));
        for (place, member) in page.members() {
            let position = if page.anchor == 0 { member.position } else { matrix.transform_point3(member.position) };
            let seen = is_all_seen
                || may_be_seen && {
                    let carried = before.transform_point3(member.position).distance(position);
                    let reach = scale * (member.radius + member.travel) + carried;
                    self.cullers.iter().any(|(culler, _)| culler.frustum.touches_ball(position, reach))
                };
            if levels.0 != member.look {
                levels = (member.look, self.levels(member.look));
            }
            let distance = self.eye.distance(position);
            let level = match levels.1 {
                Levels::One => 0,
                Levels::Simplified(size) => {
                    self.detail.level(distance - scale * member.radius, size * scale * member.scale)
                }
                Levels::Own(lod) => lod.iter().filter(|level| distance >= level.distance).count() as u8,
            };
            if (seen || cascades != 0) && self.looks[member.look].draw_distance >= distance {
                let key = Key { look: member.look, level, seen, ..key };
                let group = match recent {
                    Some((last, group)) if last == key => group,
                    _ => recent.insert((key, self.group(key, distance))).1,
                };
                self.groups.all[group].members.push(first + place as u32);
            }
        }
    }

    fn levels(&self, look: u32) -> Levels<'a> {
        let Look { figure, size, .. } = &self.looks[look];
        match size.filter(|_| (self.is_simplified)(figure.model.geometry.id)) {
            Some(size) => Levels::Simplified(size),
            None if figure.model.lod.is_empty() => Levels::One,
            None => Levels::Own(&figure.model.lod),
        }
    }

    /// The level of every member of a page, if that is sure to be one. `bounds` holds them all, in the world.
    fn level_of_all(&self, alike: Alike, bounds: Aabb, scale: f32) -> Option<u8> {
        let nearest = self.eye.distance(bounds.nearest(self.eye));
        let farthest = (bounds.min - self.eye).abs().max((bounds.max - self.eye).abs()).length();
        let [near, far] = match self.levels(alike.look) {
            _ if farthest > self.looks[alike.look].draw_distance => return None,
            Levels::Own(_) => return None,
            Levels::One => [0, 0],
            Levels::Simplified(size) => {
                [nearest, farthest].map(|away| self.detail.level(away, size * scale * alike.scale))
            }
        };
        (near == far).then_some(near)
    }

    fn cascades_shaded_by(&self, bounds: Aabb) -> u8 {
        let (center, radius) = (bounds.center(), bounds.size().length() / 2.0);
        let views = self.cullers.iter().filter(|(culler, _)| culler.may_see_shadow_of(bounds));
        let shaded = views.flat_map(|(_, cascades)| cascades.iter().enumerate());
        let shaded = shaded.filter(|(_, cascade)| cascade.may_be_shaded_by(center, radius, self.light));
        shaded.fold(0, |bits, (number, _)| bits | 1 << number)
    }

    /// `distance` is that of any of its members.
    fn group(&mut self, key: Key, distance: f32) -> usize {
        *self.numbers.entry(key).or_insert_with(|| {
            let look = &self.looks[key.look];
            let options = look.options(distance, if look.size.is_some() { key.level } else { 0 });
            self.groups.all.push(Group {
                drawable: self.drawables.get(&look.figure, options, self.materials),
                mirrored: look.mirrored.under(look.traits.is_mirror != key.is_mirror),
                seen: key.seen,
                cascades: key.cascades,
                is_painted: look.traits.is_painted,
                outline_width: look.traits.outline_width,
                members: Vec::new(),
            });
            self.groups.all.len() - 1
        })
    }
}
