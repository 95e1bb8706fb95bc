//! Writes one agent or module at a time, in each form that its harnesses read.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use taskflow_compose::{
    Artifact, ComposeError, IncludedFiles, Options, Role, compose_subagent, project_prompt,
};
use taskflow_resolve::{Layer, Registry, Selection};
use taskflow_schema::{
    Agent, Code, CommandForm, Config, DefinitionId, Diagnostic, Harness, HarnessSet, Include,
    Includes, KindRef, Module, ModuleKind, Origin, Subcommand, hint,
};

use super::{folders, instructions, prompts};
use crate::harness::{Delegate, Home, Prompt, adapter};
use crate::inputs::Inputs;
use crate::output::Output;
use crate::passages::Passage;
use crate::paths::{CLAUDE_COMMANDS, CLAUDE_SKILLS};
use crate::{Site, Wanted, hooks};

/// Claude Code looks for an `@` line's file in the folder where it was started.
const READ_REFERENCES: &str = "\nIf a file that an `@` line above names is not attached, read \
                               it first. Its path starts at the project's root.\n";

pub(super) struct Renderer<'a> {
    pub(super) registry: &'a Registry,
    pub(super) config: &'a Config,
    pub(super) plugin: Option<&'a str>,
    pub(super) site: &'a Site,
    pub(super) included: IncludedFiles,
    pub(super) inputs: Inputs,
    pub(super) wanted: Wanted,
}

impl<'a> Renderer<'a> {
    fn output(
        &mut self,
        owner: DefinitionId,
        harness: Option<Harness>,
        reach: HarnessSet,
    ) -> Output<'_> {
        let origin = self.registry.origin(owner.clone());
        let entry = self.registry.entry(&owner);
        let is_targeted = entry.is_some_and(|it| !it.definition.target().contains(Harness::Claude));
        let is_shipped = entry.is_some_and(|entry| entry.layer == Layer::BuiltIn);
        let (owner, audience) = (Some(owner), harness.into_iter().collect());
        let rest = self.config_output();
        Output { owner, origin, harness, audience, reach, is_targeted, is_shipped, ..rest }
    }

    /// The output for what a setting of the config asks for, which no definition owns.
    pub(super) fn config_output(&mut self) -> Output<'_> {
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

    pub(super) fn agent(&mut self, agent: &'a Agent, selection: &Selection) {
        let Ok(name) = agent.command_name() else { return };
        let reach = agent.command.target & self.config.harnesses;
        let Site { placement, folders, .. } = self.site;
        let id = || DefinitionId::from(agent.id.clone());
        let reach = placement.reach(&id(), reach);
        if let Some(folder) = &agent.command.folder {
            let mut out = self.output(id(), None, reach);
            if !placement.is_in_project() {
                let problem =
                    format!("is not installed, since `{folder}` is a folder of one project");
                let help = "Install the rule in that project, or take `folder` out.";
                return out.warn(Code::NotPlaced, "command/folder", &problem, help);
            } else if folders.files_in(folder).is_none() {
                let problem =
                    format!("is not installed, since the project has no folder `{folder}`");
                let advice = "Create the folder or correct `folder`, and run ";
                let help = hint![advice, Subcommand::Install, "."];
                return out.warn(Code::MissingFolder, "command/folder", &problem, help);
            }
        }
        let scoped = folders::scoped_by_globs(&agent.command);
        let site = self.site;
        for (home, audience) in group(reach, |harness| prompts::home(site, harness, &scoped, reach))
        {
            let Some(home) = home else {
                prompts::warn_of_no_home(audience, &mut self.output(id(), None, reach));
                continue;
            };
            let Some(agent) = self.agent_for(agent, audience) else { continue };
            let scoped = folders::scoped_by_globs(&agent.command);
            let mut options = Options::default().read_by(audience);
            // An `@` line finds nothing when Claude Code starts in a subfolder.
            options.inline_shipped = true;
            options.plugin = self.plugin;
            if !self.keeps_references(home, agent.command.form) {
                options = options.inlining(&self.included);
            }
            let composed =
                project_prompt(self.registry, selection, agent, &options).map(|(role, _)| role);
            let has_references = options.inline.is_none()
                && composed.as_ref().is_ok_and(|role| {
                    role.blocks()
                        .any(|(block, text)| block.include.is_some() && text.starts_with('@'))
                });
            let Some(mut body) = self.text_of(id(), composed, audience) else { continue };
            if has_references {
                body.push_str(READ_REFERENCES);
            }
            let description = agent.description.as_ref().unwrap_or(&agent.title);
            let mut prompt = Prompt {
                name: &name,
                description,
                is_described: agent.description.is_some(),
                command: if let Home::Block(_) = home { &agent.command } else { &scoped },
                keys: Default::default(),
                body,
            };

            let config = self.config;
            let mut out = self.output(id(), audience.iter().next(), reach);
            out.audience = audience;
            prompts::warn_of_lost_guards(&agent.command.extra, "command/extra", &mut out);
            prompt.keys = crate::harness_keys::of_prompt(&agent.command, home, &mut out);
            match home {
                Home::Own(harness) if agent.command.form == CommandForm::Rule => {
                    adapter(harness).rule(prompt, &mut out)
                }
                Home::Own(harness) => adapter(harness).command(prompt, &mut out),
                Home::Skill(folder) => prompts::as_skill(prompt, folder, &mut out),
                Home::Block(file) => {
                    prompts::as_block(prompt, file, &mut out);
                    instructions::after_block(&agent.command, file, config, folders, &mut out);
                }
            }
        }
    }

    /// Only Claude Code expands `@` lines, and only in commands and skills.
    fn keeps_references(&self, home: Home, form: CommandForm) -> bool {
        let folder = match (home, form) {
            (Home::Own(Harness::Claude), CommandForm::Command) => CLAUDE_COMMANDS,
            (Home::Skill(folder @ CLAUDE_SKILLS), _) => folder,
            _ => return false,
        };
        let is_reader = |harness| adapter(harness).also_reads().contains(&folder);
        // A global prompt is used far from the files that it includes.
        self.wanted.placement.is_in_project()
            && self.config.includes == Includes::Auto
            && !self.config.harnesses.iter().any(is_reader)
    }

    fn note_passages(&mut self, owner: DefinitionId, role: &Role) {
        let known = Arc::make_mut(self.wanted.passages.entry(owner).or_default());
        let earlier = known.len();
        for (block, text) in role.blocks() {
            for author in block.sources.iter().map(|source| &source.definition) {
                let new = Passage::new(author.clone(), self.registry.origin(author.clone()), text);
                if !known[..earlier]
                    .iter()
                    .any(|it| it.author == *author && it.text() == new.text())
                {
                    known.push(new);
                }
            }
        }
        known.shrink_to_fit();
    }

    fn text_of(
        &mut self,
        owner: DefinitionId,
        composed: Result<Role, ComposeError>,
        audience: HarnessSet,
    ) -> Option<String> {
        let problem = match composed {
            Ok(role) => {
                self.check_shared_text(&role, audience);
                self.note_passages(owner, &role);
                return Some(role.into_text());
            }
            Err(ComposeError::Template(problem)) => *problem,
            Err(error) => {
                let location = match &error {
                    ComposeError::MissingInclude { module, .. } => {
                        self.registry.origin(module.clone()).locate("ref")
                    }
                    _ => None,
                };
                let help = "Create the file, or correct `ref`. Its text is needed where `@` lines \
                            are not expanded.";
                Diagnostic::error(Code::MissingInclude, error.to_string()).at(location).help(help)
            }
        };
        self.wanted.problems.push(problem);
        None
    }

    /// Whether `module` is a built-in include whose file nothing needs. Its text stands in the
    /// prompts, so the file is only for a config that lists it or a module that refers to it.
    pub(super) fn is_only_inlined(
        &self,
        module: &Module,
        selection: &Selection,
        all: &[Artifact<'_>],
    ) -> bool {
        let ModuleKind::Include(Include { path, .. }) = &module.kind else { return false };
        let refers_to_it = |other: &Artifact<'_>| matches!(&other.module.kind, ModuleKind::Include(it) if it.content.is_none() && it.path == *path);
        self.registry.entry(&module.id.clone().into()).is_some_and(|it| it.layer == Layer::BuiltIn)
            && !selection.modules.contains(&module.id)
            && !all.iter().any(refers_to_it)
    }

    pub(super) fn artifact(&mut self, &Artifact { module, reach, .. }: &Artifact<'a>) {
        for (harness, audience) in copies(module, reach) {
            if let Some(module) = self.module_for(module, audience) {
                self.copy(module, harness, audience, reach);
            }
        }
    }

    pub(super) fn permissions(&mut self, artifacts: &[Artifact<'a>], harness: Harness) {
        let reaching = artifacts.iter().filter(|Artifact { module, reach, .. }| {
            matches!(module.kind, ModuleKind::Permissions(_)) && reach.contains(harness)
        });
        let modules: Vec<_> =
            reaching.filter_map(|one| self.module_for(one.module, harness.into())).collect();
        crate::permissions::install(&modules, harness, self.registry, &mut self.config_output());
    }

    /// Writes the copy of `module` that `audience` reads, in the format of `harness`.
    fn copy(&mut self, module: &Module, harness: Harness, audience: HarnessSet, reach: HarnessSet) {
        let id = || module.id.clone().into();
        match module.kind.exhaustive() {
            KindRef::Include(Include { path, content, .. }) => {
                let Some(text) = content else { return };
                let newline = if text.ends_with('\n') { "" } else { "\n" };
                self.output(id(), None, reach).file(path.as_str(), format!("{text}{newline}"));
            }
            KindRef::Skill(skill) => {
                let mut out = Output { audience, ..self.output(id(), None, reach) };
                prompts::skill_folder(skill, adapter(harness).skills_folder(reach), &mut out);
            }
            KindRef::Subagent(subagent) => {
                let description =
                    module.description.as_ref().filter(|text| !text.trim().is_empty());
                let description = description.unwrap_or(&module.title);
                let options = Options::default().read_by(audience).inlining(&self.included);
                let composed = compose_subagent(self.registry, module, &options);
                let Some(body) = self.text_of(id(), composed, audience) else { return };
                let mut out = Output { audience, ..self.output(id(), Some(harness), reach) };
                adapter(harness).subagent(Delegate { subagent, description, body }, &mut out);
            }
            KindRef::McpServer(server) => {
                adapter(harness).mcp_server(server, &mut self.output(id(), Some(harness), reach));
            }
            KindRef::Hook(hook) => {
                let scope = hooks::Scope { target: module.target, enabled: self.config.harnesses };
                let anchored = self.site.placement.user_level().map(|user| user.anchored(hook));
                let hook = anchored.as_ref().unwrap_or(hook);
                hooks::install(hook, scope, &mut self.output(id(), None, reach));
            }
            KindRef::Permissions(_)
            | KindRef::Section(_)
            | KindRef::Bundle(_)
            | KindRef::Transition(_)
            | KindRef::Handover(_) => {}
        }
    }

    /// Looks at a file that an include refers to, but does not ship.
    pub(super) fn check_include(&mut self, module: &Module, reported: &mut HashSet<String>) {
        let ModuleKind::Include(Include { path, content: None, .. }) = &module.kind else { return };
        self.wanted.included.insert(path.clone(), self.registry.origin(module.id.clone()));
        let location = || self.registry.origin(module.id.clone()).locate("ref");
        let is_include = |id: &DefinitionId| {
            let owner = self.registry.entry(id).and_then(|entry| entry.module());
            owner.is_some_and(|owner| matches!(owner.kind, ModuleKind::Include(_)))
        };
        let includes = format!("module `{}` includes `{path}`", module.id);
        let problem = if !self.wanted.parts(path).filter_map(|part| part.owner).all(is_include) {
            Diagnostic::error(Code::IncludeOfOutput, includes + ", which taskflow writes to").help(
                "Include a file that only people edit, or list the module that holds the text.",
            )
        } else if !self.included.contains_key(path) {
            let help = "Create the file, or correct `ref`. Claude Code skips a missing file without a \
                        word.";
            Diagnostic::warning(Code::MissingInclude, includes + ", which does not exist")
                .help(help)
        } else {
            return;
        };
        if reported.insert(problem.message.clone()) {
            self.wanted.problems.push(problem.about(module.id.clone()).at(location()));
        }
    }
}

/// Each copy of `module` that `reach` needs: a harness that asks for it, and all that read it.
fn copies(module: &Module, reach: HarnessSet) -> Vec<(Harness, HarnessSet)> {
    let for_all = |audience: HarnessSet| Some((audience.iter().next()?, audience));
    match module.kind.exhaustive() {
        KindRef::Skill(_) => {
            let folders = group(reach, |harness| adapter(harness).skills_folder(reach));
            folders.into_values().filter_map(for_all).collect()
        }
        KindRef::Subagent(_) => {
            // Claude Code and Cursor share one file.
            let shares = |harness| HarnessSet::BOTH.contains(harness);
            let audience =
                |harness| if shares(harness) { reach & HarnessSet::BOTH } else { harness.into() };
            reach.iter().map(|harness| (harness, audience(harness))).collect()
        }
        KindRef::McpServer(_) => reach.iter().map(|harness| (harness, harness.into())).collect(),
        KindRef::Include(_) | KindRef::Hook(_) => for_all(reach).into_iter().collect(),
        // They bear on each other, and so are not written one by one.
        KindRef::Permissions(_) => Vec::new(),
        KindRef::Section(_)
        | KindRef::Bundle(_)
        | KindRef::Transition(_)
        | KindRef::Handover(_) => Vec::new(),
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
