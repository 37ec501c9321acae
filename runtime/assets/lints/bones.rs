//! Lints on the bones that a model's author wrote. An imported file's are taken as they come.

use glam::Vec3;

use super::{MOST_ALIKE, Subject, Written};
use crate::source::{Fault, Value, short, short_vector};

/// A joint is far from its parts beyond both these shares: of their size, and of the whole model's.
const FAR_OF_PARTS: f32 = 0.25;
const FAR_OF_MODEL: f32 = 0.1;

fn written_bones<'a>(subject: &'a Subject) -> impl Iterator<Item = (usize, Written<'a>)> {
    subject.written().field("bones").into_iter().flat_map(Written::items).enumerate()
}

pub fn unused(subject: &Subject) -> Vec<Fault> {
    let (rig, document) = (&subject.figure.rig, subject.model.origin.document.as_ref());
    let mut is_used = vec![false; rig.skeleton.len()];
    let joints = subject.figure.pieces().iter().flat_map(|piece| &piece.joints).chain(&subject.model.geometry.joints);
    let moving = joints.filter(|joint| !joint.bounds.is_empty()).filter_map(|joint| joint.bone);
    let parents = rig.skeleton.bones().iter().filter_map(|bone| bone.parent);
    let roots = rig.clips().iter().filter_map(|clip| clip.root_motion);
    moving
        .chain(parents)
        .chain(roots)
        .chain(rig.feet.iter().map(|foot| foot.bone))
        .for_each(|bone| is_used[bone] = true);

    // A script that makes the model names each bone once for that.
    let own_mentions = usize::from(document.is_some_and(|document| document.file().is_none()));
    let lenders = document.and_then(|document| document.root.get("animations_from")).map_or(&[][..], Value::items);
    let is_mapped =
        |name: &str| lenders.iter().any(|lender| lender.get("bones").is_some_and(|map| map.get(name).is_some()));
    let check = |(index, written): (usize, Written)| {
        let name = &*rig.skeleton.bones().get(index)?.name;
        let is_socket = || name.contains("socket") || subject.mentions.count(name) > own_mentions;
        (!is_used[index] && !is_socket() && !is_mapped(name)).then(|| {
            written.fault(format!(
                "the bone {name:?} moves no part, has no child, and no scene, skin or script uses it; give a part \
                 \"bone\": {name:?}, remove it, or keep it as \"{name}_socket\""
            ))
        })
    };
    written_bones(subject).filter_map(check).take(MOST_ALIKE).collect()
}

pub fn outside_parts(subject: &Subject) -> Vec<Fault> {
    let (skeleton, joints) = (&subject.model.rig.skeleton, &subject.model.geometry.joints);
    let rest = skeleton.rest_matrices();
    let check = |(index, written): (usize, Written)| {
        let (bone, place) = (skeleton.bones().get(index)?, Vec3::from(rest[index].translation));
        // A bare root only gathers the others, and belongs at the origin however high the body floats.
        bone.parent.or_else(|| joints.iter().position(|joint| joint.bone == Some(index)))?;
        let below = skeleton.below([index]);
        let moved =
            joints.iter().filter(|joint| joint.bone.is_some_and(|bone| below[bone]) && !joint.bounds.is_empty());
        let boxes = moved.map(|joint| joint.bounds.transformed(&joint.matrix(rest)));
        let (nearest, size) = boxes
            .map(|bounds| (bounds.nearest(place), bounds.size().max_element()))
            .min_by(|a, b| a.0.distance(place).total_cmp(&b.0.distance(place)))?;
        let gap = nearest.distance(place);
        (gap > FAR_OF_PARTS * size && gap > FAR_OF_MODEL * subject.size()).then(|| {
            written.nearest("position").fault(format!(
                "the joint of {:?} is {} m from all that it moves, which will swing wide of it; move it to {}, or \
                 wherever the part should hinge",
                bone.name,
                short(gap),
                short_vector(skeleton.base().inverse().transform_point3(nearest))
            ))
        })
    };
    written_bones(subject).filter_map(check).take(MOST_ALIKE).collect()
}
