//! Why a task could not be found, read or moved.

use serde::Serialize;
use taskflow_fs::FsError;
use taskflow_git::GitError;
use taskflow_resolve::LookupError;
use taskflow_schema::Subcommand::{Advance, Task};
use taskflow_schema::{
    AgentId, Code, Diagnostic, Diagnostics, Evidence, Hint, StatusId, TaskId, hint,
};

/// Why an operation on a task did not happen. Nothing was changed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TaskError {
    /// There is no such task.
    #[error("there is no task `{}`", .name.escape_debug())]
    #[non_exhaustive]
    Unknown {
        /// What was asked for.
        name: String,
        /// A similar id that exists.
        suggestion: Option<TaskId>,
    },
    /// The flow does not allow it.
    #[error(transparent)]
    Refused(Box<Refusal>),
    /// The state of a branch, a worktree or a remote does not allow it.
    #[error(transparent)]
    Declined(Diagnostic),
    /// The request is reserved for people, and an agent made it.
    #[error(transparent)]
    ForPeople(Diagnostic),
    /// The task's file or the request is invalid, or the task's flow or status is gone.
    #[error(transparent)]
    Invalid(#[from] Diagnostics),
    /// A name fits no agent or flow.
    #[error(transparent)]
    Lookup(#[from] LookupError),
    /// The disk failed.
    #[error(transparent)]
    Fs(#[from] FsError),
    /// Every task is finished, claimed, blocked or waiting for a person.
    #[error("there is no task to start")]
    NothingToDo,
    /// Tasks are free, and none has a branch that can be checked out here.
    #[error("no free task has a branch that can be checked out")]
    #[non_exhaustive]
    PassedOver {
        /// The cause, for each task.
        problems: Vec<Diagnostic>,
        /// The tasks whose checkout failed only after their claim, which has been ended again.
        given_back: Vec<TaskId>,
    },
}

/// A move or an approval that the flow does not allow, and what it does allow.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Refusal {
    /// Which rule refused.
    pub kind: RefusalKind,
    /// The task.
    pub task: TaskId,
    /// The cause, in words.
    pub message: String,
    /// The moves that can be made, now or once their gates are opened.
    pub open: Vec<OpenMove>,
    /// The steps that would supply the missing evidence.
    pub missing: Vec<Hint>,
    /// The base branch, if its rules refuse and this branch lacks them.
    pub unmerged: Option<String>,
}

/// The rules that can refuse.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum RefusalKind {
    /// The agent has no such move from the task's status.
    NoSuchMove,
    /// Several moves or gates fit, and none was named.
    Ambiguous,
    /// It is another agent's turn.
    OutOfTurn,
    /// The agent's gate is still closed.
    GateClosed,
    /// There is no gate to open.
    NoGate,
    /// The new status demands evidence that is not there.
    MissingEvidence,
    /// Someone has claimed the task.
    Claimed,
    /// The task is cancelled.
    Cancelled,
    /// Only a cancelled task can be reopened.
    NotCancelled,
    /// The task would come after itself.
    Cycle,
    /// Two moves were made independently, and a person must decide which counts.
    Diverged,
    /// The task's last move is not in this clone.
    Incomplete,
}

/// A move that the task's status allows.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct OpenMove {
    /// The agent that can make it.
    pub agent: AgentId,
    /// The new status.
    pub to: StatusId,
    /// Whether a person must open the agent's gate first.
    pub awaits_gate: bool,
    /// The evidence that the new status demands.
    #[serde(skip_serializing_if = "Evidence::is_empty")]
    pub needs: Evidence,
}

impl TaskError {
    /// The error as problems, each with a stable code and a next step.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let problem = |code, help: Hint| Diagnostic::error(code, self.to_string()).help(help);
        vec![match self {
            Self::Unknown { suggestion: Some(other), .. } => {
                problem(Code::UnknownTask, hint![format!("Did you mean `{other}`?")])
            }
            Self::Unknown { .. } => {
                problem(Code::UnknownTask, hint!["Run ", Task.with("list"), " to see the tasks."])
            }
            Self::Refused(refusal) => refusal.diagnostic(),
            Self::Declined(problem) | Self::ForPeople(problem) => problem.clone(),
            Self::Invalid(problems) => return problems.to_vec(),
            Self::PassedOver { problems, .. } => return problems.clone(),
            Self::Lookup(error) => error.diagnostic(),
            Self::Fs(error) => error.diagnostic(),
            Self::NothingToDo => problem(
                Code::NoTask,
                hint!["Run ", Task.with("list --open"), " to see what the open tasks wait for."],
            ),
        }]
    }

    pub(crate) fn declined(code: Code, message: impl Into<String>, help: impl Into<Hint>) -> Self {
        Self::Declined(Diagnostic::error(code, message.into()).help(help.into()))
    }

    /// Whether a valid request was refused, as opposed to something being broken.
    pub fn is_refusal(&self) -> bool {
        matches!(
            self,
            Self::Refused(_)
                | Self::Declined(_)
                | Self::ForPeople(_)
                | Self::NothingToDo
                | Self::PassedOver { .. }
        )
    }
}

impl From<Diagnostic> for TaskError {
    fn from(problem: Diagnostic) -> Self {
        Self::Invalid(problem.into())
    }
}

impl From<GitError> for TaskError {
    fn from(error: GitError) -> Self {
        match error {
            GitError::TooOld(_) => Diagnostic::error(Code::OldGit, error.to_string())
                .help("Install a newer git, and put it first on the PATH."),
            _ => Diagnostic::error(Code::Git, format!("git failed: {error}"))
                .help("Mend what git names, check that `git status` works here, and try again."),
        }
        .into()
    }
}

/// `outcome`, with a refusal set aside for the decision that may or may not need it.
pub(crate) fn deferred<T>(
    outcome: Result<T, TaskError>,
) -> Result<Result<T, Diagnostic>, TaskError> {
    match outcome {
        Err(TaskError::Declined(problem)) => Ok(Err(problem)),
        other => other.map(Ok),
    }
}

impl From<Refusal> for TaskError {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(Box::new(refusal))
    }
}

impl Refusal {
    pub(crate) fn new(kind: RefusalKind, task: &TaskId, message: String) -> Self {
        Self {
            kind,
            task: task.clone(),
            message,
            open: Vec::new(),
            missing: Vec::new(),
            unmerged: None,
        }
    }

    fn diagnostic(&self) -> Diagnostic {
        let task = &self.task;
        let set = Task.with(format!("set {task} STATUS"));
        let (code, help) = match self.kind {
            RefusalKind::NoSuchMove => (Code::NoSuchMove, self.open_moves()),
            RefusalKind::Ambiguous => (Code::AmbiguousMove, self.open_moves()),
            RefusalKind::OutOfTurn => (Code::OutOfTurn, self.open_moves()),
            RefusalKind::GateClosed => (Code::GateClosed, self.open_moves()),
            RefusalKind::NoGate if self.open.is_empty() => {
                let show = Task.with(format!("show {task}"));
                (
                    Code::NoGate,
                    hint!["It has no step left to decide on. ", show, " says how it ended."],
                )
            }
            RefusalKind::NoGate => (Code::NoGate, self.open_moves()),
            RefusalKind::MissingEvidence => {
                let lead = hint!["Nothing was changed. Run these, and try again:"];
                (Code::MissingEvidence, self.missing.iter().cloned().fold(lead, on_its_own_line))
            }
            RefusalKind::Claimed => (
                Code::Claimed,
                hint![
                    "Unless that claim is yours, take another task with ",
                    Task.with("next"),
                    ". A person can overrule it with `--force`."
                ],
            ),
            RefusalKind::Cancelled => {
                let reopen = Task.with(format!("reopen {task}"));
                (Code::Cancelled, hint!["Stop. A person can take that back with ", reopen, "."])
            }
            RefusalKind::NotCancelled => {
                (Code::NotCancelled, hint!["To take up a finished task again, run ", set, "."])
            }
            RefusalKind::Cycle => {
                let edit = Task.with("edit ID --no-after OTHER");
                (
                    Code::TaskCycle,
                    hint![
                        "Remove one of these dependencies first, with ",
                        edit,
                        " or `--no-parent`."
                    ],
                )
            }
            RefusalKind::Diverged => (Code::Diverged, hint!["A person settles it with ", set, "."]),
            RefusalKind::Incomplete => (
                Code::IncompleteTask,
                hint!["Run ", Task.with("sync"), ". Or a person can run ", set, "."],
            ),
        };
        let merge =
            |branch| hint![format!("Nothing was changed. Merge `{branch}`, and try again.")];
        Diagnostic::error(code, &self.message).help(self.unmerged.as_ref().map_or(help, merge))
    }

    /// The help that lists the open moves. The reader is usually a model, so each is a complete
    /// command.
    fn open_moves(&self) -> Hint {
        if self.open.is_empty() {
            let set = Task.with("set");
            return hint!["No move is open. Stop and tell a person, who can use ", set, "."];
        }
        let lead = "Nothing was changed. The open moves, each for the agent that it names, are:";
        self.open.iter().fold(lead.into(), |help, OpenMove { agent, to, awaits_gate, .. }| {
            let wait = if *awaits_gate { "  (once a person has opened its gate)" } else { "" };
            let advance = Advance.with(format!("{} --agent {agent} --to {to}", self.task));
            on_its_own_line(help, Hint::bare(advance)).then(wait)
        })
    }
}

fn on_its_own_line(help: Hint, step: Hint) -> Hint {
    hint![help, "\n       ", step]
}
