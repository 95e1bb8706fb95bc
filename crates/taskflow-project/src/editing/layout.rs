//! The files that a definition would be written as, whatever the form of its own.

use taskflow_fs::File;
use taskflow_import::skill_files;
use taskflow_install::Digest;
use taskflow_resolve::Entry;
use taskflow_schema::{Definition, Module, ModuleKind, ProjectPath};

use crate::tree::FOLDER;

pub(super) fn stem(entry: &Entry) -> String {
    let id = entry.definition.id();
    id.as_str().trim_start_matches("custom:").replace('/', "-")
}

/// A file's text for a diff, with a last line that says if it is executable or binary.
pub(super) fn as_text(file: &File) -> String {
    let mode = if file.is_executable() { "(executable)\n" } else { "" };
    match str::from_utf8(file.bytes()) {
        Ok(text) => format!("{text}{mode}"),
        Err(_) => format!("(binary, {})\n{mode}", Digest::of_file(file.bytes())),
    }
}

pub(super) fn files_of(definition: &Definition, stem: &str) -> Vec<(ProjectPath, File)> {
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
