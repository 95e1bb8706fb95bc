//! A rule, as far as harnesses' own patterns can follow it.

use std::cell::Cell;

use taskflow_policy::{CommandPattern, Effect, PathPattern, Uses};
use taskflow_schema::{PermissionRule, Permissions};

use super::gap::Gap;
use super::patterns::PathForms;

pub(super) struct Rule<'a> {
    pub(super) effect: Effect,
    /// Its place in its list.
    pub(super) index: usize,
    pub(super) text: &'a PermissionRule,
    pub(super) uses: Uses,
    /// How the harness's own rules fall short of it, once those are written.
    pub(super) gap: Cell<Option<Gap>>,
}

impl<'a> Rule<'a> {
    pub(super) fn all(permissions: &'a Permissions) -> Vec<Self> {
        let lists = Effect::ALL.into_iter().zip(permissions.lists());
        let rules = lists.flat_map(|(effect, (_, list))| {
            list.iter().enumerate().map(move |(index, text)| {
                let uses = match Uses::of(text) {
                    Uses::Files(files) if files.glob == "**" && !text.as_str().contains('~') => {
                        Uses::All
                    }
                    Uses::Files(files) if !files.is_plain() => Uses::Other,
                    uses => uses,
                };
                Self { effect, index, text, uses, gap: Cell::new(None) }
            })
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
            (_, files) => files.map(PathForms::printing_commands).unwrap_or_default(),
        }
    }
}
