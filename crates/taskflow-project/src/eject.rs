//! Copies a built-in or pack definition into the project, and compares such a copy with its
//! original.

use std::collections::{BTreeMap, BTreeSet};

use taskflow_fs::File;
use taskflow_import::skill_files;
use taskflow_install::{Change, Digest};
use taskflow_resolve::{Entry, Layer, Registry};
use taskflow_schema::{AgentPart, Code, Definition, Diagnostic, Module, ModuleKind, ProjectPath};

use crate::editing::Draft;
use crate::tree::FOLDER;
use crate::{Editor, Error, Outcome, Project, Workspace};

impl Editor {
    /// Copies a built-in or pack definition, comments and all. The copy overrides it from then on.
    pub fn eject(&self, name: &str) -> Result<Outcome, Error> {
        self.transact(|staged| {
            let workspace = Workspace::load(&self.root)?;
            staged.outcome.warnings = workspace.fault_warnings();
            let mut draft = Draft::new(&workspace);
            draft.eject_named(name)?;
            let changes = draft.changes().into_iter();
            staged
                .outcome
                .changes
                .extend(changes.map(|change| Change::new(change.action, change.path)));
            draft.write_to(&mut staged.transaction)
        })
    }
}

impl Project {
    /// A unified diff from the current built-in or pack definition to the project's override of it,
    /// if they differ.
    pub fn diff_override(&self, name: &str) -> Result<Option<String>, Error> {
        let entry = self.registry.find(name)?;
        let Some(supplied) = entry.replaces.as_deref() else {
            let id = entry.definition.id();
            return Err(Diagnostic::error(
                Code::NotAnOverride,
                format!("`{id}` overrides nothing"),
            )
            .help(format!("Run `taskflow eject {id}` to get a copy of a built-in to edit."))
            .into());
        };
        // Both definitions are serialised again, so that layout and comments do not show in the
        // diff.
        let first_part = |entry: &Entry| entry.agent()?.modules.first().cloned();
        let whole = with_own_text(&self.registry, supplied)
            .filter(|_| first_part(supplied) != first_part(entry));
        let [old, new] = [whole.as_ref().unwrap_or(supplied.written()), entry.written()]
            .map(|definition| BTreeMap::from_iter(files_of(definition, &stem(entry))));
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

/// A file's text for a diff, with a line that says if it is executable or binary.
fn shown(file: Option<&File>) -> String {
    let Some(file) = file else { return String::new() };
    let mode = if file.is_executable() { "(executable)\n" } else { "" };
    match str::from_utf8(file.bytes()) {
        Ok(text) => format!("{mode}{text}"),
        Err(_) => format!("{mode}(binary, {})\n", Digest::of_file(file.bytes())),
    }
}

pub(crate) fn stem(entry: &Entry) -> String {
    let id = entry.definition.id();
    id.as_str().trim_start_matches("custom:").replace('/', "-")
}

/// A built-in agent with the text of its `role/` module moved into its `body`, because that text is
/// what people eject an agent to edit.
pub(crate) fn with_own_text(registry: &Registry, entry: &Entry) -> Option<Definition> {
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

fn files_of(definition: &Definition, stem: &str) -> Vec<(ProjectPath, File)> {
    let folder = crate::tree::folder(&ProjectPath::literal(FOLDER), definition.id().kind());
    let files = match definition {
        Definition::Module(module @ Module { kind: ModuleKind::Skill(_), .. }) => {
            skill_files(module, stem)
        }
        other => {
            let file = other.to_file(stem);
            vec![(file.name, File::new(file.text.into_bytes()))]
        }
    };
    files.into_iter().filter_map(|(name, file)| Some((folder.join(name).ok()?, file))).collect()
}
