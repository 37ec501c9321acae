//! Keeps shadow maps from one frame to the next. Only the parts in which a caster has changed are drawn again.

use std::hash::BuildHasher;

use glam::{Affine3A, UVec2, Vec2};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::sun::{ShadowMap, ShadowMaps};
use crate::frame::{Body, Frame, MOST_CASCADES};
use crate::mesh::Aabb;

/// Each takes draws of its own, so further changes widen one of these.
pub const REGIONS_OF_A_MAP: usize = 4;
pub const MOST_REGIONS: usize = MOST_CASCADES * REGIONS_OF_A_MAP;

/// Texels of the atlas, from `low` up to but not including `high`.
#[derive(Clone, Copy, PartialEq)]
pub struct Region {
    pub low: UVec2,
    pub high: UVec2,
}

impl Region {
    pub fn of(map: &ShadowMap) -> Self {
        Self { low: map.corner, high: map.corner + map.size }
    }

    /// What a box in the light's space covers of a map.
    fn under(bounds: Aabb, map: &ShadowMap) -> Option<Self> {
        let [low, high] = [bounds.min, bounds.max].map(|corner| (corner - map.origin) * map.scale);
        let texel = |x: f32, y: f32, margin: f32| {
            map.corner + (Vec2::new(1.0 + x, 1.0 - y) / 2.0 * map.size.as_vec2() + margin).as_uvec2().min(map.size)
        };
        let region = Self { low: texel(low.x, high.y, -1.0), high: texel(high.x, low.y, 2.0) };
        (low.z <= 1.0 && region.low.cmplt(region.high).all()).then_some(region)
    }

    fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    fn overlaps(self, other: Self) -> bool {
        self.low.cmplt(other.high).all() && other.low.cmplt(self.high).all()
    }

    fn area(self) -> u32 {
        (self.high - self.low).element_product()
    }
}

#[derive(Default)]
pub struct ShadowCache {
    /// What the atlas was drawn for.
    frame: Option<(Affine3A, [u32; 2])>,
    maps: [Option<ShadowMap>; MOST_CASCADES],
    /// By a hash of all that decides a caster's shadow, its bounds in the light's space.
    casters: FxHashMap<u64, Aabb>,
    /// A bit for each map that the crowd was drawn into.
    crowded: u8,
    /// What this frame draws: those of each cascade in turn. A map that is drawn whole has only its first.
    pub regions: [Option<Region>; MOST_REGIONS],
    /// For each of the frame's bodies, a bit for each region that it is drawn into.
    pub bodies: Vec<u16>,
}

impl ShadowCache {
    /// Finds what is to be drawn, which then counts as done.
    pub fn update(&mut self, frame: &Frame, shadows: Option<&ShadowMaps>) {
        let last = std::mem::take(self);
        let Some(shadows) = shadows else { return };
        self.frame = Some((shadows.turn, shadows.size));
        self.crowded = frame.crowd.iter().flat_map(|crowd| &crowd.groups.all).fold(0, |bits, own| bits | own.cascades);
        let bounds: Vec<_> = frame.bodies.iter().map(|body| shadows.caster_bounds(frame, body)).collect();
        let casters = frame.bodies.iter().zip(&bounds).filter_map(|(body, bounds)| Some((body, (*bounds)?)));
        self.casters = casters.map(|(body, bounds)| (fingerprint(frame, body), bounds)).collect();
        self.bodies = vec![0; bounds.len()];

        for (number, map) in shadows.maps.iter().enumerate().filter_map(|(number, (_, map))| Some((number, (*map)?))) {
            self.maps[number] = Some(map);
            let is_kept = (last.frame, last.maps[number]) == (self.frame, Some(map))
                && (last.crowded | self.crowded) >> number & 1 == 0;
            let only_in = |one: &'_ Self, other: &'_ Self| -> Vec<Region> {
                let changed = one.casters.iter().filter(|(key, _)| !other.casters.contains_key(key));
                changed.filter_map(|(_, &bounds)| Region::under(bounds, &map)).collect()
            };
            let regions = is_kept.then(|| merged([only_in(self, &last), only_in(&last, self)].concat()));
            let is_little =
                |regions: &Vec<Region>| regions.iter().map(|own| own.area()).sum::<u32>() < Region::of(&map).area() / 2;
            let regions = regions.filter(is_little).unwrap_or_else(|| vec![Region::of(&map)]);
            for (index, &region) in (number * REGIONS_OF_A_MAP..).zip(&regions) {
                self.regions[index] = Some(region);
                for (bits, bounds) in self.bodies.iter_mut().zip(&bounds) {
                    let covered = bounds.and_then(|bounds| Region::under(bounds, &map));
                    *bits |= u16::from(covered.is_some_and(|covered| covered.overlaps(region))) << index;
                }
            }
        }
    }
}

fn fingerprint(frame: &Frame, body: &Body) -> u64 {
    let bones: &[u8] = bytemuck::cast_slice(&frame.bones[body.bones.clone()]);
    let weights = frame.weights[body.weights.clone()].iter().map(|&(morph, weight)| (morph, weight.to_bits()));
    let place = (body.matrix.to_cols_array().map(f32::to_bits), bones, weights.collect::<Vec<_>>());
    let moment = (body.has_moved && frame.rewind > 0.0).then(|| (frame.number, frame.rewind.to_bits()));
    let looks = (frame.drawables[body.drawable].id, body.params.opacity.to_bits(), body.params.frame);
    FxBuildHasher.hash_one((place, moment, looks))
}

/// A few regions that cover all of these.
fn merged(all: Vec<Region>) -> Vec<Region> {
    let mut regions: Vec<Region> = Vec::new();
    for new in all {
        let is_full = regions.len() == REGIONS_OF_A_MAP;
        match regions.iter_mut().min_by_key(|own| own.union(new).area() - own.area()) {
            Some(own) if is_full || own.union(new).area() <= 2 * (own.area() + new.area()) => *own = own.union(new),
            _ => regions.push(new),
        }
    }
    regions
}
