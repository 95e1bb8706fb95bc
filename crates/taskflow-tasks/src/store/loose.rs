//! Markdown files in a task's folder, which count as its documents until an event stores them.

use std::time::SystemTime;

use jiff::Timestamp;
use taskflow_git::Folder;
use taskflow_schema::Subcommand::Task;
use taskflow_schema::{Code, Diagnostic, DocName, ProjectPath, Source, hint, limits, slug};

use super::contents::Found;
use super::paths::{folder_of, is_markdown};
use super::places::Store;
use crate::decide::checked_text;
use crate::event::Document;

impl Store<'_> {
    /// The name and text of each such file in this worktree whose text no event has.
    pub(crate) fn loose(
        &self,
        found: &Found,
        warnings: &mut Vec<Diagnostic>,
    ) -> Vec<(DocName, String)> {
        // If two tasks share the folder, its files are skipped, because nothing says which task they
        // belong to.
        let paths = found.contents.loose.iter().filter(|_| found.id == found.history.key.task);
        let read = paths.filter_map(|path| {
            let name = name_of(path)?;
            let source = self.reader.read_text(path, limits::DEFINITION_BYTES);
            let (_, source) =
                source.map_err(|error| warnings.push(error.into_warning())).ok()??;
            let version = unstored(found, name, &source)?;
            let written = Folder::new(self.root.path().to_owned()).modified(path);
            if is_outdated(found, &version.0, written) {
                let message =
                    format!("`{path}` is skipped, because a newer version of it is stored");
                let store = Task.with(format!("doc {} {} --set {path}", found.id, version.0));
                let help = hint!["Delete it. If it is to be the newest version, run ", store, "."];
                warnings.push(Diagnostic::warning(Code::OutdatedDoc, message).help(help));
                return None;
            }
            Some(version)
        });
        read.collect()
    }

    /// What a change of status stores: the files of [`loose`](Self::loose), each after the other
    /// worktrees' files of that document, so that none of those can pass for a newer version later.
    pub(crate) fn to_store(
        &self,
        found: &Found,
        warnings: &mut Vec<Diagnostic>,
    ) -> Vec<(DocName, String)> {
        let mut versions: Vec<(DocName, String)> = Vec::new();
        for own in self.loose(found, warnings) {
            for other in self.loose_elsewhere(found, &own.0) {
                versions.extend((other != own && !versions.contains(&other)).then_some(other));
            }
            versions.push(own);
        }
        versions
    }

    /// Like [`loose`](Self::loose), for the document `name` in the clone's other worktrees.
    pub(crate) fn loose_elsewhere(&self, found: &Found, name: &DocName) -> Vec<(DocName, String)> {
        let folder = folder_of(&found.id);
        let read = self.others.iter().filter_map(|(_, project)| {
            let mut paths =
                project.names(folder.as_str()).into_iter().flat_map(|n| folder.join(&n));
            let path =
                paths.find(|path| is_markdown(path) && name_of(path).as_ref() == Some(name))?;
            let bytes = project.read(&path, limits::DEFINITION_BYTES).ok()??;
            (!is_outdated(found, name, project.modified(&path))).then_some(())?;
            unstored(found, name.clone(), &Source::decode("", &bytes).ok()?)
        });
        read.collect()
    }
}

/// Whether a version of the document `name` was stored after its file was `written`.
fn is_outdated(found: &Found, name: &DocName, written: Option<SystemTime>) -> bool {
    let stored = found.history.newest_version(name).map(|event| event.record.time.parse());
    let written = written.map(Timestamp::try_from);
    matches!((written, stored), (Some(Ok(written)), Some(Ok(stored))) if written < stored)
}

fn unstored(found: &Found, name: DocName, source: &Source) -> Option<(DocName, String)> {
    let text = checked_text(&name, source.text()).ok()?;
    let version = Document::new(name, &text);
    found.history.documents().all(|(_, stored)| *stored != version).then_some((version.name, text))
}

/// The document that the Markdown file at `path` counts as.
pub(super) fn name_of(path: &ProjectPath) -> Option<DocName> {
    slug(path.as_path().file_stem().filter(|stem| !stem.starts_with('.'))?).parse().ok()
}
