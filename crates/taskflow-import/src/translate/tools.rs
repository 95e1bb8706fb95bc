//! A harness's names of tools, read backwards from the tables by which they are installed.

use indexmap::IndexSet;
use taskflow_install::spelling;
use taskflow_install::spelling::Names;
use taskflow_schema::Harness;

use super::translation::Translation;
use crate::wildcard::fits;

/// Names that Claude Code once had, or that stand for more than the harness's tool.
const NOT_GRANTED: [&str; 4] = ["MultiEdit", "NotebookEdit", "LS", "Task"];

/// How a harness lists the tools of a subagent.
pub(super) struct ToolList {
    pub(super) harness: Harness,
    /// The name under which taskflow knows a tool that has several.
    pub(super) usual_name: fn(&str) -> &str,
    /// Splits an MCP tool's name into the server, and the tool or `*`.
    pub(super) of_server: fn(&str) -> Option<(&str, &str)>,
}

impl ToolList {
    /// Returns Claude Code's names for the `listed` tools, skipping those that it lacks.
    pub(super) fn in_claude(&self, listed: &[String]) -> Vec<String> {
        let tools: IndexSet<_> = listed.iter().flat_map(|name| self.equivalents(name)).collect();
        Vec::from_iter(tools)
    }

    /// Limits a subagent to `listed`. The list is also kept under `for`, unless installing the
    /// translated tools would give the same list.
    pub(super) fn limit(&self, listed: Vec<String>, subagent: &mut Translation) {
        if listed.iter().any(|name| name == "*") {
            return;
        }
        let tools = self.in_claude(&listed);
        let installed: IndexSet<_> =
            tools.iter().flat_map(|tool| spelling::names_of_tool(self.harness, tool)).collect();
        let is_lost = |name: &&String| {
            self.equivalents(name).is_empty() && !installed.contains((self.usual_name)(name))
        };
        let lost: Vec<_> = listed.iter().filter(is_lost).cloned().collect();
        if tools.is_empty() || installed != listed.iter().cloned().collect::<IndexSet<_>>() {
            subagent.own.insert("tools".to_owned(), listed.into_iter().collect());
        }
        subagent.grant(tools, &lost);
    }

    fn equivalents(&self, name: &str) -> Vec<String> {
        let name = (self.usual_name)(name);
        match (self.of_server)(name) {
            Some((server, "*")) => vec![format!("mcp__{server}")],
            Some((server, tool)) => vec![format!("mcp__{server}__{tool}")],
            None => {
                let same = built_in(self.harness).filter(|(_, theirs)| *theirs == name);
                same.map(|(ours, _)| ours.to_owned()).collect()
            }
        }
    }
}

/// Claude Code's name of each tool that `harness` has, and that harness's main name for it.
pub(super) fn built_in(harness: Harness) -> impl Iterator<Item = (&'static str, &'static str)> {
    let tools = reversible_rows(spelling::tools(harness));
    tools.map(|(ours, theirs)| (*ours, theirs.split('|').next().unwrap_or(theirs)))
}

/// The rows of a table of tools that can be read backwards.
pub(super) fn reversible_rows(
    table: Names,
) -> impl Iterator<Item = &'static (&'static str, &'static str)> {
    table.iter().filter(|(ours, _)| !NOT_GRANTED.contains(ours))
}

/// Claude Code's rules for `SERVER_TOOL`, in which `*` is any text. A server's name may hold `_`
/// too, so the project's `servers` tell where it ends.
pub(super) fn rules_of_servers(name: &str, servers: &[String]) -> Vec<String> {
    let rule = |server: &str, tool: &str| match tool {
        "*" => format!("mcp__{server}"),
        _ => format!("mcp__{server}__{tool}"),
    };
    let known = servers.iter().filter_map(|server| {
        let is_whole = name.ends_with('*') && fits(name, &format!("{server}_"));
        let tool = name.strip_prefix(server.as_str()).and_then(|rest| rest.strip_prefix('_'));
        Some(rule(server, if is_whole { "*" } else { tool? }))
    });
    let mut rules: Vec<_> = known.collect();
    if rules.is_empty() {
        let whole = name.strip_suffix("_*").map(|server| (server, "*"));
        let parts = whole.or(name.split_once('_'));
        rules.extend(parts.map(|(server, tool)| match (server, tool) {
            ("*", "*") => "mcp__*".to_owned(),
            _ => rule(server, tool),
        }));
        rules.extend((name == "*").then(|| "mcp__*".to_owned()));
    }
    rules
}
