//! What an editor's unsaved draft would do, and what the edited definition would look like.

use serde::Serialize;
use taskflow_project::{Edit, Error, Workspace};
use taskflow_schema::{DefinitionId, Diagnostic};

use crate::Masked;
use crate::flows::FlowPicture;
use crate::prompts::{AgentPrompts, Texts};
use crate::report::Change;
use crate::sources::Sources;

/// The diffs and problems of some edits, with one flow's picture or one agent's prompts after them.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
pub struct Preview {
    edited: Masked<Edited>,
    flow: Option<FlowPicture>,
    agent: Option<AgentPrompts>,
    texts: Texts,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
struct Edited {
    changes: Vec<Change>,
    /// What the next install would then do.
    installs: Vec<Change>,
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    hints: Vec<String>,
}

impl Preview {
    /// That of `edits`, which are to change or create `subject`. It writes nothing.
    pub fn of(
        workspace: &Workspace,
        edits: &[Edit],
        subject: Option<&DefinitionId>,
    ) -> Result<Self, Error> {
        let (edited, after) = workspace.after(edits)?;
        let (sources, mut texts) = (Sources::of(&after), Texts::new());
        let entry = subject.and_then(|id| after.registry().entry(id));
        let routes = entry.and_then(|entry| after.registry().routes(&entry.flow()?.id));
        Ok(Self {
            edited: Masked::new(&Edited {
                changes: Change::all(&edited.changes, usize::MAX),
                installs: Change::all(&edited.installs, usize::MAX),
                hints: edited.hints.iter().map(ToString::to_string).collect(),
                errors: edited.errors,
                warnings: edited.warnings,
            }),
            flow: routes.map(|routes| sources.picture(routes)),
            agent: entry.and_then(|entry| Some(sources.prompts(entry.agent()?, &mut texts))),
            texts,
        })
    }
}
