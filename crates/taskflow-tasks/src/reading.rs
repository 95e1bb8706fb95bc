//! What a person could have read of a task before they approve it. The sync of the approval itself
//! may bring something else, to which they have not said yes.

use std::collections::BTreeMap;

use taskflow_schema::Subcommand::{Approve, Task};
use taskflow_schema::{Code, DocName, StatusId, Subcommand, TaskId, hint};

use crate::error::TaskError;
use crate::event::Hash;
use crate::state::Rules;
use crate::store::{Found, Store};

/// A task as this clone had it at one moment. [`Tasks::reading`](crate::Tasks::reading) gives one.
#[derive(Debug, Clone)]
pub struct Reading {
    /// The status at which it asked for a person's yes, if it did.
    asking_at: Option<StatusId>,
    /// The newest version of each document, and those that a yes would cover.
    versions: BTreeMap<DocName, Hash>,
    covers: Vec<DocName>,
    /// The commit of its change, and whether a yes would cover that.
    commit: Option<String>,
    awaits_approval: bool,
}

impl Reading {
    pub(crate) fn of(store: &Store<'_>, rules: Rules<'_>, found: &Found) -> Self {
        let (report, history) = (store.report(rules, found), &found.history);
        let is_asking = report.awaits_approval || report.next.iter().any(|next| next.awaits_gate);
        let start = history.branch().map(|branch| branch.start.as_str());
        Self {
            asking_at: is_asking.then_some(report.task.status),
            versions: history.documents().map(|(event, it)| (it.name.clone(), event.id)).collect(),
            covers: report.covers,
            commit: report.task.commit.filter(|commit| start.is_some_and(|start| start != commit)),
            awaits_approval: report.awaits_approval,
        }
    }

    /// Refuses if a yes `now` would be for another question, or for another version of something
    /// that this reading had.
    pub(crate) fn require_current(&self, now: &Self, id: &TaskId) -> Result<(), TaskError> {
        let was_asking = self.asking_at.is_some();
        let is_other = |name: &DocName| {
            let known = self.versions.get(name);
            (was_asking || known.is_some()) && known != now.versions.get(name)
        };
        let has_changed = was_asking && self.asking_at != now.asking_at
            || now.covers.iter().any(is_other)
            || now.awaits_approval
                && (was_asking || self.commit.is_some())
                && self.commit != now.commit;
        if now.asking_at.is_none() || !has_changed {
            return Ok(());
        }
        Err(newly_arrived(id, Approve))
    }
}

/// The refusal of a yes, given by `command`, to what the person cannot have read.
pub(crate) fn newly_arrived(id: &TaskId, command: Subcommand) -> TaskError {
    let message =
        format!("task `{id}` has changed in another clone, and that has only now arrived");
    let [show, diff] = ["show", "diff"].map(|verb| Task.with(format!("{verb} {id}")));
    let again = command.with(id.as_str());
    let help = hint!["Read it with ", show, " and ", diff, ", and then run ", again, " again."];
    TaskError::declined(Code::StaleRevision, message, help)
}
