//! File locks between processes. The system releases one when its file is closed, even by a kill.

use std::fs::{File, TryLockError};
use std::io;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

const LONG_WAIT: Duration = Duration::from_secs(1);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    /// Beside other readers.
    Read,
    /// Alone.
    Write,
    /// Alone, and the file is made if it is missing.
    Create,
}

/// Waits for the lock on `file`.
pub(crate) fn wait(file: File, access: Access, on_long_wait: Option<fn()>) -> io::Result<File> {
    let is_shared = access == Access::Read;
    match if is_shared { file.try_lock_shared() } else { file.try_lock() } {
        Ok(()) => return Ok(file),
        Err(TryLockError::Error(error)) => return Err(error),
        Err(TryLockError::WouldBlock) => {}
    }
    std::thread::scope(|scope| {
        let (_waiting, end_of_wait) = mpsc::channel::<()>();
        if let Some(notice) = on_long_wait {
            scope.spawn(move || {
                if end_of_wait.recv_timeout(LONG_WAIT) == Err(RecvTimeoutError::Timeout) {
                    notice();
                }
            });
        }
        if is_shared { file.lock_shared() } else { file.lock() }
    })?;
    Ok(file)
}
