//! The format of an event's file. Every later version of taskflow must be able to read it.
//!
//! A later taskflow may add keys and kinds of event without a new `version`, provided that a reader
//! which skips them still gets a task's status, turn and gates right.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use sha2::{Digest, Sha256};
use taskflow_schema::{
    AgentId, CheckName, DefinitionId, DocName, FlowId, Source, StatusId, TaskId, Value, limits,
};

use crate::EventKind;

/// The version of this format.
pub(crate) const VERSION: u32 = 1;

/// The size of the largest event file: a whole document, and its first line.
pub(crate) const MAX_FILE_BYTES: u64 = limits::DEFINITION_BYTES + (64 << 10);

/// The start and end of the comment on a document's first line, which holds its record and which
/// Markdown does not show.
const COMMENT: (&str, &str) = ("<!-- ", " -->\n");

/// The first 80 bits of the SHA-256 of a file, which are also the end of the file's name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Hash(u128);

/// What an event's file says.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Record {
    pub(crate) version: u32,
    /// The kind, which may be one that this version of taskflow does not know.
    pub(crate) event: String,
    /// The task's folder.
    pub(crate) task: TaskId,
    /// The hash of the task's first event, which tells two tasks in one folder apart. `None` in the
    /// first event itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) root: Option<Hash>,
    /// The latest events that its writer knew.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) follows: Vec<Hash>,
    /// One more than the depth of any event that it follows, so that it sorts after those.
    pub(crate) depth: u32,
    /// The task's flow and status after this event, for a reader that lacks the earlier events.
    pub(crate) flow: FlowId,
    pub(crate) status: StatusId,
    #[serde(flatten)]
    pub(crate) details: Details,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) user: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) branch: Option<String>,
    /// The key is placed here to break up the text that all events have in common: see
    /// [`Self::to_file`].
    pub(crate) time: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) commit: Option<String>,
    /// A hash of the worktree's path. It keeps two worktrees from writing the same file, whose
    /// untracked copy would block a merge.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) checkout: Option<Hash>,
    /// The ids that the flow and the agent had before a rename, for a branch that lacks the rename.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) formerly: Vec<DefinitionId>,
}

/// The keys that only some kinds of event have.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Details {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) agent: Option<AgentId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) from: Option<StatusId>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) changes_flow: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) ends_claim: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) note: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) priority: Option<u8>,
    /// Empty text takes the owner away.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) owner: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) add: Option<Box<Lists>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) remove: Option<Box<Lists>>,
    /// Whom a claim is for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) name: Option<String>,
    /// The name of the folder of the worktree that a claim is for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) worktree: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) doc: Option<DocName>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) check: Option<Box<CheckRun>>,
}

/// Members that an event adds to a task's lists, or takes from them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Lists {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) labels: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) links: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) after: Vec<TaskKey>,
}

/// Identifies one task, even if another task was created independently under the same id.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct TaskKey {
    /// Its folder.
    pub(crate) task: TaskId,
    pub(crate) root: Hash,
}

/// One run of a check.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct CheckRun {
    pub(crate) name: CheckName,
    pub(crate) passed: bool,
    /// A hash of the command, and one of the working tree's content as the run began.
    pub(crate) command: Hash,
    pub(crate) content: Hash,
    /// Whether the content had changed by the end of the run, which then proves nothing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) disturbed: bool,
}

/// An event as it was read.
#[derive(Debug, Clone)]
pub(crate) struct Stored {
    pub(crate) id: Hash,
    /// `None` for a kind that is skipped.
    pub(crate) kind: Option<EventKind>,
    pub(crate) record: Record,
    /// A document's text.
    pub(crate) text: Option<String>,
}

/// A file of a task's `events/`, with LF line ends.
#[derive(Debug, Clone)]
pub(crate) struct EventFile {
    pub(crate) name: String,
    pub(crate) bytes: Vec<u8>,
}

/// Why a file holds no event of its task.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Damage {
    #[error("its name is not an event's")]
    Name,
    #[error("it has git's conflict markers")]
    Conflict,
    #[error("it was edited or cut short, so that it no longer matches the hash in its name")]
    Content,
    #[error("it is not in the format of an event")]
    Format,
    #[error("it belongs to the task `{0}`")]
    Foreign(TaskId),
    #[error("it has format version {0}, and this taskflow reads up to {VERSION}")]
    Newer(u32),
    #[error("it cannot be read: {0}")]
    Unreadable(String),
}

impl Record {
    /// The event's hash and its file. For a document, the file is Markdown that holds `text` too.
    ///
    /// The record is one line. With a line for each key, two tasks' events are so alike that git
    /// takes one task's folder for a rename of the other's, and a stash or cherry-pick then
    /// conflicts.
    pub(crate) fn to_file(&self, text: Option<&str>) -> (Hash, EventFile) {
        let (bytes, extension) = match text {
            // `>` is escaped, so that no name or branch can end the comment.
            Some(text) => {
                let line = Value::of(self).to_string().replace('>', "\\u003e");
                ([COMMENT.0, &line, COMMENT.1, text].concat(), "md")
            }
            None => (format!("{}\n", Value::of(self)), "json"),
        };
        let id = Hash::of(bytes.as_bytes());
        let subject = self.details.doc.as_ref().map_or(self.event.as_str(), DocName::as_str);
        let name = format!("{:04}-{subject}-{id}.{extension}", self.depth);
        (id, EventFile { name, bytes: bytes.into_bytes() })
    }
}

impl EventFile {
    /// The hash at the end of an event file's name.
    pub(crate) fn id_in(name: &str) -> Result<Hash, Damage> {
        let stem = name.strip_suffix(".json").or(name.strip_suffix(".md"));
        let is_plain = |stem: &&str| {
            stem.starts_with(|c: char| c.is_ascii_digit())
                && stem.len() <= 150
                && stem.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
        };
        stem.filter(is_plain)
            .and_then(|stem| stem.rsplit('-').next()?.parse().ok())
            .ok_or(Damage::Name)
    }

    /// A copy of this file, whose hash is `id`, under a name that `salt` makes unique.
    pub(crate) fn copy(&self, id: Hash, salt: Hash) -> Self {
        let (head, tail) = self.name.rsplit_once('-').unwrap_or_default();
        let head = head.split("-copy-").next().unwrap_or(head);
        let extension = tail.rsplit('.').next().unwrap_or(tail);
        let name = format!("{head:.100}-copy-{:.8}-{id}.{extension}", salt.to_string());
        Self { name, bytes: self.bytes.clone() }
    }

    /// Checks `bytes` against the hash in `name`, and returns the file as it was first written.
    /// Changed line ends and JSON spacing are undone.
    pub(crate) fn verified(name: &str, bytes: Vec<u8>) -> Result<Self, Damage> {
        let id = Self::id_in(name)?;
        if Hash::of(&bytes) == id {
            return Ok(Self { name: name.to_owned(), bytes });
        }
        let source = Source::decode(name, &bytes).map_err(|_| Damage::Content)?;
        let reprinted = || Some(format!("{}\n", source.json().ok()?));
        let is_it = |text: &String| Hash::of(text.as_bytes()) == id;
        match Some(source.text_with_lf()).filter(is_it).or_else(|| reprinted().filter(is_it)) {
            Some(text) => Ok(Self { name: name.to_owned(), bytes: text.into_bytes() }),
            None if source.text().lines().any(|line| line.starts_with("<<<<<<<")) => {
                Err(Damage::Conflict)
            }
            None => Err(Damage::Content),
        }
    }

    /// The event in this file, which lies in the folder of `task`.
    pub(crate) fn event(&self, task: &TaskId) -> Result<Stored, Damage> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }

        let whole = str::from_utf8(&self.bytes).map_err(|_| Damage::Format)?;
        let document = whole.strip_prefix(COMMENT.0).and_then(|rest| rest.split_once(COMMENT.1));
        let (json, text) = document.map_or((whole, None), |(json, text)| (json, Some(text)));
        let record = serde_json::from_str::<Record>(json).ok();
        let Some(record) = record.filter(|record| record.version == VERSION) else {
            return Err(match serde_json::from_str(json) {
                Ok(Versioned { version }) if version > VERSION => Damage::Newer(version),
                _ => Damage::Format,
            });
        };
        if record.task != *task {
            return Err(Damage::Foreign(record.task));
        }
        let (id, kind) = (Self::id_in(&self.name)?, EventKind::named(&record.event));
        Ok(Stored { id, kind, record, text: text.map(str::to_owned) })
    }
}

impl Stored {
    pub(crate) fn is(&self, kind: EventKind) -> bool {
        self.kind == Some(kind)
    }

    pub(crate) fn sets_status(&self) -> bool {
        self.kind.is_some_and(EventKind::sets_status)
    }

    /// The hash of the first event of its task.
    pub(crate) fn root(&self) -> Hash {
        self.record.root.unwrap_or(self.id)
    }
}

/// `text` without carriage returns at the ends of lines. After a CRLF checkout those could not be
/// told from git's, and the hash would not match.
pub(crate) fn with_lf(text: &str) -> Cow<'_, str> {
    if !text.contains('\r') {
        return text.into();
    }
    let lines = text.split_inclusive('\n').flat_map(|line| match line.strip_suffix('\n') {
        Some(content) => [content.trim_end_matches('\r'), "\n"],
        None => [line, ""],
    });
    lines.collect::<String>().into()
}

impl Hash {
    const DIGITS: usize = 20;

    pub(crate) fn of(bytes: &[u8]) -> Self {
        let digest = Sha256::digest(bytes);
        Self(digest[..Self::DIGITS / 2].iter().fold(0, |bits, byte| bits << 8 | u128::from(*byte)))
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{:01$x}", self.0, Self::DIGITS))
    }
}

impl FromStr for Hash {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let bits = u128::from_str_radix(text, 16).ok().filter(|_| text.len() == Self::DIGITS);
        bits.map(Self).ok_or("expected 20 hexadecimal digits")
    }
}

impl Serialize for Hash {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Hash {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
