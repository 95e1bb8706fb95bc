//! `taskflow verify`.

use std::time::SystemTime;

use serde::Serialize;
use taskflow_project::fs::Root;
use taskflow_project::schema::{CheckName, Diagnostic, secrets};
use taskflow_project::{Error, shell};

use crate::context::Context;
use crate::render::{BOLD, paint, plain};
use crate::ui::Exit;

/// Run your tests for a task, and record the results
///
/// It runs the commands under `checks` in the config, in the worktree that has the task's work. A
/// flow can demand that they have passed on the present files before the task moves on. It exits 1 if one fails.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The task's id
    id: String,

    /// Names from `checks` in the config [default: those that the task's next move needs]
    #[arg(value_name = "CHECK")]
    checks: Vec<String>,
}

#[derive(Clone, Serialize)]
struct Report {
    id: String,
    passed: bool,
    checks: Vec<Run>,
    warnings: Vec<Diagnostic>,
}

#[derive(Clone, Serialize)]
struct Run {
    check: CheckName,
    passed: bool,
    /// The end of both of its streams. Without `--json` they have gone to ours.
    output: String,
}

impl taskflow_project::Answer for Report {
    fn advice(&mut self) -> taskflow_project::Advice<'_> {
        taskflow_project::Advice::of(&mut self.warnings)
    }
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
        let (workspace, ui) = (context.workspace()?, &context.ui);
        let tasks = workspace.tasks();
        let checks = tasks.checks_for(&self.id, &super::as_strs(&self.checks))?;
        let folder = if checks.is_empty() {
            workspace.root().to_owned()
        } else {
            tasks.folder_of_work(&self.id)?
        };
        if folder != workspace.root() {
            ui.aside(&plain(format_args!(
                "The task's work is in {folder}, so its checks run there.\n"
            )));
        }
        let root = Root::open(&folder)?;
        let (tasks, mut runs, mut warnings) = (tasks.at(&root), Vec::new(), Vec::new());
        for (check, command) in checks {
            ui.aside(&(paint(BOLD, format_args!("{check}: {}", secrets::mask(&command))) + "\n"));
            let mut output = String::new();
            let run = |command: &str| match ui.is_json() {
                true => shell::capturing(command, &folder, &mut |_| {}).map(|ran| {
                    output = ran.output;
                    ran.passed
                }),
                false => shell::shown(command, &folder),
            };
            let report = tasks.verify(&self.id, check.as_str(), run, SystemTime::now())?;
            let passed =
                report.task.evidence.iter().any(|result| result.check == check && result.passed);
            warnings.extend(report.warnings);
            runs.push(Run { check, passed, output });
        }
        warnings.dedup();
        ui.diagnostics(&warnings);
        let report = Report {
            id: self.id,
            passed: runs.iter().all(|run| run.passed),
            checks: runs,
            warnings,
        };
        ui.report(&report, || text(&report));
        Ok(if report.passed { Exit::Done } else { Exit::No })
    }
}

fn text(Report { id, passed, checks, .. }: &Report) -> String {
    if checks.is_empty() {
        return format!("The next move of task `{id}` needs no check, so none was run.\n");
    }
    let lines = checks
        .iter()
        .map(|run| format!("{}: {}\n", run.check, if run.passed { "passed" } else { "failed" }));
    let next = match passed {
        true => "This holds until a file changes. Committing does not change it.\n",
        false => "Fix the cause, and verify again.\n",
    };
    lines.collect::<String>() + next
}
