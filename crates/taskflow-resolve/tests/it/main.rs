//! Definitions go in; a registry or diagnostics come out.

#![allow(clippy::unwrap_used)]

mod bundles;
mod catalog;
mod locks;
mod references;
mod routes;

use taskflow_resolve::{Registry, RegistryBuilder};
use taskflow_schema::{Config, DefinitionKind, Definitions, Source};

/// Paths below `.taskflow/`, each with its text.
type Files<'a> = [(&'a str, &'a str)];

fn definitions(files: &Files<'_>) -> Definitions {
    let mut definitions = Definitions::default();
    for kind in DefinitionKind::ALL {
        for (path, text) in files.iter().filter(|(path, _)| path.starts_with(kind.folder())) {
            definitions.read_file(kind, path, text.as_bytes());
        }
    }
    definitions
}

fn project(files: &Files<'_>) -> RegistryBuilder {
    let builder = Registry::builder().project(definitions(files));
    let Some((path, text)) = files.iter().find(|(path, _)| *path == "config.json") else {
        return builder;
    };
    let source = Source::new(*path, *text);
    builder.config(&Config::read(&source).unwrap(), source.origin())
}

fn errors(files: &Files<'_>) -> String {
    project(files).build().map(drop).unwrap_err().to_string()
}
