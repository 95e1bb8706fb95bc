//! Holds each crate to the dependencies that the architecture allows it.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use crate::workspace::{self, cargo};

/// A crate may also have all that the crates which it names have.
const ALLOWED: [(&str, &[&str]); 19] = [
    ("schema", &[]),
    ("syntax", &["schema"]),
    ("backlog", &["schema"]),
    ("policy", &["schema"]),
    ("fs", &["schema"]),
    ("git", &["fs"]),
    ("sessions", &["git"]),
    ("resolve", &["schema"]),
    ("compose", &["resolve"]),
    ("install", &["syntax", "fs", "compose", "policy"]),
    ("import", &["install"]),
    ("tasks", &["backlog", "sessions", "resolve"]),
    ("project", &["import", "tasks"]),
    ("gate", &["tasks", "policy"]),
    ("view", &["resolve"]),
    ("page", &["project", "view"]),
    ("mcp", &["project"]),
    ("watch", &["project"]),
    ("server", &["page", "watch"]),
];

/// What an embedder of `taskflow-project` must not have to build, by the start of its name.
const KEPT_FROM_EMBEDDERS: [&str; 8] =
    ["clap", "anstream", "notify", "schemars", "tokio", "futures", "async-", "mio"];

pub(crate) fn run() -> Result<()> {
    let libraries = workspace::root().join("crates").read_dir()?.count() - ["cli"].len();
    ensure!(libraries == ALLOWED.len(), "a new crate needs a row in xtask/src/edges.rs");
    for (name, _) in ALLOWED {
        let used = dependencies(name)?;
        let own = used.iter().filter_map(|used| used.strip_prefix("taskflow-"));
        let strays: Vec<_> = own.filter(|used| !may_use(name, used)).collect();
        ensure!(strays.is_empty(), "taskflow-{name} must not depend on {strays:?}");
    }
    let mut heavy = dependencies("project")?;
    heavy.retain(|name| KEPT_FROM_EMBEDDERS.iter().any(|kept| name.starts_with(kept)));
    ensure!(heavy.is_empty(), "an embedder of taskflow-project would build {heavy:?}");
    Ok(())
}

fn may_use(name: &str, used: &str) -> bool {
    let mut allowed = ALLOWED.iter().filter(|(user, _)| *user == name).flat_map(|(_, all)| *all);
    name == used || allowed.any(|direct| may_use(direct, used))
}

/// Every crate that is built for `taskflow-NAME` alone.
fn dependencies(name: &str) -> Result<BTreeSet<String>> {
    let args = format!("tree --locked --edges normal --prefix none --package taskflow-{name}");
    let tree = workspace::output(&mut cargo(&args))?;
    Ok(tree.lines().filter_map(|line| line.split(' ').next()).map(str::to_owned).collect())
}
