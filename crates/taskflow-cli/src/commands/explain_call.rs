//! `taskflow explain --call`.

use camino::Utf8Path;
use serde::Serialize;
use taskflow_gate::RealDisk;
use taskflow_policy::{Call, Effect, Place, Subject, judge};
use taskflow_project::fs::Root;
use taskflow_project::schema::{Harness, HarnessSet, ModuleId, PermissionRule};
use taskflow_project::{Answer, Error};

use crate::context::{Context, user_folders};
use crate::render::{BOLD, paint, plain};
use crate::ui::Exit;

#[derive(Clone, Serialize)]
struct Report {
    /// `deny`, `ask`, `allow`, or `none` if no rule decides.
    verdict: &'static str,
    #[serde(flatten)]
    ground: Option<Ground>,
}

#[derive(Clone, Serialize)]
struct Ground {
    rule: PermissionRule,
    module: ModuleId,
    file: Option<String>,
    /// The harnesses that the rule holds in.
    harnesses: Vec<Harness>,
    reason: String,
}

impl Answer for Report {}

/// It goes by the definitions, so that a rule can be tried before it is installed.
pub(super) fn run(call: &Call, context: &Context) -> Result<Exit, Error> {
    let project = context.project()?;
    let modules = project.permissions()?;
    let listed = modules.iter().flat_map(|it| it.1.listing.0.iter().map(move |one| (it, one)));
    let listed: Vec<_> = listed.collect();
    let rules: Vec<_> = listed.iter().map(|(_, listed)| listed.rule.clone()).collect();

    let (folder, user) = (Root::open(context.folder())?, user_folders().ok());
    let (folder, home) = (folder.path(), user.as_ref().map(|user| user.home.as_path()));
    let root = if folder.starts_with(project.root()) { project.root() } else { folder };
    let verdict =
        judge(&rules, &in_project(call, root), &Place { root, folder, home, disk: &RealDisk });

    let effect = verdict.as_ref().map(|verdict| verdict.effect);
    let ground = verdict.map(|verdict| {
        let (((module, source), _), rule) = (listed[verdict.index], &rules[verdict.index]);
        let same = listed
            .iter()
            .filter(|(_, it)| it.rule.effect == rule.effect && it.rule.text == rule.text);
        let harnesses = same.fold(HarnessSet::NONE, |all, (_, it)| all | it.harnesses);
        Ground {
            rule: rule.text.clone(),
            module: module.clone(),
            file: source.origin.file().map(ToString::to_string),
            harnesses: harnesses.iter().collect(),
            reason: verdict.cause.to_string(),
        }
    });
    let report = Report { verdict: effect.map_or("none", Effect::key), ground };
    context.ui.report(&report, || report.text(project.config().harnesses));
    Ok(if effect > Some(Effect::Allow) { Exit::No } else { Exit::Done })
}

/// In a rule, `/db` is the project's. A call that is typed like one means that, unless the system has
/// a `/db`.
fn in_project(call: &Call, root: &Utf8Path) -> Call {
    let Subject::Path(path) = &call.subject else { return call.clone() };
    let top = path.strip_prefix('/').and_then(|rest| rest.split('/').next());
    match top.filter(|top| !Utf8Path::new("/").join(top).exists()) {
        Some(_) => Call::new(&call.tool, Subject::Path(format!("{root}{path}"))),
        None => call.clone(),
    }
}

impl Report {
    fn text(&self, enabled: HarnessSet) -> String {
        let verdict = paint(BOLD, self.verdict);
        let Some(Ground { rule, module, file, harnesses, reason }) = &self.ground else {
            return format!("{verdict}: no rule decides, so each harness's own settings do.\n");
        };
        let titles: Vec<_> = harnesses.iter().map(|harness| harness.title()).collect();
        let lines = [
            Some(format!("{rule}, from module:{module}")),
            Some(reason.clone()).filter(|reason| !reason.is_empty()),
            (titles.len() < enabled.iter().count())
                .then(|| format!("The rule holds only in {}.", titles.join(", "))),
            file.as_ref().map(|file| format!("It is in {file}.")),
        ];
        format!("{verdict}: {}\n", plain(Vec::from_iter(lines.into_iter().flatten()).join("\n")))
    }
}
