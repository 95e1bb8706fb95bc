//! `taskflow inputs`.

use serde::Serialize;
use taskflow_project::install::ProjectInput;
use taskflow_project::{Answer, Error};

use crate::context::Context;
use crate::render;
use crate::ui::Exit;

/// List the variables that your MCP servers need, and whether each is set
#[derive(Debug, clap::Args)]
pub(crate) struct Args {}

#[derive(Clone, Serialize)]
struct Report<'a> {
    inputs: &'a [Row<'a>],
}

#[derive(Clone, Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    input: &'a ProjectInput,
    set: bool,
}

impl Answer for Report<'_> {}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
        let wanted = context.project()?.wanted()?;
        let rows: Vec<_> =
            wanted.inputs().iter().map(|input| Row { input, set: is_set(input) }).collect();
        context.ui.report(&Report { inputs: &rows }, || match rows[..] {
            [] => "No installed MCP server needs an input.\n".to_owned(),
            _ => render::table(["NAME", "TITLE", "SECRET", "VALUE"], rows.iter().map(cells)),
        });
        Ok(Exit::Done)
    }
}

/// Whether the config or this environment gives `input` a value.
pub(super) fn is_set(input: &ProjectInput) -> bool {
    let in_environment = std::env::var_os(input.name.as_str());
    input.value.is_some() || in_environment.is_some_and(|value| !value.is_empty())
}

fn cells(Row { input, set }: &Row<'_>) -> [String; 4] {
    let value = match &input.value {
        Some(value) => format!("{value} (set in the config)"),
        None if *set => "*** (set in the environment)".to_owned(),
        None if input.has_default => "not set, so the default applies".to_owned(),
        None => "not set".to_owned(),
    };
    let secret = if input.secret { "yes" } else { "no" };
    [input.name.to_string(), input.title.clone().unwrap_or_default(), secret.to_owned(), value]
}
