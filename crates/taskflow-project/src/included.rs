//! Reads the project's files that includes refer to.

use std::collections::HashMap;

use taskflow_compose::{IncludedFiles, artifacts};
use taskflow_fs::{LOCAL_FOLDER, Reader, Root};
use taskflow_resolve::{Registry, Selection};
use taskflow_schema::{Code, Diagnostic, Diagnostics, HarnessSet, ModuleKind, ProjectPath, limits};

#[derive(Debug, Clone, Default)]
pub(crate) struct Included {
    pub(crate) files: IncludedFiles,
    /// The error for each file that cannot be included. It is reported only if an installed
    /// definition includes that file.
    refused: HashMap<ProjectPath, Diagnostic>,
}

impl Included {
    pub(crate) fn read(root: &Root, registry: &Registry) -> Self {
        // Even in the global project, an include reads nothing beyond the project's folder.
        let root = root.clone().team();
        let (reader, mut included) = (root.reader(), Self::default());
        for entry in registry.entries() {
            let Some(ModuleKind::Include(include)) = entry.module().map(|module| &module.kind)
            else {
                continue;
            };
            if include.content.is_some() || included.files.contains_key(&include.path) {
                continue;
            }
            match read(&reader, &include.path) {
                Ok(text) => included.files.extend(text.map(|text| (include.path.clone(), text))),
                Err(error) => {
                    let error = match error.location {
                        Some(_) => error,
                        None => error.at(entry.origin.locate("ref")),
                    };
                    included.refused.insert(include.path.clone(), error);
                }
            }
        }
        included
    }

    /// The included files. It is an error if `selection` needs one that was refused.
    pub(crate) fn for_install(
        &self,
        registry: &Registry,
        selection: &Selection,
        harnesses: HarnessSet,
    ) -> Result<&IncludedFiles, Diagnostics> {
        if !self.refused.is_empty() {
            let needed =
                artifacts(registry, selection, harnesses).into_iter().filter_map(|artifact| {
                    match &artifact.module.kind {
                        ModuleKind::Include(include) => self.refused.get(&include.path).cloned(),
                        _ => None,
                    }
                });
            Diagnostics::check(needed.collect())?;
        }
        Ok(&self.files)
    }
}

fn read(reader: &Reader<'_>, path: &ProjectPath) -> Result<Option<String>, Diagnostic> {
    let real = reader.resolve(path).map_err(|error| error.diagnostic())?;
    if holds_secrets(path) || holds_secrets(real.path()) {
        let message = format!("`{path}` is a place for secrets, and cannot be included");
        let help = "Move the text that agents need into a file of its own.";
        return Err(Diagnostic::error(Code::SecretInclude, message).help(help));
    }
    Ok(reader.read_text(path, limits::DEFINITION_BYTES)?.map(|(_, source)| source.text_with_lf()))
}

/// Whether `path` is a usual place for secrets. Such a file is never included, because includes are
/// copied into committed prompts, and a pack can name any path.
pub(crate) fn holds_secrets(path: &ProjectPath) -> bool {
    path.below(LOCAL_FOLDER).is_some() || taskflow_schema::secrets::is_dotenv(path.file_name())
}
