//! What is allowed in a project, but probably not meant.

use std::collections::{BTreeSet, HashSet};

use taskflow_compose::{Artifact, artifacts};
use taskflow_install::Plan;
use taskflow_resolve::Layer;
use taskflow_schema::{
    Code, Diagnostic, Diagnostics, Include, Level, ModuleKind, ProjectPath, Subcommand, hint,
    secrets,
};
use taskflow_tasks::renames;

use crate::Project;
use crate::ignored::Ignored;

impl Project {
    /// The warnings of the definitions, the flows, the config and `plan`, and then `others`.
    /// `uncommitted` is what [`ignored_outputs`](Self::ignored_outputs) gives.
    pub(crate) fn warnings_with(
        &self,
        plan: &Plan,
        uncommitted: &BTreeSet<ProjectPath>,
        others: &[Diagnostic],
    ) -> Vec<Diagnostic> {
        let flows = self.registry.analyze(&self.selection());
        let skips = match self.root.level() {
            Level::Personal => Vec::new(),
            _ => self.registry.skip_warnings(&self.config, &self.config_origin),
        };
        let own = [
            skips,
            self.stale_overrides(),
            self.input_warnings(),
            self.ignored_includes(),
            self.flows_without_tasks(),
            match self.root.level() {
                Level::Team => renames::reused_ids(&self.root.reader(), &self.registry),
                _ => Vec::new(),
            },
            Vec::from_iter(ignored_outputs_warning(uncommitted)),
            self.hidden_from_git(plan),
            self.hidden_with_personal(plan),
        ];
        let all =
            [self.registry.warnings(), &flows, plan.warnings(), &own.concat(), others].concat();
        Diagnostics::check(self.unaccepted(all)).unwrap_or_else(|all| all.to_vec())
    }

    /// The team's installed files that the project's own rules make git ignore, so that no clone
    /// gets them.
    pub(crate) fn ignored_outputs(&self, plan: &Plan) -> BTreeSet<ProjectPath> {
        if self.root.level() != Level::Team || plan.held().is_empty() {
            return BTreeSet::new();
        }
        let mut ignored = BTreeSet::from_iter(Ignored::among(&self.root, plan.held().iter()));
        if !ignored.is_empty() {
            self.personal_elsewhere(plan).iter().for_each(|path| _ = ignored.remove(*path));
        }
        ignored
    }

    fn input_warnings(&self) -> Vec<Diagnostic> {
        let declared = self.registry.entries().flat_map(|entry| {
            match entry.module().map(|module| &module.kind) {
                Some(ModuleKind::McpServer(server)) => &server.inputs[..],
                _ => &[],
            }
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

    /// Warns of each installed flow that no project's tasks can use.
    fn flows_without_tasks(&self) -> Vec<Diagnostic> {
        let level = self.root.level();
        if level == Level::Team {
            return Vec::new();
        }
        let flows = self.selection().flows.into_iter();
        let flows = flows.filter_map(|flow| self.registry.entry(&flow.into()));
        let unknown = flows.filter(|entry| {
            entry.layer == Layer::Project
                || (level == Level::Global && entry.layer != Layer::BuiltIn)
        });
        let warnings = unknown.map(|entry| {
            let id = entry.definition.id();
            let message = format!("no task can be in `{id}`, since tasks know only a team's flows");
            Diagnostic::warning(Code::NotPlaced, message)
                .at(entry.origin.locate("id"))
                .about(id)
                .help("Define the flow in the project's own `.taskflow/flows/`.")
        });
        warnings.collect()
    }

    /// Warns of each file that the team's prompts include, and that no clone would have.
    fn ignored_includes(&self) -> Vec<Diagnostic> {
        let files = &self.included.files;
        if files.is_empty() || self.root.level() != Level::Team {
            return Vec::new();
        }
        let ignored = Ignored::among(&self.root, files.keys());
        if ignored.is_empty() {
            return Vec::new();
        }
        let installed = artifacts(&self.registry, &self.selection(), self.config.harnesses);
        let warnings = installed.into_iter().filter_map(|Artifact { module, .. }| {
            let ModuleKind::Include(Include { path, content: None, .. }) = &module.kind else {
                return None;
            };
            let id = &module.id;
            ignored.contains(path).then(|| {
                let message = format!("module `{id}` includes `{path}`, which git ignores");
                Diagnostic::warning(Code::GitIgnored, message)
                    .at(self.registry.origin(id.clone()).locate("ref"))
                    .about(id.clone())
                    .help(
                        "No clone has the file, and its text may be copied into prompts that you \
                         commit. Commit it with `git add --force`, or move the module to \
                         `.taskflow/personal/`.",
                    )
            })
        });
        warnings.collect()
    }
}

fn ignored_outputs_warning(ignored: &BTreeSet<ProjectPath>) -> Option<Diagnostic> {
    let first = ignored.first()?;
    let more = match ignored.len() - 1 {
        0 => String::new(),
        count => format!(" (and {count} more)"),
    };
    let message = format!("git ignores the installed `{first}`{more}, so a fresh clone lacks it");
    let help = hint![
        format!(
            "To commit it, change the rule that `git check-ignore --verbose {first}` shows. Or run "
        ),
        Subcommand::Install,
        " in each clone, and list this warning under `accept`."
    ];
    Some(Diagnostic::warning(Code::GitIgnored, message).help(help))
}
