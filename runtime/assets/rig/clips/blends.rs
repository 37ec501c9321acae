//! A blend space: other clips, each at a point on a line or in a plane.

use glam::Vec2;

use super::ClipReader;
use crate::anim::Blend;
use crate::assets::rig::keys::scalar;
use crate::source::types::*;
use crate::source::{Data, Fields, Node, fields, is_same_name, schema};

/// Weighing the points of a plane takes time in the square of their number.
pub(super) const MOST_BLENDED: usize = 256;

fields! {
    pub(super) struct BlendPointFields {
        /// Another clip.
        anim: Located<'a, &'a str> = name().located(), required;
        /// The anim_blend at which it plays alone.
        at: Node<'a> = raw(|| schema::either([scalar().schema(), plane_point().schema()])), required;
    }
}

impl ClipReader<'_> {
    pub(super) fn blend(&self, own: &str, list: Node) -> Option<Blend> {
        let mut older = self.scope.rig.into_iter().flat_map(|rig| rig.blends_of(own));
        if let Some(outer) = older.find(|clip| !self.is_sibling(&clip.name)) {
            return list.fail(format!("the blend {:?} mixes {own:?}, so that cannot become a blend too", outer.name));
        }
        if !(1..=MOST_BLENDED).contains(&list.items()?.len()) {
            return list.expected(&format!("a list of 1 to {MOST_BLENDED} clips"));
        }
        let (mut places, mut planar) = (Vec::new(), None);
        let points = list.list(|item| {
            let fields = BlendPointFields::read(item)?;
            let name = fields.anim().and_then(|(name, node)| match self.other_clip((name, node))? {
                (name, _) if is_same_name(&name, own) => {
                    node.fail(format!("the blend {own:?} names itself; name other clips"))
                }
                (name, true) => node.fail(format!("{name:?} is a blend too; name its clips here instead")),
                (name, false) => Some(name),
            });
            name.zip(fields.at().and_then(|node| read_place(node, &mut planar, &mut places)))
        })?;
        Some(Blend { points, planar: planar? })
    }
}

/// A point of a blend, of the same kind as the first and in none of the places `taken`.
fn read_place(node: Node, planar: &mut Option<bool>, taken: &mut Vec<Vec2>) -> Option<Vec2> {
    let place = match *planar.get_or_insert(matches!(node.data(), Data::List(_))) {
        true => plane_point().read(node)?,
        false => Vec2::new(scalar().read(node)?, 0.0),
    };
    if taken.contains(&place) {
        return node.fail("another clip of this blend is here already; move one of them");
    }
    taken.push(place);
    Some(place)
}

fn plane_point<'a>() -> impl Type<'a, Vec2> {
    array::<f32, 2>("numbers", scalar()).map(Vec2::from)
}
