//! A file that is read when it is first asked for. Carts keep such files as sources too, which must cost nothing.

use std::fmt;
use std::sync::{Arc, OnceLock};

use crate::source::Faults;

/// Reads the file at a path, and adds its error or warnings to the faults.
pub type Reader<T> = Arc<dyn Fn(&str, &mut Faults) -> Option<Arc<T>> + Send + Sync>;

pub struct Deferred<T> {
    reader: Reader<T>,
    /// Shared by every game of the cart, so that the file is read once.
    outcome: OnceLock<(Option<Arc<T>>, Faults)>,
}

impl<T> Deferred<T> {
    pub fn new(reader: Reader<T>) -> Self {
        Self { reader, outcome: OnceLock::new() }
    }

    pub fn read(&self, path: &str) -> &(Option<Arc<T>>, Faults) {
        self.outcome.get_or_init(|| {
            let mut faults = Faults::default();
            ((self.reader)(path, &mut faults), faults)
        })
    }
}

impl<T> fmt::Debug for Deferred<T> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("Deferred")
    }
}
