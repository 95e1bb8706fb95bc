//! Turns the page's requests into task commands.

use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use taskflow_page::HiddenIds;
use taskflow_project::schema::{Code, Diagnostic};
use taskflow_project::tasks::{
    Advance, Command, Consent, NewTask, Set, Start, TaskEdit, TaskError, TaskLists, TaskReport,
    Tasks, Verb,
};
use taskflow_project::{Concern, Error, Workspace};

use super::{Call, as_strs};
use crate::reply::Json;

/// How the history says that a gate was opened.
const APPROVED: &str = "approved in the page";

/// A task command by its name, with the arguments of any of them.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Request {
    action: String,
    id: String,
    /// How many events the page has shown, for a decision that depends on them.
    seen: Option<usize>,
    /// The task's commit that the page has shown.
    commit: Option<String>,
    note: Option<String>,
    agent: Option<String>,
    /// The new status.
    #[serde(alias = "status")]
    to: Option<String>,
    /// A document's name, or whom a claim is for.
    name: Option<String>,
    /// A document's text, or the task's description.
    #[serde(alias = "body")]
    text: Option<String>,
    force: bool,
    title: Option<String>,
    flow: Option<String>,
    priority: Option<u8>,
    /// An empty one takes the owner away.
    owner: Option<String>,
    /// An empty one takes the parent away.
    parent: Option<String>,
    /// The file and the line of a comment, or its number.
    path: String,
    line: u32,
    number: u32,
    add: Lists,
    remove: Lists,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Lists {
    labels: Vec<String>,
    links: Vec<String>,
    after: Vec<String>,
}

#[derive(Deserialize)]
pub(crate) struct Remote {
    remote: Option<String>,
}

/// Whether `body` is a request that only answers or decides.
pub(crate) fn is_decision(body: &[u8]) -> bool {
    let verb = serde_json::from_slice::<Request>(body).ok().and_then(|it| Verb::named(&it.action));
    matches!(
        verb,
        Some(Verb::Approve | Verb::Reject | Verb::Answer | Verb::Comment | Verb::Resolve)
    )
}

pub(crate) fn act(call: &Call, request: Request) -> Result<Json, Error> {
    let now = (call.now)();
    if request.action == "gather" {
        return change(call, |tasks, hidden_ids| tasks.gather(hidden_ids.real(&request.id), now));
    }
    change(call, |tasks, hidden_ids| request.apply(tasks, hidden_ids, now))
}

pub(crate) fn create(call: &Call, request: Request) -> Result<Json, Error> {
    act(call, Request { action: Verb::New.name().to_owned(), ..request })
}

pub(crate) fn sync(call: &Call, Remote { remote }: Remote) -> Result<Json, Error> {
    change(call, |tasks, _| tasks.sync(remote.as_deref()))
}

fn change<T: Serialize>(
    Call { live, .. }: &Call,
    write: impl FnOnce(Tasks<'_>, &HiddenIds) -> Result<T, TaskError>,
) -> Result<Json, Error> {
    let (workspace, hidden_ids) = (Workspace::try_from(live.root.clone())?, live.hidden_ids());
    let answer = write(workspace.tasks().offline(live.is_offline()), &hidden_ids);
    live.outdate([Concern::Tasks]);
    Ok(Json::of(&hidden_ids.shown(&answer?)))
}

impl Request {
    /// The approval of the task `id`, of which the page has shown `commit` and `seen` events.
    pub(super) fn approval(id: String, commit: String, seen: usize, note: Option<String>) -> Self {
        let action = Verb::Approve.name().to_owned();
        Self { action, id, commit: Some(commit), seen: Some(seen), note, ..Self::default() }
    }

    pub(super) fn apply(
        &self,
        tasks: Tasks<'_>,
        hidden_ids: &HiddenIds,
        now: SystemTime,
    ) -> Result<TaskReport, TaskError> {
        if self.action == Verb::Approve.name() {
            tasks.store_files(hidden_ids.real(&self.id), now)?;
        }
        let how = self.note().map_or(APPROVED.to_owned(), |note| format!("{APPROVED}: {note}"));
        let tasks = tasks.having_seen(self.seen).looking_at(self.commit.as_deref());
        tasks.apply(&self.command(hidden_ids, &how)?, now)
    }

    fn note(&self) -> Option<&str> {
        self.note.as_deref().map(str::trim).filter(|note| !note.is_empty())
    }

    fn command<'a>(
        &'a self,
        hidden_ids: &'a HiddenIds,
        how: &'a str,
    ) -> Result<Command<'a>, Diagnostic> {
        let (id, note) = (hidden_ids.real(&self.id), self.note());
        let [agent, to, name, text, title, flow] =
            [&self.agent, &self.to, &self.name, &self.text, &self.title, &self.flow]
                .map(Option::as_deref);
        let parent = self.parent.as_deref().map(|it| (!it.is_empty()).then(|| hidden_ids.real(it)));
        let words = note.unwrap_or_default();
        Ok(match Verb::named(&self.action) {
            Some(Verb::New) => {
                let mut task = NewTask::new(title.unwrap_or_default());
                (task.flow, task.priority, task.body) = (flow, self.priority, text);
                task.parent = parent.flatten();
                task.lists = self.add.borrowed(hidden_ids);
                Command::New { task }
            }
            Some(Verb::Edit) => {
                let mut edit = TaskEdit::default();
                (edit.title, edit.priority, edit.body) = (title, self.priority, text);
                edit.owner = self.owner.as_deref().map(|it| Some(it).filter(|it| !it.is_empty()));
                edit.parent = parent;
                [edit.add, edit.remove] =
                    [&self.add, &self.remove].map(|it| it.borrowed(hidden_ids));
                Command::Edit { id, edit }
            }
            Some(Verb::Note) => Command::Note { id, text: words },
            Some(Verb::Ask) => Command::Ask { id, text: words, options: &[] },
            Some(Verb::Answer) => Command::Answer { id, text: words },
            Some(Verb::Comment) => {
                Command::Comment { id, path: &self.path, line: self.line, text: words }
            }
            Some(Verb::Resolve) => Command::Resolve { id, number: self.number, note: words },
            Some(Verb::Start) => {
                let mut start = Start::default();
                (start.name, start.force) = (name, self.force);
                Command::Start { id: Some(id), agent, start }
            }
            Some(Verb::Stop) => Command::Stop { id, force: self.force },
            Some(Verb::Doc) => {
                Command::Doc { id, name: name.unwrap_or_default(), text: text.unwrap_or_default() }
            }
            Some(Verb::Advance) => {
                let mut advance = Advance::by(agent.unwrap_or_default());
                (advance.to, advance.note) = (to, note);
                Command::Advance { id, advance }
            }
            Some(Verb::Approve) => {
                let consent = self.commit.as_deref().map_or(Consent::Gate, Consent::Commit);
                Command::Approve { id, agent, how, consent }
            }
            Some(Verb::Purge) => Command::Purge { id, name: name.unwrap_or_default() },
            Some(Verb::Reject) => Command::Reject { id, note: words },
            Some(Verb::Set) => {
                let mut set = Set::to(to.unwrap_or_default());
                (set.flow, set.note) = (flow, note);
                Command::Set { id, set }
            }
            Some(Verb::Cancel) => Command::Cancel { id, note },
            Some(Verb::Reopen) => Command::Reopen { id, note },
            Some(Verb::Remove) => Command::Remove { id },
            // These run commands of the user's, which this request never does.
            Some(Verb::Verify | Verb::Land) | None => {
                let message = format!("the page has no action `{}`", self.action.escape_debug());
                return Err(Diagnostic::error(Code::Syntax, message).help("Reload the page."));
            }
        })
    }
}

impl Lists {
    fn borrowed<'a>(&'a self, hidden_ids: &'a HiddenIds) -> TaskLists<'a> {
        let mut lists = TaskLists::default();
        (lists.labels, lists.links) = (as_strs(&self.labels), as_strs(&self.links));
        lists.after = self.after.iter().map(|id| hidden_ids.real(id)).collect();
        lists
    }
}
