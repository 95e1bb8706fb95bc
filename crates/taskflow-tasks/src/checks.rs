//! Runs of the project's checks. The caller runs the command, and this records what it ran on.

use std::io;
use std::time::SystemTime;

use taskflow_fs::FsError;
use taskflow_schema::CheckName;

use crate::command::{Command, FinishedCheck, Verb};
use crate::decide::defined_check;
use crate::error::TaskError;
use crate::event::{CheckRun, Hash};
use crate::state::TaskReport;
use crate::tasks::Tasks;

impl Tasks<'_> {
    /// The checks that `names` name, or if there are none, those that the task's open moves need.
    /// Each comes with its command from the config.
    pub fn checks_for(
        &self,
        id: &str,
        names: &[&str],
    ) -> Result<Vec<(CheckName, String)>, TaskError> {
        let report = self.store().report(self.rules, &self.store().find(id)?);
        let needed = report.moves.iter().flat_map(|open| &open.needs.checks).map(CheckName::as_str);
        let mut checks = Vec::new();
        for name in names.iter().copied().chain(needed.filter(|_| names.is_empty())) {
            let (name, command) = defined_check(self.rules.config, name)?;
            if checks.iter().all(|(other, _)| other != name) {
                checks.push((name.clone(), command.clone()));
            }
        }
        Ok(checks)
    }

    /// Records the result of a check against the content of the working tree.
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
        self.store().find(id)?;
        let content = self.store().content()?;
        let passed = run(command).map_err(FsError::from)?;
        let disturbed = self.store().content()? != content;

        let (name, command) = (name.clone(), Hash::of(command.as_bytes()));
        let run = FinishedCheck(CheckRun { name, passed, command, content, disturbed });
        self.apply(&Command::Verify { id, run: &run }, now)
    }
}
