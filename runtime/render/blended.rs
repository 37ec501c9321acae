//! The order of all that is blended: by layer, then from far to near.

use std::ops::Range;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::buckets::{Draw, Instance};
use super::flat::{Billboarder, Corner};
use super::pipelines::{MeshPass, Program};
use super::runs::Batch;
use crate::frame::{Body, Frame};

/// A fading thing takes draws of its own to hide its inner surfaces. More than this many are just blended, in batches.
const MOST_SOLID_FADES: usize = 128;

pub enum Step {
    Mesh(Draw),
    /// A range of the draw list's corners.
    Flat(Program, Range<u32>),
}

pub enum Blended {
    Mesh(Batch, Instance),
    Sprite(usize),
    /// A ribbon, and the first point of one of its stretches.
    Stretch(usize, usize),
}

#[derive(Clone, Copy)]
struct Rank {
    layer: i32,
    depth: f32,
    /// Keeps the parts of one fading thing together, and in order: depth, colour, then its own blended sections.
    fade: (usize, u8),
    item: usize,
}

pub struct BlendSorter<'a> {
    frame: &'a Frame,
    billboarder: Billboarder,
    /// Each fading thing's number and depth.
    fades: FxHashMap<u64, (usize, f32)>,
    ranks: Vec<Rank>,
    items: Vec<Blended>,
}

impl<'a> BlendSorter<'a> {
    pub fn new(frame: &'a Frame) -> Self {
        let (billboarder, mut fades) = (Billboarder::new(frame), FxHashMap::default());
        for body in frame.bodies.iter().filter(|body| body.seen && body.params.opacity < 1.0) {
            let number = fades.len() + 1;
            fades.entry(body.params.fades_with).or_insert((number, billboarder.depth(body.bounds.center())));
        }
        Self { frame, billboarder, fades, ranks: Vec::new(), items: Vec::new() }
    }

    /// A section whose own material is blended.
    pub fn add_blended(&mut self, body: &Body, center: Vec3, item: Blended) {
        let own = self.billboarder.depth(center);
        match self.fades.get(&body.params.fades_with).filter(|_| body.params.opacity < 1.0) {
            Some(&(number, depth)) => self.add(body.params.layer, depth.min(own), (number, 2), item),
            None => self.add(body.params.layer, own, (0, 0), item),
        }
    }

    /// Opaque sections of a body that is not.
    pub fn add_fading(&mut self, body: &Body, batch: Batch, instance: Instance) {
        let (number, depth) = self.fades[&body.params.fades_with];
        let passes = [(0, MeshPass::DepthOnly), (1, MeshPass::Blended)];
        for &(stage, pass) in &passes[usize::from(self.fades.len() > MOST_SOLID_FADES)..] {
            self.add(body.params.layer, depth, (number, stage), Blended::Mesh(Batch { pass, ..batch }, instance));
        }
    }

    fn add(&mut self, layer: i32, depth: f32, fade: (usize, u8), item: Blended) {
        // Adding zero turns -0 into 0, which would otherwise sort apart.
        self.ranks.push(Rank { layer, depth: depth + 0.0, fade, item: self.items.len() });
        self.items.push(item);
    }

    fn add_effects(&mut self) {
        for (number, sprite) in self.frame.sprites.iter().enumerate() {
            self.add(sprite.layer, self.billboarder.depth(sprite.position), (0, 0), Blended::Sprite(number));
        }
        for (number, ribbon) in self.frame.ribbons.iter().enumerate() {
            for (first, pair) in ribbon.points.windows(2).enumerate() {
                let depth = self.billboarder.depth(pair[0].position.midpoint(pair[1].position));
                self.add(ribbon.layer, depth, (0, 0), Blended::Stretch(number, first));
            }
        }
    }
}

/// Sorts it all, joins neighbours that are alike into one draw, and ends with the frame's lines.
pub fn steps(mut sorter: BlendSorter, instances: &mut Vec<Instance>, corners: &mut Vec<Corner>) -> Vec<Step> {
    sorter.add_effects();
    let BlendSorter { frame, billboarder, mut ranks, items, .. } = sorter;
    ranks.sort_unstable_by(|a, b| {
        a.layer.cmp(&b.layer).then(b.depth.total_cmp(&a.depth)).then((a.fade, a.item).cmp(&(b.fade, b.item)))
    });
    let mut steps = Vec::new();
    for rank in ranks {
        match items[rank.item] {
            Blended::Mesh(batch, instance) => {
                instances.push(instance);
                let end = instances.len() as u32;
                match steps.last_mut() {
                    Some(Step::Mesh(draw)) if draw.batch == batch => {
                        draw.instances.end = end;
                        draw.is_morphed |= instance.weights != 0;
                    }
                    _ => {
                        let is_morphed = instance.weights != 0;
                        steps.push(Step::Mesh(Draw { batch, instances: end - 1..end, is_lean: false, is_morphed }));
                    }
                }
            }
            Blended::Sprite(number) => {
                add_flat(&mut steps, corners, Program::Triangles, &billboarder.sprite(&frame.sprites[number]))
            }
            Blended::Stretch(number, first) => {
                add_flat(&mut steps, corners, Program::Triangles, &billboarder.stretch(&frame.ribbons[number], first));
            }
        }
    }
    for on_top in [false, true] {
        for line in frame.lines.iter().filter(|line| line.on_top == on_top) {
            add_flat(&mut steps, corners, Program::Lines { on_top }, &Corner::line(line));
        }
    }
    steps
}

fn add_flat(steps: &mut Vec<Step>, corners: &mut Vec<Corner>, program: Program, more: &[Corner]) {
    let first = corners.len() as u32;
    corners.extend_from_slice(more);
    match steps.last_mut() {
        Some(Step::Flat(last, range)) if *last == program => range.end = corners.len() as u32,
        _ => steps.push(Step::Flat(program, first..corners.len() as u32)),
    }
}
