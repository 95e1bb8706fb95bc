//! Changes tasks, through the calls that the CLI makes.

use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use taskflow_project::schema::Value;
use taskflow_project::tasks::{
    Advance, NewTask, Set, Start, TaskEdit, TaskError, TaskLists, Tasks,
};
use taskflow_project::{Concern, Error, Workspace};
use taskflow_view::live::HiddenIds;

use super::{Call, as_strs};
use crate::reply::Json;

/// How the history says that a gate was opened.
const APPROVED: &str = "approved in the page";

#[derive(Deserialize)]
pub(crate) struct Request {
    id: String,
    /// How many events the page has shown, for a decision that depends on them.
    seen: Option<usize>,
    note: Option<String>,
    #[serde(flatten)]
    action: Action,
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "kebab-case")]
enum Action {
    Approve { agent: Option<String> },
    Reject,
    Advance { agent: String, to: String },
    Set { status: String, flow: Option<String> },
    Edit(Fields),
    Note,
    Document { name: String, text: String },
    Start { name: Option<String>, force: bool },
    Stop { force: bool },
    Cancel,
    Reopen,
    Remove,
    Gather,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Fields {
    title: Option<String>,
    flow: Option<String>,
    priority: Option<u8>,
    /// An empty one takes the owner away.
    owner: Option<String>,
    body: Option<String>,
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

pub(crate) fn create(call: &Call, fields: Fields) -> Result<Json, Error> {
    change(call, |tasks, hidden_ids| {
        let mut new = NewTask::new(fields.title.as_deref().unwrap_or_default());
        (new.flow, new.priority, new.body) =
            (fields.flow.as_deref(), fields.priority, fields.body.as_deref());
        new.lists = fields.add.borrowed(hidden_ids);
        tasks.create(&new, (call.now)())
    })
}

pub(crate) fn act(call: &Call, request: Request) -> Result<Json, Error> {
    change(call, |tasks, hidden_ids| {
        request.run(tasks.having_seen(request.seen), hidden_ids, (call.now)())
    })
}

pub(crate) fn sync(call: &Call, Remote { remote }: Remote) -> Result<Json, Error> {
    change(call, |tasks, _| tasks.sync(remote.as_deref()))
}

fn change<T: Serialize>(
    Call { live, .. }: &Call,
    write: impl FnOnce(Tasks<'_>, &HiddenIds) -> Result<T, TaskError>,
) -> Result<Json, Error> {
    let (workspace, hidden_ids) = (Workspace::try_from(live.root.clone())?, live.hidden_ids());
    let answer = write(workspace.tasks(), &hidden_ids);
    live.outdate([Concern::Tasks]);
    Ok(Json::of(&hidden_ids.shown(&answer?)))
}

impl Request {
    fn run(
        &self,
        tasks: Tasks<'_>,
        hidden_ids: &HiddenIds,
        now: SystemTime,
    ) -> Result<Value, TaskError> {
        let id = hidden_ids.real(&self.id);
        let note = self.note.as_deref().map(str::trim).filter(|note| !note.is_empty());
        let report = match &self.action {
            Action::Approve { agent } => {
                let how = note.map_or(APPROVED.to_owned(), |note| format!("{APPROVED}: {note}"));
                tasks.approve_noting(id, agent.as_deref(), &how, now)
            }
            Action::Reject => tasks.reject(id, note.unwrap_or_default(), now),
            Action::Advance { agent, to } => {
                let mut advance = Advance::by(agent).to(to);
                advance.note = note;
                tasks.advance(id, &advance, now)
            }
            Action::Set { status, flow } => {
                let mut set = Set::to(status);
                (set.flow, set.note) = (flow.as_deref(), note);
                tasks.set(id, &set, now)
            }
            Action::Edit(fields) => tasks.edit(id, &fields.as_edit(hidden_ids), now),
            Action::Note => tasks.note(id, note.unwrap_or_default(), now),
            Action::Document { name, text } => tasks.store_doc(id, name, text, now),
            Action::Start { name, force } => {
                let mut start = Start::default();
                (start.name, start.force) = (name.as_deref(), *force);
                tasks.start(id, &start, now)
            }
            Action::Stop { force } => tasks.stop(id, *force, now),
            Action::Cancel => tasks.cancel(id, note, now),
            Action::Reopen => tasks.reopen(id, note, now),
            Action::Remove => tasks.remove(id, now),
            Action::Gather => return Ok(Value::of(&tasks.gather(id, now)?)),
        };
        Ok(Value::of(&report?))
    }
}

impl Fields {
    fn as_edit<'a>(&'a self, hidden_ids: &'a HiddenIds) -> TaskEdit<'a> {
        let mut edit = TaskEdit::default();
        (edit.title, edit.priority, edit.body) =
            (self.title.as_deref(), self.priority, self.body.as_deref());
        edit.owner = self.owner.as_deref().map(|owner| Some(owner).filter(|it| !it.is_empty()));
        (edit.add, edit.remove) = (self.add.borrowed(hidden_ids), self.remove.borrowed(hidden_ids));
        edit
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
