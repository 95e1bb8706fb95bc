//! Compares a pattern of commands with those that a line runs.

use super::names::wildcard;
use super::verdict::{Cause, Spelling};
use crate::pattern::CommandPattern;
use crate::shell::{Script, squeezed, unquoted};

/// A pattern, in the forms in which it is looked for.
pub(super) struct Needle<'a> {
    pattern: &'a CommandPattern,
    /// Without quotes and doubled spaces, if it has any.
    tidied: Option<CommandPattern>,
    /// For a pattern with `|`, `>` or the like, which is about more than one command's words.
    across: Option<String>,
}

impl<'a> Needle<'a> {
    pub(super) fn new(pattern: &'a CommandPattern) -> Self {
        let text = pattern.as_str();
        let is_tidy = !text.contains(['"', '\'', '\\']) && !text.contains("  ");
        let words = (!is_tidy).then(|| shlex::split(text)).flatten();
        let is_across = text.contains(['|', '&', ';', '<', '>']);
        Self {
            pattern,
            tidied: words.map(|words| CommandPattern::new(&words.join(" "))),
            across: is_across.then(|| format!("*{}", squeezed(text))),
        }
    }

    /// The least plain of the commands that match.
    pub(super) fn find(&self, script: &Script) -> Option<(Cause, Spelling)> {
        let found = script.commands.iter().filter_map(|command| {
            let is_literal = command.written.as_ref().is_some_and(|it| bare(self.pattern, it));
            let spelling = match (is_literal, script.is_simple) {
                (true, true) => Spelling::Plain,
                (true, false) => Spelling::Literal,
                (false, _) if bare(self.tidied.as_ref().unwrap_or(self.pattern), &command.text) => {
                    Spelling::Disguised
                }
                (false, _) => return None,
            };
            Some((command, spelling))
        });
        if let Some((command, spelling)) = found.min_by_key(|(_, spelling)| *spelling) {
            return Some((Cause::Command(command.plain()), spelling));
        }
        let across = self.across.as_ref()?;
        let is_found = script.stretches.iter().any(|stretch| wildcard(across, stretch));
        is_found.then_some((Cause::Itself, Spelling::Disguised))
    }

    /// Whether `text`, which is [`unquoted`], has each word of the pattern.
    pub(super) fn may_be_in(&self, text: &str) -> bool {
        unquoted(self.pattern.as_str()).split([' ', '*']).all(|word| text.contains(word))
    }
}

/// Whether `pattern` matches `command` as it stands.
pub(super) fn bare(pattern: &CommandPattern, command: &str) -> bool {
    let (start, takes_arguments) = pattern.split();
    wildcard(pattern.as_str(), command) || takes_arguments && wildcard(start, command)
}
