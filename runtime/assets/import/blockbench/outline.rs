//! The outliner: groups, armatures and locators, which become bones, and the cubes and meshes that hang on them.

use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;

use super::{UNIT, UNSUPPORTED, field, flag, objects, rotation, text, vector};
use crate::anim::{Bone, Skeleton, Transform};
use crate::assets::import::unique_names;
use crate::source::{Node, Object, limits};

/// A bone as the file has it.
pub struct Pivot<'a> {
    pub written: Object<'a>,
    parent: Option<usize>,
    /// What the positions of its children are measured from, in the file's units.
    pub origin: Vec3,
    /// From its parent, in metres.
    pub offset: Vec3,
    pub degrees: Vec3,
}

#[derive(Default)]
pub struct Outline<'a> {
    pub skeleton: Skeleton,
    /// One for each bone.
    pub pivots: Vec<Pivot<'a>>,
    /// The cubes and meshes that show, each with its bone.
    pub shapes: Vec<(Object<'a>, Option<usize>)>,
    pub bones_by_id: FxHashMap<&'a str, usize>,
    /// The groups and elements that the outliner has not come to yet.
    unplaced: FxHashMap<&'a str, Object<'a>>,
}

impl<'a> Outline<'a> {
    pub fn read(root: Object<'a>) -> Option<Self> {
        let elements = || objects(root, "elements").chain(objects(root, "cubes"));
        let listed = elements().chain(objects(root, "groups"));
        let mut outline =
            Self { unplaced: listed.filter_map(|it| Some((text(it, "uuid")?, it))).collect(), ..Self::default() };
        if let Some(list) = field(root, "outliner") {
            list.items()?.try_for_each(|item| outline.add_item(item, None, true))?;
        }
        for element in elements() {
            if text(element, "uuid").is_none_or(|id| outline.unplaced.remove(id).is_some()) {
                outline.add(element, text(element, "type").unwrap_or("cube"), None, true)?;
            }
        }
        let name =
            |(index, pivot): (usize, &Pivot)| text(pivot.written, "name").map_or(format!("#{index}"), Into::into);
        let names = unique_names(&outline.pivots.iter().enumerate().map(name).collect::<Vec<_>>());
        let bone = |(pivot, name): (&Pivot, _)| {
            Bone::new(
                name,
                pivot.parent,
                Transform { rotation: rotation(pivot.degrees), ..Transform::at(pivot.offset) },
            )
        };
        outline.skeleton = Skeleton::new(outline.pivots.iter().zip(names).map(bone), Affine3A::IDENTITY);
        Some(outline)
    }

    /// An item is an element's id, or has children. Up to version 4 it is the group itself, and later it has just its id.
    fn add_item(&mut self, item: Node<'a>, parent: Option<usize>, is_exported: bool) -> Option<()> {
        if let Some(id) = item.value.text() {
            let Some(element) = self.unplaced.remove(id) else { return Some(()) };
            return self.add(element, text(element, "type").unwrap_or("cube"), parent, is_exported).map(drop);
        }
        let item = item.map()?;
        let written = text(item, "uuid").and_then(|id| self.unplaced.remove(id)).unwrap_or(item);
        let is_exported = is_exported && flag(written, "export") != Some(false);
        let bone = self.add(written, text(written, "type").unwrap_or("group"), parent, is_exported)?;
        let children = field(item, "children").and_then(Node::items);
        children.into_iter().flatten().try_for_each(|child| self.add_item(child, bone, is_exported))
    }

    /// Gives the bone that its children hang on.
    fn add(
        &mut self,
        written: Object<'a>,
        kind: &str,
        parent: Option<usize>,
        is_exported: bool,
    ) -> Option<Option<usize>> {
        let at = |key| vector(written, key);
        let (place, origin) = match kind {
            _ if !is_exported || flag(written, "export") == Some(false) => return Some(parent),
            "cube" | "mesh" => {
                self.shapes.extend((flag(written, "visibility") != Some(false)).then_some((written, parent)));
                return Some(parent);
            }
            "group" => at("origin").map_or((Vec3::ZERO, Vec3::ZERO), |origin| (origin, origin)),
            "armature" | "armature_bone" => (at("origin").unwrap_or_default(), Vec3::ZERO),
            "locator" | "null_object" => (at("position").or_else(|| at("from")).unwrap_or_default(), Vec3::ZERO),
            _ => {
                let message = format!("a {kind:?} element is not drawn; convert it to a mesh");
                written.node.warn(UNSUPPORTED, message);
                return Some(parent);
            }
        };
        if text(written, "ik_target").is_some() {
            written.node.warn(UNSUPPORTED, "inverse kinematics moves nothing here; bake it into the animations");
        }
        if self.pivots.len() == limits::BONES {
            return written.node.fail(format!("this is past the limit of {} bones in a model", limits::BONES));
        }
        let offset = (place - parent.map_or(Vec3::ZERO, |parent| self.pivots[parent].origin)) * UNIT;
        self.bones_by_id.extend(text(written, "uuid").map(|id| (id, self.pivots.len())));
        self.pivots.push(Pivot { written, parent, origin, offset, degrees: at("rotation").unwrap_or_default() });
        Some(Some(self.pivots.len() - 1))
    }
}
