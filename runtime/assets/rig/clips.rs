//! Clips: keyed, cut from another, or blended from several.

use std::borrow::Cow;

use glam::Vec2;
use rustc_hash::FxHashMap;

use super::footsteps;
use super::keys::{Times, number, read_curves, read_swaps, read_tracks, seconds};
use super::names::{Scope, find_clip, no_clip};
use crate::anim::{Blend, Channel, ClipData, Ending, Event, INSTANT, Name, Stride};
use crate::source::{Data, Node, Object, composed, is_same_name, limits, short};

pub const CLIP_FIELDS: &[&str] = &[
    "tracks",
    "length",
    "loop",
    "next",
    "events",
    "curves",
    "swaps",
    "stride",
    "stride_axis",
    "blend",
    "root_motion",
    "footsteps",
];
/// What a clip has, beside [`CLIP_FIELDS`], when it is cut from another.
pub const CUT_FIELDS: &[&str] = &["from", "start", "end", "seamless"];
pub const EVENT_FIELDS: &[&str] = &["t", "until", "name"];
pub const BLEND_POINT_FIELDS: &[&str] = &["anim", "at"];

/// Weighing the points of a plane takes time in the square of their number.
const MOST_BLENDED: usize = 256;

/// Reads an `animations` object. Its clips may name each other, and those that the scope's rig has.
pub fn read_clips(node: Node, scope: Scope) -> Option<Vec<ClipData>> {
    read_named(&node.map()?.entries().collect::<Vec<_>>(), scope)
}

pub(super) fn read_named(clips: &[(&str, Node)], scope: Scope) -> Option<Vec<ClipData>> {
    let siblings = clips.iter().map(|(name, node)| (composed(name), node.value.get("blend").is_some())).collect();
    let reader = ClipReader { scope, clips, siblings };
    Some(clips.iter().filter_map(|(name, node)| reader.clip(name, *node)).collect())
}

struct ClipReader<'a> {
    scope: Scope<'a>,
    clips: &'a [(&'a str, Node<'a>)],
    /// The clips being read, and whether each is a blend.
    siblings: FxHashMap<Cow<'a, str>, bool>,
}

impl ClipReader<'_> {
    fn clip(&self, name: &str, node: Node) -> Option<ClipData> {
        let fields = node.map()?;
        fields.allow(&[CLIP_FIELDS, CUT_FIELDS]);
        if name.is_empty() {
            node.error("a clip needs a name");
        }
        let length = fields.optional("length", |node| {
            node.positive().and(node.within(0.0..=limits::NUMBER)).and_then(|_| node.double())
        });
        let (stride, ending) = (read_stride(fields), self.ending(fields));
        let mut clip = ClipData { name: name.into(), stride, ending, ..ClipData::default() };
        if let Some(points) = fields.get("blend") {
            refuse(fields, &[&["tracks"], CUT_FIELDS].concat(), "a blend mixes other clips, so it has no");
            refuse(
                fields,
                &["events", "curves", "swaps", "root_motion", "footsteps"],
                "give the blended clips, not the blend, their",
            );
            if fields.has("next") || fields.optional("loop", Node::boolean) == Some(false) {
                node.error("a blend always loops; to play it once, use e:play(name, {loop = false})");
            }
            let blend = self.blend(name, points);
            return Some(ClipData { length: length.unwrap_or(0.0), ending: Ending::Loop, blend, ..clip });
        }
        let mut times = Times { length, latest: 0.0 };
        if let Some(from) = fields.get("from") {
            refuse(
                fields,
                &["tracks", "length"],
                "a clip cut \"from\" another goes from \"start\" to \"end\", and has no",
            );
            if let Some(cut) = self.cut(from, fields) {
                (clip.tracks, times.length) = (cut.tracks, Some(cut.length));
            }
        } else {
            refuse(fields, CUT_FIELDS, "only a clip cut \"from\" another has");
            let replaced = self.scope.rig.and_then(|rig| rig.clip(name));
            if !fields.has("tracks") && replaced.is_some_and(|clip| is_imported(clip)) {
                let mend = format!("to keep it, add \"from\": {name:?}; to drop it, add \"tracks\": {{}}");
                node.warn(
                    "ANIM_EMPTIED",
                    format!("this replaces the imported {name:?}, and its movement is lost; {mend}"),
                );
            }
            clip.tracks =
                fields.optional("tracks", |node| read_tracks(node, self.scope, &mut times)).unwrap_or_default();
        }
        self.marks(fields, times, &mut clip);
        Some(clip)
    }

    fn marks(&self, fields: Object, mut times: Times, clip: &mut ClipData) {
        clip.curves = fields.optional("curves", |node| read_curves(node, &mut times)).unwrap_or_default();
        clip.swaps = fields.optional("swaps", |node| read_swaps(node, &mut times)).unwrap_or_default();
        times.length = times.length.or(Some(times.latest).filter(|&latest| latest > 0.0));
        clip.events =
            fields.optional("events", |node| node.list(|item| read_event(item, &mut times))).unwrap_or_default();
        clip.length = times.length.unwrap_or(times.latest);
        clip.root_motion = fields.optional("root_motion", |node| match fields.has("stride") {
            true => node.fail("\"root_motion\" moves the entity and \"stride\" follows it; keep one of them"),
            false => node.accept(self.scope.bone(node.name()?)),
        });
        let asked = |key| self.scope.rig.zip(fields.get(key).filter(|node| node.boolean() == Some(true)));
        match asked("seamless") {
            Some((_, node)) if !clip.tracks.is_empty() && !is_imported(clip) => {
                node.error("only an imported clip can be made seamless; end this one's tracks on their first keys")
            }
            Some((rig, _)) => clip.close_seam(&rig.skeleton),
            None => {}
        }
        match asked("footsteps") {
            Some((rig, node)) if rig.feet.is_empty() => {
                node.error("footsteps are found from the model's \"feet\"; declare them")
            }
            Some((rig, _)) => footsteps::mark(clip, rig),
            None => {}
        }
    }

    fn ending(&self, fields: Object) -> Ending {
        let loops = fields.optional("loop", Node::boolean) == Some(true);
        let next = fields.optional("next", |node| match loops {
            true => node.fail("a loop never ends, so it has no \"next\"; keep one of them"),
            false => self.other_clip(node).map(|(name, _)| name),
        });
        next.map_or(if loops { Ending::Loop } else { Ending::Hold }, Ending::Next)
    }

    fn is_sibling(&self, name: &str) -> bool {
        self.siblings.contains_key(&*composed(name))
    }

    /// The name of a clip, and whether it is a blend.
    fn other_clip(&self, node: Node) -> Option<(Name, bool)> {
        let name = node.name()?;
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

    fn cut(&self, from: Node, fields: Object) -> Option<ClipData> {
        let name = from.name()?;
        if self.is_sibling(name) && self.scope.rig.is_some_and(|rig| rig.clip(name).is_none()) {
            return from.fail(format!("{name:?} is written beside this clip; \"from\" cuts an imported or borrowed one, and in mesh.animation any"));
        }
        let source = self.scope.rig.and_then(|rig| from.accept(find_clip(rig, name)));
        if source.is_some_and(|source| source.blend.is_some()) {
            return from.fail(format!("{name:?} is a blend, which cannot be cut; cut one of its clips"));
        }
        let time = |node: Node| match (seconds(node)?, source) {
            // Exporters round a clip's length, so an end that is a hair past it means the end.
            (time, Some(source)) if time > source.length + 1e-3 + INSTANT => {
                node.fail(format!("{time} is past the clip's length of {}; cut within it", short(source.length)))
            }
            (time, _) => Some(time),
        };
        let [start, end] = ["start", "end"].map(|key| fields.optional(key, time));
        let (start, end) = (start.unwrap_or(0.0), end.unwrap_or(source?.length));
        if start > end - INSTANT && (start > 0.0 || fields.has("end")) {
            return fields.node.fail(format!("the cut starts at {start} and ends at {end}; \"start\" must come first"));
        }
        Some(source?.cut(start, end))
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
            let fields = item.object(BLEND_POINT_FIELDS)?;
            let name = fields.required("anim", |node| match self.other_clip(node)? {
                (name, _) if is_same_name(&name, own) => {
                    node.fail(format!("the blend {own:?} names itself; name other clips"))
                }
                (name, true) => node.fail(format!("{name:?} is a blend too; name its clips here instead")),
                (name, false) => Some(name),
            });
            name.zip(fields.required("at", |node| read_place(node, &mut planar, &mut places)))
        })?;
        Some(Blend { points, planar: planar? })
    }
}

fn is_imported(clip: &ClipData) -> bool {
    let mut channels = clip.tracks.iter().flat_map(|track| [&track.position, &track.rotation, &track.scale]);
    channels.any(|channel| matches!(channel, Some(Channel::Sampled(_))))
}

fn refuse(fields: Object, keys: &[&str], why: &str) {
    for key in keys {
        fields.optional(key, |node| node.fail::<()>(format!("{why} {key:?}")));
    }
}

/// A point of a blend, of the same kind as the first and in none of the places `taken`.
fn read_place(node: Node, planar: &mut Option<bool>, taken: &mut Vec<Vec2>) -> Option<Vec2> {
    let place = match *planar.get_or_insert(matches!(node.data(), Data::List(_))) {
        true => Vec2::from(node.array("numbers", number)?),
        false => Vec2::new(number(node)?, 0.0),
    };
    if taken.contains(&place) {
        return node.fail("another clip of this blend is here already; move one of them");
    }
    taken.push(place);
    Some(place)
}

fn read_stride(fields: Object) -> Option<Stride> {
    let vertical = fields.optional("stride_axis", |node| match fields.has("stride") {
        true => node.choice(&[("horizontal", false), ("vertical", true)]),
        false => node.fail("\"stride_axis\" needs a \"stride\": the metres for one cycle"),
    });
    Some(Stride { metres: fields.optional("stride", Node::positive)?, vertical: vertical.unwrap_or(false) })
}

fn read_event(node: Node, times: &mut Times) -> Option<Event> {
    let fields = node.object(EVENT_FIELDS)?;
    let t = fields.required("t", |node| times.read(node));
    let until = fields.optional("until", |node| match (times.read(node)?, t?) {
        (until, t) if until > t => Some(until),
        (until, t) => node.fail(format!("the window closes at {until}, which is not after it opens at {t}")),
    });
    let name = fields.required("name", Node::name);
    Some(Event { t: t?, until, name: name?.into() })
}
