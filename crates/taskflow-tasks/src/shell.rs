//! The user's own commands. This crate says what to run and where, and its caller runs it.

use std::io;

use camino::Utf8Path;
use taskflow_fs::FsError;
use taskflow_git::Repository;
use taskflow_schema::Subcommand::Task;
use taskflow_schema::{Code, Diagnostic, hint};

use crate::error::TaskError;
use crate::state::TaskReport;
use crate::tasks::Tasks;
use crate::work::Notes;

/// Runs the config's `setup` and `checks`, and hears how a long command is getting on.
pub trait Shell {
    /// Runs `job` to its end.
    fn run(&mut self, job: Job<'_>) -> io::Result<Ran>;

    /// Takes a sentence about what happens now.
    fn tell(&mut self, _progress: &str) {}
}

/// A command to run.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Job<'a> {
    /// `setup`, or the name of a check.
    pub name: &'a str,
    /// The command, for a shell.
    pub command: &'a str,
    /// The folder to run it in.
    pub folder: &'a Utf8Path,
}

/// How a [`Job`] ended.
#[derive(Debug, Clone)]
pub struct Ran {
    /// Whether it succeeded.
    pub passed: bool,
    /// What it printed, or the end of that.
    pub output: String,
}

impl Tasks<'_> {
    /// Runs `setup` in the worktree of `report`, if taskflow made that and has not set it up yet. A
    /// failure becomes a warning in `report`, since the task is claimed either way.
    pub fn set_up(&self, report: &mut TaskReport, shell: &mut dyn Shell) -> Result<(), TaskError> {
        let store = self.store_under_lock();
        let Some((git, top)) = report
            .worktree
            .as_ref()
            .map(|_| store.git())
            .transpose()?
            .flatten()
            .zip(report.worktree.as_ref())
        else {
            return Ok(());
        };
        let worktree = git.repository.sibling(top.as_str().into());
        let head = worktree.as_ref().map(Repository::head).transpose()?.flatten();
        let Some((notes, head)) = worktree.as_ref().map(Notes::of).zip(head) else { return Ok(()) };
        // The committed command counts. An agent may be allowed to edit files and to take a task,
        // and still not to run what it likes.
        let command = git.config_at(&head)?.and_then(|config| config.setup);
        let Some(command) =
            command.filter(|it| notes.made_for().is_some() && !notes.is_set_up_by(it))
        else {
            return Ok(());
        };
        let job = Job { name: "setup", command: &command, folder: notes.project() };
        if shell.run(job).map_err(FsError::from)?.passed {
            return Ok(notes.set_set_up_by(&command)?);
        }
        let again = Task.with(format!("start {} --worktree", report.task.id));
        report.warnings.push(
            Diagnostic::warning(Code::SetupFailed, format!("`setup` failed in `{top}`"))
                .help(hint!["The task is claimed. Mend the cause, and run ", again, " there."]),
        );
        Ok(())
    }
}
