//! `taskflow list`.

use serde::Serialize;
use taskflow_project::resolve::Summary;
use taskflow_project::schema::DefinitionKind;
use taskflow_project::{Answer, Error};

use crate::context::Context;
use crate::render;
use crate::ui::Exit;

/// List the flows, agents and modules
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Only this kind
    kind: Option<Kind>,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Kind {
    Modules,
    Agents,
    Flows,
}

#[derive(Clone, Serialize)]
struct Report<'a> {
    definitions: &'a [Summary],
}

impl Answer for Report<'_> {}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
        let only = self.kind.map(|kind| match kind {
            Kind::Modules => DefinitionKind::Module,
            Kind::Agents => DefinitionKind::Agent,
            Kind::Flows => DefinitionKind::Flow,
        });
        let mut definitions = context.workspace()?.list();
        definitions.retain(|summary| only.is_none_or(|kind| kind == summary.definition_kind));
        definitions.sort_by_key(|summary| std::cmp::Reverse(summary.definition_kind));

        let rows = definitions.iter().map(|summary| {
            let used_by = match &summary.used_by[..] {
                [] => String::new(),
                [only] => only.as_str().to_owned(),
                [first, rest @ ..] => format!("{} +{}", first.as_str(), rest.len()),
            };
            let (kind, source) = (summary.kind.to_owned(), summary.source.to_string());
            [summary.id.clone(), kind, source, marks(summary), used_by]
        });
        context.ui.report(&Report { definitions: &definitions }, || {
            render::table(["ID", "KIND", "SOURCE", "STATE", "USED BY"], rows)
        });
        Ok(Exit::Done)
    }
}

pub(super) fn marks(summary: &Summary) -> String {
    let marks = [
        (summary.installed, "installed"),
        (summary.locked, "locked"),
        (summary.overrides.is_some(), "override"),
    ];
    marks.iter().filter(|(holds, _)| *holds).map(|(_, mark)| *mark).collect::<Vec<_>>().join(", ")
}
