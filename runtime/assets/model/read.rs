//! A model's own fields, from a file or a Lua table.

use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::adapt::{SOURCE_FIELDS, adapt};
use super::build::{self, Finish};
use super::part::{AXES, Part, read_parts};
use super::{Binding, Bindings, Geometry, Joint, Lod, Model, Origin, StandIn};
use crate::anim::Rig;
use crate::assets::catalog::Catalog;
use crate::assets::material::Material;
use crate::assets::rig::{RigSpec, Scope, read_clips};
use crate::assets::{Library, retarget};
use crate::mesh::Aabb;
use crate::source::{Document, Faults, Named, Node, Object};

pub const MODEL_FIELDS: &[&str] = &[
    "veduta",
    "name",
    "units",
    "parts",
    "pivot",
    "smooth_angle_deg",
    "bones",
    "feet",
    "animations",
    "animations_from",
    "symmetry",
    "triangle_budget",
    "lod",
    "draw_distance",
];
pub const LOD_FIELDS: &[&str] = &["distance", "model"];

/// Eight halvings take the most segments down to the fewest.
const MOST_LEVELS: usize = 8;

#[derive(Clone, Copy)]
pub enum Pivot {
    Origin,
    Center,
    BottomCenter,
}

impl Pivot {
    pub fn read(fields: Object) -> Self {
        let pivots = [("origin", Self::Origin), ("center", Self::Center), ("bottom-center", Self::BottomCenter)];
        fields.optional("pivot", |node| node.choice(&pivots)).unwrap_or(Self::Origin)
    }

    /// What moves it to the origin, given the bounds at rest.
    pub fn shift(self, bounds: Aabb) -> Vec3 {
        match self {
            Self::Center => -bounds.center(),
            Self::BottomCenter if !bounds.is_empty() => -bounds.center().with_y(bounds.min.y),
            _ => Vec3::ZERO,
        }
    }
}

/// Adds the model's errors and warnings to `faults`. Follow it with [`Model::check_stand_ins`].
pub fn read(document: &Arc<Document>, library: &Library, faults: &mut Faults) -> Option<Model> {
    let mut found = Faults::default();
    let model = document.check(&mut found, |node| read_model(node.map()?, document.file(), library));
    let warnings = model.iter().flat_map(|model| &model.origin.warnings).chain(found.iter()).cloned().collect();
    let origin = Origin { document: Some(document.clone()), place: None, warnings };
    faults.add(found);
    Some(Model { origin, ..model? })
}

/// A table need not say its format, but may not say another.
pub fn read_format(fields: Object, format: &str) {
    fields.optional("veduta", |node| node.choice(&[(format, ())]));
}

fn read_finish(fields: Object) -> Finish {
    let angle = fields.optional("smooth_angle_deg", |node| node.within(0.0..=180.0)).unwrap_or(30.0);
    Finish { smooth_angle_deg: angle.into(), level: 0 }
}

fn read_model(fields: Object, file: Option<&str>, library: &Library) -> Option<Model> {
    fields.allow(&[MODEL_FIELDS, if fields.has("source") { SOURCE_FIELDS } else { &["source"] }]);
    read_format(fields, "model/1");
    fields.optional("name", Node::text);
    fields.optional("units", |node| node.choice(&[("m", ())]));
    let symmetry = fields.optional("symmetry", |node| node.choice(AXES));
    let triangle_budget = fields.optional("triangle_budget", |node| node.integer(0..=i32::MAX as usize));
    let levels = fields.optional("lod", |node| read_levels(node, fields.has("source"))).unwrap_or_default();
    let draw_distance = fields.optional("draw_distance", Node::positive);
    let model = if fields.has("source") {
        let model = adapt(fields, file, &library.models)?;
        Model { lod: build_levels(levels, &[], &model.geometry, |_| None)?, ..model }
    } else {
        build_model(fields, levels, library)?
    };
    Some(Model { symmetry, triangle_budget, draw_distance, ..model })
}

fn build_model(fields: Object, levels: Vec<(f32, Option<Named>)>, library: &Library) -> Option<Model> {
    let (pivot, finish) = (Pivot::read(fields), read_finish(fields));
    let bones = RigSpec::read(fields);
    let mut bindings = Bindings::of_model(bones.skeleton());
    let parts = fields.required("parts", |node| match read_parts(node, &library.materials, &mut bindings)? {
        parts if parts.is_empty() => node.fail("a model needs at least one part, such as a \"box\""),
        parts => Some(parts),
    });
    let bindings = bindings.list;
    let surfaces = parts.as_ref().and_then(|parts| build::surfaces(parts, finish));
    let vertices = surfaces.iter().flatten().flat_map(|surface| &surface.vertices);
    let shift = pivot.shift(Aabb::around(vertices.map(|vertex| vertex.position)));
    let rig = bones.finish(Affine3A::from_translation(shift));
    let joints: Option<Vec<Joint>> = bindings.iter().map(|binding| binding.on(&rig.skeleton).ok()).collect();
    let built = parts.as_ref().zip(surfaces).zip(joints.clone());
    let geometry = built.map(|((parts, surfaces), joints)| build::geometry(parts, &surfaces, shift, joints));
    let rig = animate(fields, rig, geometry.as_ref(), &library.models);

    let (parts, joints, geometry) = (parts?, joints?, geometry?);
    let model = Model::new(rig, geometry);
    let coarser = |level| {
        Some(build::geometry(&parts, &build::surfaces(&parts, Finish { level, ..finish })?, shift, joints.clone()))
    };
    Some(Model { lod: build_levels(levels, &parts, &model.geometry, coarser)?, ..model })
}

/// `rig` with the clips that it borrows and lacks, then those written here, which may name any of them.
pub(super) fn animate(fields: Object, rig: Rig, geometry: Option<&Geometry>, models: &Catalog<Model>) -> Rig {
    let borrowed = fields.optional("animations_from", |node| retarget::borrow(node, &rig, geometry, models));
    let rig = rig.with_clips(borrowed.into_iter().flatten().filter(|clip| rig.clip(&clip.name).is_none()));
    rig.with_clips(fields.optional("animations", |node| read_clips(node, Scope::of(&rig))).unwrap_or_default())
}

fn read_levels(node: Node, is_imported: bool) -> Option<Vec<(f32, Option<Named>)>> {
    if node.items()?.len() > MOST_LEVELS {
        return node.expected(&format!("a list of up to {MOST_LEVELS} levels"));
    }
    let mut nearer = 0.0;
    let mut distance = |node: Node| match node.positive()? {
        distance if distance <= nearer => {
            node.fail(format!("{distance} is not past {nearer}; list the nearest level first"))
        }
        distance => Some(distance).inspect(|_| nearer = distance),
    };
    node.list(|node| {
        let fields = node.object(LOD_FIELDS)?;
        if is_imported && !fields.has("model") {
            node.warn(
                "LOD_UNCHANGED",
                "an imported model has no segments to halve, so this level changes nothing; give it a \"model\"",
            );
        }
        let model = fields.optional("model", Node::named);
        Some((fields.required("distance", &mut distance)?, model))
    })
}

fn build_levels(
    levels: Vec<(f32, Option<Named>)>,
    parts: &[Part],
    finest: &Arc<Geometry>,
    coarser: impl Fn(u32) -> Option<Geometry>,
) -> Option<Vec<Lod>> {
    let (mut level, mut geometry) = (0, finest.clone());
    let build = |(distance, model): (f32, Option<Named>)| {
        if let Some(named) = model {
            return Some(Lod { distance, stand_in: StandIn::Model(named) });
        }
        level += 1;
        if build::is_coarser(parts, level) {
            geometry = Arc::new(coarser(level)?);
        }
        Some(Lod { distance, stand_in: StandIn::Coarser(geometry.clone()) })
    };
    levels.into_iter().map(build).collect()
}

/// A skin's `parts`, which have no skeleton yet: their geometry, and what each of its joints is to follow.
pub fn read_loose_parts(fields: Object, materials: &Catalog<Material>) -> Option<(Geometry, Vec<Binding>)> {
    let (finish, mut bindings) = (read_finish(fields), Bindings::of_skin());
    let parts = fields.get("parts").map_or(Some(Vec::new()), |node| read_parts(node, materials, &mut bindings))?;
    let joints = vec![Joint::new(None, Affine3A::IDENTITY); bindings.list.len()];
    Some((build::geometry(&parts, &build::surfaces(&parts, finish)?, Vec3::ZERO, joints), bindings.list))
}
