//! An MCP server on stdio, through which an agent writes definitions and works on tasks without a
//! shell. It is a thin layer over `taskflow-project`, and offers no action that is reserved for
//! people, such as approving at a gate.
//!
//! ```no_run
//! taskflow_mcp::serve(".".as_ref(), false, || std::time::UNIX_EPOCH)?;
//! # Ok::<(), std::io::Error>(())
//! ```

mod lines;
mod server;
mod tools;

use std::io;
use std::time::SystemTime;

use camino::Utf8Path;

use crate::server::Server;
use crate::tools::Context;

/// Serves the project at or above `folder` until stdin is closed. `now` gives the time for task
/// events. With `is_offline`, no task command syncs.
///
/// Each call reads the project afresh. Nothing else may write to stdout meanwhile.
pub fn serve(folder: &Utf8Path, is_offline: bool, now: fn() -> SystemTime) -> io::Result<()> {
    let mut server = Server::new(Context { folder: folder.to_owned(), is_offline, now });
    lines::serve(&mut server, io::stdin().lock(), io::stdout().lock())
}
