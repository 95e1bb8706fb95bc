//! All that taskflow makes of each fixture.

use std::collections::BTreeMap;

use anyhow::Result;
use camino::Utf8Path;
use taskflow_project::fs::File;
use taskflow_project::resolve::Layer;
use taskflow_project::schema::Diagnostic;
use taskflow_project::{Error, Project};

use crate::workspace::{self, Scratch, read_tree};

/// Files by their paths.
pub(crate) type Files = BTreeMap<String, File>;

/// The generated files as they are committed and as they should be, by path from the workspace.
pub(super) fn generate() -> Result<(Files, Files)> {
    let (mut committed, mut fresh) = (Files::new(), Files::new());
    for entry in workspace::root().join("fixtures").read_dir_utf8()? {
        let fixture = entry?.into_path();
        if fixture.join("input").is_dir() {
            let name = fixture.file_name().unwrap_or_default();
            let place = |(path, file)| (format!("fixtures/{name}/expected/{path}"), file);
            committed.extend(read_tree(&fixture.join("expected"))?.into_iter().map(place));
            fresh.extend(expected(&fixture.join("input"))?.into_iter().map(place));
        }
    }
    Ok((committed, fresh))
}

fn expected(input: &Utf8Path) -> Result<Files> {
    let scratch = Scratch::new()?;
    let before = unpack(input, &scratch.path)?;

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

/// Copies a stored project into `folder`, under its real names, and gives its files.
pub(crate) fn unpack(stored: &Utf8Path, folder: &Utf8Path) -> Result<Files> {
    let files: Files =
        read_tree(stored)?.into_iter().map(|(path, file)| (live_name(&path), file)).collect();
    files.iter().try_for_each(|(path, file)| workspace::write(&folder.join(path), file))?;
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
fn install(root: &Utf8Path, files: &mut Files) -> Result<Vec<Diagnostic>, Error> {
    let project = Project::open(root)?;
    let own = project.registry().entries().filter(|entry| entry.layer == Layer::Project);
    for agent in own.filter_map(|entry| entry.agent()) {
        let role = project.compose(agent.id.as_str())?;
        let path = format!("roles/{}.md", agent.id.bare());
        files.insert(path, File::new(role.into_text().into_bytes()));
    }
    project.plan()?.apply()?;
    Ok(project.check()?.warnings)
}
