//! Animations. Their keys lie on top of the rest pose.

use std::collections::BTreeMap;

use glam::{Vec3, Vec4};

use super::curves::{Curve, Handle, Key, Shape};
use super::outline::Outline;
use super::{UNIT, UNSUPPORTED, field, flag, number, objects, rotation, text, vector};
use crate::anim::{Channel, ClipData, Ending, Event, Interpolation, Track};
use crate::assets::import::{channel, unique_names};
use crate::source::{Data, Node, Object, composed, limits};

/// In all of a file's clips, once their curves are sampled.
const MOST_SAMPLES: usize = 1 << 22;

#[derive(Clone, Copy, PartialEq)]
enum Property {
    Position,
    Rotation,
    Scale,
}

struct Reader<'a, 'o> {
    outline: &'o Outline<'a>,
    /// Up to version 4, keys have the signs of Minecraft's axes.
    is_mirrored: bool,
    samples_left: usize,
    /// The first thing in this clip that does not play as it does in Blockbench.
    omission: Option<(Node<'a>, &'static str)>,
}

pub fn read<'a>(root: Object<'a>, meta: Object, outline: &Outline<'a>) -> Option<Vec<ClipData>> {
    let version = text(meta, "format_version").and_then(|version| version.split('.').next()?.parse::<u32>().ok());
    let is_mirrored = version.is_none_or(|version| version < 5);
    let mut reader = Reader { outline, is_mirrored, samples_left: MOST_SAMPLES, omission: None };
    let name = |(index, clip)| text(clip, "name").map_or(format!("#{index}"), Into::into);
    let names = unique_names(&objects(root, "animations").enumerate().map(name).collect::<Vec<_>>());
    let read = |(written, name)| {
        let clip = ClipData { name, ..reader.clip(written)? };
        if let Some((node, what)) = reader.omission.take() {
            node.warn(UNSUPPORTED, format!("in the clip {:?}, {what}", clip.name));
        }
        Some(clip)
    };
    objects(root, "animations").zip(names).map(read).collect()
}

fn seconds(object: Object, key: &str) -> f64 {
    let most = f64::from(limits::NUMBER);
    field(object, key).and_then(|node| node.double_within(-most..=most)).unwrap_or(0.0)
}

impl<'a> Reader<'a, '_> {
    fn clip(&mut self, written: Object<'a>) -> Option<ClipData> {
        let loops = text(written, "loop") == Some("loop") || flag(written, "loop") == Some(true);
        let (mut tracks, mut events, mut last_key) = (BTreeMap::new(), Vec::new(), 0.0_f64);
        for (id, animator) in field(written, "animators").and_then(Node::map).into_iter().flat_map(Object::entries) {
            let animator = animator.map()?;
            last_key = objects(animator, "keyframes").map(|key| seconds(key, "time")).fold(last_key, f64::max);
            // A clip that was brought from another project finds its groups by name.
            let by_name = || self.outline.skeleton.find(text(animator, "name")?);
            if id == "effects" {
                events.extend(objects(animator, "keyframes").flat_map(effects));
            } else if let Some(bone) = self.outline.bones_by_id.get(id).copied().or_else(by_name) {
                let [position, rotation, scale] = [Property::Position, Property::Rotation, Property::Scale]
                    .map(|property| self.channel(animator, property, bone, loops));
                let track = Track { bone, position: position?, rotation: rotation?, scale: scale? };
                if track.channels().next().is_some() {
                    tracks.insert(bone, track);
                }
            }
        }
        let length = Some(seconds(written, "length")).filter(|&length| length > 0.0).unwrap_or(last_key);
        events.retain(|event: &Event| (0.0..=length).contains(&event.t));
        let ending = if loops { Ending::Loop } else { Ending::Hold };
        Some(ClipData { length, ending, tracks: tracks.into_values().collect(), events, ..ClipData::default() })
    }

    fn channel(
        &mut self,
        animator: Object<'a>,
        property: Property,
        bone: usize,
        loops: bool,
    ) -> Option<Option<Channel>> {
        let name = ["position", "rotation", "scale"][property as usize];
        let written = objects(animator, "keyframes").filter(|&key| text(key, "channel") == Some(name));
        let mut keys: Vec<Key> = written.map(|key| self.key(key, property)).collect();
        if keys.is_empty() {
            return Some(None);
        }
        keys.sort_by(|a, b| a.time.total_cmp(&b.time));
        let is_rotation = property == Property::Rotation;
        if is_rotation && flag(animator, "rotation_global") == Some(true) {
            self.omission
                .get_or_insert((animator.node, "a rotation in global space plays as a local one; switch that off"));
        }
        let is_euler = is_rotation && flag(animator, "quaternion_interpolation") != Some(true);
        if is_rotation && !is_euler {
            keys.iter_mut().filter(|key| key.shape != Shape::Step).for_each(|key| key.shape = Shape::Linear);
        }
        let pivot = &self.outline.pivots[bone];
        let value = |keyed: Vec3| match property {
            Property::Position => (pivot.offset + keyed * UNIT).extend(0.0),
            Property::Rotation => Vec4::from(rotation(pivot.degrees + keyed)),
            Property::Scale => keyed.extend(0.0),
        };
        let curve = Curve { keys, loops, is_euler };
        let samples: Vec<_> = curve.samples().take(self.samples_left + 1).collect();
        let Some(left) = self.samples_left.checked_sub(samples.len()) else {
            return animator.node.fail(format!("the clips are past the limit of {MOST_SAMPLES} keys; split the file"));
        };
        self.samples_left = left;
        let (times, values) = samples.into_iter().map(|(time, keyed)| (time, value(keyed))).unzip();
        Some(Some(channel(times, values, Interpolation::Linear)))
    }

    fn key(&mut self, written: Object<'a>, property: Property) -> Key {
        let signs = match property {
            Property::Position if self.is_mirrored => Vec3::new(-1.0, 1.0, 1.0),
            Property::Rotation if self.is_mirrored => Vec3::new(-1.0, -1.0, 1.0),
            _ => Vec3::ONE,
        };
        let at_rest = if property == Property::Scale { 1.0 } else { 0.0 };
        // The oldest files have the value in the key itself.
        let mut points = objects(written, "data_points");
        let arriving = points.next().unwrap_or(written);
        let values = [arriving, points.next().unwrap_or(arriving)]
            .map(|point| Vec3::from(["x", "y", "z"].map(|axis| self.amount(point, axis).unwrap_or(at_rest))) * signs);
        let handle = |[time, value]: [&str; 2]| Handle {
            time: vector(written, time).unwrap_or_default(),
            value: vector(written, value).unwrap_or_default() * signs,
        };
        let handles =
            [["bezier_left_time", "bezier_left_value"], ["bezier_right_time", "bezier_right_value"]].map(handle);
        let shape = match text(written, "interpolation") {
            Some("step") => Shape::Step,
            Some("catmullrom") => Shape::CatmullRom,
            Some("bezier") => Shape::Bezier,
            _ => Shape::Linear,
        };
        Key { time: seconds(written, "time"), values, handles, shape }
    }

    /// A number, which may be written as a string.
    fn amount(&mut self, point: Object<'a>, axis: &str) -> Option<f32> {
        let node = field(point, axis)?;
        let Data::Text(text) = node.data() else { return number(node) };
        let amount = text.trim().parse::<f32>().ok().filter(|amount| amount.abs() <= limits::NUMBER);
        if amount.is_none() && !text.trim().is_empty() {
            let what = "Molang expressions such as this are not run, and leave their axis at rest; write numbers, \
                        or bake the animation into keys";
            self.omission.get_or_insert((node, what));
        }
        amount
    }
}

/// A key's sounds and particles, as events of their names.
fn effects(key: Object) -> Vec<Event> {
    let event = |name| Event { t: seconds(key, "time"), until: None, name: composed(name).into() };
    objects(key, "data_points").filter_map(|point| text(point, "effect")).map(event).collect()
}
