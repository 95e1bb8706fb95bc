//! A scripted agent, which takes the next task, or lands what is ready.

use std::path::{Path, PathBuf};

use fastrand::Rng;
use serde_json::Value;

use crate::world::{World, write};

/// The ending of the name under which an agent claims while the remote is down.
pub(crate) const APART: &str = "-apart";

pub(crate) struct Agent<'a> {
    world: &'a World,
    name: String,
    clone: usize,
    home: PathBuf,
    /// Whether it works in its own worktree, or in one for each task.
    flag: &'static str,
    rng: Rng,
}

impl<'a> Agent<'a> {
    pub(crate) fn new(world: &'a World, number: usize, rng: Rng) -> Self {
        let (name, clone) = (format!("agent-{number}"), number % world.clones.len());
        let home = world.clones[clone].with_file_name(&name);
        world.git_ok(&world.clones[clone], &format!("worktree add --detach ../{name}"));
        let flag = if number % 4 == 3 { "--worktree" } else { "--branch" };
        Self { world, name, clone, home, flag, rng }
    }

    pub(crate) fn act(&mut self) {
        let Some(task) = self.left_over().or_else(|| self.next()) else { return self.land() };
        let (id, folder) =
            (task["id"].as_str().unwrap(), Path::new(task["worktree"].as_str().unwrap()));
        let branch = task["branch"].as_str().unwrap();
        let is_built = self.build(folder, id, branch).is_some();
        if !is_built {
            self.run(folder, &format!("task stop {id}"));
        }
        // All that counts is pushed by now, and a stale copy would only be in the way later.
        if !is_built || self.flag == "--branch" {
            for line in [
                "reset --hard",
                "clean -fd",
                "switch --detach origin/main",
                &format!("branch -D {branch}"),
            ] {
                self.world.git(folder, line);
            }
        }
        if self.rng.usize(..4) == 0 {
            self.land();
        }
    }

    /// A task that this agent claimed in a run that was killed.
    fn left_over(&mut self) -> Option<Value> {
        let is_own = |task: &&Value| {
            task["claim"]["name"].as_str().is_some_and(|it| it.trim_end_matches(APART) == self.name)
        };
        let open = self.world.list(self.clone, "--open");
        let task = open.iter().find(is_own)?;
        let place =
            Some(PathBuf::from(task["claim"]["worktree"].as_str()?)).filter(|it| it.is_absolute());
        let (place, id) = (place.unwrap_or(self.home.clone()), task["id"].as_str()?);
        self.world.git(&place, "reset --hard").and(self.world.git(&place, "clean -fd"));
        let again = self.run(&place, &format!("task start {id} {}", self.flag));
        if again["errors"].is_array() {
            self.world.taskflow(&place, &format!("task stop {id} --force"), None);
        }
        again["worktree"].is_string().then_some(again)
    }

    fn next(&mut self) -> Option<Value> {
        let name = format!("{}{}", self.name, if self.world.is_up() { "" } else { APART });
        let line = format!("task next --agent builder --start --as {name} {}", self.flag);
        Some(self.run(&self.home.clone(), &line)).filter(|task| task["worktree"].is_string())
    }

    fn build(&mut self, folder: &Path, id: &str, branch: &str) -> Option<()> {
        let (world, is_rough) = (self.world, self.world.is_rough());
        let git = |line: &str| world.git(folder, line);
        git(&format!("reset --hard origin/{branch}"));
        git("merge --no-edit -X theirs origin/main")?;
        let own = format!("{id} {}\n", self.rng.u32(..));
        let word = if is_rough && self.rng.usize(..6) == 0 {
            format!("word {}\n", self.rng.u8(..3))
        } else {
            own.clone()
        };
        write(&folder.join("work").join(id), &word);
        if is_rough && self.rng.usize(..6) == 0 {
            write(&folder.join("shared.txt"), &own);
        }
        git("add -A").and(git("commit --allow-empty -m Work")).and(git("push origin HEAD"))?;
        (self.run(folder, &format!("verify {id}"))["passed"] == true).then_some(())?;
        (self.run(folder, &format!("advance {id} --agent builder"))["status"] == "built")
            .then_some(())
    }

    fn land(&mut self) {
        let answer = self.run(&self.home.clone(), "land --all");
        for task in answer["tasks"].as_array().into_iter().flatten() {
            self.world.count(&format!("tasks `{}` by `land`", task["outcome"].as_str().unwrap()));
        }
    }

    fn run(&mut self, folder: &Path, line: &str) -> Value {
        // `land` removes the worktree of a task that has landed meanwhile.
        let folder = if folder.exists() { folder } else { &self.home };
        self.world.taskflow(folder, line, Some(&mut self.rng))
    }
}
