//! The question that a person is being asked, and what a yes is good for.
//!
//! No hook is told the answer. A yes shows in that the call happens, so the question leaves a note
//! that only this very call can use, once.

use std::ffi::OsString;

use crate::event::{Call, HookEvent};
use crate::notes::{Notes, digest};

const NOTE: &str = "asked-";
const FLAG: &str = "--permit=";

/// The one open question of a session, or of a subagent in it.
pub(crate) struct Question<'a> {
    notes: &'a Notes,
    name: String,
}

impl<'a> Question<'a> {
    pub(crate) fn of(event: &HookEvent, notes: &'a Notes) -> Self {
        let asker = [event.session.as_str(), event.subagent.as_deref().unwrap_or_default()];
        Self { notes, name: format!("{NOTE}{}", digest(asker)) }
    }

    /// Forgets it. If its note is still there at the next call, the answer was no.
    pub(crate) fn close(&self) {
        self.notes.remove(&self.name);
    }

    /// Gives the last argument with which `taskflow` runs `arguments` as a person's command. Only
    /// the call that is asked about gets it: the note holds a hash.
    pub(crate) fn about_command(&self, arguments: &[String]) -> Option<String> {
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).ok()?;
        let flag = format!("{FLAG}{}", digest([secret]));
        self.notes.write(&self.name, &digest(arguments.iter().chain([&flag])))?;
        Some(flag)
    }

    pub(crate) fn about_invocation(&self, call: &Call, id: &str) {
        self.notes.write(&self.name, &invocation(call, id));
    }

    /// Whether it was about this invocation. If so, it is used up.
    pub(crate) fn settles(&self, call: &Call, id: &str) -> bool {
        use_up(self.notes, &self.name, &invocation(call, id))
    }
}

/// A command line's claim that a person has said yes to it.
#[derive(Debug)]
pub struct Permit(String);

impl Permit {
    /// Takes the permit off the end of a program's `arguments`, which begin with its name.
    pub fn take_from(arguments: &mut Vec<OsString>) -> Option<Self> {
        let (_, given) = arguments.split_first()?;
        given.last()?.to_str()?.strip_prefix(FLAG)?;
        let permit = Self(digest(given.iter().map(|word| word.as_encoded_bytes())));
        arguments.pop();
        Some(permit)
    }

    /// Whether a hook issued it for these arguments. If so, it is used up.
    pub fn redeem(self, notes: &Notes) -> bool {
        notes.names().iter().any(|name| name.starts_with(NOTE) && use_up(notes, name, &self.0))
    }
}

fn invocation(call: &Call, id: &str) -> String {
    digest([id, &call.command, &call.task])
}

fn use_up(notes: &Notes, name: &str, text: &str) -> bool {
    notes.read(name).is_some_and(|found| found == text) && notes.remove(name)
}
