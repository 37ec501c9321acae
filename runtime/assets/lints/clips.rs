//! Lints on where one clip meets itself or another.

use super::{MOST_ALIKE, Subject, Written};
use crate::anim::{Channel, Clip, Transform, value_at};
use crate::source::{Fault, short, short_vector};

/// How far two poses of a bone may differ: degrees, a share of the model's size, and a difference in scale.
type Slack = [f32; 3];
/// A loop's seam is meant to be exact.
const LOOP_SLACK: Slack = [1.0, 0.002, 0.01];
/// A change of clip is usually faded, which hides a good deal.
const NEXT_SLACK: Slack = [30.5, 0.1, 0.25];

/// The channels of a key, in the order of a [`Slack`].
const CHANNELS: [&str; 3] = ["rotation", "position", "scale"];

/// One channel of one bone that differs between two poses.
struct Jump {
    bone: usize,
    channel: usize,
    amount: f32,
}

impl Jump {
    fn describe(&self, subject: &Subject) -> String {
        let (name, amount) = (&subject.figure.rig.skeleton.bones()[self.bone].name, short(self.amount));
        match self.channel {
            0 => format!("{name:?} turns {:.0}°", self.amount),
            1 => format!("{name:?} moves {amount} m"),
            _ => format!("{name:?} changes scale by {amount}"),
        }
    }

    /// What a key would have to say to match the start of `clip`. Imported channels have no such value.
    fn start_of(&self, clip: &Clip) -> Option<String> {
        let track = clip.tracks.iter().find(|track| track.bone == self.bone);
        let value =
            match track.and_then(|track| [&track.rotation, &track.position, &track.scale][self.channel].as_ref()) {
                Some(Channel::Keyed(keys)) => value_at(keys, 0.0),
                Some(Channel::Sampled(_)) => return None,
                None => glam::Vec3::splat(f32::from(self.channel == 2)),
            };
        Some(format!("{:?}: {}", CHANNELS[self.channel], short_vector(value)))
    }

    /// The last key that sets this channel.
    fn last_key<'a>(&self, subject: &Subject, clip: Written<'a>) -> Option<Written<'a>> {
        let keys = clip.field("tracks")?.field(&subject.figure.rig.skeleton.bones()[self.bone].name)?;
        keys.items().rev().find_map(|key| {
            key.field(CHANNELS[self.channel]).or(key.field("rotation_deg").filter(|_| self.channel == 0))
        })
    }
}

/// From the end of one clip to the start of another.
fn jumps(subject: &Subject, from: &Clip, to: &Clip, slack: Slack) -> Vec<Jump> {
    let skeleton = &subject.figure.rig.skeleton;
    let limits = [slack[0], slack[1] * subject.size(), slack[2]];
    let of_bone = |(bone, (end, start)): (usize, (Transform, Transform))| {
        let shift = skeleton.parent_axes(bone).inward.inverse() * (end.translation - start.translation);
        let growth = ((end.scale - start.scale) / skeleton.bones()[bone].rest.scale).abs().max_element();
        let amounts = [end.rotation.angle_between(start.rotation).to_degrees(), shift.length(), growth];
        (0..3).filter(move |&at| amounts[at] > limits[at]).map(move |channel| Jump {
            bone,
            channel,
            amount: amounts[channel],
        })
    };
    let poses = from.pose_at(skeleton, from.length).into_iter().zip(to.pose_at(skeleton, 0.0));
    poses.enumerate().flat_map(of_bone).collect()
}

pub(super) fn own_clips<'a>(subject: &'a Subject) -> impl Iterator<Item = (&'a Clip, Written<'a>)> {
    subject.figure.rig.clips().iter().filter_map(|clip| Some((&**clip, subject.written_clip(clip)?)))
}

/// A fault for each keyed channel. A cut from a file has no keys to mend, so its worst jump stands for them all.
fn report(subject: &Subject, clip: Written, mut jumps: Vec<Jump>, message: impl Fn(&Jump) -> String) -> Vec<Fault> {
    if clip.field("from").is_some() {
        jumps.sort_by(|a, b| a.channel.cmp(&b.channel).then(b.amount.total_cmp(&a.amount)));
        jumps.truncate(1);
    }
    jumps.iter().map(|jump| jump.last_key(subject, clip).unwrap_or(clip.nearest("next")).fault(message(jump))).collect()
}

pub fn loop_pops(subject: &Subject) -> Vec<Fault> {
    let check = |(clip, written): (&Clip, Written)| {
        report(subject, written, jumps(subject, clip, clip, LOOP_SLACK), |jump| {
            let mend = match jump.start_of(clip) {
                Some(value) if written.field("from").is_none() => {
                    format!("end on {value}, or make \"length\" longer than the last key, to move back in time")
                }
                None => "add \"seamless\": true, or move \"start\" or \"end\" to where the poses match".into(),
                Some(_) => "move \"start\" or \"end\" to where the poses match, or drop \"loop\"".into(),
            };
            let (what, length) = (jump.describe(subject), short(clip.length));
            format!("{:?} pops as it loops: {what} at once, between {length} s and 0; {mend}", clip.name)
        })
    };
    own_clips(subject).filter(|(clip, _)| clip.loops()).flat_map(check).take(MOST_ALIKE).collect()
}

pub fn next_pops(subject: &Subject) -> Vec<Fault> {
    let check = |(clip, written): (&Clip, Written)| {
        let next = subject.figure.rig.clip(clip.next()?)?;
        Some(report(subject, written, jumps(subject, clip, next.shown(), NEXT_SLACK), |jump| {
            let mend = match jump.start_of(next.shown()).filter(|_| written.field("from").is_none()) {
                Some(value) => format!("give it a last key with {value}"),
                None => format!("end it nearer to how {:?} starts", next.name),
            };
            format!("{:?} pops into {:?}: {} at once; {mend}", clip.name, next.name, jump.describe(subject))
        }))
    };
    own_clips(subject).filter_map(check).flatten().take(MOST_ALIKE).collect()
}

/// A swap may be meant for a skin, or for a model that borrows the clip, so any part in the cart will do.
pub fn unknown_swaps(subject: &Subject) -> Vec<Fault> {
    let mut swapping = own_clips(subject).filter(|(clip, _)| !clip.swaps.is_empty()).peekable();
    if swapping.peek().is_none() {
        return Vec::new();
    }
    let (variants, mut faults) = ((subject.variants)(), Vec::new());
    for (swap, written) in swapping.flat_map(|(clip, written)| clip.swaps.iter().map(move |swap| (swap, written))) {
        if faults.len() >= MOST_ALIKE {
            break;
        }
        let keys = written.nearest("swaps").nearest(&swap.part);
        if let Err(message) = variants.find(&swap.part, None) {
            faults.push(keys.fault(message));
            continue;
        }
        for (index, (_, variant)) in swap.keys.iter().enumerate() {
            if let Err(message) = variants.find(&swap.part, variant.as_deref()) {
                faults.push(keys.item(index).unwrap_or(keys).nearest("variant").fault(message));
            }
        }
    }
    faults
}
