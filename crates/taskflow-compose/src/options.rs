//! What a caller chooses about a prompt.

use std::collections::BTreeMap;

use taskflow_schema::{FlowId, Harness, HarnessSet, ProjectPath};

/// The text of each project file that an include refers to without having its own `content`.
pub type IncludedFiles = BTreeMap<ProjectPath, String>;

/// How to compose a prompt. The default is for Claude Code, outside any flow, with `@` lines
/// intact.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Options<'a> {
    /// The flows that give the agent its moves and handovers. Empty means those of its own modules.
    pub flows: &'a [FlowId],
    /// The harnesses that will read the prompt.
    pub audience: HarnessSet,
    /// When set, each included file's text takes the place of its `@` line.
    pub inline: Option<&'a IncludedFiles>,
    /// Whether an include that has its own `content` is inlined even without `inline`.
    pub inline_shipped: bool,
    /// The Claude Code plugin whose name goes before each command and subagent.
    pub plugin: Option<&'a str>,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            flows: &[],
            audience: Harness::Claude.into(),
            inline: None,
            inline_shipped: false,
            plugin: None,
        }
    }
}

impl<'a> Options<'a> {
    /// The same, with moves and handovers from `flows`.
    #[must_use]
    pub fn in_flows(self, flows: &'a [FlowId]) -> Self {
        Self { flows, ..self }
    }

    /// The same, for `audience`.
    #[must_use]
    pub fn read_by(self, audience: impl Into<HarnessSet>) -> Self {
        Self { audience: audience.into(), ..self }
    }

    /// The same, with includes inlined.
    #[must_use]
    pub fn inlining(self, files: &'a IncludedFiles) -> Self {
        Self { inline: Some(files), ..self }
    }
}
