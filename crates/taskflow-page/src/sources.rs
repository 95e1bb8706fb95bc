//! What the pictures, prompts and texts of the definitions are made from.

use taskflow_compose::IncludedFiles;
use taskflow_project::Workspace;
use taskflow_resolve::{Registry, Selection};
use taskflow_schema::Config;

pub(crate) struct Sources<'a> {
    pub(crate) registry: &'a Registry,
    pub(crate) config: &'a Config,
    pub(crate) included: &'a IncludedFiles,
    pub(crate) selection: Selection,
    /// Knows which warnings the config accepts.
    pub(crate) workspace: Option<&'a Workspace>,
}

impl<'a> Sources<'a> {
    pub(crate) fn new(
        registry: &'a Registry,
        config: &'a Config,
        included: &'a IncludedFiles,
    ) -> Self {
        let selection = registry.select(&registry.items(config)).unwrap_or_default();
        Self { registry, config, included, selection, workspace: None }
    }

    pub(crate) fn of(workspace: &'a Workspace) -> Self {
        let plain = Self::new(workspace.registry(), workspace.config(), workspace.included_files());
        Self { workspace: Some(workspace), ..plain }
    }
}
