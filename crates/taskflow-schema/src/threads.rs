//! Spreads work over threads, and gives the results in the order that one thread would.

use std::num::NonZeroUsize;
use std::sync::{Mutex, OnceLock, PoisonError};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

/// How many inputs a thread takes at once. Waking a thread for fewer would cost more than it saves.
const BATCH: usize = 16;

type Job<'a> = Box<dyn FnOnce() + Send + 'a>;

/// How many threads may share one job, counting the caller's. If the system refuses to start any,
/// the caller's thread does it all.
#[derive(Debug, Clone, Copy)]
pub struct Threads(pub NonZeroUsize);

impl Default for Threads {
    fn default() -> Self {
        Self::ONE
    }
}

impl Threads {
    /// Only the caller's thread.
    pub const ONE: Self = Self(NonZeroUsize::MIN);

    /// The result of `work` for each of `inputs`, in their order.
    pub fn map<T, R: Send>(
        self,
        inputs: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator + Send>,
        work: impl Fn(T) -> R + Sync,
    ) -> Vec<R> {
        let inputs = inputs.into_iter();
        let count = self.0.get().min(inputs.len() / BATCH);
        if count < 2 {
            return inputs.map(work).collect();
        }
        let mut results: Vec<_> = std::iter::repeat_with(|| None).take(inputs.len()).collect();
        let queue = Mutex::new(inputs.zip(&mut results));
        let next_batch = || {
            let mut queue = queue.lock().unwrap_or_else(PoisonError::into_inner);
            Some(Vec::from_iter(queue.by_ref().take(BATCH))).filter(|batch| !batch.is_empty())
        };
        let drain = || {
            for (input, result) in std::iter::from_fn(next_batch).flatten() {
                *result = Some(work(input));
            }
        };
        self.run(Box::new(&drain), (1..count).map(|_| Box::new(&drain) as Job<'_>).collect());
        drop(queue);
        results.into_iter().map(|result| result.expect("the queue has been drained")).collect()
    }

    /// The results of `first` and `second`, which may run side by side.
    pub fn join<A, B: Send>(
        self,
        first: impl FnOnce() -> A,
        second: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        let (mut one, mut other) = (None, None);
        self.run(Box::new(|| one = Some(first())), vec![Box::new(|| other = Some(second()))]);
        one.zip(other).expect("both have run")
    }

    /// Frees a large `value` without making the caller wait for that.
    pub fn discard(self, value: impl Send + 'static) {
        if let Some(pool) = self.pool() {
            pool.spawn(move || drop(value));
        }
    }

    /// Runs `own` on the caller's thread and `others` on the pool, and waits for all. The jobs are
    /// boxed so that rayon's scope is compiled once, and not for each closure of each caller.
    fn run<'a>(self, own: Box<dyn FnOnce() + 'a>, others: Vec<Job<'a>>) {
        let Some(pool) = self.pool() else {
            own();
            return others.into_iter().for_each(|job| job());
        };
        pool.in_place_scope(|scope| {
            others.into_iter().for_each(|job| scope.spawn(|_| job()));
            own();
        });
    }

    /// The process has one pool, which the first caller that needs it starts. Waking a thread of it
    /// is far quicker than starting one.
    fn pool(self) -> Option<&'static ThreadPool> {
        static POOL: OnceLock<Option<ThreadPool>> = OnceLock::new();
        let start = || ThreadPoolBuilder::new().num_threads(self.0.get()).build().ok();
        (self.0.get() > 1).then(|| POOL.get_or_init(start))?.as_ref()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_the_order_of_their_inputs() {
        for (threads, length) in [(1, 100), (4, 0), (4, 31), (4, 32), (7, 1001)] {
            let threads = Threads(NonZeroUsize::new(threads).unwrap());
            assert!(threads.map(0..length, |n| n * 2).into_iter().eq((0..length).map(|n| n * 2)));
            assert_eq!(threads.join(|| 1, || 2), (1, 2));
        }
    }
}
