//! The ways in which a harness's own rules fall short of a `deny` or `ask`.

use taskflow_policy::Uses;
use taskflow_schema::{Harness, PermissionRule};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Gap {
    /// It has no rule of the kind.
    NoRule,
    /// Its rule misses some calls, all of which `taskflow gate` sees.
    SomeCalls,
    /// Its search tool shows a denied file's text, and a hook sees only the folder.
    Search,
}

/// The tools that `taskflow gate` knows by each harness's name for them.
const JUDGED_TOOLS: [&str; 14] = [
    "Bash",
    "Read",
    "Grep",
    "Glob",
    "Edit",
    "Write",
    "MultiEdit",
    "NotebookEdit",
    "WebFetch",
    "WebSearch",
    "Agent",
    "Task",
    "Skill",
    "*",
];

impl Gap {
    /// What `rule` loses in `harness` even with `taskflow gate`: the rest of a sentence after the
    /// rule's name, and what to do.
    pub(super) fn loss(self, rule: &PermissionRule, harness: Harness) -> Option<[&'static str; 2]> {
        match self {
            Self::NoRule if !is_judged(rule, harness) => Some([
                "cannot be enforced",
                "Guard it in another way there and list this warning under `accept`",
            ]),
            Self::NoRule | Self::SomeCalls => None,
            Self::Search => Some([
                "does not stop a search of the folder from showing the text",
                "Keep secrets outside the project and list this warning under `accept`",
            ]),
        }
    }
}

/// Whether `taskflow gate` understands `rule`, and `harness` shows it the calls concerned.
fn is_judged(rule: &PermissionRule, harness: Harness) -> bool {
    let (tool, uses) = (rule.tool(), Uses::of(rule));
    let is_hidden = match (harness, tool.strip_prefix("mcp__")) {
        // Codex reads through its shell, and its vendor does the searching and fetching.
        (Harness::Codex, None) => match tool {
            "Read" | "Grep" | "Glob" => matches!(uses, Uses::All),
            _ => matches!(tool, "WebFetch" | "WebSearch" | "Skill" | "*"),
        },
        // Cursor does not name a tool's server.
        (Harness::Cursor, Some(name)) => {
            name != "*" && (!name.contains("__") || name.ends_with("__*"))
        }
        (Harness::Cursor, None) => tool == "Skill",
        _ => false,
    };
    let is_known = JUDGED_TOOLS.contains(&tool) || tool.starts_with("mcp__");
    is_known && !is_hidden && !matches!(uses, Uses::Other)
}
