//! Starts a project.

use taskflow_install::{Change, Plan, Policy};
use taskflow_schema::{Code, DefinitionId, HarnessSet, Hint, Level, Subcommand, hint};

use crate::config_file::ConfigFile;
use crate::{Editor, Error, Outcome, Project, install_list, task_sharing};

const DEFAULT_FLOW: &str = "flow:default";

/// How to start a project.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Init {
    /// The harnesses to install for. `None` keeps what the config has, or the default.
    pub harnesses: Option<HarnessSet>,
    /// Whether to write only the config, without the default flow, and install nothing.
    pub bare: bool,
    /// The flows to install in the place of the default one, or beside what is installed already.
    pub flows: Vec<String>,
    /// The git remote through which clones are to share their tasks.
    pub sync: Option<String>,
    /// Whether tasks are committed with the code. By default git ignores those of a new project.
    pub commit_tasks: bool,
    /// Shell commands that must pass before code moves on or lands. Each that the config lacks is added.
    pub checks: Vec<String>,
}

impl Editor {
    /// Writes the config and installs the default flow, or those that `init` names. A config that
    /// installs something keeps its list. A personal or global config gets no default flow.
    pub fn init(&self, init: &Init) -> Result<Outcome, Error> {
        self.transact(&mut |staged| {
            let mut file = ConfigFile::read_or_start(&self.root)?;
            let (level, is_new) = (self.root.level(), file.is_new());
            // A personal config follows the team's harnesses until it names its own.
            let states_harnesses = is_new && level != Level::Personal;
            if let Some(harnesses) =
                init.harnesses.or(states_harnesses.then_some(file.config().harnesses))
            {
                file.set_harnesses(harnesses)?;
            }
            let sharing = task_sharing::set_up(
                &self.root,
                init.sync.as_deref(),
                init.commit_tasks,
                &mut file,
                staged,
            )?;
            add_checks(&mut file, &init.checks, level)?;
            let mut project = Project::load(&self.root, &file)?;
            let flows = init.flows.iter().map(|name| {
                let flow = project.registry.find_routes(name)?.flow().clone();
                Ok(DefinitionId::from(flow).to_string())
            });
            let mut flows = flows.collect::<Result<Vec<_>, Error>>()?;
            if flows.is_empty()
                && level == Level::Team
                && !init.bare
                && file.config().install.is_empty()
            {
                flows.push(DEFAULT_FLOW.to_owned());
            }
            let flows = Vec::from_iter(flows.iter().map(String::as_str));
            install_list::add(&mut project, &mut file, &flows)?;

            if !init.bare {
                self.reconcile(&project, file, staged)?;
                staged.outcome.hints.extend(match level {
                    Level::Team => first_step(&project, &staged.outcome.changes),
                    Level::Personal | Level::Global => {
                        let folder = self.root.path().join(level.folder());
                        let start =
                            hint!["Start one with ", Subcommand::New.with("skill NAME"), "."];
                        Some(hint![format!("Your definitions go into `{folder}`. "), start])
                    }
                });
                let lacks_checks =
                    is_new && level == Level::Team && project.config.checks.is_empty();
                staged.outcome.hints.extend(lacks_checks.then(|| {
                    let add = Subcommand::Init.with("--check COMMAND");
                    hint!["To have your tests pass before code moves on or lands, run ", add, "."]
                }));
                staged.outcome.hints.extend(sharing);
                return Ok(());
            }
            staged.outcome.changes.extend(file.save(&self.root, &mut staged.transaction)?);
            let plan = project.whole_plan(Policy::Refuse);
            if !plan.is_ok_and(|plan| plan.at_own_level().is_none_or(Plan::is_empty)) {
                let purpose = " to bring the files in line with the config.";
                let hint = hint!["Nothing was installed. Run ", Subcommand::Install, purpose];
                staged.outcome.hints.push(hint);
            }
            staged.outcome.hints.extend(sharing);
            Ok(())
        })
    }
}

/// Adds each of `commands` that is no check yet, as `test`, `test-2` and so on.
fn add_checks(file: &mut ConfigFile, commands: &[String], level: Level) -> Result<(), Error> {
    if level != Level::Team && !commands.is_empty() {
        let help = hint!["Run it in a project, without `--personal` or `--global`."];
        return Err(Error::invalid(Code::Usage, "checks belong to a whole team".into(), help));
    }
    for command in commands {
        let checks = &file.config().checks;
        if checks.values().any(|known| known == command) {
            continue;
        }
        let mut names = ["test".to_owned()].into_iter().chain((2..).map(|n| format!("test-{n}")));
        let name = names.find(|name| checks.keys().all(|taken| taken.as_str() != name));
        let name = name.expect("some number is free");
        file.edit(|json| json.set(&["checks"], &name, &command.as_str().into()))?;
    }
    Ok(())
}

/// The hint that says what to do after an `init` that made `changes`.
fn first_step(project: &Project, changes: &[Change]) -> Option<Hint> {
    let flows = project.selection().flows;
    if flows.is_empty() {
        let cause = "The config's `install` list is not empty, so the default flow was not added.";
        return Some(hint![cause, " To get it, run ", Subcommand::Install.with(DEFAULT_FLOW), "."]);
    }
    // The agent that takes new work is the first that can move a new task.
    let mut openers = flows.iter().filter_map(|flow| {
        let routes = project.registry.routes(flow)?;
        let first = &routes.first_status().id;
        routes.entry_agents().iter().find(|agent| routes.moves_from(agent, first).next().is_some())
    });
    let opener = openers
        .find(|agent| changes.iter().any(|change| change.owner == Some((*agent).clone().into())))?;
    let agent = project.registry.agent(opener)?;
    let harnesses = project.config.harnesses.iter();
    let mut spellings = harnesses.filter_map(|harness| Some((harness, agent.invocation(harness)?)));
    let (_, first) = spellings.next()?;
    let others: String = spellings
        .filter(|(_, spelling)| *spelling != first)
        .map(|(harness, spelling)| format!(" (`{spelling}` in {})", harness.title()))
        .collect();
    let next = format!("open your coding agent here, and give `{first}`{others} some work");
    Some(format!("Commit these files. Then {next}.").into())
}
