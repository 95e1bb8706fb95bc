//! What the permissions lack without `taskflow` on the path, or in a subfolder.

use serde::Serialize;
use taskflow_policy::Effect;
use taskflow_project::Project;
use taskflow_project::schema::{Harness, HarnessSet, PermissionRule, Permissions};

use super::lines::{line, named};
use crate::context::user_folders;

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Guard {
    /// The rules that a harness does not have at all without `taskflow`.
    without_taskflow: Vec<Lack>,
    /// The harnesses that load no rule when they start in a subfolder.
    unguarded_in_subfolders: Vec<Harness>,
}

#[derive(Clone, Serialize)]
struct Lack {
    harness: Harness,
    rules: Vec<PermissionRule>,
}

impl Guard {
    /// `None` if nothing is denied or asked about.
    pub(super) fn of(project: &Project) -> Option<Self> {
        let modules = project.permissions().ok()?;
        let listed = modules.iter().flat_map(|(_, module)| &module.listing.0);
        let restrictions = listed.filter(|listed| listed.rule.effect != Effect::Allow);
        let judged = restrictions.map(|listed| listed.harnesses).reduce(|all, more| all | more)?;
        let lacks = judged.iter().map(|harness| {
            let rules = modules.iter().flat_map(|(_, module)| &module.only_by_gate);
            let rules = rules.filter(|(of, _)| *of == harness).map(|(_, rule)| rule.clone());
            Lack { harness, rules: rules.collect() }
        });
        let exposed = judged & project.registry().module(&Permissions::GUARD.parse().ok()?)?.target;
        let guarded = guarded_by_user().unwrap_or(HarnessSet::NONE);
        Some(Self {
            without_taskflow: lacks.filter(|lack| !lack.rules.is_empty()).collect(),
            unguarded_in_subfolders: exposed.iter().filter(|it| !guarded.contains(*it)).collect(),
        })
    }

    pub(super) fn text(&self) -> String {
        let lacks = self.without_taskflow.iter().map(|Lack { harness, rules }| {
            format!("\n{} then lacks {}.", harness.title(), named(rules))
        });
        let mut text = line(
            "note",
            &format!(
                "Without `taskflow` on the PATH, a teammate has only each harness's own rules, which \
                 miss other spellings of a call.{}",
                lacks.collect::<String>()
            ),
        );
        if !self.unguarded_in_subfolders.is_empty() {
            let titles = named(self.unguarded_in_subfolders.iter().map(|it| it.title()));
            let advice = format!(
                "Started in a subfolder, these load no rule of the project: {titles}.\nRun \
                 `taskflow --global install {}`, with them among its `harnesses`.",
                Permissions::GUARD
            );
            text += &line("note", &advice);
        }
        text
    }
}

/// The harnesses for which the user's global project installs the guard.
fn guarded_by_user() -> Option<HarnessSet> {
    let global = Project::try_from(user_folders().ok()?.open().ok()?).ok()?;
    let has_guard = global.permissions().ok()?.iter().any(|(id, _)| *id == Permissions::GUARD);
    has_guard.then_some(global.config().harnesses)
}
