//! What a hook has seen, and the line that is kept of it.

use std::time::SystemTime;

use camino::{Utf8Path, Utf8PathBuf};
use serde::{Deserialize, Serialize};
use taskflow_schema::Harness;

use crate::process::Process;

/// The length of the longest id, name or path that is kept.
const MAX_CHARS: usize = 300;

/// A sign of life from a session.
#[derive(Debug, Clone, Copy)]
pub struct Sighting<'a> {
    /// Its harness.
    pub harness: Harness,
    /// The harness's id for it.
    pub session: &'a str,
    /// What it does.
    pub activity: &'a Activity,
    /// The id of the harness's process, if the hook was told that.
    pub process: Option<u32>,
}

/// What a session does.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Activity {
    /// It has begun, and waits for its first prompt.
    Started,
    /// The same, in the place of the session that its process had before.
    Replaced,
    /// The model has a prompt.
    Working,
    /// The model calls a tool, or has called it.
    Tool {
        /// The tool.
        name: String,
        /// The file that it reads or writes.
        file: Option<String>,
    },
    /// The harness asks a person for a permission.
    Waiting,
    /// The model has ended its turn.
    Idle,
    /// The session is over.
    Ended,
}

/// Each line says all of this, so that a reader needs only the last few.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub(crate) id: String,
    pub(crate) harness: Harness,
    pub(crate) worktree: Utf8PathBuf,
    pub(crate) process: Option<Process>,
    pub(crate) activity: Activity,
    pub(crate) time: SystemTime,
}

impl Entry {
    pub(crate) fn of(seen: Sighting<'_>, worktree: &Utf8Path, time: SystemTime) -> Self {
        let clipped = |text: &str| text.chars().take(MAX_CHARS).collect();
        Self {
            id: clipped(seen.session),
            harness: seen.harness,
            worktree: worktree.to_owned(),
            process: seen.process.and_then(Process::with_id),
            activity: match seen.activity {
                Activity::Tool { name, file } => {
                    Activity::Tool { name: clipped(name), file: file.as_deref().map(clipped) }
                }
                other => other.clone(),
            },
            time,
        }
    }

    /// The entries in a session's file, the newest first. A damaged line is dropped.
    pub(crate) fn all_in(bytes: &[u8]) -> impl Iterator<Item = Self> {
        bytes.rsplit(|byte| *byte == b'\n').flat_map(serde_json::from_slice)
    }

    /// It starts with the line break, so that a line which was cut short cannot spoil it.
    pub(crate) fn line(&self) -> String {
        serde_json::to_string(self).map(|json| format!("\n{json}")).unwrap_or_default()
    }

    pub(crate) fn is_tool(&self) -> bool {
        matches!(self.activity, Activity::Tool { .. })
    }
}
