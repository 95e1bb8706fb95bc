//! Why a task could not be found, read or moved.

use serde::Serialize;
use taskflow_fs::FsError;
use taskflow_resolve::LookupError;
use taskflow_schema::{AgentId, Code, Diagnostic, Diagnostics, Evidence, StatusId, TaskId};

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
    /// The task's file or the request is invalid, or the task's flow or status is gone.
    #[error(transparent)]
    Invalid(#[from] Diagnostics),
    /// A name fits no agent or flow.
    #[error(transparent)]
    Lookup(#[from] LookupError),
    /// The disk failed.
    #[error(transparent)]
    Fs(#[from] FsError),
    /// Every task is finished, claimed, blocked or behind a closed gate.
    #[error("there is no task to start")]
    NothingToDo,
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
    /// The commands that would supply the missing evidence.
    pub missing: Vec<String>,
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
    /// The new status demands a check or a document that is not there.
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
        vec![match self {
            Self::Unknown { suggestion, .. } => {
                Diagnostic::error(Code::UnknownTask, self.to_string()).help(match suggestion {
                    Some(other) => format!("Did you mean `{other}`?"),
                    None => "Run `taskflow task list` to see the tasks.".to_owned(),
                })
            }
            Self::Refused(refusal) => refusal.diagnostic(),
            Self::Invalid(problems) => return problems.to_vec(),
            Self::Lookup(error) => error.diagnostic(),
            Self::Fs(error) => error.diagnostic(),
            Self::NothingToDo => Diagnostic::error(Code::NoTask, self.to_string())
                .help("Run `taskflow task list --open` to see what the open tasks wait for."),
        }]
    }
}

impl From<Diagnostic> for TaskError {
    fn from(problem: Diagnostic) -> Self {
        Self::Invalid(problem.into())
    }
}

impl From<Refusal> for TaskError {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(Box::new(refusal))
    }
}

impl Refusal {
    pub(crate) fn new(kind: RefusalKind, task: &TaskId, message: String) -> Self {
        Self { kind, task: task.clone(), message, open: Vec::new(), missing: Vec::new() }
    }

    fn diagnostic(&self) -> Diagnostic {
        let task = &self.task;
        let (code, help) = match self.kind {
            RefusalKind::NoSuchMove => (Code::NoSuchMove, self.open_moves()),
            RefusalKind::Ambiguous => (Code::AmbiguousMove, self.open_moves()),
            RefusalKind::OutOfTurn => (Code::OutOfTurn, self.open_moves()),
            RefusalKind::GateClosed => (Code::GateClosed, self.open_moves()),
            RefusalKind::NoGate => (Code::NoGate, self.open_moves()),
            RefusalKind::MissingEvidence => {
                let commands = command_lines(self.missing.iter().cloned());
                (Code::MissingEvidence, format!("Nothing was changed. Run these, and advance again:{commands}"))
            }
            RefusalKind::Claimed => (
                Code::Claimed,
                "Unless that claim is yours, take another task with `taskflow task next`. A person can overrule it with `--force`.".to_owned(),
            ),
            RefusalKind::Cancelled => (Code::Cancelled, format!("Stop. A person can take that back with `taskflow task reopen {task}`.")),
            RefusalKind::NotCancelled => (Code::NotCancelled, format!("To take up a finished task again, run `taskflow task set {task} STATUS`.")),
            RefusalKind::Cycle => (Code::TaskCycle, "Remove one of these dependencies first, with `taskflow task edit ID --no-after OTHER`.".to_owned()),
            RefusalKind::Diverged => (Code::Diverged, format!("Settle it first with `taskflow task set {task} STATUS`.")),
            RefusalKind::Incomplete => (Code::IncompleteTask, format!("Run `taskflow task sync`. Or a person can run `taskflow task set {task} STATUS`.")),
        };
        Diagnostic::error(code, &self.message).help(help)
    }

    /// The help that lists the open moves. The reader is usually a model, so each is a complete
    /// command.
    fn open_moves(&self) -> String {
        if self.open.is_empty() {
            return "No move is open. Stop and tell a person, who can use `taskflow task set`."
                .to_owned();
        }
        let moves = command_lines(self.open.iter().map(|open| {
            let wait = if open.awaits_gate { "  (once a person has opened its gate)" } else { "" };
            format!("taskflow advance {} --agent {} --to {}{wait}", self.task, open.agent, open.to)
        }));
        format!(
            "Nothing was changed. The open moves, each for the agent that it names, are:{moves}"
        )
    }
}

fn command_lines(commands: impl Iterator<Item = String>) -> String {
    commands.map(|command| format!("\n       {command}")).collect()
}
