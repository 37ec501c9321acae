//! Turns a frame into a table of numbers, a list of instances, and the draws of each pass.
//!
//! The crowd's share of all three comes first, and is kept from frame to frame until its groups change.

use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;

use super::blended::{self, BlendSorter, Blended, Step};
use super::buckets::{Buckets, Draw, Instance, Series};
use super::contact::{self, Patch};
use super::flat::Corner;
use super::gpu::RenderError;
use super::lamps;
use super::pipelines::{Layouts, MeshPass};
use super::rectangle::Rectangle;
use super::runs::{Run, RunMaker};
use super::shadow_cache::{MOST_REGIONS, REGIONS_OF_A_MAP, ShadowCache};
use super::sun::ShadowMaps;
use super::table::{self, Table, Texel};
use crate::anim::BoneMatrix;
use crate::assets::figure::weight_of;
use crate::assets::scene::picture::Lighting;
use crate::frame::{Body, Drawable, Frame, Group, Groups, Pose, Record};

/// With more parts of the picture than this to find surfaces in, one round them all is tested.
const MOST_RECTANGLES: usize = 32;
/// So many members are worth draws of their own, which lets all passes share one copy of their instances.
const FEWEST_DRAWN_APART: usize = 2048;

/// The draws of the passes that take no sorting, and what they amount to.
#[derive(Clone, Default)]
pub struct Draws {
    /// For each of the shadow cache's regions.
    pub shadows: [Vec<Draw>; MOST_REGIONS],
    pub surfaces: Vec<Draw>,
    pub opaque: Vec<Draw>,
    /// Bodies with the same joints, as `joints.wgsl` reads them.
    joint_groups: Vec<Texel>,
    pub joints: u32,
    pub triangles: usize,
    pub bones: usize,
}

/// Where things are in the table, for shaders that are not told by an instance.
#[derive(Clone, Copy, Default)]
pub struct Addresses {
    pub joint_groups: (u32, u32),
    pub anchors: u32,
    pub palette: u32,
    pub lamp_tiles: [u32; 3],
}

/// The crowd's part of the list, which is kept from frame to frame.
struct CrowdDraws {
    groups: Weak<Groups>,
    /// All else that it was made for: where the table starts, the lighting, smoothing, and whether surfaces are found.
    settings: (usize, Lighting, bool, bool),
    texels: usize,
    instances: usize,
    draws: Draws,
}

#[derive(Default)]
pub struct DrawList {
    pub table: Table,
    pub addresses: Addresses,
    pub instances: Vec<Instance>,
    /// How many of the texels, and of the instances, are as they were in the last frame.
    pub unchanged: (usize, usize),
    pub draws: Draws,
    pub shadow_cache: ShadowCache,
    pub patches: Vec<Patch>,
    /// Where there are outlines, and the widest in pixels.
    pub outlines: Option<(Rectangle, f32)>,
    /// Where the nearest surfaces are needed.
    pub surfaces: Option<Rectangle>,
    pub corners: Vec<Corner>,
    pub blended: Vec<Step>,
    kept: Option<CrowdDraws>,
}

/// A bucket for each list of [`Draws`].
#[derive(Default)]
struct Passes<'a> {
    shadows: [Buckets<'a>; MOST_REGIONS],
    surfaces: Buckets<'a>,
    opaque: Buckets<'a>,
}

/// A drawable that is in the table.
struct Prepared {
    runs: Vec<Run>,
    bindings: u32,
    joints: u32,
}

impl DrawList {
    pub fn build(
        &mut self,
        frame: &Frame,
        shadows: Option<&ShadowMaps>,
        maker: &mut RunMaker,
        layouts: &Layouts,
    ) -> Result<(), RenderError> {
        self.outlines = outlines(frame);
        self.shadow_cache.update(frame, shadows);
        self.start_with_crowd(frame, maker);
        let first_record = self.add_records(frame);
        self.patches = contact::patches(frame, first_record);
        let mut wanted: Vec<Rectangle> = self.patches.iter().map(|patch| patch.rectangle).collect();
        wanted.extend(self.outlines.map(|(rectangle, width)| rectangle.widened(width + 1.0, frame.size)));
        self.surfaces = wanted.iter().copied().reduce(Rectangle::union);
        if wanted.len() > MOST_RECTANGLES {
            wanted = Vec::from_iter(self.surfaces);
        }
        self.add_bodies(frame, first_record, &wanted, maker, layouts)?;

        let groups = &self.draws.joint_groups;
        self.addresses.joint_groups = (self.table.push(groups), groups.len() as u32);
        self.addresses.lamp_tiles = lamps::add_tiles(frame, maker.picture.lighting, &mut self.table);
        self.addresses.anchors = self.table.end();
        for (matrix, motion) in frame.crowd.iter().flat_map(|crowd| &crowd.anchors) {
            self.table.push(&[*matrix]);
            self.table.push(&[*motion]);
        }
        let palette = maker.picture.palette.iter().flat_map(|colors| colors.iter());
        self.addresses.palette = self.table.push(&palette.map(|color| color.to_vec4()).collect::<Vec<_>>());
        Ok(())
    }

    fn start_with_crowd(&mut self, frame: &Frame, maker: &mut RunMaker) {
        let records = frame.crowd.as_ref().map_or(0, |crowd| crowd.records.all.len());
        // No address is 0, which stands for none.
        let start = (records * table::RECORD).max(1).next_multiple_of(table::WIDTH);
        let finds_surfaces = self.outlines.is_some() || !frame.contact_shadows.is_empty();
        let settings = (start, maker.picture.lighting, maker.picture.smooth, finds_surfaces);
        let groups = frame.crowd.as_ref().map(|crowd| &crowd.groups);
        self.kept.take_if(|kept| {
            kept.settings != settings || groups.is_none_or(|new| kept.groups.as_ptr() != Arc::as_ptr(new))
        });
        self.unchanged = self.kept.as_ref().map_or((0, 0), |kept| (kept.texels, kept.instances));
        self.draws = self.kept.as_ref().map_or_else(Draws::default, |kept| kept.draws.clone());
        self.table.start = start;
        self.table.texels.truncate(self.unchanged.0);
        self.instances.truncate(self.unchanged.1);
        let Some(groups) = groups.filter(|_| self.kept.is_none()) else { return };

        let (mut passes, mut bindings, mut prepared) = (Passes::default(), FxHashMap::default(), FxHashMap::default());
        for group in &groups.all {
            let prepare = || self.prepare(&group.drawable, maker, &mut bindings);
            let prepared = prepared.entry(Arc::as_ptr(&group.drawable)).or_insert_with(prepare);
            self.add_group(group, prepared, &mut passes, finds_surfaces);
        }
        self.finish(passes);
        let (texels, instances) = (self.table.texels.len(), self.instances.len());
        self.kept =
            Some(CrowdDraws { groups: Arc::downgrade(groups), settings, texels, instances, draws: self.draws.clone() });
    }

    fn add_group<'a>(&mut self, group: &'a Group, prepared: &Prepared, passes: &mut Passes<'a>, finds_surfaces: bool) {
        let (records, mirrored) = (&group.members[..], group.mirrored);
        let numbers = self.table.push_words(records);
        let first_joint = self.add_joints(prepared, numbers, records.len());
        self.draws.bones += records.len() * group.drawable.figure.rig.skeleton.len();
        for run in &prepared.runs {
            let first = Instance { joints: first_joint + run.joints, materials: run.materials, weights: 0, record: 0 };
            let mut series = Series { first, stride: prepared.joints, records, written: None };
            series.written = (records.len() >= FEWEST_DRAWN_APART).then(|| series.write(&mut self.instances));
            for (_, buckets) in (0..)
                .zip(passes.shadows.iter_mut().step_by(REGIONS_OF_A_MAP))
                .filter(|(bit, _)| run.casts && group.cascades >> bit & 1 != 0)
            {
                buckets.add(run.shadow(false), series, false);
            }
            if group.seen {
                self.draws.triangles += run.triangles() * records.len();
                passes.opaque.add(run.batch(mirrored), series, run.is_plain && !group.is_painted);
            }
            if group.seen && finds_surfaces {
                passes.surfaces.add(run.surface(mirrored), series, false);
            }
        }
    }

    /// Puts the bodies' bones and records in the table, and gives the number of the first record.
    fn add_records(&mut self, frame: &Frame) -> u32 {
        let first_bone = self.table.end();
        let motions = frame.before.as_ref().filter(|_| frame.rewind > 0.0).map(|before| &before.bones);
        match motions {
            Some(motions) => frame.bones.iter().zip(motions).for_each(|(bone, motion)| {
                self.table.push(&[*bone]);
                self.table.push(&[*motion]);
            }),
            None => _ = self.table.push(&frame.bones),
        }
        let stride = if motions.is_some() { 8 } else { 3 };
        let first = self.table.push_records(&[]);
        for body in &frame.bodies {
            let pose = Pose::in_table(first_bone + stride * body.bones.start as u32, stride);
            let (matrix, paint) = (body.matrix.into(), body.params.into());
            self.table.push(&[Record { matrix, motion: body.motion, paint, anchor: 0, pose }]);
        }
        first
    }

    /// `wanted` is where the nearest surfaces are needed.
    fn add_bodies(
        &mut self,
        frame: &Frame,
        first_record: u32,
        wanted: &[Rectangle],
        maker: &mut RunMaker,
        layouts: &Layouts,
    ) -> Result<(), RenderError> {
        let mut bindings = FxHashMap::default();
        let prepared: Vec<_> = frame.drawables.iter().map(|own| self.prepare(own, maker, &mut bindings)).collect();
        let records: Vec<u32> = (first_record..).take(frame.bodies.len()).collect();
        let numbers = self.table.push_words(&records);
        let clip_from_world = frame.camera.clip_from_world(frame.aspect());
        let (mut passes, mut sorter) = (Passes::default(), BlendSorter::new(frame));
        for (index, body) in frame.bodies.iter().enumerate() {
            let (drawable, prepared) = (&*frame.drawables[body.drawable], &prepared[body.drawable]);
            let first_joint = self.add_joints(prepared, numbers + index as u32, 1);
            let weights = self.add_weights(frame, body, maker, layouts)?;
            let regions = self.shadow_cache.bodies.get(index).copied().unwrap_or(0);
            let (is_fading, is_outlined) = (body.params.opacity < 1.0, body.params.outline_width() > 0.0);
            let place = (!wanted.is_empty()).then(|| Rectangle::around(body.bounds, &clip_from_world)).flatten();
            let is_wanted = place.is_some_and(|place| wanted.iter().any(|wanted| wanted.overlaps(place)));
            self.draws.bones += body.bones.len();
            for run in &prepared.runs {
                let (joints, weights) = (first_joint + run.joints, weights.get(run.piece).copied().unwrap_or(0));
                let first = Instance { joints, materials: run.materials, weights, record: records[index] };
                let series = Series { first, stride: 0, records: &records[index..=index], written: None };
                for (_, buckets) in
                    (0..).zip(&mut passes.shadows).filter(|(bit, _)| run.casts && regions >> bit & 1 != 0)
                {
                    buckets.add(run.shadow(is_fading), series, false);
                }
                if !body.seen {
                    continue;
                }
                self.draws.triangles += run.triangles();
                let batch = run.batch(body.mirrored);
                if batch.pass == MeshPass::Blended {
                    let joint = &drawable.pieces()[run.piece].joints[run.anchor.0];
                    let center = frame.joint_matrix(body, joint).transform_point3(run.anchor.1);
                    sorter.add_blended(body, center, Blended::Mesh(batch, first));
                } else if is_fading {
                    sorter.add_fading(body, batch, first);
                } else {
                    passes.opaque.add(batch, series, run.is_plain && !body.params.is_painted());
                }
                if is_wanted && (is_outlined || batch.pass == MeshPass::Opaque && !is_fading) {
                    passes.surfaces.add(run.surface(body.mirrored), series, false);
                }
            }
        }
        self.finish(passes);
        self.corners.clear();
        self.blended = blended::steps(sorter, &mut self.instances, &mut self.corners);
        Ok(())
    }

    /// `bindings` has those that are in the table already, by the address of their pieces.
    fn prepare(&mut self, drawable: &Drawable, maker: &mut RunMaker, bindings: &mut FxHashMap<usize, u32>) -> Prepared {
        let joints = || drawable.pieces().iter().flat_map(|piece| &piece.joints);
        let bindings = *bindings.entry(drawable.pieces().as_ptr().addr()).or_insert_with(|| {
            let first = self.table.end();
            for joint in joints() {
                self.table.push(&[BoneMatrix::from(joint.inverse_bind)]);
                self.table.push(&[[joint.bone.map_or(0, |bone| bone as u32 + 1), 0, 0, 0]]);
            }
            first
        });
        Prepared { runs: maker.runs(drawable, &mut self.table), bindings, joints: joints().count() as u32 }
    }

    /// Has the joints of some bodies worked out, and gives the number of the first. `records` is a word's address.
    fn add_joints(&mut self, prepared: &Prepared, records: u32, count: usize) -> u32 {
        let first = self.draws.joints;
        if prepared.joints > 0 {
            self.draws.joint_groups.push([first, prepared.joints, prepared.bindings, records]);
            self.draws.joints = first.saturating_add(prepared.joints.saturating_mul(count as u32));
        }
        first
    }

    /// For each of the body's pieces, the word at which its weights start, or 0. Empty if no morph shows.
    fn add_weights(
        &mut self,
        frame: &Frame,
        body: &Body,
        maker: &mut RunMaker,
        layouts: &Layouts,
    ) -> Result<Vec<u32>, RenderError> {
        let (drawable, weights) = (&frame.drawables[body.drawable], &frame.weights[body.weights.clone()]);
        let pieces = drawable.pieces().iter().zip(&drawable.geometries).filter(|_| !weights.is_empty());
        let addresses = pieces.map(|(piece, geometry)| {
            let own: Vec<u32> = piece.morphs.iter().map(|&morph| weight_of(weights, morph).to_bits()).collect();
            if geometry.morphs.is_empty() || own.iter().all(|&bits| bits == 0) {
                return Ok(0);
            }
            maker.meshes.add_morphs(maker.gpu, layouts, geometry)?;
            Ok(self.table.push_words(&own))
        });
        addresses.collect()
    }

    fn finish(&mut self, Passes { shadows, surfaces, opaque }: Passes) {
        let Self { instances, draws, .. } = self;
        shadows.into_iter().zip(&mut draws.shadows).for_each(|(buckets, draws)| buckets.finish(instances, draws));
        surfaces.finish(instances, &mut draws.surfaces);
        opaque.finish(instances, &mut draws.opaque);
    }
}

/// The part of the picture that outlines can reach, and the widest.
fn outlines(frame: &Frame) -> Option<(Rectangle, f32)> {
    let clip_from_world = frame.camera.clip_from_world(frame.aspect());
    let groups = frame.crowd.iter().flat_map(|crowd| crowd.groups.all.iter().map(|own| (own, crowd.groups.seen)));
    let of_crowd = groups.filter(|(group, _)| group.seen).map(|(group, seen)| (seen, f32::from(group.outline_width)));
    let of_bodies = frame.bodies.iter().filter(|body| body.seen).map(|body| (body.bounds, body.params.outline_width()));
    let places = of_crowd.chain(of_bodies).filter(|(_, width)| *width > 0.0).filter_map(|(bounds, width)| {
        Some((Rectangle::around(bounds, &clip_from_world)?.widened(width + 1.0, frame.size), width))
    });
    places.reduce(|(all, widest), (own, width)| (all.union(own), widest.max(width)))
}
