//! `taskflow mcp`.

use taskflow_project::Error;

use crate::context::Context;
use crate::ui::Exit;

/// Serve MCP, so that an agent can edit definitions and work on tasks
///
/// A harness starts this. `taskflow install taskflow/authoring` registers it with yours.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {}

impl Args {
    #[cfg(feature = "mcp")]
    pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
        // Without a project it serves all the same, and each call says what to do.
        let root = taskflow_project::Project::find_root(context.folder()).ok();
        let allowed = root.map(|root| context.root_at(&root)).transpose();
        let served = allowed.and_then(|_| {
            taskflow_mcp::serve(context.folder(), context.is_offline, std::time::SystemTime::now)
                .map_err(crate::context::io_error)
        });
        // Even with `--json`, stdout is for the protocol alone.
        Ok(served.map_or_else(|error| crate::ui::Ui::new(false).failure(&error), |()| Exit::Done))
    }

    #[cfg(not(feature = "mcp"))]
    pub(crate) fn run(self, _: &Context) -> Result<Exit, Error> {
        let problem = taskflow_project::schema::Diagnostic::error(
            taskflow_project::schema::Code::Usage,
            "this taskflow was built without its MCP server",
        );
        Err(problem.help("Build it with the cargo feature `mcp`.").into())
    }
}
