//! Footsteps: plant curves and foot events, found from how a clip moves the soles.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Clip, ClipData, Curve, Ease, Event, Foot, Key, Name, Rig, Track, value_at};

const SAMPLES_A_SECOND: f64 = 60.0;
/// Ten minutes at that rate. A longer clip is looked at more coarsely.
const MOST_SAMPLES: usize = 36_000;
/// A planted sole is within this share of a leg's length of its lowest,
const LOW: f32 = 0.1;
/// and moves over the ground by less than this many legs a second, plus a share of the pace of a walk on the spot.
const SLOW: f32 = 0.45;
const SLOW_SHARE: f32 = 0.5;
/// A loop's feet end within this share of a leg of how they stood to each other at its start.
const SEAM: f32 = 0.3;
/// Seconds. A shorter stance or swing is noise.
const BRIEFEST: f64 = 0.08;
/// Seconds in which a curve rises before a stance, and falls after it.
const RAMP: f64 = 0.06;

/// Each sole at even times from 0 to the clip's length.
struct Walk {
    soles: Vec<Vec<Vec3>>,
    /// Seconds between samples.
    step: f64,
    /// Whether the end runs into the start. A whole take may be set to loop, and still end on another foot.
    loops: bool,
}

/// Adds a curve for each foot, and the events of the first left and right feet, except where `clip` has its own.
pub fn mark_footsteps(clip: &mut ClipData, rig: &Rig) {
    let leg = leg_length(rig);
    let walk = Walk::of(clip, rig, leg);
    let (ground, written) = (walk.ground_velocity(leg), clip.events.clone());
    let across = |foot: &Foot| rig.skeleton.rest_matrices()[foot.bone].translation.x;
    let middle = rig.feet.iter().map(across).sum::<f32>() / rig.feet.len() as f32;
    let sides: Vec<_> = rig.feet.iter().map(|foot| if across(foot) >= middle { "l" } else { "r" }).collect();
    let planted: Vec<_> = (0..sides.len()).map(|foot| walk.planted(foot, leg, ground)).collect();

    for (foot, side) in sides.iter().enumerate() {
        let name = rig.feet[foot].curve.clone().unwrap_or_else(|| format!("plant_{side}").into());
        if !clip.curves.iter().any(|curve| curve.name == name) {
            clip.curves.push(Curve { name, keys: walk.curve(&planted[foot]) });
        }
        if sides[..foot].contains(side) {
            continue;
        }
        let other = sides.iter().position(|other| other != side);
        let passings = other.map(|other| walk.passings(foot, other, &planted)).unwrap_or_default();
        for (kind, samples) in [("contact", walk.contacts(&planted[foot])), ("passing", passings)] {
            let name = Name::from(format!("{kind}_{side}"));
            let event = |sample: usize| Event { t: sample as f64 * walk.step, until: None, name: name.clone() };
            clip.events.extend(samples.into_iter().map(event).filter(|_| !written.iter().any(|own| own.name == name)));
        }
    }
}

impl Clip {
    /// The curve that [`mark_footsteps`] would give one of the rig's feet. They are found when one is first read.
    pub(super) fn footstep(&self, rig: &Rig, foot: usize, time: f64) -> f32 {
        let curves = self.footsteps.get_or_init(|| {
            let leg = leg_length(rig);
            let walk = Walk::of(self, rig, leg);
            let ground = walk.ground_velocity(leg);
            (0..rig.feet.len()).map(|foot| walk.curve(&walk.planted(foot, leg, ground))).collect()
        });
        value_at(&curves[foot], time)
    }
}

fn leg_length(rig: &Rig) -> f32 {
    let lengths = rig.feet.iter().map(|foot| foot.leg.lengths(&rig.skeleton).iter().sum::<f32>());
    lengths.sum::<f32>() / rig.feet.len() as f32
}

/// The stretches in which `flags` is `wanted`.
fn runs(flags: &[bool], wanted: bool) -> Vec<Range<usize>> {
    let mut end = 0;
    let ranges = flags.chunk_by(PartialEq::eq).map(|run| {
        end += run.len();
        end - run.len()..end
    });
    ranges.filter(|run| flags[run.start] == wanted).collect()
}

fn median(mut numbers: Vec<f32>) -> f32 {
    numbers.sort_by(f32::total_cmp);
    numbers.get(numbers.len() / 2).copied().unwrap_or(0.0)
}

impl Walk {
    fn of(clip: &ClipData, rig: &Rig, leg: f32) -> Self {
        let steps = ((clip.length * SAMPLES_A_SECOND).round() as usize).clamp(1, MOST_SAMPLES);
        let (skeleton, tracks, step) = (&rig.skeleton, clip.cut(0.0, clip.length).tracks, clip.length / steps as f64);
        let path = |foot: &Foot| {
            let chain = skeleton.lineage(foot.bone).map(|bone| (bone, tracks.iter().find(|track| track.bone == bone)));
            let chain: Vec<_> = chain.collect();
            let sole = |time: f64| {
                let local = |&(bone, track): &(usize, Option<&Track>)| {
                    // Without any skin's scale, since one clip serves all who wear the model.
                    track.map_or(skeleton.bones()[bone].rest, |track| track.at(skeleton, time)).affine()
                };
                rig.sole(foot, chain.iter().rev().map(local).fold(skeleton.base(), |above, local| above * local))
            };
            (0..=steps).map(|sample| sole(sample as f64 * step)).collect()
        };
        let soles: Vec<Vec<Vec3>> = rig.feet.iter().map(path).collect();
        let travel = |path: &Vec<Vec3>| path[steps] - path[0];
        let loops = clip.loops() && soles.iter().all(|path| travel(path).distance(travel(&soles[0])) < SEAM * leg);
        Self { soles, step, loops }
    }

    fn last(&self) -> usize {
        self.soles[0].len() - 1
    }

    /// Over the ground, on the way to the next sample and from the one before.
    fn velocities(&self, foot: usize, sample: usize) -> [Vec2; 2] {
        let velocity =
            |from: usize| (self.soles[foot][from + 1] - self.soles[foot][from]).xz() / self.step.max(1e-6) as f32;
        [sample.min(self.last() - 1), sample.max(1) - 1].map(velocity)
    }

    fn floor(&self, foot: usize) -> f32 {
        let mut heights: Vec<f32> = self.soles[foot].iter().map(|sole| sole.y).collect();
        heights.sort_by(f32::total_cmp);
        heights[heights.len() / 10]
    }

    /// How the floor moves under a clip that walks on the spot. It is zero under one that travels.
    fn ground_velocity(&self, leg: f32) -> Vec2 {
        let floors: Vec<f32> = (0..self.soles.len()).map(|foot| self.floor(foot)).collect();
        let of_lowest = |sample: usize| {
            let height = |foot: &usize| self.soles[*foot][sample].y - floors[*foot];
            let lowest = (0..floors.len()).min_by(|a, b| height(a).total_cmp(&height(b)))?;
            (height(&lowest) < 0.5 * LOW * leg).then(|| self.velocities(lowest, sample)[0])
        };
        let (x, z) = (0..self.last()).filter_map(of_lowest).map(|velocity| (velocity.x, velocity.y)).unzip();
        Vec2::new(median(x), median(z))
    }

    fn planted(&self, foot: usize, leg: f32, ground: Vec2) -> Vec<bool> {
        let (ceiling, slow) = (self.floor(foot) + LOW * leg, SLOW * leg + SLOW_SHARE * ground.length());
        let is_still =
            |sample: usize| self.velocities(foot, sample).iter().any(|velocity| velocity.distance(ground) < slow);
        let mut planted: Vec<bool> =
            (0..=self.last()).map(|at| self.soles[foot][at].y < ceiling && is_still(at)).collect();
        if self.loops {
            planted[self.last()] = planted[0];
        }
        for state in [false, true] {
            let is_inside = |run: &Range<usize>| run.start > 0 && run.end <= self.last();
            let brief = runs(&planted, state)
                .into_iter()
                .filter(|run| is_inside(run) && run.len() as f64 * self.step < BRIEFEST);
            brief.for_each(|run| planted[run].fill(!state));
        }
        planted
    }

    fn curve(&self, planted: &[bool]) -> Vec<Key<f32>> {
        let reach = (RAMP / self.step.max(1e-3)).round().max(1.0) as usize;
        let is_planted = |sample: isize| match self.loops && !(0..=self.last() as isize).contains(&sample) {
            true => planted[sample.rem_euclid(self.last() as isize) as usize],
            false => usize::try_from(sample).is_ok_and(|sample| planted.get(sample) == Some(&true)),
        };
        let gap = |at: isize| (0..reach).find(|&gap| is_planted(at - gap as isize) || is_planted(at + gap as isize));
        let levels: Vec<usize> = (0..=self.last() as isize).map(|at| reach - gap(at).unwrap_or(reach)).collect();
        let is_corner = |&at: &usize| at == 0 || at == self.last() || levels[at - 1] + levels[at + 1] != 2 * levels[at];
        let key =
            |at: usize| Key { t: at as f64 * self.step, value: levels[at] as f32 / reach as f32, ease: Ease::Linear };
        (0..=self.last()).filter(is_corner).filter(|&at| at == 0 || self.step > 0.0).map(key).collect()
    }

    /// A loop's last sample is its first again, so a foot that is down from the start lands there if it was up just before.
    fn contacts(&self, planted: &[bool]) -> Vec<usize> {
        let lands = |&sample: &usize| match sample {
            0 => self.loops && !planted[self.last() - 1],
            _ => sample < self.last() || !self.loops,
        };
        runs(planted, true).into_iter().map(|run| run.start).filter(lands).collect()
    }

    /// In each swing of `other`, when it goes by `foot`, which bears the weight.
    fn passings(&self, foot: usize, other: usize, planted: &[Vec<bool>]) -> Vec<usize> {
        let mut swings: Vec<Vec<usize>> = runs(&planted[other], false).into_iter().map(Vec::from_iter).collect();
        if self.loops && swings.len() > 1 && !planted[other][0] && !planted[other][self.last()] {
            let first = swings.remove(0);
            swings.last_mut().into_iter().for_each(|last| last.extend(&first));
        }
        let apart = |sample: &usize| (self.soles[other][*sample] - self.soles[foot][*sample]).xz().length();
        let nearest = |swing: &Vec<usize>| {
            let best =
                swing.iter().filter(|&&sample| planted[foot][sample]).min_by(|a, b| apart(a).total_cmp(&apart(b)))?;
            // A clip that starts or ends in mid-swing may not have the moment at all.
            (self.loops || (1..self.last()).contains(best)).then_some(best % self.last())
        };
        swings.iter().filter_map(nearest).collect()
    }
}
