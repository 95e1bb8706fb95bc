//! `taskflow verify`.

use std::io::{self, Read};
use std::process::{Command, Stdio};
use std::time::SystemTime;

use camino::Utf8Path;
use serde::Serialize;
use taskflow_project::Error;
use taskflow_project::schema::{CheckName, Diagnostic, secrets};

use crate::context::Context;
use crate::render::{BOLD, paint};
use crate::ui::Exit;

/// How much of a check's output `--json` keeps. It keeps the end, where test runners sum up.
const MAX_OUTPUT_BYTES: usize = 1 << 20;

/// Run your tests for a task, and record the results
///
/// It runs the commands under `checks` in the config. A flow can demand that they have passed on
/// the present files before the task moves on. It exits 1 if one fails.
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
        let (mut runs, mut warnings) = (Vec::new(), Vec::new());
        for (check, command) in tasks.checks_for(&self.id, &super::as_strs(&self.checks))? {
            ui.aside(&(paint(BOLD, format_args!("{check}: {}", secrets::mask(&command))) + "\n"));
            let mut output = String::new();
            let captured = ui.is_json().then_some(&mut output);
            let run = |command: &str| run_shell(command, workspace.root(), captured);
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

/// Says whether `line` succeeded. Its output goes to `captured`, or else to our own streams.
fn run_shell(line: &str, folder: &Utf8Path, captured: Option<&mut String>) -> io::Result<bool> {
    let mut command = shell(line);
    command.current_dir(folder).stdin(Stdio::null());
    let Some(captured) = captured else { return Ok(command.status()?.success()) };

    let (mut reader, writer) = io::pipe()?;
    let mut child = command.stdout(writer.try_clone()?).stderr(writer).spawn()?;
    // The command holds our end of the pipe, which would keep it from ending.
    drop(command);
    let (mut bytes, mut dropped) = (Vec::new(), 0);
    while (&mut reader).take(MAX_OUTPUT_BYTES as u64).read_to_end(&mut bytes)? > 0 {
        dropped += bytes.drain(..bytes.len().saturating_sub(MAX_OUTPUT_BYTES)).len();
    }
    if dropped > 0 {
        *captured = format!("[The first {dropped} bytes are left out.]\n");
    }
    *captured += &String::from_utf8_lossy(&bytes);
    Ok(child.wait()?.success())
}

#[cfg(not(windows))]
fn shell(line: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", line]);
    command
}

/// `cmd` does not read the quoting that `arg` would add. With `/S` it drops only the outer quotes.
#[cfg(windows)]
fn shell(line: &str) -> Command {
    let mut command = Command::new("cmd");
    std::os::windows::process::CommandExt::raw_arg(&mut command, format!("/S /C \"{line}\""));
    command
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
