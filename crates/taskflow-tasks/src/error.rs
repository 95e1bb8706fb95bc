//! Why a task could not be found, read or moved.

use serde::Serialize;
use taskflow_fs::FsError;
use taskflow_resolve::LookupError;
use taskflow_schema::{AgentId, Diagnostic, Diagnostics, StatusId, TaskId};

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
        /// The near miss.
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
}

impl TaskError {
    /// The error as problems, each with a stable code and a next step.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        vec![match self {
            Self::Unknown { suggestion, .. } => Diagnostic::error("unknown-task", self.to_string())
                .help(match suggestion {
                    Some(other) => format!("Did you mean `{other}`?"),
                    None => "Run `taskflow task list` to see the tasks.".to_owned(),
                }),
            Self::Refused(refusal) => refusal.diagnostic(),
            Self::Invalid(problems) => return problems.to_vec(),
            Self::Lookup(error) => error.diagnostic(),
            Self::Fs(error) => error.diagnostic(),
        }]
    }
}

impl From<Diagnostic> for TaskError {
    fn from(problem: Diagnostic) -> Self {
        Self::Invalid(problem.into())
    }
}

impl Refusal {
    /// Its reader is usually a model, so each open move is a whole command.
    fn diagnostic(&self) -> Diagnostic {
        let code = match self.kind {
            RefusalKind::NoSuchMove => "no-such-move",
            RefusalKind::Ambiguous => "ambiguous-move",
            RefusalKind::OutOfTurn => "out-of-turn",
            RefusalKind::GateClosed => "gate-closed",
            RefusalKind::NoGate => "no-gate",
        };
        let moves = self.open.iter().map(|open| {
            let wait = if open.awaits_gate { "  (once a person has opened its gate)" } else { "" };
            format!(
                "\n       taskflow advance {} --agent {} --to {}{wait}",
                self.task, open.agent, open.to
            )
        });
        let help = match self.open[..] {
            [] => "No move is open. Stop and tell a person, who can use `taskflow task set`."
                .to_owned(),
            _ => format!(
                "Nothing was changed. The open moves, each for the agent that it names, are:{}",
                moves.collect::<String>()
            ),
        };
        Diagnostic::error(code, &self.message).help(help)
    }
}
