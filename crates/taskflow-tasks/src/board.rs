//! All of a project's tasks at once.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;
use taskflow_schema::{Code, Diagnostic, FlowId, StatusId, Subcommand, TaskId, hint, near_miss};

use crate::error::TaskError;
use crate::state::{History, Task, TaskReport};
use crate::store::{Among, AtRest, Store};
use crate::tasks::Tasks;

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
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct TaskFilter<'a> {
    /// Only those that are neither finished nor cancelled.
    pub open: bool,
    /// Only those that are [active](TaskReport::is_active).
    pub active: bool,
    /// Only those that are [notable](TaskReport::is_notable).
    pub notable: bool,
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
    /// Only those with each of these words, in any letter case, in id, title, labels, notes or documents.
    pub search: Option<&'a str>,
}

impl Tasks<'_> {
    /// All tasks. A damaged one does not hide the others.
    pub fn list(&self) -> Result<Board, TaskError> {
        self.list_matching(&TaskFilter::default())
    }

    /// The tasks that pass `filter`.
    pub fn list_matching(&self, filter: &TaskFilter<'_>) -> Result<Board, TaskError> {
        self.list_among(filter, filter.among())
    }

    /// All tasks but those that were `at_rest` at the last call and have not changed since.
    pub fn list_news(&self, at_rest: &mut AtRest) -> Result<Board, TaskError> {
        self.list_among(&TaskFilter::default(), Among::AllBut(at_rest))
    }

    fn list_among(&self, filter: &TaskFilter<'_>, among: Among<'_>) -> Result<Board, TaskError> {
        let (store, registry) = (self.store(), self.rules.registry);
        let flow = filter.flow.map(|name| registry.find_routes(name)).transpose()?;
        let (mut tasks, mut statuses_in_use) = (Vec::new(), Vec::new());
        let warnings = store.each_task(self.rules, among, &mut |mut report, history| {
            let task = &report.task;
            let routes = registry.routes(&task.flow);
            let is_at = |name: &&str| {
                task.status == *name
                    || routes
                        .and_then(|routes| routes.status(name))
                        .is_some_and(|status| status.id == task.status)
            };
            statuses_in_use.extend(filter.statuses.iter().copied().filter(is_at));
            if flow.is_none_or(|routes| *routes.flow() == task.flow)
                && (filter.statuses.is_empty() || filter.statuses.iter().any(is_at))
                && filter.passes(&store, &report, history)
            {
                if self.compares_content {
                    store.mark_current(&mut report, history);
                }
                tasks.push(report);
            }
        })?;
        // A misspelt status would look like an empty column.
        let is_known = |name: &&&str| {
            statuses_in_use.contains(name)
                || registry.all_routes().any(|routes| routes.status(name).is_some())
        };
        if let Some(name) = filter.statuses.iter().find(|name| !is_known(name)) {
            let known =
                registry.all_routes().flat_map(|routes| routes.statuses()).map(|status| &status.id);
            return Err(Diagnostic::error(
                Code::UnknownStatus,
                format!("no flow has a status `{}`", name.escape_debug()),
            )
            .help(match near_miss(name, known) {
                Some(other) => hint![format!("Did you mean `{other}`?")],
                None => hint!["Run ", Subcommand::Graph, " to see a flow's statuses."],
            })
            .into());
        }
        tasks.sort_by_cached_key(|report| self.rank(&report.task));
        Ok(Board { tasks, warnings })
    }

    /// The `row` of each task that passes `filter`, in the order of a [`Board`], and all warnings.
    ///
    /// With no filter, rows are remembered on the disk, so that few tasks are read. A row must
    /// therefore not depend on a task's `docs`, `evidence`, `worktree` or commands.
    pub fn list_rows<Row: Serialize + DeserializeOwned>(
        &self,
        filter: &TaskFilter<'_>,
        row: fn(&TaskReport) -> Row,
    ) -> Result<(Vec<Row>, Vec<Diagnostic>), TaskError> {
        let mut of_tasks = BTreeMap::new();
        let mut ranked = |report: TaskReport| {
            let ranked = (self.rank(&report.task), row(&report));
            of_tasks.insert(ranked.0.clone(), report.warnings);
            ranked
        };
        let (mut rows, mut warnings) = if *filter == TaskFilter::default() {
            self.store().rows(self.rules, &mut ranked)?
        } else {
            let Board { tasks, warnings } = self.ignoring_checks().list_matching(filter)?;
            (tasks.into_iter().map(ranked).collect(), warnings)
        };
        rows.sort_by(|(one, _), (other, _)| one.cmp(other));
        warnings.extend(of_tasks.into_values().flatten());
        Ok((rows.into_iter().map(|(_, row)| row).collect(), warnings))
    }

    /// What a board is sorted by.
    fn rank(&self, task: &Task) -> (FlowId, usize, StatusId, u8, TaskId) {
        let routes = self.rules.registry.routes(&task.flow);
        let column =
            routes.and_then(|it| it.statuses().position(|status| status.id == task.status));
        let column = column.unwrap_or(usize::MAX);
        (task.flow.clone(), column, task.status.clone(), task.priority, task.id.clone())
    }

    /// Whether the project has ever had a task. It reads none.
    pub fn has_any(&self) -> bool {
        self.store().has_folders()
    }

    /// The tasks that are neither finished nor cancelled, for each flow that has any.
    pub fn open_by_flow(&self) -> Result<BTreeMap<FlowId, Vec<TaskId>>, TaskError> {
        let mut open: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for report in self
            .ignoring_checks()
            .list_matching(&TaskFilter { open: true, ..TaskFilter::default() })?
            .tasks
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
}

impl TaskFilter<'_> {
    /// Any task may be the only one at a status that was asked for.
    fn among(&self) -> Among<'static> {
        match self {
            _ if !self.statuses.is_empty() => Among::All,
            Self { notable: true, .. } | Self { waiting: true, .. } => Among::Busy,
            Self { open: true, .. } | Self { active: true, .. } => Among::Unsettled,
            _ => Among::All,
        }
    }

    fn passes(&self, store: &Store<'_>, report: &TaskReport, history: &History) -> bool {
        let task = &report.task;
        let same = |one: &str, other: &str| one.to_lowercase() == other.trim().to_lowercase();
        let mentions = |sought: &str| {
            let sought = sought.to_lowercase();
            let mut missing: Vec<_> = sought.split_whitespace().collect();
            let mut has_the_rest = |text: &str| {
                let text = text.to_lowercase();
                missing.retain(|word| !text.contains(word));
                missing.is_empty()
            };
            let notes = history.known().filter_map(|event| event.record.note.as_ref());
            [&task.title].into_iter().chain(&task.labels).chain(notes).any(|it| has_the_rest(it))
                || has_the_rest(task.id.as_str())
                || history
                    .documents()
                    .any(|(event, _)| store.text_by_name(event).is_ok_and(|it| has_the_rest(&it)))
                || task.docs.iter().any(|name| history.newest_version(name).is_none())
                    && store.find(task.id.as_str()).is_ok_and(|found| {
                        let loose = store.loose(&found, &mut Vec::new());
                        loose.iter().any(|(_, text)| has_the_rest(text))
                    })
        };
        (!self.open || report.is_open())
            && (!self.active || report.is_active())
            && (!self.notable || report.is_notable())
            && (!self.waiting || report.waiting)
            && self.labels.iter().all(|wanted| task.labels.iter().any(|label| same(label, wanted)))
            && self
                .owner
                .is_none_or(|wanted| task.owner.as_ref().is_some_and(|owner| same(owner, wanted)))
            && self.search.is_none_or(mentions)
    }
}
