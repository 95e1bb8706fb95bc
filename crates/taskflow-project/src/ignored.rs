//! Source files that git ignores. No clone has them, so nothing that is installed may come from them.

use std::collections::{BTreeMap, HashSet};

use taskflow_fs::{Listed, Root, is_litter};
use taskflow_git::Worktree;
use taskflow_schema::{CONFIG_PATH, Code, Diagnostic, PackPin, ProjectPath};

use crate::pack_copy::PackCopy;
use crate::tree::{FOLDER, Roles, start_of};

const SOURCES: [&str; 5] =
    [CONFIG_PATH, ".taskflow/modules", ".taskflow/agents", ".taskflow/flows", ".taskflow/packs"];

#[derive(Default)]
pub(crate) struct Ignored(HashSet<ProjectPath>);

impl Ignored {
    /// Asks git which source files it ignores. There are none without git, or if the whole project
    /// is ignored, because no clone could then differ.
    pub(crate) fn in_project(root: &Root) -> Self {
        let ignored = Worktree::around(root.path()).and_then(|tree| tree.ignored(&SOURCES).ok());
        Self(ignored.filter(|ignored| !ignored.contains(CONFIG_PATH)).unwrap_or_default())
    }

    /// The `paths` that git would ignore. They need not exist.
    pub(crate) fn among<'a>(
        root: &Root,
        paths: impl Iterator<Item = &'a ProjectPath>,
    ) -> HashSet<ProjectPath> {
        let paths: Vec<_> = paths.map(ProjectPath::as_str).chain([CONFIG_PATH]).collect();
        let ignored = Worktree::around(root.path()).and_then(|tree| tree.would_ignore(&paths).ok());
        ignored.filter(|ignored| !ignored.contains(CONFIG_PATH)).unwrap_or_default()
    }

    /// Like [`among`](Self::among), for files that may lie in a submodule or another repository.
    /// Such a file counts as ignored if that repository's folder is.
    pub(crate) fn among_originals(root: &Root, paths: &[&ProjectPath]) -> HashSet<ProjectPath> {
        let Some(tree) = Worktree::around(root.path()) else { return HashSet::new() };
        let judged = |path: &ProjectPath| tree.inner_repository(path).unwrap_or(path.clone());
        let pairs: Vec<_> = paths.iter().map(|&path| (path, judged(path))).collect();
        let ignored = Self::among(root, pairs.iter().map(|(_, judged)| judged));
        let hidden = pairs.into_iter().filter(|(_, judged)| ignored.contains(judged));
        hidden.map(|(path, _)| path.clone()).collect()
    }

    /// Removes the ignored files from `listed`, and warns of those that are definitions or belong
    /// to a skill.
    pub(crate) fn leave_out(&self, listed: &mut Vec<Listed>) -> Vec<Diagnostic> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let roles = Roles::of(listed.iter().map(|file| &file.path));
        let is_gone = |skill: &ProjectPath| {
            skill.join(taskflow_schema::SKILL_FILE).is_ok_and(|main| self.0.contains(&main))
        };
        // One warning for each definition, or for each skill with all its files.
        let mut missed: BTreeMap<ProjectPath, Vec<ProjectPath>> = BTreeMap::new();
        listed.retain(|Listed { path, .. }| {
            let skill = roles.supported_skill(path);
            if skill.is_some_and(is_gone) {
                return false;
            }
            let is_ignored = self.0.contains(path);
            let is_source = match skill {
                // Litter, such as `.DS_Store`, is left out without a warning.
                Some(_) => !path.as_str().split('/').any(is_litter),
                None => {
                    let ending = path.as_path().extension().unwrap_or_default().to_lowercase();
                    roles.byte_limit(path, FOLDER).is_some() && ["md", "json"].contains(&&*ending)
                }
            };
            if is_ignored && is_source {
                missed.entry(skill.unwrap_or(path).clone()).or_default().push(path.clone());
            }
            !is_ignored
        });
        let help = "Commit it with `git add --force`, or change the rule that `git check-ignore \
                    --verbose` shows for it. If it is yours alone, keep it outside `.taskflow/`.";
        let warnings = missed.values().filter_map(|files| warning(files, "so it is left out"));
        warnings.map(|warning| warning.help(help)).collect()
    }

    /// Drops the ignored files from a pack's copy if it matches its pin without them. Otherwise
    /// they are the pack's own files, and the copy gets a warning.
    pub(crate) fn review_pack(&self, copy: &mut PackCopy, pin: &PackPin) {
        let files = copy.tree.files.iter().map(|file| &file.path);
        if !files.clone().any(|path| self.0.contains(path)) {
            return;
        }
        let mut tidied = copy.clone();
        tidied.tree.files.retain(|file| !self.0.contains(&file.path));
        if tidied.hash() == pin.hash {
            *copy = tidied;
            return;
        }
        let ignored: Vec<_> = files.filter(|path| self.0.contains(*path)).cloned().collect();
        let help = format!("Commit the whole pack with `git add --force {}`.", copy.tree.base);
        let warning = warning(&ignored, "so `taskflow check` will fail in every clone");
        copy.tree.problems.extend(warning.map(|warning| warning.help(help)));
    }
}

fn warning(files: &[ProjectPath], consequence: &str) -> Option<Diagnostic> {
    let (first, others) = files.split_first()?;
    let more = match others.len() {
        0 => String::new(),
        count => format!(" (and {count} more beside it)"),
    };
    let message = format!("git ignores `{first}`{more}, {consequence}");
    Some(Diagnostic::warning(Code::GitIgnored, message).at(start_of(first)))
}
