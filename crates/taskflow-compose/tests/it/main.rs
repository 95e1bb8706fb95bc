//! Definitions go in; role Markdown and artifacts come out.

#![allow(clippy::unwrap_used)]

mod artifacts;
mod blocks;
mod generated;

use taskflow_compose::{Options, Role, compose};
use taskflow_resolve::Registry;
use taskflow_schema::{Config, DefinitionKind, Definitions, Source};

/// The registry of a project whose `.taskflow/` holds `files`.
fn registry(files: &[(&str, &str)]) -> Registry {
    let mut builder = Registry::builder();
    let mut definitions = Definitions::default();
    for (path, text) in files {
        match DefinitionKind::ALL.into_iter().find(|kind| path.starts_with(kind.folder())) {
            Some(kind) => definitions.read_file(kind, path, text.as_bytes()),
            None => {
                let source = Source::new(*path, *text);
                builder = builder.config(&Config::read(&source).unwrap(), source.origin());
            }
        }
    }
    builder.project(definitions).build().unwrap()
}

/// The role of the agent `custom:a`.
fn role(registry: &Registry, options: Options<'_>) -> Role {
    compose(registry, registry.find_agent("a").unwrap(), &options).unwrap()
}
