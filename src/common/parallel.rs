//! A parallel map that delivers its results in order.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Runs `work` for each index below `count`, and passes the results to `done` in index order, each
/// as soon as it can. Neither is called again once `is_cancelled` returns true.
pub(crate) fn in_order<T: Send>(
    count: usize,
    threads: NonZeroUsize,
    is_cancelled: impl Fn() -> bool + Sync,
    work: impl Fn(usize) -> T + Sync,
    mut done: impl FnMut(usize, T),
) {
    let next = AtomicUsize::new(0);
    let take = || {
        Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < count && !is_cancelled())
    };
    let (results, finished) = std::sync::mpsc::channel();
    std::thread::scope(|scope| {
        for results in vec![results; threads.get().min(count)] {
            let work = &work;
            scope.spawn(move || {
                while take().is_some_and(|index| results.send((index, work(index))).is_ok()) {}
            });
        }
        let (mut early, mut due) = (HashMap::new(), 0);
        for (index, result) in finished {
            early.insert(index, result);
            while let Some(result) = early.remove(&due).filter(|_| !is_cancelled()) {
                done(due, result);
                due += 1;
            }
        }
    });
}
