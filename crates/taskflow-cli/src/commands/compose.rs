//! `taskflow compose`.

use taskflow_project::Error;
use taskflow_project::schema::{Harness, Value};

use crate::context::Context;
use crate::ui::Exit;

/// Print an agent's whole prompt
///
/// A file that the prompt includes is shown as its `@path` line.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The agent
    agent: String,

    /// The flow whose next steps the prompt is to name
    #[arg(long, value_name = "ID")]
    flow: Option<String>,

    /// The harness to compose for
    #[arg(long, default_value = "claude")]
    harness: Harness,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
        let workspace = context.workspace()?;
        let role = workspace.compose_for(&self.agent, self.flow.as_deref(), self.harness)?;
        let agent = workspace.registry().find_agent(&self.agent)?.id.as_str();
        let answer = Value::object([("agent", agent.into()), ("text", role.text().into())]);
        context.ui.document(&answer, role.text());
        Ok(Exit::Done)
    }
}
