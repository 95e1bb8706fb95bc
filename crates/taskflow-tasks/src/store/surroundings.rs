//! What the clone adds to a task's own events: its claim's worktree, and the tasks before it.

use std::collections::BTreeMap;

use taskflow_schema::Subcommand::Task;
use taskflow_schema::{Code, Diagnostic, TaskId, hint};

use super::contents::{Contents, Found};
use super::loose::name_of;
use super::paths::{OWN_CLAIMS, folder_of};
use super::places::Store;
use crate::decide::cycle;
use crate::error::TaskError;
use crate::event::{Hash, Payload, TaskKey, to_the_second};
use crate::state::{BranchView, Claim, History, Predecessor, Rules, Surroundings, TaskReport};

impl Store<'_> {
    /// The report of one task, with the damage in its folder among its warnings.
    pub(crate) fn report(&self, rules: Rules<'_>, found: &Found) -> TaskReport {
        let Found { history, contents, .. } = found;
        let predecessor = |key: &TaskKey| self.read(&key.task).predecessor(rules, key);
        let mut report = rules.report(history, self.surroundings(history, contents, &predecessor));
        report.warnings.extend(contents.damage.iter().cloned().map(Diagnostic::into_warning));
        if report.blocked {
            report.warnings.extend(self.cycle_warning(found));
        }
        report
    }

    /// Hands each task to `visit`, in any order, and gives the warnings about damaged files.
    pub(crate) fn each_task(
        &self,
        rules: Rules<'_>,
        visit: &mut dyn FnMut(TaskReport, &History),
    ) -> Result<Vec<Diagnostic>, TaskError> {
        let (folders, mut damage) = self.folders()?;
        let mut visit_all = |contents: &Contents, predecessor: &dyn Fn(&TaskKey) -> _| {
            for history in contents.live() {
                let surroundings = self.surroundings(history, contents, predecessor);
                visit(rules.report(history, surroundings), history);
            }
        };
        // A folder is dropped once it is seen, unless its report depends on folders yet to come.
        let (mut as_predecessor, mut dependent) = (BTreeMap::new(), Vec::new());
        for mut contents in self.read_each(&Vec::from_iter(folders), Contents::without_files) {
            damage.append(&mut contents.damage);
            for History { key, .. } in &contents.histories {
                as_predecessor.insert(key.clone(), contents.predecessor(rules, key));
            }
            if contents.live().all(|history| history.after().is_empty()) {
                visit_all(&contents, &|_| None);
            } else {
                dependent.push(contents);
            }
        }
        let predecessor = |key: &TaskKey| match as_predecessor.get(key) {
            Some(known) => known.clone(),
            None => self.read(&key.task).predecessor(rules, key),
        };
        dependent.iter().for_each(|contents| visit_all(contents, &predecessor));
        Ok(damage.into_iter().map(Diagnostic::into_warning).collect())
    }

    /// The task's current claim, as seen from this worktree.
    pub(crate) fn claim(&self, history: &History) -> Option<Claim> {
        let record = &history.claim()?.record;
        let Payload::Started(claim) = &record.payload else { return None };
        let worktree = self.claimed_checkout(history).and_then(|checkout| self.worktree(checkout));
        // Teammates' containers often have their clones at the same path, so the user must match too.
        let is_own_user = || record.user.as_deref().zip(self.user()).is_none_or(|(a, b)| a == b);
        Some(Claim {
            name: claim.name.clone().unwrap_or_else(|| "someone".to_owned()),
            worktree: worktree
                .map(ToString::to_string)
                .or(claim.worktree.clone())
                .unwrap_or_default(),
            branch: record.branch.clone(),
            since: to_the_second(&record.time),
            here: worktree == Some(self.top()) && is_own_user(),
        })
    }

    /// What stands for the worktree of the task's claim, unless another clone has pushed that.
    /// Containers often have their clones at one path, under one name.
    pub(crate) fn claimed_checkout(&self, history: &History) -> Option<Hash> {
        let event = history.claim()?;
        let is_pushed = matches!(event.payload(), Payload::Started(claim) if claim.pushed);
        event.record.checkout.filter(|_| {
            !is_pushed || self.note::<()>(&format!("{OWN_CLAIMS}/{}", event.id)).is_some()
        })
    }

    /// Notes that the claim in `history` is this clone's, before that is pushed.
    pub(crate) fn note_own_claim(&self, history: &History) {
        history.claim().inspect(|event| self.set_note(&format!("{OWN_CLAIMS}/{}", event.id), &()));
    }

    /// The tasks that the one of `history` comes after, and must still wait for.
    pub(crate) fn blockers(&self, rules: Rules<'_>, history: &History) -> Vec<TaskId> {
        let after = history.after().into_iter();
        let after = after.filter_map(|key| self.read(&key.task).predecessor(rules, &key));
        after.filter(|other| other.blocks).map(|other| other.id).collect()
    }

    /// What each of `tasks` comes after, and what those come after, to the end.
    pub(crate) fn order_from(&self, tasks: &[TaskKey]) -> BTreeMap<TaskKey, Vec<TaskKey>> {
        let (mut order, mut pending) = (BTreeMap::new(), tasks.to_vec());
        while let Some(key) = pending.pop() {
            order.entry(key).or_insert_with_key(|key: &TaskKey| {
                let contents = self.read(&key.task);
                let history = contents.live().find(|history| history.key == *key);
                let after = history.map(History::after).unwrap_or_default();
                pending.extend_from_slice(&after);
                after
            });
        }
        order
    }

    fn surroundings(
        &self,
        history: &History,
        contents: &Contents,
        predecessor: &dyn Fn(&TaskKey) -> Option<Predecessor>,
    ) -> Surroundings {
        Surroundings {
            id: history.key.id_among(contents),
            folder: folder_of(&history.key.task).to_string(),
            predecessors: history.after().iter().filter_map(predecessor).collect(),
            claim: self.claim(history),
            loose: contents.loose.iter().filter_map(name_of).collect(),
            branch: history.branch().map(|branch| match self.git() {
                Ok(Some(git)) => git.branch_view(history, branch),
                Ok(None) | Err(_) => BranchView::default(),
            }),
        }
    }

    /// A warning if the task waits for itself, which edits in two clones can bring about.
    fn cycle_warning(&self, Found { id, history, .. }: &Found) -> Option<Diagnostic> {
        let order = self.order_from(&history.after());
        history.after().iter().find_map(|other| {
            let path = cycle(&history.key, other, &order)?;
            let other = other.id_among(&self.read(&other.task));
            let edit = Task.with(format!("edit {id} --no-after {other}"));
            let message = format!("task `{id}` waits for itself: {path}");
            Some(Diagnostic::warning(Code::Cycle, message).help(hint![
                "Break it, as with ",
                edit,
                "."
            ]))
        })
    }
}

impl Contents {
    /// The task `key` of this folder as one that another comes after, unless it has been removed.
    fn predecessor(&self, rules: Rules<'_>, key: &TaskKey) -> Option<Predecessor> {
        let history = self.histories.iter().find(|history| history.key == *key);
        let blocks = history.is_none_or(|history| rules.holds_up_others(history));
        (!history.is_some_and(History::is_removed))
            .then(|| Predecessor { id: key.id_among(self), blocks })
    }
}
