//! A team's repository: a bare remote, a main checkout, and the linked worktree that a client is in.

use anyhow::{Result, ensure};
use camino::Utf8PathBuf;
use serde_json::{Value, json};

use crate::clients::project::Project;

/// The one task of these scenarios.
pub(super) const TASK: &str = "greet";

pub(super) struct Team<'a> {
    pub(super) project: &'a Project<'a>,
}

impl<'a> Team<'a> {
    /// Commits an install of `config` to `main`, and makes the project's folder a worktree of it.
    pub(super) fn new(project: &'a Project<'a>, mut config: Value) -> Result<Self> {
        let team = Self { project };
        config["harnesses"] = json!([project.client.name]);
        config["checks"] = json!({"test": "sh test.sh"});
        project.install(config)?;
        project.write(".taskflow/.gitignore", "/tasks/\n")?;
        project.write("test.sh", "true\n")?;
        team.git("my project", "switch --create main")?;
        team.name_the_user("my project")?;
        team.git("my project", "add .")?;
        team.git("my project", "commit --message Start")?;
        project.output(
            &team.folder("."),
            "git",
            &["clone", "--bare", "my project", "remote.git"],
        )?;
        team.git(".", "clone remote.git main")?;
        team.name_the_user("main")?;
        fs_err::remove_dir_all(&project.root)?;
        let worktree = ["worktree", "add", "--detach", project.root.as_str()];
        project.output(&team.folder("main"), "git", &worktree)?;
        Ok(team)
    }

    pub(super) fn folder(&self, name: &str) -> Utf8PathBuf {
        self.project.beside(name)
    }

    /// A person runs git in the folder called `name`.
    pub(super) fn git(&self, name: &str, line: &str) -> Result<String> {
        self.run(name, "git", line)
    }

    /// A person runs taskflow in the folder called `name`.
    pub(super) fn taskflow(&self, name: &str, line: &str) -> Result<String> {
        self.run(name, "taskflow", line)
    }

    /// The task in the folder called `name`, where it must be at `status`, with nothing amiss.
    pub(super) fn sees(&self, name: &str, status: &str) -> Result<Value> {
        let task: Value = self.taskflow(name, &format!("task show {TASK} --json"))?.parse()?;
        ensure!(task["status"] == status, "`{name}` has the task at {}", task["status"]);
        ensure!(task["warnings"] == json!([]), "`{name}` warns: {}", task["warnings"]);
        Ok(task)
    }

    fn name_the_user(&self, name: &str) -> Result<()> {
        self.git(name, "config user.name Ada")?;
        self.git(name, "config user.email ada@example.com").map(drop)
    }

    fn run(&self, name: &str, program: &str, line: &str) -> Result<String> {
        self.project.output(&self.folder(name), program, &line.split(' ').collect::<Vec<_>>())
    }
}
