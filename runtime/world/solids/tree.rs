//! A balanced tree of bounding boxes. It indexes both a world's solids and a mesh's triangles.

use glam::DVec3;
use smallvec::{SmallVec, smallvec};

use super::geometry::Ray;
use crate::mesh::Aabb;

const NONE: u32 = u32::MAX;

/// An item's place in a tree, which it keeps until it is removed.
#[derive(Clone, Copy, Debug)]
pub struct Leaf(u32);

#[derive(Clone, Copy, Debug)]
struct Node {
    bounds: Aabb,
    parent: u32,
    /// A leaf keeps its item in the first.
    children: [u32; 2],
    /// 0 for a leaf.
    height: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Tree {
    nodes: Vec<Node>,
    free: Vec<u32>,
    root: Option<u32>,
}

impl Tree {
    /// A tree of all these items, and their leaves in the same order. It is tighter than one grown by inserts.
    pub fn build(items: impl IntoIterator<Item = (u32, Aabb)>) -> (Tree, Vec<Leaf>) {
        let mut tree = Tree::default();
        let mut leaves: Vec<u32> = items.into_iter().map(|(item, bounds)| tree.add_leaf(item, bounds)).collect();
        tree.nodes.reserve_exact(leaves.len());
        tree.root = (!leaves.is_empty()).then(|| tree.join_all(&mut leaves));
        (tree, (0..leaves.len() as u32).map(Leaf).collect())
    }

    pub fn bounds(&self, leaf: Leaf) -> Aabb {
        self.node(leaf.0).bounds
    }

    pub fn insert(&mut self, item: u32, bounds: Aabb) -> Leaf {
        let leaf = self.add_leaf(item, bounds);
        let Some(mut sibling) = self.root else {
            self.root = Some(leaf);
            return Leaf(leaf);
        };
        while let Node { height: 1.., children, .. } = *self.node(sibling) {
            let [left, right] = children.map(|child| self.cost_of_adding(bounds, child));
            sibling = children[usize::from(right < left)];
        }
        let above = self.node(sibling).parent;
        let pair = self.join([sibling, leaf]);
        self.replace_child(above, sibling, pair);
        self.refit_from(above);
        Leaf(leaf)
    }

    pub fn remove(&mut self, Leaf(leaf): Leaf) {
        self.free.push(leaf);
        let pair = self.node(leaf).parent;
        if pair == NONE {
            self.root = None;
            return;
        }
        let Node { parent: above, children, .. } = *self.node(pair);
        self.replace_child(above, pair, children[usize::from(children[0] == leaf)]);
        self.free.push(pair);
        self.refit_from(above);
    }

    /// Visits each item whose box meets `region`.
    pub fn within(&self, region: Aabb, mut visit: impl FnMut(u32)) {
        let mut pending: SmallVec<[u32; 64]> = self.root.into_iter().collect();
        while let Some(node) = pending.pop().map(|index| self.node(index)) {
            match node.height {
                _ if !node.bounds.overlaps(region) => {}
                0 => visit(node.children[0]),
                _ => pending.extend(node.children),
            }
        }
    }

    /// Whether `visit` says true of every item whose box passes a test, which is given a centre and half a size.
    pub fn all_where(&self, test: impl Fn(DVec3, DVec3) -> bool, mut visit: impl FnMut(u32) -> bool) -> bool {
        let mut pending: SmallVec<[u32; 64]> = self.root.into_iter().collect();
        while let Some(node) = pending.pop().map(|index| self.node(index)) {
            let (min, max) = (node.bounds.min.as_dvec3(), node.bounds.max.as_dvec3());
            match node.height {
                _ if !test(min.midpoint(max), (max - min) / 2.0) => {}
                0 if !visit(node.children[0]) => return false,
                0 => {}
                _ => pending.extend(node.children),
            }
        }
        true
    }

    /// Visits the items whose boxes the ray meets, nearer ones first. `visit` answers with how far to go on looking.
    pub fn along(&self, ray: &Ray, reach: f64, visit: impl FnMut(u32) -> f64) {
        self.nearest_first(|bounds| ray.entry(bounds), reach, visit);
    }

    /// Like [`Tree::along`], for any measure of how far off a box is.
    pub fn nearest_first(
        &self,
        distance: impl Fn(Aabb) -> Option<f64>,
        mut reach: f64,
        mut visit: impl FnMut(u32) -> f64,
    ) {
        let entry = |index: u32| (distance(self.node(index).bounds).unwrap_or(f64::INFINITY), index);
        let Some(root) = self.root else { return };
        let mut pending: SmallVec<[(f64, u32); 64]> = smallvec![entry(root)];
        while let Some((distance, index)) = pending.pop() {
            let node = self.node(index);
            match node.height {
                _ if distance > reach || distance == f64::INFINITY => {}
                0 => reach = visit(node.children[0]),
                _ => {
                    let [left, right] = node.children.map(entry);
                    pending.extend(if left.0 < right.0 { [right, left] } else { [left, right] });
                }
            }
        }
    }

    fn node(&self, index: u32) -> &Node {
        &self.nodes[index as usize]
    }

    fn add(&mut self, node: Node) -> u32 {
        let Some(index) = self.free.pop() else {
            self.nodes.push(node);
            return self.nodes.len() as u32 - 1;
        };
        self.nodes[index as usize] = node;
        index
    }

    fn add_leaf(&mut self, item: u32, bounds: Aabb) -> u32 {
        self.add(Node { bounds, parent: NONE, children: [item, NONE], height: 0 })
    }

    fn join(&mut self, children: [u32; 2]) -> u32 {
        let pair = self.add(Node { bounds: Aabb::EMPTY, parent: NONE, children, height: 1 });
        self.adopt(pair, children);
        pair
    }

    /// Halves the list each time, so it goes no deeper than 32 calls.
    fn join_all(&mut self, leaves: &mut [u32]) -> u32 {
        if let [only] = leaves {
            return *only;
        }
        let center = |leaf: &u32| self.node(*leaf).bounds.center();
        let axis = Aabb::around(leaves.iter().map(center)).size().max_position();
        let half = leaves.len() / 2;
        leaves.select_nth_unstable_by(half, |a, b| center(a)[axis].total_cmp(&center(b)[axis]).then(a.cmp(b)));
        let (low, high) = leaves.split_at_mut(half);
        let children = [self.join_all(low), self.join_all(high)];
        self.join(children)
    }

    fn adopt(&mut self, index: u32, children: [u32; 2]) {
        let [left, right] = children.map(|child| *self.node(child));
        children.into_iter().for_each(|child| self.nodes[child as usize].parent = index);
        let node = &mut self.nodes[index as usize];
        (node.children, node.bounds) = (children, left.bounds.union(right.bounds));
        node.height = 1 + left.height.max(right.height);
    }

    fn replace_child(&mut self, parent: u32, old: u32, new: u32) {
        self.nodes[new as usize].parent = parent;
        match self.nodes.get_mut(parent as usize) {
            Some(Node { children, .. }) => children[usize::from(children[1] == old)] = new,
            None => self.root = Some(new),
        }
    }

    /// How much the node would grow, and then how far off it is, which decides inside a box that holds everything.
    fn cost_of_adding(&self, bounds: Aabb, index: u32) -> (f32, f32) {
        let old = self.node(index).bounds;
        (girth(old.union(bounds)) - girth(old), old.center().distance_squared(bounds.center()))
    }

    fn refit_from(&mut self, mut index: u32) {
        while index != NONE {
            let mut children = self.node(index).children;
            children.sort_by_key(|&child| self.node(child).height);
            let [short, tall] = children;
            if self.node(tall).height > self.node(short).height + 1 {
                children = [self.rebalance(short, tall), tall];
            }
            self.adopt(index, children);
            index = self.node(index).parent;
        }
    }

    /// Swaps `short` with a child of `tall`, and returns that child.
    fn rebalance(&mut self, short: u32, tall: u32) -> u32 {
        let [a, b] = self.node(tall).children;
        let fit = |child: u32| (self.node(child).height, girth(self.node(child).bounds.union(self.node(short).bounds)));
        let (stays, rises) = if fit(a) < fit(b) { (a, b) } else { (b, a) };
        self.adopt(tall, [short, stays]);
        rises
    }
}

fn girth(bounds: Aabb) -> f32 {
    bounds.size().element_sum()
}
