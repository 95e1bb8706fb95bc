//! The two output streams and the exit code. Results go to stdout, and diagnostics to stderr.

use std::cell::Cell;
use std::io::{self, Write};
use std::process::ExitCode;

use serde::Serialize;
use taskflow_project::schema::{Code, Diagnostic, Hint, Level};
use taskflow_project::{Advice, Answer, Error, Failure, Outcome, WithWarnings};

use crate::render;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exit {
    Done = 0,
    No = 1,
    Broken = 2,
}

impl Exit {
    pub(crate) fn of(error: &Error) -> Self {
        if error.is_refusal() { Self::No } else { Self::Broken }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

pub(crate) struct Ui {
    json: bool,
    level: Level,
    stdout_failed: Cell<bool>,
    /// The project's faults, until the answer that they go with is printed.
    faults: Cell<Vec<Diagnostic>>,
}

impl Ui {
    pub(crate) fn new(json: bool) -> Self {
        Self { json, level: Level::Team, stdout_failed: Cell::new(false), faults: Cell::default() }
    }

    pub(crate) fn at(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// Adds this run's `--personal` or `--global` to each command that `advice` suggests.
    pub(crate) fn aimed(&self, mut advice: Hint) -> String {
        advice.aim_at(self.level);
        advice.to_string()
    }

    pub(crate) fn is_json(&self) -> bool {
        self.json
    }

    /// Has `faults` printed before the answer, or with `--json` added to its `warnings`.
    pub(crate) fn warn_with_answer(&self, faults: Vec<Diagnostic>) {
        self.faults.set(faults);
    }

    /// Prints `value` as JSON, or else the text for people, whose colours only a terminal gets.
    pub(crate) fn report(&self, value: &impl Answer, text: impl FnOnce() -> String) {
        if self.json {
            self.print_answer(value.clone());
        } else {
            self.answer_in_words(&text());
        }
    }

    /// Prints the project's faults and then `text`, for a caller who has ruled out JSON.
    pub(crate) fn answer_in_words(&self, text: &str) {
        self.take_faults();
        self.for_people(text);
    }

    fn print_answer(&self, mut answer: impl Answer) {
        answer.advice().aim_at(self.level);
        self.print(&pretty_json(&answer.with_faults(self.take_faults())));
    }

    /// Reports what an operation did, and then each of the `next` steps on a line.
    pub(crate) fn outcome(&self, outcome: &Outcome, next: &[Hint]) -> Exit {
        self.diagnostics(&outcome.warnings);
        let next: String = next.iter().map(|step| self.aimed(step.clone()) + "\n").collect();
        self.report(outcome, || render::outcome(outcome) + &next);
        Exit::Done
    }

    /// Prints to stdout, unless that is for JSON.
    pub(crate) fn for_people(&self, text: &str) {
        if !self.json {
            self.note_result(anstream::stdout().write_all(text.as_bytes()));
        }
    }

    /// Prints `value`, which has no `warnings`, as JSON, or else exactly the bytes of `text`.
    pub(crate) fn document(&self, value: &impl Serialize, text: &str) {
        let value = WithWarnings { answer: value, warnings: self.take_faults() };
        self.print(self.json.then(|| pretty_json(&value)).as_deref().unwrap_or(text));
    }

    /// Prints `value` as one line of JSON, at once. Returns whether anyone still reads.
    pub(crate) fn stream(&self, value: &impl Serialize) -> bool {
        let line = serde_json::to_string(value).expect("reports are plain data");
        let result = writeln!(io::stdout(), "{}", render::plain(line));
        let is_read = result.is_ok();
        self.note_result(result);
        is_read
    }

    fn print(&self, text: &str) {
        self.note_result(io::stdout().write_all(text.as_bytes()));
    }

    /// Prints the project's faults for people, and returns them for JSON.
    fn take_faults(&self) -> Vec<Diagnostic> {
        let mut faults = self.faults.take();
        self.diagnostics(&faults);
        Advice::of(&mut faults).aim_at(self.level);
        faults
    }

    /// Prints problems for people. With `--json` they are part of the value.
    pub(crate) fn diagnostics(&self, problems: &[Diagnostic]) {
        let mut problems = problems.to_vec();
        Advice::of(&mut problems).aim_at(self.level);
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
        self.fail_with(error);
        Exit::of(error)
    }

    /// Reports what the argument parser has to say, which may be help that was asked for.
    pub(crate) fn usage(&self, error: &clap::Error) -> Exit {
        if self.json && error.use_stderr() {
            let rendered = error.render().to_string();
            let first = rendered.split("\n\n").next().unwrap_or_default();
            // Where a command is missing, clap prints the help and no error.
            let message = first.strip_prefix("error: ").unwrap_or("a subcommand is required");
            self.fail_with(
                &Diagnostic::error(Code::Usage, message).help("Run `taskflow --help`.").into(),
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

    fn fail_with(&self, error: &Error) {
        let problems = error.diagnostics();
        let conflicts = if let Error::Conflicts(changes) = error { &changes[..] } else { &[] };
        // A fault that has stopped the command is among its errors.
        let mut faults = self.faults.take();
        faults.retain(|fault| problems.iter().all(|problem| problem.message != fault.message));
        self.faults.set(faults);
        self.report(&Failure::from(error), || conflicts.iter().map(render::diff).collect());
        self.diagnostics(&problems);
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

/// Tells a person why nothing happens.
pub(crate) fn say_waiting() {
    let _ =
        writeln!(io::stderr(), "Waiting for another taskflow command in this project to finish.");
}

fn pretty_json(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("reports are plain data") + "\n"
}
