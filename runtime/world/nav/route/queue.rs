//! A priority queue that gives the same order on every machine.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The least cost comes first, and of equal costs the latest.
pub struct Queue<T> {
    order: BinaryHeap<(Reverse<u64>, usize)>,
    items: Vec<T>,
}

impl<T> Default for Queue<T> {
    fn default() -> Self {
        Queue { order: BinaryHeap::new(), items: Vec::new() }
    }
}

impl<T: Copy> Queue<T> {
    /// The cost is not negative, so its bits sort as it does.
    pub fn push(&mut self, cost: f64, item: T) {
        self.order.push((Reverse(cost.to_bits()), self.items.len()));
        self.items.push(item);
    }

    pub fn pop(&mut self) -> Option<T> {
        self.order.pop().map(|(_, index)| self.items[index])
    }
}
