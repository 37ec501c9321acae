//! Where members are kept. Those of one page share a parent, and as a rule were spawned side by side.

use std::sync::Arc;

use bytemuck::Zeroable;
use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;

use super::Records;
use crate::assets::fresh_id;
use crate::frame::transform_cache::WorldView;
use crate::frame::{Motion, Record};
use crate::mesh::Aabb;
use crate::world::{EntityRef, Inherited, Transforms};

/// As in `joints.wgsl`, with `EPOCH`.
pub const PAGE: usize = 64;
/// A record's clocks count from a whole second that is at most this long ago, so that an `f32` holds them.
const EPOCH: i64 = 32;

/// In its anchor's space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Member {
    pub entity: EntityRef,
    pub position: Vec3,
    /// About its position: holds it in any pose.
    pub radius: f32,
    /// How far it came in the last tick that moved it.
    pub travel: f32,
    pub scale: f32,
    pub look: u32,
    pub jumps: u32,
    /// The height of its underside at rest.
    pub lowest: f32,
    pub has_shadow: bool,
}

/// What all the members of a full page share.
#[derive(Clone, Copy, PartialEq)]
pub struct Alike {
    pub look: u32,
    pub scale: f32,
}

#[derive(Default)]
pub struct Page {
    pub anchor: usize,
    places: Vec<Option<Member>>,
    /// The second from which its records' clocks count.
    pub epoch: f64,
    /// These four sum up its members, unless it is stale.
    pub bounds: Aabb,
    pub lowest: f32,
    pub has_shadows: bool,
    pub alike: Option<Alike>,
    is_stale: bool,
}

impl Page {
    /// Each with its place in the page.
    #[inline]
    pub fn members(&self) -> impl Iterator<Item = (usize, &Member)> {
        self.places.iter().enumerate().filter_map(|(place, member)| Some((place, member.as_ref()?)))
    }

    /// Pages take turns, so that few records are rewritten in any one tick.
    pub fn epoch_at(number: usize, time: f64) -> f64 {
        let second = time as i64;
        (second - second.wrapping_add(number as i64).rem_euclid(EPOCH)) as f64
    }
}

/// A parent of members, or the world. When it moves, they need not be written again.
pub struct Anchor {
    entity: Option<EntityRef>,
    pub matrix: Affine3A,
    /// In the tick before.
    pub before: Affine3A,
    pub motion: Motion,
    pub jumps: u32,
    /// False while it is hidden or fading: then its members are left to the walk through the hierarchy.
    pub is_drawn: bool,
    pub members: usize,
    /// Places in its pages that are not taken.
    free: Vec<u32>,
}

impl Anchor {
    fn new(entity: Option<EntityRef>, matrix: Affine3A, jumps: u32) -> Self {
        Self {
            entity,
            matrix,
            before: matrix,
            motion: Motion::zeroed(),
            jumps,
            is_drawn: true,
            members: 0,
            free: Vec::new(),
        }
    }
}

pub struct Pages {
    pub pages: Vec<Page>,
    pub anchors: Vec<Anchor>,
    pub records: Arc<Records>,
    by_parent: FxHashMap<EntityRef, usize>,
    free_pages: Vec<usize>,
    free_anchors: Vec<usize>,
    /// A member or an anchor has come, gone, moved or changed its look since this was last taken.
    pub has_changed: bool,
}

impl Default for Pages {
    fn default() -> Self {
        Self {
            pages: Vec::new(),
            anchors: vec![Anchor::new(None, Affine3A::IDENTITY, 0)],
            records: Arc::new(Records { id: fresh_id(), ..Records::default() }),
            by_parent: FxHashMap::default(),
            free_pages: Vec::new(),
            free_anchors: Vec::new(),
            has_changed: true,
        }
    }
}

impl Pages {
    #[inline]
    pub fn page_of(&self, place: u32) -> &Page {
        &self.pages[place as usize / PAGE]
    }

    #[inline]
    pub fn member(&self, place: u32) -> Option<&Member> {
        self.page_of(place).places[place as usize % PAGE].as_ref()
    }

    pub fn anchor_of(&self, parent: EntityRef) -> Option<&Anchor> {
        self.by_parent.get(&parent).map(|&number| &self.anchors[number])
    }

    /// The number of a parent's anchor, which is made if need be.
    pub fn find_anchor(&mut self, parent: Option<EntityRef>, view: &mut WorldView) -> usize {
        let Some(parent) = parent else { return 0 };
        *self.by_parent.entry(parent).or_insert_with(|| {
            let jumps =
                Inherited::along_chain(&view.world.entities, parent).map_or(0, |own| own.identity(parent).jumps);
            let anchor = Anchor::new(Some(parent), view.matrix(parent), jumps);
            let Some(number) = self.free_anchors.pop() else {
                self.anchors.push(anchor);
                return self.anchors.len() - 1;
            };
            self.anchors[number] = anchor;
            number
        })
    }

    pub fn take_place(&mut self, anchor: usize, time: f64) -> u32 {
        self.anchors[anchor].members += 1;
        if let Some(place) = self.anchors[anchor].free.pop() {
            return place;
        }
        let number = self.free_pages.pop().unwrap_or_else(|| {
            let records = Arc::make_mut(&mut self.records);
            records.all.extend([Record::zeroed(); PAGE]);
            records.written.extend([0; PAGE]);
            self.pages.push(Page { places: vec![None; PAGE], ..Page::default() });
            self.pages.len() - 1
        });
        (self.pages[number].anchor, self.pages[number].epoch) = (anchor, Page::epoch_at(number, time));
        let first = (number * PAGE) as u32;
        self.anchors[anchor].free.extend((first + 1..first + PAGE as u32).rev());
        first
    }

    pub fn give_up(&mut self, place: u32) {
        self.set_member(place, None);
        let anchor = &mut self.anchors[self.pages[place as usize / PAGE].anchor];
        anchor.members -= 1;
        anchor.free.push(place);
    }

    #[inline]
    pub fn set_member(&mut self, place: u32, member: Option<Member>) {
        let page = &mut self.pages[place as usize / PAGE];
        if std::mem::replace(&mut page.places[place as usize % PAGE], member) != member {
            (page.is_stale, self.has_changed) = (true, true);
        }
    }

    #[inline]
    pub fn set_record(&mut self, place: u32, record: &Record, frame: u32) {
        if bytemuck::bytes_of(&self.records.all[place as usize]) != bytemuck::bytes_of(record) {
            let records = Arc::make_mut(&mut self.records);
            (records.all[place as usize], records.written[place as usize], records.version) = (*record, frame, frame);
        }
    }

    /// Ends a round of changes. `frame` is the number of the frame, if it follows the tick before.
    pub fn settle(&mut self, view: &mut WorldView, frame: Option<u32>) {
        let time = view.world.clock.time();
        for (number, page) in self.pages.iter_mut().enumerate() {
            page.epoch = Page::epoch_at(number, time);
            if std::mem::take(&mut page.is_stale) {
                let (mut bounds, mut lowest, mut has_shadows) = (Aabb::EMPTY, f32::INFINITY, false);
                for (_, member) in page.members() {
                    let reach = member.radius + member.travel;
                    bounds = bounds.union(Aabb::new(member.position - reach, member.position + reach));
                    lowest = lowest.min(member.lowest);
                    has_shadows |= member.has_shadow;
                }
                (page.bounds, page.lowest, page.has_shadows) = (bounds, lowest, has_shadows);
                let alike =
                    |place: &Option<Member>| place.as_ref().map(|own| Alike { look: own.look, scale: own.scale });
                page.alike =
                    alike(&page.places[0]).filter(|&first| page.places.iter().all(|place| alike(place) == Some(first)));
            }
        }
        for (number, anchor) in self.anchors.iter_mut().enumerate() {
            let Some(entity) = anchor.entity else { continue };
            if anchor.members == 0 {
                let firsts = anchor.free.drain(..).filter(|place| (*place as usize).is_multiple_of(PAGE));
                self.free_pages.extend(firsts.map(|place| place as usize / PAGE));
                self.by_parent.remove(&entity);
                self.free_anchors.push(number);
                anchor.entity = None;
                continue;
            }
            let inherited = Inherited::along_chain(&view.world.entities, entity).filter(|own| own.opacity == 1.0);
            let (matrix, jumps) = (view.matrix(entity), inherited.map_or(0, |own| own.identity(entity).jumps));
            let before = if frame.is_some() && jumps == anchor.jumps { anchor.matrix } else { matrix };
            self.has_changed |=
                (matrix, before, inherited.is_some()) != (anchor.matrix, anchor.before, anchor.is_drawn);
            anchor.motion = Motion::between(&before, &matrix, frame.unwrap_or(0));
            (anchor.matrix, anchor.before, anchor.jumps, anchor.is_drawn) =
                (matrix, before, jumps, inherited.is_some());
        }
    }
}
