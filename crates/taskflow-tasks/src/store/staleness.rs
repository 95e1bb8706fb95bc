//! Whether the results of checks still hold for the files as they are now.

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};
use taskflow_schema::Config;

use super::places::Store;
use crate::event::Hash;
use crate::state::{History, Task};

/// Compares results with the content of worktrees, which it reads once each, and only on need.
pub(crate) struct Staleness<'a> {
    store: &'a Store<'a>,
    config: &'a Config,
    contents: BTreeMap<Utf8PathBuf, Option<Hash>>,
}

impl<'a> Staleness<'a> {
    pub(crate) fn new(store: &'a Store<'a>, config: &'a Config) -> Self {
        Self { store, config, contents: BTreeMap::new() }
    }

    /// A result is about the worktree in which the check ran, or this one if that is not here.
    pub(crate) fn mark(&mut self, task: &mut Task, history: &History) {
        let Self { store, config, contents } = self;
        task.mark_current(history, &mut |checkout, run| {
            let top: &Utf8Path = checkout.and_then(|it| store.worktree(it)).unwrap_or(store.top());
            config.checks.get(&run.name).is_some_and(|it| Hash::of(it.as_bytes()) == run.command)
                && *contents.entry(top.to_owned()).or_insert_with(|| store.content_at(top).ok())
                    == Some(run.content)
        });
    }
}
