//! The bones that parts follow, by name, and the joints that they become on a skeleton.

use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;

use super::Joint;
use crate::anim::Skeleton;
use crate::assets::rig::find_bone;
use crate::mesh::{Polygons, Weights};
use crate::source::{Named, Node, Spot, limits};

/// One joint of a geometry, before it has a skeleton.
#[derive(Clone, Debug)]
pub struct Binding {
    /// What it follows. `None` is the entity.
    pub bone: Option<Named>,
    /// In a skin, the bone from whose joint its vertices are measured.
    pub anchor: Option<Named>,
}

impl Binding {
    /// The joint on a skeleton, or the name that it lacks with a message.
    pub fn on(&self, skeleton: &Skeleton) -> Result<Joint, (Spot, String)> {
        let find = |named: &Option<Named>| {
            named.as_ref().map(|named| find_bone(skeleton, &named.name).map_err(|why| (named.spot, why))).transpose()
        };
        let (bone, anchor) = (find(&self.bone)?, find(&self.anchor)?);
        let origin = anchor.map_or(Vec3::ZERO, |anchor| skeleton.rest_matrices()[anchor].translation.into());
        Ok(Joint::new(bone, inverse_bind(skeleton, bone) * Affine3A::from_translation(origin)))
    }
}

/// From the model's space to that of a bone at rest.
pub fn inverse_bind(skeleton: &Skeleton, bone: Option<usize>) -> Affine3A {
    bone.map_or(Affine3A::IDENTITY, |bone| {
        let matrix3 = skeleton.axes(bone).inward;
        Affine3A { matrix3, translation: matrix3 * -skeleton.rest_matrices()[bone].translation }
    })
}

/// Numbers each bone as parts name it.
pub struct Bindings<'a> {
    pub list: Vec<Binding>,
    numbers: FxHashMap<[Option<String>; 2], u16>,
    /// A model's own bones. A skin has none, as it can't know them before it is put on.
    skeleton: Option<&'a Skeleton>,
}

impl<'a> Bindings<'a> {
    pub fn of_model(skeleton: &'a Skeleton) -> Self {
        Self { skeleton: Some(skeleton), ..Self::of_skin() }
    }

    pub fn of_skin() -> Self {
        Self { list: Vec::new(), numbers: FxHashMap::default(), skeleton: None }
    }

    /// `node` is where the name is written.
    pub fn named(&self, name: &str, node: Node) -> Option<Named> {
        node.accept(self.skeleton.map(|skeleton| find_bone(skeleton, name)).transpose())?;
        Some(Named { name: name.into(), spot: node.spot() })
    }

    pub fn joint(&mut self, bone: Option<&Named>, anchor: Option<&Named>, node: Node) -> Option<u16> {
        let anchor = anchor.filter(|_| self.skeleton.is_none());
        let key = [bone, anchor].map(|named| named.map(|named| named.name.clone()));
        if let Some(&number) = self.numbers.get(&key) {
            return Some(number);
        }
        if self.list.len() > limits::BONES {
            return node.fail(format!("the parts follow more than {} bones, which is the limit", limits::BONES));
        }
        self.numbers.insert(key, self.list.len() as u16);
        self.list.push(Binding { bone: bone.cloned(), anchor: anchor.cloned() });
        Some(self.list.len() as u16 - 1)
    }

    /// Gives each point of `mesh` its weights. Without a mesh, since it is faulty, they are only checked.
    pub fn read_weights(&mut self, node: Node, anchor: Option<&Named>, mesh: Option<&mut Polygons>) -> Option<()> {
        let (all, points) = (node.list(|node| self.weights(node, anchor))?, &mut mesh?.points);
        if all.len() != points.len() {
            return node.expected(&format!("{} sets of weights, one for each vertex", points.len()));
        }
        points.iter_mut().zip(all).for_each(|(point, weights)| point.weights = weights);
        Some(())
    }

    fn weights(&mut self, node: Node, anchor: Option<&Named>) -> Option<Weights> {
        let entry = |(name, node): (&str, Node)| {
            let (bone, weight) = (self.named(name, node), node.non_negative());
            Some((self.joint(Some(&bone?), anchor, node)?, weight?))
        };
        let entries: Vec<_> = node.map()?.entries().map(entry).collect();
        let mut weights: Weights = entries.into_iter().collect::<Option<_>>()?;
        weights.retain(|(_, weight)| *weight > 0.0);
        let sum: f64 = weights.iter().map(|&(_, weight)| f64::from(weight)).sum();
        match weights.len() {
            0 => node.fail("this vertex follows no bone; give one a weight above 0"),
            5.. => node.fail(format!("a vertex follows up to four bones, not {}; drop the lightest", weights.len())),
            _ => Some(weights.into_iter().map(|(joint, weight)| (joint, (f64::from(weight) / sum) as f32)).collect()),
        }
    }
}
