//! All of a project's tasks at once.

use std::collections::BTreeMap;

use serde::Serialize;
use taskflow_schema::{Code, Diagnostic, FlowId, TaskId, did_you_mean};

use crate::fold::History;
use crate::record::TaskKey;
use crate::store::{Contents, Store};
use crate::{TaskError, TaskReport, Tasks};

/// Every task that can be read, and a warning for each file that cannot.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Board {
    /// By flow, then in the order of the flow's statuses, then by priority and id.
    pub tasks: Vec<TaskReport>,
    /// The damaged files.
    pub warnings: Vec<Diagnostic>,
}

/// Which tasks to list. A task must pass every test that is set; the default sets none.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct TaskFilter<'a> {
    /// Only those that are neither finished nor cancelled.
    pub open: bool,
    /// Only those that wait for a person.
    pub waiting: bool,
    /// Only those at one of these statuses.
    pub statuses: Vec<&'a str>,
    /// Only those of this flow.
    pub flow: Option<&'a str>,
    /// Only those with all these labels, in any letter case.
    pub labels: Vec<&'a str>,
    /// Only those of this owner, in any letter case.
    pub owner: Option<&'a str>,
    /// Only those with this text, in any letter case, in id, title, labels, notes or documents.
    pub search: Option<&'a str>,
}

impl Tasks<'_> {
    /// All tasks. A damaged one does not hide the others.
    pub fn list(&self) -> Result<Board, TaskError> {
        self.list_matching(&TaskFilter::default())
    }

    /// The tasks that pass `filter`.
    pub fn list_matching(&self, filter: &TaskFilter<'_>) -> Result<Board, TaskError> {
        let flow = filter.flow.map(|name| self.registry.find_routes(name)).transpose()?;
        let (mut tasks, mut statuses_in_use) = (Vec::new(), Vec::new());
        let warnings = self.each_task(&self.store(), |report, history| {
            let task = &report.task;
            let routes = self.registry.routes(&task.flow);
            let is_at = |name: &&str| {
                task.status == *name
                    || routes
                        .and_then(|routes| routes.status(name))
                        .is_some_and(|status| status.id == task.status)
            };
            statuses_in_use.extend(filter.statuses.iter().copied().filter(is_at));
            if flow.is_none_or(|routes| *routes.flow() == task.flow)
                && (filter.statuses.is_empty() || filter.statuses.iter().any(is_at))
                && filter.passes(&report, history)
            {
                tasks.push(report);
            }
        })?;
        // A misspelt status would look like an empty column.
        let is_known = |name: &&&str| {
            statuses_in_use.contains(name)
                || self.registry.all_routes().any(|routes| routes.status(name).is_some())
        };
        if let Some(name) = filter.statuses.iter().find(|name| !is_known(name)) {
            let known = self
                .registry
                .all_routes()
                .flat_map(|routes| routes.statuses())
                .map(|status| &status.id);
            return Err(Diagnostic::error(
                Code::UnknownStatus,
                format!("no flow has a status `{}`", name.escape_debug()),
            )
            .help(did_you_mean(name, known, "Run `taskflow graph` to see a flow's statuses."))
            .into());
        }
        tasks.sort_by_cached_key(|TaskReport { task, .. }| {
            let routes = self.registry.routes(&task.flow);
            let column = routes
                .and_then(|routes| routes.statuses().position(|status| status.id == task.status));
            (
                task.flow.clone(),
                column.unwrap_or(usize::MAX),
                task.status.clone(),
                task.priority,
                task.id.clone(),
            )
        });
        Ok(Board { tasks, warnings })
    }

    /// The tasks that are neither finished nor cancelled, for each flow that has any.
    pub fn open_by_flow(&self) -> Result<BTreeMap<FlowId, Vec<TaskId>>, TaskError> {
        let mut open: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for report in self.list_matching(&TaskFilter { open: true, ..TaskFilter::default() })?.tasks
        {
            open.entry(report.task.flow).or_default().push(report.task.id);
        }
        Ok(open)
    }

    /// A warning for each damaged file in this working tree's task folders.
    pub fn damaged_files(&self) -> Result<Vec<Diagnostic>, TaskError> {
        let store = Store::of_this_tree(self.root);
        let (folders, misnamed) = store.folders()?;
        let folders = Vec::from_iter(folders);
        let damage = store.read_each(&folders, |contents| contents.damage).flatten();
        Ok(misnamed.into_iter().chain(damage).map(Diagnostic::into_warning).collect())
    }

    /// Hands each task to `visit`, in any order, and gives the warnings about damaged files.
    pub(crate) fn each_task(
        &self,
        store: &Store<'_>,
        mut visit: impl FnMut(TaskReport, &History),
    ) -> Result<Vec<Diagnostic>, TaskError> {
        let (folders, mut damage) = store.folders()?;
        // A folder is dropped once it is seen, unless its report depends on folders yet to come.
        let (mut as_predecessor, mut dependent) = (BTreeMap::new(), Vec::new());
        let without_files = |contents| Contents { files: BTreeMap::new(), ..contents };
        for mut contents in store.read_each(&Vec::from_iter(folders), without_files) {
            damage.append(&mut contents.damage);
            for History { key, .. } in &contents.histories {
                as_predecessor.insert(key.clone(), self.predecessor(key, &contents));
            }
            if contents.live().any(|history| !history.members(|lists| &lists.after).is_empty()) {
                dependent.push(contents);
                continue;
            }
            for history in contents.live() {
                visit(self.report(store, history, &contents, |_| None), history);
            }
        }
        let predecessor = |key: &TaskKey| match as_predecessor.get(key) {
            Some(known) => known.clone(),
            None => self.predecessor(key, &store.read(&key.task)),
        };
        for contents in &dependent {
            for history in contents.live() {
                visit(self.report(store, history, contents, predecessor), history);
            }
        }
        Ok(damage.into_iter().map(Diagnostic::into_warning).collect())
    }
}

impl TaskFilter<'_> {
    fn passes(&self, report: &TaskReport, history: &History) -> bool {
        let task = &report.task;
        let same = |one: &str, other: &str| one.to_lowercase() == other.trim().to_lowercase();
        let mentions = |sought: &str| {
            let (sought, events) = (sought.to_lowercase(), history.known().map(|(_, event)| event));
            let written =
                events.flat_map(|event| event.record.details.note.iter().chain(&event.text));
            let texts =
                [&task.title].into_iter().chain(&task.labels).chain(written).map(String::as_str);
            texts.chain([task.id.as_str()]).any(|text| text.to_lowercase().contains(&sought))
        };
        (!self.open || report.is_open())
            && (!self.waiting || report.waiting)
            && self.labels.iter().all(|wanted| task.labels.iter().any(|label| same(label, wanted)))
            && self
                .owner
                .is_none_or(|wanted| task.owner.as_ref().is_some_and(|owner| same(owner, wanted)))
            && self.search.is_none_or(mentions)
    }
}
