//! Problems in users' files, each with its place and a next step.

use std::fmt;

use serde::Serialize;

use crate::{Code, DefinitionId, Hint};

/// One problem.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether the problem is an error, which stops the command.
    pub severity: Severity,
    /// A stable name for this kind of problem, such as `unknown-key`.
    pub code: Code,
    /// What is wrong.
    pub message: String,
    /// Where the problem is. `None` for a definition that was built in code.
    pub location: Option<Box<Location>>,
    /// What to do about it.
    pub help: Option<Hint>,
    /// The definition that a warning is about. The config's `accept` names it by this id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<DefinitionId>,
}

/// Whether a problem stops the command.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// Nothing is written until the problem is fixed.
    Error,
    /// The command continues.
    Warning,
}

/// A place in a file.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Location {
    /// The file, from the project's root.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// The character in the line, from 1.
    pub column: usize,
    /// The line's text, clipped and with secrets masked, and the caret's offset in it.
    #[serde(skip)]
    pub(crate) excerpt: Option<(String, usize)>,
}

impl Diagnostic {
    /// An error with no place yet.
    pub fn error(code: Code, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { severity: Severity::Error, code, message, location: None, help: None, id: None }
    }

    /// A warning with no place yet.
    pub fn warning(code: Code, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, message) }
    }

    /// The same problem at `location`.
    #[must_use]
    pub fn at(self, location: impl Into<Option<Location>>) -> Self {
        Self { location: location.into().map(Box::new), ..self }
    }

    /// The same problem with a next step, written as a sentence.
    #[must_use]
    pub fn help(self, help: impl Into<Hint>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// The same problem, marked as being about the definition `id`.
    #[must_use]
    pub fn about(self, id: impl Into<DefinitionId>) -> Self {
        Self { id: Some(id.into()), ..self }
    }

    /// The same problem as a warning, for a caller that continues in spite of it.
    #[must_use]
    pub fn into_warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    /// The same problem without its line quoted, for a file that may hold secrets anywhere.
    #[must_use]
    pub fn without_excerpt(self) -> Self {
        let location = self.location.map(|place| Box::new(Location { excerpt: None, ..*place }));
        Self { location, ..self }
    }

    /// Whether the problem is an error, which stops the command.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Error { "error" } else { "warning" })
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}]: {}", self.severity, self.code, self.message)?;
        if let Some(location) = &self.location {
            write!(f, "\n  --> {location}")?;
            if let Some((text, caret)) = &location.excerpt {
                write!(f, "\n   | {text}\n   | {:caret$}^", "")?;
            }
        }
        self.help.iter().try_for_each(|help| write!(f, "\n   = help: {help}"))
    }
}

/// Every problem of one run, among them at least one error.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{}", .0.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n\n"))]
pub struct Diagnostics(Vec<Diagnostic>);

impl Diagnostics {
    /// Sorts `problems` by place and drops duplicates. Returns `Ok` if all of them are warnings.
    pub fn check(problems: Vec<Diagnostic>) -> Result<Vec<Diagnostic>, Self> {
        let mut problems: Vec<_> =
            indexmap::IndexSet::<_>::from_iter(problems).into_iter().collect();
        problems.sort_by_cached_key(|problem| {
            problem.location.as_ref().map(|place| (place.file.clone(), place.line, place.column))
        });
        if problems.iter().any(Diagnostic::is_error) { Err(Self(problems)) } else { Ok(problems) }
    }
}

impl std::ops::Deref for Diagnostics {
    type Target = [Diagnostic];

    fn deref(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(error: Diagnostic) -> Self {
        Self(vec![error])
    }
}

impl IntoIterator for Diagnostics {
    type Item = Diagnostic;
    type IntoIter = std::vec::IntoIter<Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl std::error::Error for Diagnostic {}
