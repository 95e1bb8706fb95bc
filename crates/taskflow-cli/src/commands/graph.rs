//! `taskflow graph`.

use serde::Serialize;
use taskflow_project::Error;
use taskflow_view::Diagram;

use crate::context::Context;
use crate::ui::Exit;

/// Draw a flow, as text, Mermaid, DOT or SVG
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The flow [default: the only installed one, or else `default`]
    flow: Option<String>,

    /// The notation
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Debug, Clone, Copy, Default, clap::ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
enum Format {
    #[default]
    Text,
    Mermaid,
    Dot,
    Svg,
}

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    diagram: &'a Diagram,
    format: Format,
    text: &'a str,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
        let workspace = context.workspace()?;
        let diagram = Diagram::new(workspace.registry(), workspace.routes(self.flow.as_deref())?);
        let text = match self.format {
            Format::Text => diagram.to_text(),
            Format::Mermaid => diagram.to_mermaid(),
            Format::Dot => diagram.to_dot(),
            Format::Svg => diagram.to_svg(),
        };
        context.ui.document(&Report { diagram: &diagram, format: self.format, text: &text }, &text);
        Ok(Exit::Done)
    }
}
