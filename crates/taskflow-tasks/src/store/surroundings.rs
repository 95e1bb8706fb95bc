//! What the clone adds to a task's own events to make its report.

use std::collections::BTreeSet;

use taskflow_schema::Subcommand::Task;
use taskflow_schema::{Code, Diagnostic, TaskId, hint};

use super::contents::{Contents, Found};
use super::loose::name_of;
use super::paths::folder_of;
use super::places::Store;
use super::relatives::Relatives;
use super::settled::Among;
use crate::error::TaskError;
use crate::event::TaskKey;
use crate::state::{BranchView, History, Rules, Surroundings, TaskReport, Ties, Wait, spelled};

impl Store<'_> {
    /// The report of one task, with the damage in its folder among its warnings.
    pub(crate) fn report(&self, rules: Rules<'_>, found: &Found) -> TaskReport {
        let (Found { history, contents, .. }, relatives) = (found, Relatives::new(self, rules));
        let mut report = rules.report(history, self.surroundings(history, contents, &relatives));
        report.warnings.extend(contents.damage.iter().cloned().map(Diagnostic::into_warning));
        note_cycle(&mut report, history, &relatives);
        self.note_obstacle(&mut report, history);
        report
    }

    /// Hands each task to `visit`, in any order, and gives the warnings about damaged files.
    pub(crate) fn each_task(
        &self,
        rules: Rules<'_>,
        among: Among<'_>,
        visit: &mut dyn FnMut(TaskReport, &History),
    ) -> Result<Vec<Diagnostic>, TaskError> {
        let (mut damage, relatives) = (Vec::new(), Relatives::new(self, rules));
        let mut visit_all = |contents: &Contents, in_cycles: &BTreeSet<TaskKey>| {
            for history in contents.live() {
                let surroundings = self.surroundings(history, contents, &relatives);
                let mut report = rules.report(history, surroundings);
                if in_cycles.contains(&history.key) {
                    note_cycle(&mut report, history, &relatives);
                }
                self.note_obstacle(&mut report, history);
                visit(report, history);
            }
        };
        // A folder is dropped once it is seen, unless its report depends on folders yet to come.
        let mut dependent = Vec::new();
        let misnamed = self.each_folder(among, &mut |mut contents| {
            damage.append(&mut contents.damage);
            relatives.learn(&contents);
            if contents.live().all(|history| history.ties() == Ties::default()) {
                visit_all(&contents, &BTreeSet::new());
            } else {
                dependent.push(contents);
            }
        })?;
        let tied = dependent.iter().flat_map(Contents::live).filter(|it| rules.holds_up_others(it));
        let in_cycles = relatives.in_cycles(&Vec::from_iter(tied.map(|history| &history.key)));
        dependent.iter().for_each(|contents| visit_all(contents, &in_cycles));
        Ok(misnamed.into_iter().chain(damage).map(Diagnostic::into_warning).collect())
    }

    /// Has a task wait for a person if its branch stops its next step, by a runner or by `land`.
    fn note_obstacle(&self, report: &mut TaskReport, history: &History) {
        let would_go_on = !report.waiting && (report.is_free() || report.can_land);
        if let Some(branch) = history.branch().filter(|_| would_go_on)
            && let Ok(Some(git)) = self.git()
            && let Some(problem) = git.obstacle(history, branch, !report.can_land)
        {
            report.warnings.push(problem.into_warning());
            (report.waiting, report.waits_for) = (true, Some(Wait::Branch));
        }
    }

    fn surroundings(
        &self,
        history: &History,
        contents: &Contents,
        relatives: &Relatives<'_>,
    ) -> Surroundings {
        Surroundings {
            id: history.key.id_among(contents),
            folder: folder_of(&history.key.task).to_string(),
            family: relatives.of(history),
            claim: self.claim(history),
            claimed_worktree: self.claimed_worktree(history).map(ToString::to_string),
            prefix: self.repository.as_ref().map(|it| it.prefix().to_owned()).unwrap_or_default(),
            loose: contents.loose.iter().filter_map(name_of).collect(),
            branch: history.branch().map(|branch| match self.git() {
                Ok(Some(git)) => git.branch_view(history, branch),
                Ok(None) | Err(_) => BranchView::default(),
            }),
        }
    }
}

/// Has the task wait for a person if it waits for itself, which edits in two clones can bring about.
fn note_cycle(report: &mut TaskReport, history: &History, relatives: &Relatives<'_>) {
    if report.blocked
        && report.is_open()
        && let Some(warning) = cycle_warning(&report.task.id, history, relatives)
    {
        report.warnings.push(warning);
        report.waits_for.get_or_insert(Wait::Status);
        report.waiting = true;
    }
}

fn cycle_warning(id: &TaskId, history: &History, relatives: &Relatives<'_>) -> Option<Diagnostic> {
    let cycle = relatives.cycle(&history.key)?;
    let other = &relatives.get(&cycle[1])?.id;
    let edit = match history.ties() {
        ties if ties.after.contains(&cycle[1]) => format!("edit {id} --no-after {other}"),
        ties if ties.parent.as_ref() == Some(&cycle[1]) => format!("edit {id} --no-parent"),
        _ => format!("edit {other} --no-parent"),
    };
    let message = format!("task `{id}` waits for itself: {}", spelled(&cycle));
    Some(Diagnostic::warning(Code::Cycle, message).help(hint![
        "Break it, as with ",
        Task.with(edit),
        "."
    ]))
}
