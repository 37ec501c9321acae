//! Lints on how a model's feet meet the floor.

use glam::Vec3;

use super::{MOST_ALIKE, Subject, Written};
use crate::anim::{Clip, Foot, Rig, Stride};
use crate::source::{Fault, short, short_vector};

/// Even steps in which a clip is looked at. Most keys fall on one, as it has many divisors.
const STEPS: usize = 240;
/// The most keys of one clip that are looked at besides.
const MOST_KEYS: usize = 2000;
/// A foot is planted from this value of its curve up.
const PLANTED: f32 = 0.99;
/// The share of the stride by which a planted foot's pace may be off.
const PACE_SLACK: f32 = 0.08;
/// The share of a leg's length that counts as being at the floor: straight keys cut the corners of a bending leg.
const FLOOR_SLACK: f32 = 0.025;

/// Each foot's sole at one time.
fn soles(rig: &Rig, clip: Option<&Clip>, time: f64) -> Vec<Vec3> {
    let bones = rig.pose(clip, time);
    rig.feet.iter().map(|foot| rig.sole(foot, bones[foot.bone])).collect()
}

fn even_times(clip: &Clip) -> impl Iterator<Item = f64> {
    (0..=STEPS).map(|step| clip.length * step as f64 / STEPS as f64)
}

fn floor_slack(rig: &Rig, foot: &Foot) -> f32 {
    let (rest, hip) = (rig.skeleton.rest_matrices(), foot.leg.upper);
    FLOOR_SLACK * rig.sole(foot, rest[foot.bone]).distance(rest[hip].translation.into())
}

/// A borrowed clip counts too, since it moves other legs here than where it was written. Blends have their members.
fn walked_clips<'a>(subject: &'a Subject) -> impl Iterator<Item = (&'a Clip, Written<'a>)> {
    let rig = &subject.figure.rig;
    let clips = rig.clips().iter().filter(|clip| clip.blend.is_none() && !rig.written_feet().is_empty());
    clips.filter_map(|clip| Some((&**clip, subject.written_clip(clip).or(subject.written().field("animations_from"))?)))
}

/// How far a foot travels under the body while it is planted, and for what share of the cycle.
#[derive(Clone, Copy, Default)]
struct Stance {
    travel: Vec3,
    share: f32,
}

fn stances(rig: &Rig, clip: &Clip, stride: Stride) -> Vec<Stance> {
    let samples: Vec<(f64, Vec<Vec3>)> = even_times(clip).map(|time| (time, soles(rig, Some(clip), time))).collect();
    let along = if stride.vertical { Vec3::Y } else { Vec3::new(1.0, 0.0, 1.0) };
    let of_foot = |(index, foot): (usize, &Foot)| {
        let lowest = samples.iter().map(|(_, soles)| soles[index].y).fold(f32::INFINITY, f32::min);
        let mut stance = Stance::default();
        for pair in samples.windows(2) {
            let ((start, from), (end, to)) = (&pair[0], &pair[1]);
            let step = (to[index] - from[index]) * along;
            let curve = |time: f64| clip.curve(foot.curve.as_ref()?, time);
            // With no curve to say so, a foot is down while it is near its lowest and pushing back.
            let pushes =
                || step.z < -step.x.abs() && from[index].y.max(to[index].y) < lowest + floor_slack(rig, foot) / 8.0;
            if curve(*start).zip(curve(*end)).map_or_else(pushes, |(first, last)| first.min(last) >= PLANTED) {
                stance = Stance { travel: stance.travel + step, share: stance.share + 1.0 / STEPS as f32 };
            }
        }
        let is_guess = foot.curve.as_ref().is_none_or(|curve| clip.curve(curve, 0.0).is_none());
        // A leg that only swings past the floor has no stance to judge.
        if is_guess && stance.share < 0.25 { Stance::default() } else { stance }
    };
    rig.feet.iter().enumerate().map(of_foot).collect()
}

pub fn slides(subject: &Subject) -> Vec<Fault> {
    let rig = &subject.figure.rig;
    let check = |(clip, written): (&Clip, Written)| {
        let stride = clip.stride?;
        let stances = stances(rig, clip, stride);
        // The body may go any way, as in a sidestep, so the feet themselves say which.
        let travel: Vec3 = stances.iter().map(|stance| stance.travel).sum();
        let fitting = travel.length() / stances.iter().map(|stance| stance.share).sum::<f32>();
        let pace = |stance: &Stance| stance.travel.dot(travel.normalize_or_zero()) / stance.share;
        let error = |stance: &Stance, metres: f32| (pace(stance) - metres).abs();
        let planted = || rig.feet.iter().zip(&stances).filter(|(_, stance)| stance.share > 0.0);
        let (foot, worst) =
            planted().rev().max_by(|a, b| error(a.1, stride.metres).total_cmp(&error(b.1, stride.metres)))?;
        (error(worst, stride.metres) > PACE_SLACK * stride.metres).then_some(())?;

        let mend = if short(fitting) == 0.0 {
            "a planted foot must move back under the body, but here the stride that fits is 0; key the legs, or drop \"stride\"".into()
        } else if planted().all(|(_, stance)| error(stance, fitting) <= PACE_SLACK * fitting) {
            format!("the stride that fits is {}", short(fitting))
        } else {
            format!(
                "the stride that fits best is {}, but this foot alone wants {}; give the feet equal steps",
                short(fitting),
                short(pace(worst))
            )
        };
        let (name, slide) = (&rig.skeleton.bones()[foot.bone].name, short(error(worst, stride.metres) * worst.share));
        let what = format!(
            "in {:?}, {name:?} skates {slide} m a cycle while planted, at a stride of {}",
            clip.name,
            short(stride.metres)
        );
        Some(written.nearest("stride").fault(format!("{what}; {mend}")))
    };
    walked_clips(subject).filter_map(check).take(MOST_ALIKE).collect()
}

pub fn below_floor(subject: &Subject) -> Vec<Fault> {
    let rig = &subject.figure.rig;
    let at_rest = soles(&subject.model.rig, None, 0.0);
    let name = |foot: &Foot| &rig.skeleton.bones()[foot.bone].name;
    let sunken = |(index, foot): (usize, &Foot)| {
        let depth = Some(-at_rest[index].y).filter(|&depth| depth > floor_slack(rig, foot))?;
        let (written, sole) =
            (subject.written().field("feet")?.item(index)?, short_vector(foot.sole + Vec3::Y * depth));
        let mend = format!("use \"pivot\": \"bottom-center\", or if the foot itself stands at 0, \"sole\": {sole}");
        Some(written.nearest("sole").fault(format!(
            "at rest, the sole of {:?} is {} m under y = 0; {mend}",
            name(foot),
            short(depth)
        )))
    };
    // A model that stands too low is told so once, not in every clip.
    let floor = at_rest.iter().map(|sole| sole.y).fold(0.0, f32::min);
    let dips = |(clip, written): (&Clip, Written)| {
        let keys = clip.tracks.iter().flat_map(|track| track.channels()).flat_map(|channel| channel.times());
        let times = even_times(clip).chain(keys.filter(|time| (0.0..=clip.length).contains(time)).take(MOST_KEYS));
        let heights = times.flat_map(|time| {
            soles(rig, Some(clip), time).into_iter().zip(&rig.feet).map(move |(sole, foot)| (sole.y, foot, time))
        });
        let (height, foot, time) = heights.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let root = &rig.skeleton.bones()[rig.skeleton.lineage(foot.bone).last()?].name;
        (height < floor - floor_slack(rig, foot)).then(|| {
            let (depth, time) = (short(-height), short(time));
            written.fault(format!(
                "in {:?}, the sole of {:?} goes {depth} m under the floor at {time} s; raise {root:?} by {depth} there with \
                 a \"position\" key, or bend the leg",
                clip.name,
                name(foot)
            ))
        })
    };
    let on_floor = walked_clips(subject).filter(|(clip, _)| !clip.stride.is_some_and(|stride| stride.vertical));
    rig.feet.iter().enumerate().filter_map(sunken).chain(on_floor.filter_map(dips)).take(MOST_ALIKE).collect()
}
