//! The two output streams and the exit code. Results go to stdout, and diagnostics to stderr.

use std::cell::Cell;
use std::io::{self, Write};
use std::process::ExitCode;

use serde::Serialize;
use taskflow_project::Error;
use taskflow_project::install::Change;
use taskflow_project::schema::Diagnostic;

use crate::render;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Exit {
    Done = 0,
    No = 1,
    Broken = 2,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

pub(crate) struct Ui {
    json: bool,
    stdout_failed: Cell<bool>,
}

/// What `--json` prints when a command fails.
#[derive(Serialize)]
struct Failure<'a> {
    errors: Vec<&'a Diagnostic>,
    warnings: Vec<&'a Diagnostic>,
    conflicts: &'a [Change],
}

impl Ui {
    pub(crate) fn new(json: bool) -> Self {
        Self { json, stdout_failed: Cell::new(false) }
    }

    /// Prints `value` as JSON, or else the text for people, whose colours only a terminal gets.
    pub(crate) fn report(&self, value: &impl Serialize, text: impl FnOnce() -> String) {
        if self.json {
            self.document(value, "");
        } else {
            self.for_people(&text());
        }
    }

    /// Prints to stdout, unless that is for JSON.
    pub(crate) fn for_people(&self, text: &str) {
        if !self.json {
            self.note_result(anstream::stdout().write_all(text.as_bytes()));
        }
    }

    /// Prints `value` as JSON, or else exactly the bytes of `text`.
    pub(crate) fn document(&self, value: &impl Serialize, text: &str) {
        let json = self
            .json
            .then(|| serde_json::to_string_pretty(value).expect("reports are plain data") + "\n");
        self.note_result(io::stdout().write_all(json.as_deref().unwrap_or(text).as_bytes()));
    }

    /// Prints problems for people. With `--json` they are part of the value.
    pub(crate) fn diagnostics(&self, problems: &[Diagnostic]) {
        self.aside(&problems.iter().map(render::diagnostic).collect::<String>());
    }

    /// Prints to stderr, for people only.
    pub(crate) fn aside(&self, text: &str) {
        if !self.json {
            // There is nowhere left to report that stderr is closed.
            let _ = anstream::stderr().write_all(text.as_bytes());
        }
    }

    pub(crate) fn failure(&self, error: &Error) -> Exit {
        let problems = error.diagnostics();
        let conflicts = if let Error::Conflicts(changes) = error { &changes[..] } else { &[] };
        self.fail_with(&problems, conflicts);
        if error.is_refusal() { Exit::No } else { Exit::Broken }
    }

    /// Reports what the argument parser has to say, which may be help that was asked for.
    pub(crate) fn usage(&self, error: &clap::Error) -> Exit {
        if self.json && error.use_stderr() {
            let rendered = error.render().to_string();
            let first = rendered.split("\n\n").next().unwrap_or_default();
            // Where a command is missing, clap prints the help and no error.
            let message = first.strip_prefix("error: ").unwrap_or("a subcommand is required");
            self.fail_with(
                &[Diagnostic::error("usage", message).help("Run `taskflow --help`.")],
                &[],
            );
        } else {
            let _ = error.print();
        }
        if error.use_stderr() { Exit::Broken } else { Exit::Done }
    }

    pub(crate) fn finish(&self, exit: Exit) -> Exit {
        self.note_result(io::stdout().flush());
        if self.stdout_failed.get() { Exit::Broken } else { exit }
    }

    fn fail_with(&self, problems: &[Diagnostic], conflicts: &[Change]) {
        let (errors, warnings) = problems.iter().partition(|problem| problem.is_error());
        self.report(&Failure { errors, warnings, conflicts }, || {
            conflicts.iter().map(render::diff).collect()
        });
        self.diagnostics(problems);
        if !conflicts.is_empty() {
            self.aside("Nothing was written.\n");
        }
    }

    /// A reader that has seen enough, such as `head`, is no failure.
    fn note_result(&self, result: io::Result<()>) {
        if let Err(error) = result
            && error.kind() != io::ErrorKind::BrokenPipe
            && !self.stdout_failed.replace(true)
        {
            let _ = writeln!(io::stderr(), "error[io]: could not write to stdout: {error}");
        }
    }
}
