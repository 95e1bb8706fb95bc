//! Limits the stack and the time of a render. minijinja's fuel does not count the work of walking
//! nested lists.

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use minijinja::{Error, ErrorKind};

/// The render thread's stack size. Nested lists are printed and dropped recursively, and each unit
/// of fuel can add a level. Only the part of the stack that is used takes memory.
const STACK_BYTES: usize = 512 << 20;

/// How long a render may take. A list that holds another list twice, nested sixty deep, is cheap to
/// build but takes for ever to walk. Any other template runs out of fuel much sooner.
const TIMEOUT: Duration = Duration::from_secs(5);

/// Runs `render` on a thread of its own, and gives up after [`TIMEOUT`]. A thread cannot be
/// stopped, so one that times out keeps running.
pub(super) fn run_with_limits<T: Send + 'static>(
    render: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> Result<T, Error> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || sender.send(render()).is_ok())
        .map_err(|error| Error::new(ErrorKind::InvalidOperation, format!("no thread: {error}")))?;
    receiver.recv_timeout(TIMEOUT).unwrap_or_else(|_| Err(ErrorKind::OutOfFuel.into()))
}
