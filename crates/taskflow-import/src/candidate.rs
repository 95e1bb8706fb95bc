//! A definition on its way in, and what to do when two originals are the same thing.

use std::collections::HashMap;

use indexmap::IndexMap;
use taskflow_fs::File;
use taskflow_install::{OriginalHook, Originals};
use taskflow_schema::{
    CommandForm, Definition, Diagnostic, HarnessSet, Hook, KindRef, Module, ModuleKind,
    ProjectPath, Script, SourceFile, Value,
};

use crate::layout::Layout;
use crate::{Imported, LeftAlone, Obstacle};
use crate::{servers, skill_files};

#[derive(Debug)]
pub(crate) struct Candidate {
    pub(crate) definition: Definition,
    /// The harness that its original was written for.
    pub(crate) home: &'static Layout,
    /// Its file, and its entry there.
    pub(crate) from: (ProjectPath, Option<String>),
    /// The files that it may take over.
    pub(crate) originals: Vec<ProjectPath>,
    /// The handler that a hook was made from.
    pub(crate) hook: Option<OriginalHook>,
    /// The folder under `.taskflow/` for its definition.
    pub(crate) folder: &'static str,
    /// The name of its file, without an extension, or of a skill's folder.
    pub(crate) stem: String,
    /// Whether it goes on the config's `install` list.
    pub(crate) is_item: bool,
    /// Whether its id was chosen by its author, and others may refer to it.
    pub(crate) has_own_id: bool,
    /// Whether the project has this very definition already.
    pub(crate) exists: bool,
    /// How it differs from what the harness made of its original.
    pub(crate) warnings: Vec<Diagnostic>,
}

impl Candidate {
    pub(crate) fn left_alone(&self, obstacle: Obstacle, reason: impl Into<String>) -> LeftAlone {
        LeftAlone {
            path: self.from.0.clone(),
            entry: self.from.1.clone(),
            obstacle,
            reason: reason.into(),
        }
    }

    pub(crate) fn listed_again(&self) -> Diagnostic {
        let id = self.definition.id();
        let message = format!("`{id}` was imported before, and goes back on the `install` list");
        Diagnostic::warning("listed-again", message)
            .help(format!("Run `taskflow uninstall {id}` if `{}` is to stay yours.", self.from.0))
            .about(id)
    }

    /// Keeps it to the harness that it came from. Says whether that is a change.
    pub(crate) fn narrow(&mut self) -> bool {
        let home = HarnessSet::from(self.home.harness);
        let target = target_mut(&mut self.definition).filter(|_| !self.exists && !self.has_own_id);
        target.is_some_and(|target| std::mem::replace(target, home) != home)
    }

    /// The definition's own file first, then those that come with it.
    pub(crate) fn files(&self) -> Vec<SourceFile> {
        let mut definition = self.definition.clone();
        let mut files = Vec::new();
        if let Definition::Module(module) = &mut definition {
            files = skill_files(module, &self.stem);
            if let ModuleKind::Hook(hook) = &mut module.kind
                && let Some(script) = &mut hook.script
                && let Ok(file) = script_file(&script.path()).parse::<ProjectPath>()
            {
                let text = script.content.take().unwrap_or_default();
                files.push((file.to_string(), File::new(text.into_bytes()).with_executable(true)));
                script.file = Some(file);
            }
        }
        if !matches!(&definition, Definition::Module(Module { kind: ModuleKind::Skill(_), .. })) {
            let own = definition.to_file(&self.stem);
            files.insert(0, (own.name, File::new(own.text.into_bytes())));
        }
        let placed = files.into_iter().filter_map(|(name, file)| {
            let path = format!(".taskflow/{}/{name}", self.folder).parse().ok()?;
            let mut source = SourceFile::new(path, file.shared_bytes());
            source.executable = file.is_executable();
            Some(source)
        });
        placed.collect()
    }

    pub(crate) fn summary(&self) -> Option<Imported> {
        let file = (!self.exists).then(|| self.files())?.into_iter().next()?.path;
        let script = match &self.definition {
            Definition::Module(Module { kind: ModuleKind::Hook(hook), .. }) => hook.script.as_ref(),
            _ => None,
        };
        let (id, from) = (self.definition.id(), self.from.0.clone());
        Some(Imported { id, file, from, script: script.map(Script::path) })
    }
}

/// Where a script's source lies beside its hook. Hooks that share a script share this file.
fn script_file(installed: &ProjectPath) -> String {
    match installed.below(Script::DEFAULT_FOLDER) {
        Some(name) => format!("scripts/{name}"),
        None => format!(
            "scripts/project/{}",
            installed.as_str().trim_start_matches('.').replace("/.", "/")
        ),
    }
}

pub(crate) fn target_mut(definition: &mut Definition) -> Option<&mut HarnessSet> {
    match definition {
        Definition::Module(module) => Some(&mut module.target),
        Definition::Agent(agent) => Some(&mut agent.command.target),
        Definition::Flow(_) => None,
    }
}

/// The sorts of thing that a harness keeps apart, so that two of different sorts may share a name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Sort {
    Command,
    Rule,
    Skill,
    Subagent,
    Server,
    Hook,
}

/// What a harness knows a definition by.
pub(crate) fn identity(definition: &Definition) -> Option<(Sort, String)> {
    match definition {
        Definition::Agent(agent) => {
            let sort = match agent.command.form {
                CommandForm::Rule => Sort::Rule,
                CommandForm::Skill => Sort::Skill,
                _ => Sort::Command,
            };
            Some((sort, agent.command_name().ok()?.to_string()))
        }
        Definition::Module(module) => match module.kind.exhaustive() {
            KindRef::Skill(skill) => Some((Sort::Skill, skill.name.to_string())),
            KindRef::Subagent(subagent) => Some((Sort::Subagent, subagent.name.to_string())),
            KindRef::McpServer(server) => Some((Sort::Server, server.name.clone())),
            KindRef::Hook(hook) => {
                let matcher = hook.matcher.as_deref().filter(|matcher| !Hook::matches_all(matcher));
                let runs = Hook::RUN_KEYS.map(|key| hook.extra.get(key));
                Some((
                    Sort::Hook,
                    Value::of(&(&hook.event, matcher, &hook.command, runs)).to_string(),
                ))
            }
            KindRef::Permissions(_)
            | KindRef::Section(_)
            | KindRef::Include(_)
            | KindRef::Bundle(_)
            | KindRef::Transition(_)
            | KindRef::Handover(_) => None,
        },
        Definition::Flow(_) => None,
    }
}

/// Whether two definitions say the same, whatever they are called and whomever they target.
pub(crate) fn same_content(one: &Definition, other: &Definition) -> bool {
    let essence = |definition: &Definition| {
        let mut plain = definition.clone();
        target_mut(&mut plain).into_iter().for_each(|target| *target = HarnessSet::ALL);
        if let Definition::Agent(agent) = &mut plain {
            agent.command.name = agent.command_name().ok();
        }
        if let Definition::Module(module) = &mut plain
            && let ModuleKind::McpServer(server) = &mut module.kind
        {
            server.config = servers::without_defaults(&server.config);
        }
        let mut keys =
            Value::of(&plain).map_text(&mut |text| text.replace("${env:", "${")).into_object();
        keys.retain(|key, _| key != "id" && key != "title");
        let files = match &plain {
            Definition::Module(module) if let ModuleKind::Skill(skill) = &module.kind => {
                skill.files.clone()
            }
            _ => Vec::new(),
        };
        (keys, files)
    };
    essence(one) == essence(other)
}

/// Settles each pair of candidates that a harness would know by one name. The earlier one leads.
pub(crate) fn merge_twins(candidates: &mut Vec<Candidate>, left: &mut Vec<LeftAlone>) {
    let mut first_of = HashMap::new();
    for twin in std::mem::take(candidates) {
        let key = identity(&twin.definition);
        let first = key
            .as_ref()
            .and_then(|key| first_of.get(key))
            .and_then(|index: &usize| candidates.get_mut(*index));
        let (Some(first), Some((sort, _))) = (first.filter(|_| !twin.has_own_id), &key) else {
            first_of.extend(key.map(|key| (key, candidates.len())));
            candidates.push(twin);
            continue;
        };
        let is_same = same_content(&first.definition, &twin.definition);
        let (same_home, leader) = (first.home.harness == twin.home.harness, &first.from.0);
        let reason = match sort {
            // What insight-flow installed belongs to the definition that it came from.
            _ if first.has_own_id && same_home => None,
            Sort::Server if is_same => None,
            Sort::Hook if same_home => Some("it repeats an earlier hook".to_owned()),
            Sort::Command => Some(format!(
                "it twins `{leader}`, which will be installed for {} too",
                twin.home.harness.title()
            )),
            Sort::Skill | Sort::Subagent if is_same => Some(format!("it is a copy of `{leader}`")),
            Sort::Server | Sort::Hook | Sort::Skill | Sort::Subagent | Sort::Rule => {
                if !same_home {
                    first.narrow();
                }
                candidates.push(twin);
                continue;
            }
        };
        match reason {
            Some(reason) => left.push(twin.left_alone(Obstacle::Duplicate, reason)),
            None => {
                first.originals.extend(twin.originals);
                first.hook = first.hook.take().or(twin.hook);
            }
        }
    }
}

/// The files of all new definitions, each once, less those that are `present` already.
pub(crate) fn new_files(candidates: &[Candidate], present: &[SourceFile]) -> Vec<SourceFile> {
    let present: HashMap<_, _> = present.iter().map(|file| (&file.path, &file.bytes)).collect();
    let files = candidates.iter().filter(|candidate| !candidate.exists).flat_map(Candidate::files);
    let new = files.filter(|file| present.get(&file.path) != Some(&&file.bytes));
    new.map(|file| (file.path.clone(), file)).collect::<IndexMap<_, _>>().into_values().collect()
}

pub(crate) fn originals(candidates: &[Candidate]) -> Originals {
    let mut originals = Originals::default();
    for candidate in candidates {
        let id = || candidate.definition.id();
        originals.files.extend(candidate.originals.iter().map(|path| (id(), path.clone())));
        originals.hooks.extend(candidate.hook.clone().map(|hook| (id(), hook)));
    }
    originals
}
