//! A method for each command, for programs that embed taskflow. Each is one call of `apply`.

use std::time::SystemTime;

use crate::command::Command;
use crate::error::TaskError;
use crate::request::{Advance, Consent, NewTask, Set, Start, TaskEdit};
use crate::state::TaskReport;
use crate::tasks::Tasks;

impl Tasks<'_> {
    /// Opens a task at its flow's first status.
    pub fn create(&self, new: &NewTask<'_>, now: SystemTime) -> Result<TaskReport, TaskError> {
        self.apply(&Command::New { task: new.clone() }, now)
    }

    /// Changes what `edit` names. An order in which a task would wait for itself is refused.
    pub fn edit(
        &self,
        id: &str,
        edit: &TaskEdit<'_>,
        now: SystemTime,
    ) -> Result<TaskReport, TaskError> {
        self.apply(&Command::Edit { id, edit: edit.clone() }, now)
    }

    /// Adds a remark to a task's history, without a move.
    pub fn note(&self, id: &str, text: &str, now: SystemTime) -> Result<TaskReport, TaskError> {
        self.apply(&Command::Note { id, text }, now)
    }

    /// Asks a person, with `options` to choose from. The task makes no move until it is answered.
    pub fn ask(
        &self,
        id: &str,
        text: &str,
        options: &[&str],
        now: SystemTime,
    ) -> Result<TaskReport, TaskError> {
        self.apply(&Command::Ask { id, text, options }, now)
    }

    /// Answers the task's oldest open question.
    pub fn answer(&self, id: &str, text: &str, now: SystemTime) -> Result<TaskReport, TaskError> {
        self.apply(&Command::Answer { id, text }, now)
    }

    /// Claims a task. It is refused if the task is claimed already, or waits at an enforced gate.
    pub fn start(
        &self,
        id: &str,
        start: &Start<'_>,
        now: SystemTime,
    ) -> Result<TaskReport, TaskError> {
        self.apply(&Command::Start { id: Some(id), agent: None, start: *start }, now)
    }

    /// Ends a task's claim. Ending another worktree's claim needs `force`.
    pub fn stop(&self, id: &str, force: bool, now: SystemTime) -> Result<TaskReport, TaskError> {
        self.apply(&Command::Stop { id, force }, now)
    }

    /// Stores a new version of the document `name`. The earlier ones stay.
    pub fn store_doc(
        &self,
        id: &str,
        name: &str,
        text: &str,
        now: SystemTime,
    ) -> Result<TaskReport, TaskError> {
        self.apply(&Command::Doc { id, name, text }, now)
    }

    /// Stores each Markdown file in the task's folder whose text is new. A live view
    /// calls this before an approval, so that a file which has changed is an event that it has not seen.
    pub fn store_files(&self, id: &str, now: SystemTime) -> Result<(), TaskError> {
        let store = self.store();
        let files = store.to_store(&store.find(id)?, &mut Vec::new());
        for (name, text) in &files {
            self.store_doc(id, name.as_str(), text, now)?;
        }
        Ok(())
    }

    /// Makes one of an agent's moves, once the evidence for the new status is there. A
    /// move out of turn or through a closed gate is refused. It runs no check.
    pub fn advance(
        &self,
        id: &str,
        request: &Advance<'_>,
        now: SystemTime,
    ) -> Result<TaskReport, TaskError> {
        self.apply(&Command::Advance { id, advance: *request }, now)
    }

    /// Opens the gate of `agent`, or the only one that is waiting. An open gate stays as it is.
    /// Where the task's next move asks for it, this also approves its present commit.
    pub fn approve(
        &self,
        id: &str,
        agent: Option<&str>,
        now: SystemTime,
    ) -> Result<TaskReport, TaskError> {
        let (how, consent) = ("taskflow approve", Consent::Whole);
        self.apply(&Command::Approve { id, agent, how, consent }, now)
    }

    /// Says no at a gate. The task goes back, and the agent that gets it sees `note`.
    pub fn reject(&self, id: &str, note: &str, now: SystemTime) -> Result<TaskReport, TaskError> {
        self.apply(&Command::Reject { id, note }, now)
    }

    /// Sets any status, as a person may. It also repairs a task whose flow or status is gone, and
    /// settles one that has diverged.
    pub fn set(
        &self,
        id: &str,
        request: &Set<'_>,
        now: SystemTime,
    ) -> Result<TaskReport, TaskError> {
        self.apply(&Command::Set { id, set: *request }, now)
    }

    /// Cancels a task, so that it cannot move and blocks no other.
    pub fn cancel(
        &self,
        id: &str,
        note: Option<&str>,
        now: SystemTime,
    ) -> Result<TaskReport, TaskError> {
        self.apply(&Command::Cancel { id, note }, now)
    }

    /// Takes a cancellation back. The task goes on from where it stood.
    pub fn reopen(
        &self,
        id: &str,
        note: Option<&str>,
        now: SystemTime,
    ) -> Result<TaskReport, TaskError> {
        self.apply(&Command::Reopen { id, note }, now)
    }

    /// Removes a task for good, in every clone that gets this event. Returns its last report.
    pub fn remove(&self, id: &str, now: SystemTime) -> Result<TaskReport, TaskError> {
        self.apply(&Command::Remove { id }, now)
    }

    /// Deletes every version of the document `name`, in every clone that gets this event.
    pub fn purge(&self, id: &str, name: &str, now: SystemTime) -> Result<TaskReport, TaskError> {
        self.apply(&Command::Purge { id, name }, now)
    }
}
