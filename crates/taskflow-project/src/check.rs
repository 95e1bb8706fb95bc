//! The CI gate: what is odd in the definitions, and where the disk has drifted from them.

use std::collections::HashSet;
use std::fmt;

use serde::Serialize;
use taskflow_fs::{Lock, Root};
use taskflow_install::{Action, Change, Plan, Policy};
use taskflow_schema::{Code, Diagnostic, Diagnostics, Level, ModuleKind, secrets};
use taskflow_tasks::renames;

use crate::config_file::ConfigFile;
use crate::{Error, Project};

/// The result of checking a project.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Check {
    /// What `install` would change, or be stopped by.
    pub drift: Vec<Change>,
    /// What is allowed, but probably not meant.
    pub warnings: Vec<Diagnostic>,
    /// The version of taskflow that last installed, if there is drift and it is not this version.
    pub installed_by: Option<String>,
}

impl Check {
    /// Whether `install` would do nothing. There may still be warnings.
    pub fn is_clean(&self) -> bool {
        self.drift.is_empty()
    }
}

/// Each difference on a line, with the diff of what is there but differs.
impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.drift.iter().try_for_each(|change| {
            let differs = matches!(change.action, Action::Update | Action::Conflict);
            write!(f, "{change}\n{}", differs.then(|| change.diff()).flatten().unwrap_or_default())
        })
    }
}

impl Project {
    /// Compares the installed files, read afresh, with the definitions. It writes nothing.
    pub fn check(&self) -> Result<Check, Error> {
        Lock::of(&self.root).read(|| self.compare())
    }

    /// Opens the project in `root` and checks it, with no other process's run in between.
    pub fn open_and_check(root: &Root) -> Result<Check, Error> {
        Lock::of(root).read(|| {
            let project = Self::load(root, &ConfigFile::require(root)?)?;
            let check = project.compare();
            root.threads().discard(project);
            check
        })
    }

    fn compare(&self) -> Result<Check, Error> {
        let plans = self.plans(Policy::Refuse)?;
        let (drift, personal) = (plans.changes(), plans.personal_warnings());
        let Some(plan) = &plans.own else {
            return Ok(Check { warnings: personal.collect(), drift, installed_by: None });
        };
        let installed_by =
            plan.written_by_other_version().filter(|_| !plan.is_empty()).map(str::to_owned);
        let damaged = self.tasks().damaged_files().unwrap_or_else(|error| {
            error.diagnostics().into_iter().map(Diagnostic::into_warning).collect()
        });
        let mut warnings = self.warnings_with(plan, &damaged);
        warnings.extend(personal);
        Ok(Check { warnings, drift, installed_by })
    }

    /// The warnings of the definitions, the flows, the config and `plan`.
    pub(crate) fn warnings(&self, plan: &Plan) -> Vec<Diagnostic> {
        self.warnings_with(plan, &[])
    }

    pub(crate) fn warnings_with(&self, plan: &Plan, others: &[Diagnostic]) -> Vec<Diagnostic> {
        let flows = self.registry.analyze(&self.selection());
        let skips = match self.root.level() {
            Level::Personal => Vec::new(),
            _ => self.registry.skip_warnings(&self.config, &self.config_origin),
        };
        let own = [
            skips,
            self.input_warnings(),
            self.ignored_includes(),
            self.flows_without_tasks(),
            self.reused_ids(),
            self.hidden_from_git(plan),
            self.hidden_with_personal(plan),
        ];
        let all =
            [self.registry.warnings(), &flows, plan.warnings(), &own.concat(), others].concat();
        Diagnostics::check(self.unaccepted(all)).unwrap_or_else(|all| all.to_vec())
    }

    fn reused_ids(&self) -> Vec<Diagnostic> {
        match self.root.level() {
            Level::Team => renames::reused_ids(&self.root.reader(), &self.registry),
            _ => Vec::new(),
        }
    }

    fn input_warnings(&self) -> Vec<Diagnostic> {
        let declared = self.registry.entries().flat_map(|entry| {
            let Some(ModuleKind::McpServer(server)) = entry.module().map(|module| &module.kind)
            else {
                return &[][..];
            };
            &server.inputs
        });
        let (secret, open): (Vec<_>, Vec<_>) = declared.partition(|input| input.secret);
        let names = |inputs: Vec<&taskflow_schema::Input>| {
            inputs.iter().map(|input| input.name.clone()).collect::<HashSet<_>>()
        };
        let open = &names(open) - &names(secret);

        let warnings = self.config.inputs.iter().filter_map(|(name, value)| {
            let problem = match open.contains(name) {
                false => "is a secret input, so its value here is never used",
                true => {
                    secrets::find_token(value).map(|_| "holds what looks like a literal token")?
                }
            };
            let help = "Remove it, and set the variable in the environment. An input that is no \
                        secret needs `\"secret\": false` in its module.";
            let warning = Diagnostic::warning(Code::SecretInConfig, format!("`{name}` {problem}"));
            Some(warning.at(self.config_origin.locate_key(&format!("inputs/{name}"))).help(help))
        });
        warnings.collect()
    }
}
