//! The tools that read and change tasks.

use serde::{Deserialize, Serialize};
use serde_json::json;
use taskflow_project::Error;
use taskflow_project::tasks::backlog::Backlog;
use taskflow_project::tasks::{
    Actor, Advance, Claim, Command, Importing, NewTask, Place, Start, Task, TaskEdit, TaskFilter,
    TaskLists, TaskReport, Verb,
};
use taskflow_schema::{
    Code, Diagnostic, FlowId, Source, StatusId, TaskId, Value, did_you_mean, quoted_list,
};

use super::tool::{Context, Tool, read, required, with_project_errors};

const ACTOR: Actor = Actor::McpAgent;

const IMPORT: &str = "import";

/// How many tasks one answer lists, so that a long backlog does not fill a model's context.
const PAGE_SIZE: usize = 50;

pub(super) const READ: Tool = Tool {
    name: "tasks",
    description: "Read tasks. With `id`, that task: its history, open moves and documents. With `id` and `doc`, that document. With `brief`, the gist of that task, or of this worktree's. With `next`, the most urgent free task. With `sessions`, the agents at work. Otherwise the open tasks, most urgent first, 50 at a time.",
    is_read_only: true,
    arguments: || {
        json!({
            "id": {"type": "string"},
            "doc": {"type": "string"},
            "brief": {"type": "boolean"},
            "sessions": {"type": "boolean"},
            "next": {"type": "boolean"},
            "agent": {"type": "string", "description": "next: only a task for this agent"},
            "status": {"type": "string"},
            "flow": {"type": "string"},
            "label": {"type": "string"},
            "search": {"type": "string"},
            "all": {"type": "boolean", "description": "List finished tasks too"},
            "offset": {"type": "integer", "description": "How many tasks to skip"},
        })
    },
    required: &[],
    run: read_tasks,
};

pub(super) const CHANGE: Tool = Tool {
    name: "task",
    description: "Work a task. new: open one. edit: change its fields. note: add `text` to its history. start: claim it, or without `id` the most urgent one. stop: give it back. doc: store `text` as the document `doc`. advance: move it as `agent`. ask: ask a person `text`, then stop. answer: record their reply. comment: remark on `line` of `path`. resolve: answer comment `number`. import: open the tasks of the JSON plan `text`. Approving is for people.",
    is_read_only: false,
    arguments: || {
        json!({
            "action": {"type": "string", "enum": actions()},
            "id": {"type": "string"},
            "title": {"type": "string"},
            "text": {"type": "string", "description": "A note, a document, or for new and edit the task's description"},
            "flow": {"type": "string", "description": "new"},
            "priority": {"type": "integer", "description": "0 (first) to 4"},
            "labels": {"type": "array", "items": {"type": "string"}, "description": "To add"},
            "links": {"type": "array", "items": {"type": "string"}, "description": "To add"},
            "after": {"type": "array", "items": {"type": "string"}, "description": "Tasks to wait for"},
            "parent": {"type": "string"},
            "options": {"type": "array", "items": {"type": "string"}},
            "path": {"type": "string"},
            "line": {"type": "integer"},
            "number": {"type": "integer"},
            "doc": {"type": "string", "description": "Such as spec"},
            "agent": {"type": "string"},
            "to": {"type": "string", "description": "advance: the new status, if several moves apply"},
            "as": {"type": "string", "description": "start: whom the claim is for"},
            "branch": {"type": "string", "description": "start: switch to the task's branch; a name, or \"\" to let taskflow choose. edit: give it this branch"},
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
        #[serde(default)]
        brief: bool,
        #[serde(default)]
        sessions: bool,
        agent: Option<String>,
        status: Option<String>,
        flow: Option<String>,
        label: Option<String>,
        search: Option<String>,
        #[serde(default)]
        all: bool,
        #[serde(default)]
        offset: usize,
    }

    let (asked, workspace): (Arguments, _) = (read(arguments)?, context.workspace()?);
    let tasks = workspace.tasks();
    if asked.sessions {
        let sessions = tasks.sessions().into_iter().take(PAGE_SIZE);
        return Ok(Value::object([("sessions", Value::of(&Vec::from_iter(sessions)))]));
    }
    if asked.brief {
        return Ok(tasks.brief(asked.id.as_deref())?.brief.into());
    }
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
    let mut board = tasks.ignoring_checks().list_matching(&filter)?;
    let warnings = [workspace.fault_warnings(), board.warnings].concat();
    board.tasks.sort_by_cached_key(|report| {
        let opened = report.task.history.first().map(|event| event.time.clone());
        (!report.is_open(), report.task.priority, opened)
    });
    let page = board.tasks.iter().skip(asked.offset).take(PAGE_SIZE);
    let (total, next) = (board.tasks.len(), asked.offset.saturating_add(PAGE_SIZE));
    let next_offset = (next < total).then_some(next);
    Ok(Value::of(&Rows { tasks: page.map(Row::of).collect(), total, next_offset, warnings }))
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Rows<'a> {
    tasks: Vec<Row<'a>>,
    /// How many tasks match, on all pages.
    total: usize,
    /// The `offset` of the next page, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_offset: Option<usize>,
    warnings: Vec<Diagnostic>,
}

/// What a list shows of a task.
#[derive(Serialize)]
struct Row<'a> {
    id: &'a TaskId,
    title: &'a str,
    flow: &'a FlowId,
    status: &'a StatusId,
    priority: u8,
    labels: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    claim: &'a Option<Claim>,
    blocked: bool,
    waiting: bool,
}

impl<'a> Row<'a> {
    fn of(&TaskReport { ref task, blocked, waiting, .. }: &'a TaskReport) -> Self {
        let Task { id, title, flow, status, priority, labels, claim, .. } = task;
        Self { id, title, flow, status, priority: *priority, labels, claim, blocked, waiting }
    }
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
    parent: Option<String>,
    #[serde(default)]
    options: Vec<String>,
    path: Option<String>,
    line: Option<u32>,
    number: Option<u32>,
    doc: Option<String>,
    agent: Option<String>,
    to: Option<String>,
    branch: Option<String>,
    #[serde(rename = "as")]
    name: Option<String>,
}

fn change_task(context: &Context, arguments: &Value) -> Result<Value, Error> {
    // What is for people is refused first, since this tool lacks the arguments that go with it.
    let text = |key| arguments.get(key).and_then(Value::as_str);
    let verb = match text("action").unwrap_or_default() {
        "sync" => ACTOR.may_use_network("sync").map(|()| None)?,
        "gate" => Some(Verb::Approve),
        name => Verb::named(name),
    };
    let is_forced = arguments.get("force") == Some(&true.into());
    verb.into_iter().try_for_each(|verb| ACTOR.may(verb, text("id"), is_forced))?;

    let request: Request = read(arguments)?;
    let (options, workspace) =
        (Vec::from_iter(request.options.iter().map(String::as_str)), context.workspace()?);
    let (tasks, now) =
        (workspace.tasks().acting_as(ACTOR).offline(context.is_offline), (context.now)());
    if request.action == IMPORT {
        let backlog =
            Backlog::of_file(&Source::new("text", required(&request.text, "text", IMPORT)?))?;
        let mut how = Importing::default();
        how.flow = request.flow.as_deref();
        return Ok(with_project_errors(tasks.import(&backlog, how, now)?, &workspace));
    }
    Ok(match request.command(verb, &options)? {
        Command::Start { id: None, agent, start } => {
            with_project_errors(tasks.start_next(agent, &start, now)?, &workspace)
        }
        command => with_project_errors(tasks.apply(&command, now)?, &workspace),
    })
}

fn actions() -> Vec<&'static str> {
    let verbs = Verb::ALL.iter().filter(|verb| ACTOR.must_leave(**verb, false).is_none());
    verbs.map(|verb| verb.name()).chain([IMPORT]).collect()
}

impl Request {
    fn command<'a>(
        &'a self,
        verb: Option<Verb>,
        options: &'a [&'a str],
    ) -> Result<Command<'a>, Error> {
        use Verb::{Approve, Cancel, Land, Purge, Reject, Remove, Reopen, Set, Verify};

        let needed =
            |value, name| required::<String>(value, name, &self.action).map(String::as_str);
        let (id, text) = (|| needed(&self.id, "id"), || needed(&self.text, "text"));
        Ok(match verb {
            Some(Verb::New) => {
                let mut task = NewTask::new(needed(&self.title, "title")?);
                task.id = self.id.as_deref().map(str::parse).transpose().map_err(|error| {
                    Diagnostic::error(Code::InvalidValue, format!("{error}"))
                        .help("Leave `id` out, and one is made from the title.")
                })?;
                (task.flow, task.priority) = (self.flow.as_deref(), self.priority);
                (task.body, task.lists) = (self.text.as_deref(), self.lists());
                task.parent = self.parent.as_deref();
                Command::New { task }
            }
            Some(Verb::Edit) => {
                let mut edit = TaskEdit::default();
                (edit.title, edit.priority) = (self.title.as_deref(), self.priority);
                (edit.body, edit.add) = (self.text.as_deref(), self.lists());
                edit.branch = self.branch.as_deref();
                edit.parent = self.parent.as_deref().map(|it| Some(it).filter(|it| !it.is_empty()));
                Command::Edit { id: id()?, edit }
            }
            Some(Verb::Note) => Command::Note { id: id()?, text: text()? },
            Some(Verb::Ask) => Command::Ask { id: id()?, text: text()?, options },
            Some(Verb::Answer) => Command::Answer { id: id()?, text: text()? },
            Some(Verb::Comment) => {
                let line = *required(&self.line, "line", &self.action)?;
                Command::Comment {
                    id: id()?,
                    path: needed(&self.path, "path")?,
                    line,
                    text: text()?,
                }
            }
            Some(Verb::Resolve) => {
                let number = *required(&self.number, "number", &self.action)?;
                Command::Resolve { id: id()?, number, note: text()? }
            }
            Some(Verb::Start) => {
                let mut start = Start::default();
                start.name = self.name.as_deref();
                start.place = if self.branch.is_some() { Place::Branch } else { Place::Here };
                start.branch = self.branch.as_deref().filter(|name| !name.is_empty());
                Command::Start { id: self.id.as_deref(), agent: self.agent.as_deref(), start }
            }
            Some(Verb::Stop) => Command::Stop { id: id()?, force: false },
            Some(Verb::Doc) => {
                Command::Doc { id: id()?, name: needed(&self.doc, "doc")?, text: text()? }
            }
            Some(Verb::Advance) => {
                let mut advance = Advance::by(needed(&self.agent, "agent")?);
                (advance.to, advance.note) = (self.to.as_deref(), self.text.as_deref());
                Command::Advance { id: id()?, advance }
            }
            None
            | Some(Verify | Land | Purge | Approve | Reject | Set | Cancel | Reopen | Remove) => {
                let message = format!("there is no action `{}`", self.action.escape_debug());
                let any = format!("Use {}.", quoted_list(actions(), "or"));
                let help = did_you_mean(&self.action, actions(), any);
                return Err(Diagnostic::error(Code::InvalidValue, message).help(help).into());
            }
        })
    }

    fn lists(&self) -> TaskLists<'_> {
        let mut lists = TaskLists::default();
        [lists.labels, lists.links, lists.after] = [&self.labels, &self.links, &self.after]
            .map(|list| list.iter().map(String::as_str).collect());
        lists
    }
}
