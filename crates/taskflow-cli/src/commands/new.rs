//! `taskflow new`.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use taskflow_project::schema::{DefinitionId, Hint, Level, Subcommand, hint};
use taskflow_project::{Error, Scaffold};

use crate::context::Context;
use crate::ui::Exit;

/// Create a module, agent or flow to start from
///
/// It writes a short, valid file under .taskflow/. It overwrites and installs nothing.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// A kind of module, or `agent` or `flow`
    #[arg(value_parser = kinds())]
    kind: Scaffold,

    /// Its name, from which its id and its file's name are made
    name: String,

    /// Copy this flow, with agents of its own, or this agent, without its moves and handovers
    #[arg(long, value_name = "ID")]
    from: Option<String>,
}

fn kinds() -> impl TypedValueParser<Value = Scaffold> {
    let names = Scaffold::ALL.iter().map(|kind| kind.as_str());
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Scaffold>())
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
        let outcome = match &self.from {
            Some(original) => context.editor()?.copy(self.kind, &self.name, original)?,
            None => context.editor()?.scaffold(self.kind, &self.name)?,
        };
        let next = context.ui.aimed(next_step(self.kind, &self.kind.id(&self.name)?));
        // The global project is far from where the command was typed.
        let folder = match context.level {
            Level::Global => format!("{}/", context.root()?.path()),
            Level::Team | Level::Personal => String::new(),
        };
        context.ui.diagnostics(&outcome.warnings);
        context.ui.report(&outcome, || {
            let paths = outcome.changes.iter().map(|change| &change.path);
            let created: String = paths.map(|path| format!("Created {folder}{path}.\n")).collect();
            format!("{created}{next}\n")
        });
        Ok(Exit::Done)
    }
}

fn next_step(kind: Scaffold, id: &DefinitionId) -> Hint {
    match kind.as_str() {
        "section" | "include" | "bundle" | "status-transition" | "handover" => {
            let places = "in an agent's `modules` or under `extend` in the config";
            let list = format!("list `{}` {places}", id.as_str());
            hint!["Edit it, ", list, ", and run ", Subcommand::Install, "."]
        }
        _ => hint!["Edit it, and run ", Subcommand::Install.with(id.to_string()), "."],
    }
}
