//! A definition on its way in, and what to do when two originals are the same thing.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use taskflow_fs::File;
use taskflow_schema::{
    CommandForm, Definition, DefinitionId, Diagnostic, Harness, HarnessSet, Hook, Module,
    ModuleKind, ProjectPath, Script, SourceFile, Value,
};

use super::{Imported, LeftAlone, Obstacle};
use crate::eject::skill_files;
use crate::tree::{Tree, source_file};

pub(super) struct Candidate {
    pub(super) definition: Definition,
    /// The harness that its original was written for.
    pub(super) home: Harness,
    /// Its file, and its entry there.
    pub(super) from: (ProjectPath, Option<String>),
    /// The files that it may take over.
    pub(super) originals: Vec<ProjectPath>,
    /// The folder under `.taskflow/` for its definition.
    pub(super) folder: &'static str,
    /// The name of its file, without an extension, or of a skill's folder.
    pub(super) stem: String,
    /// Whether it goes on the config's `install` list.
    pub(super) is_item: bool,
    /// Whether its id was chosen by its author, and others may refer to it.
    pub(super) has_own_id: bool,
    /// Whether the project has this very definition already.
    pub(super) exists: bool,
    /// How it differs from what the harness made of its original.
    pub(super) warnings: Vec<Diagnostic>,
}

impl Candidate {
    pub(super) fn left_alone(&self, obstacle: Obstacle, reason: impl Into<String>) -> LeftAlone {
        LeftAlone {
            path: self.from.0.clone(),
            entry: self.from.1.clone(),
            obstacle,
            reason: reason.into(),
        }
    }

    pub(super) fn listed_again(&self) -> Diagnostic {
        let id = self.definition.id();
        let message = format!("`{id}` was imported before, and goes back on the `install` list");
        Diagnostic::warning("listed-again", message)
            .help(format!("Run `taskflow uninstall {id}` if `{}` is to stay yours.", self.from.0))
    }

    /// Keeps it to the harness that it came from. Says whether that is a change.
    pub(super) fn narrow(&mut self) -> bool {
        let home = HarnessSet::from(self.home);
        let target = target_mut(&mut self.definition).filter(|_| !self.exists && !self.has_own_id);
        target.is_some_and(|target| std::mem::replace(target, home) != home)
    }

    /// The definition's own file first, then those that come with it.
    pub(super) fn files(&self) -> Vec<SourceFile> {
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
        if !matches!(&definition, Definition::Module(module) if matches!(module.kind, ModuleKind::Skill(_)))
        {
            let own = definition.to_file(&self.stem);
            files.insert(0, (own.name, File::new(own.text.into_bytes())));
        }
        let placed = files.into_iter().filter_map(|(name, file)| {
            Some(source_file(format!(".taskflow/{}/{name}", self.folder).parse().ok()?, &file))
        });
        placed.collect()
    }

    pub(super) fn summary(&self) -> Option<Imported> {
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

pub(super) fn target_mut(definition: &mut Definition) -> Option<&mut HarnessSet> {
    match definition {
        Definition::Module(module) => Some(&mut module.target),
        Definition::Agent(agent) => Some(&mut agent.command.target),
        Definition::Flow(_) => None,
    }
}

/// What a harness knows a definition by.
pub(super) fn identity(definition: &Definition) -> Option<(&'static str, String)> {
    match definition {
        Definition::Agent(agent) => {
            let kind = match agent.command.form {
                CommandForm::Rule => "rule",
                CommandForm::Skill => "skill",
                _ => "command",
            };
            Some((kind, agent.command_name().ok()?.to_string()))
        }
        Definition::Module(module) => {
            let name = match &module.kind {
                ModuleKind::Skill(skill) => skill.name.to_string(),
                ModuleKind::Subagent(subagent) => subagent.name.to_string(),
                ModuleKind::McpServer(server) => server.name.clone(),
                ModuleKind::Hook(hook) => {
                    let matcher =
                        hook.matcher.as_deref().filter(|matcher| !Hook::matches_all(matcher));
                    let runs = Hook::RUN_KEYS.map(|key| hook.extra.get(key));
                    Value::of(&(&hook.event, matcher, &hook.command, runs)).to_string()
                }
                _ => return None,
            };
            Some((module.kind.name(), name))
        }
        Definition::Flow(_) => None,
    }
}

/// Whether two definitions say the same, whatever they are called and whomever they target.
pub(super) fn same_content(one: &Definition, other: &Definition) -> bool {
    let essence = |definition: &Definition| {
        let mut plain = definition.clone();
        target_mut(&mut plain).into_iter().for_each(|target| *target = HarnessSet::ALL);
        if let Definition::Agent(agent) = &mut plain {
            agent.command.name = agent.command_name().ok();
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
pub(super) fn merge_twins(candidates: &mut Vec<Candidate>, left: &mut Vec<LeftAlone>) {
    let mut first_of = HashMap::new();
    for twin in std::mem::take(candidates) {
        let key = identity(&twin.definition);
        let first = key
            .as_ref()
            .and_then(|key| first_of.get(key))
            .and_then(|index: &usize| candidates.get_mut(*index));
        let (Some(first), Some((kind, _))) = (first.filter(|_| !twin.has_own_id), &key) else {
            first_of.extend(key.map(|key| (key, candidates.len())));
            candidates.push(twin);
            continue;
        };
        let is_same = same_content(&first.definition, &twin.definition);
        let reason = match *kind {
            // What insight-flow installed belongs to the definition that it came from.
            _ if first.has_own_id && twin.home == Harness::Claude => None,
            "mcp-server" if is_same => None,
            "hook" if first.home == twin.home => Some("it repeats an earlier hook".to_owned()),
            "command" => {
                Some(format!("it twins `{}`, which will be installed for Cursor too", first.from.0))
            }
            "skill" | "subagent" if is_same => Some(format!("it is a copy of `{}`", first.from.0)),
            _ => {
                if first.home != twin.home {
                    first.narrow();
                }
                candidates.push(twin);
                continue;
            }
        };
        match reason {
            Some(reason) => left.push(twin.left_alone(Obstacle::Duplicate, reason)),
            None => first.originals.extend(twin.originals),
        }
    }
}

/// The files of all new definitions, each once, less those that `tree` has already.
pub(super) fn new_files(candidates: &[Candidate], tree: &Tree) -> Vec<SourceFile> {
    let present: HashMap<_, _> = tree.files.iter().map(|file| (&file.path, &file.bytes)).collect();
    let files = candidates.iter().filter(|candidate| !candidate.exists).flat_map(Candidate::files);
    let new = files.filter(|file| present.get(&file.path) != Some(&&file.bytes));
    new.map(|file| (file.path.clone(), file)).collect::<IndexMap<_, _>>().into_values().collect()
}

pub(super) fn originals(candidates: &[Candidate]) -> HashSet<(DefinitionId, ProjectPath)> {
    let pairs = candidates.iter().flat_map(|candidate| {
        candidate.originals.iter().map(|path| (candidate.definition.id(), path.clone()))
    });
    pairs.collect()
}
