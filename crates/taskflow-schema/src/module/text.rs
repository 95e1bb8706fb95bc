//! The kinds of module that become prompt text.

use serde::{Deserialize, Serialize};

use crate::ProjectPath;
use crate::field_shapes::yes;

/// Prompt text: a heading, a body, or both.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[cfg_attr(
    feature = "json-schema",
    schemars(extend("anyOf" = crate::field_shapes::each_required(["body", "heading"])))
)]
#[non_exhaustive]
pub struct Section {
    /// The heading as one line of Markdown, such as `## Style`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heading: Option<String>,
    /// The text, which is never trimmed or reflowed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<String>,
    /// Whether the body follows the previous section's body with no blank line between. It has no
    /// effect if there is a `heading`.
    #[serde(default = "yes")]
    pub continues: bool,
}

impl Section {
    /// A paragraph of its own.
    pub fn new(body: impl Into<String>) -> Self {
        Self { heading: None, body: Some(body.into()), continues: false }
    }

    /// The same section under `heading`, a whole line with its `#`.
    #[must_use]
    pub fn with_heading(self, heading: impl Into<String>) -> Self {
        Self { heading: Some(heading.into()), ..self }
    }
}

/// A file whose text becomes part of the prompt. The prompt gets an `@path` line, or the text
/// itself if a harness would not expand that line.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Include {
    /// The file's path, relative to the project's root.
    #[serde(rename = "ref")]
    pub path: ProjectPath,
    /// The file's text, if taskflow should install the file. Leave it out for a file that the
    /// project already has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content: Option<String>,
}

impl Include {
    /// Includes a file that the project already has.
    pub fn new(path: ProjectPath) -> Self {
        Self { path, content: None }
    }
}
