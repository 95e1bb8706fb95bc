//! Bounds the work that minijinja's fuel does not count: walking lists that are nested in each other.

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use minijinja::{Error, ErrorKind};

/// Lists are printed and dropped by recursion, and each unit of fuel can buy a level. Only the part
/// that is used takes memory.
const STACK_BYTES: usize = 512 << 20;

/// A list that holds another twice, sixty times over, is cheap to build and endless to walk. Any
/// other template runs out of fuel long before this.
const PATIENCE: Duration = Duration::from_secs(5);

/// Runs `render` on a thread of its own. One that outlasts [`PATIENCE`] cannot be stopped, and is left.
pub(super) fn contained<T: Send + 'static>(
    render: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> Result<T, Error> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || sender.send(render()).is_ok())
        .map_err(|error| Error::new(ErrorKind::InvalidOperation, format!("no thread: {error}")))?;
    receiver.recv_timeout(PATIENCE).unwrap_or_else(|_| Err(ErrorKind::OutOfFuel.into()))
}
