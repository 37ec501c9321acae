//! The lists of keys in a clip: its tracks, curves and swaps.

use glam::Vec3;

use super::names::Scope;
use crate::anim::{Channel, Curve, Ease, INSTANT, Key, Swap, Track};
use crate::source::{Node, Object, composed, limits};

pub const KEY_FIELDS: &[&str] = &["t", "rotation_deg", "position", "scale", "ease"];
pub const CURVE_KEY_FIELDS: &[&str] = &["t", "value", "ease"];
pub const SWAP_KEY_FIELDS: &[&str] = &["t", "variant"];

pub(super) fn seconds(node: Node) -> Option<f64> {
    node.within(0.0..=limits::NUMBER)?;
    Some(node.double()?.max(0.0))
}

pub(super) fn number(node: Node) -> Option<f32> {
    node.within(-limits::NUMBER..=limits::NUMBER)
}

pub(super) fn vector(node: Node) -> Option<Vec3> {
    node.array("numbers", number).map(Vec3::from)
}

/// The seconds of a fade.
pub fn read_fade(node: Node) -> Option<f64> {
    node.non_negative().and(node.double()).map(|seconds| seconds.max(0.0))
}

/// Reads the times in one clip, and remembers the latest.
pub(super) struct Times {
    pub length: Option<f64>,
    pub latest: f64,
}

impl Times {
    pub fn read(&mut self, node: Node) -> Option<f64> {
        let time = seconds(node)?;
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
        known: &[&str],
        mut read: impl FnMut(Object<'a>) -> Option<T>,
    ) -> Option<Vec<(f64, T)>> {
        let mut before = f64::NEG_INFINITY;
        list.list(|item| {
            let fields = item.object(known)?;
            let t = fields.required("t", |node| {
                let t = self.read(node)?;
                match std::mem::replace(&mut before, t) {
                    before if t > before => Some(t),
                    before => node.fail(format!("keys go in rising \"t\", but {t} follows {before}")),
                }
            });
            t.zip(read(fields))
        })
    }
}

fn read_ease(key: Object) -> Ease {
    let eases = [("linear", Ease::Linear), ("smooth", Ease::Smooth), ("step", Ease::Step)];
    key.optional("ease", |node| node.choice(&eases)).unwrap_or_default()
}

/// Reads each entry of an object, leaving out the faulty.
fn entries<'a, T>(node: Node<'a>, mut read: impl FnMut(&'a str, Node<'a>) -> Option<T>) -> Option<Vec<T>> {
    Some(node.map()?.entries().filter_map(|(name, node)| read(name, node)).collect())
}

pub(super) fn read_tracks(node: Node, scope: Scope, times: &mut Times) -> Option<Vec<Track>> {
    const CHANNELS: [&str; 3] = ["position", "rotation_deg", "scale"];
    entries(node, |name, list| {
        let bone = list.accept(scope.bone(name));
        let keys = times.keys(list, KEY_FIELDS, |key| {
            if !CHANNELS.iter().any(|channel| key.has(channel)) {
                key.node.error("this key sets nothing; give it \"rotation_deg\", \"position\" or \"scale\"");
            }
            Some((CHANNELS.map(|channel| key.optional(channel, vector)), read_ease(key)))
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
        let keys = times.keys(list, CURVE_KEY_FIELDS, |key| key.required("value", number).zip(Some(read_ease(key))))?;
        let mut keys: Vec<Key<f32>> = keys.into_iter().map(|(t, (value, ease))| Key { t, value, ease }).collect();
        if keys.is_empty() {
            keys.push(Key { t: 0.0, value: 0.0, ease: Ease::Step });
        }
        Some(Curve { name: name.into(), keys })
    })
}

pub(super) fn read_swaps(node: Node, times: &mut Times) -> Option<Vec<Swap>> {
    entries(node, |part, list| {
        let keys =
            times.keys(list, SWAP_KEY_FIELDS, |key| Some(key.optional("variant", Node::name).map(Into::into)))?;
        Some(Swap { part: composed(part).into(), keys })
    })
}
