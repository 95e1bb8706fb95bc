//! Creating, editing, cancelling and removing tasks.

use std::collections::{BTreeMap, VecDeque};

use taskflow_schema::{Code, Diagnostic, Subcommand, hint};

use super::case::{Case, Facts, checked_name, required};
use super::claims;
use super::decision::{Decision, NewEvent};
use crate::error::{Refusal, RefusalKind, TaskError};
use crate::event::{Description, Lists, Payload, TaskKey};
use crate::request::{NewTask, TaskEdit, TaskLists};
use crate::state::{Rules, Task};

pub(super) fn create(
    Rules { registry, config }: Rules<'_>,
    facts: &Facts,
    new: &NewTask<'_>,
) -> Result<Decision, TaskError> {
    let title = checked_title(new.title)?;
    let routes = registry.chosen_routes(new.flow, &registry.select(&registry.items(config))?)?;
    let description = Description {
        title: Some(title),
        priority: new.priority.map(checked_priority).transpose()?,
        add: checked_lists(&new.lists, facts)?,
        ..Description::default()
    };
    let created = NewEvent::new(Payload::Created(description.into()), None);
    let mut decision = Decision::from(created.leading_to(routes.flow(), &routes.first_status().id));
    decision.store_body(new.body)?;
    Ok(decision)
}

pub(super) fn edit(task: Case<'_>, edit: &TaskEdit<'_>) -> Result<Decision, TaskError> {
    let add = checked_lists(&edit.add, task.facts)?;
    let order = &task.facts.order;
    if let Some(path) = add.after.iter().find_map(|other| cycle(&task.history.key, other, order)) {
        let message = format!("task `{}` would wait for itself: {path}", task.id);
        return Err(Refusal::new(RefusalKind::Cycle, task.id, message).into());
    }
    let owner = edit.owner.map(|owner| owner.map_or(Ok(""), |name| checked_name("owner", name)));
    let description = Description {
        title: edit.title.map(checked_title).transpose()?,
        priority: edit.priority.map(checked_priority).transpose()?,
        owner: owner.transpose()?.map(str::to_owned),
        add,
        remove: present_members(&edit.remove, task)?,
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

/// The cycle `start -> other -> … -> start` as text, if `other` waits for `start`, however
/// indirectly. `order` says what each task comes after.
pub(crate) fn cycle(
    start: &TaskKey,
    other: &TaskKey,
    order: &BTreeMap<TaskKey, Vec<TaskKey>>,
) -> Option<String> {
    // Each task that was reached, with the one that waits for it.
    let mut waiter = BTreeMap::from([(other, start)]);
    let mut pending = VecDeque::from([other]);
    while let Some(key) = pending.pop_front() {
        if key == start {
            let back = std::iter::successors(waiter.get(start).copied(), |key| {
                waiter.get(key).copied().filter(|_| *key != start)
            });
            let mut path: Vec<_> =
                [start].into_iter().chain(back).map(|key| key.task.as_str()).collect();
            path.reverse();
            return Some(path.join(" -> "));
        }
        for earlier in order.get(key).into_iter().flatten() {
            waiter.entry(earlier).or_insert_with(|| {
                pending.push_back(earlier);
                key
            });
        }
    }
    None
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
    let has_scheme =
        link.split_once("://").is_some_and(|(scheme, rest)| !scheme.is_empty() && !rest.is_empty());
    if has_scheme && !link.contains(|c: char| c.is_whitespace() || c.is_control()) {
        return Ok(link.to_owned());
    }
    Err(Diagnostic::error(Code::InvalidValue, format!("`{}` is not a URL", link.escape_debug()))
        .help("Write it in full, as in `https://example.com/pull/7`."))
}
