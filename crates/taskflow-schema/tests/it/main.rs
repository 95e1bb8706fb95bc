//! Text goes in; definitions or diagnostics come out.

#![allow(clippy::unwrap_used)]

mod diagnostics;
mod encodings;
#[cfg(feature = "json-schema")]
mod json_schema;
mod limits;
mod loading;
mod masks;
mod samples;
mod secrets;

use proptest::test_runner::{Config, RngSeed};
use taskflow_schema::{
    Definition, DefinitionKind, Definitions, Diagnostic, ProjectPath, SourceFile, Threads,
};

/// Reads `files` as the `modules/`, `agents/` and `flows/` folders of a project.
fn load(files: &[(&str, impl AsRef<[u8]>)]) -> Definitions {
    let mut definitions = Definitions::default();
    for kind in DefinitionKind::ALL {
        let inside = files.iter().filter(|(path, _)| path.starts_with(kind.folder()));
        let inside: Vec<_> = inside
            .map(|(path, bytes)| SourceFile::new(path.parse().unwrap(), bytes.as_ref()))
            .collect();
        definitions.read_folder(Threads::ONE, kind, &ProjectPath::literal(kind.folder()), &inside);
    }
    definitions
}

/// What is wrong with `files`, each definition taken alone.
fn problems(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<Diagnostic> {
    let Definitions { found, mut problems, .. } = load(files);
    problems.extend(found.iter().flat_map(|(definition, origin)| definition.problems(origin)));
    problems
}

/// The code and place of each problem in `files`.
fn places(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<String> {
    let place = |problem: Diagnostic| format!("{} {}", problem.code, problem.location.unwrap());
    problems(files).into_iter().map(place).collect()
}

/// The definitions in `files`, which must all be readable.
fn definitions(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<Definition> {
    let loaded = load(files);
    assert_eq!(loaded.problems, []);
    loaded.found.into_iter().map(|(definition, _)| definition).collect()
}

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}
