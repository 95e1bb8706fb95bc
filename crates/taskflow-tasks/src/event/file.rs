//! An event as a file, whose name holds the hash of its content.

use std::borrow::Cow;

use serde::Deserialize;
use taskflow_schema::{Source, TaskId, Value, limits};

use super::hash::Hash;
use super::payload::Payload;
use super::record::{Record, Recorded, VERSION};

/// The size of the largest event file: a whole document, and its first line.
pub(crate) const MAX_FILE_BYTES: u64 = limits::DEFINITION_BYTES + (64 << 10);

/// The start and end of the comment on a document's first line, which holds its record and which
/// Markdown does not show.
const COMMENT: (&str, &str) = ("<!-- ", " -->\n");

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

impl EventFile {
    /// The hash and the file of `record`. For a document, the file is Markdown that holds `text` too.
    ///
    /// The record is one line. With a line for each key, two tasks' events are so alike that git
    /// takes one task's folder for a rename of the other's, and a stash or cherry-pick then
    /// conflicts.
    pub(crate) fn of(record: &Record, text: Option<&str>) -> (Hash, Self) {
        let (bytes, extension) = match text {
            // `>` is escaped, so that no name or branch can end the comment.
            Some(text) => {
                let line = Value::of(record).to_string().replace('>', "\\u003e");
                ([COMMENT.0, &line, COMMENT.1, text].concat(), "md")
            }
            None => (format!("{}\n", Value::of(record)), "json"),
        };
        let id = Hash::of(bytes.as_bytes());
        (id, Self { name: Self::name_of(record, id, extension), bytes: bytes.into_bytes() })
    }

    /// The name under which taskflow writes an event.
    pub(crate) fn name_of(record: &Record, id: Hash, extension: &str) -> String {
        let subject = record.payload.document().map_or(&*record.event, |doc| doc.name.as_str());
        format!("{:04}-{subject}-{id}.{extension}", record.depth)
    }

    /// The hash at the end of an event file's name.
    pub(crate) fn id_in(name: &str) -> Result<Hash, Damage> {
        let stem = name.strip_suffix(".json").or(name.strip_suffix(".md"));
        let is_plain = |stem: &&str| {
            stem.starts_with(|c: char| c.is_ascii_digit())
                && stem.len() <= 150
                && stem.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
        };
        stem.filter(is_plain)
            .and_then(|stem| stem[stem.bytes().rposition(|byte| byte == b'-')? + 1..].parse().ok())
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

    /// The record's JSON, and the document's text, which is empty for any other event.
    pub(crate) fn parts(&self) -> Result<(&str, &str), Damage> {
        let whole = str::from_utf8(&self.bytes).map_err(|_| Damage::Format)?;
        let document = whole.strip_prefix(COMMENT.0).and_then(|rest| rest.split_once(COMMENT.1));
        Ok(document.unwrap_or((whole, "")))
    }

    /// This file, if it is an event of `task`. One in a newer format is accepted too, so that
    /// readers can report that they cannot read it.
    pub(crate) fn accepted_for(self, task: &TaskId) -> Result<Self, Damage> {
        match self.event(task) {
            Ok(_) | Err(Damage::Newer(_)) => Ok(self),
            Err(damage) => Err(damage),
        }
    }

    /// The event in this file, which lies in the folder of `task`.
    pub(crate) fn event(&self, task: &TaskId) -> Result<Recorded, Damage> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }

        let (json, text) = self.parts()?;
        let record = serde_json::from_str::<Record>(json).ok();
        let Some(mut record) = record.filter(|record| (1..=VERSION).contains(&record.version))
        else {
            return Err(match serde_json::from_str(json) {
                Ok(Versioned { version }) if version > VERSION => Damage::Newer(version),
                _ => Damage::Format,
            });
        };
        if record.task != *task {
            return Err(Damage::Foreign(record.task));
        }
        record.payload = Payload::read(&record.event, json, text).map_err(|_| Damage::Format)?;
        Ok(Recorded { id: Self::id_in(&self.name)?, record })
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
