//! `taskflow check`.

use serde::Serialize;
use taskflow_project::install::Action;
use taskflow_project::schema::{Level, Subcommand, hint};
use taskflow_project::{Advice, Answer, Check, Error, PackRepository, Project};

use crate::annotations::{self, Annotations};
use crate::context::Context;
use crate::render::{self, BOLD, count, paint};
use crate::ui::{Exit, Ui};

const PACK_IS_VALID: &str = "The pack is valid, and installs for every harness";

/// Check that the definitions are valid and the installed files match them
///
/// Run it in CI. It writes nothing, shows each difference as a diff, and exits 1 if there is one.
/// It also warns of a flow in which a task could get stuck or loop for ever.
///
/// At the top of a pack's own repository, beside its pack.json, this checks the pack.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
}

#[derive(Clone, Serialize)]
struct Report {
    clean: bool,
    #[serde(flatten)]
    check: Check,
}

impl Answer for Report {
    fn advice(&mut self) -> Advice<'_> {
        self.check.advice()
    }
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
        let pack = match context.level {
            Level::Team => PackRepository::at(context.folder())?,
            Level::Personal | Level::Global => None,
        };
        let root =
            if pack.is_some() { context.root_at(context.folder())? } else { context.root()? };
        let github = Annotations::on_github(root.path());
        let check =
            pack.as_ref().map_or_else(|| Project::open_and_check(&root), PackRepository::check);
        let check = check.inspect_err(|error| {
            if let Some(github) = &github {
                let lines: String =
                    error.diagnostics().iter().map(|it| github.problem(it)).collect();
                context.ui.for_people(&lines);
            }
        })?;
        let conflicts: Vec<_> =
            check.drift.iter().filter_map(|change| change.conflict.clone()).collect();
        context.ui.diagnostics(&check.warnings);
        context.ui.diagnostics(&conflicts);
        context.ui.report(&Report { clean: check.is_clean(), check: check.clone() }, || {
            let in_project = || self.text(&check, conflicts.len(), &context.ui);
            let text = match &pack {
                Some(pack) if !pack.is_project() => self.pack_text(&check),
                Some(_) => format!("{PACK_IS_VALID}.\n{}", in_project()),
                None => in_project(),
            };
            let Some(github) = &github else { return text };
            let warnings = check.warnings.iter().map(|warning| github.problem(warning));
            let drift = check.drift.iter().map(|change| github.drift(change));
            let text = annotations::inert(&anstream::adapter::strip_str(&text).to_string());
            warnings.chain(drift).chain([text]).collect()
        });
        let passed = check.is_clean() && (check.warnings.is_empty() || !self.strict);
        Ok(if passed { Exit::Done } else { Exit::No })
    }

    fn pack_text(&self, check: &Check) -> String {
        let warnings = count(check.warnings.len(), "warning");
        match check.warnings.is_empty() {
            true => format!("{PACK_IS_VALID}.\n"),
            false if self.strict => {
                format!("The pack is valid, but --strict fails on the {warnings}.\n")
            }
            false => format!("{PACK_IS_VALID}, with {warnings}.\n"),
        }
    }

    fn text(&self, check: &Check, conflicts: usize, ui: &Ui) -> String {
        let mut text = String::new();
        for change in &check.drift {
            text += &format!("{}\n", paint(BOLD, change));
            // A whole file that is merely absent or spare would bury the differences that matter.
            if matches!(change.action, Action::Update | Action::Conflict) || change.entry.is_some()
            {
                text += &render::diff(change);
            }
        }
        if let Some(version) = &check.installed_by {
            text += &format!(
                "These files were installed by taskflow {version}, and this is {}, which may \
                 explain the drift. `requires` in the config keeps a team on one version.\n",
                env!("CARGO_PKG_VERSION"),
            );
        }
        let (drift, warnings) =
            (count(check.drift.len(), "difference"), count(check.warnings.len(), "warning"));
        let verdict = match check.is_clean() {
            false if conflicts > 0 => {
                let conflicts = count(conflicts, "conflict");
                let start = format!("Drift: {drift}, with {conflicts} to resolve before you run ");
                hint![start, Subcommand::Install, ".\n"]
            }
            false => hint![format!("Drift: {drift}. Run "), Subcommand::Install, ".\n"],
            true if check.warnings.is_empty() => {
                "Clean: the installed files match the definitions.\n".into()
            }
            true if self.strict => {
                format!("No drift, but --strict fails on the {warnings}.\n").into()
            }
            true => format!("No drift, and {warnings}.\n").into(),
        };
        text + &ui.aimed(verdict)
    }
}
