//! A cache of bounded size that keeps what is in use.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// It holds at most twice `BYTES`, and one entry more: when the recent half is full, the older half is dropped.
pub struct Cache<K, V, const BYTES: usize> {
    recent: FxHashMap<K, (V, usize)>,
    older: FxHashMap<K, (V, usize)>,
    bytes: usize,
}

impl<K, V, const BYTES: usize> Default for Cache<K, V, BYTES> {
    fn default() -> Self {
        Self { recent: FxHashMap::default(), older: FxHashMap::default(), bytes: 0 }
    }
}

impl<K: Hash + Eq, V: Clone, const BYTES: usize> Cache<K, V, BYTES> {
    /// `make` gives the value, and the bytes that it and its key hold.
    pub fn get<E>(&mut self, key: K, make: impl FnOnce(&K) -> Result<(V, usize), E>) -> Result<V, E> {
        if let Some((value, _)) = self.recent.get(&key) {
            return Ok(value.clone());
        }
        let (value, bytes) = self.older.remove(&key).map_or_else(|| make(&key), Ok)?;
        if self.bytes >= BYTES {
            (self.older, self.bytes) = (std::mem::take(&mut self.recent), 0);
        }
        self.bytes += bytes + size_of::<(K, V)>();
        self.recent.insert(key, (value.clone(), bytes));
        Ok(value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_in_use_is_made_once_however_much_else_passes_through() {
        let (mut cache, mut made) = (Cache::<u32, u32, 1000>::default(), 0);
        for passing in 1..10_000 {
            let kept = cache.get(0, |_| {
                made += 1;
                Ok::<_, ()>((7, 92))
            });
            assert_eq!((kept, cache.get(passing, |key| Ok::<_, ()>((key * 2, 92)))), (Ok(7), Ok(passing * 2)));
            assert!(cache.recent.len() + cache.older.len() <= 20);
        }
        assert_eq!(made, 1);
    }
}
