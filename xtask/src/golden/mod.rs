//! Generated files that are committed: the fixtures' output, the command reference, the picture,
//! the page's types and the JSON Schemas.

pub(crate) mod fixtures;
mod reference;
#[cfg(test)]
mod released;
mod wire_types;

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use taskflow_project::fs::File;
use taskflow_project::install::unified_diff;
use taskflow_project::resolve::Registry;
use taskflow_project::schema::json_schema::{SchemaKind, json_schema};
use taskflow_view::Diagram;

use self::fixtures::Files;
use crate::workspace;

const SCHEMAS: [(&str, SchemaKind); 5] = [
    ("module", SchemaKind::Module),
    ("agent", SchemaKind::Agent),
    ("flow", SchemaKind::Flow),
    ("config", SchemaKind::Config),
    ("pack", SchemaKind::Pack),
];

pub(crate) fn run(check: bool) -> Result<()> {
    let (mut committed, mut fresh) = fixtures::generate()?;
    let schemas = SCHEMAS.map(|(name, kind)| {
        (
            format!("crates/taskflow-schema/schemas/{name}.json"),
            format!("{:#}\n", json_schema(kind)),
        )
    });
    let others = [
        ("docs/commands.md", reference::generate()?),
        ("docs/default-flow.svg", picture()?),
        ("crates/taskflow-page/assets/types.js", wire_types::generate()?),
    ];
    for (path, text) in
        others.map(|(path, text)| (path.to_owned(), text)).into_iter().chain(schemas)
    {
        let old = fs_err::read(workspace::root().join(&path)).ok();
        committed.extend(old.map(|bytes| (path.clone(), File::new(bytes))));
        fresh.insert(path, File::new(text.into_bytes()));
    }
    reconcile(&committed, &fresh, check)
}

fn picture() -> Result<String> {
    let registry = Registry::builder().build()?;
    Ok(Diagram::new(&registry, registry.find_routes("default")?).to_svg())
}

fn reconcile(committed: &Files, fresh: &Files, check: bool) -> Result<()> {
    let text =
        |file: Option<&File>| String::from_utf8_lossy(file.map_or(&[], File::bytes)).into_owned();
    let essence = |file: &File| (file.shared_bytes(), file.is_executable());
    let mut stale = 0;
    for path in committed.keys().chain(fresh.keys()).collect::<BTreeSet<_>>() {
        let (old, new) = (committed.get(path), fresh.get(path));
        if old.map(essence) == new.map(essence) {
            continue;
        }
        stale += 1;
        match new {
            _ if check => eprintln!(
                "{path} is stale\n{}",
                unified_diff(&text(old), &text(new), ["committed", "generated"])
            ),
            Some(file) => workspace::write(&workspace::root().join(path), file)?,
            None => fs_err::remove_file(workspace::root().join(path))?,
        }
    }
    if check && stale > 0 {
        bail!("{stale} generated files are stale: run `cargo xtask golden`, and review the change");
    }
    println!("{} generated files, {stale} rewritten.", fresh.len());
    Ok(())
}

#[test]
fn expected_files_are_current() {
    let (committed, fresh) = fixtures::generate().unwrap();
    reconcile(&committed, &fresh, true).unwrap();
}

#[test]
fn each_warning_fixture_gives_that_warning_alone() {
    let (committed, _) = fixtures::generate().unwrap();
    let mut checked = 0;
    for (path, file) in &committed {
        if let Some(code) = path
            .strip_prefix("fixtures/warning-")
            .and_then(|rest| rest.strip_suffix("/expected/diagnostics.txt"))
        {
            let text = String::from_utf8_lossy(file.bytes());
            let labels: Vec<_> =
                text.split("\n\n").filter_map(|problem| problem.split(':').next()).collect();
            assert_eq!(labels, [format!("warning[{code}]")]);
            checked += 1;
        }
    }
    assert_eq!(checked, 7);
    assert!(!committed.contains_key("fixtures/default-flow/expected/diagnostics.txt"));
}
