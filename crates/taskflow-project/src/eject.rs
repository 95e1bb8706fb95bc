//! Copies a definition that was supplied to the project into it, to be edited.

use std::collections::{BTreeMap, BTreeSet};

use taskflow_fs::File;
use taskflow_import::skill_files;
use taskflow_install::Digest;
use taskflow_resolve::{Entry, Layer, Registry};
use taskflow_schema::{AgentPart, Definition, Diagnostic, Module, ModuleKind, ProjectPath};

use crate::config_file::ConfigFile;
use crate::tree::FOLDER;
use crate::{Editor, Error, Outcome, Project};

impl Editor {
    /// Writes a copy of a built-in or pack definition, which overrides it from then on.
    pub fn eject(&self, name: &str) -> Result<Outcome, Error> {
        self.transact(|staged| {
            let project = Project::load(&self.root, &ConfigFile::require(&self.root)?)?;
            let entry = project.registry.find(name)?;
            let id = entry.definition.id();
            let (kind, name) = (id.kind(), id.as_str());
            if entry.locked {
                return Err(Diagnostic::error(
                    "locked",
                    format!("{kind} `{name}` is locked, and cannot be ejected"),
                )
                .help("Add to it with a module of your own and `extend`.")
                .into());
            }
            if entry.layer == Layer::Project {
                return Err(Diagnostic::error(
                    "exists",
                    format!("{kind} `{name}` is the project's own already"),
                )
                .at(entry.origin.locate("id"))
                .help("Edit this file.")
                .into());
            }
            let mut files = files_of(&project.registry, entry).into_iter();
            files.try_for_each(|(path, file)| self.create(path, file, staged))
        })
    }
}

impl Project {
    /// A unified diff from what is supplied today to the project's override of it, if they differ.
    pub fn diff_override(&self, name: &str) -> Result<Option<String>, Error> {
        let entry = self.registry.find(name)?;
        let Some(supplied) = entry.replaces.as_deref() else {
            let id = entry.definition.id();
            return Err(Diagnostic::error("not-an-override", format!("`{id}` overrides nothing"))
                .help(format!("Run `taskflow eject {id}` to get a copy of a built-in to edit."))
                .into());
        };
        // Both are written afresh, so that only what they mean is compared.
        let [old, new] =
            [supplied, entry].map(|entry| BTreeMap::from_iter(files_of(&self.registry, entry)));
        let paths: BTreeSet<_> = old.keys().chain(new.keys()).collect();
        let is_one_file = old.len() == 1 && new.len() == 1;
        let mut diff = String::new();
        let mut compare = |old: Option<&File>, new: Option<&File>, label: &str| {
            if old != new {
                let labels = [&supplied.layer.to_string(), label];
                diff += &taskflow_install::unified_diff(&shown(old), &shown(new), labels);
            }
        };
        if is_one_file {
            // The copy may have gone from JSON to Markdown, or back.
            compare(
                old.values().next(),
                new.values().next(),
                entry.origin.file().unwrap_or("project"),
            );
        } else {
            paths.into_iter().for_each(|path| compare(old.get(path), new.get(path), path.as_str()));
        }
        Ok(Some(diff).filter(|diff| !diff.is_empty()))
    }
}

/// A file's text, with a line for what text cannot show.
fn shown(file: Option<&File>) -> String {
    let Some(file) = file else { return String::new() };
    let mode = if file.is_executable() { "(executable)\n" } else { "" };
    match str::from_utf8(file.bytes()) {
        Ok(text) => format!("{mode}{text}"),
        Err(_) => format!("{mode}(binary, {})\n", Digest::of_file(file.bytes())),
    }
}

fn stem(entry: &Entry) -> String {
    let id = entry.definition.id();
    id.as_str().trim_start_matches("custom:").replace('/', "-")
}

/// A built-in agent with the text of its `role/` module as its own, which is what people eject
/// it to edit.
fn with_own_text(registry: &Registry, entry: &Entry) -> Option<Definition> {
    let Definition::Agent(agent) = &entry.definition else { return None };
    let (AgentPart::Module(role), others) = agent.modules.split_first()? else { return None };
    let role =
        registry.entry(&role.clone().into()).filter(|_| role.as_str().starts_with("role/"))?;
    let ModuleKind::Section(section) = &role.module()?.kind else { return None };
    if [entry, role].iter().any(|entry| entry.layer != Layer::BuiltIn) {
        return None;
    }
    let (mut whole, text) = (agent.clone(), section.body.as_ref()?);
    (whole.body, whole.modules) = match (&agent.body, others) {
        (None, _) => (Some(text.clone()), others.to_vec()),
        (Some(own), [AgentPart::Body, rest @ ..]) => {
            (Some(format!("{text}\n\n{own}")), rest.to_vec())
        }
        (Some(_), _) => return None,
    };
    Some(Definition::Agent(whole))
}

fn files_of(registry: &Registry, entry: &Entry) -> Vec<(ProjectPath, File)> {
    let folder = crate::tree::folder(&ProjectPath::literal(FOLDER), entry.definition.id().kind());
    let files = match entry.written() {
        Definition::Module(module @ Module { kind: ModuleKind::Skill(_), .. }) => {
            skill_files(module, &stem(entry))
        }
        other => {
            let file =
                with_own_text(registry, entry).as_ref().unwrap_or(other).to_file(&stem(entry));
            vec![(file.name, File::new(file.text.into_bytes()))]
        }
    };
    files.into_iter().filter_map(|(name, file)| Some((folder.join(name).ok()?, file))).collect()
}
