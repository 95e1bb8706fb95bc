//! Everything that can be done to a task, and who may do it.

use taskflow_git::{Change, CommitId};
use taskflow_schema::{Code, Diagnostic, Hint, Subcommand, Suggestion, hint};

use crate::error::TaskError;
use crate::event::CheckRun;
use crate::request::{Advance, Consent, NewTask, Place, Set, Start, TaskEdit};

/// Who is calling.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Actor {
    /// A person, or a script of theirs.
    #[default]
    Person,
    /// A shell that a harness started for its model. It may do all but what is
    /// [for people](Verb::for_people).
    Agent,
    /// A model that calls a tool of the MCP server. Its harness never sees what such a call starts,
    /// so it may run no check, and reach no remote but those of the config and of git's settings.
    McpAgent,
}

/// Declares [`Command`], and [`Verb`] with a variant for each of its own.
macro_rules! commands {
    ($($(#[$doc:meta])* $variant:ident = $name:literal { $($fields:tt)* })*) => {
        /// A change to a task. [`Tasks::apply`](crate::Tasks::apply) carries it out.
        ///
        /// It is exhaustive on purpose: a shell that lacks an entry for a new command must not
        /// compile. A program that wants no such break calls the methods of `Tasks`.
        #[derive(Debug, Clone)]
        #[allow(missing_docs, reason = "each variant explains its fields; `id` names the task")]
        pub enum Command<'a> {
            $($(#[$doc])* $variant { $($fields)* },)*
        }

        /// A [`Command`] without its arguments.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Verb {
            $($(#[$doc])* $variant,)*
        }

        impl Verb {
            /// All of them.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// Its name in every shell.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }

        impl Command<'_> {
            /// Which command it is.
            pub fn verb(&self) -> Verb {
                match self {
                    $(Self::$variant { .. } => Verb::$variant,)*
                }
            }
        }
    };
}

commands! {
    /// Opens a task at its flow's first status.
    New = "new" { task: NewTask<'a> }
    /// Changes a task's description. An order in which it would wait for itself is refused.
    Edit = "edit" { id: &'a str, edit: TaskEdit<'a> }
    /// Adds a remark to the history.
    Note = "note" { id: &'a str, text: &'a str }
    /// Asks a person, with `options` to choose from. The task makes no move until it is answered.
    Ask = "ask" { id: &'a str, text: &'a str, options: &'a [&'a str] }
    /// Answers the oldest open question, or advises a task that has used up its tries.
    Answer = "answer" { id: &'a str, text: &'a str }
    /// Makes a remark on a `line` of the file at `path`.
    Comment = "comment" { id: &'a str, path: &'a str, line: u32, text: &'a str }
    /// Answers the comment with this `number`.
    Resolve = "resolve" { id: &'a str, number: u32, note: &'a str }
    /// Claims a task. Without `id`, it is the most urgent one that `agent`, or any agent, can take.
    Start = "start" { id: Option<&'a str>, agent: Option<&'a str>, start: Start<'a> }
    /// Ends a claim. Ending another worktree's needs `force`.
    Stop = "stop" { id: &'a str, force: bool }
    /// Stores `text` as a new version of the document `name`.
    Doc = "doc" { id: &'a str, name: &'a str, text: &'a str }
    /// Makes one of an agent's moves, once the evidence for the new status is there.
    Advance = "advance" { id: &'a str, advance: Advance<'a> }
    /// Records a run of a check, which only [`Tasks::verify`](crate::Tasks::verify) can make.
    Verify = "verify" { id: &'a str, run: &'a FinishedCheck }
    /// Opens the gate of `agent`, or the only one that is waiting, and approves the task's commit.
    /// `how` becomes the event's note.
    Approve = "approve" { id: &'a str, agent: Option<&'a str>, how: &'a str, consent: Consent<'a> }
    /// Records a step of a landing, which only [`Tasks::land`](crate::Tasks::land) can take.
    Land = "land" { id: &'a str, step: &'a LandingStep }
    /// Says no at a gate, and sends the task back with `note`.
    Reject = "reject" { id: &'a str, note: &'a str }
    /// Sets any status.
    Set = "set" { id: &'a str, set: Set<'a> }
    /// Cancels a task, so that it cannot move and blocks no other.
    Cancel = "cancel" { id: &'a str, note: Option<&'a str> }
    /// Takes a cancellation back.
    Reopen = "reopen" { id: &'a str, note: Option<&'a str> }
    /// Removes a task for good, in every clone that gets the event. Its files stay.
    Remove = "remove" { id: &'a str }
    /// Deletes the text of the document `name`, in every clone that gets the event.
    Purge = "purge" { id: &'a str, name: &'a str }
}

/// A run of a check, with the content that it ran on.
#[derive(Debug, Clone)]
pub struct FinishedCheck(pub(crate) CheckRun);

/// What has become of a task's change on its way to the base branch.
#[derive(Debug, Clone)]
pub struct LandingStep(pub(crate) Progress);

#[derive(Debug, Clone)]
pub(crate) enum Progress {
    /// Nothing yet. It is refused unless the task may land.
    Asked,
    /// `land` puts `change` on the base, as the commit `at`.
    Merged { change: Change, at: CommitId },
    /// The base has had `change` since the commit `at`.
    Noticed { change: Change, at: CommitId },
    /// The branch is pushed. `advice` says where to merge it.
    Proposed { advice: String },
    /// `change` could not land, for `cause`. `log` becomes the document `landing`.
    Failed { change: Change, cause: String, log: String },
}

impl<'a> Command<'a> {
    /// The task that it names.
    pub fn task(&self) -> Option<&'a str> {
        match *self {
            Self::New { .. } => None,
            Self::Start { id, .. } => id,
            Self::Edit { id, .. }
            | Self::Note { id, .. }
            | Self::Ask { id, .. }
            | Self::Answer { id, .. }
            | Self::Comment { id, .. }
            | Self::Resolve { id, .. }
            | Self::Stop { id, .. }
            | Self::Doc { id, .. }
            | Self::Advance { id, .. }
            | Self::Verify { id, .. }
            | Self::Approve { id, .. }
            | Self::Land { id, .. }
            | Self::Purge { id, .. }
            | Self::Reject { id, .. }
            | Self::Set { id, .. }
            | Self::Cancel { id, .. }
            | Self::Reopen { id, .. }
            | Self::Remove { id } => Some(id),
        }
    }

    /// Whether it puts a worktree on the task's branch.
    pub(crate) fn seats(&self) -> bool {
        matches!(self, Self::Start { start, .. } if start.place != Place::Here)
    }

    /// Whether it takes something out of what is shared. It is then recorded before anything is
    /// sent, since what it takes out may never have left this clone.
    pub(crate) fn erases(&self) -> bool {
        matches!(self, Self::Remove { .. } | Self::Purge { .. })
    }

    /// Whether it overrides someone's claim.
    pub(crate) fn is_forced(&self) -> bool {
        matches!(
            self,
            Self::Start { start: Start { force: true, .. }, .. } | Self::Stop { force: true, .. }
        )
    }
}

impl Verb {
    /// The verb with this [`name`](Self::name).
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|verb| verb.name() == name)
    }

    /// What it does, if that is a person's decision. No other code lists what is for people.
    pub fn for_people(self, is_forced: bool) -> Option<&'static str> {
        match self {
            Self::Approve => Some("opening a gate"),
            Self::Reject => Some("answering at a gate"),
            Self::Set => Some("setting a status outside the flow"),
            Self::Cancel | Self::Reopen | Self::Remove => Some("ending or reopening a task"),
            Self::Purge => Some("purging a document"),
            Self::Start | Self::Stop => is_forced.then_some("overriding a claim"),
            Self::New
            | Self::Edit
            | Self::Note
            | Self::Ask
            | Self::Answer
            | Self::Comment
            | Self::Resolve
            | Self::Doc
            | Self::Advance
            | Self::Verify
            | Self::Land => None,
        }
    }

    /// Whether it takes work or hands it on, and so syncs with the config's `taskRemote`.
    pub(crate) fn syncs(self) -> bool {
        !matches!(self, Self::Note | Self::Doc | Self::Verify | Self::Resolve)
    }

    /// The command line that does it, up to and with `arguments`.
    pub fn command_line(self, arguments: &str) -> Suggestion {
        match self {
            Self::Advance => Subcommand::Advance.with(arguments),
            Self::Verify => Subcommand::Verify.with(arguments),
            Self::Land => Subcommand::Land.with(arguments),
            Self::Approve => Subcommand::Approve.with(arguments),
            Self::Reject => Subcommand::Reject.with(arguments),
            Self::New
            | Self::Edit
            | Self::Note
            | Self::Ask
            | Self::Answer
            | Self::Comment
            | Self::Resolve
            | Self::Start
            | Self::Stop
            | Self::Doc
            | Self::Set
            | Self::Cancel
            | Self::Reopen
            | Self::Purge
            | Self::Remove => {
                Subcommand::Task.with(format!("{} {arguments}", self.name()).trim_end())
            }
        }
    }
}

impl Actor {
    /// What `verb` does, if this actor must leave that to a person.
    pub fn must_leave(self, verb: Verb, is_forced: bool) -> Option<&'static str> {
        match (self, verb) {
            (Self::Person, _) => None,
            (Self::McpAgent, Verb::Verify) => Some("running a check"),
            (Self::McpAgent, Verb::Land) => Some("landing, which runs the checks,"),
            (Self::Agent | Self::McpAgent, _) => verb.for_people(is_forced),
        }
    }

    /// Refuses what this actor must leave to a person, and says what that person can run.
    pub fn may(self, verb: Verb, id: Option<&str>, is_forced: bool) -> Result<(), TaskError> {
        let Some(what) = self.must_leave(verb, is_forced) else { return Ok(()) };
        let id = id.and_then(|id| shlex::try_quote(id).ok()).unwrap_or("ID".into());
        let rest = match verb {
            Verb::Reject => " --note TEXT",
            Verb::Set => " STATUS",
            Verb::Purge => " NAME",
            Verb::Start | Verb::Stop => " --force",
            _ => "",
        };
        let other_ways = match verb {
            Verb::Approve => hint![
                " They can also approve in the page (",
                Subcommand::Ui,
                "), or type the next agent's command in the chat."
            ],
            Verb::Reject => hint![" They can also do that in the page (", Subcommand::Ui, ")."],
            _ => Hint::default(),
        };
        let in_chat = " In Claude Code, that command with no pipe or redirection asks them.";
        Err(self.refusal(what, verb.command_line(&format!("{id}{rest}")), other_ways.then(in_chat)))
    }

    /// Refuses to serve the page to an agent, which could approve with the token in its address.
    pub fn may_serve_page(self) -> Result<(), TaskError> {
        let what = "opening the page, in which gates are opened,";
        match self {
            Self::Person => Ok(()),
            _ => Err(self.refusal(what, Subcommand::Ui.with(""), Hint::default())),
        }
    }

    /// Refuses `taskflow task` with these `arguments` to an actor that may not use the network.
    pub fn may_use_network(self, arguments: &str) -> Result<(), TaskError> {
        let command = Subcommand::Task.with(arguments);
        match self {
            Self::McpAgent => Err(self.refusal("using the network", command, Hint::default())),
            Self::Person | Self::Agent => Ok(()),
        }
    }

    /// Refuses to an agent the landing of a task that is finished, which no approval covers.
    pub(crate) fn may_land_finished(self, id: &str) -> Result<(), TaskError> {
        let what = "landing a finished task that nobody has approved";
        match self {
            Self::Person => Ok(()),
            _ => Err(self.refusal(what, Subcommand::Land.with(id), Hint::default())),
        }
    }

    fn refusal(self, what: &str, command: Suggestion, other_ways: Hint) -> TaskError {
        let (cause, help) = match self {
            Self::McpAgent => {
                ("so this server refuses it", hint!["Ask a person to run ", command, "."])
            }
            Self::Person | Self::Agent => (
                "and this is an agent's shell",
                hint![
                    "Stop, and ask a person to run ",
                    command,
                    " in a terminal of their own.",
                    other_ways
                ],
            ),
        };
        let message = format!("{what} is reserved for people, {cause}");
        TaskError::ForPeople(Diagnostic::error(Code::ForPeople, message).help(help))
    }
}
