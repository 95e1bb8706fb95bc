//! Tool names, and the limits that a subagent's `tools` and `readonly` set.

use indexmap::IndexSet;
use taskflow_schema::{Subagent, Value};

use super::{Names, translate};
use crate::output::Output;

const EDITING: [&str; 4] = ["Write", "Edit", "MultiEdit", "NotebookEdit"];
const SHELLS: [&str; 2] = ["Bash", "PowerShell"];

/// The tools of a `readonly` subagent without `tools`, in a harness that can restrict only by list.
const READING: [&str; 5] = ["Read", "Grep", "Glob", "WebFetch", "WebSearch"];

/// What a harness calls its tools.
pub(crate) struct Tools {
    /// Claude Code's name of each tool, and the harness's names for it, joined by `|`.
    pub(crate) built_in: Names,
    /// The name of a server's tool, or of all its tools, if the harness can say that.
    pub(crate) of_server: fn(server: &str, tool: Option<&str>) -> Option<String>,
}

impl Tools {
    /// The harness's names for Claude Code's tool `name`.
    pub(crate) fn names(&self, name: &str) -> Option<Vec<String>> {
        let Some(rest) = name.strip_prefix("mcp__") else {
            return Some(translate(self.built_in, name)?.split('|').map(str::to_owned).collect());
        };
        let (server, tool) = rest.split_once("__").unwrap_or((rest, "*"));
        let tool = Some(tool).filter(|tool| !matches!(*tool, "*" | ".*"));
        let is_plain = [server].into_iter().chain(tool).all(taskflow_syntax::toml_text::is_bare);
        Some(vec![(self.of_server)(server, tool).filter(|_| is_plain)?])
    }

    /// Returns the harness's names of the tools that `subagent` may use, or `None` if it may use
    /// all. A tool that cannot be granted exactly is withheld, with a warning.
    pub(crate) fn granted(
        &self,
        subagent: &Subagent,
        out: &mut Output<'_>,
    ) -> Option<IndexSet<String>> {
        warn_of_extra_limits(subagent, out);
        let Some(listed) = limit(subagent) else {
            let reading = READING.iter().filter_map(|tool| self.names(tool)).flatten();
            return is_readonly(subagent).then(|| reading.collect());
        };
        let mut granted = IndexSet::new();
        for tool in listed.iter().filter(|tool| !(is_readonly(subagent) && is_editing(tool))) {
            let Some(names) = self.names(tool) else {
                let loss = format!("no tool is exactly `{tool}`, so the subagent does not get it");
                out.loss("tools", &loss, "List only common tools, without arguments");
                continue;
            };
            granted.extend(names);
        }
        warn_of_shell(subagent, |tool| self.names(tool).is_some(), out);
        Some(granted)
    }
}

/// Returns the subagent's `tools`, or `None` if it may use all.
pub(crate) fn limit(subagent: &Subagent) -> Option<&[String]> {
    subagent.tools.as_deref().filter(|tools| !tools.iter().any(|tool| tool == "*"))
}

pub(crate) fn may_edit(subagent: &Subagent) -> bool {
    limit(subagent).is_none_or(|tools| tools.iter().any(|tool| is_editing(tool)))
}

pub(crate) fn is_readonly(subagent: &Subagent) -> bool {
    subagent.readonly == Some(true)
}

/// Warns if a `readonly` subagent lists a shell that `is_granted`, in a harness whose shell has no
/// read-only mode. The shell stays, since the user has asked for it by name.
pub(crate) fn warn_of_shell(
    subagent: &Subagent,
    is_granted: impl Fn(&str) -> bool,
    out: &mut Output<'_>,
) {
    let mut listed = limit(subagent).unwrap_or_default().iter();
    let shell = listed.find(|tool| SHELLS.contains(&without_arguments(tool)) && is_granted(tool));
    if let Some(shell) = shell.filter(|_| is_readonly(subagent)) {
        let shell = without_arguments(shell);
        let loss = format!("`readonly` does not limit `{shell}`, so it can still change files");
        out.loss("readonly", &loss, &format!("Take `{shell}` out of `tools`"));
    }
}

/// Warns of restrictions that only Claude Code's own keys express.
pub(crate) fn warn_of_extra_limits(subagent: &Subagent, out: &mut Output<'_>) {
    let plans_only = subagent.extra.get("permissionMode").and_then(Value::as_str) == Some("plan");
    let limits = ["disallowedTools", "hooks"].into_iter();
    let limits = limits.filter(|key| subagent.extra.contains_key(*key));
    for key in limits.chain(plans_only.then_some("permissionMode")) {
        let loss = format!("`{key}` restricts nothing there");
        out.loss(&format!("extra/{key}"), &loss, "Express the limit with `tools` and `readonly`");
    }
}

fn is_editing(tool: &str) -> bool {
    EDITING.contains(&without_arguments(tool))
}

/// Turns `Edit(docs/**)` into `Edit`.
fn without_arguments(tool: &str) -> &str {
    tool.split('(').next().unwrap_or(tool).trim()
}
