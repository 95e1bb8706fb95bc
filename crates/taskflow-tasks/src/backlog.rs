//! Creating, editing, cancelling and removing tasks.

use std::collections::{BTreeMap, VecDeque};
use std::time::SystemTime;

use taskflow_schema::{Code, Diagnostic, TaskId};

use crate::ids::Found;
use crate::record::{Details, Lists, TaskKey};
use crate::store::Store;
use crate::tasks::{Change, EventDraft, Subject};
use crate::{EventKind, Refusal, RefusalKind, Task, TaskError, TaskReport, Tasks, documents};

/// The length of the longest label, owner or claimant.
const MAX_NAME_CHARS: usize = 100;

/// A task to open.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct NewTask<'a> {
    /// What it is about.
    pub title: &'a str,
    /// Its id. `None` means a slug of the title.
    pub id: Option<TaskId>,
    /// Its flow. `None` means the only installed one, or else `default`.
    pub flow: Option<&'a str>,
    /// How urgent it is, from 0 to 4. `None` means 2.
    pub priority: Option<u8>,
    /// Its labels, its links, and the tasks that it comes after.
    pub lists: TaskLists<'a>,
    /// A longer description, which is stored as the document `body`.
    pub body: Option<&'a str>,
}

/// Values for a task's lists.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct TaskLists<'a> {
    /// Words to find it by.
    pub labels: Vec<&'a str>,
    /// URLs.
    pub links: Vec<&'a str>,
    /// The ids of tasks that are to be finished first.
    pub after: Vec<&'a str>,
}

/// What to change about a task. The default changes nothing.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct TaskEdit<'a> {
    /// A new title. The id stays.
    pub title: Option<&'a str>,
    /// A new priority, from 0 to 4.
    pub priority: Option<u8>,
    /// A new owner, or `Some(None)` for none.
    pub owner: Option<Option<&'a str>>,
    /// What to add to its lists.
    pub add: TaskLists<'a>,
    /// What to take from them.
    pub remove: TaskLists<'a>,
    /// A new version of the document `body`.
    pub body: Option<&'a str>,
}

impl<'a> NewTask<'a> {
    /// A task that takes its id from `title`.
    pub fn new(title: &'a str) -> Self {
        Self {
            title,
            id: None,
            flow: None,
            priority: None,
            lists: TaskLists::default(),
            body: None,
        }
    }
}

impl Tasks<'_> {
    /// Opens a task at its flow's first status.
    pub fn create(&self, new: &NewTask<'_>, now: SystemTime) -> Result<TaskReport, TaskError> {
        let title = checked_title(new.title)?;
        let installed = self.registry.select(&self.registry.items(self.config))?;
        let routes = self.registry.chosen_routes(new.flow, &installed)?;
        self.write(now, |store| {
            let details = Details {
                title: Some(title.to_owned()),
                priority: new.priority.map(checked_priority).transpose()?,
                add: new.lists.checked(store)?.boxed(),
                ..Details::default()
            };
            let created = EventDraft::new(EventKind::Created, details);
            let (mut drafts, mut warnings) =
                (vec![created.leading_to(routes.flow(), &routes.first_status().id)], Vec::new());
            drafts.extend(documents::drafts(documents::body(new.body)?, &mut warnings));
            Ok(Change {
                subject: Subject::New(store.free_id(title, new.id.as_ref())?),
                drafts,
                warnings,
            })
        })
    }

    /// Changes what `edit` names. An order in which a task would wait for itself is refused.
    pub fn edit(
        &self,
        id: &str,
        edit: &TaskEdit<'_>,
        now: SystemTime,
    ) -> Result<TaskReport, TaskError> {
        self.update(id, now, |store, found, warnings| {
            let add = edit.add.checked(store)?;
            add.after.iter().try_for_each(|other| refuse_cycle(store, found, other))?;
            let owner =
                edit.owner.map(|owner| owner.map_or(Ok(""), |name| checked_name("owner", name)));
            let details = Details {
                title: edit.title.map(checked_title).transpose()?.map(str::to_owned),
                priority: edit.priority.map(checked_priority).transpose()?,
                owner: owner.transpose()?.map(str::to_owned),
                add: add.boxed(),
                remove: edit.remove.present_in(store, found)?.boxed(),
                ..Details::default()
            };
            let mut drafts = documents::drafts(documents::body(edit.body)?, warnings);
            drafts.extend(
                (details != Details::default())
                    .then(|| EventDraft::new(EventKind::Edited, details)),
            );
            Ok(drafts)
        })
    }

    /// Adds a remark to a task's history, without a move.
    pub fn note(&self, id: &str, text: &str, now: SystemTime) -> Result<TaskReport, TaskError> {
        let text = required("a note needs some text", "Say what others should know.", text)?;
        self.update(id, now, |_, _, _| Ok(vec![EventDraft::noting(EventKind::Noted, Some(text))]))
    }

    /// Cancels a task, which is a person's decision. A cancelled task cannot move, and blocks no
    /// other task.
    pub fn cancel(
        &self,
        id: &str,
        note: Option<&str>,
        now: SystemTime,
    ) -> Result<TaskReport, TaskError> {
        self.update(id, now, |_, found, _| {
            let details =
                Details { note: note.map(str::to_owned), ends_claim: true, ..Details::default() };
            let is_change = !found.history.is_cancelled();
            Ok(is_change
                .then(|| EventDraft::new(EventKind::Cancelled, details))
                .into_iter()
                .collect())
        })
    }

    /// Takes a cancellation back. The task goes on from where it stood.
    pub fn reopen(
        &self,
        id: &str,
        note: Option<&str>,
        now: SystemTime,
    ) -> Result<TaskReport, TaskError> {
        self.update(id, now, |_, Found { id, history, .. }, _| {
            if !history.is_cancelled() {
                let message = format!("task `{id}` is not cancelled");
                return Err(Refusal::new(RefusalKind::NotCancelled, id, message).into());
            }
            Ok(vec![EventDraft::noting(EventKind::Reopened, note)])
        })
    }

    /// Removes a task permanently, in every clone that gets this event. Its files stay. Returns its
    /// last report.
    pub fn remove(&self, id: &str, now: SystemTime) -> Result<TaskReport, TaskError> {
        self.update(id, now, |_, _, _| Ok(vec![EventDraft::noting(EventKind::Removed, None)]))
    }
}

impl TaskLists<'_> {
    fn checked(&self, store: &Store<'_>) -> Result<Lists, TaskError> {
        let labels =
            self.labels.iter().map(|label| checked_name("label", label).map(str::to_owned));
        let after = self.after.iter().map(|id| Ok(store.find(id)?.history.key));
        Ok(Lists {
            labels: labels.collect::<Result<_, _>>()?,
            links: self.links.iter().map(|link| checked_link(link)).collect::<Result<_, _>>()?,
            after: after.collect::<Result<_, TaskError>>()?,
        })
    }

    /// Looks up these values in the task's lists. A value that the task lacks is an error, since it
    /// is most likely misspelt.
    fn present_in(
        &self,
        store: &Store<'_>,
        Found { id, history, .. }: &Found,
    ) -> Result<Lists, Diagnostic> {
        let lacking = |what: &str, name: &str| {
            Diagnostic::error(
                Code::InvalidValue,
                format!("task `{id}` has no {what} `{}`", name.escape_debug()),
            )
            .help(format!("Run `taskflow task show {id}` to see what it has."))
        };
        let texts = |what, names: &[&str], list| {
            let present: Vec<String> = history.members(list);
            let found = names.iter().map(|name| {
                present
                    .iter()
                    .find(|text| *text == name.trim())
                    .cloned()
                    .ok_or_else(|| lacking(what, name))
            });
            found.collect::<Result<_, _>>()
        };
        let present = history.members(|lists| &lists.after);
        let after = self.after.iter().map(|name| {
            let is_it = |key: &&TaskKey| key.id_among(&store.read(&key.task)) == *name;
            present.iter().find(is_it).cloned().ok_or_else(|| lacking("predecessor", name))
        });
        Ok(Lists {
            labels: texts("label", &self.labels, |lists| &lists.labels)?,
            links: texts("link", &self.links, |lists| &lists.links)?,
            after: after.collect::<Result<_, _>>()?,
        })
    }
}

impl Lists {
    fn boxed(self) -> Option<Box<Self>> {
        (self != Self::default()).then(|| Box::new(self))
    }
}

/// A warning if `task` waits for itself, which edits in two clones can bring about.
pub(crate) fn cycle_warning(store: &Store<'_>, task: &Found) -> Option<Diagnostic> {
    task.history.members(|lists| &lists.after).iter().find_map(|other| {
        let message =
            format!("task `{}` waits for itself: {}", task.id, cycle(store, task, other)?);
        let other = other.id_among(&store.read(&other.task));
        let help =
            format!("Break it, as with `taskflow task edit {} --no-after {other}`.", task.id);
        Some(Diagnostic::warning(Code::Cycle, message).help(help))
    })
}

fn refuse_cycle(store: &Store<'_>, task: &Found, other: &TaskKey) -> Result<(), Refusal> {
    let Some(path) = cycle(store, task, other) else { return Ok(()) };
    let message = format!("task `{}` would wait for itself: {path}", task.id);
    Err(Refusal::new(RefusalKind::Cycle, &task.id, message))
}

/// The cycle `task -> other -> … -> task` as text, if `other` waits for `task`, however indirectly.
fn cycle(store: &Store<'_>, task: &Found, other: &TaskKey) -> Option<String> {
    let start = &task.history.key;
    // Each task that was reached, with the one that waits for it.
    let mut waiter = BTreeMap::from([(other.clone(), start.clone())]);
    let mut pending = VecDeque::from([other.clone()]);
    while let Some(key) = pending.pop_front() {
        if key == *start {
            let back = std::iter::successors(waiter.get(start), |key| {
                waiter.get(*key).filter(|_| *key != start)
            });
            let mut path: Vec<_> =
                [start].into_iter().chain(back).map(|key| key.task.as_str()).collect();
            path.reverse();
            return Some(path.join(" -> "));
        }
        let contents = store.read(&key.task);
        let history = contents.live().find(|history| history.key == key);
        for earlier in history.into_iter().flat_map(|history| history.members(|lists| &lists.after))
        {
            waiter.entry(earlier.clone()).or_insert_with(|| {
                pending.push_back(earlier);
                key.clone()
            });
        }
    }
    None
}

/// Trims `text`. If nothing is left, returns the error `problem` with `help`.
pub(crate) fn required<'a>(
    problem: &str,
    help: &str,
    text: &'a str,
) -> Result<&'a str, Diagnostic> {
    Some(text.trim())
        .filter(|text| !text.is_empty())
        .ok_or_else(|| Diagnostic::error(Code::InvalidValue, problem).help(help))
}

fn checked_title(title: &str) -> Result<&str, Diagnostic> {
    required("a task needs a title", "Say in a few words what it is about.", title)
}

fn checked_priority(priority: u8) -> Result<u8, Diagnostic> {
    if priority <= Task::LOWEST_PRIORITY {
        return Ok(priority);
    }
    Err(Diagnostic::error(Code::InvalidValue, format!("there is no priority {priority}"))
        .help(format!("Use 0, which goes first, to {}.", Task::LOWEST_PRIORITY)))
}

pub(crate) fn checked_name<'a>(what: &str, name: &'a str) -> Result<&'a str, Diagnostic> {
    let name = name.trim();
    if (1..=MAX_NAME_CHARS).contains(&name.chars().count()) && !name.contains(char::is_control) {
        return Ok(name);
    }
    Err(Diagnostic::error(
        Code::InvalidValue,
        format!("`{:.MAX_NAME_CHARS$}` is not a valid {what}", name.escape_debug().to_string()),
    )
    .help(format!("Use one line of 1 to {MAX_NAME_CHARS} characters.")))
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
