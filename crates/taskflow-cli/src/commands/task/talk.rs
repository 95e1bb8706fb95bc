//! `taskflow task ask` and `taskflow task comment`.

use std::time::SystemTime;

use taskflow_project::Error;
use taskflow_project::schema::{Code, Diagnostic};
use taskflow_project::tasks::{Command, TaskError};

use super::apply::apply;
use super::text;
use crate::commands::as_strs;
use crate::context::Context;
use crate::render::plain;
use crate::ui::Exit;

/// Ask a person; the task makes no move until they have answered
#[derive(Debug, clap::Args)]
pub(super) struct Ask {
    /// The task's id
    id: String,
    /// The question
    #[arg(allow_hyphen_values = true)]
    text: String,
    /// An answer to suggest; may be repeated
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    option: Vec<String>,
    /// Wait for the answer, and print it
    #[arg(long)]
    wait: bool,
}

/// Make a remark on a line of a task's code, which its agent is to answer
#[derive(Debug, clap::Args)]
pub(super) struct Comment {
    /// The task's id
    id: String,
    /// The file, as `task diff` names it, and the line
    #[arg(value_name = "PATH:LINE", value_parser = place)]
    place: (String, u32),
    /// The remark
    #[arg(allow_hyphen_values = true)]
    text: String,
}

impl Ask {
    pub(super) fn run(&self, context: &Context) -> Result<Exit, Error> {
        let command =
            Command::Ask { id: &self.id, text: &self.text, options: &as_strs(&self.option) };
        if !self.wait {
            return apply(context, &command);
        }
        let mut watcher = context.task_watcher()?;
        let mut report = context.workspace()?.tasks().apply(&command, SystemTime::now())?;
        context.ui.diagnostics(&report.warnings);
        context.ui.aside(&(text::hints(&report) + "Waiting for a person's answer.\n"));
        loop {
            let question = report.task.questions.iter().rfind(|it| it.text == self.text.trim());
            if let Some(answer) = question.and_then(|it| it.answer.as_ref()) {
                context.ui.report(&report, || plain(answer) + "\n");
                return Ok(Exit::Done);
            }
            if report.task.cancelled {
                let message = format!("task `{}` was cancelled before it got an answer", self.id);
                let problem =
                    Diagnostic::error(Code::Cancelled, message).help("Stop working on it.");
                return Err(TaskError::Declined(problem).into());
            }
            context.wait_for_news(&mut watcher)?;
            report = watcher.workspace().tasks().show(&self.id)?;
        }
    }
}

impl Comment {
    pub(super) fn command(&self) -> Command<'_> {
        Command::Comment { id: &self.id, path: &self.place.0, line: self.place.1, text: &self.text }
    }
}

fn place(text: &str) -> Result<(String, u32), &'static str> {
    let parts =
        text.rsplit_once(':').and_then(|(path, line)| Some((path.to_owned(), line.parse().ok()?)));
    parts.ok_or("write it like `src/main.rs:12`")
}
