//! `taskflow` with no command, in a project.

use serde::Serialize;
use taskflow_project::schema::Code;
use taskflow_project::tasks::{NextTask, SessionReport, TaskError, TaskFilter, TaskReport, Wait};
use taskflow_project::{Answer, Error};

use crate::context::Context;
use crate::render::{BOLD, clipped, count, paint, plain};
use crate::ui::Exit;

/// How many tasks each part names, and how much of a title. `--json` has all.
const MOST_NAMED: usize = 8;
const MAX_TITLE_CHARS: usize = 60;

#[derive(Clone, Serialize)]
struct Overview {
    waiting: Vec<TaskReport>,
    /// The tasks that are claimed, and wait for no person.
    working: Vec<TaskReport>,
    /// Those that have not ended.
    sessions: Vec<SessionReport>,
    next: Option<NextTask>,
    open: usize,
}

impl Answer for Overview {}

pub(crate) fn run(context: &Context) -> Result<Exit, Error> {
    let workspace = context.workspace()?;
    let (tasks, mut filter) = (workspace.tasks(), TaskFilter::default());
    filter.active = true;
    let lister = if context.ui.is_json() { workspace.tasks() } else { tasks.ignoring_checks() };
    let mut board = lister.list_matching(&filter)?;
    context.ui.diagnostics(&board.warnings);
    board.tasks.sort_by_key(|report| report.task.priority);
    let open = board.tasks.iter().filter(|report| report.is_open()).count();
    let (waiting, mut working): (_, Vec<_>) =
        board.tasks.into_iter().partition(|it| it.waiting || it.terminal && it.can_land);
    working.retain(|report| report.task.claim.as_ref().is_some_and(|claim| !claim.abandoned));
    let mut sessions = workspace.tasks().sessions();
    sessions.retain(|report| !report.session.is_over(report.session.active));
    let next = match workspace.tasks().next(None) {
        Err(TaskError::NothingToDo) => None,
        next => Some(next?),
    };
    let overview = Overview { waiting, working, sessions, next, open };
    context.ui.report(&overview, || overview.text());
    Ok(Exit::Done)
}

impl Overview {
    fn text(&self) -> String {
        let waiting = self.waiting.iter().map(|report| entry(report, &way_on(report)));
        let claimed = self.working.iter().map(|report| {
            let name =
                report.task.claim.as_ref().map(|claim| clipped(&claim.name, MAX_TITLE_CHARS));
            let session = self.sessions.iter().find(|it| it.task.as_ref() == Some(&report.task.id));
            entry(report, &Vec::from_iter(name.into_iter().chain(session.map(doing))).join(", in "))
        });
        let unbound = self.sessions.iter().filter(|report| report.task.is_none());
        let working =
            claimed.chain(unbound.map(|it| format!("  {}, with no task\n", plain(doing(it)))));
        let next = self.next.iter().map(|NextTask { report, agent, command, .. }| {
            let start = command.as_deref().unwrap_or(agent.as_str());
            entry(report, &format!("Type `{start}` in your coding agent."))
        });
        let last = match self.open {
            0 => "No task is open. Create one with `taskflow task new TITLE`.".to_owned(),
            open => format!(
                "{} in all: `taskflow task list --open`, or `taskflow ui`.",
                count(open, "open task")
            ),
        };
        let parts = [
            part("Waits for you", waiting.collect()),
            part("At work", working.collect()),
            part("Next", next.collect()),
        ];
        format!("{}{last}\n`taskflow --help` lists the commands.\n", parts.concat())
    }
}

fn part(heading: &str, mut entries: Vec<String>) -> String {
    if entries.is_empty() {
        return String::new();
    }
    let rest = entries.len().saturating_sub(MOST_NAMED);
    entries.truncate(MOST_NAMED);
    entries.extend((rest > 0).then(|| format!("  and {rest} more\n")));
    format!("{}\n{}\n", paint(BOLD, heading), entries.concat())
}

fn entry(TaskReport { task, .. }: &TaskReport, detail: &str) -> String {
    plain(format_args!(
        "  {}: {}\n      {detail}\n",
        task.id,
        clipped(&task.title, MAX_TITLE_CHARS)
    ))
}

fn doing(SessionReport { session, .. }: &SessionReport) -> String {
    format!("{} ({})", session.harness.title(), session.state)
}

/// What a person does so that the task goes on.
fn way_on(report: &TaskReport) -> String {
    let id = &report.task.id;
    let is_stale = report.warnings.iter().any(|warning| warning.code == Code::StaleApproval);
    let lead = if is_stale { "It has changed since it was approved. " } else { "" };
    match report.waits_for {
        Some(Wait::Decision) if report.terminal => {
            format!(
                "{lead}Read `taskflow task diff {id}`, then `taskflow approve {id} --land` or `reject`."
            )
        }
        Some(Wait::Decision) if report.awaits_approval => {
            format!(
                "{lead}Read `taskflow task diff {id}`, then `taskflow approve {id}` or `reject`."
            )
        }
        Some(Wait::Decision) => {
            format!(
                "{lead}Read `taskflow task show {id}`, then `taskflow approve {id}` or `reject`."
            )
        }
        Some(Wait::Answer) => {
            let open = report.task.questions.iter().find(|question| question.answer.is_none());
            let text = open.map(|it| clipped(&it.text, MAX_TITLE_CHARS)).unwrap_or_default();
            format!("It asks \"{text}\": `taskflow task answer {id} TEXT`.")
        }
        Some(Wait::Merge) => "Merge its branch on the host.".to_owned(),
        None if report.can_land => format!("It is approved. Run `taskflow land {id}`."),
        _ => format!("`taskflow task show {id}` says what it needs."),
    }
}
