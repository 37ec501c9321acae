//! A clip's moments overlaid, with the paths of hands and feet.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

use super::skeleton::side_color;
use super::stage::{Actor, Angle, SheetScene, View};
use super::{Drawn, MOST_SUBJECTS, in_rows, picture_height};
use crate::anim::Clip;
use crate::assets::Figure;
use crate::source::short;
use crate::world::hud::Hud;

const GHOSTS: f32 = 7.0;
/// A path has a dot at every third of its steps, so the dots crowd where it is slow.
const STEPS: u32 = 72;
const MOST_PATHS: usize = 12;

/// A point that a bone carries, in the bone's own frame.
type Tip = (usize, Vec3);

pub fn sheet(stage: &mut SheetScene, figure: &Arc<Figure>, clips: &[Arc<Clip>]) -> Drawn {
    let (tips, mut cells) = (tips(figure), Vec::new());
    let height = picture_height(clips.len(), if clips.len() == 1 { 480 } else { 300 });
    let takes: Vec<Take> = clips.iter().take(MOST_SUBJECTS).map(|clip| Take::new(figure, clip, &tips)).collect();
    let mut views = [Angle(15.0, 10.0), Angle(90.0, 6.0)]
        .map(|angle| View::fit(takes.iter().flat_map(Take::points), angle, height));
    View::match_scales(&mut views);
    for (clip, take) in clips.iter().zip(&takes) {
        for (view, side) in views.iter().zip(["front", "left"]) {
            let (mut picture, mut hud) = (stage.overlay(view, take.faded())?, Hud::default());
            for (path, &(bone, _)) in
                take.paths.iter().zip(&tips).filter(|(path, _)| path.iter().any(|at| *at != path[0]))
            {
                let color = side_color(&figure.rig.skeleton, bone);
                path.windows(2).for_each(|step| hud.line(view.pixel(step[0]), view.pixel(step[1]), color));
                let dots = path.iter().step_by(3).map(|&point| view.pixel(point).floor() - 1.0);
                dots.for_each(|corner| hud.rect(corner.x, corner.y, 3.0, 3.0, color));
            }
            hud.paint(&mut picture);
            cells.push(Some((format!("{} {} s, {side}", clip.name, short(clip.shown().length)), picture)));
        }
    }
    Ok(in_rows(cells, 2, clips.len()))
}

struct Take {
    ghosts: Vec<Actor>,
    /// One for each tip.
    paths: Vec<Vec<Vec3>>,
}

impl Take {
    fn new(figure: &Arc<Figure>, clip: &Clip, tips: &[Tip]) -> Self {
        let actor = |time| Actor { place: carried(clip.shown(), time), ..Actor::new(figure, Some(clip), time) };
        let steps: Vec<Actor> =
            (0..=STEPS).map(|step| actor(clip.shown().length * f64::from(step) / f64::from(STEPS))).collect();
        let path =
            |&(bone, tip): &Tip| steps.iter().map(|at| (at.place * at.bones[bone]).transform_point3(tip)).collect();
        let paths: Vec<Vec<Vec3>> = tips.iter().map(path).collect();

        // Moments evenly far apart, not evenly long, or a quick move between two holds would have none.
        let moved =
            |step: usize| paths.iter().map(|path| path[step].distance(path[step.saturating_sub(1)])).sum::<f32>();
        let total: f32 = (0..steps.len()).map(moved).sum();
        let (mut ghosts, mut gone) = (Vec::new(), 0.0);
        for (step, actor) in steps.into_iter().enumerate() {
            gone += moved(step);
            if step == 0 || step == STEPS as usize || gone * GHOSTS > total * ghosts.len() as f32 {
                ghosts.push(actor);
            }
        }
        Self { ghosts, paths }
    }

    /// Fainter the earlier they are.
    fn faded(&self) -> impl Iterator<Item = (&Actor, f32)> {
        let last = self.ghosts.len() - 1;
        let opacity = move |at: usize| if at == last { 0.85 } else { 0.18 + 0.17 * at as f32 / last as f32 };
        self.ghosts.iter().enumerate().map(move |(at, ghost)| (ghost, opacity(at)))
    }

    fn points(&self) -> impl Iterator<Item = Vec3> {
        self.ghosts.iter().flat_map(Actor::points).chain(self.paths.iter().flatten().copied())
    }
}

/// Where root motion or a stride has taken the body, so that a planted foot stays in one spot.
fn carried(clip: &Clip, time: f64) -> Affine3A {
    if let Some(step) = clip.travel.as_ref().map(|travel| travel.between(0.0, time, 0)) {
        let shift = Vec3::new(step.shift.x as f32, 0.0, step.shift.y as f32);
        return Affine3A::from_rotation_translation(Quat::from_rotation_y(step.yaw.to_radians() as f32), shift);
    }
    let Some(stride) = clip.stride.filter(|_| clip.length > 0.0) else { return Affine3A::IDENTITY };
    let way = if stride.vertical { Vec3::Y } else { Vec3::Z };
    Affine3A::from_translation(way * stride.metres * (time / clip.length) as f32)
}

/// The soles of the model's feet, the bones named like hands and feet, and without such names the ends of its limbs.
fn tips(figure: &Figure) -> Vec<Tip> {
    let (rig, skeleton) = (&figure.rig, &figure.rig.skeleton);
    let mut tips: Vec<Tip> = rig.feet.iter().map(|foot| (foot.bone, rig.sole(foot, Affine3A::IDENTITY))).collect();
    let is_new = |tips: &[Tip], bone| !skeleton.lineage(bone).any(|above| tips.iter().any(|tip| tip.0 == above));
    let feet = tips.len();
    for (bone, name) in skeleton.names().map(str::to_lowercase).enumerate() {
        if ["hand", "palm", "wrist", "foot", "ankle", "paw"].iter().any(|word| name.contains(word))
            && is_new(&tips, bone)
        {
            tips.push((bone, Vec3::ZERO));
        }
    }
    if tips.len() == feet {
        let is_end = |bone: usize| skeleton.bones().iter().all(|other| other.parent != Some(bone));
        let ends: Vec<usize> = (0..skeleton.len()).filter(|&bone| is_end(bone) && is_new(&tips, bone)).collect();
        tips.extend(ends.into_iter().map(|bone| (bone, far_end(figure, bone))));
    }
    tips.truncate(MOST_PATHS);
    tips
}

/// The middle of the side of a bone's parts that is farthest from its joint.
fn far_end(figure: &Figure, bone: usize) -> Vec3 {
    let joints = figure.pieces().iter().flat_map(|piece| &piece.joints);
    let moved = joints.filter(|joint| joint.bone == Some(bone) && !joint.bounds.is_empty());
    let sides = moved.map(|joint| joint.bounds.transformed(&joint.inverse_bind)).flat_map(|bounds| {
        Vec3::AXES.map(|axis| [-0.5, 0.5].map(|way| bounds.center() + axis * bounds.size() * way)).into_iter().flatten()
    });
    sides.max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default()
}
