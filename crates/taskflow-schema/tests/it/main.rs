//! Text goes in; definitions or diagnostics come out.

#![allow(clippy::unwrap_used)]

#[cfg(feature = "json-schema")]
mod json_schema;
mod samples;

use taskflow_schema::{DefinitionKind, Definitions, Diagnostic, ProjectPath, SourceFile};

/// Reads `files` as the `modules/`, `agents/` and `flows/` folders of a project.
fn load(files: &[(&str, impl AsRef<[u8]>)]) -> Definitions {
    let mut definitions = Definitions::default();
    for kind in DefinitionKind::ALL {
        let inside = files.iter().filter(|(path, _)| path.starts_with(kind.folder()));
        let inside: Vec<_> = inside
            .map(|(path, bytes)| SourceFile::new(path.parse().unwrap(), bytes.as_ref()))
            .collect();
        definitions.read_folder(kind, &ProjectPath::literal(kind.folder()), &inside);
    }
    definitions
}

/// What is wrong with `files`, each definition taken alone.
fn problems(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<Diagnostic> {
    let Definitions { found, mut problems, .. } = load(files);
    problems.extend(found.iter().flat_map(|(definition, origin)| definition.problems(origin)));
    problems
}
