//! Hands each chosen agent and artifact to the adapters of the harnesses that are to get it.

mod prompts;

use std::collections::{BTreeMap, HashSet};

use taskflow_compose::{
    Artifact, ComposeError, IncludedFiles, Options, Role, artifacts, compose, compose_subagent,
};
use taskflow_resolve::{Layer, Registry, Selection};
use taskflow_schema::{
    Agent, CommandForm, Config, Definition, DefinitionId, Diagnostic, FlowId, Harness, HarnessSet,
    Include, Includes, Module, ModuleKind, Origin,
};

use crate::harness::{self, Delegate, Home, Prompt, adapter};
use crate::inputs::{self, Inputs};
use crate::output::Output;
use crate::{Wanted, hooks};

struct Renderer<'a> {
    registry: &'a Registry,
    config: &'a Config,
    plugin: Option<&'a str>,
    included: IncludedFiles,
    inputs: Inputs,
    wanted: Wanted,
}

pub(crate) fn project(
    registry: &Registry,
    config: &Config,
    included: &IncludedFiles,
    plugin: Option<&str>,
) -> Wanted {
    let mut wanted = Wanted::empty(registry);
    let selection = registry.select(&config.install).unwrap_or_else(|error| {
        wanted.problems.push(error.diagnostic());
        Selection::default()
    });
    let artifacts = artifacts(registry, &selection, config.harnesses);

    // One module may include the file that another ships.
    let mut included = included.clone();
    included.extend(artifacts.iter().filter_map(|artifact| match &artifact.module.kind {
        ModuleKind::Include(Include { path, content: Some(text), .. }) => {
            Some((path.clone(), text.clone()))
        }
        _ => None,
    }));
    let inputs = inputs::collect(&artifacts, config);
    let mut renderer = Renderer { registry, config, plugin, included, inputs, wanted };
    for (id, flows) in &selection.agents {
        if let Some(agent) = registry.agent(id).filter(|agent| agent.command.install) {
            renderer.agent(agent, flows);
        }
    }
    artifacts.iter().for_each(|artifact| renderer.artifact(artifact));
    let mut reported: HashSet<_> =
        renderer.wanted.problems.iter().map(|problem| problem.message.clone()).collect();
    artifacts.iter().for_each(|artifact| renderer.check_include(artifact.module, &mut reported));

    if !selection.flows.is_empty() {
        hooks::settings(config, &mut renderer.config_output());
    }
    renderer.wanted.inputs = renderer.inputs.into_values().collect();
    renderer.wanted
}

impl Renderer<'_> {
    fn output(
        &mut self,
        owner: impl Into<DefinitionId>,
        harness: Option<Harness>,
        reach: HarnessSet,
    ) -> Output<'_> {
        let owner = owner.into();
        let origin = self.registry.origin(owner.clone());
        let entry = self.registry.entry(&owner);
        let target = entry.map(|entry| match &entry.definition {
            Definition::Module(module) => module.target,
            Definition::Agent(agent) => agent.command.target,
            _ => HarnessSet::ALL,
        });
        Output {
            is_targeted: target.is_some_and(|target| !target.contains(Harness::Claude)),
            is_shipped: entry.is_some_and(|entry| entry.layer == Layer::BuiltIn),
            wanted: &mut self.wanted,
            inputs: &self.inputs,
            owner: Some(owner),
            origin,
            harness,
            audience: harness.into_iter().collect(),
            reach,
        }
    }

    /// The output for what a setting of the config asks for, which no definition owns.
    fn config_output(&mut self) -> Output<'_> {
        Output {
            wanted: &mut self.wanted,
            inputs: &self.inputs,
            owner: None,
            origin: Origin::default(),
            harness: None,
            audience: HarnessSet::NONE,
            reach: self.config.harnesses,
            is_targeted: false,
            is_shipped: true,
        }
    }

    fn agent(&mut self, agent: &Agent, flows: &[FlowId]) {
        let Ok(name) = agent.command_name() else { return };
        let reach = agent.command.target & self.config.harnesses;
        for (home, audience) in group(reach, |harness| adapter(harness).home(&agent.command, reach))
        {
            let mut options = Options::default().in_flows(flows).read_by(audience);
            options.plugin = self.plugin;
            if !self.keeps_references(home, agent.command.form) {
                options = options.inlining(&self.included);
            }
            let composed = compose(self.registry, agent, &options);
            let Some(body) = self.text_of(composed) else { continue };
            let description = agent.description.as_ref().unwrap_or(&agent.title);
            let prompt = Prompt {
                name: &name,
                description,
                is_described: agent.description.is_some(),
                command: &agent.command,
                body,
            };

            let mut out = self.output(agent.id.clone(), audience.iter().next(), reach);
            out.audience = audience;
            match home {
                Home::Own(harness) if agent.command.form == CommandForm::Rule => {
                    adapter(harness).rule(prompt, &mut out)
                }
                Home::Own(harness) => adapter(harness).command(prompt, &mut out),
                Home::Skill(folder) => prompts::as_skill(prompt, folder, &mut out),
                Home::Block(file) => prompts::as_block(prompt, file, &mut out),
            }
        }
    }

    /// Only Claude Code expands `@` lines, and only in commands and skills.
    fn keeps_references(&self, home: Home, form: CommandForm) -> bool {
        let folder = match (home, form) {
            (Home::Own(Harness::Claude), CommandForm::Command) => harness::claude::COMMANDS,
            (Home::Skill(folder @ harness::claude::SKILLS), _) => folder,
            _ => return false,
        };
        let mut readers = self
            .config
            .harnesses
            .iter()
            .filter(|harness| adapter(*harness).also_reads().contains(&folder));
        self.config.includes == Includes::Auto && readers.next().is_none()
    }

    fn text_of(&mut self, composed: Result<Role, ComposeError>) -> Option<String> {
        let error = match composed {
            Ok(role) => return Some(role.into_text()),
            Err(error) => error,
        };
        let location = match &error {
            ComposeError::MissingInclude { module, .. } => {
                self.registry.origin(module.clone()).locate("ref")
            }
            _ => None,
        };
        let help = "Create the file, or correct `ref`. Its text is needed where `@` lines are not \
                    expanded.";
        let problem = Diagnostic::error("missing-include", error.to_string());
        self.wanted.problems.push(problem.at(location).help(help));
        None
    }

    fn artifact(&mut self, &Artifact { module, reach, .. }: &Artifact<'_>) {
        let id = || module.id.clone();
        match &module.kind {
            ModuleKind::Include(Include { path, content: Some(text), .. }) => {
                let newline = if text.ends_with('\n') { "" } else { "\n" };
                self.output(id(), None, reach).file(path.as_str(), format!("{text}{newline}"));
            }
            ModuleKind::Skill(skill) => {
                for folder in
                    group(reach, |harness| adapter(harness).skills_folder(reach)).into_keys()
                {
                    prompts::skill_folder(skill, folder, &mut self.output(id(), None, reach));
                }
            }
            ModuleKind::Subagent(subagent) => {
                let description = module
                    .description
                    .as_ref()
                    .filter(|text| !text.trim().is_empty())
                    .unwrap_or(&module.title);
                for harness in reach.iter() {
                    // Claude Code and Cursor share one file.
                    let shares = HarnessSet::BOTH.contains(harness);
                    let audience = if shares { reach & HarnessSet::BOTH } else { harness.into() };
                    let options = Options::default().read_by(audience).inlining(&self.included);
                    let composed = compose_subagent(self.registry, module, &options);
                    let Some(body) = self.text_of(composed) else { continue };
                    let mut out = Output { audience, ..self.output(id(), Some(harness), reach) };
                    adapter(harness).subagent(Delegate { subagent, description, body }, &mut out);
                }
            }
            ModuleKind::McpServer(server) => {
                for harness in reach.iter() {
                    adapter(harness)
                        .mcp_server(server, &mut self.output(id(), Some(harness), reach));
                }
            }
            ModuleKind::Hook(hook) => {
                let scope = hooks::Scope { target: module.target, enabled: self.config.harnesses };
                hooks::install(hook, scope, &mut self.output(id(), None, reach));
            }
            _ => {}
        }
    }

    /// Looks at a file that an include refers to, but does not ship.
    fn check_include(&mut self, module: &Module, reported: &mut HashSet<String>) {
        let ModuleKind::Include(Include { path, content: None, .. }) = &module.kind else { return };
        self.wanted.included.insert(path.clone(), self.registry.origin(module.id.clone()));
        let location = || self.registry.origin(module.id.clone()).locate("ref");
        let is_include = |id: &DefinitionId| {
            self.registry
                .entry(id)
                .and_then(|entry| entry.module())
                .is_some_and(|owner| matches!(owner.kind, ModuleKind::Include(_)))
        };
        let problem = if !self.wanted.parts(path).filter_map(|part| part.owner).all(is_include) {
            Diagnostic::error(
                "include-of-output",
                format!("module `{}` includes `{path}`, which taskflow writes to", module.id),
            )
            .help("Include a file that only people edit, or list the module that holds the text.")
        } else if !self.included.contains_key(path) {
            Diagnostic::warning(
                "missing-include",
                format!("module `{}` includes `{path}`, which does not exist", module.id),
            )
            .help(
                "Create the file, or correct `ref`. Claude Code skips a missing file without a \
                 word.",
            )
        } else {
            return;
        };
        if reported.insert(problem.message.clone()) {
            self.wanted.problems.push(problem.at(location()));
        }
    }
}

/// The places that the harnesses of `reach` choose, each with those that chose it.
fn group<K: Ord>(reach: HarnessSet, place_of: impl Fn(Harness) -> K) -> BTreeMap<K, HarnessSet> {
    let mut groups = BTreeMap::new();
    for harness in reach.iter() {
        let audience = groups.entry(place_of(harness)).or_insert(HarnessSet::NONE);
        *audience = *audience | harness.into();
    }
    groups
}
