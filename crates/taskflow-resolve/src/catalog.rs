//! The built-in definitions: files in the users' own formats, embedded at build time.

use taskflow_schema::{Config, Definition, DefinitionKind, Definitions, ModuleKind};

/// The id of the flow that lends its statuses to flows that declare none.
pub(crate) const DEFAULT_FLOW: &str = "default";

/// The module of an agent that only writes down what a person decides. Copies of the agent keep it.
pub(crate) const RECORDER: &str = "recorder-discipline";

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
    "modules/authoring.json",
    "modules/guard.json",
    "modules/lifecycle.json",
    "modules/role/analyst.md",
    "modules/role/change-recorder.md",
    "modules/role/fixer.md",
    "modules/role/git-steward.md",
    "modules/role/implementer.md",
    "modules/role/review-recorder.md",
    "modules/role/reviewer.md",
    "modules/role/spec-editor.md",
    "modules/role/spec-writer.md",
    "modules/task/branch.md",
    "modules/task/claim.md",
    "modules/task/coding.md",
    "modules/task/merging.md",
    "modules/task/publish.md",
    "modules/task/publishing.md",
    "modules/task/sync.md",
    "agents/task-analyze.md",
    "agents/taskmaster.md",
    "agents/taskmaster-change.md",
    "agents/task-implement.md",
    "agents/task-git.md",
    "agents/task-review.md",
    "agents/task-review-fix.md",
    "agents/task-human-review.md",
    "agents/task-request-changes.md",
    "agents/quick/change.md",
    "agents/autopilot/spec.md",
    "agents/autopilot/implement.md",
    "agents/autopilot/review.md",
    "agents/autopilot/fix.md",
    "agents/autopilot/merge.md",
    "flows/default.json",
    "flows/quick.json",
    "flows/autopilot.json",
];

pub(crate) fn definitions(config: &Config) -> Definitions {
    let mut definitions = Definitions::default();
    for kind in DefinitionKind::ALL {
        for (path, text) in FILES.iter().filter(|(path, _)| path.starts_with(kind.folder())) {
            definitions.read_file(kind, &format!("<built-in>/{path}"), text.as_bytes());
        }
    }
    if config.task_remote.is_some() {
        add_sync(&mut definitions);
    }
    definitions
}

/// Has the prompts sync before they read a task. Without a remote in the config, that would fail.
fn add_sync(definitions: &mut Definitions) {
    for (definition, _) in &mut definitions.found {
        match definition {
            Definition::Module(module) if module.id == "task/publishing" => {
                if let ModuleKind::Bundle(bundle) = &mut module.kind {
                    bundle.modules.extend("task/sync".parse());
                }
            }
            // A claim syncs by itself, but the brief comes before it.
            Definition::Agent(agent) => {
                agent.modules.splice(..0, "task/sync".parse());
            }
            _ => {}
        }
    }
}
