//! What an agent may do without asking, must ask for, and may not do.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::checked::serde_as_string;
use crate::{HarnessKeys, InvalidText};

/// Permission rules in Claude Code's syntax. If several match, `deny` beats `ask`, and `ask` beats
/// `allow`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Permissions {
    /// What an agent may do without asking.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub allow: Vec<PermissionRule>,
    /// What an agent must ask a person for first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ask: Vec<PermissionRule>,
    /// What an agent may not do.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub deny: Vec<PermissionRule>,
    /// Keys for Codex's sandbox profile, under `codex`. They must include `extends`, without which
    /// Codex hides no path.
    #[serde(rename = "for", default, skip_serializing_if = "HarnessKeys::is_empty")]
    pub harness_keys: HarnessKeys,
}

impl Permissions {
    /// The id of the built-in module that has no rule, and asks only for the hooks that apply rules.
    pub const GUARD: &str = "taskflow/guard";

    /// Each list with its key, the strictest last.
    pub fn lists(&self) -> [(&'static str, &[PermissionRule]); 3] {
        [("allow", &self.allow), ("ask", &self.ask), ("deny", &self.deny)]
    }
}

/// A tool, or some of its uses: `WebSearch`, `Bash(git push *)`, `Read(./.env)`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PermissionRule(String);

impl PermissionRule {
    /// The rule as it was written.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The tool's name, in which `*` stands for any text.
    pub fn tool(&self) -> &str {
        self.0.split_once('(').map_or(&self.0, |(tool, _)| tool)
    }

    /// What stands between the parentheses.
    pub fn specifier(&self) -> Option<&str> {
        self.0.split_once('(')?.1.strip_suffix(')')
    }

    /// What to write instead, if Claude Code would skip the rule or never match it.
    fn correction(&self) -> Option<&'static str> {
        let tool = self.tool();
        let is_name = tool.chars().all(|c| c.is_ascii_alphanumeric() || "_-*".contains(c));
        let is_unclosed = self.0.contains('(') && self.specifier().is_none();
        if tool.is_empty() || !is_name || is_unclosed || self.0.contains(char::is_control) {
            return Some("`Tool` or `Tool(pattern)` on one line, as in `Bash(git push *)`");
        }
        let server = tool.strip_prefix("mcp__");
        if server.is_some_and(|rest| rest.is_empty() || rest.ends_with("__")) {
            return Some("`mcp__SERVER` or `mcp__SERVER__TOOL`");
        }
        if server.is_none() && !tool.starts_with(|c: char| c.is_ascii_uppercase() || c == '*') {
            return Some("Claude Code's name of the tool, such as `Bash`, with its capital");
        }
        if tool == "Shell" {
            return Some("`Bash`, which is Claude Code's name for the shell");
        }
        let specifier = self.specifier()?;
        match tool {
            _ if joins_rules(specifier) => Some("one rule in each entry of the list"),
            "Read" | "Edit" if let Some(flaw) = path_correction(specifier) => Some(flaw),
            _ if specifier.trim().is_empty() => Some("a pattern, or no parentheses for every use"),
            _ if tool.contains('*') => Some("one tool's whole name before a pattern"),
            _ if server.is_some() && !specifier.contains(':') => {
                Some("`mcp__SERVER__TOOL`, without parentheses")
            }
            "Bash" | "PowerShell" if specifier == ":*" => Some("a command before `:*`"),
            "Write" | "MultiEdit" | "NotebookEdit" if specifier != "*" => {
                Some("`Edit(path)`, which covers every tool that changes a file")
            }
            "Glob" if specifier != "*" => {
                Some("`Read(path)`, which covers every tool that reads a file")
            }
            "WebFetch" if !is_domain(specifier) && specifier != "*" => {
                Some("a host's name, as in `WebFetch(domain:example.com)`")
            }
            _ => None,
        }
    }
}

/// Whether `specifier` comes from several rules in one string. The specifier of `Bash(a), Bash(b)`
/// is `a), Bash(b`.
fn joins_rules(specifier: &str) -> bool {
    specifier.split_once(')').is_some_and(|(first, rest)| {
        let next = rest.trim_start_matches([',', ' ']).split_once('(').map(|(tool, _)| tool);
        let is_tool = |name: &str| name.chars().all(|c| c.is_ascii_alphabetic()) && name.len() > 1;
        !first.contains('(') && next.is_some_and(is_tool)
    })
}

/// What to write instead, if `path` is not a path or glob that Claude Code can match.
fn path_correction(path: &str) -> Option<&'static str> {
    if path.ends_with(":*") || path.trim() != path {
        Some("a path or a glob alone, as in `Read(./secrets/**)`")
    } else if path.starts_with(['"', '\'']) {
        Some("the path without quotes")
    } else if path.starts_with('$') {
        Some("`~/` for the home folder or `/` for the project's root, since no variable is read")
    } else if [", ./", ", /", ", ~/", ", *", ",./"].iter().any(|next| path.contains(next)) {
        Some("one path in each rule")
    } else {
        let class = path.rsplit_once('[').filter(|(before, _)| !before.ends_with('\\'));
        class.is_some_and(|(_, rest)| !rest.contains(']')).then_some("a closing `]` for each `[`")
    }
}

fn is_domain(specifier: &str) -> bool {
    let host = specifier.strip_prefix("domain:");
    host.is_some_and(|host| !host.is_empty() && !host.contains(['/', ' ']))
}

impl FromStr for PermissionRule {
    type Err = InvalidText;

    fn from_str(text: &str) -> Result<Self, InvalidText> {
        let rule = Self(text.to_owned());
        rule.correction()
            .map_or(Ok(rule), |flaw| Err(InvalidText::new(text, "permission rule", flaw)))
    }
}

impl fmt::Display for PermissionRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

serde_as_string!(PermissionRule);
