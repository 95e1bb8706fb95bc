//! Finds files of one crate that import each other, directly or not.
//!
//! A path counts for the file that defines what it names, whichever file re-exports it.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, anyhow, ensure};
use camino::Utf8Path;
use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::workspace;

/// A module's names from the crate's root, or a path as it is written.
type Path = Vec<String>;

/// The paths that one file spells.
#[derive(Default)]
struct Mentions {
    paths: Vec<Path>,
    /// What each name that it imports stands for.
    imports: BTreeMap<String, Path>,
}

struct Crate(BTreeMap<Path, Mentions>);

pub(crate) fn run() -> Result<()> {
    let mut folders = vec![workspace::root().join("xtask")];
    for entry in workspace::root().join("crates").read_dir_utf8()? {
        folders.push(entry?.into_path());
    }
    folders.sort();
    let mut report = String::new();
    for folder in folders {
        let mut files = Crate(BTreeMap::new());
        files.read(&folder.join("src"), &[])?;
        for circle in files.circles() {
            report += &format!("\n{}:{circle}", folder.file_name().unwrap_or_default());
        }
    }
    ensure!(report.is_empty(), "move what these files share into one below them all:{report}");
    Ok(())
}

impl Crate {
    fn read(&mut self, folder: &Utf8Path, module: &[String]) -> Result<()> {
        for entry in folder.read_dir_utf8()? {
            let path = entry?.into_path();
            let inner = match path.file_stem().unwrap_or_default() {
                "lib" | "main" | "mod" => module.to_vec(),
                name => [module, &[name.to_owned()]].concat(),
            };
            if path.is_dir() {
                self.read(&path, &inner)?;
            } else if path.extension() == Some("rs") {
                self.0.insert(inner, Mentions::of(&fs_err::read_to_string(path)?)?);
            }
        }
        Ok(())
    }

    /// Each circle, as a line for each of its files with what that imports from the others.
    fn circles(&self) -> BTreeSet<String> {
        let imports = |module: &Path| -> BTreeSet<&Path> {
            self.0[module].paths.iter().filter_map(|path| self.definer(module, path)).collect()
        };
        let edges: BTreeMap<_, _> = self.0.keys().map(|module| (module, imports(module))).collect();
        let reached_from = |start| {
            let (mut reached, mut pending) = (BTreeSet::new(), vec![start]);
            while let Some(module) = pending.pop() {
                pending.extend(edges[module].iter().filter(|next| reached.insert(**next)));
            }
            reached
        };
        let reach: BTreeMap<_, _> = edges.keys().map(|from| (*from, reached_from(*from))).collect();
        let circles = reach.iter().map(|(from, reached)| -> Vec<&Path> {
            reached.iter().copied().filter(|other| reach[other].contains(from)).collect()
        });
        let describe = |circle: Vec<&Path>| {
            let lines = circle.iter().map(|file| {
                let used = circle.iter().filter(|it| *it != file && edges[file].contains(**it));
                let used: Vec<_> = used.map(|module| module.join("/")).collect();
                format!("\n  {} -> {}", file.join("/"), used.join(", "))
            });
            lines.collect()
        };
        circles.filter(|circle| circle.len() > 1).map(describe).collect()
    }

    /// The module of this crate that defines what `path` names, when `module` spells it.
    fn definer(&self, module: &[String], path: &[String]) -> Option<&Path> {
        let is_local = |name: &String| {
            ["crate", "super", "self"].contains(&name.as_str())
                || self.0.contains_key(&[module, std::slice::from_ref(name)].concat())
                || self.0[module].imports.get(name).is_some_and(|full| full[0] != *name)
        };
        path.first().filter(|name| is_local(name)).and_then(|_| self.follow(module, path))
    }

    fn follow(&self, module: &[String], path: &[String]) -> Option<&Path> {
        let (name, rest) = path.split_first()?;
        let (own, mentions) = self.0.get_key_value(module)?;
        let child = [module, &path[..1]].concat();
        match (name.as_str(), mentions.imports.get(name)) {
            ("crate", _) => self.follow(&[], rest),
            ("super", _) => self.follow(module.split_last()?.1, rest),
            ("self", _) => self.follow(module, rest),
            _ if self.0.contains_key(&child) => self.follow(&child, rest),
            (_, Some(full)) => self.definer(module, &[full, rest].concat()),
            (_, None) => Some(own),
        }
    }
}

impl Mentions {
    fn of(source: &str) -> Result<Self> {
        let mut mentions = Self::default();
        mentions.scan(source.parse().map_err(|error| anyhow!("{error}"))?, &[], false);
        Ok(mentions)
    }

    /// Collects the paths in `tokens`. Within a `use`, each continues `prefix`.
    fn scan(&mut self, tokens: TokenStream, prefix: &[String], within_use: bool) {
        let (mut path, mut is_use, mut colons) = (Path::new(), within_use, 0);
        let mut tokens = tokens.into_iter();
        while let Some(token) = tokens.next() {
            match token {
                TokenTree::Punct(mark) if mark.as_char() == ':' => {
                    colons += 1;
                    continue;
                }
                TokenTree::Ident(name) if colons == 2 => path.push(name.to_string()),
                TokenTree::Group(group) if is_use && group.delimiter() == Delimiter::Brace => {
                    self.scan(group.stream(), &[prefix, &path].concat(), true);
                    path.clear();
                }
                other => {
                    self.add(prefix, std::mem::take(&mut path), is_use);
                    match other {
                        // The body of an inline module holds tests, which may use anything.
                        TokenTree::Ident(word) if word == "mod" => _ = tokens.nth(1),
                        TokenTree::Ident(word) if word == "use" => is_use = true,
                        TokenTree::Ident(name) => path.push(name.to_string()),
                        TokenTree::Group(group) => self.scan(group.stream(), &[], false),
                        TokenTree::Punct(mark) if ";<".contains(mark.as_char()) => is_use = false,
                        TokenTree::Punct(_) | TokenTree::Literal(_) => {}
                    }
                }
            }
            colons = 0;
        }
        self.add(prefix, path, is_use);
    }

    fn add(&mut self, prefix: &[String], path: Path, is_use: bool) {
        let mut whole = [prefix, &path].concat();
        whole.pop_if(|last| last == "self");
        if let [_, .., last] = &whole[..]
            && !path.is_empty()
        {
            self.imports.extend(is_use.then(|| (last.clone(), whole.clone())));
            self.paths.push(whole);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_circle_is_found_through_re_exports_and_paths_in_code() {
        for (b, has_circle) in [
            ("use crate::{A, c::C};", true),
            ("use crate::a; fn f() { a::g() }", true),
            ("fn f() -> super::a::A {}", true),
            ("use crate::c::C; // crate::A", false),
            ("mod tests { use crate::A; }", false),
        ] {
            let files = [("", "pub use a::A;"), ("a", "use crate::b::B;"), ("b", b), ("c", "")];
            let files = files.map(|(name, source)| {
                (
                    name.split_terminator('/').map(String::from).collect(),
                    Mentions::of(source).unwrap(),
                )
            });
            assert_eq!(!Crate(files.into()).circles().is_empty(), has_circle, "{b}");
        }
    }
}
