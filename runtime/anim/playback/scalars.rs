//! Curves and morph weights, as they pass through blends, fades and layers.

use glam::Vec2;

use super::cursor::Cursor;
use crate::anim::clip::Scalar;
use crate::anim::{Clip, Name, find_morph};

/// What a clip or a mix does to a number: the value below it is multiplied by X, and Y is added.
pub type ScalarEffect = Vec2;

/// Leaves the value below as it is.
pub const NO_EFFECT: ScalarEffect = Vec2::X;

impl Cursor {
    /// `None` if no clip that counts keys it. Those of a blend that don't, leave their share to the value below.
    pub fn scalar(&self, kind: Scalar, name: &str) -> Option<ScalarEffect> {
        let (mut unkeyed, mut sum) = (0.0, None);
        for share in self.shares() {
            match share.clip.scalar(kind, name, share.seconds) {
                Some(value) => sum = Some(sum.unwrap_or(0.0) + value * share.weight),
                None => unkeyed += share.weight,
            }
        }
        Some(Vec2::new(unkeyed, sum?))
    }

    fn scalar_names(&self, kind: Scalar) -> impl Iterator<Item = &Name> {
        let clips = self.clip().into_iter().flat_map(Clip::with_members);
        clips.flat_map(move |clip| clip.scalars(kind)).map(|curve| &curve.name)
    }
}

/// The curves and morphs of a mix that has stopped moving.
#[derive(Clone, Debug, Default)]
pub struct FrozenScalars(Vec<(Scalar, Name, ScalarEffect)>);

impl FrozenScalars {
    /// Keeps the `effect` on each of the `names`, which may repeat.
    pub fn new<'a, Names: Iterator<Item = &'a Name>>(
        names: impl Fn(Scalar) -> Names,
        effect: impl Fn(Scalar, &str) -> ScalarEffect,
    ) -> Self {
        let mut frozen = Vec::new();
        for kind in [Scalar::Curve, Scalar::Morph] {
            let mut names: Vec<&Name> = names(kind).collect();
            names.sort();
            names.dedup();
            frozen.extend(names.into_iter().map(|name| (kind, name.clone(), effect(kind, name))));
        }
        Self(frozen)
    }

    pub fn get(&self, kind: Scalar, name: &str) -> Option<ScalarEffect> {
        let find = |name: &str| self.0.iter().find(|entry| entry.0 == kind && *entry.1 == *name).map(|entry| entry.2);
        if kind == Scalar::Morph { find_morph(name, find) } else { find(name) }
    }
}

/// The names that a link of a fade keys: a live one has a cursor, and a frozen one its scalars.
pub fn names<'a>(
    kind: Scalar,
    live: Option<&'a Cursor>,
    frozen: Option<&'a FrozenScalars>,
) -> impl Iterator<Item = &'a Name> {
    let frozen = frozen.into_iter().flat_map(|frozen| &frozen.0).filter(move |entry| entry.0 == kind);
    live.into_iter().flat_map(move |cursor| cursor.scalar_names(kind)).chain(frozen.map(|entry| &entry.1))
}
