//! An MCP server on stdio, through which an agent writes definitions and works on tasks without a
//! shell. It is a thin layer over `taskflow-project`, and offers no action that is reserved for
//! people, such as approving at a gate.
//!
//! ```no_run
//! taskflow_mcp::serve(".".as_ref(), || std::time::UNIX_EPOCH)?;
//! # Ok::<(), std::io::Error>(())
//! ```

mod server;
mod tools;
mod transport;

use std::io;
use std::time::SystemTime;

use camino::Utf8Path;
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

use crate::server::Server;
use crate::tools::Context;
use crate::transport::LineTransport;

/// Serves the project at or above `folder` until stdin is closed. `now` gives the time for task
/// events.
///
/// Each call reads the project afresh. Nothing else may write to stdout meanwhile.
pub fn serve(folder: &Utf8Path, now: fn() -> SystemTime) -> io::Result<()> {
    let server = Server(Context { folder: folder.to_owned(), now });
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let result = runtime.block_on(async {
        match server.serve(LineTransport::on_stdio()).await {
            Ok(running) => running.waiting().await.map(drop).map_err(io::Error::other),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(io::Error::other(error)),
        }
    });
    // A pending read of stdin cannot be cancelled, so waiting for it would keep the process alive.
    runtime.shutdown_background();
    result
}
