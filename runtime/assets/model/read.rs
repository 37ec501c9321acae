//! A model's own fields, from a file or a Lua table.

use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::adapt::{AdapterFields, adapt};
use super::build::{self, Tessellation};
use super::part::{Part, parts_schema, read_parts};
use super::shape::AXES;
use super::{Binding, Bindings, Geometry, Joint, Lod, LodMesh, Model, Origin};
use crate::anim::{Rig, Skeleton};
use crate::assets::catalog::Catalog;
use crate::assets::humanoid::{read_roles, recognise, roles_schema};
use crate::assets::material::Material;
use crate::assets::rig::{
    BoneFields, FootFields, MachineFields, Scope, clips_schema, read_clips, read_feet, read_machine, read_skeleton,
};
use crate::assets::{Library, retarget};
use crate::mesh::Aabb;
use crate::source::types::*;
use crate::source::{Data, Document, Faults, Fields, Named, Node, Object, Table, fields, schema};

fields! {
    pub struct ModelFields("model/1") {
        /// A note for readers: a model goes by its file's name.
        name: &'a str = text();
        /// Metres.
        units: () = choice(&[("m", ())]);
        /// The shapes that it is made of.
        parts: Node<'a> = raw(parts_schema);
        /// The point that is moved to the origin.
        pivot: Pivot = choice(PIVOTS), default Pivot::Origin;
        /// Faces that meet at this angle or less shade smoothly.
        smooth_angle_deg: f32 = smooth_angle(), default SMOOTH_ANGLE_DEG;
        /// Parents first.
        bones: Node<'a> = raw(|| schema::list(BoneFields::schema()));
        /// For grounding, foot locks and locomotion. Default: a humanoid's.
        feet: Node<'a> = raw(|| schema::list(FootFields::schema()));
        /// From roles to bones, where those that are found are wrong.
        humanoid: Node<'a> = raw(roles_schema);
        /// Clips, by name.
        animations: Node<'a> = raw(clips_schema);
        /// Borrows every clip that this model lacks.
        animations_from: Node<'a> = raw(retarget::sources_schema);
        /// A state machine, which chooses among its clips.
        machine: Node<'a> = raw(MachineFields::schema);
        /// An axis across which `check` expects it to mirror.
        symmetry: usize = choice(AXES);
        /// `check` warns past this many.
        triangle_budget: usize = integer(0, i32::MAX as usize);
        /// Levels of detail, nearest first. An empty list keeps it from being simplified.
        lod: Node<'a> = raw(|| schema::between(0, MOST_LEVELS, LodFields::schema()));
        /// Past this, it is not drawn.
        draw_distance: f32 = positive();
        /// In place of parts: the file of another program to adapt, such as a .glb or an .fbx.
        source: Located<'a, &'a str> = name().located();
    }

    struct LodFields {
        /// From this far away.
        distance: Located<'a, f32> = positive().located(), required;
        /// What stands in. Default: this model with half the segments.
        model: Named = named();
    }
}

pub const MODEL: &[Table] = &[ModelFields::TABLE, AdapterFields::TABLE];
const PIVOTS: &[(&str, Pivot)] =
    &[("origin", Pivot::Origin), ("center", Pivot::Center), ("bottom-center", Pivot::BottomCenter)];
pub const SMOOTH_ANGLE_DEG: f32 = 30.0;

pub fn smooth_angle<'a>() -> impl Type<'a, f32> {
    within(0.0, 180.0)
}

/// Eight halvings take the most segments down to the fewest.
const MOST_LEVELS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Pivot {
    Origin,
    Center,
    BottomCenter,
}

impl Pivot {
    /// What moves it to the origin, given the bounds at rest.
    pub fn shift(self, bounds: Aabb) -> Vec3 {
        match self {
            Self::Center => -bounds.center(),
            Self::BottomCenter if !bounds.is_empty() => -bounds.center().with_y(bounds.min.y),
            _ => Vec3::ZERO,
        }
    }
}

/// Adds the model's errors and warnings to `faults`. Follow it with [`Model::check_lod_models`].
pub fn read(document: &Arc<Document>, library: &Library, faults: &mut Faults) -> Option<Model> {
    let mut found = Faults::default();
    let model = document.check(&mut found, |node| read_model(node.map()?, document.file(), library));
    let warnings = model.iter().flat_map(|model| &model.origin.warnings).chain(found.iter()).cloned().collect();
    let origin = Origin { document: Some(document.clone()), place: None, warnings };
    faults.add(found);
    Some(Model { origin, ..model? })
}

fn read_model(object: Object, file: Option<&str>, library: &Library) -> Option<Model> {
    let fields = ModelFields::from_object(object);
    let is_adapter = fields.source.is_some();
    object.allow(if is_adapter { MODEL } else { &[ModelFields::TABLE] });
    ModelFields::TABLE.check_format(object);
    fields.name();
    fields.units();
    let (symmetry, triangle_budget, draw_distance) =
        (fields.symmetry(), fields.triangle_budget(), fields.draw_distance());
    let levels = fields.lod().and_then(|node| read_levels(node, is_adapter)).unwrap_or_default();
    let model = if is_adapter {
        let model = adapt(&fields, AdapterFields::from_object(object), file, &library.models)?;
        Model { lod: build_levels(levels, &[], &model.geometry, |_| None)?, ..model }
    } else {
        build_model(&fields, levels, library)?
    };
    let machine = fields.machine().and_then(|node| read_machine(node, &model.rig)).map(Arc::new);
    Some(Model { is_simplified: fields.lod.is_none(), machine, symmetry, triangle_budget, draw_distance, ..model })
}

fn build_model(fields: &ModelFields, levels: Vec<(f32, Option<Named>)>, library: &Library) -> Option<Model> {
    let pivot = fields.pivot();
    let tessellation = Tessellation { smooth_angle_deg: fields.smooth_angle_deg().into(), level: 0 };
    let bones = read_skeleton(fields.bones());
    let mut bindings = Bindings::of_model(&bones);
    let parts = fields.parts().or_else(|| fields.node?.missing("parts"));
    let parts = parts.and_then(|node| match read_parts(node, &library.materials, &mut bindings)? {
        parts if parts.is_empty() => node.fail("a model needs at least one part, such as a \"box\""),
        parts => Some(parts),
    });
    let bindings = bindings.list;
    let surfaces = parts.as_ref().and_then(|parts| build::surfaces(parts, tessellation));
    let vertices = surfaces.iter().flatten().flat_map(|surface| &surface.vertices);
    let shift = pivot.shift(Aabb::around(vertices.map(|vertex| vertex.position)));
    let skeleton = Skeleton::new(bones.bones().iter().cloned(), Affine3A::from_translation(shift));
    let feet = fields.feet().and_then(|node| read_feet(node, &skeleton)).unwrap_or_default();
    let roles = read_roles(fields.humanoid(), &skeleton, Default::default());
    let rig = Rig::new(skeleton, feet, []).with_roles(roles);
    let joints: Option<Vec<Joint>> = bindings.iter().map(|binding| binding.on(&rig.skeleton).ok()).collect();
    let built = parts.as_ref().zip(surfaces).zip(joints.clone());
    let geometry =
        built.and_then(|((parts, surfaces), joints)| build::geometry(parts, &surfaces, tessellation, shift, joints));
    let rig = add_clips(fields, rig, geometry.as_ref(), &library.models);

    let (parts, joints, geometry) = (parts?, joints?, geometry?);
    let model = Model::new(rig, geometry);
    let coarser = |level| {
        let tessellation = Tessellation { level, ..tessellation };
        build::geometry(&parts, &build::surfaces(&parts, tessellation)?, tessellation, shift, joints.clone())
    };
    Some(Model { lod: build_levels(levels, &parts, &model.geometry, coarser)?, ..model })
}

/// `rig` with its roles, the clips that it borrows and lacks, then those written here, which may name any of them.
pub(super) fn add_clips(fields: &ModelFields, rig: Rig, geometry: Option<&Geometry>, models: &Catalog<Model>) -> Rig {
    let (mut rig, written) =
        (recognise(rig, geometry, fields.feet.is_none()), fields.animations.map(|node| node.value));
    // A model that keys its feet's curves says by itself when they are down.
    let clips = if let Some(Data::Object(clips)) = fields.animations.map(Node::data) { &clips[..] } else { &[] };
    let keys = |name: &str| clips.iter().any(|clip| clip.value.get("curves").is_some_and(|it| it.get(name).is_some()));
    rig.finds_footsteps &= !rig.feet.iter().filter_map(|foot| foot.curve.as_deref()).any(keys);
    let borrowed = fields.animations_from().and_then(|node| retarget::borrow(node, &rig, geometry, written, models));
    let rig = rig.with_clips(borrowed.unwrap_or_default());
    rig.with_clips(fields.animations().and_then(|node| read_clips(node, Scope::of(&rig))).unwrap_or_default())
}

fn read_levels(node: Node, is_imported: bool) -> Option<Vec<(f32, Option<Named>)>> {
    if node.items()?.len() > MOST_LEVELS {
        return node.expected(&format!("a list of up to {MOST_LEVELS} levels"));
    }
    let mut nearer = 0.0;
    let mut farther = |(distance, node): Located<f32>| match distance {
        distance if distance <= nearer => {
            node.fail(format!("{distance} is not past {nearer}; list the nearest level first"))
        }
        distance => Some(distance).inspect(|_| nearer = distance),
    };
    node.list(|node| {
        let fields = LodFields::read(node)?;
        if is_imported && fields.model.is_none() {
            node.warn(
                "LOD_UNCHANGED",
                "an imported model has no segments to halve, so this level changes nothing; give it a \"model\"",
            );
        }
        let model = fields.model();
        Some((farther(fields.distance()?)?, model))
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
            return Some(Lod { distance, mesh: LodMesh::Model(named) });
        }
        level += 1;
        if build::is_coarser(parts, level) {
            geometry = Arc::new(coarser(level)?);
        }
        Some(Lod { distance, mesh: LodMesh::Coarser(geometry.clone()) })
    };
    levels.into_iter().map(build).collect()
}

/// A skin's `parts`, which have no skeleton yet: their geometry, and what each of its joints is to follow.
pub fn read_skin_parts(
    list: Option<Node>,
    smooth_angle_deg: f32,
    materials: &Catalog<Material>,
) -> Option<(Geometry, Vec<Binding>)> {
    let tessellation = Tessellation { smooth_angle_deg: smooth_angle_deg.into(), level: 0 };
    let mut bindings = Bindings::of_skin();
    let parts = list.map_or(Some(Vec::new()), |node| read_parts(node, materials, &mut bindings))?;
    let joints = vec![Joint::new(None, Affine3A::IDENTITY); bindings.list.len()];
    Some((
        build::geometry(&parts, &build::surfaces(&parts, tessellation)?, tessellation, Vec3::ZERO, joints)?,
        bindings.list,
    ))
}
