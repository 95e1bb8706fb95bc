//! The store of task events, under the real git.

mod approvals;
mod branches;
mod damage;
mod released;
mod seen;
mod sync;

use serde_json::Value;

use crate::sandbox::Sandbox;

const CONFIG: &str = r#"{"version": 1, "install": ["flow:default"], "enforceGates": true}"#;

/// A repository whose one commit has a config.
fn project() -> Sandbox {
    let project = Sandbox::repository();
    project.write(".taskflow/config.json", CONFIG);
    project.commit();
    project
}

/// The text under `key` in each of `items`.
fn each<'a>(items: &'a Value, key: &str) -> Vec<&'a str> {
    items.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap()).collect()
}

impl Sandbox {
    fn new_worktree(&self, branch: &str) -> Self {
        let worktree = Self::empty();
        self.git_ok(&format!("worktree add -b {branch} {}", worktree.quoted()));
        worktree
    }

    fn drop_worktree(&self, worktree: &Self) {
        self.git_ok(&format!("worktree remove --force {}", worktree.quoted()));
    }

    /// A task's status, the kinds of its events, and the codes of its warnings.
    #[track_caller]
    fn story(&self, task: &str) -> String {
        let task = self.json(&format!("task show {task}"));
        let status = task["status"].as_str().unwrap_or_else(|| panic!("{task:#}"));
        let warnings = each(&task["warnings"], "code").into_iter().map(|code| format!(" [{code}]"));
        let events = each(&task["history"], "event").join(" ");
        format!("{status}: {events}{}", warnings.collect::<String>())
    }

    /// The paths of a task's event files in this working tree, oldest first.
    fn event_files(&self, task: &str) -> Vec<String> {
        let folder = format!(".taskflow/tasks/{task}/events");
        let entries = fs_err::read_dir(self.path(&folder)).unwrap().map(Result::unwrap);
        let mut paths: Vec<_> =
            entries.map(|entry| format!("{folder}/{}", entry.file_name().display())).collect();
        paths.sort();
        paths
    }

    fn pull_from(&self, other: &Self) {
        self.git_ok(&format!("pull --no-rebase --no-edit {} HEAD", other.quoted()));
    }
}
