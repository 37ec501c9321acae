//! Shares out work that is over in well under a millisecond, where a thread's nap would cost more than it saves.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

/// How many spins the caller stays awake for the helpers' last jobs: a few tenths of a millisecond at most.
const MOST_SPINS: usize = 4096;

/// The calling thread starts at once, and helpers join in as they wake. They work from the other end, so that from
/// one call to the next most jobs stay with the core that has them in its cache.
pub fn share<T>(jobs: impl DoubleEndedIterator<Item = T> + Send, threads: usize, work: impl Fn(T) + Sync) {
    if threads <= 1 {
        return jobs.for_each(work);
    }
    let (jobs, helping) = (Mutex::new(jobs), AtomicUsize::new(threads - 1));
    let help = || {
        std::iter::from_fn(|| jobs.lock().next_back()).for_each(&work);
        helping.fetch_sub(1, Relaxed);
    };
    rayon::in_place_scope(|scope| {
        (1..threads).for_each(|_| scope.spawn(|_| help()));
        std::iter::from_fn(|| jobs.lock().next()).for_each(&work);
        (0..MOST_SPINS).take_while(|_| helping.load(Relaxed) > 0).for_each(|_| std::hint::spin_loop());
    });
}
