//! The kinds of module that become prompt text.

use serde::{Deserialize, Serialize};

use crate::ProjectPath;
use crate::value::yes;

/// Prompt text: a heading, a body, or both.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[cfg_attr(
    feature = "json-schema",
    schemars(extend("anyOf" = crate::json_schema::each_required(["body", "heading"])))
)]
#[non_exhaustive]
pub struct Section {
    /// A whole line, with its `#`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heading: Option<String>,
    /// The text, which is never trimmed or reflowed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<String>,
    /// Whether a body without a heading follows the previous body with no blank line between.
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

/// The line `@ref`, or the file's text where a harness would not expand that line.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Include {
    /// The file, from the project's root.
    #[serde(rename = "ref")]
    pub path: ProjectPath,
    /// The file's text, if taskflow is to install it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content: Option<String>,
}

impl Include {
    /// Includes a file that the project already has.
    pub fn new(path: ProjectPath) -> Self {
        Self { path, content: None }
    }
}
