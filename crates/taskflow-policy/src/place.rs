//! Where a call is made, and which paths its words lead to.

use std::cell::Cell;
use std::fmt;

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
    /// `path` as it is written, and as links lead, in the form that patterns are compared with.
    pub(crate) fn spellings(&self, path: &Utf8Path) -> Vec<String> {
        let mut spellings = vec![comparable(&self.followed(path, 0))];
        if path.as_str().len() <= MAX_PATH_BYTES {
            spellings.push(comparable(&self.followed(path, MAX_LINKS)));
        }
        spellings.dedup();
        spellings
    }

    /// The absolute `path` without `.` and `..`, through at most `links` links.
    fn followed(&self, path: &Utf8Path, mut links: usize) -> Utf8PathBuf {
        let (mut reached, mut rest) = (Utf8PathBuf::new(), path.to_owned());
        'link: loop {
            let mut parts = rest.components();
            while let Some(part) = parts.next() {
                match part {
                    Utf8Component::CurDir => continue,
                    Utf8Component::ParentDir => drop(reached.pop()),
                    _ => reached.push(part),
                }
                let may_be_link = links > 0 && !self.root.starts_with(&reached);
                if may_be_link && let Some(target) = self.disk.link(&reached) {
                    reached.pop();
                    (rest, links) = (target.join(parts.as_path()), links - 1);
                    continue 'link;
                }
            }
            return reached;
        }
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

    /// Prepares `pattern` for the paths of this place.
    pub(crate) fn anchor(&self, pattern: &PathPattern) -> Anchored {
        let glob = pattern.glob.to_lowercase();
        let mut names = glob.split('/').filter(|name| !matches!(*name, "" | ".")).peekable();
        let mut start = match pattern.base {
            Base::Anywhere | Base::ProjectRoot => Some(self.root.to_owned()),
            Base::Home => self.home.map(Utf8Path::to_owned),
            Base::FileSystemRoot => Some(Utf8PathBuf::from("/")),
        };
        let is_fixed = |name: &&str| !name.contains(['*', '?', '[', '{', '\\']);
        let mut fixed = String::new();
        while let Some(name) = names.next_if(|it| pattern.base != Base::Anywhere && is_fixed(it)) {
            match (name, fixed.rfind('/')) {
                ("..", Some(last)) => fixed.truncate(last),
                ("..", None) => drop(start.as_mut().map(Utf8PathBuf::pop)),
                _ => fixed.extend(["/", name]),
            }
        }
        let starts = match pattern.base {
            Base::Home => start.iter().flat_map(|home| self.spellings(home)).collect(),
            _ => Vec::from_iter(start.as_deref().map(comparable)),
        };
        let any_depth = (pattern.base == Base::Anywhere).then_some("**");
        let rest = Vec::from_iter(any_depth.into_iter().chain(names)).join("/");
        Anchored {
            starts: starts.into_iter().map(|start| start + &fixed).collect(),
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

/// `path` with `/` before each name, and in lower case, since Claude Code ignores case. `C:\a` is
/// `/c/a`.
fn comparable(path: &Utf8Path) -> String {
    let names = path.components().filter(|part| *part != Utf8Component::RootDir);
    let names = names.map(|part| match part {
        Utf8Component::Prefix(drive) => drive.as_str().trim_matches(['\\', '?', ':']),
        _ => part.as_str(),
    });
    names.flat_map(|name| ["/", name]).collect::<String>().to_lowercase()
}
