//! What the config's `preapprove` adds to Claude Code's settings.

use taskflow_schema::{Config, Harness};

use crate::output::Output;
use crate::paths::CLAUDE_SETTINGS;
use crate::shared::{Shape, Slot};

/// The subcommands that `preapprove` allows. `verify` and `land` are left out because they run
/// commands, and `task start` and `task stop` because they take `--force`.
const PREAPPROVED: [&str; 8] = [
    "advance",
    "task new",
    "task list",
    "task show",
    "task diff",
    "task doc",
    "task note",
    "task next",
];

pub(crate) fn preapprove(config: &Config, out: &mut Output<'_>) {
    if !config.preapprove || !config.harnesses.contains(Harness::Claude) {
        return;
    }
    let mut out = out.for_harness(Harness::Claude);
    let rules = ["Bash", "PowerShell"]
        .map(|shell| PREAPPROVED.map(|command| format!("{shell}(taskflow {command}:*)")));
    for rule in rules.into_iter().flatten() {
        out.entry(
            CLAUDE_SETTINGS,
            Slot::new(Shape::Element, &["permissions", "allow"], &rule),
            rule.into(),
        );
    }
}
