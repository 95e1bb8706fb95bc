//! The page as one file, which holds the front end and all its data.

use std::collections::BTreeMap;
use std::time::SystemTime;

use serde::Serialize;
use taskflow_compose::IncludedFiles;
use taskflow_project::tasks::Stats;
use taskflow_project::{Error, SupportingFile, Workspace};
use taskflow_resolve::Registry;
use taskflow_schema::{Config, Level, Location};

use crate::sources::Sources;
use crate::tasks::TaskList;
use crate::{Definitions, Documents, Inbox, Masked, Pending, Report, assets};

/// How much text of skills' supporting files one page holds. Later ones are listed by name.
const MAX_SUPPORTING_BYTES: usize = 4 << 20;

/// A project's flows, prompts, modules and tasks, with secrets masked.
///
/// ```
/// use taskflow_compose::IncludedFiles;
/// use taskflow_page::Page;
/// use taskflow_resolve::Registry;
/// use taskflow_schema::Config;
///
/// let (registry, config) = (Registry::builder().build()?, Config::default());
/// let html = Page::new("demo", &registry, &config, &IncludedFiles::new()).to_html();
/// assert!(Page::recognises(&html));
/// # Ok::<(), taskflow_schema::Diagnostics>(())
/// ```
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Page {
    #[serde(flatten)]
    definitions: Definitions,
    #[serde(flatten)]
    tasks: TaskList,
    #[serde(flatten)]
    report: Report,
    inbox: Inbox,
    made_at: Option<String>,
    stats: Option<Masked<Stats>>,
    /// By task.
    documents: BTreeMap<String, Documents>,
    /// By skill.
    supporting_files: BTreeMap<String, Vec<SupportingFile>>,
}

impl Page {
    /// The page of a project called `name`, with an empty board.
    pub fn new(name: &str, registry: &Registry, config: &Config, included: &IncludedFiles) -> Self {
        Self {
            definitions: Definitions::new(name, &Sources::new(registry, config, included)),
            tasks: TaskList::default(),
            report: Report::default(),
            inbox: Inbox::default(),
            made_at: None,
            stats: None,
            documents: BTreeMap::new(),
            supporting_files: BTreeMap::new(),
        }
    }

    /// The page of all that `workspace` has, which says that it was made at `now`. It also holds
    /// the tasks' histories and documents, and the warnings of `check`.
    pub fn of(workspace: &Workspace, now: SystemTime) -> Result<Self, Error> {
        let (tasks, mut health) = (TaskList::of(workspace)?, workspace.health());
        // The file is made to be passed on, so it holds nothing of one person's own set-up.
        (health.drift, health.outdated) = (Vec::new(), None);
        let is_shared = |at: &Location| !at.file.starts_with(Level::Personal.folder());
        health.problems.retain(|problem| problem.location.as_deref().is_none_or(is_shared));
        let pending = Pending::among(tasks.reports(), tasks.damage.clone());
        let documents = workspace.threads().map(&Vec::from_iter(tasks.with_documents()), |id| {
            Ok((id.clone(), Documents::of(workspace, id, tasks.hidden_ids())?))
        });
        Ok(Self {
            report: Report::of(health),
            inbox: Inbox::of_readable(&[("", workspace, &pending)], usize::MAX),
            made_at: jiff::Timestamp::try_from(now).ok().map(|time| format!("{time:.0}")),
            stats: Some(tasks.hidden_ids().shown(&workspace.tasks().stats(now)?)),
            documents: documents.into_iter().collect::<Result<_, Error>>()?,
            supporting_files: supporting_files(workspace),
            tasks,
            definitions: Definitions::of(workspace),
        })
    }

    /// The whole file. Its script draws everything from one JSON model, in the element `#model`.
    pub fn to_html(&self) -> String {
        let model = serde_json::to_string(self).expect("the model is plain data");
        assets::self_contained(&self.definitions.project, &model)
    }

    /// Whether `html` is a page that taskflow wrote, and so may be replaced.
    pub fn recognises(html: &str) -> bool {
        html.lines().take(10).any(|line| line == assets::SIGNATURE)
    }
}

fn supporting_files(workspace: &Workspace) -> BTreeMap<String, Vec<SupportingFile>> {
    let (mut all, mut bytes) = (BTreeMap::new(), 0);
    for entry in workspace.registry().entries() {
        let id = entry.definition.id();
        // A folder that cannot be read is among the problems.
        let mut files = workspace.supporting_files(&id.to_string()).unwrap_or_default();
        for file in &mut files {
            bytes += file.text.as_ref().map_or(0, String::len);
            file.text.take_if(|_| bytes > MAX_SUPPORTING_BYTES);
        }
        all.extend((!files.is_empty()).then(|| (id.as_str().to_owned(), files)));
    }
    all
}
