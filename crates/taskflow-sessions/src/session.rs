//! A session as its readers see it.

use std::fmt;
use std::time::{Duration, SystemTime};

use camino::Utf8PathBuf;
use serde::Serialize;
use taskflow_schema::Harness;

use crate::entry::{Activity, Entry};
use crate::process::Process;

/// A session that has shown no sign of life for this long is taken to be dead.
pub const SILENCE: Duration = Duration::from_secs(60 * 60);

/// Whether more than `age` has passed since `time`.
pub fn is_older(time: SystemTime, age: Duration) -> bool {
    time.elapsed().is_ok_and(|passed| passed > age)
}

/// One conversation with a model in a harness, with its subagents.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Session {
    /// The harness's id for it.
    pub id: String,
    /// Its harness.
    pub harness: Harness,
    /// The top of the worktree in which it was last seen.
    pub worktree: Utf8PathBuf,
    /// What it does now.
    pub state: State,
    /// The last tool that its model called.
    pub tool: Option<String>,
    /// The file that this tool read or wrote.
    pub file: Option<String>,
    /// When it was last seen, in RFC 3339 and UTC.
    pub time: String,
    /// When it last did something other than end.
    #[serde(skip)]
    pub active: SystemTime,
    /// When its model last called a tool.
    #[serde(skip)]
    pub called_tool: Option<SystemTime>,
    #[serde(skip)]
    pub(crate) process: Option<Process>,
}

/// What a session does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum State {
    /// The harness waits for a person to permit a call.
    Waiting,
    /// The model is at work.
    Working,
    /// The model has ended its turn, or has been silent for an hour.
    Idle,
    /// The session is over, or has lost its process.
    Ended,
}

impl Session {
    /// The session of `entries`, which come newest first. One that only ever ended is none.
    pub(crate) fn of(entries: impl Iterator<Item = Entry>) -> Option<Self> {
        let mut entries = entries.peekable();
        let last = entries.peek()?.clone();
        let active = entries.find(|entry| entry.activity != Activity::Ended)?;
        let call = [active.clone()].into_iter().chain(entries).find(Entry::is_tool);
        let called_tool = call.as_ref().map(|entry| entry.time);
        let (tool, file) = match call.map(|entry| entry.activity) {
            Some(Activity::Tool { name, file }) => (Some(name), file),
            _ => (None, None),
        };
        let mut session = Self {
            id: last.id,
            harness: last.harness,
            worktree: active.worktree,
            state: match last.activity {
                Activity::Working | Activity::Tool { .. } => State::Working,
                Activity::Waiting => State::Waiting,
                Activity::Started | Activity::Replaced | Activity::Idle => State::Idle,
                Activity::Ended => State::Ended,
            },
            tool,
            file,
            time: format!("{:.0}", jiff::Timestamp::try_from(last.time).ok()?),
            active: active.time,
            called_tool,
            process: last.process,
        };
        session.check_pulse();
        Some(session)
    }

    /// Brings `state` up to the present, for what no hook can tell.
    pub fn check_pulse(&mut self) {
        if self.state != State::Ended && self.process.as_ref().is_some_and(Process::is_gone) {
            self.state = State::Ended;
        } else if self.state == State::Working && self.is_over(self.active) {
            self.state = State::Idle;
        }
    }

    /// Whether it has ended, or has been silent for an hour that began no earlier than `since`.
    pub fn is_over(&self, since: SystemTime) -> bool {
        self.state == State::Ended || is_older(self.active.max(since), SILENCE)
    }
}

/// The name that JSON has for it.
impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
