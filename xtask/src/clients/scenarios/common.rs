//! What the scenarios share.

use anyhow::Result;
use serde_json::{Value, json};

use crate::clients::project::Project;

pub(crate) type Run = fn(&Project<'_>) -> Result<()>;

pub(super) const SIX_HARNESSES: &[&str] =
    &["claude", "cursor", "codex", "gemini", "copilot", "opencode"];

/// Defines `modules` and installs them for `harnesses`, with the project's agents.
pub(super) fn install(project: &Project<'_>, harnesses: &[&str], modules: &Value) -> Result<()> {
    project.write(".taskflow/modules/all.json", &format!("{modules:#}\n"))?;
    project.install(json!({"harnesses": harnesses}))?;
    project.taskflow(&["install", "module:*"])?;
    project.taskflow(&["check"]).map(drop)
}
