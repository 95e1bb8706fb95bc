//! The names of git branches, and how work reaches the base branch.

use serde::{Deserialize, Serialize};

use crate::checked::checked_string;

/// A branch is a file in git's folder, and few file systems take a longer name.
const MAX_BYTES: usize = 240;

checked_string! {
    /// The name of a git branch. Git never takes one for an option, a range or a refspec.
    BranchName,
    what: "branch name",
    rule: "a name that git accepts for a branch, such as `main` or `task/fix-login`",
    check: is_branch_name,
    pattern: "^[^-/. ~^:?*\\[\\\\][^ ~^:?*\\[\\\\]*$",
}

/// How `taskflow land` brings a task's work into the base branch.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum LandMode {
    /// It pushes the task's branch, and a person merges that on the host.
    PullRequest,
    /// It makes a merge commit, runs the checks on that, and pushes it.
    Merge,
    /// Like `merge`, with one plain commit for each task.
    Squash,
}

/// The rules of `git check-ref-format --branch`.
fn is_branch_name(text: &str) -> bool {
    let is_segment = |it: &str| !it.is_empty() && !it.starts_with('.') && !it.ends_with(".lock");
    text.len() <= MAX_BYTES
        && text.split('/').all(is_segment)
        && !text.contains(|c: char| c.is_control() || " ~^:?*[\\".contains(c))
        && !["..", "@{"].iter().any(|part| text.contains(part))
        && !text.starts_with('-')
        && !text.ends_with('.')
        && !["@", "HEAD"].contains(&text)
}

#[cfg(test)]
mod tests {
    use super::BranchName;

    #[test]
    fn only_what_git_takes_for_a_branch_is_a_name() {
        for name in ["main", "task/fix-1", "Straße", "a+b", "a@b", "v1.2", "it's"] {
            assert!(name.parse::<BranchName>().is_ok(), "{name}");
        }
        let options = ["-f", "--upload-pack=x", "HEAD", "@", "a@{1}", "a..b", "a:b", "a^", "a~1"];
        let shapes = ["", "a b", "a/", "/a", "a//b", ".a", "a/.b", "a.", "a.lock", "a*", "a\n"];
        for name in options.into_iter().chain(shapes) {
            assert!(name.parse::<BranchName>().is_err(), "{name}");
        }
    }
}
