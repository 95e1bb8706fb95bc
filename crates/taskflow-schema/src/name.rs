//! Names that become file names, commands and variables.

use crate::checked::checked_string;
use crate::path::is_segment;

checked_string! {
    /// The name of a skill, subagent or script: one visible path segment.
    Name,
    what: "name",
    rule: "one file name, without a leading dot or hyphen and without any of / \\ : * ? \" < > |",
    check: is_name,
    pattern: r#"^[^./\\:*?"<>| -]([^/\\:*?"<>|]*[^./\\:*?"<>| ])?$"#,
}

checked_string! {
    /// What a person types to invoke an agent: a [`Name`], with any namespaces before it (`ns:name`).
    CommandName,
    what: "command name",
    rule: "a file name without a leading dot or any of / \\ * ? \" < > |, or `ns:name`",
    check: |text: &str| text.len() <= MAX_NAME_BYTES && text.split(':').all(is_name),
    pattern: r#"^[^./\\:*?"<>| -][^/\\:*?"<>|]*(:[^./\\:*?"<>| -][^/\\:*?"<>|]*)*$"#,
}

checked_string! {
    /// The name of an environment variable.
    VariableName,
    what: "variable name",
    rule: "letters, digits and underscores, not starting with a digit",
    check: is_variable,
    pattern: "^[A-Za-z_][A-Za-z0-9_]*$",
}

/// Leaves room for the longest extension within the 255 bytes that file systems allow.
const MAX_NAME_BYTES: usize = 200;

impl CommandName {
    /// The name as nested folders: `ns/name`.
    pub fn nested(&self) -> String {
        self.0.replace(':', "/")
    }

    /// The name as one segment: `ns-name`.
    pub fn flat(&self) -> String {
        self.0.replace(':', "-")
    }
}

fn is_name(text: &str) -> bool {
    is_segment(text)
        && text.len() <= MAX_NAME_BYTES
        && !text.starts_with(['.', '-', ' '])
        && !text.ends_with(['.', ' '])
        && !text.contains([':', '*', '?', '"', '<', '>', '|'])
}

fn is_variable(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
