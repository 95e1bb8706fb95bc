//! The tools that read and change tasks.

use serde::Deserialize;
use serde_json::json;
use taskflow_project::tasks::{
    Advance, NewTask, Start, TaskEdit, TaskFilter, TaskLists, TaskReport,
};
use taskflow_project::{Error, for_people};
use taskflow_schema::{Code, Diagnostic, Value, did_you_mean, quoted_list};

use super::tool::{Context, Tool, read, required, with_project_errors};

const ACTIONS: [&str; 7] = ["new", "edit", "note", "start", "stop", "doc", "advance"];

pub(super) const READ: Tool = Tool {
    name: "tasks",
    description: "Read tasks. With `id`, that task: its history, open moves and documents. With `id` and `doc`, that document. With `next`, the most urgent free task. Otherwise the open tasks.",
    is_read_only: true,
    arguments: || {
        json!({
            "id": {"type": "string"},
            "doc": {"type": "string"},
            "next": {"type": "boolean"},
            "agent": {"type": "string", "description": "next: only a task for this agent"},
            "status": {"type": "string"},
            "flow": {"type": "string"},
            "label": {"type": "string"},
            "search": {"type": "string"},
            "all": {"type": "boolean", "description": "List finished tasks too"},
        })
    },
    required: &[],
    run: read_tasks,
};

pub(super) const CHANGE: Tool = Tool {
    name: "task",
    description: "Work a task. new: open one. edit: change its fields. note: add `text` to its history. start: claim it, or without `id` the most urgent one. stop: give it back. doc: store `text` as the document `doc`. advance: move it as `agent`. Approving is for people.",
    is_read_only: false,
    arguments: || {
        json!({
            "action": {"type": "string", "enum": ACTIONS},
            "id": {"type": "string"},
            "title": {"type": "string"},
            "text": {"type": "string", "description": "A note, a document, or for new and edit the task's description"},
            "flow": {"type": "string", "description": "new"},
            "priority": {"type": "integer", "description": "0 (first) to 4"},
            "labels": {"type": "array", "items": {"type": "string"}, "description": "To add"},
            "links": {"type": "array", "items": {"type": "string"}, "description": "To add"},
            "after": {"type": "array", "items": {"type": "string"}, "description": "Tasks to wait for"},
            "doc": {"type": "string", "description": "Such as spec"},
            "agent": {"type": "string"},
            "to": {"type": "string", "description": "advance: the new status, if several moves apply"},
            "as": {"type": "string", "description": "start: whom the claim is for"},
        })
    },
    required: &["action"],
    run: change_task,
};

fn read_tasks(context: &Context, arguments: &Value) -> Result<Value, Error> {
    #[derive(Deserialize)]
    struct Arguments {
        id: Option<String>,
        doc: Option<String>,
        #[serde(default)]
        next: bool,
        agent: Option<String>,
        status: Option<String>,
        flow: Option<String>,
        label: Option<String>,
        search: Option<String>,
        #[serde(default)]
        all: bool,
    }

    let (asked, workspace): (Arguments, _) = (read(arguments)?, context.workspace()?);
    let tasks = workspace.tasks();
    if let Some(doc) = &asked.doc {
        return Ok(tasks.doc(required(&asked.id, "id", "doc")?, doc)?.into());
    }
    if let Some(id) = &asked.id {
        return Ok(with_project_errors(tasks.show(id)?, &workspace));
    }
    if asked.next {
        return Ok(with_project_errors(tasks.next(asked.agent.as_deref())?, &workspace));
    }
    let mut filter = TaskFilter::default();
    filter.open = !asked.all && asked.status.is_none();
    filter.statuses.extend(asked.status.as_deref());
    filter.labels.extend(asked.label.as_deref());
    (filter.flow, filter.search) = (asked.flow.as_deref(), asked.search.as_deref());
    let board = tasks.list_matching(&filter)?;
    let rows = board.tasks.iter().map(row).collect();
    let warnings = [workspace.fault_warnings(), board.warnings].concat();
    Ok(Value::object([("tasks", rows), ("warnings", Value::of(&warnings))]))
}

/// The keys of a task that a list of tasks shows.
fn row(report: &TaskReport) -> Value {
    const KEYS: [&str; 9] =
        ["id", "title", "flow", "status", "priority", "labels", "claim", "blocked", "waiting"];
    let whole = Value::of(report);
    Value::object(KEYS.map(|key| (key, whole.get(key).cloned().unwrap_or_default())))
}

#[derive(Deserialize)]
struct Request {
    action: String,
    id: Option<String>,
    title: Option<String>,
    text: Option<String>,
    flow: Option<String>,
    priority: Option<u8>,
    #[serde(default)]
    labels: Vec<String>,
    #[serde(default)]
    links: Vec<String>,
    #[serde(default)]
    after: Vec<String>,
    doc: Option<String>,
    agent: Option<String>,
    to: Option<String>,
    #[serde(rename = "as")]
    name: Option<String>,
}

fn change_task(context: &Context, arguments: &Value) -> Result<Value, Error> {
    refuse_what_is_for_people(arguments)?;
    let (request, workspace): (Request, _) = (read(arguments)?, context.workspace()?);
    let (tasks, now, action) = (workspace.tasks(), (context.now)(), request.action.as_str());
    let (id, text) =
        (|| required(&request.id, "id", action), || required(&request.text, "text", action));
    let mut start = Start::default();
    start.name = request.name.as_deref();
    let report = match action {
        "new" => {
            let mut new = NewTask::new(required(&request.title, "title", action)?);
            let id = request.id.as_deref().map(str::parse).transpose();
            new.id = id.map_err(|error| {
                Diagnostic::error(Code::InvalidValue, format!("{error}"))
                    .help("Leave `id` out, and one is made from the title.")
            })?;
            (new.flow, new.priority, new.body) =
                (request.flow.as_deref(), request.priority, request.text.as_deref());
            new.lists = request.lists();
            tasks.create(&new, now)?
        }
        "edit" => {
            let mut edit = TaskEdit::default();
            (edit.title, edit.priority, edit.body) =
                (request.title.as_deref(), request.priority, request.text.as_deref());
            edit.add = request.lists();
            tasks.edit(id()?, &edit, now)?
        }
        "note" => tasks.note(id()?, text()?, now)?,
        "start" if request.id.is_none() => {
            return Ok(with_project_errors(
                tasks.start_next(request.agent.as_deref(), &start, now)?,
                &workspace,
            ));
        }
        "start" => tasks.start(id()?, &start, now)?,
        "stop" => tasks.stop(id()?, false, now)?,
        "doc" => tasks.store_doc(id()?, required(&request.doc, "doc", action)?, text()?, now)?,
        "advance" => {
            let mut advance = Advance::by(required(&request.agent, "agent", action)?);
            (advance.to, advance.note) = (request.to.as_deref(), request.text.as_deref());
            tasks.advance(id()?, &advance, now)?
        }
        other => {
            let help = did_you_mean(other, ACTIONS, format!("Use {}.", quoted_list(ACTIONS, "or")));
            return Err(Diagnostic::error(
                Code::InvalidValue,
                format!("there is no action `{}`", other.escape_debug()),
            )
            .help(help)
            .into());
        }
    };
    Ok(with_project_errors(report, &workspace))
}

/// Refuses an action that is reserved for people, and names the CLI command that does it.
fn refuse_what_is_for_people(arguments: &Value) -> Result<(), Error> {
    let text = |key| arguments.get(key).and_then(Value::as_str);
    let id = text("id").and_then(|id| shlex::try_quote(id).ok()).unwrap_or("ID".into());
    let (what, command) = match text("action").unwrap_or_default() {
        "approve" | "gate" => ("opening a gate", format!("approve {id}")),
        "reject" => ("answering at a gate", format!("reject {id} --note TEXT")),
        "set" => ("setting a status outside the flow", format!("task set {id} STATUS")),
        action @ ("remove" | "cancel" | "reopen") => {
            ("ending or reopening a task", format!("task {action} {id}"))
        }
        "verify" => ("running a check", format!("verify {id}")),
        "sync" => ("using the network", "task sync".to_owned()),
        action @ ("start" | "stop") if arguments.get("force") == Some(&true.into()) => {
            ("overriding a claim", format!("task {action} {id} --force"))
        }
        _ => return Ok(()),
    };
    Err(for_people(what, format!("Ask a person to run `taskflow {command}`.").into()))
}

impl Request {
    fn lists(&self) -> TaskLists<'_> {
        let mut lists = TaskLists::default();
        [lists.labels, lists.links, lists.after] = [&self.labels, &self.links, &self.after]
            .map(|list| list.iter().map(String::as_str).collect());
        lists
    }
}
