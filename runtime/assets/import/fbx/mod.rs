//! FBX, binary or text, parsed by `ufbx`. That also converts units and axes, and works pivots, inherit modes and
//! animation layers into plain transforms.

mod clips;
mod materials;
mod meshes;
mod morphs;
mod mounts;
mod nodes;
mod runtime;

use glam::{Affine3A, Quat, Vec3, Vec4};
use ufbx::{AllocatorOpts, ErrorType, LoadOpts, Node, SceneRoot, WarningType};

use super::{Omissions, Outcome, check_numbers, targets};
use crate::anim::{Rig, Skeleton};
use crate::assets::catalog::Catalog;
use crate::assets::model::Model;
use crate::assets::texture::Texture;
use crate::source::{Fault, Files, limits, without_mark};
use materials::Materials;
use nodes::Bones;

const TOO_MUCH: &str = "the file unpacks to far more data than it holds, which is past the limit; export it again";

pub fn read(
    path: &str,
    bytes: &[u8],
    files: &Files,
    textures: &Catalog<Texture>,
    omissions: &mut Omissions,
) -> Result<Model, Fault> {
    compile(bytes, Materials::new(path, files, textures), omissions).map_err(|why| Fault::in_file(path, why))
}

/// Its pictures that are files of the cart.
pub fn linked_files<'a>(path: &'a str, files: &'a Files) -> Option<Vec<&'a str>> {
    let options = LoadOpts { ignore_geometry: true, ignore_animation: true, ..LoadOpts::default() };
    let scene = parse(&files.read(path).ok()?, options).ok()?;
    Some(materials::linked_files(&scene, path, files))
}

fn compile(bytes: &[u8], materials: Materials, omissions: &mut Omissions) -> Outcome<Model> {
    let scene = parse(bytes, conversions())?;
    check_whole(&scene, omissions)?;
    let (bones, mut budget) = (Bones::read(&scene, omissions)?, Budget::of_file(bytes.len()));
    let (geometry, mut targets) = meshes::read(&bones, materials, &mut budget, omissions)?;
    let mut clips = clips::read(&scene, &bones, &mut targets, &mut budget, omissions)?;
    let geometry = geometry.with_morphs(targets::join(targets, |bone| bones.bones[bone].name.clone(), &mut clips));
    Ok(Model::new(Rig::new(Skeleton::new(bones.bones, Affine3A::IDENTITY), Vec::new(), clips), geometry))
}

fn conversions() -> LoadOpts<'static> {
    LoadOpts {
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        space_conversion: ufbx::SpaceConversion::ModifyGeometry,
        handedness_conversion_axis: ufbx::MirrorAxis::X,
        // A bone turns about its origin, so that goes where the node's pivot is.
        pivot_handling: ufbx::PivotHandling::AdjustToRotationPivot,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        generate_missing_normals: true,
        clean_skin_weights: true,
        use_blender_pbr_material: true,
        ..LoadOpts::default()
    }
}

fn parse(bytes: &[u8], options: LoadOpts) -> Outcome<SceneRoot> {
    let memory = Budget::of_file(bytes.len());
    let options = LoadOpts {
        temp_allocator: memory.allocator(),
        result_allocator: memory.allocator(),
        node_depth_limit: limits::BONES as u32,
        path_separator: b'/',
        ..options
    };
    ufbx::load_memory(&without_mark(bytes), options).map_err(|error| cause(&error))
}

fn cause(error: &ufbx::Error) -> String {
    match error.type_ {
        ErrorType::MemoryLimit | ErrorType::OutOfMemory => TOO_MUCH.into(),
        ErrorType::TruncatedFile => "the file is cut short; copy or export it again".into(),
        // ufbx also knows OBJ by sight, which is not compiled in.
        ErrorType::UnrecognizedFileFormat | ErrorType::FeatureDisabled => {
            "this is not an FBX file; export it again".into()
        }
        ErrorType::UnsupportedVersion => "this version of FBX cannot be read; export it as FBX 2010 or later".into(),
        ErrorType::NodeDepthLimit => nodes::too_many(),
        _ => "the file is damaged or cut short; copy or export it again".into(),
    }
}

/// ufbx reads on past some damage, and says so only in its warnings.
fn check_whole(scene: &ufbx::Scene, omissions: &mut Omissions) -> Outcome<()> {
    if scene.metadata.warnings.iter().any(|warning| warning.type_ == WarningType::IndexClamped) {
        omissions.insert("a mesh has indices that point at nothing, and may look wrong; export it again".into());
    }
    match scene.root_node.children.is_empty() {
        true => Err("it has no objects; export it again with the meshes or the skeleton selected".into()),
        false => Ok(()),
    }
}

/// How many more bytes a file may unpack to. Its arrays are compressed, and it can use one mesh or curve many times.
struct Budget(usize);

impl Budget {
    fn of_file(size: usize) -> Self {
        Self(size.saturating_mul(64).saturating_add(256 << 20).min(limits::UNPACKED_BYTES))
    }

    /// Pays for `count` values of a type.
    fn spend<T>(&mut self, count: usize) -> Outcome<()> {
        self.0 = self.0.checked_sub(count.saturating_mul(size_of::<T>())).ok_or(TOO_MUCH)?;
        Ok(())
    }

    fn allocator(&self) -> AllocatorOpts {
        // To ufbx, 0 means no limit.
        AllocatorOpts { memory_limit: self.0.max(1), ..AllocatorOpts::default() }
    }
}

fn number(number: f64) -> Outcome<f32> {
    check_numbers(&[number], "it").map(|()| number as f32)
}

fn vector(vector: ufbx::Vec3) -> Outcome<Vec3> {
    Ok(Vec3::new(number(vector.x)?, number(vector.y)?, number(vector.z)?))
}

fn rotation(ufbx::Quat { x, y, z, w }: ufbx::Quat) -> Outcome<Quat> {
    Ok(Quat::from_vec4(Vec4::new(number(x)?, number(y)?, number(z)?, number(w)?).normalize_or(Vec4::W)))
}

fn matrix(m: &ufbx::Matrix) -> Outcome<Affine3A> {
    let column = |x, y, z| vector(ufbx::Vec3 { x, y, z }).map(Into::into);
    let (x_axis, y_axis) = (column(m.m00, m.m10, m.m20)?, column(m.m01, m.m11, m.m21)?);
    Ok(Affine3A::from_cols(x_axis, y_axis, column(m.m02, m.m12, m.m22)?, column(m.m03, m.m13, m.m23)?))
}

fn lineage(node: &Node) -> impl Iterator<Item = &Node> {
    std::iter::successors(Some(node), |node| node.parent.as_deref())
}

fn name_or_number(element: &ufbx::Element, number: usize) -> String {
    if element.name.is_empty() { format!("#{number}") } else { element.name.to_string() }
}

/// Puts the kind and name of an element in front of a cause.
fn within(kind: &str, element: &ufbx::Element) -> impl Fn(String) -> String {
    move |why| format!("the {kind} {:?}: {why}", &*element.name)
}
