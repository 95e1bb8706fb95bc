//! `taskflow doctor`.

mod guard;
mod lines;
mod tasks;

use serde::Serialize;
use taskflow_project::install::{Action, Change, Client};
use taskflow_project::resolve::{Layer, Summary};
use taskflow_project::schema::{DefinitionKind, Diagnostic, Harness, HarnessSet, VariableName};
use taskflow_project::{Advice, Answer, Error, Workspace};

use self::guard::Guard;
use self::lines::{fault_line, line, named};
use self::tasks::TaskState;
use crate::context::Context;
use crate::programs::Program;
use crate::render::{BOLD, paint};
use crate::ui::Exit;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Say why a coding agent does not see a prompt, hook or server
///
/// It looks at the harnesses on your PATH, at this project's files, at git, and at your environment. It
/// runs each harness with `--version`, and writes nothing. It exits 1 if something must be fixed.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    healthy: bool,
    harnesses: Vec<HarnessState>,
    /// The `taskflow` that prompts and hooks would run.
    taskflow: Option<Program>,
    needs_taskflow: bool,
    /// The permissions that `taskflow gate` judges, if there are any.
    #[serde(skip_serializing_if = "Option::is_none")]
    guard: Option<Guard>,
    /// Why git cannot be used here.
    #[serde(skip_serializing_if = "Option::is_none")]
    git: Option<Diagnostic>,
    /// How tasks land and are shared, if a flow is installed.
    #[serde(skip_serializing_if = "Option::is_none")]
    tasks: Option<TaskState>,
    installs_nothing: bool,
    not_installed: Vec<String>,
    unused_text: Vec<String>,
    unset_inputs: Vec<VariableName>,
    drift: Vec<Change>,
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
}

#[derive(Clone, Serialize)]
struct HarnessState {
    harness: Harness,
    enabled: bool,
    program: Option<Program>,
    /// What a person must do in the harness before it uses a project's files.
    trust: &'static str,
}

impl Answer for Report {
    fn advice(&mut self) -> Advice<'_> {
        Advice {
            errors: &mut self.errors,
            changes: &mut self.drift,
            ..Advice::of(&mut self.warnings)
        }
    }
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
        let report = Report::of(&Workspace::try_from(context.root()?)?);
        context.ui.diagnostics(&[&report.errors[..], &report.warnings].concat());
        context.ui.report(&report, || report.text());
        Ok(if report.healthy { Exit::Done } else { Exit::No })
    }
}

impl Report {
    fn of(workspace: &Workspace) -> Self {
        let project = workspace.to_project();
        let (health, definitions) = (workspace.health_of(project.as_ref()), workspace.list());
        let git = workspace.tasks().git_fault();
        let (errors, warnings): (Vec<_>, _) =
            health.problems.into_iter().partition(Diagnostic::is_error);
        let guard = project.as_ref().ok().and_then(Guard::of);
        let wanted = project.and_then(|project| project.wanted());
        let inputs = wanted.iter().flat_map(|wanted| wanted.inputs());
        let unset = inputs.filter(|input| !input.has_default && !super::inputs::is_set(input));
        let unset_inputs: Vec<_> = unset.map(|input| input.name.clone()).collect();
        let runs_taskflow = |one: &Summary| {
            one.definition_kind == DefinitionKind::Flow || one.id == "taskflow/authoring"
        };
        let needs_taskflow =
            guard.is_some() || definitions.iter().any(|one| one.installed && runs_taskflow(one));
        let has_flow =
            definitions.iter().any(|it| it.installed && it.definition_kind == DefinitionKind::Flow);
        let tasks = (has_flow && git.is_none()).then(|| TaskState::of(workspace));
        let taskflow = Program::find("taskflow");
        let taskflow_works = taskflow.as_ref().is_some_and(|found| found.version.is_some());
        let installs_nothing = !definitions.iter().any(|one| one.installed);
        let own = definitions.iter().filter(|one| one.source == Layer::Project);
        // A section has no file of its own, so installing it would show it to nobody.
        let (sections, others): (Vec<_>, Vec<_>) = own.partition(|one| one.kind == "section");
        let full_id = |one: &Summary| format!("{}:{}", one.definition_kind, one.id);
        Self {
            healthy: errors.is_empty()
                && git.is_none()
                && tasks.as_ref().is_none_or(|tasks| tasks.setup.faults.is_empty())
                && health.drift.is_empty()
                && !installs_nothing
                && unset_inputs.is_empty()
                && (taskflow_works || !needs_taskflow),
            harnesses: harnesses(workspace.config().harnesses),
            installs_nothing,
            not_installed: others.into_iter().filter(|one| !one.installed).map(full_id).collect(),
            unused_text: sections
                .into_iter()
                .filter(|one| one.used_by.is_empty())
                .map(full_id)
                .collect(),
            drift: health.drift,
            git,
            tasks,
            guard,
            taskflow,
            needs_taskflow,
            unset_inputs,
            errors,
            warnings,
        }
    }

    fn text(&self) -> String {
        let harnesses: String = self.harnesses.iter().filter_map(HarnessState::text).collect();
        let guard = self.guard.as_ref().map(Guard::text).unwrap_or_default();
        let git = self.git.as_ref().map(fault_line).unwrap_or_default();
        let tasks = self.tasks.as_ref().map(TaskState::text).unwrap_or_default();
        let project =
            [self.files(), self.left_out(), self.inputs(), self.own_program(), guard, git, tasks]
                .concat();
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
        let (conflicts, stale): (Vec<_>, Vec<_>) =
            self.drift.iter().partition(|change| change.action == Action::Conflict);
        let paths = |changes: &[&Change]| named(changes.iter().map(|change| &change.path));
        let problem = if !self.errors.is_empty() {
            "The definitions have errors, so nothing can be installed.\nFix each one that is printed above.".to_owned()
        } else if !conflicts.is_empty() {
            format!(
                "These were edited by hand, or are not taskflow's: {}.\nRun `taskflow check` to see \
                 the differences.",
                paths(&conflicts)
            )
        } else if !stale.is_empty() {
            format!("These are missing or out of date: {}.\nRun `taskflow install`.", paths(&stale))
        } else if self.installs_nothing {
            "The config installs nothing.\nRun `taskflow list`, and then `taskflow install ID`."
                .to_owned()
        } else {
            return line("ok", "The installed files match the definitions.");
        };
        line("fix", &problem)
    }

    fn left_out(&self) -> String {
        let note = |ids: &[String], advice: &str| match ids {
            [] => String::new(),
            _ => line("note", &format!("No coding agent sees {}.\n{advice}", named(ids))),
        };
        note(&self.not_installed, "Add each with `taskflow install ID`.")
            + &note(
                &self.unused_text,
                "Prompt text must be in an agent's `modules`, or under `extend` in the config.",
            )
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
                "`taskflow` is not on the PATH, so agents cannot move tasks, and hooks cannot \
                 keep gates or permissions.\nAdd its folder to the PATH.",
            ),
            Some(Program { path, version: None }) => line(
                "fix",
                &format!(
                    "Agents and gates run {path}, which does not work.\nInstall taskflow again."
                ),
            ),
            Some(Program { path, version: Some(version) }) if version == VERSION => {
                line("ok", &format!("Agents and gates find `taskflow` at {path}."))
            }
            Some(Program { path, version: Some(version) }) => line(
                "note",
                &format!(
                    "Agents and gates run taskflow {version} at {path}, and this is {VERSION}.\nPut \
                     the one that you want first on the PATH."
                ),
            ),
        }
    }
}

impl HarnessState {
    /// `None` for a harness that is neither in the config nor on the `PATH`.
    fn text(&self) -> Option<String> {
        let (title, name) = (self.harness.title(), Client::of(self.harness).program);
        let (mark, text) = match (self.enabled, &self.program) {
            (false, None) => return None,
            (true, None) => (
                "note",
                format!("{title} gets files, but `{name}` is not on the PATH.\n{}", self.trust),
            ),
            (_, Some(Program { path, version: None })) => (
                "note",
                format!(
                    "{title} is at {path}, but gave no version.\nRun `{name} --version` to see why."
                ),
            ),
            (true, Some(Program { path, version: Some(version) })) => {
                ("ok", format!("{title} {version} is at {path}.\n{}", self.trust))
            }
            (false, Some(Program { path, version: Some(version) })) => (
                "note",
                format!(
                    "{title} {version} is at {path}, and gets no files.\nAdd `{}` to `harnesses` in \
                     the config, and run `taskflow install`.",
                    self.harness
                ),
            ),
        };
        Some(line(mark, &text))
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
