//! Keeps the crowd in step with a world, by looking at just the entities that have changed.

mod write;

use std::collections::BTreeSet;

use glam::Affine3A;
use rustc_hash::FxHashMap;

use super::Crowd;
use super::clips::Clips;
use super::groups::Grouper;
use super::looks::Looks;
use super::pages::{Member, PAGE, Page, Pages};
use crate::frame::drawable_cache::DrawableCache;
use crate::frame::motion::by_identity;
use crate::frame::transform_cache::WorldView;
use crate::frame::{Body, Frame, Identity};
use crate::mesh::Aabb;
use crate::world::camera::Camera;
use crate::world::{Entity, EntityRef, World};

/// With fewer characters than this, posing them is cheaper than baking their clips. A scene with no `picture` needs
/// more than `MANY_ALIKE`: its one shadow map is fitted to exact poses, and would change.
const FEWEST_CHARACTERS: usize = 256;
/// Among more of its like than this, a model is simplified in any scene, and joins the crowd even with no bones.
const MANY_ALIKE: usize = 1000;
/// A parent with fewer children than this would leave its page nearly empty.
const FEWEST_CHILDREN: usize = 16;

/// What was last seen in one of the world's slots.
#[derive(Clone, Copy, Default)]
struct Slot {
    entity: Option<EntityRef>,
    /// The id of its model's geometry, and whether it has bones.
    model: Option<(u64, bool)>,
    place: Option<u32>,
    is_other_root: bool,
}

#[derive(Default)]
pub struct Members {
    /// The world, its count of scenes, and the fewest characters that make a crowd. `None` with fewer entities.
    source: Option<(u64, u64, usize)>,
    entity_revisions: Vec<u32>,
    animator_revisions: Vec<u32>,
    slots: Vec<Slot>,
    characters: usize,
    /// How many show each geometry.
    alike: FxHashMap<u64, usize>,
    /// The visible entities that have no parent and are no members.
    other_roots: BTreeSet<EntityRef>,
    /// The slots of those that may be able to join once a fade is over, which changes no revision.
    fading: Vec<usize>,
    pages: Pages,
    looks: Looks,
    clips: Clips,
    grouper: Grouper,
    /// Those that have just left, with their world matrices of the tick before.
    pub leavers: FxHashMap<Identity, Affine3A>,
}

/// What a round of changes works with.
struct Context<'a, 'b> {
    view: &'a mut WorldView<'b>,
    drawables: &'a mut DrawableCache,
    frame: u32,
    /// The bodies of the tick before, if the frame is to follow it.
    earlier: Option<&'a FxHashMap<Identity, &'a Body>>,
}

impl Members {
    pub fn refresh(
        &mut self,
        view: &mut WorldView,
        drawables: &mut DrawableCache,
        frame: u32,
        earlier: Option<&[Body]>,
    ) {
        let world = view.world;
        let fewest = if world.scene.environment.picture.is_some() { FEWEST_CHARACTERS } else { MANY_ALIKE + 1 };
        let source = (world.entities.count() >= fewest).then(|| (world.id.number(), world.scene.count, fewest));
        if source != self.source || self.clips.is_full_of_waste() {
            // A game that is rolled back on every tick must not bake its clips on every tick.
            let is_same_scene = source.zip(self.source).is_some_and(|(now, then)| now.1 == then.1);
            let clips = Some(std::mem::take(&mut self.clips)).filter(|it| is_same_scene && !it.is_full_of_waste());
            *self = Self { source, clips: clips.unwrap_or_default(), ..Self::default() };
        }
        self.leavers.clear();
        if source.is_none() {
            return;
        }
        let mut changed = self.changed_slots(world);
        if self.count_models(world, &changed) {
            changed = (0..self.slots.len()).collect();
        }
        let earlier = earlier.map(|bodies| by_identity(bodies, |body| body.identity));
        let mut context = Context { view, drawables, frame, earlier: earlier.as_ref() };
        changed.into_iter().for_each(|slot| self.update(slot, &mut context));
        self.pages.settle(view, earlier.map(|_| frame));
        self.looks.forget_unused();
    }

    /// What the frame's camera sees of the crowd. `before` is the camera of the tick before.
    pub fn show(
        &mut self,
        frame: &Frame,
        before: Camera,
        drawables: &mut DrawableCache,
        world: &World,
    ) -> Option<Crowd> {
        if self.pages.pages.is_empty() {
            return None;
        }
        let has_changed = std::mem::take(&mut self.pages.has_changed);
        let is_simplified = |geometry| frame.environment.picture.is_some() || is_many(&self.alike, geometry);
        let sources = (&self.pages, &self.looks, drawables, &world.library.materials);
        Some(Crowd {
            groups: self.grouper.groups(frame, before, has_changed, sources, is_simplified),
            records: self.pages.records.clone(),
            clips: self.clips.shared(),
            anchors: self.pages.anchors.iter().map(|anchor| (anchor.matrix.into(), anchor.motion)).collect(),
        })
    }

    /// The visible roots that the crowd doesn't draw, in id order. `None` stands for all.
    pub fn other_roots(&self) -> Option<impl Iterator<Item = EntityRef>> {
        self.source.map(|_| self.other_roots.iter().copied())
    }

    pub fn draws(&self, entity: EntityRef) -> bool {
        let place = self.slots.get(entity.slot as usize).and_then(|slot| slot.place);
        place.is_some_and(|place| self.pages.anchors[self.pages.page_of(place).anchor].is_drawn)
    }

    pub fn draws_all_children(&self, parent: EntityRef, count: usize) -> bool {
        count >= FEWEST_CHILDREN && self.pages.anchor_of(parent).is_some_and(|own| own.is_drawn && own.members == count)
    }

    pub fn is_one_of_many(&self, geometry: u64) -> bool {
        is_many(&self.alike, geometry)
    }

    /// The members that have contact shadows, each with the number of its record.
    pub fn shadow_casters(&self) -> impl Iterator<Item = (EntityRef, u32)> {
        let members = self
            .drawn_pages()
            .filter(|(_, page)| page.has_shadows)
            .flat_map(|(first, page)| page.members().map(move |(place, member)| (member, (first + place) as u32)));
        members.filter(|(member, _)| member.has_shadow).map(|(member, place)| (member.entity, place))
    }

    /// The members without bones that may be in a box of the world.
    pub fn props_near(&self, bounds: Aabb) -> impl Iterator<Item = EntityRef> {
        let is_near =
            move |page: &Page| page.bounds.transformed(&self.pages.anchors[page.anchor].matrix).overlaps(bounds);
        let members = self.drawn_pages().filter(move |(_, page)| is_near(page)).flat_map(|(_, page)| page.members());
        let props = members.filter(|(_, member)| self.looks[member.look].figure.rig.skeleton.is_empty());
        props.filter(|(_, member)| !member.has_shadow).map(|(_, member)| member.entity)
    }

    /// Each with the number of its first record.
    fn drawn_pages(&self) -> impl Iterator<Item = (usize, &Page)> {
        (0..).step_by(PAGE).zip(&self.pages.pages).filter(|(_, page)| self.pages.anchors[page.anchor].is_drawn)
    }

    /// In order.
    fn changed_slots(&mut self, world: &World) -> Vec<usize> {
        let mut slots = std::mem::take(&mut self.fading);
        self.slots.resize(world.entities.slot_count(), Slot::default());
        catch_up(&mut self.entity_revisions, world.entities.revisions(), |slot| slots.push(slot));
        catch_up(&mut self.animator_revisions, world.animation.crowd.revisions(), |index| {
            slots.push(world.character_entity(index).slot as usize);
        });
        for (number, page) in self.pages.pages.iter().enumerate() {
            if page.epoch != Page::epoch_at(number, world.clock.time()) {
                slots.extend(page.members().map(|(_, member)| member.entity.slot as usize));
            }
        }
        // It is a few runs that are in order already.
        slots.sort();
        slots.dedup();
        slots
    }

    /// Says whether a count has crossed its threshold, so that entities which have not changed may come or go.
    fn count_models(&mut self, world: &World, changed: &[usize]) -> bool {
        let had_many = self.has_many_characters();
        let mut were_many = FxHashMap::default();
        for &slot in changed {
            let figure = world.entities.in_slot(slot).and_then(|(_, own)| own.figure.as_ref());
            let model = figure.map(|figure| (figure.model.geometry.id, !figure.rig.skeleton.is_empty()));
            let old = std::mem::replace(&mut self.slots[slot].model, model);
            for (model, change) in [(old, -1), (model, 1)].into_iter().filter(|_| old != model) {
                let Some((geometry, has_bones)) = model else { continue };
                let count = self.alike.entry(geometry).or_default();
                were_many.entry(geometry).or_insert(*count > MANY_ALIKE);
                *count = count.saturating_add_signed(change);
                self.characters = self.characters.saturating_add_signed(change * isize::from(has_bones));
            }
        }
        if !were_many.is_empty() {
            self.alike.retain(|_, count| *count > 0);
        }
        let has_crossed = had_many != self.has_many_characters()
            || were_many.into_iter().any(|(geometry, was)| was != self.is_one_of_many(geometry));
        self.pages.has_changed |= has_crossed;
        has_crossed
    }

    fn update(&mut self, number: usize, context: &mut Context) {
        let (slot, found) = (self.slots[number], context.view.world.entities.in_slot(number));
        let entity = found.map(|(entity, _)| entity);
        let kept = slot.place.filter(|_| slot.entity == entity);
        let place =
            found.filter(|(_, own)| self.may_join(own, slot)).and_then(|found| self.write(found, kept, context));
        if let Some(old) = slot.place.filter(|&old| Some(old) != place) {
            self.leave(old);
        }
        if place.is_none() && entity.is_some_and(|entity| context.view.world.animator(entity).is_fading()) {
            self.fading.push(number);
        }
        let is_other_root = place.is_none() && found.is_some_and(|(_, own)| own.parent().is_none() && own.visible);
        if (slot.entity, slot.is_other_root) != (entity, is_other_root) {
            slot.entity.inspect(|old| _ = self.other_roots.remove(old));
            self.other_roots.extend(entity.filter(|_| is_other_root));
        }
        self.slots[number] = Slot { entity, place, is_other_root, ..slot };
    }

    fn has_many_characters(&self) -> bool {
        self.source.is_some_and(|(.., fewest)| self.characters >= fewest)
    }

    fn may_join(&self, own: &Entity, slot: Slot) -> bool {
        let is_one_of_many = |(geometry, has_bones)| match has_bones {
            true => self.has_many_characters(),
            false => self.is_one_of_many(geometry),
        };
        own.bone().is_none()
            && own.children().is_empty()
            && own.part_looks().is_empty()
            && slot.model.is_some_and(is_one_of_many)
    }

    fn leave(&mut self, place: u32) {
        if let Some(&Member { entity, look, jumps, .. }) = self.pages.member(place) {
            let anchor = &self.pages.anchors[self.pages.page_of(place).anchor];
            let identity = Identity { entity: entity.id, jumps: jumps.wrapping_add(anchor.jumps), effect: 0 };
            self.leavers.insert(identity, anchor.matrix * self.pages.records.all[place as usize].matrix.affine());
            self.looks.count_member(look, -1);
        }
        self.pages.give_up(place);
    }
}

fn is_many(alike: &FxHashMap<u64, usize>, geometry: u64) -> bool {
    alike.get(&geometry).is_some_and(|&count| count > MANY_ALIKE)
}

/// Makes `known` a copy of `now`, and names each index at which it was not.
fn catch_up(known: &mut Vec<u32>, now: &[u32], mut changed: impl FnMut(usize)) {
    const RUN: usize = 64;
    known.truncate(now.len());
    for (first, (known, now)) in (0..).step_by(RUN).zip(known.chunks_mut(RUN).zip(now.chunks(RUN))) {
        let now = &now[..known.len()];
        if known != now {
            (0..now.len()).filter(|&index| known[index] != now[index]).for_each(|index| changed(first + index));
            known.copy_from_slice(now);
        }
    }
    (known.len()..now.len()).for_each(changed);
    known.extend_from_slice(&now[known.len()..]);
}
