//! A task's review and its landing, as the page shows them.

use serde::{Deserialize, Serialize};
use taskflow_project::tasks::review::{FileContent, FileQuery, Review};
use taskflow_project::tasks::{DiffRange, Landed};
use taskflow_project::{Error, Workspace};
use taskflow_schema::Diagnostic;

use crate::{HiddenIds, Masked};

/// Which review the page asks for.
#[derive(Debug, Deserialize)]
pub struct ReviewQuery {
    id: String,
    /// The commit that the page shows already, and goes on showing until the person asks for a newer.
    commit: Option<String>,
    /// Whether to show only what came after the last decision, if the person has chosen.
    since: Option<bool>,
}

/// How a landing that the page has started is getting on.
#[derive(Debug, Clone, Default, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct LandingProgress {
    /// The task's commit that it is about.
    pub commit: String,
    /// Whether it has yet to end.
    pub is_under_way: bool,
    /// What it does now.
    pub step: String,
    /// Where to merge the branch, if it was pushed for that.
    pub advice: Option<String>,
    /// Its errors and warnings.
    pub problems: Vec<Diagnostic>,
}

impl ReviewQuery {
    /// The review, unless the task has no branch.
    pub fn answer(
        &self,
        workspace: &Workspace,
        hidden_ids: &HiddenIds,
    ) -> Result<Option<Masked<Review>>, Error> {
        let range =
            self.since.map(|it| if it { DiffRange::SinceDecision } else { DiffRange::Whole });
        let tasks = workspace.tasks().ignoring_checks().looking_at(self.commit.as_deref());
        Ok(tasks.review(hidden_ids.real(&self.id), range)?.map(|it| hidden_ids.shown(&it)))
    }
}

/// One file of a review. Ids are hidden before a line is cut into words.
pub fn reviewed_file(
    workspace: &Workspace,
    query: &FileQuery,
    hidden_ids: &HiddenIds,
) -> Result<FileContent, Error> {
    Ok(workspace.tasks().reviewed_file(query, &|line| hidden_ids.replace_in(line))?)
}

impl LandingProgress {
    /// Notes how the landing of the task `id` has ended.
    pub fn end(&mut self, id: &str, outcome: Result<Landed, Error>) {
        self.is_under_way = false;
        match outcome {
            Ok(Landed { tasks, errors, warnings, .. }) => {
                let own = tasks.into_iter().find(|task| task.id == id);
                self.advice = own.and_then(|task| task.advice);
                self.problems.splice(..0, errors.into_iter().chain(warnings));
            }
            Err(error) => _ = self.problems.splice(..0, error.diagnostics()),
        }
    }
}
