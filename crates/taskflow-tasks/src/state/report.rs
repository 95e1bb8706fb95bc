//! A task with all that follows from its flow and from the tasks that it waits for.

use camino::{Utf8Path, Utf8PathBuf};
use serde::Serialize;
use taskflow_git::CommitId;
use taskflow_schema::Subcommand::{Approve, Task as TaskCommand};
use taskflow_schema::{Code, Diagnostic, DocName, Evidence, Hint, TaskId, hint};

use super::family::{Family, Subtask, Ties};
use super::history::History;
use super::next_agents::NextAgent;
use super::standing::{Rules, Standing, needs_approval};
use super::task::{Claim, Task};
use super::tries::MAX_TRIES;
use super::warnings::history_warnings;
use super::work::Approval;
use crate::error::OpenMove;
use crate::event::EventKind;

/// A task, and what can happen to it next.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TaskReport {
    /// The task.
    #[serde(flatten)]
    pub task: Task,
    /// Its folder, from the project's root.
    pub folder: String,
    /// Whether it may end at its status.
    pub terminal: bool,
    /// Whether it has any `blockers`.
    pub blocked: bool,
    /// Its subtasks, and the tasks that it or its parent comes after, as far as they are open, have a
    /// change that has not landed, or are not known in this clone.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub blockers: Vec<TaskId>,
    /// Its parts.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub subtasks: Vec<Subtask>,
    /// Whether it cannot go on until a person acts.
    pub waiting: bool,
    /// What that person is to do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub waits_for: Option<Wait>,
    /// How often agents have taken it up without a move, since its last move or answer.
    #[serde(skip_serializing_if = "is_zero")]
    pub tries: u32,
    /// Whether a person is yet to approve its present commit.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub awaits_approval: bool,
    /// Whether its branch has been pushed, for a person to merge on the host.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub awaits_host: bool,
    /// Whether landing is its next step, and no person has to decide first. It may still be
    /// `blocked`, or wait for the repair of its branch.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub can_land: bool,
    /// The top of the worktree of this clone that has its branch, or else its claim.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worktree: Option<String>,
    /// The project's folder in that worktree, where that is not its top.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project: Option<String>,
    /// The files that it has not committed there. Only a claim and a brief look for them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub uncommitted: Vec<String>,
    #[serde(skip)]
    pub(crate) is_rebasing: bool,
    /// Whether that worktree has left the task's branch.
    #[serde(skip)]
    pub(crate) is_off_branch: bool,
    /// Whether it has been handed to nobody, so that any agent is in turn.
    pub anyone_in_turn: bool,
    /// The agents that it has been handed to, or else those that can move it.
    pub next: Vec<NextAgent>,
    /// The moves of the agents that are in turn.
    pub moves: Vec<OpenMove>,
    /// The documents that an approval would cover now. Empty unless it waits at a gate.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub covers: Vec<DocName>,
    /// Warnings about the task, and about the request that returned this report.
    pub warnings: Vec<Diagnostic>,
    /// What else the caller is to do after the request that returned this report.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hints: Vec<Hint>,
    /// The offset from which its id spells a secret, if it does.
    #[serde(skip)]
    pub secret_in_id: Option<usize>,
}

/// What a task needs of a person.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Wait {
    /// An answer to its question.
    Answer,
    /// Advice, since it has used up its tries.
    Advice,
    /// A look at its claim, whose agent no hook has seen, and which has recorded nothing for an hour.
    Claim,
    /// The merge of its branch on the host.
    Merge,
    /// A yes or a no, at a gate or to its commit.
    Decision,
    /// The landing of a finished task that it waits for.
    Landing,
    /// The repair of its branch in this clone, which has diverged or been deleted.
    Branch,
    /// A status to go on from, since no agent can take it.
    Status,
    /// The permission for a call, in an agent's session. Only a [`Notice`](crate::Notice) has this.
    Permission,
}

fn is_zero(number: &u32) -> bool {
    *number == 0
}

impl TaskReport {
    /// Whether it is neither at a terminal status nor cancelled.
    pub fn is_open(&self) -> bool {
        !self.terminal && !self.task.cancelled
    }

    /// Whether it is open, or else still has something that a live view must know of.
    pub fn is_active(&self) -> bool {
        self.is_open() || self.is_notable()
    }

    /// Whether an inbox may have to show it: it waits, can land, has a warning, or is open and has just been
    /// claimed, approved or sent back by a landing.
    pub fn is_notable(&self) -> bool {
        let history = &self.task.history;
        let mut recent =
            history.iter().skip(history.iter().rposition(|it| it.to.is_some()).unwrap_or(0));
        let has_news = recent
            .any(|it| it.landing || matches!(it.kind, EventKind::GateOpened | EventKind::Approved));
        self.waiting
            || self.can_land
            || !self.warnings.is_empty()
            || self.secret_in_id.is_some()
            || self.is_open() && (has_news || self.task.claim.is_some())
    }

    /// Whether it is open, and held up by no agent and no other task.
    pub(crate) fn is_free(&self) -> bool {
        self.is_open() && !self.blocked && self.is_unattended()
    }

    /// Whether nobody works on it.
    pub(crate) fn is_unattended(&self) -> bool {
        self.task.claim.as_ref().is_none_or(|claim| claim.abandoned)
    }

    /// Notes what the task's `branch` waits for. Returns whether only a person can take it on.
    fn note_branch(&mut self, standing: &Standing<'_>, branch: &BranchView) -> bool {
        let BranchView { approval, by_host, .. } = *branch;
        let (is_stale, id) = (approval == Approval::Stale, &self.task.id);
        let lacks_approval = |needs: &Evidence| match approval {
            Approval::Missing => needs_approval(needs, by_host),
            Approval::Stale => needs.approval || needs.needs_landing(),
            Approval::Holds => false,
        };
        let start = standing.history.branching().map(|branching| &branching.start);
        let has_commits = branch.commit.as_ref().is_some_and(|commit| Some(commit) != start);
        let has_change = has_commits || standing.history.last_recorded().is_some();
        let is_left_to_land = self.terminal && has_change && standing.is_meant_to_land();
        // No agent will push a later commit of a finished task, so that is for a person again.
        self.awaits_host =
            standing.history.proposed().is_some() && !(is_left_to_land && branch.is_past_proposal);
        self.awaits_approval = has_change
            && standing.all_moves().any(|(_, step)| lacks_approval(&step.needs))
            || is_left_to_land && approval != Approval::Holds && !self.awaits_host;
        let is_way_open = (standing.landing_move())
            .is_some_and(|(agent, step)| standing.gate_before(agent, &step.to).is_none());
        self.can_land = !(self.awaits_approval || self.awaits_host || standing.needs_settling())
            && (is_left_to_land || self.is_open() && is_way_open);
        if is_stale && self.awaits_approval {
            let message = format!("the code of task `{id}` has changed since a person approved it");
            let diff = TaskCommand.with(format!("diff {id} --since-decision"));
            let help = hint![
                "Ask a person to read ",
                diff,
                ", and to run ",
                Approve.with(id.as_str()),
                "."
            ];
            self.warnings.push(Diagnostic::warning(Code::StaleApproval, message).help(help));
        }
        self.awaits_host
            || self.awaits_approval && (is_stale || standing.is_handed_only_for(&lacks_approval))
    }
}

/// What a task's report needs beyond its own events, since it depends on the clone.
pub(crate) struct Surroundings {
    pub(crate) id: TaskId,
    pub(crate) folder: String,
    pub(crate) family: Family,
    pub(crate) claim: Option<Claim>,
    pub(crate) claimed_worktree: Option<String>,
    /// The way from the top of a worktree to the project.
    pub(crate) prefix: Utf8PathBuf,
    /// The documents that lie in the task's folder as plain files.
    pub(crate) loose: Vec<DocName>,
    pub(crate) branch: Option<BranchView>,
}

/// What git says of a task's branch that has not landed.
#[derive(Default)]
pub(crate) struct BranchView {
    /// `None` if this clone lacks the branch, or its two copies have diverged.
    pub(crate) commit: Option<CommitId>,
    /// Whether that is neither the commit that was pushed for the host, nor the host's update of it.
    pub(crate) is_past_proposal: bool,
    pub(crate) worktree: Option<String>,
    pub(crate) approval: Approval,
    /// Whether work lands by a pull request.
    pub(crate) by_host: bool,
}

impl Rules<'_> {
    /// Whether nothing is left to do with the task, whatever its clone and its relatives are like.
    pub(crate) fn is_settled(self, history: &History) -> bool {
        (history.is_cancelled() || self.is_finished(history))
            && self.report_at_rest(history).is_some_and(|report| !report.is_active())
    }

    /// Whether it is settled, or else only lies in the backlog.
    pub(crate) fn is_quiet(self, history: &History) -> bool {
        // What an open task waits for may depend on its relatives.
        self.report_at_rest(history).is_some_and(|report| {
            !report.is_notable() && (!report.is_open() || history.ties() == Ties::default())
        })
    }

    /// The report of a task that has no claim and no branch to land, as if it had no relatives.
    fn report_at_rest(self, history: &History) -> Option<TaskReport> {
        let may_land = history.branch().is_some() && !history.is_cancelled();
        if may_land || history.proposed().is_some() || history.claim().is_some() {
            return None;
        }
        let alone = Surroundings {
            id: history.key.task.clone(),
            folder: String::new(),
            family: Family::default(),
            claim: None,
            claimed_worktree: None,
            prefix: Utf8PathBuf::new(),
            loose: Vec::new(),
            branch: None,
        };
        Some(self.report(history, alone))
    }

    pub(crate) fn report(self, history: &History, surroundings: Surroundings) -> TaskReport {
        let Surroundings { id, folder, family, claim, claimed_worktree, prefix, loose, branch } =
            surroundings;
        let Family { after, parent, subtasks, blockers } = family;
        let is_left = claim.as_ref().is_some_and(|claim| claim.ending.tried);
        let mut task = Task { claim, after, parent, ..Task::of(id, history) };
        task.docs.extend(loose);
        task.docs.sort();
        task.docs.dedup();
        let commit = branch.as_ref().and_then(|branch| branch.commit.as_ref());
        task.commit = commit.map(CommitId::to_string).or(task.commit);

        let worktree =
            branch.as_ref().and_then(|branch| branch.worktree.clone()).or(claimed_worktree);
        let mut report = TaskReport {
            folder,
            terminal: false,
            blocked: !blockers.is_empty(),
            blockers: blockers.iter().map(|other| other.id.clone()).collect(),
            subtasks,
            waiting: false,
            waits_for: None,
            tries: history.tries() + u32::from(is_left),
            uncommitted: Vec::new(),
            is_rebasing: false,
            is_off_branch: false,
            project: worktree
                .as_ref()
                .filter(|_| prefix != "")
                .map(|top| Utf8Path::new(top).join(&prefix).into()),
            awaits_approval: false,
            awaits_host: false,
            can_land: false,
            worktree,
            anyone_in_turn: false,
            next: Vec::new(),
            moves: Vec::new(),
            covers: Vec::new(),
            warnings: history_warnings(&task.id, history),
            hints: Vec::new(),
            secret_in_id: history.secret_in_id(),
            task,
        };
        let mut is_stuck = false;
        match self.standing(history) {
            Ok(standing) => {
                report.terminal = self.is_finished(history);
                if !report.task.cancelled {
                    report.anyone_in_turn = standing.anyone_in_turn;
                    report.next = self.next_agents(&standing, &report.task.id);
                    report.moves = standing.open_moves();
                    if report.next.iter().any(|next| next.awaits_gate) {
                        report.covers = history.to_approve().into_keys().collect();
                    }
                    report.warnings.extend(standing.stale_approval(&report.task.id));
                    is_stuck = standing.needs_settling()
                        || !standing.changed.is_empty() && standing.is_behind_gate();
                    if let Some(branch) = &branch {
                        is_stuck |= report.note_branch(&standing, branch);
                    }
                }
            }
            Err(_) if report.task.cancelled => {}
            Err(stale) => report.warnings.push(stale.into_warning()),
        }
        let needs_a_person =
            history.is_diverged() || report.next.iter().all(|next| next.awaits_gate);
        // Nobody who holds a claim expects a gate to close or a person to step in, so those wait
        // with or without one.
        let is_held = is_stuck || needs_a_person && report.is_unattended();
        let has_gate = report.next.iter().any(|next| next.awaits_gate) && !history.is_diverged();
        report.waits_for = match is_held {
            _ if report.task.cancelled => None,
            _ if report.task.questions.iter().any(|it| it.answer.is_none()) => Some(Wait::Answer),
            _ if report.terminal && report.awaits_host => Some(Wait::Merge),
            _ if report.terminal => report.awaits_approval.then_some(Wait::Decision),
            true if report.awaits_host => Some(Wait::Merge),
            true if has_gate || report.awaits_approval => Some(Wait::Decision),
            true => Some(Wait::Status),
            false if report.task.claim.as_ref().is_some_and(|it| it.is_unheard) => {
                Some(Wait::Claim)
            }
            false if !report.is_unattended() => None,
            false if report.tries >= MAX_TRIES => Some(Wait::Advice),
            false => blockers.iter().any(|it| it.awaits_landing).then_some(Wait::Landing),
        };
        report.waiting = report.waits_for.is_some();
        report.can_land &= report.waits_for != Some(Wait::Answer);
        report
    }
}
