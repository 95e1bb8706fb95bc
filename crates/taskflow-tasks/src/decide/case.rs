//! All that a decision may look at.

use std::collections::BTreeMap;

use taskflow_resolve::Registry;
use taskflow_schema::{AgentId, Code, Config, Diagnostic, DocName, TaskId};

use crate::error::{Refusal, RefusalKind, TaskError};
use crate::event::{Hash, TaskKey};
use crate::state::{Claim, History, Rules, Standing};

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
    /// The task's claim, as this worktree sees it.
    pub(crate) claim: Option<Claim>,
    /// Whether the task comes after one that is not finished.
    pub(crate) is_blocked: bool,
    /// Git's user, and the name of this worktree's folder.
    pub(crate) user: Option<String>,
    pub(crate) worktree: Option<String>,
    /// A hash of the working tree's content.
    pub(crate) content: Option<Hash>,
    /// The Markdown files in the task's folder whose text no event has yet, oldest first.
    pub(crate) loose: Vec<(DocName, String)>,
    /// The default branch, here and on the remote, where its rules are newer than this branch's.
    pub(crate) bases: Vec<Base>,
    /// The tasks that the command adds to `after`.
    pub(crate) added_after: Vec<TaskKey>,
    /// The tasks that the task comes after now, by their ids.
    pub(crate) after: BTreeMap<TaskId, TaskKey>,
    /// What each task that can be reached from `added_after` comes after.
    pub(crate) order: BTreeMap<TaskKey, Vec<TaskKey>>,
}

/// The default branch, as this clone or its remote has it.
#[derive(Debug, Clone)]
pub struct Base {
    /// The branch's name.
    pub branch: String,
    /// Its definitions and its config, unless they do not load.
    pub project: Option<(Registry, Config)>,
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
