//! The real `git`, in a sealed environment.

use std::process::Command;

use crate::sandbox::{Run, Sandbox};

impl Sandbox {
    /// A repository with no commit yet.
    pub(crate) fn repository() -> Self {
        let sandbox = Self::empty();
        sandbox.git_ok("init -b main");
        sandbox
    }

    pub(crate) fn git(&self, line: &str) -> Run {
        self.git_with_input(line, "")
    }

    pub(crate) fn git_with_input(&self, line: &str, stdin: &str) -> Run {
        let mut command = Command::new("git");
        command.env_clear().env("PATH", std::env::var_os("PATH").unwrap_or_default());
        command.env("GIT_CONFIG_NOSYSTEM", "1").current_dir(self.root());
        command.args(["-c", "user.name=A", "-c", "user.email=a@example.com"]);
        Run::of(command.args(shlex::split(line).unwrap()), stdin)
    }

    /// Runs a git command that must succeed, and gives its stdout.
    #[track_caller]
    pub(crate) fn git_ok(&self, line: &str) -> String {
        let run = self.git(line);
        assert_eq!(run.code, 0, "git {line}\n{run}");
        run.stdout
    }

    #[track_caller]
    pub(crate) fn commit(&self) {
        self.git_ok("add -A");
        self.git_ok("commit -m Change");
    }

    /// The folder's path, as one word of a command line.
    pub(crate) fn quoted(&self) -> String {
        shlex::try_quote(self.root().to_str().unwrap()).unwrap().into_owned()
    }

    pub(crate) fn clone_repository(&self) -> Self {
        let clone = Self::empty();
        clone.git_ok(&format!("clone {} .", self.quoted()));
        clone
    }
}
