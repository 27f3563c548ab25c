//! Long runs over many programs: on every core, and timed so that the machine's load does not count.

use std::sync::Mutex;
use std::time::Duration;

/// The result of `work` for each of `items`, in their order.
pub fn in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let (queue, done) = (Mutex::new(items.iter().enumerate()), Mutex::new(Vec::new()));
    let take_turns = || {
        for (index, item) in std::iter::from_fn(|| queue.lock().unwrap().next()) {
            let result = work(item);
            done.lock().unwrap().push((index, result));
        }
    };
    std::thread::scope(|scope| {
        let cores = std::thread::available_parallelism().unwrap().get();
        (0..cores).for_each(|_| _ = scope.spawn(take_turns));
    });
    let mut done = done.into_inner().unwrap();
    done.sort_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, result)| result).collect()
}

/// The processor time that this thread has used.
pub fn processor_time() -> Duration {
    let mut time = libc::timespec {
        tv_sec: 0,
        tv_nsec: 0,
    };
    // SAFETY: the call writes only to `time`.
    let status = unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
    assert_eq!(status, 0);
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

/// The geometric mean of the first figure of each pair over the second.
pub fn mean_ratio(pairs: impl IntoIterator<Item = [f64; 2]>) -> f64 {
    let logarithms = Vec::from_iter(pairs.into_iter().map(|[ours, theirs]| (ours / theirs).ln()));
    (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp()
}
