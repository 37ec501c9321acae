//! The lists of keys in a clip: its tracks, curves and swaps.

use glam::Vec3;
use serde_json::Value as Json;

use super::bone_scale;
use super::names::Scope;
use crate::anim::{Channel, Curve, Ease, INSTANT, Key, Swap, Track};
use crate::source::types::*;
use crate::source::{Fields, Node, Object, Table, composed, fields, limits, nearest_angles, schema};

fields! {
    /// Of every key and event.
    pub(super) struct TimeFields {
        /// Seconds into the clip.
        t: Located<'a, f64> = seconds().located(), required;
    }

    struct PoseFields {
        /// In degrees, interpolated as written: 0 to 360 is a full turn.
        rotation | rotation_deg: Vec3 = vector();
        /// An offset of the joint.
        position: Vec3 = vector();
        /// One number, or one for each axis.
        scale: Vec3 = bone_scale();
    }

    struct CurveFields {
        /// At that time.
        value: f32 = scalar(), required;
    }

    struct EaseFields {
        /// For the stretch that arrives at this key.
        ease: Ease = choice(EASES), default Ease::Linear;
    }

    struct SwapFields {
        /// Left out, the default one.
        variant: &'a str = name();
    }
}

pub(super) const TRACK_KEY: &[Table] = &[TimeFields::TABLE, PoseFields::TABLE, EaseFields::TABLE];
pub(super) const CURVE_KEY: &[Table] = &[TimeFields::TABLE, CurveFields::TABLE, EaseFields::TABLE];
pub(super) const SWAP_KEY: &[Table] = &[TimeFields::TABLE, SwapFields::TABLE];
const EASES: &[(&str, Ease)] = &[("linear", Ease::Linear), ("smooth", Ease::Smooth), ("step", Ease::Step)];

/// Lists of keys, by the name of what they animate.
pub(super) fn keys_schema(key: &[Table]) -> Json {
    schema::map(schema::list(schema::object(key)))
}

pub(super) fn seconds<'a>() -> impl Type<'a, f64> {
    precise(within(0.0, limits::NUMBER.into())).map(|seconds| seconds.max(0.0))
}

pub(super) fn scalar<'a>() -> impl Type<'a, f32> {
    within((-limits::NUMBER).into(), limits::NUMBER.into())
}

pub(super) fn vector<'a>() -> impl Type<'a, Vec3> {
    array::<f32, 3>("numbers", scalar()).map(Vec3::from).displayed()
}

/// The seconds of a fade.
pub fn read_fade(node: Node) -> Option<f64> {
    node.non_negative().and(node.double()).map(|seconds| seconds.max(0.0))
}

/// Checks the times in one clip, and remembers the latest.
pub(super) struct Times {
    pub length: Option<f64>,
    pub latest: f64,
}

impl Times {
    pub fn check(&mut self, (time, node): Located<f64>) -> Option<f64> {
        if let Some(length) = self.length.filter(|length| time > length + INSTANT) {
            return node.fail(format!("{time} is past the clip's length of {length}; move it, or lengthen the clip"));
        }
        self.latest = self.latest.max(time);
        Some(time)
    }

    /// A list of keys in rising `t`; `read` gives what else is in one.
    fn keys<'a, T>(
        &mut self,
        list: Node<'a>,
        tables: &[Table],
        mut read: impl FnMut(Object<'a>) -> Option<T>,
    ) -> Option<Vec<(f64, T)>> {
        let mut before = f64::NEG_INFINITY;
        list.list(|item| {
            let key = item.object_of(tables)?;
            let t = TimeFields::from_object(key).t().and_then(|(t, node)| {
                self.check((t, node))?;
                match std::mem::replace(&mut before, t) {
                    before if t > before => Some(t),
                    before => node.fail(format!("keys go in rising \"t\", but {t} follows {before}")),
                }
            });
            t.zip(read(key))
        })
    }
}

fn read_ease(key: Object) -> Ease {
    EaseFields::from_object(key).ease()
}

/// Reads each entry of an object, leaving out the faulty.
fn entries<'a, T>(node: Node<'a>, mut read: impl FnMut(&'a str, Node<'a>) -> Option<T>) -> Option<Vec<T>> {
    Some(node.map()?.entries().filter_map(|(name, node)| read(name, node)).collect())
}

pub(super) fn read_tracks(node: Node, scope: Scope, times: &mut Times) -> Option<Vec<Track>> {
    entries(node, |name, list| {
        let bone = list.accept(scope.bone(name));
        let mut latest = Vec3::ZERO;
        let keys = times.keys(list, TRACK_KEY, |key| {
            if !key.has_any(PoseFields::TABLE) {
                key.node.error("this key sets nothing; give it \"rotation\", \"position\" or \"scale\"");
            }
            let pose = PoseFields::from_object(key);
            let of_quat = pose.rotation.and_then(Node::quat_angles);
            let angles =
                of_quat.map(|angles| nearest_angles(angles, latest.as_dvec3()).as_vec3()).or_else(|| pose.rotation());
            latest = angles.unwrap_or(latest);
            Some(([pose.position(), angles, pose.scale()], read_ease(key)))
        })?;
        let [position, rotation, scale] = [0, 1, 2].map(|channel| {
            let own = keys.iter().filter_map(|&(t, (values, ease))| Some(Key { t, value: values[channel]?, ease }));
            Some(own.collect::<Vec<_>>()).filter(|keys| !keys.is_empty()).map(Channel::Keyed)
        });
        Some(Track { bone: bone?, position, rotation, scale })
    })
}

pub(super) fn read_curves(node: Node, times: &mut Times) -> Option<Vec<Curve>> {
    entries(node, |name, list| {
        let keys =
            times.keys(list, CURVE_KEY, |key| CurveFields::from_object(key).value().zip(Some(read_ease(key))))?;
        let mut keys: Vec<Key<f32>> = keys.into_iter().map(|(t, (value, ease))| Key { t, value, ease }).collect();
        if keys.is_empty() {
            keys.push(Key { t: 0.0, value: 0.0, ease: Ease::Step });
        }
        Some(Curve { name: name.into(), keys })
    })
}

pub(super) fn read_swaps(node: Node, times: &mut Times) -> Option<Vec<Swap>> {
    entries(node, |part, list| {
        let keys = times.keys(list, SWAP_KEY, |key| Some(SwapFields::from_object(key).variant().map(Into::into)))?;
        Some(Swap { part: composed(part).into(), keys })
    })
}
