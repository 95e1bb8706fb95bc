//! Originals that lie where taskflow does not install, such as a skill in `.gemini/skills/`.
//!
//! The first install writes the definition in the usual place and removes the original, so that the
//! harness does not have both.

use std::collections::{BTreeSet, HashMap, HashSet};

use taskflow_fs::Root;
use taskflow_install::{Action, Plan, Wanted};
use taskflow_schema::{Code, DefinitionId, ProjectPath, SKILL_FILE, SourceFile, limits};

use crate::candidate::Candidate;
use crate::harnesses::layouts;
use crate::layout::INSTRUCTIONS;
use crate::settle::Trial;
use crate::{LeftAlone, Obstacle};

/// Keeps as `movable` only the originals that the first install is to remove, and lists those that
/// must stay. `sources` are the files of all definitions, old and new.
pub(crate) fn decide<'a>(
    root: &Root,
    trial: &impl Trial,
    (wanted, plan): (&Wanted, &Plan),
    sources: impl Iterator<Item = &'a SourceFile>,
    candidates: &mut [Candidate],
    left: &mut Vec<LeftAlone>,
) {
    for candidate in candidates.iter_mut() {
        let id = candidate.definition.id();
        let is_wanted = |path: &ProjectPath| wanted.parts(path).any(|part| part.owner == Some(&id));
        let is_moved = |main: &ProjectPath| !is_wanted(main) && candidate.originals.contains(main);
        candidate.movable.retain(|group| group.first().is_some_and(is_moved));
    }
    if candidates.iter().all(|candidate| candidate.movable.is_empty()) {
        return;
    }
    let mut created: HashMap<&DefinitionId, &ProjectPath> = HashMap::new();
    for change in plan.changes().iter().filter(|change| change.action == Action::Create) {
        let Some(owner) = &change.owner else { continue };
        let first = created.entry(owner).or_insert(&change.path);
        if change.path.file_name() == SKILL_FILE && first.file_name() != SKILL_FILE {
            *first = &change.path;
        }
    }
    let (reader, mut named) = (root.reader(), NamedPaths::default());
    for source in sources {
        named.add(&source.path, &source.bytes);
    }
    for path in files_that_stay(root, trial, candidates, left) {
        if let Ok(Some((_, source))) = reader.read_text(&path, limits::DEFINITION_BYTES) {
            named.add(&path, source.text().as_bytes());
        }
    }
    let with_leftovers: HashSet<_> =
        left.iter().flat_map(|left| left.path.folders()).map(str::to_owned).collect();

    for candidate in candidates {
        let id = candidate.definition.id();
        for group in std::mem::take(&mut candidate.movable) {
            let Some(path) = group.first() else { continue };
            let is_skill = path.file_name() == SKILL_FILE;
            let whole = path.parent().filter(|_| is_skill).unwrap_or(path.clone());
            let mut leave = |obstacle, reason| {
                left.push(LeftAlone { path: path.clone(), entry: None, obstacle, reason })
            };
            let Some(new) = created.get(&id) else {
                leave(Obstacle::Duplicate, format!("it is a copy of what `{id}` installs"));
                continue;
            };
            let hindrance = if !reader.resolve(path).is_ok_and(|real| real.path() == path) {
                Some("it is reached through a link".to_owned())
            } else if let Some(file) = named.0.get(whole.as_str()) {
                Some(format!("`{file}` names it"))
            } else {
                let has_leftovers = with_leftovers.contains(whole.as_str());
                has_leftovers.then(|| "it has files that were left alone".to_owned())
            };
            if let Some(hindrance) = hindrance {
                let reason = format!(
                    "its definition installs as `{new}`, but {hindrance}; delete `{whole}` once \
                     nothing needs it"
                );
                leave(Obstacle::NotAdopted, reason);
                continue;
            }
            let message = format!("`taskflow install` will replace `{path}` with `{new}`");
            let help = "A backup is kept. Update anything that refers to the old path.";
            candidate.warn(Code::Moved, message, help);
            candidate.movable.push(group);
        }
    }
}

/// The user's files that may refer to an original, and that no definition takes over.
fn files_that_stay(
    root: &Root,
    trial: &impl Trial,
    candidates: &[Candidate],
    left: &[LeftAlone],
) -> BTreeSet<ProjectPath> {
    let moved = || candidates.iter().flat_map(|candidate| candidate.movable.iter().flatten());
    // The first two names of a path, such as `.gemini/skills`, are part of every mention of it.
    let starts = moved().map(|path| {
        path.as_str()
            .match_indices('/')
            .nth(1)
            .map_or(path.as_str(), |(end, _)| &path.as_str()[..end])
    });
    let spellings = |start: &str| ["/", "\\", "\\\\"].map(|slash| start.replace('/', slash));
    let starts = BTreeSet::from_iter(starts.flat_map(spellings));
    let starts = Vec::from_iter(starts.iter().map(String::as_str));
    let mut files = BTreeSet::from_iter(trial.files_containing(&starts));
    // Git may be missing, or ignore these.
    let known = INSTRUCTIONS.into_iter().map(|(path, _)| path);
    let known = known.chain(layouts().flat_map(|layout| layout.files()));
    files.extend(known.map(ProjectPath::literal).filter(|path| root.has(path.as_str())));
    files.extend(left.iter().map(|left| left.path.clone()));
    let moved: HashSet<_> = moved().collect();
    files.retain(|path| !moved.contains(path) && path.below(".taskflow").is_none());
    files
}

/// Each path in a harness's folder that is mentioned, and each folder above it, with a file that
/// mentions it.
#[derive(Default)]
struct NamedPaths(HashMap<String, ProjectPath>);

impl NamedPaths {
    fn add(&mut self, file: &ProjectPath, bytes: &[u8]) {
        let Ok(text) = str::from_utf8(bytes) else { return };
        self.add_paths(file, text);
        // A backslash may be an escape, or the slash of Windows.
        if text.contains('\\') {
            self.add_paths(file, &text.replace("\\\\", "/").replace('\\', "/"));
        }
    }

    fn add_paths(&mut self, file: &ProjectPath, text: &str) {
        for layout in layouts() {
            self.add_from(file, text, "", layout.folder);
            // A file in the harness's folder may give a path from there.
            if file.below(layout.folder).is_some() {
                let base = format!("{}/", layout.folder);
                let folders = layout.prompts.iter().map(|folder| &folder.name).chain(layout.skills);
                folders.for_each(|folder| self.add_from(file, text, &base, folder));
            }
        }
    }

    /// Adds the paths in `text` that begin with `start`, each taken from `base`.
    fn add_from(&mut self, file: &ProjectPath, text: &str, base: &str, start: &str) {
        for (at, _) in text.match_indices(start) {
            let is_inside_a_path = text[..at].trim_end_matches("./").ends_with(is_in_path);
            if !base.is_empty() && is_inside_a_path && !text[..at].ends_with("../") {
                continue;
            }
            let word = text[at..].split(|c| !is_in_path(c)).next().unwrap_or_default();
            let path = format!("{base}{}", word.trim_end_matches(['.', '/']));
            let ends = path.match_indices('/').map(|(end, _)| end).chain([path.len()]);
            self.0.extend(ends.map(|end| (path[..end].to_owned(), file.clone())));
        }
    }
}

fn is_in_path(c: char) -> bool {
    c.is_alphanumeric() || "._-/".contains(c)
}
