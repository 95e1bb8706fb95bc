//! Spreads work over threads, and gives the results in the order that one thread would.

use std::num::NonZeroUsize;
use std::sync::{Mutex, PoisonError};
use std::thread::{self, Builder, ScopedJoinHandle};

/// How many inputs a thread takes at once. Starting a thread for fewer would cost more than it saves.
const BATCH: usize = 32;

/// How many threads may work at once, counting the caller's. If the system refuses to start one,
/// the caller's thread does its share.
#[derive(Debug, Clone, Copy)]
pub struct Threads(pub NonZeroUsize);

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
        thread::scope(|scope| {
            (1..count).for_each(|_| drop(Builder::new().spawn_scoped(scope, drain)));
            drain();
        });
        drop(queue);
        results.into_iter().map(|result| result.expect("the queue has been drained")).collect()
    }

    /// The results of `first` and `second`, which may run side by side.
    pub fn join<A, B: Send>(
        self,
        first: impl FnOnce() -> A,
        second: impl Fn() -> B + Sync,
    ) -> (A, B) {
        thread::scope(|scope| {
            let beside = self.has_spare().then(|| Builder::new().spawn_scoped(scope, &second));
            let first = first();
            let second = match beside.and_then(Result::ok).map(ScopedJoinHandle::join) {
                Some(result) => result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                None => second(),
            };
            (first, second)
        })
    }

    /// Frees a large `value` without making the caller wait for that.
    pub fn discard(self, value: impl Send + 'static) {
        if self.has_spare() {
            drop(Builder::new().spawn(move || drop(value)));
        }
    }

    fn has_spare(self) -> bool {
        self.0.get() > 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_the_order_of_their_inputs() {
        for (threads, length) in [(1, 100), (4, 0), (4, 63), (4, 64), (7, 1001)] {
            let threads = Threads(NonZeroUsize::new(threads).unwrap());
            assert!(threads.map(0..length, |n| n * 2).into_iter().eq((0..length).map(|n| n * 2)));
            assert_eq!(threads.join(|| 1, || 2), (1, 2));
        }
    }
}
