//! Clips: keyed, cut from another, or blended from several.

mod blends;
mod cuts;

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value as Json;

use super::keys::{CURVE_KEY, SWAP_KEY, TRACK_KEY, TimeFields, Times};
use super::keys::{keys_schema, read_curves, read_swaps, read_tracks, seconds};
use super::names::{Scope, no_clip};
use crate::anim::{ClipData, Ending, Event, Name, Rig, Stride, find_morph, mark_footsteps};
use crate::source::types::*;
use crate::source::{Fields, Node, Object, Table, composed, fields, is_same_name, limits, schema};
use blends::{BlendPointFields, MOST_BLENDED};
use cuts::{CutFields, varied_from};

fields! {
    struct ClipFields {
        /// By bone: keys in rising time.
        tracks: Node<'a> = raw(|| keys_schema(TRACK_KEY));
        /// Seconds. Default: its last key.
        length: f64 = custom(read_length, || schema::positive_up_to(limits::NUMBER.into()));
        /// Goes on from its last key to its first.
        r#loop: bool = flag();
        /// The clip that follows its end.
        next: Located<'a, &'a str> = name().located();
        /// Moments that the cart hears of.
        events: Node<'a> = raw(|| schema::list(schema::object(EVENT)));
        /// By name: numbers over time.
        curves: Node<'a> = raw(|| keys_schema(CURVE_KEY));
        /// By name: a morph's weight over time.
        morphs: Node<'a> = raw(|| keys_schema(CURVE_KEY));
        /// By part: which variant shows.
        swaps: Node<'a> = raw(|| keys_schema(SWAP_KEY));
        /// Metres for one cycle: the clock follows distance, not time.
        stride: f32 = positive();
        /// Which movement counts.
        stride_axis: bool = choice(&[("horizontal", false), ("vertical", true)]), default false;
        /// In place of tracks: a mix of clips, set by anim_blend.
        blend: Node<'a> = raw(|| schema::between(1, MOST_BLENDED, BlendPointFields::schema()));
        /// The bone whose travel moves the entity.
        root_motion: &'a str = name();
        /// Finds the feet's curves and events from the motion.
        footsteps: bool = flag(), default false;
    }

    struct EventFields {
        /// Makes it a window that lasts to this time.
        until: Located<'a, f64> = seconds().located();
        /// For anim_events and in_event.
        name: &'a str = name(), required;
    }
}

const CLIP: &[Table] = &[ClipFields::TABLE, CutFields::TABLE];
const EVENT: &[Table] = &[TimeFields::TABLE, EventFields::TABLE];

/// That of an `animations` object.
pub fn clips_schema() -> Json {
    schema::map(schema::object(CLIP))
}

/// Reads an `animations` object. Its clips may name each other, and those that the scope's rig has.
pub fn read_clips(node: Node, scope: Scope) -> Option<Vec<ClipData>> {
    read_named(&node.map()?.entries().collect::<Vec<_>>(), scope)
}

pub(super) fn read_named(clips: &[(&str, Node)], scope: Scope) -> Option<Vec<ClipData>> {
    let siblings = clips.iter().map(|(name, node)| (composed(name), node.value.get("blend").is_some())).collect();
    let (mut read, mut unread) = (vec![None; clips.len()], Vec::from_iter(0..clips.len()));
    let mut grown: Option<Rig> = None;
    // A mirrored or sped-up copy of a clip beside it waits for that one, which may be such a copy too.
    while !unread.is_empty() {
        let names: FxHashSet<_> = unread.iter().map(|&at| composed(clips[at].0)).collect();
        let is_ready = |&at: &usize| {
            let (name, node) = clips[at];
            varied_from(node).is_none_or(|from| is_same_name(from, name) || !names.contains(&*composed(from)))
        };
        let (mut ready, mut waiting): (Vec<usize>, Vec<usize>) = unread.into_iter().partition(is_ready);
        // Those that wait for each other are read as they are, which reports them.
        if ready.is_empty() {
            std::mem::swap(&mut ready, &mut waiting);
        }
        let rig = grown.as_ref().or(scope.rig);
        let reader = ClipReader { scope: Scope { rig }, clips, siblings: &siblings };
        ready.iter().for_each(|&at| read[at] = reader.clip(clips[at].0, clips[at].1));
        let new = ready.iter().filter_map(|&at| read[at].clone());
        grown = rig.filter(|_| !waiting.is_empty()).map(|rig| rig.with_clips(new));
        unread = waiting;
    }
    Some(read.into_iter().flatten().collect())
}

struct ClipReader<'a> {
    scope: Scope<'a>,
    clips: &'a [(&'a str, Node<'a>)],
    /// The clips being read, and whether each is a blend.
    siblings: &'a FxHashMap<Cow<'a, str>, bool>,
}

impl ClipReader<'_> {
    fn clip(&self, name: &str, node: Node) -> Option<ClipData> {
        let object = node.map()?;
        object.allow(CLIP);
        let (fields, cut) = (ClipFields::from_object(object), CutFields::from_object(object));
        if name.is_empty() {
            node.error("a clip needs a name");
        }
        let length = fields.length();
        let (stride, ending) = (read_stride(&fields), self.ending(&fields));
        let mut clip = ClipData { name: name.into(), stride, ending, ..ClipData::default() };
        if let Some(points) = fields.blend() {
            refuse(object, &[&["tracks"], CutFields::TABLE.names].concat(), "a blend mixes other clips, so it has no");
            refuse(
                object,
                &["events", "curves", "morphs", "swaps", "root_motion", "footsteps"],
                "give the blended clips, not the blend, their",
            );
            if fields.next.is_some() || fields.r#loop() == Some(false) {
                node.error("a blend always loops; to play it once, use e:play(name, {loop = false})");
            }
            let blend = self.blend(name, points);
            return Some(ClipData { length: length.unwrap_or(0.0), ending: Ending::Loop, blend, ..clip });
        }
        let mut times = Times { length, latest: 0.0 };
        if cut.from.is_some() {
            refuse(
                object,
                &["tracks", "length"],
                "a clip cut \"from\" another goes from \"start\" to \"end\", and has no",
            );
            if let Some(mut piece) = self.cut(&cut) {
                piece.morphs.iter_mut().filter(|_| cut.seamless()).for_each(|morph| morph.close_seam(piece.length));
                (clip.tracks, clip.morphs, times.length) = (piece.tracks, piece.morphs, Some(piece.length));
                (clip.events, clip.curves, clip.swaps) = (piece.events, piece.curves, piece.swaps);
            }
        } else {
            refuse(object, CutFields::TABLE.names, "only a clip cut \"from\" another has");
            let replaced = self.scope.rig.and_then(|rig| rig.clip(name));
            if fields.tracks.is_none() && replaced.is_some_and(|clip| clip.is_imported()) {
                let mend = format!("to keep it, add \"from\": {name:?}; to drop it, add \"tracks\": {{}}");
                node.warn(
                    "ANIM_EMPTIED",
                    format!("this replaces the imported {name:?}, and its movement is lost; {mend}"),
                );
            }
            clip.tracks =
                fields.tracks().and_then(|node| read_tracks(node, self.scope, &mut times)).unwrap_or_default();
        }
        self.read_timeline(&fields, times, &mut clip);
        self.post_process(&fields, &cut, &mut clip);
        Some(clip)
    }

    /// Curves, morphs, swaps and events, which with the tracks decide the length; and root motion.
    fn read_timeline(&self, fields: &ClipFields, mut times: Times, clip: &mut ClipData) {
        overwrite(&mut clip.curves, fields.curves().and_then(|node| read_curves(node, &mut times)), |it| &it.name);
        let mut morphs = fields.morphs().and_then(|node| read_curves(node, &mut times)).unwrap_or_default();
        morphs.iter_mut().for_each(|morph| morph.name = composed(&morph.name).into());
        // A cut keeps its source's keys for the other morphs.
        clip.morphs
            .retain(|kept| find_morph(&kept.name, |name| morphs.iter().find(|own| *own.name == *name)).is_none());
        clip.morphs.append(&mut morphs);
        overwrite(&mut clip.swaps, fields.swaps().and_then(|node| read_swaps(node, &mut times)), |it| &it.part);
        times.length = times.length.or(Some(times.latest).filter(|&latest| latest > 0.0));
        let events = fields.events().and_then(|node| node.list(|item| read_event(item, &mut times)));
        overwrite(&mut clip.events, events, |event| &event.name);
        clip.length = times.length.unwrap_or(times.latest);
        clip.root_motion = fields.root_motion.and_then(|node| match fields.stride {
            Some(_) => node.fail("\"root_motion\" moves the entity and \"stride\" follows it; keep one of them"),
            None => node.accept(self.scope.bone(fields.root_motion()?)),
        });
    }

    /// Closes the loop's seam and finds foot contacts, where the clip asks.
    fn post_process(&self, fields: &ClipFields, cut: &CutFields, clip: &mut ClipData) {
        match self.scope.rig.zip(cut.seamless.filter(|_| cut.seamless())) {
            Some((_, node)) if !clip.tracks.is_empty() && !clip.is_imported() => {
                node.error("only an imported clip can be made seamless; end this one's tracks on their first keys")
            }
            Some((rig, _)) => clip.close_seam(&rig.skeleton),
            None => {}
        }
        match self.scope.rig.zip(fields.footsteps.filter(|_| fields.footsteps())) {
            Some((rig, node)) if rig.feet.is_empty() => {
                node.error("footsteps are found from the model's \"feet\"; declare them")
            }
            Some((rig, _)) => mark_footsteps(clip, rig),
            None => {}
        }
    }

    fn ending(&self, fields: &ClipFields) -> Ending {
        let loops = fields.r#loop() == Some(true);
        let next = fields.next.and_then(|node| match loops {
            true => node.fail("a loop never ends, so it has no \"next\"; keep one of them"),
            false => self.other_clip(fields.next()?).map(|(name, _)| name),
        });
        next.map_or(Ending::loop_if(loops), Ending::Next)
    }

    fn is_sibling(&self, name: &str) -> bool {
        self.siblings.contains_key(&*composed(name))
    }

    /// The name of a clip, and whether it is a blend.
    fn other_clip(&self, (name, node): Located<&str>) -> Option<(Name, bool)> {
        let is_blend = match (self.siblings.get(&*composed(name)), self.scope.rig) {
            (Some(&is_blend), _) => is_blend,
            (None, None) => false,
            (None, Some(rig)) => rig.clip(name).map(|clip| clip.blend.is_some()).or_else(|| {
                let older = rig.clip_names().filter(|name| !self.is_sibling(name));
                node.fail(no_clip(name, self.clips.iter().map(|(name, _)| *name).chain(older).collect()))
            })?,
        };
        Some((name.into(), is_blend))
    }
}

/// Adds what is written to what a clip has from its source, in place of whatever there has the same name.
fn overwrite<T>(kept: &mut Vec<T>, written: Option<Vec<T>>, name: fn(&T) -> &Name) {
    let written = written.unwrap_or_default();
    kept.retain(|old| !written.iter().any(|new| name(new) == name(old)));
    kept.extend(written);
}

fn refuse(clip: Object, keys: &[&str], why: &str) {
    for key in keys {
        clip.optional(key, |node| node.fail::<()>(format!("{why} {key:?}")));
    }
}

fn read_length(node: Node) -> Option<f64> {
    node.positive().and(seconds().read(node))
}

fn read_stride(fields: &ClipFields) -> Option<Stride> {
    if let Some(node) = fields.stride_axis.filter(|_| fields.stride.is_none()) {
        return node.fail("\"stride_axis\" needs a \"stride\": the metres for one cycle");
    }
    let vertical = fields.stride_axis();
    Some(Stride { metres: fields.stride()?, vertical })
}

fn read_event(node: Node, times: &mut Times) -> Option<Event> {
    let object = node.object_of(EVENT)?;
    let fields = EventFields::from_object(object);
    let t = TimeFields::from_object(object).t().and_then(|t| times.check(t));
    let until = fields.until().and_then(|(until, node)| match (times.check((until, node))?, t?) {
        (until, t) if until > t => Some(until),
        (until, t) => node.fail(format!("the window closes at {until}, which is not after it opens at {t}")),
    });
    let name = fields.name();
    Some(Event { t: t?, until, name: name?.into() })
}
