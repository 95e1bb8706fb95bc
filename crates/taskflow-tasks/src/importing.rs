//! Opens the tasks of another tool's backlog, all or none.

use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

use serde::Serialize;
use taskflow_backlog::{Backlog, Item, Reference};
use taskflow_fs::Lock;
use taskflow_schema::{Code, Diagnostic, Diagnostics, TaskId};

use crate::decide::{Facts, adoption, open, waits_for_itself};
use crate::error::TaskError;
use crate::event::TaskKey;
use crate::link::{Purpose, Sent};
use crate::recording::Decided;
use crate::request::NewTask;
use crate::state::History;
use crate::store::{Contents, Found, FreeIds, Relatives, Store};
use crate::tasks::Tasks;

/// How to import a backlog.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct Importing<'a> {
    /// The flow of each task that names none. `None` means that of any new task.
    pub flow: Option<&'a str>,
    /// Whether only to say what would be done.
    pub dry_run: bool,
}

/// What an import did.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct ImportedTasks {
    /// The new tasks.
    pub created: Vec<TaskId>,
    /// How many rows an earlier import has brought in. Their tasks are left as they are.
    pub existing: usize,
    /// What could not be carried over.
    pub warnings: Vec<Diagnostic>,
}

impl Tasks<'_> {
    /// Opens a task for each item of `backlog` that no earlier import has brought in.
    pub fn import(
        &self,
        backlog: &Backlog,
        how: Importing<'_>,
        now: SystemTime,
    ) -> Result<ImportedTasks, TaskError> {
        let outside = self.store();
        let decide = |store: &Store<'_>| self.decide_import(store, backlog, how.flow, now);
        if how.dry_run {
            return Ok(decide(&outside)?.1);
        }
        if outside.repository.is_none() {
            return Lock::of(self.root).write_deciding_inside(|| {
                let store = self.store_under_lock();
                let (decided, imported) = decide(&store)?;
                Ok((Decided::writing_all(&decided, &store)?, imported))
            });
        }
        let (mut link, _clone_lock) =
            (self.link(&outside, Purpose::Urgent(now)), outside.lock_clone());
        loop {
            link.receive(None, false)?;
            let store = self.store_under_lock();
            let (decided, mut imported) = decide(&store)?;
            let new = Vec::from_iter(decided.iter().flat_map(Decided::new_events));
            if link.send(&new)? != Sent::Overtaken {
                self.record_all(&store, &decided)?;
                imported.warnings.extend(link.warning());
                return Ok(imported);
            }
        }
    }

    fn decide_import(
        &self,
        store: &Store<'_>,
        Backlog { items, warnings }: &Backlog,
        flow: Option<&str>,
        now: SystemTime,
    ) -> Result<(Vec<Decided>, ImportedTasks), TaskError> {
        let (origins, mut ids) = (store.origins()?, FreeIds::new(store));
        let is_new = |item: &&Item| !origins.contains_key(&item.origin);
        for item in items.iter().filter(is_new) {
            item.id
                .iter()
                .try_for_each(|id| ids.reserve(id))
                .map_err(|error| placed(error, item))?;
        }
        let mut imported = ImportedTasks { warnings: warnings.clone(), ..ImportedTasks::default() };
        let (mut stamp, relatives) =
            (self.stamp(store, store.top(), now), Relatives::new(store, self.rules));
        let (mut keys, mut decided) = (Vec::<TaskKey>::new(), BTreeMap::new());
        let mut children = BTreeMap::<TaskKey, Vec<TaskKey>>::new();
        for (item, place) in items.iter().zip(0..) {
            if let Some(Origin { key, titles }) = origins.get(&item.origin) {
                if !titles.iter().any(|title| title == item.title.trim()) {
                    let message = format!(
                        "an earlier import has made task `{}` of a row with this id and another title",
                        key.task
                    );
                    let problem = Diagnostic::error(Code::Exists, message).at(item.place.clone());
                    // Two plans may well number their rows alike. Another tool's ids are its own.
                    if item.id.is_some() {
                        return Err(problem
                            .help("Give the row another id, or that task's title.")
                            .into());
                    }
                    let help = "The task is left as it is. If this row is another one, open a task for it.";
                    imported.warnings.push(problem.help(help).into_warning());
                }
                imported.existing += 1;
                keys.push(key.clone());
                continue;
            }
            // Tasks of one priority are offered in the order of their times.
            stamp.set_time(now + Duration::from_micros(place));
            let mut open_it = || {
                let key_of = |reference: &Reference| match reference {
                    Reference::Item(index) => {
                        keys.get(*index).cloned().ok_or(TaskError::NothingToDo)
                    }
                    Reference::Task(id) => store.find(id).map(|found| found.history.key),
                };
                let facts = Facts {
                    added_after: item.after.iter().map(key_of).collect::<Result<_, _>>()?,
                    parent: item.parent.as_ref().map(key_of).transpose()?,
                    ..Facts::default()
                };
                let mut decision =
                    open(self.rules, &facts, &new_task(item, flow), Some(&item.origin))?;
                let id = item.id.clone().map_or_else(|| ids.like(&item.title), Ok)?;
                let (history, files) = decision.append_to(None, &id, &stamp, self.rules, &facts)?;
                let found = Found { id, history, contents: Contents::default() };
                Ok(Decided::of(found, files, std::mem::take(&mut decision.warnings)))
            };
            let mut new = open_it().map_err(|error| placed(error, item))?;
            let History { key, .. } = &new.found.history;
            let ties = new.found.history.ties();
            if let Some(parent) = &ties.parent {
                children.entry(parent.clone()).or_default().push(key.clone());
            }
            relatives.suppose(key, ties);
            keys.push(key.clone());
            imported.created.push(new.found.id.clone());
            imported.warnings.extend(new.warnings.drain(..).map(|it| it.at(item.place.clone())));
            decided.insert(new.found.history.key.clone(), new);
        }

        for (parent, children) in children {
            let earlier = match decided.remove(&parent) {
                Some(new) => new,
                // The backlog has no cycle of its own, so any leads through a task that is here.
                None => {
                    let Some(found) = store.read(&parent.task).into_task(&parent) else { continue };
                    if let Some(cycle) = relatives.cycle(&parent) {
                        let row = keys
                            .iter()
                            .position(|key| children.contains(key) && cycle.contains(key));
                        let error = waits_for_itself(&found.id, &cycle);
                        return Err(match row {
                            Some(row) => placed(error, &items[row]),
                            None => error,
                        });
                    }
                    self.require_known(&found)?;
                    Decided::of(found, Vec::new(), Vec::new())
                }
            };
            decided.insert(parent, earlier.followed_by(&adoption(&children), &stamp, self.rules)?);
        }
        Ok((decided.into_values().collect(), imported))
    }
}

/// The task that a row has become, with each title that it has had.
struct Origin {
    key: TaskKey,
    titles: Vec<String>,
}

impl Store<'_> {
    /// The task that each imported row has become, even if that has been removed since.
    fn origins(&self) -> Result<BTreeMap<String, Origin>, TaskError> {
        let folders = Vec::from_iter(self.folders()?.0);
        let histories = self.read_each(&folders, |contents| contents.histories).flatten();
        let origin = |history: History| {
            let origin = history.descriptions().find_map(|it| it.origin.clone())?;
            let titles = history.descriptions().filter_map(|it| it.title.clone()).collect();
            Some((origin, Origin { key: history.key, titles }))
        };
        Ok(histories.filter_map(origin).collect())
    }
}

fn new_task<'a>(item: &'a Item, flow: Option<&'a str>) -> NewTask<'a> {
    let mut task = NewTask::new(&item.title);
    (task.flow, task.priority) = (item.flow.as_deref().or(flow), item.priority);
    (task.owner, task.body) = (item.owner.as_deref(), item.body.as_deref());
    task.lists.labels = item.labels.iter().map(String::as_str).collect();
    task.lists.links = item.links.iter().map(String::as_str).collect();
    task
}

/// `error` at the row of `item`.
fn placed(error: TaskError, item: &Item) -> TaskError {
    let problems = error.diagnostics().into_iter().map(|it| it.at(item.place.clone()));
    Diagnostics::check(problems.collect()).err().map_or(error, TaskError::from)
}
