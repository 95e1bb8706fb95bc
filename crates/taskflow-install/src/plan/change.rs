//! One line of a plan, and its diff.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use serde::Serialize;
use serde::ser::SerializeStruct;
use taskflow_schema::secrets::{FileKind, MaskedText};
use taskflow_schema::{DefinitionId, Diagnostic, ProjectPath, Value, with_lf};

use crate::content::Content;
use crate::diff::masked_diff;
use crate::digest::Digest;
use crate::manifest::Record;
use crate::passages::{Passage, differing};

/// Larger files would take long to compare, and nobody reads the result.
const MAX_DIFFED_BYTES: usize = 1 << 20;

/// One difference between the disk and the definitions, and what is to be done about it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Change {
    /// What is to be done.
    pub action: Action,
    /// The file.
    pub path: ProjectPath,
    /// The entry, in a file that is shared with the user.
    pub entry: Option<String>,
    /// The definition that wants it, or wanted it.
    pub owner: Option<DefinitionId>,
    /// Where a copy of the file is saved first.
    pub backup: Option<ProjectPath>,
    /// For a conflict, its cause and the way out.
    pub conflict: Option<Diagnostic>,
    pub(crate) before: Option<Content>,
    pub(crate) after: Option<Content>,
    /// Whether it compares two versions of the definitions, and not the disk with them.
    pub(crate) is_preview: bool,
    /// The blocks of the prompt that it writes, if it writes one.
    pub(crate) passages: Option<Arc<Vec<Passage>>>,
}

/// What a plan does about one file or entry.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Action {
    /// Writes something new.
    Create,
    /// Brings a managed file or entry up to date.
    Update,
    /// Writes again what has gone missing.
    Restore,
    /// Records something that is already there.
    Adopt,
    /// Overwrites something of the user's, under `--force`, after saving a copy.
    Replace,
    /// Removes what nothing wants any more.
    Remove,
    /// Puts back the user's content that `--force` once replaced.
    PutBack,
    /// Leaves something in place and stops managing it.
    Release,
    /// Writes nothing, and stops the whole plan.
    Conflict,
}

impl Change {
    /// A change with no diff, to a file that no definition owns.
    pub fn new(action: Action, path: ProjectPath) -> Self {
        Self {
            action,
            path,
            entry: None,
            owner: None,
            backup: None,
            conflict: None,
            before: None,
            after: None,
            is_preview: false,
            passages: None,
        }
    }

    /// Returns the change that takes the file at `path` from the bytes `before` to the bytes
    /// `after`.
    pub fn of_file(path: ProjectPath, before: Option<Arc<[u8]>>, after: Option<Arc<[u8]>>) -> Self {
        Self::between(path, before.map(Content::File), after.map(Content::File))
    }

    /// Returns the update of the file at `path`, which has `found` on the disk, to `wanted`.
    pub fn update(path: ProjectPath, found: Arc<[u8]>, wanted: Arc<[u8]>) -> Self {
        Self { is_preview: false, ..Self::of_file(path, Some(found), Some(wanted)) }
    }

    pub(crate) fn between(
        path: ProjectPath,
        before: Option<Content>,
        after: Option<Content>,
    ) -> Self {
        let action = match (&before, &after) {
            (None, _) => Action::Create,
            (_, None) => Action::Remove,
            _ => Action::Update,
        };
        Self { before, after, is_preview: true, ..Self::new(action, path) }
    }

    /// The file, with the entry in brackets if there is one.
    pub fn subject(&self) -> String {
        let Some(entry) = &self.entry else { return self.path.to_string() };
        format!("{} ({entry})", self.path)
    }

    /// A unified diff from the disk to the definitions, with secrets masked, if any content changes.
    pub fn diff(&self) -> Option<String> {
        if self.before == self.after {
            return None;
        }
        let subject = self.subject();
        let [before, after] = [&self.before, &self.after].map(|side| {
            side.as_ref().map_or(Some(MaskedText::default()), |it| it.read(&self.path))
        });
        let Some((before, after)) = before.zip(after) else {
            return Some(format!("{subject} is binary or too large to compare.\n"));
        };
        if before.real() == after.real() {
            return Some(format!(
                "{subject} differs only in a comment, its line ends or its encoding.\n"
            ));
        }
        let sides = if self.is_preview { ["before", "after"] } else { ["on disk", "wanted"] };
        let [old, new] = sides.map(|side| format!("{subject} ({side})"));
        Some(masked_diff(before, after, [&old, &new]))
    }

    /// The definitions whose text in this prompt differs from what the disk has.
    pub fn authors(&self) -> impl Iterator<Item = &DefinitionId> {
        self.differing_passages().into_iter().map(|passage| &passage.author)
    }

    pub(super) fn differing_passages(&self) -> Vec<&Passage> {
        let Some(passages) = &self.passages else { return Vec::new() };
        let [found, wanted] = [&self.before, &self.after].map(|it| it.as_ref()?.read(&self.path));
        match found.zip(wanted) {
            Some((found, wanted)) => differing(passages, found.real(), wanted.real()),
            None => passages.iter().collect(),
        }
    }

    /// The hash of what it would write, which tells apart two changes that are masked alike.
    pub fn wanted_digest(&self) -> Option<Digest> {
        self.after.as_ref().map(Content::digest)
    }

    /// A change with no diff yet, to what `record` is about.
    pub(super) fn of_record(action: Action, record: &Record) -> Self {
        let entry = record.entry.as_ref().map(ToString::to_string);
        Self { entry, owner: record.owner.clone(), ..Self::new(action, record.path.clone()) }
    }
}

impl Content {
    fn read(&self, path: &ProjectPath) -> Option<MaskedText> {
        let (kind, text) = match self {
            Self::File(bytes) if bytes.len() > MAX_DIFFED_BYTES || bytes.contains(&0) => {
                return None;
            }
            Self::File(bytes) => {
                (FileKind::of_written(path.as_str()), String::from_utf8_lossy(bytes))
            }
            Self::Entry(Value::String(text)) => (FileKind::PROSE, Cow::Owned(format!("{text}\n"))),
            Self::Entry(value) => {
                (FileKind::ENTRY, Cow::Owned(format!("{:#}\n", value.canonical())))
            }
        };
        Some(kind.read(&with_lf(&text)))
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Value::of(self).as_str().unwrap_or_default())
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:<8} {}", self.action, self.subject())?;
        if self.action == Action::Release {
            f.write_str(" (it stays, and taskflow stops managing it)")?;
        }
        self.backup.iter().try_for_each(|backup| write!(f, " (copy in {backup})"))
    }
}

/// Writes `action`, `path`, `entry`, `owner`, `backup`, `conflict` and `diff`. Outside a preview,
/// only a change to existing content has a `diff`.
impl Serialize for Change {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Change", 7)?;
        fields.serialize_field("action", &self.action)?;
        fields.serialize_field("path", &self.path)?;
        fields.serialize_field("entry", &self.entry)?;
        fields.serialize_field("owner", &self.owner)?;
        fields.serialize_field("backup", &self.backup)?;
        fields.serialize_field("conflict", &self.conflict)?;
        let has_diff = self.is_preview || (self.before.is_some() && self.after.is_some());
        fields.serialize_field("diff", &has_diff.then(|| self.diff()).flatten())?;
        fields.end()
    }
}
