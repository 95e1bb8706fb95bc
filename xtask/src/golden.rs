//! Generated files that are committed: all that taskflow makes of each fixture.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use camino::Utf8Path;
use taskflow_project::fs::File;
use taskflow_project::install::unified_diff;
use taskflow_project::resolve::Layer;
use taskflow_project::{Error, Project};

use crate::workspace::{self, Scratch, read_tree};

type Files = BTreeMap<String, File>;

pub(crate) fn run(check: bool) -> Result<()> {
    let (committed, fresh) = generate()?;
    let text =
        |file: Option<&File>| String::from_utf8_lossy(file.map_or(&[], File::bytes)).into_owned();
    let essence = |file: &File| (file.shared_bytes(), file.is_executable());
    let mut stale = 0;
    for path in committed.keys().chain(fresh.keys()).collect::<std::collections::BTreeSet<_>>() {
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

/// The generated files as they are committed and as they should be, by path from the workspace.
fn generate() -> Result<(Files, Files)> {
    let (mut committed, mut fresh) = (Files::new(), Files::new());
    for entry in workspace::root().join("fixtures").read_dir_utf8()? {
        let fixture = entry?.into_path();
        if fixture.join("input").is_dir() {
            let place = |(path, file)| {
                (
                    format!("fixtures/{}/expected/{path}", fixture.file_name().unwrap_or_default()),
                    file,
                )
            };
            committed.extend(read_tree(&fixture.join("expected"))?.into_iter().map(place));
            fresh.extend(expected(&fixture.join("input"))?.into_iter().map(place));
        }
    }
    Ok((committed, fresh))
}

fn expected(input: &Utf8Path) -> Result<Files> {
    let scratch = Scratch::new()?;
    let mut before = Files::new();
    for (path, file) in read_tree(input)? {
        let path = live_name(&path);
        workspace::write(&scratch.path.join(&path), &file)?;
        before.insert(path, file);
    }

    let mut files = Files::new();
    let problems = install(&scratch.path, &mut files).unwrap_or_else(|error| error.diagnostics());
    if !problems.is_empty() {
        let text: Vec<_> = problems.iter().map(|problem| format!("{problem}\n")).collect();
        files.insert("diagnostics.txt".to_owned(), File::new(text.join("\n").into_bytes()));
    }
    for (path, file) in read_tree(&scratch.path)? {
        if before.get(&path) != Some(&file) && !path.starts_with(".taskflow/local/") {
            files.insert(format!("installed/{}", stored_name(&path)), file);
        }
    }
    Ok(files)
}

/// What harnesses look for, and how a fixture stores it so that no editor takes it for its own.
const DISGUISES: [(&str, &str); 3] =
    [("/.", "/dot-"), ("/AGENTS.md", "/AGENTS.stored.md"), ("/GEMINI.md", "/GEMINI.stored.md")];

fn stored_name(path: &str) -> String {
    let rename = |path: String, (live, stored): &(&str, &str)| path.replace(live, stored);
    DISGUISES.iter().fold(format!("/{path}"), rename).split_off(1)
}

fn live_name(path: &str) -> String {
    let rename = |path: String, (live, stored): &(&str, &str)| path.replace(stored, live);
    DISGUISES.iter().fold(format!("/{path}"), rename).split_off(1)
}

/// Adds the role Markdown of the project's own agents to `files`, installs, and gives the warnings.
fn install(
    root: &Utf8Path,
    files: &mut Files,
) -> Result<Vec<taskflow_project::schema::Diagnostic>, Error> {
    let project = Project::open(root)?;
    let own = project.registry().entries().filter(|entry| entry.layer == Layer::Project);
    for agent in own.filter_map(|entry| entry.agent()) {
        let role = project.compose(agent.id.as_str())?;
        files.insert(
            format!("roles/{}.md", agent.id.bare()),
            File::new(role.into_text().into_bytes()),
        );
    }
    project.plan()?.apply()?;
    Ok(project.check()?.warnings)
}

#[test]
fn generated_files_are_current() {
    run(true).unwrap();
}

#[test]
fn each_warning_fixture_gives_that_warning_alone() {
    let (committed, _) = generate().unwrap();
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
