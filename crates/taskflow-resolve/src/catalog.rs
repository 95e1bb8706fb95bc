//! The built-in definitions: files in the users' own formats, embedded at build time.

use taskflow_schema::{DefinitionKind, Definitions};

/// The id of the flow that lends its statuses to flows that declare none.
pub(crate) const DEFAULT_FLOW: &str = "default";

macro_rules! embed {
    ($($path:literal),* $(,)?) => {
        &[$(($path, include_str!(concat!("../catalog/", $path)))),*]
    };
}

const FILES: &[(&str, &str)] = embed![
    "modules/security.md",
    "modules/enforcement.md",
    "modules/protocol.md",
    "modules/minimal-diff.md",
    "modules/scope-guard.md",
    "modules/recorder-discipline.md",
    "modules/plain-language.md",
    "modules/review/correctness.md",
    "modules/review/security.md",
    "modules/review/findings.md",
    "modules/testing.json",
    "modules/testing/rules.md",
    "modules/lifecycle.json",
    "agents/task-analyze.md",
    "agents/taskmaster.md",
    "agents/taskmaster-change.md",
    "agents/task-implement.md",
    "agents/task-git.md",
    "agents/task-review.md",
    "agents/task-review-fix.md",
    "agents/task-human-review.md",
    "agents/task-request-changes.md",
    "flows/default.json",
];

pub(crate) fn definitions() -> Definitions {
    let mut definitions = Definitions::default();
    for kind in DefinitionKind::ALL {
        for (path, text) in FILES.iter().filter(|(path, _)| path.starts_with(kind.folder())) {
            definitions.read_file(kind, &format!("<built-in>/{path}"), text.as_bytes());
        }
    }
    definitions
}
