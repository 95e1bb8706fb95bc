//! `taskflow ui`.

use taskflow_project::Error;

use crate::context::Context;
use crate::ui::Exit;

/// Open the live page: approve work, follow tasks and draw flows
///
/// It prints the page's address, and serves it to this machine until you press Ctrl+C. The address
/// holds a token, with which anyone on this machine could change the project, so do not share it.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The port; 0 takes any free one [default: one that stays the same for this project]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address, and start no browser
    #[arg(long)]
    no_open: bool,
}

impl Args {
    #[cfg(feature = "ui")]
    pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
        use taskflow_project::schema::Value;

        context.actor.may_serve_page()?;
        let server = taskflow_server::Server::bind(context.root_to_change()?.path(), self.port)?;
        let server = server.offline(context.is_offline);
        let url = server.url();
        context.ui.report(&Value::object([("url", url.as_str().into())]), || format!("{url}\n"));
        context.ui.aside("Open this address in a browser. Press Ctrl+C to stop the server.\n");
        if !self.no_open {
            // A machine without a browser has the address all the same.
            let _ = open::that_detached(&url);
        }
        server.run(std::time::SystemTime::now).map_err(crate::context::io_error)?;
        Ok(Exit::Done)
    }

    #[cfg(not(feature = "ui"))]
    pub(crate) fn run(self, _: &Context) -> Result<Exit, Error> {
        let problem = taskflow_project::schema::Diagnostic::error(
            taskflow_project::schema::Code::Usage,
            "this taskflow was built without its live page",
        );
        Err(problem.help("Build it with the cargo feature `ui`, or run `taskflow view`.").into())
    }
}
