//! Clips: keyed, cut from another, or blended from several.

use std::borrow::Cow;

use glam::Vec2;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value as Json;

use super::keys::{CURVE_KEY, SWAP_KEY, TRACK_KEY, TimeFields, Times};
use super::keys::{keys_schema, read_curves, read_swaps, read_tracks, scalar, seconds};
use super::names::{Scope, find_clip, no_clip};
use crate::anim::{Blend, ClipData, Ending, Event, INSTANT, Name, Rig, Stride, find_morph, mark_footsteps};
use crate::assets::retarget::mirror;
use crate::source::types::*;
use crate::source::{Data, Fields, Node, Object, Table, composed, fields, is_same_name, limits, schema, short};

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

    /// Those of a clip that is cut from another.
    struct CutFields {
        /// The clip that this one is cut from.
        from: Located<'a, &'a str> = name().located();
        /// Where the cut starts.
        start: Located<'a, f64> = seconds().located();
        /// Where the cut ends.
        end: Located<'a, f64> = seconds().located();
        /// Makes a cut of an imported clip end in the pose that it starts in.
        seamless: bool = flag(), default false;
        /// Swaps left and right.
        mirror: bool = flag(), default false;
        /// How many times as fast it plays.
        speed: f64 = double_within(0.001, 1000.0), default 1.0;
    }

    struct EventFields {
        /// Makes it a window that lasts to this time.
        until: Located<'a, f64> = seconds().located();
        /// For anim_events and in_event.
        name: &'a str = name(), required;
    }

    struct BlendPointFields {
        /// Another clip.
        anim: Located<'a, &'a str> = name().located(), required;
        /// The anim_blend at which it plays alone.
        at: Node<'a> = raw(|| schema::either([scalar().schema(), plane_point().schema()])), required;
    }
}

const CLIP: &[Table] = &[ClipFields::TABLE, CutFields::TABLE];
const EVENT: &[Table] = &[TimeFields::TABLE, EventFields::TABLE];

/// Weighing the points of a plane takes time in the square of their number.
const MOST_BLENDED: usize = 256;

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

    fn cut(&self, fields: &CutFields) -> Option<ClipData> {
        let (is_mirrored, speed) = (fields.mirror(), fields.speed());
        let (name, from) = fields.from()?;
        if self.is_sibling(name) && self.scope.rig.is_some_and(|rig| rig.clip(name).is_none()) {
            return from.fail(format!("{name:?} is written beside this clip; \"from\" cuts an imported or borrowed one, and in mesh.animation any"));
        }
        let source = self.scope.rig.and_then(|rig| from.accept(find_clip(rig, name)));
        if source.is_some_and(|source| source.blend.is_some()) {
            return from.fail(format!("{name:?} is a blend, which cannot be cut; cut one of its clips"));
        }
        let within_source = |(time, node): Located<f64>| match source {
            // Exporters round a clip's length, so an end that is a hair past it means the end.
            Some(source) if time > source.length + 1e-3 + INSTANT => {
                node.fail(format!("{time} is past the clip's length of {}; cut within it", short(source.length)))
            }
            _ => Some(time),
        };
        let (start, end) = (fields.start().and_then(within_source), fields.end().and_then(within_source));
        let (start, end) = (start.unwrap_or(0.0), end.unwrap_or(source?.length));
        if start > end - INSTANT && (start > 0.0 || fields.end.is_some()) {
            return fields
                .node?
                .fail(format!("the cut starts at {start} and ends at {end}; \"start\" must come first"));
        }
        if fields.mirror.is_none() && fields.speed.is_none() {
            return Some(source?.cut(start, end));
        }
        let mut copy = source?.cut_with_marks(start, end);
        if is_mirrored {
            mirror(&mut copy, self.scope.rig?);
        }
        copy.speed_up(speed);
        Some(copy)
    }

    fn blend(&self, own: &str, list: Node) -> Option<Blend> {
        let mut older = self.scope.rig.into_iter().flat_map(|rig| rig.blends_of(own));
        if let Some(outer) = older.find(|clip| !self.is_sibling(&clip.name)) {
            return list.fail(format!("the blend {:?} mixes {own:?}, so that cannot become a blend too", outer.name));
        }
        if !(1..=MOST_BLENDED).contains(&list.items()?.len()) {
            return list.expected(&format!("a list of 1 to {MOST_BLENDED} clips"));
        }
        let (mut places, mut planar) = (Vec::new(), None);
        let points = list.list(|item| {
            let fields = BlendPointFields::read(item)?;
            let name = fields.anim().and_then(|(name, node)| match self.other_clip((name, node))? {
                (name, _) if is_same_name(&name, own) => {
                    node.fail(format!("the blend {own:?} names itself; name other clips"))
                }
                (name, true) => node.fail(format!("{name:?} is a blend too; name its clips here instead")),
                (name, false) => Some(name),
            });
            name.zip(fields.at().and_then(|node| read_place(node, &mut planar, &mut places)))
        })?;
        Some(Blend { points, planar: planar? })
    }
}

/// Adds what is written to what a clip has from its source, in place of whatever there has the same name.
fn overwrite<T>(kept: &mut Vec<T>, written: Option<Vec<T>>, name: fn(&T) -> &Name) {
    let written = written.unwrap_or_default();
    kept.retain(|old| !written.iter().any(|new| name(new) == name(old)));
    kept.extend(written);
}

/// The clip that this one is a mirrored or sped-up copy of.
fn varied_from<'a>(clip: Node<'a>) -> Option<&'a str> {
    let is_varied = clip.value.get("mirror").is_some() || clip.value.get("speed").is_some();
    clip.value.get("from").filter(|_| is_varied)?.text()
}

fn refuse(clip: Object, keys: &[&str], why: &str) {
    for key in keys {
        clip.optional(key, |node| node.fail::<()>(format!("{why} {key:?}")));
    }
}

/// A point of a blend, of the same kind as the first and in none of the places `taken`.
fn read_place(node: Node, planar: &mut Option<bool>, taken: &mut Vec<Vec2>) -> Option<Vec2> {
    let place = match *planar.get_or_insert(matches!(node.data(), Data::List(_))) {
        true => plane_point().read(node)?,
        false => Vec2::new(scalar().read(node)?, 0.0),
    };
    if taken.contains(&place) {
        return node.fail("another clip of this blend is here already; move one of them");
    }
    taken.push(place);
    Some(place)
}

fn plane_point<'a>() -> impl Type<'a, Vec2> {
    array::<f32, 2>("numbers", scalar()).map(Vec2::from)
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
