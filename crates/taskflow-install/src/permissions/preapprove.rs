//! What the config's `preapprove` adds to Claude Code's settings.

use taskflow_schema::{Config, Harness};

use crate::output::Output;
use crate::paths::CLAUDE_SETTINGS;
use crate::shared::{Shape, Slot};

/// The commands that the built-in prompts name, less `verify` and `land`, which run the checks.
/// taskflow itself refuses an agent's `--force`.
const PREAPPROVED: [&str; 21] = [
    "taskflow advance",
    "taskflow compose",
    "taskflow task new",
    "taskflow task edit",
    "taskflow task list",
    "taskflow task show",
    "taskflow task brief",
    "taskflow task diff",
    "taskflow task doc",
    "taskflow task files",
    "taskflow task note",
    "taskflow task ask",
    "taskflow task answer",
    "taskflow task comment",
    "taskflow task resolve",
    "taskflow task next",
    "taskflow task start",
    "taskflow task stop",
    "taskflow task push",
    "git add",
    "git commit -m",
];

pub(crate) fn preapprove(config: &Config, out: &mut Output<'_>) {
    if !config.preapprove || !config.harnesses.contains(Harness::Claude) {
        return;
    }
    let mut out = out.for_harness(Harness::Claude);
    // With an argument, a sync could send the tasks anywhere.
    let commands = PREAPPROVED.map(|command| format!("{command}:*"));
    let commands = commands.iter().map(String::as_str).chain(["taskflow task sync"]);
    let rules = ["Bash", "PowerShell"]
        .map(|shell| commands.clone().map(move |command| format!("{shell}({command})")));
    for rule in rules.into_iter().flatten() {
        out.entry(
            CLAUDE_SETTINGS,
            Slot::new(Shape::Element, &["permissions", "allow"], &rule),
            rule.into(),
        );
    }
}
