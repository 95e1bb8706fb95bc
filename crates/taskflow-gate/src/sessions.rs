//! What hooks remember of a session: that they saw it, and enough to tell a forced continuation
//! from a person's prompt.

use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};

use serde_json::Value;
use taskflow_schema::{Harness, PerHarness};

use crate::environment::{Environment, tells_session};
use crate::event::HookEvent;
use crate::notes::{Notes, digest};

/// How much of Copilot's transcript is searched for the end of a turn.
const TRANSCRIPT_BYTES: u64 = 8 << 20;

/// What a person does to have a harness run the project's hooks.
const TO_TRUST: PerHarness<&str> = PerHarness {
    claude: "start Claude Code in the project's top folder and trust it, with hooks enabled",
    cursor: "open the project's top folder in Cursor and trust the workspace",
    codex: "trust the project in Codex, and then taskflow's hook in `/hooks`",
    gemini: "start Gemini CLI in the project's top folder and trust it, with `/permissions`",
    copilot: "start Copilot in the project's folder and trust it",
    opencode: "start OpenCode in the project without `--pure`, so that it loads taskflow's plugin",
};

/// The session that an event belongs to.
pub(crate) struct Session<'a> {
    event: &'a HookEvent,
    notes: &'a Notes,
}

impl<'a> Session<'a> {
    /// Notes that a hook has seen it.
    pub(crate) fn seen(event: &'a HookEvent, notes: &'a Notes) -> Self {
        let name = seen_note(event.harness, &event.session);
        if !notes.has(&name) {
            notes.write(&name, "");
        }
        Self { event, notes }
    }

    /// Notes where Copilot's transcript will say whether a hook has forced another turn.
    pub(crate) fn end_turn(&self, transcript: &str) {
        let length = std::fs::metadata(transcript).map_or(0, |found| found.len());
        self.notes.write(&self.turn_note(), &format!("{length} {transcript}"));
    }

    /// Notes a prompt, and says whether a hook may have forced it. `command` is its text, if it is
    /// a command.
    pub(crate) fn may_be_forced(&self, command: Option<&str>) -> bool {
        let (name, notes) = (self.turn_note(), self.notes);
        match (self.event.harness, command) {
            (Harness::Copilot, Some(_)) => {
                notes.read(&name).is_some_and(|end| has_ended_freely(&end) != Some(true))
            }
            // A hook that keeps a model in a loop sends the last prompt again, and nothing shows it.
            (Harness::Gemini | Harness::Cursor, Some(command)) => {
                let this = digest([command]);
                let is_repeated = notes.read(&name).is_some_and(|last| last == this);
                if !is_repeated {
                    notes.write(&name, &this);
                }
                is_repeated
            }
            (Harness::Gemini | Harness::Cursor, None) => {
                notes.remove(&name);
                false
            }
            _ => false,
        }
    }

    fn turn_note(&self) -> String {
        format!("turn-{}", digest([self.event.harness.as_str(), &self.event.session]))
    }
}

/// Whether the answer to `event` is to hold the brief. Gemini CLI puts what a session's start gives
/// before the first prompt, where it keeps a command from expanding, so there that prompt gets it.
pub(crate) fn wants_brief(event: &HookEvent, notes: &Notes) -> bool {
    if event.harness != Harness::Gemini {
        return event.is_fresh && event.subagent.is_none();
    }
    let name = format!("briefed-{}", digest([&event.session]));
    if event.is_fresh {
        notes.remove(&name);
        return false;
    }
    !notes.has(&name) && notes.write(&name, "").is_some()
}

impl Environment<'_> {
    /// What a person must do before a typed command can open a gate, if this is the shell of an
    /// agent whose session no hook has seen.
    pub fn how_to_trust_hooks(self, notes: &Notes) -> Option<&'static str> {
        let is_unseen = |&harness: &Harness| match (harness, self.session(harness)) {
            // Only the plugin tells the shell its session.
            (Harness::OpenCode, session) => session.is_none(),
            (_, session) => !notes.has(&seen_note(harness, &session.unwrap_or_default())),
        };
        self.harnesses().find(is_unseen).map(|harness| TO_TRUST.of(harness))
    }

    /// Whether this is the shell of an agent whose plain commands for people are asked about.
    pub fn can_ask(self, notes: &Notes) -> bool {
        self.harnesses().eq([Harness::Claude]) && self.how_to_trust_hooks(notes).is_none()
    }
}

/// Where a shell cannot know its session, any session of the harness counts.
fn seen_note(harness: Harness, session: &str) -> String {
    format!("{harness}-{}", digest([if tells_session(harness) { session } else { "" }]))
}

/// Whether the hooks at the end of a turn let it end. Copilot writes its transcript a moment late,
/// so a prompt that follows at once finds no answer there, and a person's does.
#[expect(clippy::disallowed_methods, reason = "a transcript lies beyond any root")]
fn has_ended_freely(end: &str) -> Option<bool> {
    let (offset, path) = end.split_once(' ')?;
    std::fs::metadata(path).ok().filter(std::fs::Metadata::is_file)?;
    let mut file = std::fs::File::open(path).ok()?;
    file.seek(SeekFrom::Start(offset.parse().ok()?)).ok()?;
    let lines = BufReader::new(file.take(TRANSCRIPT_BYTES)).split(b'\n').map_while(Result::ok);
    let entries = lines.filter_map(|line| serde_json::from_slice::<Value>(&line).ok());
    let last = entries.filter(|entry| {
        let data = &entry["data"];
        data["hookType"] == "agentStop" && data["parentToolCallId"].is_null()
    });
    let last = last.last().filter(|entry| entry["type"] == "hook.end")?;
    Some(last["data"]["output"]["decision"] != "block")
}
