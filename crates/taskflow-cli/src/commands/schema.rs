//! `taskflow schema`.

use taskflow_project::Error;
use taskflow_schema::SchemaKind;

use crate::context::Context;
use crate::ui::Exit;

/// Print a JSON Schema, so that your editor completes and checks definitions
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The kind of file
    kind: Kind,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Kind {
    Module,
    Agent,
    Flow,
    Config,
    Pack,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
        let kind = match self.kind {
            Kind::Module => SchemaKind::Module,
            Kind::Agent => SchemaKind::Agent,
            Kind::Flow => SchemaKind::Flow,
            Kind::Config => SchemaKind::Config,
            Kind::Pack => SchemaKind::Pack,
        };
        let schema = kind.json();
        context.ui.document(&schema, &format!("{schema:#}\n"));
        Ok(Exit::Done)
    }
}
