//! What a rule in Claude Code's syntax means.

use taskflow_schema::{PermissionRule, Permissions};

use super::patterns::{CommandPattern, PathPattern};

/// A specifier that starts with one of these and `:` is about that parameter, not the command.
const SHELL_PARAMETERS: [&str; 4] =
    ["dangerouslyDisableSandbox", "description", "run_in_background", "timeout"];

/// What a rule does, from the loosest to the strictest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Effect {
    Allow,
    Ask,
    Deny,
}

impl Effect {
    pub(super) const ALL: [Self; 3] = [Self::Allow, Self::Ask, Self::Deny];

    pub(super) fn key(self) -> &'static str {
        ["allow", "ask", "deny"][self as usize]
    }
}

pub(super) struct Rule<'a> {
    pub(super) effect: Effect,
    /// Its place in its list.
    pub(super) index: usize,
    pub(super) text: &'a PermissionRule,
    pub(super) uses: Uses<'a>,
}

/// The uses of its tool that a rule is about.
pub(super) enum Uses<'a> {
    All,
    Commands(CommandPattern),
    Files(PathPattern),
    /// Fetches from a host, in whose name `*` stands for any text.
    Host(&'a str),
    /// One subagent or skill.
    Named(&'a str),
    /// A specifier that only Claude Code can interpret.
    Other,
}

impl<'a> Rule<'a> {
    pub(super) fn all(permissions: &'a Permissions) -> Vec<Self> {
        let lists = Effect::ALL.into_iter().zip(permissions.lists());
        let rules = lists.flat_map(|(effect, (_, list))| {
            let rule = move |(index, text)| Self { effect, index, text, uses: Uses::of(text) };
            list.iter().enumerate().map(rule)
        });
        rules.collect()
    }

    /// Claude Code's names of the tools that the rule governs.
    pub(super) fn tools(&self) -> Vec<&'a str> {
        match (self.text.tool(), &self.uses, self.effect) {
            (tool, _, Effect::Allow) => vec![tool],
            // What may not be read may not be replaced either.
            ("Read", Uses::Files(_), Effect::Deny) => vec!["Read", "Edit", "Write"],
            ("Read", Uses::All, _) => vec!["Read", "Grep"],
            ("Edit", ..) => vec!["Edit", "Write"],
            (tool, ..) => vec![tool],
        }
    }

    /// Returns the explanation that the model, or the person who is asked, sees.
    pub(super) fn reason(&self) -> String {
        format!("The permissions list {} under `{}`.", self.text, self.effect.key())
    }

    /// Returns the files of a `Read` rule under `deny` or `ask`.
    pub(super) fn read_restricted_files(&self) -> Option<&PathPattern> {
        let Uses::Files(files) = &self.uses else { return None };
        (self.text.tool() == "Read" && self.effect != Effect::Allow).then_some(files)
    }

    /// The shell commands that the rule is about: those it names, or that print its files.
    pub(super) fn commands(&self) -> Vec<CommandPattern> {
        match (&self.uses, self.read_restricted_files()) {
            (Uses::Commands(commands), _) => vec![commands.clone()],
            (_, files) => files.map(PathPattern::printing_commands).unwrap_or_default(),
        }
    }
}

impl<'a> Uses<'a> {
    fn of(rule: &'a PermissionRule) -> Self {
        let Some(specifier) = rule.specifier() else { return Self::All };
        let parameter = specifier.split_once(':').map(|(name, _)| name);
        match rule.tool() {
            _ if specifier == "*" => Self::All,
            "Bash" if parameter.is_some_and(|name| SHELL_PARAMETERS.contains(&name)) => Self::Other,
            "Bash" => Self::Commands(CommandPattern::new(specifier)),
            "Read" | "Edit" if ["**", "./**", "/**", "//**"].contains(&specifier) => Self::All,
            "Read" | "Edit" => PathPattern::new(specifier).map_or(Self::Other, Self::Files),
            "WebFetch" => match specifier.trim_start_matches("domain:") {
                "*" => Self::All,
                host => Self::Host(host),
            },
            "Agent" | "Task" | "Skill" if parameter.is_none() => Self::Named(specifier),
            _ => Self::Other,
        }
    }
}
