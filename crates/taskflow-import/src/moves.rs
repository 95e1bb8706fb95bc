//! Originals that lie where taskflow does not install, such as a skill in `.gemini/skills/`.
//!
//! The first install writes the definition in the usual place and removes the original, so that the
//! harness does not have both.

use std::collections::{HashMap, HashSet};

use taskflow_fs::Reader;
use taskflow_install::{Action, Plan, Wanted};
use taskflow_schema::{Code, DefinitionId, ProjectPath, SKILL_FILE, SourceFile};

use crate::candidate::Candidate;
use crate::harnesses::layouts;
use crate::{LeftAlone, Obstacle};

/// Keeps as `movable` only the originals that the first install is to remove, and lists those that
/// must stay. `sources` are the files of all definitions, old and new.
pub(crate) fn decide<'a>(
    reader: &Reader<'_>,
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
    let named = named_paths(sources);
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
            } else if let Some(file) = named.get(whole.as_str()) {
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

/// Maps each path in a harness's folder that `sources` mention, and each folder above it, to a
/// source file that mentions it.
fn named_paths<'a>(
    sources: impl Iterator<Item = &'a SourceFile>,
) -> HashMap<&'a str, &'a ProjectPath> {
    let mut named = HashMap::new();
    for source in sources {
        let Ok(text) = str::from_utf8(&source.bytes) else { continue };
        for (at, _) in layouts().flat_map(|layout| text.match_indices(layout.folder)) {
            let mut words = text[at..].split(|c: char| !c.is_alphanumeric() && !"._-/".contains(c));
            let path = words.next().unwrap_or_default().trim_end_matches(['.', '/']);
            let ends = path.match_indices('/').map(|(end, _)| end).chain([path.len()]);
            named.extend(ends.map(|end| (&path[..end], &source.path)));
        }
    }
    named
}
