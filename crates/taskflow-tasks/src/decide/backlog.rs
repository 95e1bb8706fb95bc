//! Creating, editing, cancelling and removing tasks.

use taskflow_schema::{Code, Diagnostic, Subcommand, TaskId, hint};

use super::case::{Case, Facts, checked_name, required};
use super::claims;
use super::decision::{Decision, NewEvent};
use crate::error::{Refusal, RefusalKind, TaskError};
use crate::event::{Description, Lists, Payload, TaskKey};
use crate::request::{NewTask, TaskEdit, TaskLists};
use crate::state::{Rules, Task, spelled};

/// How many subtasks one event names, which keeps it under the limit of its size.
const CHILDREN_AT_ONCE: usize = 2000;

/// Opens a task, which may be the row `origin` of an imported backlog.
pub(crate) fn open(
    Rules { registry, config }: Rules<'_>,
    facts: &Facts,
    new: &NewTask<'_>,
    origin: Option<&str>,
) -> Result<Decision, TaskError> {
    let title = checked_title(new.title)?;
    require_no_cycle(facts)?;
    let routes = registry.chosen_routes(new.flow, &registry.select(&registry.items(config))?)?;
    let description = Description {
        title: Some(title),
        priority: new.priority.map(checked_priority).transpose()?,
        owner: new.owner.map(|name| checked_name("owner", name)).transpose()?.map(str::to_owned),
        add: checked_lists(&new.lists, facts)?,
        parent: facts.parent.clone(),
        origin: origin.map(str::to_owned),
        ..Description::default()
    };
    let created = NewEvent::new(Payload::Created(description.into()), None);
    let mut decision = Decision::from(created.leading_to(routes.flow(), &routes.first_status().id));
    decision.store_body(new.body)?;
    Ok(decision)
}

pub(super) fn edit(task: Case<'_>, edit: &TaskEdit<'_>) -> Result<Decision, TaskError> {
    let add = checked_lists(&edit.add, task.facts)?;
    require_no_cycle(task.facts)?;
    let owner = edit.owner.map(|owner| owner.map_or(Ok(""), |name| checked_name("owner", name)));
    let description = Description {
        title: edit.title.map(checked_title).transpose()?,
        priority: edit.priority.map(checked_priority).transpose()?,
        owner: owner.transpose()?.map(str::to_owned),
        add,
        remove: present_members(&edit.remove, task)?,
        parent: task.facts.parent.clone(),
        detached: edit.parent == Some(None),
        ..Description::default()
    };
    let mut decision = claims::seated(task.facts)?;
    decision.store_body(edit.body)?;
    if description != Description::default() {
        decision.events.push(NewEvent::new(Payload::Edited(description.into()), None));
    }
    Ok(decision)
}

pub(super) fn note(text: &str) -> Result<Decision, TaskError> {
    let text = required("a note needs some text", "Say what others should know.", text)?;
    Ok(NewEvent::new(Payload::Noted, Some(text)).into())
}

pub(super) fn cancel(task: Case<'_>, note: Option<&str>) -> Decision {
    if task.history.is_cancelled() {
        return Decision::default();
    }
    NewEvent::new(Payload::Cancelled, note).into()
}

pub(super) fn reopen(task: Case<'_>, note: Option<&str>) -> Result<Decision, TaskError> {
    if !task.history.is_cancelled() {
        let message = format!("task `{}` is not cancelled", task.id);
        return Err(Refusal::new(RefusalKind::NotCancelled, task.id, message).into());
    }
    Ok(NewEvent::new(Payload::Reopened, note).into())
}

pub(super) fn remove() -> Decision {
    NewEvent::new(Payload::Removed, None).into()
}

/// What a task records of its new subtasks.
pub(crate) fn adoption(children: &[TaskKey]) -> Decision {
    let events = children.chunks(CHILDREN_AT_ONCE).map(|some| {
        let description = Description { children: some.to_vec(), ..Description::default() };
        NewEvent::new(Payload::Edited(description.into()), None)
    });
    Decision { events: events.collect(), warnings: Vec::new() }
}

pub(crate) fn waits_for_itself(id: &TaskId, cycle: &[TaskKey]) -> TaskError {
    let message = format!("task `{id}` would wait for itself: {}", spelled(cycle));
    Refusal::new(RefusalKind::Cycle, id, message).into()
}

fn require_no_cycle(facts: &Facts) -> Result<(), TaskError> {
    facts.cycle.as_ref().map_or(Ok(()), |cycle| Err(waits_for_itself(&cycle[0].task, cycle)))
}

fn checked_lists(lists: &TaskLists<'_>, facts: &Facts) -> Result<Lists, Diagnostic> {
    let labels = lists.labels.iter().map(|label| checked_name("label", label).map(str::to_owned));
    Ok(Lists {
        labels: labels.collect::<Result<_, _>>()?,
        links: lists.links.iter().map(|link| checked_link(link)).collect::<Result<_, _>>()?,
        after: facts.added_after.clone(),
    })
}

/// Looks up `named` in the task's lists. A value that the task lacks is an error, since it is most
/// likely misspelt.
fn present_members(named: &TaskLists<'_>, task: Case<'_>) -> Result<Lists, Diagnostic> {
    let lacking = |what: &str, name: &str| {
        let message = format!("task `{}` has no {what} `{}`", task.id, name.escape_debug());
        let show = Subcommand::Task.with(format!("show {}", task.id));
        Diagnostic::error(Code::InvalidValue, message).help(hint![
            "Run ",
            show,
            " to see what it has."
        ])
    };
    let texts = |what, names: &[&str], list| {
        let present: Vec<String> = task.history.members(list);
        let found = names.iter().map(|name| {
            present
                .iter()
                .find(|text| *text == name.trim())
                .cloned()
                .ok_or_else(|| lacking(what, name))
        });
        found.collect::<Result<_, _>>()
    };
    let after = named.after.iter().map(|name| {
        task.facts.after.get(*name).cloned().ok_or_else(|| lacking("predecessor", name))
    });
    Ok(Lists {
        labels: texts("label", &named.labels, |lists| &lists.labels)?,
        links: texts("link", &named.links, |lists| &lists.links)?,
        after: after.collect::<Result<_, _>>()?,
    })
}

fn checked_title(title: &str) -> Result<String, Diagnostic> {
    required("a task needs a title", "Say in a few words what it is about.", title)
        .map(String::from)
}

fn checked_priority(priority: u8) -> Result<u8, Diagnostic> {
    if priority <= Task::LOWEST_PRIORITY {
        return Ok(priority);
    }
    Err(Diagnostic::error(Code::InvalidValue, format!("there is no priority {priority}"))
        .help(format!("Use 0, which goes first, to {}.", Task::LOWEST_PRIORITY)))
}

fn checked_link(link: &str) -> Result<String, Diagnostic> {
    let link = link.trim();
    if taskflow_backlog::is_url(link) {
        return Ok(link.to_owned());
    }
    Err(Diagnostic::error(Code::InvalidValue, format!("`{}` is not a URL", link.escape_debug()))
        .help("Write it in full, as in `https://example.com/pull/7`."))
}
