//! Separates changes that only alter a prompt's text from those that run or permit something.
//!
//! Anything not known to be text counts as the second kind, so a key that a harness adds later is
//! treated with caution.

use taskflow_schema::{LenientMarkdown, LenientReading, Object, Source};
use taskflow_syntax::toml_tables::read_toml;

use super::{Action, Change};
use crate::Wanted;
use crate::content::Content;
use crate::hooks::gate;
use crate::paths::CLAUDE_MD;

/// The keys of frontmatter or TOML that say only what a prompt is and when it applies.
const DESCRIPTIVE_KEYS: [&str; 14] = [
    "name",
    "description",
    "argument-hint",
    "model",
    "license",
    "metadata",
    "when_to_use",
    "paths",
    "globs",
    "applyTo",
    "alwaysApply",
    "user-invocable",
    "prompt",
    "developer_instructions",
];

/// What starts a shell command inside a prompt.
const SHELL_MARKS: [&str; 3] = ["!`", "```!", "!{"];

/// Who wrote the keys of an installed file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Authorship {
    /// taskflow, from an agent or a subagent that passes no keys of its own through.
    Generated,
    /// The author of a skill, or of a prompt with `extra` or `for`.
    Authored,
    /// The author of an include, who chose the path too.
    Placed,
}

impl Change {
    /// Whether the change affects nothing that a harness runs or permits. `removals` are the
    /// removals in the same plan, and `wanted` is that plan's wanted state.
    pub fn is_only_text(
        &self,
        removals: &[&Self],
        wanted: &Wanted,
        authorship: Authorship,
    ) -> bool {
        let extension = self.path.as_path().extension().unwrap_or_default().to_ascii_lowercase();
        let is_prose = ["md", "mdc", "txt"].contains(&extension.as_str());
        let before = self.before.as_ref().or_else(|| self.moved_from(removals)?.before.as_ref());
        let after = self.after.as_ref();
        match (self.action, after) {
            (Action::Adopt | Action::Release, _) => return true,
            (_, Some(content)) if self.owner.is_none() && gate::is_own(content) => return true,
            // OpenCode's reference to `CLAUDE.md` only adds text.
            (_, Some(Content::Entry(value))) if !is_prose => {
                return self.owner.is_none() && value.as_str() == Some(CLAUDE_MD);
            }
            _ if self.entry.is_some() => return is_prose,
            _ if wanted.at(&self.path).any(|want| want.executable) => return false,
            _ => {}
        }

        let is_hidden = self.path.as_str().starts_with('.');
        let keys =
            |content: Option<&Content>| content.map(|content| behaviour_keys(content, &extension));
        let keys_are_harmless = match (authorship, keys(before), keys(after)) {
            // An included file in a hidden folder, or one that is not prose, could be any program's
            // settings, or a prompt that no definition accounts for.
            (Authorship::Placed, ..) if is_hidden || !is_prose => false,
            (Authorship::Generated, None, _) | (Authorship::Generated, _, None) => true,
            (_, _, None) if is_prose => true,
            (_, None, Some(Some(keys))) | (_, Some(Some(keys)), None) => keys.is_empty(),
            (_, Some(Some(old)), Some(Some(new))) => old == new,
            _ => false,
        };
        let old_lines = shell_lines(before);
        keys_are_harmless && shell_lines(after).iter().all(|line| old_lines.contains(line))
    }

    /// Returns the removal of the same definition's file in the same folder, if this change is a
    /// rename.
    fn moved_from<'p>(&self, removals: &[&'p Self]) -> Option<&'p Self> {
        removals.iter().copied().find(|other| {
            (&other.owner, &other.entry) == (&self.owner, &self.entry)
                && other.path.parent() == self.path.parent()
        })
    }
}

fn source_of(content: &Content) -> Option<Source> {
    let Content::File(bytes) = content else { return None };
    Source::decode("", bytes).ok()
}

/// The keys of a file that are more than descriptive, or `None` if they cannot be made out.
fn behaviour_keys(content: &Content, extension: &str) -> Option<Object> {
    let source = source_of(content)?;
    let mut keys = match extension {
        "toml" => read_toml(&source).ok()?.0,
        "md" | "mdc" | "txt" => {
            let read = LenientMarkdown::read(&source);
            // Harnesses differ in where they take frontmatter to begin and end.
            let is_fenced = taskflow_schema::Markdown::split(source.text());
            let is_clear = is_fenced
                .map_or(!source.text().trim_start().starts_with("---"), |(yaml, _)| {
                    !yaml.contains("---")
                });
            (read.reading == LenientReading::Same && is_clear).then_some(read.keys)?
        }
        _ => return None,
    };
    keys.retain(|key, value| {
        !DESCRIPTIVE_KEYS.contains(&key.as_str())
            && (key.as_str(), &*value) != ("disable-model-invocation", &true.into())
    });
    Some(keys)
}

/// The text from each mark of a shell command to the end of its paragraph or code block.
fn shell_lines(content: Option<&Content>) -> Vec<String> {
    let text = content.and_then(source_of).map(|source| source.text_with_lf()).unwrap_or_default();
    let starts =
        SHELL_MARKS.iter().flat_map(|mark| text.match_indices(mark).map(move |(at, _)| (at, mark)));
    let commands = starts.map(|(at, mark)| {
        let end = if *mark == "```!" { "\n```" } else { "\n\n" };
        text[at..].split(end).next().unwrap_or_default().to_owned()
    });
    commands.collect()
}
