//! The real `git`, in temporary folders.

#![allow(clippy::unwrap_used, clippy::disallowed_methods)]

mod changes;
mod remotes;
mod worktrees;

use std::process::Command;

use camino::Utf8PathBuf;
use taskflow_git::Repository;
use taskflow_schema::ProjectPath;

/// A repository on the branch `main`, whose one commit has `a.txt` and a `.gitignore` for `*.log`.
struct Checkout {
    _guard: tempfile::TempDir,
    top: Utf8PathBuf,
}

impl Checkout {
    fn new() -> Self {
        let guard = tempfile::tempdir().unwrap();
        let folder = Utf8PathBuf::try_from(guard.path().to_owned()).unwrap();
        let top = taskflow_fs::canonical(&folder).unwrap().join("main");
        let checkout = Self { _guard: guard, top };
        checkout.run("write a.txt a; write .gitignore *.log; init --template= -b main");
        // The crate's own runs of git read the machine's config, which these settings override.
        checkout.run("config user.name Ada; config user.email ada@example.com");
        checkout.run("config core.excludesFile .git/none; config core.hooksPath .git/none");
        checkout.run("config core.autocrlf false; save");
        checkout
    }

    /// Runs steps that `;` separates: `write PATH TEXT`, `delete PATH`, `save` to commit
    /// everything, or else git's arguments.
    fn run(&self, steps: &str) {
        for step in steps.split_terminator(';') {
            match step.split_whitespace().collect::<Vec<_>>()[..] {
                ["write", path, text] => {
                    fs_err::create_dir_all(self.top.join(path).parent().unwrap()).unwrap();
                    fs_err::write(self.top.join(path), text).unwrap();
                }
                ["delete", path] => fs_err::remove_file(self.top.join(path)).unwrap(),
                ["save"] => self.run("add -A; commit -m Save"),
                ref arguments => {
                    let mut git = Command::new("git");
                    git.env("GIT_CONFIG_NOSYSTEM", "1");
                    git.env("GIT_CONFIG_GLOBAL", self.top.join(".git/none"));
                    // A git hook that runs the tests points these at its own repository.
                    git.env_remove("GIT_DIR")
                        .env_remove("GIT_WORK_TREE")
                        .env_remove("GIT_INDEX_FILE");
                    let output = git.args(arguments).current_dir(&self.top).output().unwrap();
                    assert!(output.status.success(), "{step}: {output:?}");
                }
            }
        }
    }

    fn repository(&self) -> Repository {
        Repository::around(&self.top).unwrap()
    }
}

fn path(text: &str) -> ProjectPath {
    text.parse().unwrap()
}
