//! The diff of a task's branch, as the page shows it.

use serde::Serialize;
use taskflow_project::install::unified_diff;
use taskflow_project::tasks::{DiffRange, DiffStyle};
use taskflow_project::{Error, Workspace};
use taskflow_schema::{BranchName, Diagnostic, Source};

use crate::{HiddenIds, Masked};

/// A browser is slow to draw a longer diff.
const MAX_DIFF_BYTES: usize = 1 << 20;

/// What a task's branch changes, with secrets masked.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Branch {
    branch: String,
    base: BranchName,
    diff: String,
    is_cut: bool,
    warnings: Vec<Masked<Diagnostic>>,
}

impl Branch {
    /// The branch of the task that the page knows as `id`, if it has one.
    pub fn of(
        workspace: &Workspace,
        id: &str,
        hidden_ids: &HiddenIds,
    ) -> Result<Option<Self>, Error> {
        let (tasks, id) = (workspace.tasks().ignoring_checks(), hidden_ids.real(id));
        if tasks.show(id)?.task.branch.is_none() {
            return Ok(None);
        }
        let found = tasks.diff(id, DiffRange::Whole, DiffStyle::ForMasking)?;
        let mut diff = masked_diff(&hidden_ids.replace_in(found.diff));
        let is_cut = diff.len() > MAX_DIFF_BYTES;
        diff.truncate(diff.floor_char_boundary(MAX_DIFF_BYTES));
        Ok(Some(Self {
            branch: hidden_ids.shown_text(found.branch.as_str()),
            base: found.base,
            diff,
            is_cut,
            warnings: found.warnings.iter().map(|warning| hidden_ids.shown(warning)).collect(),
        }))
    }
}

/// Makes a short diff of git's diff of whole files. Each side is masked before the two are compared,
/// because the key that marks a value as secret, such as `env`, may be far from the changed line.
fn masked_diff(whole_files: &str) -> String {
    let mut diff = String::new();
    for file in format!("\n{whole_files}").split("\ndiff --git ").skip(1) {
        if diff.len() > MAX_DIFF_BYTES {
            break;
        }
        let (header, hunk) = file.split_once("\n@@").unwrap_or((file, ""));
        let names = header.lines().next().unwrap_or_default();
        let [before, after] = ['-', '+'].map(|sign| {
            let lines = hunk.lines().skip(1).filter_map(|line| line.strip_prefix([' ', sign]));
            Source::new(names, lines.flat_map(|line| [line, "\n"]).collect::<String>())
                .masked_text()
        });
        diff += &format!("diff --git {}\n", header.trim_end());
        if before != after {
            diff += &unified_diff(&before, &after, ["before", "after"]);
        } else if !hunk.is_empty() {
            diff += "@@ Only a masked value or the line ends differ.\n";
        }
    }
    diff
}

#[cfg(test)]
mod tests {
    use super::masked_diff;

    #[test]
    fn secrets_are_masked_by_their_place_and_every_line_keeps_its_sign() {
        let far =
            ["A", "B", "C", "D"].map(|name| format!("\n \"{name}\": \"${{{name}}}\",")).concat();
        let whole_files = format!(
            "diff --git a/m.md b/m.md\n@@ -0,0 +1,4 @@\n+---\n+env:\n+  DB: SECRET1\n+---\n\
             diff --git a/s.json b/s.json\n@@ -1,8 +1,8 @@\n {{\"env\": {{{far}\n-\"DB\": \"SECRET2\"\n\
             +\"DB\": \"SECRET3\"\n }}}}\n\
             diff --git a/a.js b/a.js\n@@ -0,0 +1,3 @@\n+env: {{\n+  OPTIONS: \"SECRET4\",\n+}},\n"
        );
        let diff = masked_diff(&whole_files);
        assert!(!diff.contains("SECRET"), "{diff}");
        assert!(diff.contains("+  DB: ***\n") && diff.contains("@@ Only a masked value"), "{diff}");
        assert!(diff.ends_with("+env: {\n+  OPTIONS: \"***\",\n+},\n"), "{diff}");
    }
}
