//! What needs a person, in one project or in several.

use std::sync::Arc;

use serde::Serialize;
use taskflow_project::tasks::{TaskFilter, TaskReport};
use taskflow_project::{Error, Workspace};
use taskflow_schema::{Diagnostic, TaskId};

use crate::card::{Card, Need, is_ready};
use crate::summary::{Summary, since};
use crate::{HiddenIds, LiveAgent, Masked};

/// How many approved tasks, and how many warnings about tasks, an inbox has.
const MOST_READY: usize = 10;
const MOST_WARNINGS: usize = 50;

/// What one project has for the inbox. It is small, and stays in memory.
#[derive(Debug, Default)]
pub struct Pending {
    needs: Vec<Entry>,
    ready: Vec<Entry>,
    waiting_agents: Vec<LiveAgent>,
    warnings: Vec<Masked<TaskWarning>>,
    has_tasks: bool,
    awaits_host: bool,
    hidden_ids: HiddenIds,
}

/// A task, in the order of urgency: by priority, and then by how long it has stood.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    priority: u8,
    since: String,
    id: TaskId,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
struct TaskWarning {
    #[serde(flatten)]
    warning: Diagnostic,
    task: Option<TaskId>,
}

/// One project of an inbox.
#[derive(Debug)]
pub struct Source<'a> {
    /// What the page knows it by.
    pub key: &'a str,
    /// The project and its tasks, or why they cannot be read.
    pub content: Result<(Arc<Workspace>, Arc<Pending>), Vec<Diagnostic>>,
}

/// The most urgent of what needs a person.
#[derive(Debug, Default, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Inbox {
    #[cfg_attr(feature = "wire-types", schemars(with = "Vec<InProject<Card<'static>>>"))]
    cards: Vec<InProject<Masked<()>>>,
    /// The sessions that wait for a permission.
    agents: Vec<InProject<Masked<LiveAgent>>>,
    #[cfg_attr(feature = "wire-types", schemars(with = "Vec<InProject<Summary<'static>>>"))]
    ready: Vec<InProject<Masked<()>>>,
    ready_total: usize,
    projects: Vec<InboxProject>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "wire-types", schemars(inline))]
struct InProject<T> {
    project: String,
    item: T,
}

#[derive(Debug, Default, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
struct InboxProject {
    key: String,
    /// How many cards and waiting sessions it has in all.
    count: usize,
    has_tasks: bool,
    /// Why it cannot be read.
    errors: Vec<Masked<Diagnostic>>,
    warnings: Vec<Masked<TaskWarning>>,
}

impl Pending {
    /// That of `workspace`.
    pub fn of(workspace: &Workspace) -> Result<Self, Error> {
        let mut filter = TaskFilter::default();
        filter.notable = true;
        let listed = workspace.tasks().ignoring_checks().list_matching(&filter)?;
        let mut pending = Self::among(&listed.tasks, listed.warnings);
        pending.waiting_agents = LiveAgent::all(workspace);
        pending.waiting_agents.retain(|agent| agent.is_waiting);
        pending.has_tasks = pending.has_tasks || workspace.tasks().has_any();
        Ok(pending)
    }

    pub(crate) fn among(reports: &[TaskReport], damage: Vec<Diagnostic>) -> Self {
        let hidden_ids = HiddenIds::among(reports);
        let entries = |fits: &dyn Fn(&TaskReport) -> bool| {
            let entries = reports.iter().filter(|report| fits(report)).map(|report| Entry {
                priority: report.task.priority,
                since: since(report).to_owned(),
                id: report.task.id.clone(),
            });
            entries.collect()
        };
        // A card shows its own.
        let others = reports.iter().filter(|report| Need::of(report).is_none());
        let warnings = others.flat_map(|report| {
            let own = report.warnings.iter().cloned();
            own.map(|warning| TaskWarning { warning, task: Some(report.task.id.clone()) })
        });
        let damage = damage.into_iter().map(|warning| TaskWarning { warning, task: None });
        let warnings = damage.chain(warnings).take(MOST_WARNINGS);
        Self {
            needs: entries(&|report| Need::of(report).is_some()),
            ready: entries(&is_ready),
            waiting_agents: Vec::new(),
            warnings: warnings.map(|warning| hidden_ids.shown(&warning)).collect(),
            has_tasks: !reports.is_empty(),
            awaits_host: reports.iter().any(|report| report.awaits_host),
            hidden_ids,
        }
    }

    /// The ids that the page knows by stand-ins.
    pub fn hidden_ids(&self) -> &HiddenIds {
        &self.hidden_ids
    }

    /// Whether a task waits for a merge that only its remote can tell of.
    pub fn awaits_host(&self) -> bool {
        self.awaits_host
    }
}

impl Inbox {
    /// That of `sources`, with at most `most` cards. Each card is read afresh, since no watcher sees
    /// the edit that makes a check's result stale.
    pub fn of(sources: &[Source<'_>], most: usize) -> Self {
        let readable = sources.iter().filter_map(|source| {
            let (workspace, pending) = source.content.as_ref().ok()?;
            Some((source.key, &**workspace, &**pending))
        });
        let mut inbox = Self::of_readable(&readable.collect::<Vec<_>>(), most);
        for Source { key, content } in sources {
            let Err(errors) = content else { continue };
            let (key, errors) = ((*key).to_owned(), errors.iter().map(Masked::new).collect());
            inbox.projects.push(InboxProject { key, errors, ..InboxProject::default() });
        }
        inbox
    }

    pub(crate) fn of_readable(projects: &[(&str, &Workspace, &Pending)], most: usize) -> Self {
        let first = |entries: fn(&Pending) -> &[Entry], most| {
            let all = projects.iter().flat_map(|it| entries(it.2).iter().map(move |one| (one, it)));
            let mut all: Vec<_> = all.collect();
            all.sort_by_key(|(entry, _)| *entry);
            all.into_iter().take(most).filter_map(|(entry, &(key, workspace, pending))| {
                let report = workspace.tasks().show(entry.id.as_str()).ok()?;
                Some((key.to_owned(), report, workspace, &pending.hidden_ids))
            })
        };
        let cards = first(|it| &it.needs, most).filter_map(|(project, report, workspace, ids)| {
            let card = Card::of(&report, Need::of(&report)?, workspace);
            Some(InProject { project, item: ids.shown(&card).untyped() })
        });
        let ready = first(|it| &it.ready, MOST_READY).map(|(project, report, _, ids)| InProject {
            project,
            item: ids.shown(&Summary::of(&report)).untyped(),
        });
        let agents = projects.iter().flat_map(|(key, _, pending)| {
            let shown = pending.waiting_agents.iter().map(|agent| pending.hidden_ids.shown(agent));
            shown.map(|item| InProject { project: (*key).to_owned(), item })
        });
        let overview = projects.iter().map(|(key, _, pending)| InboxProject {
            key: (*key).to_owned(),
            count: pending.needs.len() + pending.waiting_agents.len(),
            has_tasks: pending.has_tasks,
            errors: Vec::new(),
            warnings: pending.warnings.iter().map(Masked::clone).collect(),
        });
        Self {
            cards: cards.collect(),
            agents: agents.collect(),
            ready: ready.collect(),
            ready_total: projects.iter().map(|(.., pending)| pending.ready.len()).sum(),
            projects: overview.collect(),
        }
    }
}
