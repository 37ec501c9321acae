//! Whole games side by side, with results that don't depend on which finishes first.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;

/// Lua needs as much stack here as it has on the main thread.
const STACK_BYTES: usize = 8 << 20;

/// Does `work(0)` to `work(count - 1)` on every core, and hands the results to `take` in that order, on this thread.
/// The first error from `take` ends it.
pub fn in_order<T: Send, E>(
    count: usize,
    work: impl Fn(usize) -> T + Sync,
    mut take: impl FnMut(T) -> Result<(), E>,
) -> Result<(), E> {
    let (next, work) = (&AtomicUsize::new(0), &work);
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        let start = |_: &usize| {
            let sender = sender.clone();
            let jobs = std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(move |&job| job < count);
            let worker = move || jobs.into_iter().try_for_each(|job| sender.send((job, work(job))).ok());
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, worker).is_ok()
        };
        let cores = thread::available_parallelism().map_or(1, usize::from);
        if (0..cores.min(count)).filter(start).count() == 0 {
            return (0..count).map(work).try_for_each(take);
        }
        drop(sender);
        let (mut early, mut due) = (BTreeMap::new(), 0);
        for (job, result) in results {
            early.insert(job, result);
            while let Some(result) = early.remove(&due) {
                take(result)?;
                due += 1;
            }
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_come_in_order_and_an_error_stops_the_work() {
        let slow_at_first = |job: usize| {
            thread::sleep(std::time::Duration::from_millis(if job == 0 { 20 } else { 0 }));
            job
        };
        let mut taken = Vec::new();
        let take = |job| (job < 5).then(|| taken.push(job)).ok_or(job);
        assert_eq!(in_order(usize::MAX / 2, slow_at_first, take), Err(5));
        assert_eq!(taken, [0, 1, 2, 3, 4]);
    }
}
