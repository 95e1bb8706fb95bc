//! All that a decision may look at.

use std::collections::BTreeMap;

use taskflow_git::{Change, CommitId};
use taskflow_resolve::Registry;
use taskflow_schema::{AgentId, BranchName, Code, Config, Diagnostic, DocName, TaskId};

use crate::command::Actor;
use crate::error::{Refusal, RefusalKind, TaskError};
use crate::event::{Branching, Commenting, Hash, TaskKey};
use crate::state::{Approval, Claim, History, Rules, Standing};

/// The length of the longest label, owner or claimant.
const MAX_NAME_CHARS: usize = 100;

/// One task, with the rules and the facts by which a command on it is decided.
#[derive(Clone, Copy)]
pub(crate) struct Case<'a> {
    pub(crate) id: &'a TaskId,
    pub(crate) history: &'a History,
    pub(crate) rules: Rules<'a>,
    pub(crate) facts: &'a Facts,
}

/// What was read from the disk and from git before a decision. Only the facts that the command
/// needs are filled in.
#[derive(Debug, Clone, Default)]
pub(crate) struct Facts {
    pub(crate) actor: Actor,
    /// The task's claim, as this worktree sees it.
    pub(crate) claim: Option<Claim>,
    /// Whether the task waits for another.
    pub(crate) is_blocked: bool,
    /// Git's user, and the name of the folder of the worktree that a claim is for.
    pub(crate) user: Option<String>,
    pub(crate) worktree: Option<String>,
    /// Whether a claim reaches the remote before it is granted.
    pub(crate) is_pushed: bool,
    /// What putting a worktree on the task's branch means for its record, or why that cannot be.
    pub(crate) seat: Option<Result<Seat, Diagnostic>>,
    /// A hash of the content of the task's work.
    pub(crate) content: Option<Hash>,
    pub(crate) work: Work,
    /// The base branch, and whether work reaches it by a pull request.
    pub(crate) base: Option<BranchName>,
    pub(crate) by_host: bool,
    /// Whether the base may have got the task's last recorded change, with edits.
    pub(crate) may_be_merged: bool,
    /// The Markdown files in the task's folder whose text no event has yet, oldest first.
    pub(crate) loose: Vec<(DocName, String)>,
    /// The base branch, here and on the remote, where its rules are newer than this branch's.
    pub(crate) bases: Vec<Base>,
    /// The tasks that the command adds to `after`.
    pub(crate) added_after: Vec<TaskKey>,
    /// The tasks that the task comes after now, by their ids.
    pub(crate) after: BTreeMap<TaskId, TaskKey>,
    /// The task that the command makes its parent.
    pub(crate) parent: Option<TaskKey>,
    /// The tasks by way of which it would then wait for itself.
    pub(crate) cycle: Option<Vec<TaskKey>>,
    /// The line that a comment is on.
    pub(crate) line: Option<Commenting>,
}

/// The worktree and the branch that a command gives a task.
#[derive(Debug, Clone, Default)]
pub(crate) struct Seat {
    /// The branch, if it is new to the task.
    pub(crate) branching: Option<Branching>,
    /// Whether the task's claim is for that worktree already.
    pub(crate) has_claim: bool,
    /// Whether that worktree is yet to be made.
    pub(crate) is_new: bool,
}

/// What git says of a task's code.
#[derive(Debug, Clone, Default)]
pub(crate) enum Work {
    #[default]
    OutsideGit,
    /// The task has no branch. `offer` is one from its history.
    Unbranched {
        offer: Option<BranchName>,
    },
    /// Its branch is gone, or has diverged.
    Unusable(Diagnostic),
    Branch(Box<BranchWork>),
}

/// The state of a task's branch. What no move asks about keeps its harmless value.
#[derive(Debug, Clone)]
pub(crate) struct BranchWork {
    pub(crate) name: BranchName,
    /// `None` if the branch changes nothing.
    pub(crate) change: Option<Change>,
    /// The hash of the content of that commit, if it was at hand.
    pub(crate) content: Option<Hash>,
    pub(crate) uncommitted: Vec<String>,
    /// The remote that lacks the commit.
    pub(crate) unpushed_to: Option<String>,
    /// The first commit of the base that has the change.
    pub(crate) landed_at: Option<CommitId>,
    pub(crate) approval: Approval,
    /// Whether the work has changed since the task's last move, such as a reviewer's.
    pub(crate) has_moved_on: bool,
    /// Whether the change touches `checks` or `setup` in the config.
    pub(crate) changes_checks: bool,
}

impl Facts {
    pub(crate) fn branch(&self) -> Option<&BranchWork> {
        if let Work::Branch(work) = &self.work { Some(work) } else { None }
    }

    pub(crate) fn change(&self) -> Option<&Change> {
        self.branch()?.change.as_ref()
    }
}

/// The base branch, as this clone or its remote has it.
#[derive(Debug, Clone)]
pub(crate) struct Base {
    /// The branch's name.
    pub(crate) branch: String,
    /// Its definitions and its config, unless they do not load.
    pub(crate) project: Option<(Registry, Config)>,
}

impl Base {
    pub(crate) fn rules(&self) -> Option<Rules<'_>> {
        self.project.as_ref().map(|(registry, config)| Rules { registry, config })
    }
}

impl<'a> Case<'a> {
    /// Where the task stands in its flow. A cancelled task is refused.
    pub(crate) fn standing(self) -> Result<Standing<'a>, TaskError> {
        if self.history.is_cancelled() {
            let message = format!("task `{}` is cancelled", self.id);
            return Err(Refusal::new(RefusalKind::Cancelled, self.id, message).into());
        }
        Ok(self.rules.standing(self.history)?)
    }

    /// Like [`standing`](Self::standing), for an agent that is to work on the task. That must wait
    /// while a person has to settle where the task stands.
    pub(crate) fn settled_standing(self) -> Result<Standing<'a>, TaskError> {
        let (standing, id) = (self.standing()?, self.id);
        if standing.needs_settling() {
            let message = format!(
                "task `{id}` was moved in two places at once: stop, and ask a person where it stands"
            );
            return Err(Refusal::new(RefusalKind::Diverged, id, message).into());
        }
        Ok(standing)
    }

    /// The agent that `name` fits. One in the task's own flow wins over a built-in of that name.
    pub(crate) fn agent(self, standing: &Standing<'_>, name: &str) -> Result<AgentId, TaskError> {
        let agents = || standing.routes.agents().map(|(agent, _)| agent);
        match agents()
            .find(|agent| **agent == name)
            .or_else(|| agents().find(|agent| agent.bare() == name))
        {
            Some(agent) => Ok(agent.clone()),
            None => Ok(self.rules.registry.find_agent(name)?.id.clone()),
        }
    }
}

impl Standing<'_> {
    /// A refusal that lists the moves which are open.
    pub(crate) fn refuse(&self, kind: RefusalKind, id: &TaskId, message: String) -> TaskError {
        Refusal { open: self.open_moves(), ..Refusal::new(kind, id, message) }.into()
    }
}

/// Trims `text`. If nothing is left, returns the error `problem` with `help`.
pub(super) fn required<'a>(
    problem: &str,
    help: &str,
    text: &'a str,
) -> Result<&'a str, Diagnostic> {
    Some(text.trim())
        .filter(|text| !text.is_empty())
        .ok_or_else(|| Diagnostic::error(Code::InvalidValue, problem).help(help))
}

pub(super) fn checked_name<'a>(what: &str, name: &'a str) -> Result<&'a str, Diagnostic> {
    let name = name.trim();
    if (1..=MAX_NAME_CHARS).contains(&name.chars().count()) && !name.contains(char::is_control) {
        return Ok(name);
    }
    Err(Diagnostic::error(
        Code::InvalidValue,
        format!("`{:.MAX_NAME_CHARS$}` is not a valid {what}", name.escape_debug().to_string()),
    )
    .help(format!("Use one line of 1 to {MAX_NAME_CHARS} characters.")))
}
