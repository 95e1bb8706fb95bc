//! `taskflow ui`.

use camino::Utf8PathBuf;
use taskflow_project::Error;

use crate::context::Context;
use crate::ui::Exit;

/// Open the live page: approve work, follow tasks and draw flows
///
/// It prints the page's address, and serves it to this machine until you press Ctrl+C. The address
/// holds a token, with which anyone on this machine could change the project, so do not share it.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The projects to show, with one inbox for all [default: this one]
    #[arg(value_name = "DIR")]
    folders: Vec<Utf8PathBuf>,
    /// Also serve your own proxy or tunnel at this https address, for a phone. Its token can only
    /// read, answer and decide
    #[arg(long, value_name = "URL")]
    behind: Option<String>,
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
        use taskflow_project::Project;
        use taskflow_project::schema::{Code, Diagnostic, Value};
        use taskflow_server::{PublicAddress, Server};

        context.actor.may_serve_page()?;
        let address = self.behind.map(|text| text.parse::<PublicAddress>()).transpose();
        let address = address.map_err(|error| {
            Diagnostic::error(Code::Usage, error.to_string())
                .help("Give `--behind` your proxy's address.")
        })?;
        let named = self.folders.iter().map(|folder| context.folder().join(folder));
        let found: Vec<_> = named.map(|it| (Project::find_root_to_change(&it), it)).collect();
        let roots = if found.is_empty() {
            vec![context.root_to_change()?.path().to_owned()]
        } else if found.iter().all(|(root, _)| root.is_err()) {
            found.into_iter().map(|(root, _)| root).collect::<Result<_, _>>()?
        } else {
            // The page says what is wrong with each, and shows the others.
            found.into_iter().map(|(root, folder)| root.unwrap_or(folder)).collect()
        };

        let mut server = Server::bind(&roots, self.port)?.offline(context.is_offline);
        let (url, behind) = (server.url(), address.map(|it| server.admit_from(it)).transpose()?);
        let report =
            Value::object([("url", url.as_str().into()), ("behind", behind.clone().into())]);
        let lines = [Some(&url), behind.as_ref()].into_iter().flatten().map(|it| format!("{it}\n"));
        context.ui.report(&report, || lines.collect::<String>());
        if let Some(code) = behind.as_deref().and_then(PublicAddress::qr_code) {
            let target = url.split('#').next().unwrap_or_default();
            context.ui.aside(&format!("{code}\nPoint your proxy at {target}, and scan this.\n"));
        }
        context.ui.aside("Open the address in a browser. Press Ctrl+C to stop the server.\n");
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
