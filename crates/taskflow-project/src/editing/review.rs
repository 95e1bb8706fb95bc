//! Compares a draft with the project: the errors that it adds, and what would be installed.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;
use taskflow_install::{Change, Wanted};
use taskflow_resolve::Entry;
use taskflow_schema::{Code, DefinitionId, Diagnostic, Hint, Subcommand, hint};
use taskflow_tasks::TaskFilter;

use super::Draft;
use crate::project::collisions;
use crate::{Error, Workspace};

/// What edits did, or would do.
#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Edited {
    /// Whether nothing was written.
    pub dry_run: bool,
    /// The changes to the project's own files, each with its diff.
    pub changes: Vec<Change>,
    /// The changes that the next `install` makes to installed files because of the edits. Empty
    /// while the project has an error.
    pub installs: Vec<Change>,
    /// The new revision of each definition that was created, patched or renamed.
    pub revisions: BTreeMap<DefinitionId, String>,
    /// The errors that the edits would add. Only a [preview](Workspace::preview) has any.
    pub errors: Vec<Diagnostic>,
    /// The project's warnings after the edits, including those about its flows, and the errors that
    /// it already had.
    pub warnings: Vec<Diagnostic>,
    /// What the user may want to do next, in sentences.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hints: Vec<Hint>,
}

/// One version of a project, as far as it can be worked out.
struct State {
    /// `None` if the project has an error.
    wanted: Option<Wanted>,
    problems: Vec<Diagnostic>,
    /// Whether the definitions have errors. Those hide most of the errors that installing would
    /// find.
    is_faulty: bool,
}

impl State {
    fn of(workspace: &Workspace) -> Self {
        let (project, mut problems) = (&workspace.project, workspace.problems().to_vec());
        if problems.iter().any(Diagnostic::is_error) {
            problems.extend(collisions(&project.registry, &project.config));
            return Self { wanted: None, problems, is_faulty: true };
        }
        let wanted = project.wanted().map_err(|error| problems.extend(error.diagnostics())).ok();
        Self { wanted, problems, is_faulty: false }
    }
}

impl Draft<'_> {
    pub(super) fn review(&mut self) -> Result<Edited, Error> {
        let (old, threads) = (self.before, self.root().threads());
        let new = self.after()?;
        let (after, before) = threads.join(|| State::of(new), || State::of(old));
        let mut old_errors: HashMap<_, usize> = HashMap::new();
        for error in before.problems.iter().filter(|problem| problem.is_error()) {
            let renamed = |message: String, (old, new): &(_, _)| with_new_id(&message, old, new);
            let message = self.renamed.iter().fold(error.message.clone(), renamed);
            *old_errors.entry((error.code, message)).or_default() += 1;
        }
        let mut is_added = |problem: &Diagnostic| {
            let may_have_been_hidden =
                before.is_faulty && !after.is_faulty && problem.code != Code::Collision;
            match old_errors.get_mut(&(problem.code, problem.message.clone())) {
                Some(count @ 1..) => {
                    *count -= 1;
                    false
                }
                _ => problem.is_error() && !may_have_been_hidden,
            }
        };
        let (mut errors, mut warnings): (Vec<_>, Vec<_>) =
            after.problems.iter().cloned().partition(|problem| is_added(problem));
        if !errors.is_empty() && old_errors.values().any(|count| *count > 0) {
            // A definition's references are checked only once it loads, so fixing it may reveal
            // errors in text that was there all along. Those become warnings.
            let load_problems = self.after()?.own_files()?.1.into_definitions().problems;
            warnings.extend(errors.extract_if(.., |error| {
                let place = error.location.as_deref();
                error.code != Code::Collision
                    && !load_problems.contains(error)
                    && place.is_some_and(|place| self.value_existed_before(place))
            }));
        }

        let project = &self.after()?.project;
        let mut found = project.registry.analyze(&project.selection());
        found.extend(after.wanted.iter().flat_map(Wanted::warnings).cloned());
        project.drop_accepted(&mut found);
        warnings = warnings.into_iter().map(Diagnostic::into_warning).chain(found).collect();

        let wanted = before.wanted.zip(after.wanted);
        let installs = wanted.as_ref().map(|(before, after)| before.changes_to(after));
        threads.discard(wanted);
        let hints = [self.hints.clone(), self.stranded_tasks()?].concat();
        let touched = self.touched.clone().into_iter();
        let revisions =
            touched.filter_map(|id| Some((self.find(&id.to_string()).ok()?.revision(), id)));
        Ok(Edited {
            dry_run: false,
            revisions: revisions.map(|(revision, id)| (id, revision)).collect(),
            changes: self.changes(),
            installs: installs.unwrap_or_default(),
            errors,
            warnings,
            hints,
        })
    }

    /// A hint for each status that the draft takes out of a flow while tasks stand at it.
    fn stranded_tasks(&mut self) -> Result<Vec<Hint>, Error> {
        let (before, mut hints) = (self.before, Vec::new());
        let after = self.after()?.registry();
        for flow in before.registry().entries().filter_map(Entry::flow) {
            let [old, new] = [before.registry(), after].map(|registry| registry.routes(&flow.id));
            let Some((old, new)) = old.zip(new) else { continue };
            for status in old.statuses().filter(|status| new.status(&status.id).is_none()) {
                let mut filter = TaskFilter::default();
                (filter.flow, filter.statuses) = (Some(flow.id.as_str()), vec![status.id.as_str()]);
                let tasks = before.tasks().ignoring_checks().list_matching(&filter)?.tasks;
                if let Some(first) = tasks.first() {
                    let problem = format!(
                        "The flow will have no status `{}`, at which {} of its tasks stand. They \
                         cannot move until you give each a new status, as with ",
                        status.id,
                        tasks.len()
                    );
                    let set = Subcommand::Task.with(format!("set {} STATUS", first.task.id));
                    hints.push(hint![problem, set, "."]);
                }
            }
        }
        Ok(hints)
    }
}

fn with_new_id(message: &str, old: &DefinitionId, new: &DefinitionId) -> String {
    message.replace(&format!("{}`", old.as_str()), &format!("{}`", new.as_str()))
}
