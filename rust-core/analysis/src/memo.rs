use std::hash::Hash;

use parking_lot::RwLock;
use rustc_hash::FxHashMap;

/// Answers that all threads share. They are worked out outside the lock, so one may ask for others.
pub struct Memo<K, V>(RwLock<FxHashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    pub fn get(&self, key: &K) -> Option<V> {
        self.0.read().get(key).cloned()
    }

    pub fn get_or_insert_with(&self, key: K, compute: impl FnOnce() -> V) -> V {
        self.get(&key).unwrap_or_else(|| {
            let value = compute();
            self.0.write().entry(key).or_insert(value).clone()
        })
    }
}
