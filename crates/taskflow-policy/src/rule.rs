//! What a rule in Claude Code's syntax means.

use serde::Serialize;
use taskflow_schema::PermissionRule;

use crate::pattern::{CommandPattern, PathPattern};

/// A specifier that starts with one of these and `:` is about that parameter, not the command.
const SHELL_PARAMETERS: [&str; 4] =
    ["dangerouslyDisableSandbox", "description", "run_in_background", "timeout"];

/// What a rule does, from the loosest to the strictest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Effect {
    /// The call runs without a question.
    Allow,
    /// The call needs a person's yes.
    Ask,
    /// The call is refused.
    Deny,
}

impl Effect {
    /// Each effect, the strictest last.
    pub const ALL: [Self; 3] = [Self::Allow, Self::Ask, Self::Deny];

    /// The key of its list in a module.
    pub fn key(self) -> &'static str {
        ["allow", "ask", "deny"][self as usize]
    }
}

/// One rule, and the list that it stands in.
#[derive(Debug, Clone)]
pub struct Rule {
    /// What it does.
    pub effect: Effect,
    /// The rule as it was written.
    pub text: PermissionRule,
    /// The uses of its tool that it is about.
    pub uses: Uses,
}

/// The uses of its tool that a rule is about.
#[derive(Debug, Clone)]
pub enum Uses {
    /// Every use.
    All,
    /// Shell commands.
    Commands(CommandPattern),
    /// Files and folders.
    Files(PathPattern),
    /// Fetches from a host, in whose name `*` stands for any text.
    Host(String),
    /// One subagent or skill.
    Named(String),
    /// What only Claude Code can interpret, such as a parameter's value.
    Other,
}

impl Rule {
    /// Reads `text`.
    pub fn new(effect: Effect, text: PermissionRule) -> Self {
        Self { effect, uses: Uses::of(&text), text }
    }
}

impl Uses {
    /// Reads the specifier of `rule`.
    pub fn of(rule: &PermissionRule) -> Self {
        let Some(specifier) = rule.specifier() else { return Self::All };
        let name = specifier.strip_suffix(":*").or(specifier.strip_suffix(" *"));
        let parameter = specifier.split_once(':').map(|(name, _)| name.trim());
        match rule.tool() {
            _ if specifier == "*" => Self::All,
            "Bash" if parameter.is_some_and(|name| SHELL_PARAMETERS.contains(&name)) => Self::Other,
            "Bash" => Self::Commands(CommandPattern::new(specifier)),
            "Read" | "Edit" => PathPattern::new(specifier).map_or(Self::Other, Self::Files),
            "WebFetch" => match specifier.trim_start_matches("domain:").trim_end_matches('.') {
                "*" => Self::All,
                host => Self::Host(host.to_lowercase()),
            },
            "Agent" | "Task" if parameter.is_none() => Self::Named(specifier.to_owned()),
            "Skill" if !matches!(parameter, Some("skill" | "args")) => {
                Self::Named(name.unwrap_or(specifier).to_owned())
            }
            _ => Self::Other,
        }
    }
}
