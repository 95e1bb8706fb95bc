//! Markdown files in a task's folder, which count as its documents until an event stores them.

use taskflow_schema::{Diagnostic, DocName, ProjectPath, Source, limits, slug};

use super::contents::Found;
use super::places::{Store, folder_of, is_markdown};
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
            unstored(found, name, &source)
        });
        read.collect()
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
            unstored(found, name.clone(), &Source::decode("", &bytes).ok()?)
        });
        read.collect()
    }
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
