//! Lists what no definition takes over, so that nothing is passed over in silence.

use std::collections::HashSet;

use taskflow_schema::{ProjectPath, Value};

use crate::Obstacle;
use crate::layout::{INSTRUCTIONS, Layout, Settings};
use crate::scan::Scan;

const NO_KIND: &str = "taskflow has no kind of definition for it";

impl Scan<'_> {
    /// Reports the files in a harness's folder that are not imported, managed or reported already.
    pub(crate) fn leftovers(&mut self, home: &Layout, base: &ProjectPath) {
        let taken = self.candidates.iter().flat_map(|candidate| &candidate.originals);
        let left = self.left.iter().map(|left| &left.path);
        let seen = taken.chain(left).chain(&self.managed).chain(self.shared_files.keys());
        let seen: Vec<_> = seen.filter(|path| path.below(base).is_some()).cloned().collect();
        let with_seen: HashSet<_> =
            seen.iter().flat_map(|path| path.folders().chain([path.as_str()])).collect();
        let files: HashSet<_> = seen.iter().collect();
        for path in self.reader.list(base).unwrap_or_default().into_iter().flatten() {
            let name = path.file_name();
            if home.only_names.is_some_and(|names| !names.contains(&name)) {
                continue;
            }
            if name == "hooks"
                || (with_seen.contains(path.as_str())
                    && !home.reads(name)
                    && !files.contains(&path))
            {
                let has_settings =
                    |file: &&'static str| ProjectPath::literal(file).below(&path).is_some();
                let reason = match home.switches.0.iter().any(has_settings) {
                    true => NO_KIND,
                    false => "no imported hook's command names it directly",
                };
                for (_, file) in self.walk(base, name) {
                    if !files.contains(&file.path) {
                        self.leave(&file.path, Obstacle::Unrelated, reason);
                    }
                }
            } else if !home.reads(name) && !files.contains(&path) {
                self.leave(&path, Obstacle::Unrelated, NO_KIND);
            }
        }
    }

    pub(crate) fn unread_settings(&mut self, home: &Layout) {
        for &Settings { path, keys } in home.unread {
            let path = ProjectPath::literal(path);
            let file = self.shared_file(&path);
            for key in keys.iter().filter(|key| file.get(**key).is_some_and(has_content)) {
                let reason =
                    format!("this setting stays yours, and only {} reads it", home.harness.title());
                self.leave_entry(&path, key, Obstacle::Unrelated, reason);
            }
        }
    }

    pub(crate) fn own_rules(&mut self, home: &Layout) {
        let reason = format!(
            "its rules apply only in {}; to share them, write a `permissions` definition",
            home.harness.title()
        );
        for path in home.own_rules.iter().map(|path| ProjectPath::literal(path)) {
            let is_folder = self.reader.resolve(&path).is_ok_and(|real| real.is_folder());
            if let Some(parent) = path.parent().filter(|_| is_folder) {
                for (_, file) in self.walk(&parent, path.file_name()) {
                    self.leave(&file.path, Obstacle::Unrelated, &reason);
                }
            } else if self.is_users(&path) {
                self.leave(&path, Obstacle::Unrelated, &reason);
            }
        }
    }

    pub(crate) fn instructions(&mut self) {
        for (path, is_known) in INSTRUCTIONS {
            let mut reason = "a file of instructions stays yours".to_owned();
            if !is_known {
                reason += &format!("; Claude Code reads it if `CLAUDE.md` has the line `@{path}`");
            }
            let path = ProjectPath::literal(path);
            if self.is_users(&path) {
                self.leave(&path, Obstacle::Unrelated, reason);
            }
        }
    }

    fn is_users(&self, path: &ProjectPath) -> bool {
        self.reader.resolve(path).is_ok_and(|real| real.exists() && !self.is_managed(real.path()))
    }
}

/// Whether `value` has more than the empty lists and objects that remain when taskflow's own
/// entries are taken out.
pub(crate) fn has_content(value: &Value) -> bool {
    match (value.as_object(), value.as_array()) {
        (Some(members), _) => members.values().any(has_content),
        (_, Some(items)) => !items.is_empty(),
        _ => true,
    }
}
