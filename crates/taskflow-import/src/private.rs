//! Originals that git ignores. Their text must not reach a definition, which git would show.

use std::collections::HashSet;

use taskflow_schema::{Definition, Module, ModuleKind, ProjectPath};

use crate::Obstacle;
use crate::candidate::Candidate;
use crate::harnesses::layouts;
use crate::identity::identity;
use crate::scan::Scan;

/// Says which of some paths git ignores. No link lies on these paths.
pub type IgnoredAmong<'a> = &'a dyn Fn(&[&ProjectPath]) -> HashSet<ProjectPath>;

const REMEDY: &str = "to share it, import with `--include-ignored`";

impl Scan<'_> {
    /// Returns the ignored files among those that give, or may yet give, a candidate its text.
    /// A link is judged by the file that has the text.
    pub(crate) fn private_files(&self, ignored_among: IgnoredAmong<'_>) -> HashSet<ProjectPath> {
        let read = self.candidates.iter().flat_map(|new| sources(new).chain(&new.originals));
        let lists = layouts().flat_map(|home| home.restrictions);
        let paths: HashSet<_> =
            read.cloned().chain(lists.map(|list| ProjectPath::literal(list.path))).collect();
        let files: Vec<_> =
            paths.into_iter().filter_map(|path| Some((self.real(&path)?, path))).collect();
        let ignored = ignored_among(&Vec::from_iter(files.iter().map(|(real, _)| real)));
        files.into_iter().filter(|(real, _)| ignored.contains(real)).map(|(_, path)| path).collect()
    }

    /// Drops the candidates that were made from `private` files, and takes such files out of the
    /// other skills and hooks.
    pub(crate) fn leave_private(&mut self, private: &HashSet<ProjectPath>) {
        // What insight-flow installed adds no text to the definition that it came from.
        let name = |new: &Candidate| Some((new.home.harness, identity(&new.definition)?));
        let public = self.candidates.iter().filter(|new| !private.contains(&new.from.0));
        let generated: HashSet<_> = public.filter(|new| new.has_own_id).filter_map(name).collect();
        let is_generated = |new: &Candidate| {
            !new.has_own_id && name(new).is_some_and(|it| generated.contains(&it))
        };

        let mut dropped = HashSet::new();
        for mut candidate in std::mem::take(&mut self.candidates) {
            let hidden = sources(&candidate).find(|path| private.contains(*path));
            match hidden {
                _ if is_generated(&candidate) => {}
                None => self.leave_private_parts(&mut candidate, private),
                Some(path) => {
                    let reason = match *path == candidate.from.0 {
                        true => format!("git ignores it; {REMEDY}"),
                        false => format!("git ignores `{path}`, which has a part of it; {REMEDY}"),
                    };
                    self.leave_at(&candidate.from, Obstacle::Local, reason);
                    dropped.insert(candidate.from);
                    dropped.extend(candidate.completed_by);
                    continue;
                }
            }
            self.candidates.push(candidate);
        }
        // These notes speak of definitions that are no longer made.
        self.left.retain(|left| {
            left.obstacle != Obstacle::NotAdopted
                || !dropped.contains(&(left.path.clone(), left.entry.clone()))
        });
    }

    /// Takes a private script out of its hook, and private supporting files out of their skill.
    fn leave_private_parts(&mut self, candidate: &mut Candidate, private: &HashSet<ProjectPath>) {
        let Definition::Module(Module { kind, .. }) = &mut candidate.definition else { return };
        for path in candidate.originals.extract_if(.., |path| private.contains(&*path)) {
            let consequence = match kind {
                ModuleKind::Hook(hook) => {
                    hook.script = None;
                    "its hook still runs it from here"
                }
                ModuleKind::Skill(skill) => {
                    let inner = candidate.from.0.parent().and_then(|folder| path.below(&folder));
                    skill.files.retain(|file| Some(&file.path) != inner.as_ref());
                    "its skill is imported without it"
                }
                _ => continue,
            };
            candidate.movable.iter_mut().for_each(|group| group.retain(|file| *file != path));
            self.leave(&path, Obstacle::Local, format!("git ignores it; {consequence}"));
        }
    }
}

/// The files that the keys and the main text of `candidate` come from.
fn sources(candidate: &Candidate) -> impl Iterator<Item = &ProjectPath> {
    std::iter::once(&candidate.from).chain(&candidate.completed_by).map(|(path, _)| path)
}
