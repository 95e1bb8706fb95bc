//! `taskflow doctor`.

use serde::Serialize;
use taskflow_project::install::{Action, Change, Client};
use taskflow_project::resolve::{Layer, Summary};
use taskflow_project::schema::{DefinitionKind, Diagnostic, Harness, HarnessSet, VariableName};
use taskflow_project::{Error, Workspace};

use crate::context::Context;
use crate::programs::Program;
use crate::render::{BOLD, count, paint, plain};
use crate::ui::Exit;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A list for people names this many. `--json` has them all.
const MOST_NAMED: usize = 8;

/// Say why a coding agent does not see a prompt, hook or server
///
/// It looks at the harnesses on your PATH, at this project's files, and at your environment. It
/// runs each harness with `--version`, and writes nothing. It exits 1 if something must be fixed.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    healthy: bool,
    harnesses: Vec<HarnessState>,
    /// The `taskflow` that prompts and hooks would run.
    taskflow: Option<Program>,
    needs_taskflow: bool,
    not_installed: Vec<String>,
    unset_inputs: Vec<VariableName>,
    drift: Vec<Change>,
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
}

#[derive(Serialize)]
struct HarnessState {
    harness: Harness,
    enabled: bool,
    program: Option<Program>,
    /// What a person must do in the harness before it uses a project's files.
    trust: &'static str,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
        let report = Report::of(&Workspace::try_from(context.root()?)?);
        context.ui.diagnostics(&[&report.errors[..], &report.warnings].concat());
        context.ui.report(&report, || context.ui.with_level_flag(&report.text()));
        Ok(if report.healthy { Exit::Done } else { Exit::No })
    }
}

impl Report {
    fn of(workspace: &Workspace) -> Self {
        let (health, definitions) = (workspace.health(), workspace.list());
        let (errors, warnings): (Vec<_>, _) =
            health.problems.into_iter().partition(Diagnostic::is_error);
        let wanted = workspace.to_project().and_then(|project| project.wanted());
        let inputs = wanted.iter().flat_map(|wanted| wanted.inputs());
        let unset = inputs.filter(|input| !input.has_default && !super::inputs::is_set(input));
        let unset_inputs: Vec<_> = unset.map(|input| input.name.clone()).collect();
        let runs_taskflow = |one: &Summary| {
            one.definition_kind == DefinitionKind::Flow || one.id == "taskflow/authoring"
        };
        let needs_taskflow = definitions.iter().any(|one| one.installed && runs_taskflow(one));
        let taskflow = Program::find("taskflow");
        let left_out =
            definitions.iter().filter(|one| one.source == Layer::Project && !one.installed);
        Self {
            healthy: errors.is_empty()
                && health.drift.is_empty()
                && unset_inputs.is_empty()
                && (taskflow.is_some() || !needs_taskflow),
            harnesses: harnesses(workspace.config().harnesses),
            not_installed: left_out
                .map(|one| format!("{}:{}", one.definition_kind, one.id))
                .collect(),
            drift: health.drift,
            taskflow,
            needs_taskflow,
            unset_inputs,
            errors,
            warnings,
        }
    }

    fn text(&self) -> String {
        let harnesses: String = self.harnesses.iter().filter_map(HarnessState::text).collect();
        let project = [self.files(), self.left_out(), self.inputs(), self.own_program()].concat();
        let verdict = match self.healthy {
            true => {
                "Nothing is broken. If an agent still misses something, trust the project as \
                     described above, and start the agent again."
            }
            false => "Do what each `fix` line says, and run `taskflow doctor` again.",
        };
        let [first, second] = ["Harnesses", "This project"].map(|heading| paint(BOLD, heading));
        format!("{first}\n{harnesses}\n{second}\n{project}\n{verdict}\n")
    }

    fn files(&self) -> String {
        let paths = named(self.drift.iter().map(|change| &change.path));
        let (errors, drift) = (count(self.errors.len(), "error"), count(self.drift.len(), "place"));
        if !self.errors.is_empty() {
            return line(
                "fix",
                &format!("Nothing can be installed until you fix the {errors} above."),
            );
        }
        let command = match self.drift.iter().any(|change| change.action == Action::Conflict) {
            _ if self.drift.is_empty() => {
                return line("ok", "The installed files match the definitions.");
            }
            true => "Run `taskflow check`, which shows what is in the way.",
            false => "Run `taskflow install`.",
        };
        line("fix", &format!("The installed files are out of date in {drift}: {paths}.\n{command}"))
    }

    fn left_out(&self) -> String {
        let Some(first) = self.not_installed.first() else { return String::new() };
        let text = format!(
            "No agent sees these, since they are not installed: {}.\nAdd prompt text to an agent's \
             `modules`. Install anything else, as with `taskflow install {first}`.",
            named(&self.not_installed)
        );
        line("note", &text)
    }

    fn inputs(&self) -> String {
        if self.unset_inputs.is_empty() {
            return String::new();
        }
        let text = format!(
            "MCP servers need variables that are not set: {}.\nSet them in the shell from which you \
             start your coding agent.",
            named(&self.unset_inputs)
        );
        line("fix", &text)
    }

    fn own_program(&self) -> String {
        match &self.taskflow {
            _ if !self.needs_taskflow => String::new(),
            None => line(
                "fix",
                "`taskflow` is not on the PATH, so agents cannot move tasks and gates cannot \
                 answer.\nAdd its folder to the PATH.",
            ),
            Some(Program { path, version }) if version.as_deref() == Some(VERSION) => {
                line("ok", &format!("Agents and gates find `taskflow` at {path}."))
            }
            Some(Program { path, .. }) => line(
                "note",
                &format!(
                    "Agents and gates will run {path}, which is not version {VERSION} as this is."
                ),
            ),
        }
    }
}

impl HarnessState {
    /// `None` for a harness that is neither in the config nor on the `PATH`.
    fn text(&self) -> Option<String> {
        let (title, name) = (self.harness.title(), Client::of(self.harness).program);
        let found = self.program.as_ref().map(|Program { path, version }| {
            format!(
                "{title} {} is at {path}",
                version.as_deref().unwrap_or("of an unknown version")
            )
        });
        Some(match (self.enabled, found) {
            (true, Some(found)) => line("ok", &format!("{found}.\n{}", self.trust)),
            (true, None) => line(
                "note",
                &format!("{title} gets files, but `{name}` is not on the PATH.\n{}", self.trust),
            ),
            (false, Some(found)) => {
                let add = format!("Add `{}` to `harnesses` in the config", self.harness);
                line(
                    "note",
                    &format!("{found}, and gets no files.\n{add}, and run `taskflow install`."),
                )
            }
            (false, None) => return None,
        })
    }
}

/// The harnesses are asked side by side, because each can take seconds.
fn harnesses(enabled: HarnessSet) -> Vec<HarnessState> {
    std::thread::scope(|scope| {
        let ask =
            |harness| (harness, scope.spawn(move || Program::find(Client::of(harness).program)));
        let asked: Vec<_> = HarnessSet::ALL.iter().map(ask).collect();
        let states = asked.into_iter().map(|(harness, answer)| HarnessState {
            harness,
            enabled: enabled.contains(harness),
            program: answer.join().ok().flatten(),
            trust: Client::of(harness).trust,
        });
        states.collect()
    })
}

fn line(mark: &str, text: &str) -> String {
    format!("  {mark:<5} {}\n", plain(text).replace('\n', "\n        "))
}

fn named(names: impl IntoIterator<Item = impl ToString>) -> String {
    let mut names: Vec<_> = names.into_iter().map(|name| name.to_string()).collect();
    names.dedup();
    let rest = names.len().saturating_sub(MOST_NAMED);
    names.truncate(MOST_NAMED);
    names.join(", ") + &if rest > 0 { format!(" and {rest} more") } else { String::new() }
}
