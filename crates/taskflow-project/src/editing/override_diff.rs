//! Compares the project's copy of a built-in or pack definition with its original.

use std::collections::{BTreeMap, BTreeSet};

use taskflow_fs::File;
use taskflow_import::skill_files;
use taskflow_install::{Digest, masked_diff};
use taskflow_resolve::Entry;
use taskflow_schema::secrets::{FileKind, MaskedText};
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
        let mut compare = |old: Option<Named<'_>>, new: Option<Named<'_>>, label: &str| {
            if old.map(|it| it.1) != new.map(|it| it.1) {
                let labels = [&supplied.layer.to_string(), label];
                diff += &masked_diff(shown(old), shown(new), labels);
            }
        };
        if is_one_file {
            // The copy may have gone from JSON to Markdown, or back.
            let label = entry.origin.file().unwrap_or("project");
            compare(old.iter().next(), new.iter().next(), label);
        } else {
            paths.into_iter().for_each(|path| {
                compare(old.get_key_value(path), new.get_key_value(path), path.as_str())
            });
        }
        Ok(Some(diff).filter(|diff| !diff.is_empty()))
    }
}

type Named<'a> = (&'a ProjectPath, &'a File);

/// A file's text for a diff, with a last line that says if it is executable or binary.
fn shown(file: Option<Named<'_>>) -> MaskedText {
    let Some((path, file)) = file else { return MaskedText::default() };
    let mode = if file.is_executable() { "(executable)\n" } else { "" };
    FileKind::of(path.as_str()).read(&match str::from_utf8(file.bytes()) {
        Ok(text) => format!("{text}{mode}"),
        Err(_) => format!("(binary, {})\n{mode}", Digest::of_file(file.bytes())),
    })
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
