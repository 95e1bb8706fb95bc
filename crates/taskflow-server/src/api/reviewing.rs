//! The review of a task's change, and its landing.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::Deserialize;
use taskflow_page::{LandingProgress, ReviewQuery, reviewed_file};
use taskflow_project::schema::{Code, Diagnostic};
use taskflow_project::tasks::{Job, Ran, Shell};
use taskflow_project::{Concern, Error, Workspace, shell};

use super::{Call, task_actions, unreadable};
use crate::landings::Position;
use crate::reply::Json;
use crate::state::Live;

/// A task to land, as the page has shown it.
#[derive(Deserialize)]
pub(crate) struct Request {
    id: String,
    commit: String,
    seen: usize,
    /// Whether it is to be approved first.
    approve: bool,
    note: Option<String>,
}

/// Runs a landing's commands, and tells the page of each step.
struct Narrator<'a> {
    live: &'a Live,
    id: &'a str,
}

pub(crate) fn review(Call { live, .. }: &Call, query: &str) -> Result<Json, Error> {
    let query: ReviewQuery = serde_json::from_str(query).map_err(unreadable)?;
    Ok(Json::of(&query.answer(&*live.workspace()?, &live.hidden_ids())?))
}

pub(crate) fn file(Call { live, .. }: &Call, query: &str) -> Result<Json, Error> {
    let query = serde_json::from_str(query).map_err(unreadable)?;
    Ok(Json::of(&reviewed_file(&*live.workspace()?, &query, &live.hidden_ids())?))
}

pub(crate) fn size(Call { live, .. }: &Call, id: &str) -> Result<Json, Error> {
    Ok(Json::of(&live.workspace()?.tasks().change_size(live.hidden_ids().real(id))?))
}

pub(crate) fn landing(Call { live, .. }: &Call, id: &str) -> Result<Json, Error> {
    let hidden_ids = live.hidden_ids();
    let id = hidden_ids.real(id);
    let position = || Position::of(&*live.workspace().ok()?, id);
    Ok(Json::of(&hidden_ids.shown(&live.landings.of(id, position))))
}

/// Answers once the approval is recorded. The landing has a thread of its own, since the checks may
/// take long and the threads for requests are few.
pub(crate) fn land(call: &Call, request: Request) -> Result<Json, Error> {
    let (Call { live, now }, Request { id: shown_id, commit, seen, approve, note }) =
        (call.clone(), request);
    let workspace = Workspace::try_from(live.root.clone())?;
    let id = live.hidden_ids().real(&shown_id).to_owned();
    let tasks = workspace.tasks().offline(live.is_offline());
    let warnings = match approve {
        true => {
            let approval = task_actions::Request::approval(shown_id, commit.clone(), seen, note);
            approval.apply(tasks, &live.hidden_ids(), now()).map(|report| report.warnings)
        }
        false => tasks.store_files(&id, now()).map(|()| Vec::new()),
    };
    live.outdate([Concern::Tasks]);
    let progress = LandingProgress {
        commit: commit.clone(),
        is_under_way: true,
        problems: warnings?,
        ..LandingProgress::default()
    };
    if live.landings.begin(&id, progress) {
        live.outdate([Concern::Tasks]);
        std::thread::spawn(move || {
            let tasks = workspace.tasks().offline(live.is_offline()).looking_at(Some(&commit));
            let mut narrator = Narrator { live: &live, id: &id };
            let land = || Ok(tasks.land(Some(&[&id]), &mut narrator, now())?);
            let outcome = catch_unwind(AssertUnwindSafe(land)).unwrap_or_else(|_| {
                let help = "Land again, and report what `taskflow ui` has printed.";
                Err(Diagnostic::error(Code::Internal, "the landing broke off").help(help).into())
            });
            live.landings.end(&id, outcome, Position::of(&workspace, &id));
            live.outdate([Concern::Tasks]);
        });
    }
    Ok(Json::of(&()))
}

impl Shell for Narrator<'_> {
    fn run(&mut self, Job { name, command, folder, .. }: Job<'_>) -> io::Result<Ran> {
        self.tell(&format!("Running `{name}`."));
        shell::capturing(command, folder, &mut |_| {})
    }

    fn tell(&mut self, step: &str) {
        self.live.landings.tell(self.id, step);
        self.live.outdate([Concern::Tasks]);
    }
}
