//! Compares the project's copy of a built-in or pack definition with its original.

use std::collections::{BTreeMap, BTreeSet};

use taskflow_fs::File;
use taskflow_import::skill_files;
use taskflow_install::Digest;
use taskflow_resolve::Entry;
use taskflow_schema::{Code, Definition, Module, ModuleKind, ProjectPath, Subcommand, hint};

use super::eject::{stem, with_own_text};
use crate::tree::FOLDER;
use crate::{Error, Project};

impl Project {
    /// A unified diff from the current built-in or pack definition to the project's override of it,
    /// if they differ.
    pub fn diff_override(&self, name: &str) -> Result<Option<String>, Error> {
        let entry = self.registry.find(name)?;
        let Some(supplied) = entry.replaces.as_deref() else {
            let id = entry.definition.id();
            let eject = Subcommand::Eject.with(id.to_string());
            let help = hint!["Run ", eject, " to get a copy of a built-in to edit."];
            let message = format!("`{id}` overrides nothing");
            return Err(Error::invalid(Code::NotAnOverride, message, help));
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
            let label = entry.origin.file().unwrap_or("project");
            compare(old.values().next(), new.values().next(), label);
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
