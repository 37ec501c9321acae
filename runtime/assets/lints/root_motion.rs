//! A lint on loops whose root motion adds up to nothing.

use glam::Vec3;

use super::clips::own_clips;
use super::{Subject, Written};
use crate::anim::{Channel, Clip};
use crate::source::{Fault, short, short_vector};

/// Less is a sway, which is meant to come back: a share of the model's size, and degrees.
const LEAST_TRAVEL: f32 = 0.1;
const LEAST_TURN: f32 = 30.0;

/// A loop closes a track that lacks a key at either end, which undoes all its travel.
pub fn returns(subject: &Subject) -> Vec<Fault> {
    let check = |(clip, written): (&Clip, Written)| {
        let bone = clip.root_motion.filter(|_| clip.loops())?;
        let track = clip.tracks.iter().find(|track| track.bone == bone)?;
        let keys = written.field("tracks")?.field(&subject.figure.rig.skeleton.bones()[bone].name)?;
        let channels: [(_, &[&str], _, _); 2] = [
            (&track.position, &["position"], Vec3::new(1.0, 0.0, 1.0), LEAST_TRAVEL * subject.size()),
            (&track.rotation, &["rotation", "rotation_deg"], Vec3::Y, LEAST_TURN),
        ];
        channels.into_iter().find_map(|(channel, fields, axes, least)| {
            let Some(Channel::Keyed(closed)) = channel else { return None };
            let own: Vec<_> =
                keys.items().filter(|key| fields.iter().any(|field| key.field(field).is_some())).collect();
            let starts_late = own.first()?.field("t")?.number()? > closed.first()?.t.max(0.0) + 1e-6;
            let values = closed.iter().skip(usize::from(starts_late)).take(own.len()).map(|key| key.value);
            let (first, last) = (values.clone().next()?, values.clone().next_back()?);
            let distance = |value: Vec3| ((value - first) * axes).length();
            let goes_on = distance(last) > least && values.map(distance).all(|other| other <= distance(last));
            let (name, field, length) = (&clip.name, fields[0], short(clip.length));
            let message = format!(
                "the root motion of {name:?} goes nowhere: as it loops, its {field} goes from {} back to {}; key that \
                 at both 0 and {length} s",
                short_vector(last),
                short_vector(first)
            );
            let key = if starts_late { own.first() } else { own.last() }?;
            (goes_on && closed.len() > own.len()).then(|| key.nearest("t").fault(message))
        })
    };
    own_clips(subject).filter_map(check).collect()
}
