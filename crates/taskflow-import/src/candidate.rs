//! A candidate: a definition made from an original, which is another tool's file or entry.

use std::collections::HashMap;

use indexmap::IndexMap;
use taskflow_fs::File;
use taskflow_install::{OriginalHook, Originals};
use taskflow_schema::{
    Code, Definition, Diagnostic, Harness, HarnessSet, Hook, Module, ModuleKind, ProjectPath,
    SKILL_FILE, SKILL_SIDECAR, Script, SourceFile, Subcommand, Value, hint,
};

use crate::layout::{Dialect, Layout};
use crate::{Imported, LeftAlone, Obstacle};

/// An original's file, and its entry if it is only a part of that file.
pub(crate) type Place = (ProjectPath, Option<String>);

#[derive(Debug)]
pub(crate) struct Candidate {
    pub(crate) definition: Definition,
    /// The layout of the harness that the original was written for.
    pub(crate) home: &'static Layout,
    /// The harnesses that read the original before the import.
    pub(crate) source_harnesses: HarnessSet,
    /// Whether the original has something that only its own harness understands.
    pub(crate) is_harness_specific: bool,
    pub(crate) from: Place,
    /// The entries of configs that gave it further keys.
    pub(crate) completed_by: Vec<Place>,
    /// The existing files that the definition may take over.
    pub(crate) originals: Vec<ProjectPath>,
    /// The originals to remove if the definition installs at another path. Each group is a main
    /// file, followed by its supporting files.
    pub(crate) movable: Vec<Vec<ProjectPath>>,
    /// The handlers that a hook was made from.
    pub(crate) hooks: Vec<OriginalHook>,
    /// The folder under `.taskflow/` for its definition.
    pub(crate) folder: &'static str,
    /// The name of its file, without an extension, or of a skill's folder.
    pub(crate) stem: String,
    /// Whether the definition goes on the config's `install` list.
    pub(crate) goes_on_install_list: bool,
    /// Whether the original gave the id. Such an id is kept, because other definitions may refer to
    /// it.
    pub(crate) has_own_id: bool,
    /// Whether the project has this very definition already.
    pub(crate) exists: bool,
    /// Warnings of how the definition behaves differently from the original.
    pub(crate) warnings: Vec<Diagnostic>,
}

impl Candidate {
    pub(crate) fn left_alone(&self, obstacle: Obstacle, reason: impl Into<String>) -> LeftAlone {
        let (path, entry) = self.from.clone();
        LeftAlone { path, entry, obstacle, reason: reason.into() }
    }

    pub(crate) fn listed_again(&self) -> Diagnostic {
        let id = self.definition.id();
        let message = format!("`{id}` was imported before, and goes back on the `install` list");
        let unless = format!(" if taskflow should not manage `{}`.", self.from.0);
        let help = hint!["Run ", Subcommand::Uninstall.with(id.to_string()), unless];
        Diagnostic::warning(Code::ListedAgain, message).help(help).about(id)
    }

    /// Names the original, for messages.
    pub(crate) fn subject(&self) -> String {
        match &self.from {
            (path, Some(entry)) => format!("`{entry}` in `{path}`"),
            (path, None) => format!("`{path}`"),
        }
    }

    pub(crate) fn hook(&self) -> Option<&Hook> {
        match &self.definition {
            Definition::Module(Module { kind: ModuleKind::Hook(hook), .. }) => Some(hook),
            _ => None,
        }
    }

    pub(crate) fn has_limited_target(&self) -> bool {
        self.definition.target() != HarnessSet::ALL
    }

    /// Sets `target` to the harnesses that had the original, and returns whether that changed it. A
    /// definition that exists already, or has its own id, is not changed.
    pub(crate) fn limit_to_source(&mut self) -> bool {
        let home = self.source_harnesses;
        let target = target_mut(&mut self.definition).filter(|_| !self.exists && !self.has_own_id);
        target.is_some_and(|target| std::mem::replace(target, home) != home)
    }

    /// Like [`Self::limit_to_source`], but warns with `reason` if the original was translated,
    /// because the user then expects it to reach other harnesses.
    pub(crate) fn limit_to_source_because(&mut self, reason: &str) -> bool {
        let is_change = self.limit_to_source();
        if is_change && self.home.dialect == Dialect::Translated {
            let help = "To use it in other harnesses, adapt its definition to Claude Code and \
                        remove `target`.";
            self.warn_of_limited_target(reason, help);
        }
        is_change
    }

    pub(crate) fn warn_of_limited_target(&mut self, reason: &str, help: &str) {
        let titles: Vec<_> = self.source_harnesses.iter().map(Harness::title).collect();
        let message =
            format!("{} is imported for {} alone: {reason}", self.subject(), titles.join(", "));
        self.warnings.retain(|warning| warning.code != Code::LostInImport);
        self.warn(Code::KeptToHarness, message, help);
    }

    /// Returns the files to add under `.taskflow/`: the definition, then its supporting files.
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
            Some(SourceFile { path, bytes: file.shared_bytes(), executable: file.is_executable() })
        });
        placed.collect()
    }

    pub(crate) fn summary(&self) -> Option<Imported> {
        let file = (!self.exists).then(|| self.files())?.into_iter().next()?.path;
        let script = self.hook().and_then(|hook| hook.script.as_ref());
        let (id, from) = (self.definition.id(), self.from.0.clone());
        Some(Imported { id, file, from, script: script.map(Script::path) })
    }

    pub(crate) fn warn(&mut self, code: Code, message: String, help: &str) {
        self.warnings.push(Diagnostic::warning(code, message).help(help));
    }
}

/// Returns the path of a script's source, relative to its hook's folder. Hooks that share a script
/// share this file.
fn script_file(installed: &ProjectPath) -> String {
    if let Some(name) = installed.below(Script::DEFAULT_FOLDER) {
        return format!("scripts/{name}");
    }
    format!("scripts/project/{}", installed.as_str().trim_start_matches('.').replace("/.", "/"))
}

pub(crate) fn target_mut(definition: &mut Definition) -> Option<&mut HarnessSet> {
    match definition {
        Definition::Module(module) => Some(&mut module.target),
        Definition::Agent(agent) => Some(&mut agent.command.target),
        Definition::Flow(_) => None,
    }
}

/// Returns the files of all new definitions, each once, except those that are `present` already.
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
        originals.hooks.extend(candidate.hooks.iter().map(|hook| (id(), hook.clone())));
        originals.moved.extend(candidate.movable.iter().flatten().map(|old| (id(), old.clone())));
    }
    originals
}

/// Returns a skill as the files of a folder called `folder`. A sidecar file holds the keys that do
/// not follow from that name.
pub fn skill_files(module: &Module, folder: &str) -> Vec<(String, File)> {
    let ModuleKind::Skill(skill) = &module.kind else { return Vec::new() };
    let default_id = format!("custom:{}", taskflow_schema::slug(folder));
    let defaults = Value::object([
        ("id", default_id.into()),
        ("title", folder.into()),
        ("name", folder.into()),
        ("kind", "skill".into()),
    ]);
    let mut keys = Value::of(module).into_object();
    keys.retain(|key, value| key != "content" && defaults.get(key) != Some(value));

    let mut files = vec![(format!("{folder}/{SKILL_FILE}"), File::new(skill.content.as_bytes()))];
    if !keys.is_empty() {
        let sidecar = format!("{:#}\n", Value::Object(keys)).into_bytes();
        files.push((format!("{folder}/{SKILL_SIDECAR}"), File::new(sidecar)));
    }
    for file in &skill.files {
        let content = File::new(file.bytes.clone()).with_executable(file.executable);
        files.push((format!("{folder}/{}", file.path), content));
    }
    files
}
