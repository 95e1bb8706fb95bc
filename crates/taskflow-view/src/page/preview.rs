//! What an editor's unsaved draft would do, and what the edited definition would look like.

use serde::Serialize;
use taskflow_project::{Edit, Error, Workspace};
use taskflow_schema::{DefinitionId, Value};

use super::definitions::Sources;
use super::flows::FlowPicture;
use super::masked;
use super::prompts::{AgentPrompts, Texts};

/// The diffs and problems of some edits, with one flow's picture or one agent's prompts after them.
#[derive(Debug, Serialize)]
pub struct Preview {
    edited: Value,
    flow: Option<FlowPicture>,
    agent: Option<AgentPrompts>,
    texts: Texts,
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
            edited: masked(&edited),
            flow: routes.map(|routes| sources.picture(routes)),
            agent: entry.and_then(|entry| Some(sources.prompts(entry.agent()?, &mut texts))),
            texts,
        })
    }
}
