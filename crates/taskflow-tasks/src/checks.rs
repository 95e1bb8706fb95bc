//! Runs of the project's checks. The caller runs the command, and this records what it ran on.

use std::io;
use std::time::SystemTime;

use camino::Utf8PathBuf;
use taskflow_fs::FsError;
use taskflow_schema::Subcommand::Task;
use taskflow_schema::{CheckName, Code, hint};

use crate::command::{Command, FinishedCheck, Verb};
use crate::decide::defined_check;
use crate::error::TaskError;
use crate::event::{CheckRun, Hash};
use crate::facts::in_git;
use crate::state::TaskReport;
use crate::store::{Found, WorkPlace};
use crate::tasks::Tasks;

impl Tasks<'_> {
    /// The checks that `names` name, or if there are none, those that the task's open moves need.
    /// Each comes with its command from the config.
    pub fn checks_for(
        &self,
        id: &str,
        names: &[&str],
    ) -> Result<Vec<(CheckName, String)>, TaskError> {
        let store = self.store();
        let found = store.find(id)?;
        let (report, standing) =
            (store.report(self.rules, &found), self.rules.standing(&found.history));
        // A finished task has no move, and lands with the checks of its last one.
        let is_unlanded = report.terminal && found.history.branch().is_some();
        let last = standing.ok().filter(|_| is_unlanded).and_then(|it| it.needs_here());
        let needs = report.moves.iter().map(|open| &open.needs).chain(last);
        let needed = needs.flat_map(|needs| &needs.checks).map(CheckName::as_str);
        let mut checks = Vec::new();
        for name in names.iter().copied().chain(needed.filter(|_| names.is_empty())) {
            let (name, command) = defined_check(self.rules.config, name)?;
            if checks.iter().all(|(other, _)| other != name) {
                checks.push((name.clone(), command.clone()));
            }
        }
        Ok(checks)
    }

    /// The project's folder in the worktree that has the task's work. If that is another one, checks
    /// are run through [`at`](Self::at).
    pub fn folder_of_work(&self, id: &str) -> Result<Utf8PathBuf, TaskError> {
        let store = self.store();
        let Found { id, history, .. } = store.find(id)?;
        let prefix = store.repository.as_ref().map(|repository| repository.prefix());
        match (store.place_of_work(&history)?, history.branch()) {
            (Some(WorkPlace::Worktree(top)), _) if top != store.top() => {
                Ok(top.join(prefix.unwrap_or("".into())).components().collect())
            }
            (Some(WorkPlace::Commit(commit)), Some(branch)) => {
                in_git(&store)?.require_forward(&branch.name, &commit)?;
                let [apart, here] =
                    ["worktree", "branch"].map(|it| Task.with(format!("start {id} --{it}")));
                Err(TaskError::declined(
                    Code::BranchMissing,
                    format!(
                        "no worktree is on the last commit of `{}`, so the checks of task `{id}` have nowhere to run",
                        branch.name
                    ),
                    hint![
                        "Run ",
                        here,
                        " or ",
                        apart,
                        format!(
                            ". To claim nothing, run `git merge --ff-only {}` on that branch.",
                            commit.short()
                        )
                    ],
                ))
            }
            _ => Ok(self.root.path().to_owned()),
        }
    }

    /// Records the result of a check against the content of the working tree. It is refused if the
    /// task's work lies in [another](Self::folder_of_work).
    ///
    /// `run` is given the check's command, is to run it in the project's root, and says whether it
    /// passed. If the content changes meanwhile, the run proves nothing and counts as failed.
    pub fn verify(
        &self,
        id: &str,
        check: &str,
        run: impl FnOnce(&str) -> io::Result<bool>,
        now: SystemTime,
    ) -> Result<TaskReport, TaskError> {
        self.actor.may(Verb::Verify, Some(id), false)?;
        let (name, command) = defined_check(self.rules.config, check)?;
        let folder = self.folder_of_work(id)?;
        if folder != self.root.path() {
            let message = format!("the work of task `{id}` is in `{folder}`");
            return Err(TaskError::declined(Code::OtherFolder, message, "Run its checks there."));
        }
        let content_now = || {
            let store = self.store_under_lock();
            store.content_at(store.top())
        };
        let content = content_now()?;
        let passed = run(command).map_err(FsError::from)?;
        let disturbed = content_now()? != content;

        let (name, command) = (name.clone(), Hash::of(command.as_bytes()));
        let run = FinishedCheck(CheckRun { name, passed, command, content, disturbed });
        self.apply(&Command::Verify { id, run: &run }, now)
    }
}
