//! Where a call is made, and which paths its words lead to.

use std::cell::Cell;
use std::fmt;
use std::iter::successors;

use camino::{Utf8Component, Utf8Path, Utf8PathBuf};
use fast_glob::glob_match;

use crate::pattern::{Base, PathPattern};

/// As in Linux.
const MAX_LINKS: usize = 40;
const MAX_PATH_BYTES: usize = 4096;

pub(crate) const GLOB_CHARACTERS: [char; 3] = ['*', '?', '['];

/// What the judge needs to know of the disk.
pub trait Disk {
    /// What the link at `path` holds, if it is one.
    fn link(&self, path: &Utf8Path) -> Option<Utf8PathBuf>;

    /// The names in `folder`.
    fn names(&self, folder: &Utf8Path) -> Vec<String>;

    /// The project's folder in each other worktree of its clone. The rules hold there too.
    fn other_roots(&self, root: &Utf8Path) -> Vec<Utf8PathBuf>;
}

/// Where a call is made. Every path is absolute.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    /// The project's root, without links.
    pub root: &'a Utf8Path,
    /// The folder that the call's relative paths start in.
    pub folder: &'a Utf8Path,
    /// The home folder.
    pub home: Option<&'a Utf8Path>,
    /// The disk.
    pub disk: &'a dyn Disk,
}

impl fmt::Debug for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Place").field(&self.root).field(&self.folder).finish()
    }
}

impl Place<'_> {
    /// `path` as it is written, and after each link on its way, in the form that patterns are
    /// compared with.
    pub(crate) fn spellings(&self, path: &Utf8Path) -> Vec<String> {
        let first = Some(path.to_owned());
        let is_short = |path: &&Utf8PathBuf| path.as_str().len() <= MAX_PATH_BYTES;
        let steps = successors(first, |path| self.through_first_link(Some(path).filter(is_short)?));
        steps.take(MAX_LINKS).map(|path| comparable(&path)).collect()
    }

    /// The absolute `path`, with what its first link holds in the place of that link.
    fn through_first_link(&self, path: &Utf8Path) -> Option<Utf8PathBuf> {
        let (mut reached, mut parts) = (Utf8PathBuf::new(), path.components());
        loop {
            match parts.next()? {
                Utf8Component::ParentDir => drop(reached.pop()),
                part => reached.push(part),
            }
            if !self.root.starts_with(&reached)
                && let Some(target) = self.disk.link(&reached)
            {
                return Some(reached.with_file_name(target).join(parts.as_path()));
            }
        }
    }

    /// The project's root, here and in its other checkouts.
    pub(crate) fn roots(&self) -> Vec<Utf8PathBuf> {
        [vec![self.root.to_owned()], self.disk.other_roots(self.root)].concat()
    }

    /// The paths that a shell would put for the absolute `glob`. Each name that is looked at uses up
    /// one of `allowance`.
    pub(crate) fn expand(&self, glob: &Utf8Path, allowance: &Cell<usize>) -> Vec<Utf8PathBuf> {
        let mut paths = vec![Utf8PathBuf::new()];
        for part in glob.components().map(|part| part.as_str()) {
            let is_literal = |path: &Utf8PathBuf| self.folder.starts_with(path.join(part));
            if !part.contains(GLOB_CHARACTERS) || paths.iter().any(is_literal) {
                paths.iter_mut().for_each(|path| path.push(part));
                continue;
            }
            let mut matching = Vec::new();
            for folder in paths.iter().take_while(|_| allowance.get() > 0) {
                let names = self.disk.names(folder);
                allowance.set(allowance.get().saturating_sub(names.len() + 1));
                let is_shown = |name: &&String| part.starts_with('.') || !name.starts_with('.');
                let names = names.iter().filter(is_shown).filter(|name| glob_match(part, name));
                matching.extend(names.map(|name| folder.join(name)));
            }
            paths = matching;
        }
        paths
    }

    /// Prepares `pattern` for the paths of this place, which has `roots`.
    pub(crate) fn anchor(&self, pattern: &PathPattern, roots: &[Utf8PathBuf]) -> Anchored {
        let glob = pattern.glob.to_lowercase();
        let mut names = glob.split('/').filter(|name| !matches!(*name, "" | ".")).peekable();
        let is_fixed = |name: &&str| {
            pattern.base != Base::Anywhere && !name.contains(['*', '?', '[', '{', '\\'])
        };
        let fixed = Utf8PathBuf::from_iter(std::iter::from_fn(|| names.next_if(is_fixed)));
        let starts = match pattern.base {
            Base::Home => {
                Vec::from_iter(self.home.iter().flat_map(|it| self.spellings(&it.join(&fixed))))
            }
            Base::FileSystemRoot => vec![comparable(&fixed)],
            _ => roots.iter().map(|root| comparable(&root.join(&fixed))).collect(),
        };
        let any_depth = (pattern.base == Base::Anywhere).then_some("**");
        let rest = Vec::from_iter(any_depth.into_iter().chain(names)).join("/");
        Anchored {
            starts,
            globs: (!rest.is_empty()).then(|| [format!("/{rest}/**"), format!("/{rest}")]),
        }
    }
}

/// A pattern of paths, in one place.
pub(crate) struct Anchored {
    /// The spellings of the longest path that all its matches start with.
    starts: Vec<String>,
    /// What follows that, for what lies in a match and for the match itself.
    globs: Option<[String; 2]>,
}

impl Anchored {
    pub(crate) fn matches(&self, path: &str) -> bool {
        self.starts.iter().filter_map(|start| below(path, start)).any(|rest| {
            let mut globs = self.globs.iter().flatten();
            self.globs.is_none() || !rest.is_empty() && globs.any(|glob| glob_match(glob, rest))
        })
    }

    /// Whether all its matches lie in `folder`.
    pub(crate) fn lies_in(&self, folder: &str) -> bool {
        self.starts.iter().any(|start| below(start, folder).is_some())
    }
}

/// What follows `folder` in `path`: nothing, or `/` and names.
fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    path.strip_prefix(folder).filter(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// `path` without `.` and `..`, with `/` before each name, and in lower case, since Claude Code
/// ignores case. `C:\a` is `/c/a`.
fn comparable(path: &Utf8Path) -> String {
    let mut text = String::new();
    for part in path.components() {
        match part {
            Utf8Component::Normal(name) => text.extend(["/", name]),
            Utf8Component::ParentDir => text.truncate(text.rfind('/').unwrap_or(0)),
            Utf8Component::Prefix(drive) => {
                text.extend(["/", drive.as_str().trim_matches(['\\', '?', ':'])])
            }
            Utf8Component::RootDir | Utf8Component::CurDir => {}
        }
    }
    text.to_lowercase()
}
