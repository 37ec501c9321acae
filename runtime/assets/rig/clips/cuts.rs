//! A clip that is cut `from` another, and may be mirrored or sped up.

use super::ClipReader;
use crate::anim::{ClipData, INSTANT};
use crate::assets::retarget::mirror;
use crate::assets::rig::keys::seconds;
use crate::assets::rig::names::find_clip;
use crate::source::types::*;
use crate::source::{Node, fields, short};

fields! {
    /// Those of a clip that is cut from another.
    pub(super) struct CutFields {
        /// The clip that this one is cut from.
        from: Located<'a, &'a str> = name().located();
        /// Where the cut starts.
        start: Located<'a, f64> = seconds().located();
        /// Where the cut ends.
        end: Located<'a, f64> = seconds().located();
        /// Makes a cut of an imported clip end in the pose that it starts in.
        seamless: bool = flag(), default false;
        /// Swaps left and right.
        mirror: bool = flag(), default false;
        /// How many times as fast it plays.
        speed: f64 = double_within(0.001, 1000.0), default 1.0;
    }
}

impl ClipReader<'_> {
    pub(super) fn cut(&self, fields: &CutFields) -> Option<ClipData> {
        let (is_mirrored, speed) = (fields.mirror(), fields.speed());
        let (name, from) = fields.from()?;
        if self.is_sibling(name) && self.scope.rig.is_some_and(|rig| rig.clip(name).is_none()) {
            return from.fail(format!("{name:?} is written beside this clip; \"from\" cuts an imported or borrowed one, and in mesh.animation any"));
        }
        let source = self.scope.rig.and_then(|rig| from.accept(find_clip(rig, name)));
        if source.is_some_and(|source| source.blend.is_some()) {
            return from.fail(format!("{name:?} is a blend, which cannot be cut; cut one of its clips"));
        }
        let within_source = |(time, node): Located<f64>| match source {
            // Exporters round a clip's length, so an end that is a hair past it means the end.
            Some(source) if time > source.length + 1e-3 + INSTANT => {
                node.fail(format!("{time} is past the clip's length of {}; cut within it", short(source.length)))
            }
            _ => Some(time),
        };
        let (start, end) = (fields.start().and_then(within_source), fields.end().and_then(within_source));
        let (start, end) = (start.unwrap_or(0.0), end.unwrap_or(source?.length));
        if start > end - INSTANT && (start > 0.0 || fields.end.is_some()) {
            return fields
                .node?
                .fail(format!("the cut starts at {start} and ends at {end}; \"start\" must come first"));
        }
        if fields.mirror.is_none() && fields.speed.is_none() {
            return Some(source?.cut(start, end));
        }
        let mut copy = source?.cut_with_marks(start, end);
        if is_mirrored {
            mirror(&mut copy, self.scope.rig?);
        }
        copy.speed_up(speed);
        Some(copy)
    }
}

/// The clip that this one is a mirrored or sped-up copy of.
pub(super) fn varied_from<'a>(clip: Node<'a>) -> Option<&'a str> {
    let is_varied = clip.value.get("mirror").is_some() || clip.value.get("speed").is_some();
    clip.value.get("from").filter(|_| is_varied)?.text()
}
